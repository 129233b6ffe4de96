from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

from playground.storage.link import from_link
from tests.browser.harness import link


def work_of(app):
    return from_link(parse_qs(urlparse(app.page.url).query)["e"][0]).workspace


def choose_view(app, name):
    app.page.locator(".st-key-above_stage").get_by_text(name, exact=True).click()
    app.settle()


def test_a_click_starts_the_race_again_from_there_and_the_small_planes_take_drawing(app):
    app.open("/descent").finish()
    end = app.count("frame")
    app.click(0.25, 0.8)
    app.page.wait_for_function(
        "end => document.querySelector('[data-testid=stage]').dataset.frame < end", arg=end
    )
    workspace = work_of(app.settle())
    assert workspace.options["descent_start"] == pytest.approx([0.25, 0.8], abs=0.01)
    assert workspace.experiment.start is None
    assert app.count() == 200

    app.click(0.1, 0.1, plane=2)
    expect(app.stage).to_have_attribute("data-fitted-points", "201")


def test_an_example_opens_the_true_surface_and_every_view_shows_it(app):
    app.open("/descent")
    expect(app.stage).to_contain_text("2 of 28 parameters")
    app.page.get_by_role("button", name="Examples").click()
    app.page.get_by_text("A bowl").click()
    expect(app.stage).to_contain_text("its true surface")
    for view, text in (("One step", "Angle to the full gradient"), ("Learning rate", "2/L = 2,")):
        choose_view(app, view)
        expect(app.stage).to_contain_text(text)
    choose_view(app, "3D surface")
    expect(app.page.locator(".js-plotly-plot .legend")).to_contain_text("Stochastic", timeout=30_000)
    expect(app.page.locator(".modebar-btn").first).to_be_attached()
    expect(app.page.locator(".modebar-btn--logo, [data-title^='Share chart']")).to_have_count(0)


def test_changing_a_setting_abandons_a_sweep(app):
    large = {"source": "blobs", "classes": 5, "degree": 10, "noise_columns": 20, "noise": 1.0}
    app.open("/descent" + link({"descent_view": "laboratory"}, **large, epochs=10))
    app.page.get_by_role("combobox", name="Rows to measure on").click()
    app.page.get_by_role("option", name="100,000 generated rows").click()
    expect(app.page.get_by_role("progressbar")).to_be_visible(timeout=30_000)
    app.page.evaluate(
        """() => new MutationObserver(() => {
            window.finished ||= document.body.textContent.includes("on 100,000 training rows");
        }).observe(document.body, { subtree: true, childList: true, characterData: true })"""
    )
    app.select("Rows to measure on", "1,000 generated rows")
    expect(app.stage).to_contain_text("on 1,000 training rows")
    expect(app.page.get_by_role("progressbar")).to_have_count(0)
    assert app.page.evaluate("window.finished") is False
