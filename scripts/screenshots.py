"""Take the pictures in the README and the guide from the running app: python -m scripts.screenshots"""

import io
from collections.abc import Iterable, Iterator

from PIL import Image

from core.experiment import Experiment
from playground.state.cache import ResultCache
from tests.browser.harness import LAPTOP, ROOT, App, Server, chromium, link

PICTURES = ROOT / "docs/pictures"
STILLS = {
    "playground": "/",
    "perceptron": "/"
    + link({"other_lines": True}, source="blobs", model="perceptron", degree=1, size=50, noise=0.4),
    "compare": "/compare",
    "strategies": "/compare"
    + link({"vary": "multiclass"}, source="overlapping", classes=4, degree=1, prior="gaussian"),
    "priors": "/priors" + link({"priors_view": "geometry"}),
    "descent": "/descent",
    "learn": "/learn?lesson=priors&step=2&lang=zh",
}


def picture_of(app: App) -> Image.Image:
    app.page.mouse.move(0, 0)
    return Image.open(io.BytesIO(app.page.screenshot())).convert("RGB")


def drag_bar(app: App, column: int, pixels: Iterable[float]) -> Iterator[None]:
    """Take hold of a bar of the opening scene, and stop at each of these heights above where it began."""
    box, mouse = app.page.get_by_test_id("bars").bounding_box(), app.page.mouse
    assert box
    across, middle = box["x"] + (column + 0.7) / 28.4 * box["width"], box["y"] + box["height"] / 2
    mouse.move(across, middle)
    mouse.down()
    for height in pixels:
        mouse.move(across, middle - height)
        app.settle()
        yield
    mouse.up()


def animation(app: App) -> None:
    """Take the README's animation, and its last picture for the guide."""
    scrubber = app.open("/" + link(prior="flat")).stage.get_by_role("slider")
    frames: list[tuple[Image.Image, int]] = []

    def take(milliseconds: int) -> None:
        frames.append((Image.open(io.BytesIO(app.page.screenshot())).convert("RGB"), milliseconds))

    def play(ticks: Iterable[int]) -> None:
        for tick in ticks:
            scrubber.fill(str(tick))
            scrubber.blur()
            app.settle()
            take(130)

    epochs = ResultCache().fitted(Experiment(prior="flat")).run.history.epoch
    paused = int(epochs.searchsorted(50, "right")) - 1
    play([*range(0, paused, 3), paused])
    take(1500)
    app.select("Prior", "Laplace (L1)")
    take(1500)
    end = int(scrubber.get_attribute("max") or 0)
    play([*range(paused, end, 2), end])
    take(2000)
    app.press("Your model")
    app.settle()
    take(1000)
    for _ in drag_bar(app, 3, [*range(4, 44, 4), *range(40, -1, -4)]):
        take(150)
    picture_of(app).save(PICTURES / "own-model.webp", quality=88)
    take(3500)
    pictures, durations = zip(*frames, strict=True)
    pictures[0].save(
        PICTURES / "learning.webp",
        save_all=True,
        append_images=pictures[1:],
        duration=durations,
        quality=60,
        minimize_size=True,
    )


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    with Server() as server, chromium() as browser:

        def visitor() -> App:
            """Each is new, since a returning one would be offered their last work."""
            return App(browser.new_context(**LAPTOP, reduced_motion="reduce").new_page(), server.url)

        for name, path in STILLS.items():
            picture_of(visitor().open(path)).save(PICTURES / f"{name}.webp", quality=88)
        app = visitor().open("/data", has_stage=False)
        app.page.get_by_role("button", name="Breast cancer").click()
        app.stage.wait_for()
        picture_of(app.settle()).save(PICTURES / "data.webp", quality=88)
        animation(visitor())


if __name__ == "__main__":
    main()
