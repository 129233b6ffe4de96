"""At 390×664 and on a tablet: the picture beside its controls, a finger's gestures, and nothing cut off."""

import pytest
from playwright.sync_api import expect

from playground.lessons.course import Prediction, all_steps
from tests.browser.harness import PHONE, TABLET, link

SCREENS = pytest.mark.parametrize("screen", [PHONE, TABLET], ids=["phone", "tablet"])
VIEWS = [
    "/",
    "/" + link({"holding": True}),
    "/" + link({"view": "updates"}, degree=1),
    "/" + link({"view": "score"}),
    "/" + link(source="line", model="linear", degree=1),
    "/compare",
    *(
        "/priors" + link({"priors_view": view})
        for view in ("penalty", "posterior", "geometry", "path", "selection")
    ),
    *("/descent" + link({"descent_view": view}) for view in ("race", "step", "rate", "laboratory")),
    "/teach" + link({"teach_view": "task"}),
]
# An axis title is drawn in 12-pixel type, and gets an ellipsis if it is cut.
NOTE_CUT_TITLES = """
const { fillText } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
    if (text.includes('…') && this.font.startsWith('12px')) (this.canvas.cut ??= []).push(text);
    fillText.call(this, text, ...rest);
};
const { clearRect } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.clearRect = function (...area) {
    this.canvas.cut = [];
    clearRect.call(this, ...area);
};
"""
CUT_OFF = """() => {
    const main = document.querySelector('[data-testid=stMain]');
    const words = '.lp-heading, .lp-title, .lp-aside, .lp-label, .lp-readout *, .lp-table, .lp-pens';
    const isCut = (one) => one.clientWidth && one.scrollWidth > one.clientWidth + 5;
    const cut = [...main.querySelectorAll(words), main].filter(isCut);
    const titles = [...main.querySelectorAll('canvas')].flatMap((canvas) => canvas.cut ?? []);
    return [...cut.map((one) => `${one.className}: ${one.textContent.slice(0, 50)}`), ...titles];
}"""
TOO_SMALL = """() => [...document.querySelectorAll('.lp-button, .stButton button, .st-key-pages a')]
    .filter((one) => one.checkVisibility({ visibilityProperty: true }) && !one.matches('.lp-enlarge'))
    .filter((one) => one.offsetHeight < 42 || one.offsetWidth < 38)
    .map((one) => one.ariaLabel ?? one.textContent)"""
IS_UNCOVERED = """(element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    const seen = (up) => element.contains(document.elementFromPoint(left + width / 2, top + height * up));
    return seen(0.1) && seen(0.9);
}"""
# In one go, since the page scrolls to its feedback a moment after an answer.
IN_VIEW_TOGETHER = f"""(control, plot) => {{
    control.scrollIntoView({{ block: 'end' }});
    return [control, plot].every({IS_UNCOVERED});
}}"""


@pytest.fixture
def phone(visitor):
    return visitor(reduced_motion="reduce", **PHONE)


def scrolled(app):
    return app.page.get_by_test_id("stMain").evaluate("main => main.scrollTop")


def is_uncovered(locator):
    return locator.evaluate(IS_UNCOVERED)


def test_a_tap_draws_and_a_swipe_scrolls_even_from_a_point(phone):
    phone.open().page.touchscreen.tap(*phone.spot(0.1, 0.1))
    assert len(phone.settle().workspace().experiment.drawing.added) == 1
    drawing = phone.workspace().experiment.drawing
    for start in (0.9, 0.1), (0.1, 0.1):
        before = scrolled(phone)
        phone.drag(phone.spot(*start), 0, -70, by_touch=True, rest=0)
        assert scrolled(phone) > before + 30
        assert phone.workspace().experiment.drawing == drawing
    phone.drag(phone.spot(0.9, 0.1), -60, 0, by_touch=True, rest=0)
    assert phone.workspace().experiment.drawing == drawing


@pytest.mark.parametrize(("across", "down", "rest"), [(0, -80, 0.4), (80, 0, 0)], ids=["held", "sideways"])
def test_a_finger_drags_a_point(phone, across, down, rest):
    phone.open().page.touchscreen.tap(*phone.spot(0.1, 0.1))
    (before,) = phone.settle().workspace().experiment.drawing.added
    phone.drag(phone.spot(0.1, 0.1), across, down, by_touch=True, rest=rest)
    (after,) = phone.workspace().experiment.drawing.added
    per_pixel = 2**16 / phone.plane().bounding_box()["width"]
    assert (after.across - before.across, before.up - after.up) == pytest.approx(
        (across * per_pixel, down * per_pixel), abs=3 * per_pixel
    )
    assert scrolled(phone) == 0


def test_a_finger_sprays_in_any_direction(phone):
    phone.open().press("Spray")
    phone.drag(phone.spot(0.1, 0.1), 0, -120, by_touch=True, rest=0)
    assert phone.count() > 204
    assert scrolled(phone) == 0


def test_two_fingers_zoom_the_plane(phone):
    phone.open().press("Move")
    send, (x, y) = phone.page.context.new_cdp_session(phone.page).send, phone.spot(0.5, 0.5)
    for step in range(8):
        fingers = [{"x": x + side * (30 + 8 * step), "y": y, "id": side + 1} for side in (-1, 1)]
        send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if step else "touchStart", "touchPoints": fingers},
        )
    with phone.answered():
        send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    left, right, _bottom, _top = phone.workspace().options["zoom"][1]
    assert right - left < 5


def test_the_settings_open_under_the_picture_and_closing_them_draws_nothing(phone):
    assert is_uncovered(phone.open().plane())
    phone.page.get_by_test_id("stExpandSidebarButton").tap()
    phone.page.get_by_role("combobox", name="Prior").scroll_into_view_if_needed()
    phone.select("Prior", "Gaussian (L2)")
    expect(phone.stage).to_contain_text("keeps 27 of 27")
    assert is_uncovered(phone.plane())
    phone.page.touchscreen.tap(*phone.spot(0.1, 0.1))
    assert phone.settle().count() == 201
    assert is_uncovered(phone.page.get_by_role("combobox", name="Prior"))
    phone.page.get_by_role("button", name="Collapse sidebar").tap()
    expect(phone.page.get_by_test_id("stSidebar")).to_be_hidden()
    assert phone.settle().count() == 201


@SCREENS
def test_every_page_is_one_labelled_tap_away(visitor, screen):
    app = visitor(**screen).open()
    for name in ("Compare", "Priors", "Descent", "Your data", "Learn", "Teach", "Playground"):
        tab = app.page.get_by_role("link", name=name, exact=True)
        assert is_uncovered(tab), name
        tab.tap()
        expect(app.page).to_have_title(f"{name} · Linear Playground")
        app.settle()


@SCREENS
def test_no_view_is_cut_off_or_too_small_for_a_finger(visitor, screen):
    app, found = visitor(reduced_motion="reduce", **screen), set()
    app.page.add_init_script(NOTE_CUT_TITLES)
    for path in VIEWS:
        app.open(path)
        found |= {
            (VIEWS.index(path), fault) for fault in app.page.evaluate(CUT_OFF) + app.page.evaluate(TOO_SMALL)
        }
    assert not found, str(sorted(found))


@SCREENS
def test_every_step_has_its_picture_in_view_with_its_controls(visitor, screen):
    app, found = visitor(reduced_motion="reduce", **screen), []
    app.page.add_init_script(NOTE_CUT_TITLES)
    app.open("/learn")
    for step in all_steps():
        first_plot = app.stage.locator(".lp-box").first
        faults = [] if is_uncovered(first_plot) else ["hidden at first"]
        if isinstance(step.exercise, Prediction):
            app.page.locator(".st-key-lesson_choices button").first.dispatch_event("click")
            app.settle()
        if step.controls:
            control = app.page.locator(".st-key-lesson_controls > *").first
            faults += [] if control.evaluate(IN_VIEW_TOGETHER, first_plot.element_handle()) else ["apart"]
        found += [(step.key, fault) for fault in faults + app.page.evaluate(CUT_OFF)]
        if step is not all_steps()[-1]:
            app.page.locator(".st-key-next button").dispatch_event("click")
            app.settle()
    assert not found, str(found)
