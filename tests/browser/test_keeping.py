"""Nothing that a visitor has made is lost."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.harness import link
from tests.browser.test_lessons import pass_first_step


def draw_two_points(app):
    app.click(0.1, 0.9)
    app.click(0.9, 0.1)
    return app.settle()


def test_work_carries_over_to_another_page_a_reload_and_another_browser(app, visitor):
    app.open()
    entries = app.page.evaluate("history.length")
    app.select("Optimizer", "Momentum")
    workspace = draw_two_points(app).workspace()
    assert app.page.evaluate("history.length") == entries

    app.page.get_by_role("link", name="Compare").click()
    expect(app.page.get_by_test_id("plane")).to_have_count(4)
    assert app.settle().workspace() == workspace
    app.press("Undo")
    app.press("Redo")
    app.settle().page.reload()
    assert app.settle().count("fitted-points") == 202

    other = visitor().open(app.page.url.removeprefix(app.url))
    assert other.count("fitted-points") == 202
    expect(other.page.get_by_role("combobox", name="Optimizer")).to_have_value("Momentum")
    assert visitor().open().count() == 200


def test_each_data_set_keeps_its_drawing_through_a_reload(app):
    draw_two_points(app.open())
    app.select("Data", "Blank sheet")
    assert app.count() == 0
    app.page.reload()
    app.settle().select("Data", "Moons")
    assert app.count("fitted-points") == 202


def test_a_drawing_too_large_for_a_link_survives_a_reload(app):
    app.open("/" + link(degree=1))
    app.page.evaluate(
        """(places) => {
            const plane = document.querySelector('[data-testid=plane]');
            plane.setPointerCapture = () => {};
            for (const [clientX, clientY] of places) for (const type of ['pointerdown', 'pointerup'])
                plane.dispatchEvent(new PointerEvent(type, { clientX, clientY }));
        }""",
        np.random.default_rng(0).uniform(app.spot(0, 1), app.spot(1, 0), (2500, 2)).tolist(),
    )
    assert app.settle().count("fitted-points") == 2700
    assert len(app.page.url) < 8000
    app.page.reload()
    expect(app.stage).to_have_attribute("data-fitted-points", "2700", timeout=30_000)
    expect(app.page.get_by_test_id("stAlert")).to_have_count(0)


def test_a_damaged_link_says_so(app):
    app.open("/" + link(degree=2)[:-9])
    expect(app.page.get_by_test_id("stAlert")).to_contain_text("damaged or cut short")
    assert app.count("fitted-points") == 200


def test_the_controls_show_the_settings_after_every_change_of_page(app):
    app.open("/" + link(source="circles", degree=4))
    sidebar = app.page.get_by_test_id("stSidebar")
    for page in ("Compare", "Descent", "Playground", "Priors", "Compare", None):
        if page:
            app.page.get_by_role("link", name=page).click()
        else:
            app.page.go_back()
        app.settle()
        expect(sidebar.get_by_role("combobox", name="Data")).to_have_value("Circles")
        expect(sidebar.get_by_role("radio", name="Classify")).to_be_checked()
        expect(sidebar.get_by_role("slider", name="Polynomial degree")).to_have_attribute(
            "aria-valuetext", "4"
        )


def test_undo_still_works_after_a_visit_to_another_data_set(app):
    draw_two_points(app.open()).press("Reset")
    app.settle().select("Data", "Circles")
    app.select("Data", "Moons")
    app.press("Undo")
    assert app.settle().count("fitted-points") == 202


def test_undo_works_after_a_reload_and_after_a_sidebar_control(app):
    draw_two_points(app.open()).press("Clear")
    app.page.reload()
    app.settle().press("Undo")
    assert app.settle().count("fitted-points") == 202
    with app.answered():
        app.page.get_by_role("slider", name="Polynomial degree").press("ArrowLeft")
    app.page.keyboard.press("Control+z")
    app.settle().select("Model", "Probit regression")
    app.page.keyboard.press("Control+z")
    assert app.settle().count("fitted-points") == 200


def test_a_returning_visitor_is_offered_their_last_work_and_a_link_wins(app):
    app.open().select("Data", "Circles")
    workspace = draw_two_points(app).workspace()
    linked = app.new_tab().open("/" + link(source="xor"))
    assert linked.workspace().experiment.source == "xor"
    expect(linked.page.get_by_role("button", name="Continue with it")).to_have_count(0)
    linked.select("View", "View: Score and threshold")  # looking is not work

    again = app.new_tab().open()
    assert again.count() == 200
    again.page.reload()
    again.settle().press("Continue with it")
    assert again.settle().workspace() == workspace


def test_a_link_in_the_same_tab_wins_and_back_finds_the_earlier_work(app):
    draw_two_points(app.open()).select("Data", "Circles")
    assert app.open("/" + link(degree=2)).count() == 200
    app.page.go_back()
    app.settle().select("Data", "Moons")
    assert (app.count("fitted-points"), app.workspace().experiment.degree) == (202, 6)


def test_one_action_forgets_everything_in_every_tab(app):
    draw_two_points(app.open("/?lang=en"))
    student = app.new_tab().open("/learn")
    pass_first_step(student)
    expect(student.page.get_by_text("1 of 44 steps passed")).to_be_visible()
    app.page.get_by_role("button", name="Forget my work").click()
    with app.page.expect_event("load"), student.page.expect_event("load"):
        app.press("Forget everything")
    assert (app.settle().count(), app.page.url) == (200, f"{app.url}/?lang=en")
    expect(app.stage.get_by_role("button", name="Undo")).to_be_hidden()
    expect(student.settle().page.get_by_text("0 of 44 steps passed")).to_be_visible()
    expect(app.new_tab().open().page.get_by_role("button", name="Continue with it")).to_have_count(0)


def test_an_example_shows_on_a_cleared_sheet_and_can_be_undone_after_a_reload(app):
    app.open("/" + link(prior="gaussian")).press("Clear")
    app.click(0.5, 0.5)
    workspace = app.settle().workspace()
    app.page.get_by_role("button", name="Examples").click()
    app.page.get_by_text("The opening scene").click()
    expect(app.stage).to_have_attribute("data-fitted-points", "200")
    app.settle().page.reload()
    app.settle().press("Undo this")
    assert app.settle().workspace().experiment == workspace.experiment


def test_the_theme_outlasts_a_reload_on_another_page(app):
    app.open().page.get_by_role("button", name="Main menu").click()
    app.page.get_by_role("menuitemradio", name="Dark").click()
    app.page.keyboard.press("Escape")
    app.page.get_by_role("link", name="Compare").click()
    app.settle().page.reload()
    expect(app.settle().page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(18, 21, 28)")


def test_the_app_works_where_the_browser_refuses_storage(app):
    app.page.add_init_script(
        """const { setItem } = Storage.prototype;
        Storage.prototype.setItem = function (key, value) {
            if (key.startsWith('linear-playground')) throw new DOMException('', 'QuotaExceededError');
            setItem.call(this, key, value);
        }"""
    )
    draw_two_points(app.open()).page.reload()
    assert app.settle().count("fitted-points") == 202
