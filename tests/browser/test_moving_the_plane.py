"""Panning and zooming, points beyond the first window, and moving a point without a pointer."""

import numpy as np
import pytest
from playwright.sync_api import expect

from core.datasets.sources import SQUARE
from playground.state.cache import ResultCache
from tests.browser.harness import PHONE, link
from tests.browser.test_pasting import paste


def drawn(app):
    return app.settle().workspace().experiment.drawing.places(SQUARE)


def zoom(app):
    return app.workspace().options["zoom"][1]


@pytest.mark.parametrize("by_touch", [False, True])
def test_a_point_is_drawn_where_the_plane_was_moved_to(visitor, by_touch):
    app = visitor(reduced_motion="reduce", **PHONE if by_touch else {}).open()
    app.press("Move")
    with app.answered():
        app.drag(app.spot(0.75, 0.5), -app.plane().bounding_box()["width"] / 2, 0, by_touch)
    with app.answered():
        app.press("Zoom out")
    assert zoom(app) == pytest.approx([-2, 10, -6, 6], abs=0.05)
    assert app.count() == 200
    app.press("Point")
    app.click(0.75, 0.75)
    assert drawn(app) == pytest.approx(np.array([[7, 3]]), abs=0.1)

    app.page.reload()
    app.page.wait_for_selector("[data-frame]")
    app.settle().click(0.25, 0.25)
    assert drawn(app)[1] == pytest.approx([1, -3], abs=0.1)
    app.press("Move")
    with app.answered():
        app.press("Fit")
    assert 7 < zoom(app)[1] < 9


def test_the_keyboard_carries_a_point_and_zooms(app):
    app.open("/" + link(source="three_points", degree=1)).finish().plane().focus()
    for key in ("Shift+ArrowLeft", "m", "Shift+ArrowLeft", "Shift+ArrowDown", "m", "ArrowUp"):
        app.page.keyboard.press(key)
    dataset = ResultCache().prepared(app.settle().workspace().experiment).dataset
    assert pytest.approx(np.array([[3, 3], [4, 3], [0, 0]]), abs=0.01) == dataset.X
    with app.answered():
        app.page.keyboard.press("-")
    assert zoom(app) == pytest.approx([-4, 8, -4, 8])


def test_on_one_feature_the_height_of_a_click_is_its_class_and_the_hint_goes(app):
    hint = app.open("/" + link(source="hours", degree=1)).stage.get_by_text("Click to add a point")
    expect(hint).to_be_visible()
    app.click(0.1, 0.7)
    app.click(0.9, 0.3)
    dataset = ResultCache().prepared(app.settle().workspace().experiment).dataset
    assert dataset.plane[-2:] == pytest.approx(np.array([[1, 1], [9, 0]]), abs=0.03)
    expect(hint).to_be_hidden()


def test_points_far_from_the_plane_are_pasted_and_fitted(visitor):
    app = visitor(permissions=["clipboard-read", "clipboard-write"]).open(
        "/" + link(source="blank", degree=1)
    )
    app.page.get_by_text("More about the data").click()
    app.press("Type or paste points")
    app.page.wait_for_url("**/data*")
    paste(app, app.page.get_by_test_id("stDataFrame"), "170\t65\tA\n160\t55\tA\n180\t90\tB\n175\t80\tB\n")
    expect(app.stage).to_have_attribute("data-fitted-points", "4")
    assert drawn(app).tolist() == [[170, 65], [160, 55], [180, 90], [175, 80]]
    app.page.get_by_role("link", name="Playground").click()
    expect(app.stage).to_contain_text("100% of the training points")
    app.settle().click(0.5, 0.5)
    assert drawn(app)[-1] == pytest.approx([170, 72.5], abs=1)
