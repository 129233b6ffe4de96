"""Controls, advice, markers and exports follow the runs that are on screen."""

import io
import re

import pandas as pd
from playwright.sync_api import expect

from core.datasets.drawing import Drawing, Point
from tests.browser.files import downloaded, open_dialog
from tests.browser.harness import link


def test_a_control_shows_what_the_panels_ran_and_is_free_if_one_uses_it(visitor):
    app = visitor().open("/compare" + link({"vary": "model"}, model="perceptron"))
    expect(app.page.get_by_role("combobox", name="Prior")).to_be_enabled()
    expect(app.page.get_by_role("combobox", name="Optimizer")).to_have_value("Adam")
    app = visitor().open("/" + link(model="perceptron"))
    expect(app.page.get_by_role("combobox", name="Prior")).to_be_disabled()


def test_a_comparison_exports_each_panel_at_its_own_strength(visitor):
    app = open_dialog(visitor().open("/compare" + link({"own_best": True}, degree=2)), "Export")
    weights = pd.read_csv(io.BytesIO(downloaded(app, "Weights")))
    assert list(weights["Run"].unique())[:3] == ["Flat (no prior)", "Laplace (L1)", "Gaussian (L2)"]
    strengths = re.findall(rb"strength=([\d.e-]+)", downloaded(app, "These runs, with core"))
    assert len(set(strengths)) == 3


def test_a_late_update_of_the_perceptron_is_reached_by_its_number(visitor):
    app = visitor(reduced_motion="reduce").open("/" + link({"view": "updates"}))
    app.select("Model", "Perceptron")
    app.settle().page.get_by_role("spinbutton", name="From update").fill("2500")
    app.page.keyboard.press("Enter")
    expect(app.stage).to_contain_text("These are updates 2,500 to 2,559 of")
    expect(app.stage).to_contain_text(re.compile(r"z = .+ × .+ = "))


def test_points_on_one_another_tell_their_number_and_mix(visitor):
    stack = [Point(32_768, 32_768, pen, 0) for pen in (0, 1, 1)]
    drawing = Drawing((*stack, Point(9000, 9000, 0, 0)), (), True)
    app = visitor(reduced_motion="reduce").open("/" + link(degree=1, drawing=drawing))
    app.page.mouse.move(*app.spot(0.5, 0.5))
    expect(app.page.locator(".lp-tip:visible")).to_contain_text(re.compile(r"3 points lie here\sA: 1\sB: 2"))


def test_advice_names_a_control_only_where_the_page_has_it(visitor):
    separable = link(source="blobs", noise=0.1, degree=1, prior="flat")
    expect(visitor().open("/" + separable).stage).to_contain_text("Choose a Gaussian or Laplace prior")
    for path in ("/" + separable + "&hide=prior", "/learn?lesson=curves&step=4"):
        stage = visitor().open(path).stage
        expect(stage).to_contain_text("there is no best fit")
        expect(stage).not_to_contain_text("Choose a")


def test_hiding_the_strength_hides_all_that_sets_it(visitor):
    app = visitor().open("/priors" + link({"priors_view": "path"}, degree=2) + "&hide=strength")
    expect(app.page.get_by_text("Use on every page")).to_have_count(0)
    expect(app.page.get_by_text("Set the prior by")).to_have_count(0)
    expect(app.stage.get_by_role("slider")).to_be_disabled()
