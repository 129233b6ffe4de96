import pytest
from playwright.sync_api import expect

from tests.browser.harness import PHONE, ROOT

AXE = ROOT / "node_modules/axe-core/axe.min.js"
PAGES = ["/", "/compare", "/priors", "/descent", "/learn"]


@pytest.mark.skipif(not AXE.exists(), reason="axe-core needs npm")
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious_on_the_stage(visitor, theme):
    app = visitor(color_scheme=theme, reduced_motion="reduce")
    for path in PAGES:
        app.open(path).page.add_script_tag(path=AXE)
        found = app.page.evaluate("axe.run('[data-testid=stage]')")
        assert found["passes"]
        serious = [rule for rule in found["violations"] if rule["impact"] in ("serious", "critical")]
        assert [(path, rule["id"], rule["nodes"][0]["html"]) for rule in serious] == []


def test_reduced_motion_shows_the_end_and_a_summary(visitor):
    app = visitor(reduced_motion="reduce").open()
    expect(app.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert app.count("frame") > 100
    expect(app.stage.locator("[aria-live=polite]")).to_contain_text("of 27 weights")


def test_the_picture_fits_a_laptop(app):
    for path in ("/", "/compare"):
        boxes = [plot.bounding_box() for plot in app.open(path).stage.locator(".lp-plot").all()]
        assert len(boxes) >= 3
        assert max(box["y"] + box["height"] for box in boxes) <= 768


def test_nothing_is_wider_than_a_phone(visitor):
    app = visitor(**PHONE)
    for path in PAGES:
        app.open(path)
        assert app.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390, path
