import numpy as np
import pytest
from playwright.sync_api import expect

from core.datasets.drawing import from_grid
from core.datasets.sources import SQUARE
from tests.browser.harness import PHONE, link


def test_the_opening_scene_plays_by_itself_and_stops(app):
    app.open()
    assert app.count() == app.count("fitted-points") == 200
    expect(app.page.get_by_role("button", name="Pause")).to_be_visible()
    expect(app.page.get_by_role("button", name="Play", exact=True)).to_be_visible(timeout=15_000)
    assert app.count("frame") == float(app.stage.get_by_role("slider").get_attribute("max"))
    expect(app.stage.locator(".lp-aside", has_text="exactly zero")).not_to_contain_text(" 0 of 27")
    expect(app.page.locator(".katex")).to_have_count(2)
    expect(app.page.locator(".katex-error")).to_have_count(0)


def test_playback_by_mouse_and_keyboard_needs_no_python(app):
    end = app.open().finish().count("frame")
    app.page.evaluate("WebSocket.prototype.send = () => {}")
    app.press("Step back")
    expect(app.stage).to_have_attribute("data-frame", f"{end - 1:g}")
    app.page.keyboard.press("ArrowLeft")
    expect(app.stage).to_have_attribute("data-frame", f"{end - 2:g}")
    app.stage.get_by_role("slider").click()
    frame = "document.querySelector('[data-frame]').dataset.frame"
    app.page.wait_for_function(f"Math.abs({frame} - {end / 2}) <= 2")
    app.page.keyboard.press("Space")
    app.page.wait_for_function(f"{frame} > {end / 2 + 4}")
    app.press("Pause")
    app.page.wait_for_function(f"Number.isInteger(+{frame})")


def test_a_click_adds_a_point_where_it_was_made_and_the_finished_fit_follows(app):
    app.open()
    app.press("Class B")
    app.click(0.125, 0.875)
    app.press("Test pen")
    app.click(0.75, 0.25)
    app.settle()
    assert app.count() == app.count("fitted-points") == 202
    assert app.count("frame") == float(app.stage.get_by_role("slider").get_attribute("max"))
    added = np.array(app.workspace().experiment.drawing.added)
    assert from_grid(added[:, :2], SQUARE) == pytest.approx(np.array([[-3, 3], [2, -2]]), abs=0.03)
    assert added[:, 2:].tolist() == [[1, 0], [1, 1]]


def test_no_click_is_lost_in_a_burst_over_four_panels(app):
    app.open("/compare")
    expect(app.page.get_by_test_id("plane")).to_have_count(4)
    expect(app.stage.locator(".lp-warning")).to_be_hidden()
    for index, place in enumerate(np.random.default_rng(0).uniform(0.1, 0.9, (40, 2))):
        app.click(*place, plane=index % 4)
    app.settle()
    assert app.count() == app.count("fitted-points") == 240


def test_spray_drag_erase_undo_redo_and_clear(app):
    app.open("/" + link(source="three_points", degree=1))
    mouse = app.page.mouse

    def stroke(start, end):
        mouse.move(*app.spot(*start))
        mouse.down()
        mouse.move(*app.spot(*end), steps=12)
        mouse.up()
        return app.settle().count("fitted-points")

    assert stroke((3 / 8, 3 / 8), (1 / 8, 1 / 8)) == 3  # the point at (1, 1)
    drawing = app.workspace().experiment.drawing
    assert drawing.erased == (2,)
    assert drawing.added[0] == pytest.approx((8192, 8192, 0, 0), abs=200)

    app.press("Spray")
    sprayed = stroke((0.1, 0.9), (0.5, 0.9))
    assert sprayed > 10
    app.press("Erase")
    assert stroke((0.1, 0.9), (0.3, 0.9)) < sprayed
    app.press("Undo")
    assert app.settle().count("fitted-points") == sprayed
    app.page.keyboard.press("Control+z")
    assert app.settle().count("fitted-points") == 3
    app.press("Redo")
    app.press("Clear")
    assert app.settle().count() == 0
    app.press("Undo")
    assert app.settle().count("fitted-points") == sprayed
    app.press("Reset")
    assert app.settle().workspace().experiment.drawing.added == ()


def test_a_blank_sheet_says_what_is_missing_and_holds_still(app):
    app.open("/" + link(source="blank", prior="flat", degree=1))
    warning, place = app.stage.locator(".lp-warning"), app.plane().bounding_box()
    expect(warning).to_contain_text("point")
    app.click(0.2, 0.2)
    app.click(0.3, 0.2)
    app.settle()
    expect(warning).to_contain_text("class")
    app.page.keyboard.press("2")
    app.click(0.8, 0.8)
    app.settle()
    expect(warning).to_contain_text("prior")
    assert app.count() == 3
    assert app.plane().bounding_box() == place


def test_a_third_class_brings_its_control(app):
    app.open()
    app.press("Add class C")
    app.click(0.9, 0.9)
    expect(app.page.get_by_role("combobox", name="Multiclass strategy")).to_be_visible()
    assert app.settle().count("fitted-points") == 201


def test_touch_draws_on_a_phone(visitor):
    app = visitor(**PHONE).open()
    app.page.touchscreen.tap(*app.spot(0.1, 0.9))
    assert app.settle().count("fitted-points") == 201


def test_the_keyboard_draws(app):
    app.open()
    app.plane().focus()
    for key in ("Shift+ArrowRight", "Shift+ArrowUp", "Shift+ArrowUp", "Enter"):
        app.page.keyboard.press(key)
    (point,) = app.settle().workspace().experiment.drawing.added
    assert from_grid(np.array(point[:2]), SQUARE) == pytest.approx([1, 2])


def test_the_optimizer_and_the_batch_size_move_together(app):
    app.open()
    batch_size = app.page.get_by_role("slider", name="Batch size")
    app.select("Optimizer", "Stochastic gradient descent")
    assert app.workspace().experiment.batch_size == 1
    batch_size.press("ArrowRight")
    app.settle()
    expect(app.page.get_by_role("combobox", name="Optimizer")).to_have_value("Mini-batch gradient descent")
    app.select("Optimizer", "Batch gradient descent")
    expect(app.page.get_by_test_id("stSidebar")).to_contain_text("all rows")
    app.select("Optimizer", "Exact")
    expect(batch_size).to_be_disabled()


def test_the_page_asks_no_other_host(app):
    asked = []
    app.page.on("request", lambda request: asked.append(request.url))
    for path in ("/", "/compare", "/priors", "/descent", "/learn"):
        app.open(path, has_stage=path != "/learn")
    assert len(asked) > 20
    assert [url for url in asked if not url.startswith((app.url, "blob:", "data:"))] == []
