"""Take the pictures in the README and the guide from the running app: python -m scripts.screenshots"""

import io

from PIL import Image

from tests.browser.harness import LAPTOP, ROOT, App, Server, chromium, link

PICTURES = ROOT / "docs/pictures"
STILLS = {
    "playground": "/",
    "perceptron": "/"
    + link({"other_lines": True}, source="blobs", model="perceptron", degree=1, size=50, noise=0.4),
    "strategies": "/compare"
    + link({"vary": "multiclass"}, source="overlapping", classes=4, degree=1, prior="gaussian"),
    "priors": "/priors" + link({"priors_view": "geometry"}),
    "descent": "/descent",
    "learn": "/learn?lesson=priors&step=2&lang=zh",
}


def picture_of(app: App) -> Image.Image:
    app.page.mouse.move(0, 0)
    return Image.open(io.BytesIO(app.page.screenshot())).convert("RGB")


def animation(app: App) -> None:
    """Compare, a picture for every third tick of the clock."""
    scrubber = app.open("/compare").stage.get_by_role("slider")
    frames = []
    for tick in [*range(0, int(app.count("frame")), 3), int(app.count("frame"))]:
        scrubber.fill(str(tick))
        scrubber.blur()
        app.page.wait_for_selector(f"[data-frame='{tick}']")
        frames.append(picture_of(app))
    durations = [130] * (len(frames) - 1) + [3500]
    frames[0].save(
        PICTURES / "compare.webp", save_all=True, append_images=frames[1:], duration=durations, quality=70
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
