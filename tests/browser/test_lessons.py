"""A student in the lessons: tasks are judged live, and their own work is left alone."""

from playwright.sync_api import expect

from core.datasets.sources import SOURCES
from tests.browser.files import downloaded, give, open_dialog
from tests.browser.harness import PHONE, link
from tests.browser.test_own_model import centre, handle


def exercise(app):
    return app.page.locator(".st-key-lesson_exercise")


def visit_page(app, name):
    app.page.get_by_role("link", name=name, exact=True).click()
    app.settle()


def pass_first_step(app, by_touch=False):
    """Drag both handles onto the line that the points were made from."""
    left, right, bottom, top = SOURCES["line"].window
    for number in (1, 2):
        start, area = centre(handle(app, number)), app.stage.get_by_role("application").first.bounding_box()
        x = left + (start[0] - area["x"]) / area["width"] * (right - left)
        goal = area["y"] + (top - (0.6 * x + 2)) / (top - bottom) * area["height"]
        app.drag(start, 0, goal - start[1], by_touch)


def test_the_first_step_opens_with_its_picture_and_is_passed_by_dragging(app):
    app.open("/learn")
    expect(exercise(app)).to_contain_text("Not yet.")
    assert "lesson=least-squares&step=1" in app.page.evaluate("location.search")
    pass_first_step(app)
    expect(exercise(app)).to_contain_text("Done.")
    expect(app.page.get_by_text("1 of 44 steps passed")).to_be_visible()


def test_a_drawing_is_judged_kept_over_a_reload_and_left_in_its_step(app):
    app.open("/learn?lesson=perceptron&step=4")
    app.click(0.62, 0.66)
    expect(exercise(app)).to_contain_text("Done.")
    app.settle().page.reload()
    expect(exercise(app)).to_contain_text("Done.", timeout=30_000)
    assert app.settle().count() == 31
    app.page.get_by_role("radio", name="2", exact=True).click()
    expect(app.page.get_by_role("heading", name="Why it has to stop")).to_be_visible()
    assert app.settle().count() == 30
    expect(app.stage.get_by_role("button", name="Undo")).to_be_hidden()
    visit_page(app, "Playground")
    assert app.count() == 200
    assert app.page.evaluate("location.search") == ""


def test_a_prediction_plays_the_experiment_and_survives_a_change_of_language(app):
    app.open("/learn?lesson=perceptron&step=1")
    app.press("At most three")
    expect(exercise(app)).to_contain_text("Not quite. It makes 7")
    app.page.get_by_text("简体中文").click()
    expect(exercise(app)).to_contain_text("一共 7 次")


def test_a_dial_is_judged(app):
    app.open("/learn?lesson=priors&step=2")
    for _ in range(6):
        app.stage.get_by_role("slider").press("ArrowRight")
    expect(exercise(app)).to_contain_text("the noise is gone")


def test_opening_in_the_playground_keeps_the_visitors_own_drawing(app):
    app.open("/" + link(source="blobs", size=30))
    app.click(0.1, 0.9)
    own = app.settle().workspace().experiment
    visit_page(app, "Learn")
    app.page.get_by_role("button", name="4. The perceptron").click()
    app.page.get_by_role("radio", name="4", exact=True).click()
    expect(app.page.get_by_role("heading", name="When no line will do")).to_be_visible()
    app.settle().click(0.62, 0.66)
    assert app.settle().workspace().experiment == own
    app.page.get_by_role("button", name="Open in the playground").click()
    expect(app.page.get_by_text("Your own drawing on this data set is kept")).to_be_visible()
    opened = app.settle().workspace().experiment
    assert (opened.model, len(opened.drawing.added)) == ("perceptron", 2)
    assert opened.drawing.added[0] == own.drawing.added[0]


def test_the_fullest_step_fits_a_laptop_and_stacks_on_a_phone(visitor):
    def boxes(app):
        app.open("/learn?lesson=priors&step=1").press("It shrinks")
        expect(exercise(app)).to_contain_text("Right.")
        return exercise(app).bounding_box(), app.settle().stage.bounding_box()

    words, picture = boxes(visitor())
    assert words["x"] + words["width"] < picture["x"]
    assert max(box["y"] + box["height"] for box in (words, picture)) < 768
    phone = visitor(**PHONE)
    words, picture = boxes(phone)
    assert picture["y"] < 100 < words["y"]
    assert picture["x"] + picture["width"] <= 390
    phone.press("Next step")
    expect(phone.page.get_by_role("heading", name="The diamond and the circle")).to_be_in_viewport()


def test_a_link_to_no_step_says_so(app):
    app.open("/learn?lesson=perceptron&step=9")
    expect(app.page.get_by_text("does not exist")).to_be_visible()
    expect(app.page.get_by_role("heading", name="Learning from mistakes")).to_be_visible()


def test_progress_outlives_the_tab_and_two_tabs_add_to_it(app):
    other = app.new_tab().open("/learn?lesson=perceptron&step=4")
    pass_first_step(app.open("/learn?lesson=least-squares&step=1"))
    other.click(0.62, 0.66)
    for tab in (app, other):
        expect(tab.page.get_by_text("2 of 44 steps passed")).to_be_visible()
    other.settle().page.close()

    app.open("/learn?lesson=perceptron&step=4")
    expect(app.page.get_by_text("2 of 44 steps passed")).to_be_visible()
    assert app.count("fitted-points") == 31
    app.press("Start again")
    assert app.settle().count("fitted-points") == 30
    app.press("Undo this")
    assert app.settle().count("fitted-points") == 31


def test_a_saved_file_carries_the_steps_that_are_passed(app, visitor):
    pass_first_step(app.open("/learn"))
    expect(exercise(app)).to_contain_text("Done.")
    content = downloaded(open_dialog(app.settle(), "Save and open"), "Save the experiment")
    other = give(open_dialog(visitor().open("/learn"), "Save and open"), "saved.json", content)
    expect(other.page.get_by_text("1 of 44 steps passed")).to_be_visible()


def test_the_pens_do_not_carry_over_into_a_lesson(app):
    app.open().press("Class B")
    app.press("Test pen")
    visit_page(app, "Learn")
    app.page.get_by_role("button", name="4. The perceptron").click()
    app.settle().page.get_by_role("radio", name="4", exact=True).click()
    app.settle().click(0.62, 0.66)
    expect(exercise(app)).to_contain_text("Done.")
    visit_page(app, "Playground")
    expect(app.page.get_by_role("button", name="Test pen")).to_have_attribute("aria-pressed", "true")
