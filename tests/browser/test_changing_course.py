"""Pausing and changing a run, comparing it with others, and typing its settings."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import link


def pause_at(app, tick):
    app.finish().stage.get_by_role("slider").fill(str(tick))
    return app.settle().stage.locator(".lp-time").inner_text()


def type_in(app, setting, text):
    box = app.page.get_by_role("textbox", name=f"Type a value: {setting}")
    box.fill(text)
    box.press("Enter")
    app.settle()
    return box


def test_a_paused_run_goes_on_under_a_new_prior_and_its_link_repeats_it(app):
    moment = pause_at(app.open("/" + link(prior="flat")), 70)
    tiles = app.stage.locator(".lp-readout").all_inner_texts()
    app.select("Prior", "Laplace (L1)")
    assert app.stage.locator(".lp-time").inner_text() == moment
    assert app.stage.locator(".lp-readout").all_inner_texts() == tiles
    expect(app.stage).to_contain_text("in place of Flat (no prior). Play goes on from here.")
    app.press("Play")
    expect(app.stage.locator(".lp-aside", has_text="exactly zero")).not_to_contain_text(" 0 of 27")

    headline = app.finish().stage.locator(".lp-headline").inner_text()
    other = app.new_tab().open(app.page.evaluate("location.pathname + location.search")).finish()
    assert other.stage.locator(".lp-headline").inner_text() == headline
    assert len(other.workspace().recipe.earlier) == 1


def test_a_change_at_the_end_replays_with_the_last_run_behind_and_a_pin_stays(app):
    app.open().finish().press("Pin")
    app.settle().select("Optimizer", "Momentum")
    expect(app.page.get_by_role("button", name="Pause")).to_be_visible()
    app.finish()
    type_in(app, "Batch size", "7")
    assert app.workspace().recipe.earlier == ()
    expect(app.stage).to_contain_text(
        "This run: Batch of 7. The other: Batch of 16. Updates: 3,600 against 1,600."
    )
    expect(app.stage.get_by_role("button", name="Remove")).to_have_count(2)
    app.press("Remove Adam, Batch of 16")
    assert app.settle().workspace().options["pins"] == []


def test_typed_values_are_exact_and_a_bad_one_changes_nothing(app):
    app.open().finish()
    for setting, text in (("Learning rate", "0.037"), ("Strength", "0,0123"), ("Batch size", "all")):
        type_in(app, setting, text)
    box = type_in(app, "Strength", "lots")
    expect(app.page.get_by_text("so “lots” is not used")).to_be_visible()
    expect(box).to_have_value("0.0123")
    experiment = app.workspace().experiment
    assert (experiment.learning_rate, experiment.strength, experiment.batch_size) == (0.037, 0.0123, None)


@pytest.mark.parametrize(
    ("way", "point"),
    [
        ("Logistic regression", "has even odds"),
        ("L1 against L2", "Gaussian (L2)"),
        ("Batch size", "Updates: 20,000 against 100"),
    ],
)
def test_each_way_in_is_one_click_from_its_point(app, way, point):
    app.open().press(way)
    expect(app.stage.locator(".lp-headline")).to_contain_text(point)
    expect(app.stage.locator(".lp-warning")).to_be_hidden()
