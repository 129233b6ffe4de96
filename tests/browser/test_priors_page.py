import pytest
from playwright.sync_api import expect

from tests.browser.harness import link


def show(app, view):
    app.page.get_by_role("radio", name=view, exact=True).click()
    app.settle()


def test_the_dial_stores_its_strength_and_every_view_opens_on_it(app):
    app.open("/priors" + link(strength=0.0123))
    label = app.stage.locator(".lp-time")
    expect(label).to_have_text("Strength λ = 0.0123")
    app.press("Step forward")
    assert app.settle().workspace().experiment.strength == 0.016
    tick = app.count("frame")
    for view, words in {
        "Posterior": "Only the mode is sparse",
        "Geometry": "at a corner",
        "Path": "of 27 weights",
        "Selection": "Laplace finds 5 of the 5",
    }.items():
        show(app, view)
        expect(app.stage.locator(".lp-lead")).to_contain_text(words)
        expect(label).to_have_text("Strength λ = 0.016")
        assert app.count("frame") == tick


def test_with_the_scale_held_a_drawn_point_weakens_the_prior(app):
    app.open("/priors" + link(size=10))
    app.page.get_by_role("radio", name="Prior's scale").click()
    lead, tick = app.stage.locator(".lp-lead"), app.settle().count("frame")
    expect(lead).to_contain_text("On 6 training points, scale 16.7 means λ = 0.01 for Laplace")
    app.click(0.2, 0.8)
    expect(lead).to_contain_text("On 7 training points, scale 16.7 means λ = 0.00857 for Laplace")
    assert app.settle().count("frame") == tick


def test_one_click_adopts_a_cross_validated_strength(app):
    app.open("/priors" + link({"priors_view": "path"}))
    button = app.page.get_by_role("button", name="Gaussian (L2), best").first
    offered = float(button.inner_text().split()[-1])
    button.click()
    experiment = app.settle().workspace().experiment
    assert (experiment.prior, experiment.strength) == ("gaussian", pytest.approx(offered, rel=0.05))
    expect(app.stage.locator(".lp-time")).to_have_text(f"Strength λ = {experiment.strength:.3g}")


def test_looking_leaves_the_strength_as_it_is(app):
    app.open("/priors" + link(strength=0.172))
    label = app.stage.locator(".lp-time")
    app.press("Play")
    app.page.wait_for_function("document.querySelector('[data-frame]').dataset.frame < 20")
    app.press("Pause")
    expect(label).to_contain_text("preview")
    for view in ("Path", "Selection"):
        show(app, view)
        for hold in ("Prior's scale", "Strength"):
            show(app, hold)
        expect(label).to_have_text("Strength λ = 0.172")
    show(app, "Prior's scale")
    app.press("Step forward")
    experiment = app.settle().workspace().experiment
    assert (experiment.hold, experiment.strength) == ("strength", 0.172)
