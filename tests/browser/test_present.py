"""Present, a plot enlarged, and a sequence from its first scene to its offline page."""

from urllib.parse import urlsplit

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.harness import App, link

PROJECTOR = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}
HOSTILE = "<img src=x onerror=alert(1)> **L1** $x$"


@pytest.fixture
def teacher(visitor):
    return visitor(**PROJECTOR)


def titles(app):
    return app.stage.locator(".lp-plot .lp-title").all_inner_texts()


def lead_size(app):
    return app.stage.locator(".lp-lead").evaluate("lead => parseFloat(getComputedStyle(lead).fontSize)")


def is_in_window(locator):
    box = locator.bounding_box()
    return (
        min(box["x"], box["y"]) >= 0 and box["x"] + box["width"] <= 1280 and box["y"] + box["height"] <= 720
    )


def collect(app, path, title, without=()):
    app.open(path).press("Present")
    app.press("Choose plots")
    for plot in without:
        app.press(plot)
    app.press("Add to the sequence")
    app.page.get_by_label("Title of the scene").fill(title)
    app.page.keyboard.press("Enter")
    app.settle()


def test_present_shows_the_chosen_plots_large_and_still_draws_and_plays(teacher):
    small = lead_size(teacher.open())
    teacher.press("Present")
    assert lead_size(teacher) > 1.35 * small
    assert teacher.page.evaluate(
        "document.elementFromPoint(100, 300).closest('[data-testid=stage]') !== null"
    )
    teacher.press("Choose plots")
    teacher.press("Loss, without the penalty")
    assert titles(teacher) == ["Decision boundary", "Standardised weights"]
    assert all(map(is_in_window, teacher.settle().stage.locator(".lp-plot, .lp-lead, .lp-play").all()))
    teacher.click(0.1, 0.1)
    assert teacher.settle().count("fitted-points") == 201
    assert len(titles(teacher)) == 2
    teacher.press("Play")
    assert teacher.settle().count("frame") < 100
    teacher.page.keyboard.press("Escape")
    expect(teacher.page.get_by_role("button", name="Present")).to_be_focused()
    assert (len(titles(teacher)), lead_size(teacher)) == (3, small)


def test_any_plot_can_be_enlarged(teacher):
    teacher.open("/compare").press("Enlarge: Test loss")
    assert titles(teacher) == ["Test loss"]
    assert teacher.stage.locator(".lp-plot").bounding_box()["width"] > 1200
    expect(teacher.stage.locator(".lp-plot .lp-legend")).to_contain_text("Laplace (L1)")
    teacher.press("Close")
    expect(teacher.stage.locator(".lp-plot")).to_have_count(11)


@pytest.mark.parametrize("page", ["/", "/compare", "/descent"])
def test_the_conclusion_and_a_warning_are_in_view_without_present(teacher, page):
    teacher.open(page + link(source="blobs", noise=0.0, degree=1, prior="flat"))
    words = teacher.stage.locator(".lp-headline .lp-text:not(:empty)")
    assert teacher.stage.locator(".lp-headline .lp-warning").count() == 1
    assert all(map(is_in_window, words.all()))
    assert teacher.stage.locator(".lp-headline").evaluate("one => one.scrollHeight <= one.clientHeight + 1")


def test_a_sequence_is_collected_stepped_saved_and_played_offline(teacher, visitor, tmp_path):
    collect(teacher, "/" + link(source="circles"), HOSTILE, without=["Loss, without the penalty"])
    collect(teacher.new_tab(), "/priors" + link({"priors_view": "geometry"}), "The corner")
    collect(teacher, "/compare", "Four priors")
    teacher.open("/teach").press("Present")
    heading, press = teacher.stage.get_by_role("heading"), teacher.page.keyboard.press
    expect(heading).to_have_text(HOSTILE)
    assert titles(teacher) == ["Decision boundary", "Standardised weights"]
    teacher.settle().click(0.1, 0.1)
    assert teacher.settle().count("fitted-points") == 201
    press("PageDown")
    press("ArrowRight")
    expect(heading).to_have_text("Four priors")
    assert teacher.settle().count() == 200
    press("ArrowLeft")
    expect(heading).to_have_text("The corner")
    teacher.press("Close")
    assert teacher.settle().workspace().experiment.source == "moons"

    teacher.press("Earlier")
    teacher.settle()
    for label, name in (("Save the sequence", "s.json"), ("Offline page (HTML)", "s.html")):
        with teacher.page.expect_download() as download:
            teacher.page.get_by_role("button", name=label).click()
        download.value.save_as(tmp_path / name)

    other = visitor(**PROJECTOR).open("/teach", has_stage=False)
    other.page.locator("input[type=file]").set_input_files(tmp_path / "s.json")
    expect(other.page.locator(".st-key-contents button")).to_have_count(3)
    expect(other.page.locator(".st-key-contents button").first).to_have_text("1. The corner")
    other.settle().press("Remove")
    expect(other.page.locator(".st-key-contents button")).to_have_count(2)
    other.press("Undo this")
    expect(other.page.locator(".st-key-contents button")).to_have_count(3)

    offline, requests = App(teacher.page.context.new_page(), ""), []
    offline.page.on("request", lambda request: requests.append(urlsplit(request.url).scheme))
    offline.page.goto((tmp_path / "s.html").as_uri())
    expect(offline.stage.get_by_role("heading")).to_have_text("The corner")
    offline.page.keyboard.press("PageDown")
    expect(offline.stage.get_by_role("heading")).to_have_text(HOSTILE)
    offline.page.keyboard.press("Space")
    offline.page.wait_for_function("+document.querySelector('[data-frame]').dataset.frame < 50")
    assert (offline.count(), offline.errors, set(requests) - {"data"}) == (200, [], {"file"})


def test_the_code_holds_the_link_and_is_read_from_afar(teacher, tmp_path):
    teacher.open("/compare" + link(source="spiral", degree=8, strength=0.002))
    teacher.page.get_by_role("button", name="Share, save or export").click()
    dialog = teacher.page.get_by_role("dialog")
    expect(dialog).to_contain_text("listens on localhost only")
    expect(dialog).to_contain_text("--server.address=0.0.0.0")
    address = dialog.locator("code").filter(has_text="?e=").first.inner_text()
    dialog.get_by_role("button", name="Fill the screen").click()
    teacher.page.screenshot(path=tmp_path / "code.png")
    # The whole screen is 220 pixels wide in the camera of a phone at the back.
    (found,) = zxingcpp.read_barcodes(Image.open(tmp_path / "code.png").resize((220, 124)))
    assert found.text == address
