"""Take the pictures in the README and the docs from the running app: python -m scripts.screenshots"""

import io
from collections.abc import Iterable, Iterator

from PIL import Image
from playwright.sync_api import FilePayload

from benchmarks.marking import file_of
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


def presented(app: App) -> Image.Image:
    for path, title in (("/compare", "L1 against L2"), ("/descent", "A ravine")):
        app.open(path).press("Present")
        app.press("Add to the sequence")
        app.page.get_by_label("Title of the scene").fill(title)
        app.page.keyboard.press("Enter")
        app.settle()
    app.open("/teach").press("Present")
    return picture_of(app.settle())


def marks(app: App) -> Image.Image:
    cache = ResultCache()
    app.open("/teach" + link({"teach_view": "marks"}), has_stage=False)
    app.page.locator("input[type=file]").set_input_files(
        [
            FilePayload(name=f"{number}.json", mimeType="application/json", buffer=file_of(number, cache))
            for number in range(1, 5)
        ]
    )
    app.stage.wait_for()
    app.settle().page.get_by_text("Files marked").evaluate("line => line.scrollIntoView()")
    return picture_of(app.settle())


def table(app: App) -> Image.Image:
    app.open("/data", has_stage=False).page.get_by_role("button", name="Breast cancer").click()
    app.stage.wait_for()
    app.settle().page.get_by_role("heading", name="2. Fit").evaluate("line => line.scrollIntoView()")
    return picture_of(app.settle())


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    with Server() as server, chromium() as browser:

        def visitor() -> App:
            """Each is new, since a returning one would be offered their last work."""
            return App(browser.new_context(**LAPTOP, reduced_motion="reduce").new_page(), server.url)

        for name, path in STILLS.items():
            picture_of(visitor().open(path)).save(PICTURES / f"{name}.webp", quality=88)
        for name, take in {"data": table, "present": presented, "marks": marks}.items():
            take(visitor()).save(PICTURES / f"{name}.webp", quality=88)
        animation(visitor())


if __name__ == "__main__":
    main()
