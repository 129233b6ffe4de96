import re

import pytest
from playwright.sync_api import expect

from tests.browser.files import give
from tests.browser.harness import PHONE, ROOT, link

AXE = ROOT / "node_modules/axe-core/axe.min.js"
PAGES = ["/", "/compare", "/priors", "/descent", "/learn", "/teach" + link({"teach_view": "task"})]
WITHOUT_STAGE = ["/data", "/teach", "/teach" + link({"teach_view": "marks"})]
MARKS = b"hours,sleep,passed\n" + b"".join(b"%d,%d,%d\n" % (n % 11, n % 7, n % 3 > 0) for n in range(80))


def serious_faults(app):
    app.page.add_script_tag(path=AXE)
    found = app.page.evaluate("axe.run()")
    assert found["passes"]
    serious = [rule for rule in found["violations"] if rule["impact"] in ("serious", "critical")]
    return [
        (rule["id"], node["html"][:150], node["failureSummary"][30:200])
        for rule in serious
        for node in rule["nodes"][:3]
    ]


@pytest.mark.skipif(not AXE.exists(), reason="axe-core needs npm")
@pytest.mark.parametrize("screen", [{}, PHONE], ids=["laptop", "phone"])
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious_on_a_whole_page(visitor, theme, screen):
    app, found = visitor(color_scheme=theme, reduced_motion="reduce", **screen), {}
    for path in PAGES + WITHOUT_STAGE:
        found |= dict.fromkeys(serious_faults(app.open(path, has_stage=path in PAGES)), path[:9])
    app.open("/learn?lesson=priors&step=1").press("It shrinks")
    found |= dict.fromkeys(serious_faults(app.settle()), "answered")
    app.open().press("Present")
    found |= dict.fromkeys(serious_faults(app.settle()), "presented")
    give(app.open("/data", has_stage=False), "marks.csv", MARKS)
    app.page.get_by_text("95% intervals").wait_for(timeout=30_000)
    found |= dict.fromkeys(serious_faults(app.settle()), "own table")
    assert not found, "\n".join(map(str, found.items()))


def test_the_focus_stays_in_place_after_an_answer_and_after_next_step(app):
    app.open("/learn?lesson=priors&step=1")
    for name in ("It grows", "It shrinks", "Next step", "Next step", "Previous step"):
        button = app.page.get_by_role("button", name=name)
        with app.answered():
            button.press("Enter")
        expect(button).to_be_focused()


def test_home_and_end_scrub_from_anywhere_on_the_stage(app):
    app.open().plane().press("End")
    assert app.settle().count("frame") > 100
    app.page.keyboard.press("Home")
    assert app.settle().count("frame") == 0


def test_in_chinese_our_own_labels_and_the_formulas_have_no_english(visitor):
    app = visitor(locale="zh-CN")
    for path in ("/", "/compare", "/learn?lesson=priors&step=1"):
        labels = (
            app.open(path)
            .stage.locator("[aria-label]")
            .evaluate_all("all => all.map((one) => one.ariaLabel)")
        )
        words = " ".join([*labels, *app.page.locator(".katex-html").all_inner_texts()])
        assert set(re.findall("[A-Za-z]{4,}", words)) <= {"Adam", "sign", "sqrt"}
    assert "损失" in words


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
