"""Taking hold of the model, by mouse, touch and keyboard."""

import numpy as np
import pytest
from playwright.sync_api import expect

from core.experiment import Experiment
from core.studies.own_model import parameters_of
from playground.state.cache import ResultCache
from tests.browser.harness import PHONE, link
from tests.browser.test_pictures import COLOURS, READ_PIXELS

HOLDING = {"holding": True}
STRAIGHT = {"degree": 1, "prior": "flat"}


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def handle(app, number):
    return app.stage.get_by_role("button", name=f"Handle {number}")


def place_of(app, spot, window):
    box, (left, right, bottom, top) = app.plane().bounding_box(), window
    across, up = (spot[0] - box["x"]) / box["width"], 1 - (spot[1] - box["y"]) / box["height"]
    return np.array([left + across * (right - left), bottom + up * (top - bottom)])


def own(app):
    return np.array(app.workspace().options["own_model"][1])


@pytest.mark.parametrize("by_touch", [False, True])
@pytest.mark.parametrize("source", ["overlapping", "line", "hours"])
def test_the_line_passes_through_both_handles(visitor, source, by_touch):
    app = visitor(**PHONE if by_touch else {}).open("/" + link(source=source, **STRAIGHT))
    app.press("Your model")
    before = app.settle().stage.locator(".lp-lead").inner_text()
    start, fixed = centre(handle(app, 1)), centre(handle(app, 2))
    app.drag(start, 25, -35, by_touch)
    assert centre(handle(app, 1)) == pytest.approx(np.add(start, (25, -35)), abs=1)
    assert centre(handle(app, 2)) == pytest.approx(fixed, abs=1)

    dataset = ResultCache().prepared(app.workspace().experiment).dataset
    *weights, intercept = own(app)[0]
    for number in (1, 2):
        x, y = place_of(app, centre(handle(app, number)), dataset.window)
        z = np.dot(weights, [x, y][: len(weights)]) + intercept
        miss = {"overlapping": z / np.hypot.reduce(weights), "line": z - y, "hours": 1 / (1 + np.exp(-z)) - y}
        assert abs(miss[source]) < 0.005 * (dataset.window.top - dataset.window.bottom)
    assert app.stage.locator(".lp-lead").inner_text() != before
    assert app.count() == 200


def test_the_boundary_follows_a_bar_without_waiting_for_python(app):
    app.open("/" + link(HOLDING, source="overlapping", **STRAIGHT))
    app.page.evaluate("WebSocket.prototype.send = () => {}")
    value = app.stage.get_by_role("textbox", name="Value of x₁")
    value.fill("-30")
    value.press("Enter")
    app.page.evaluate("new Promise(requestAnimationFrame)")
    pixels = np.array(app.plane().evaluate(READ_PIXELS, [[0.1, 0.5], [0.9, 0.5]]))
    assert np.linalg.norm(pixels[:, None, :3] - COLOURS, axis=2).argmin(axis=1).tolist() == [1, 0]


@pytest.mark.parametrize("by_touch", [False, True])
def test_a_bar_moves_alone_and_snaps_to_zero_where_l1_holds_it(visitor, by_touch):
    app = visitor(**PHONE if by_touch else {}).open("/" + link(HOLDING))
    fitted = ResultCache().fitted(Experiment())
    best, bars = np.append(fitted.optimum.weights, fitted.optimum.intercept), app.page.get_by_test_id("bars")
    middle, box = centre(bars)[1], bars.bounding_box()
    across = box["x"] + 3.7 / 28.4 * box["width"]
    app.drag((across, middle), 0, -30, by_touch)
    assert np.flatnonzero(~np.isclose(own(app)[0], best)[:-1]).tolist() == [3]
    expect(app.stage).to_contain_text("The prior pulls it towards zero by 0.01.")
    app.drag((across, middle), 0, 28, by_touch)
    assert own(app)[0] == pytest.approx(best)
    expect(app.stage).to_contain_text("so it stays at zero")


def test_the_keyboard_moves_bars_and_handles_and_types_a_value(app):
    app.open("/" + link(HOLDING, source="line", standardize=False, **STRAIGHT))
    best = parameters_of(ResultCache().fitted(app.workspace().experiment.but(optimizer="exact")))
    app.page.get_by_test_id("bars").focus()
    for key in ("0", "ArrowRight", "ArrowUp"):
        app.page.keyboard.press(key)
    weight, intercept = own(app.settle())[0]
    assert weight == 0 and intercept > best[0, 1]
    app.page.keyboard.press("Enter")
    app.page.keyboard.type("2,5\n")
    assert own(app.settle()).tolist() == [[0, 2.5]]
    handle(app, 2).press("ArrowUp")
    assert own(app.settle())[0, 0] > 0


def test_a_class_guesses_and_the_optimizer_starts_at_the_guess(app):
    app.open("/" + link(HOLDING, source="line", **STRAIGHT))
    app.press("Guess first")
    expect(app.settle().stage.locator(".lp-lead")).not_to_contain_text("Best fit")
    app.drag(centre(handle(app, 2)), 0, -60)
    guess = own(app)
    app.page.reload()
    app.page.wait_for_selector("[data-frame]")
    app.settle().press("Reveal the fit")
    expect(app.settle().stage.locator(".lp-lead")).to_contain_text("Best fit: loss")
    error = app.stage.locator(".lp-readout", has_text="Training MSE").inner_text().split()[-1]
    app.press("Train from here")
    app.settle().stage.get_by_role("slider").press("Home")
    expect(app.stage.locator(".lp-readout", has_text="MSE: training")).to_contain_text(f"{error} | ")
    assert parameters_of(ResultCache().followed(app.workspace().recipe), 0) == pytest.approx(guess)
