"""The plane holds still under the pen, and a gesture always ends."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import LAPTOP, PHONE, link
from tests.browser.test_lessons import pass_first_step

TABLET = {"viewport": {"width": 900, "height": 1100}}
VIEWS = {
    "training": ("/", {}, {}),
    "perceptron": ("/", {"view": "updates"}, {"model": "perceptron"}),
    "score": ("/", {"view": "score"}, {}),
    "compare": ("/compare", {}, {"multiclass": "ovr"}),
    "strategies": ("/compare", {"vary": "multiclass"}, {"optimizer": "exact"}),
    "penalty": ("/priors", {"priors_view": "penalty"}, {}),
    "posterior": ("/priors", {"priors_view": "posterior"}, {}),
    "geometry": ("/priors", {"priors_view": "geometry"}, {}),
    "path": ("/priors", {"priors_view": "path"}, {}),
    "race": ("/descent", {}, {}),
    "step": ("/descent", {"descent_view": "step"}, {}),
    "points": ("/data", {"data_view": "points"}, {}),
}
# Where each plane lies on the page, however far that is scrolled.
PLACES = """[...document.querySelectorAll(
    '[data-action=draw], .lp-area:has(.lp-handle:not([hidden]))'
)].flatMap((plane) => {
    const { x, y, width, height } = plane.getBoundingClientRect();
    return [x, y + document.querySelector('[data-testid=stMain]').scrollTop, width, height];
})"""


def draw(app, *presses):
    """By keyboard: a digit takes a pen, and an arrow moves and draws."""
    app.page.locator("[data-action=draw]").first.focus()
    for key in presses:
        app.page.keyboard.press(key if key.isdigit() else f"Shift+Arrow{key}")
        if not key.isdigit():
            app.page.keyboard.press("Enter")
    return app.settle().page.evaluate(PLACES)


@pytest.mark.parametrize("screen", [LAPTOP, TABLET, PHONE], ids=["laptop", "tablet", "phone"])
def test_no_plane_moves_for_a_fit_a_warning_or_another_class(visitor, screen):
    app, moved = visitor(**screen, reduced_motion="reduce"), {}
    for name, (page, options, settings) in VIEWS.items():
        app.open(page + link(options, source="blank", degree=1, prior="flat", epochs=5, **settings))
        empty = app.page.evaluate(PLACES)
        states = {
            "a fit": draw(app, "Left", "Up", "2", "Right", "Right"),
            "a third class": draw(app, "3", "Down", "Down"),
            "a fourth": draw(app, "4", "Left"),
        }
        assert app.count("fitted-points") == 7
        assert empty
        moved |= {
            (name, state): (empty, now) for state, now in states.items() if now != pytest.approx(empty, abs=1)
        }
    assert moved == {}


def test_feedback_in_a_lesson_does_not_move_the_plane_on_a_phone(visitor):
    app = visitor(**PHONE).open("/learn")
    before = app.stage.locator(".lp-box").first.bounding_box()
    pass_first_step(app, by_touch=True)
    expect(app.page.get_by_text("Done.")).to_be_in_viewport()
    assert app.settle().stage.locator(".lp-box").first.bounding_box() == pytest.approx(before, abs=1)


def start_spraying(app):
    app.press("Spray")
    app.page.mouse.move(*app.spot(0.7, 0.7))
    before = app.count()
    app.page.mouse.down()
    app.page.wait_for_function(f"document.querySelector('[data-points]').dataset.fittedPoints > {before + 2}")


@pytest.mark.parametrize(
    "path", ["/compare", "/priors" + link({"priors_view": "geometry"})], ids=["compare", "priors"]
)
def test_a_spray_that_brings_the_first_fit_stops_on_release(app, path):
    app.open(path).press("Clear")
    app.settle().click(0.2, 0.2)
    app.press("Class B")
    start_spraying(app)
    app.page.mouse.up()
    sprayed = app.settle().count()  # a spray that ran on would never settle
    app.press("Undo")
    assert (sprayed > 3, app.settle().count("fitted-points")) == (True, 1)


@pytest.mark.parametrize(
    "loss",
    [
        "document.querySelector('[data-testid=plane]').remove()",
        "dispatchEvent(new Event('blur'))",
        "dispatchEvent(new PointerEvent('pointercancel', { pointerId: 1 }))",
        "dispatchEvent(new PointerEvent('pointermove', { pointerId: 1, buttons: 0 }))",
        "[...document.querySelectorAll('a')].find((link) => link.textContent == 'Learn').click()",
    ],
    ids=["plot replaced", "window left", "cancelled", "released unseen", "page left"],
)
def test_a_spray_ends_however_its_pointer_is_lost(app, loss):
    start_spraying(app.open("/" + link(degree=1)))
    app.page.evaluate(loss)
    if "remove" in loss:
        app.page.mouse.up()
    assert len(app.settle().workspace().experiment.drawing.added) > 2
    assert app.count() == app.count("fitted-points")
