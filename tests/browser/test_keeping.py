"""Nothing that a visitor has made is lost."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.harness import Server, link


def draw_two_points(app):
    app.click(0.1, 0.9)
    app.click(0.9, 0.1)
    return app.settle()


def test_work_carries_over_to_another_page_a_reload_and_another_browser(app, visitor):
    app.open()
    entries = app.page.evaluate("history.length")
    app.select("Optimizer", "Momentum")
    work = draw_two_points(app).work()
    assert app.page.evaluate("history.length") == entries

    app.page.get_by_role("link", name="Compare").click()
    expect(app.page.get_by_test_id("plane")).to_have_count(4)
    assert app.settle().work() == work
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


def test_a_server_restart_loses_nothing_not_even_what_was_drawn_meanwhile(visitor):
    with Server() as server:
        app = visitor(server.url).open()
        app.select("Prior", "Gaussian (L2)")
        draw_two_points(app)
        server.stop()
        app.click(0.5, 0.95)
        expect(app.stage).to_have_attribute("data-points", "203")
        server.start()
        expect(app.stage).to_have_attribute("data-fitted-points", "203", timeout=90_000)
        assert app.settle().work().experiment.prior == "gaussian"
        assert app.count() == 203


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
