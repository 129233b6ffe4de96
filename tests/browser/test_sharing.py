"""Links, embedding, files and exports, as the dialog hands them out."""

import io
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
from PIL import Image
from playwright.sync_api import expect

from playground.state.workspace import Workspace
from playground.storage.file import to_file
from tests.awkward import AWKWARD, awkward_experiment
from tests.browser.files import downloaded, give, open_dialog
from tests.browser.harness import link


def test_a_teachers_link_hides_controls_and_works_inside_a_course_page(app, visitor, tmp_path):
    app.open("/compare" + link({"vary": "degree"}, source="xor"))
    app.click(0.1, 0.9)
    open_dialog(app.settle(), "Link")
    for label in ("Other pages", "Share, save or export", "Optimizer", "What varies"):
        app.page.get_by_role("combobox", name="Hide controls").fill(label)
        app.page.get_by_role("option", name=label, exact=True).click()
        app.settle()
    address, _command, snippet = app.page.get_by_role("dialog").locator("code").all_inner_texts()
    assert address.startswith(f"{app.url}/compare?hide=pages,share,method,vary&e=")

    (tmp_path / "index.html").write_text(f"<h1>Week 3</h1>{snippet}")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as course:
        threading.Thread(target=course.serve_forever, daemon=True).start()
        student = visitor().page
        student.goto(f"http://localhost:{course.server_port}")  # another site than the app's
        course.shutdown()
    frame = student.frame_locator("iframe")
    expect(frame.get_by_test_id("stage")).to_have_attribute("data-fitted-points", "201", timeout=30_000)
    frame.get_by_test_id("plane").first.click(position={"x": 60, "y": 8})
    expect(frame.get_by_test_id("stage")).to_have_attribute("data-fitted-points", "202")
    expect(frame.get_by_role("combobox", name="Model")).to_be_visible()
    for role, name in [
        ("combobox", "Optimizer"),
        ("combobox", "What varies"),
        ("button", "Share"),
        ("link", "Learn"),
    ]:
        expect(frame.get_by_role(role, name=name)).to_have_count(0)


def test_a_saved_file_opens_elsewhere_and_a_damaged_one_changes_nothing(app, visitor):
    app.open("/" + link(source="circles", degree=2))
    app.click(0.1, 0.9)
    workspace = app.settle().workspace()
    content = downloaded(open_dialog(app, "Save and open"), "Save the experiment")

    other = open_dialog(visitor().open("/" + link(degree=3)), "Save and open")
    give(other, "cut.json", content[:-30])
    expect(other.page.get_by_text("your work is as it was. It is damaged")).to_be_visible()
    assert other.workspace().experiment.degree == 3
    give(other, "whole.json", content)
    expect(other.stage).to_have_attribute("data-fitted-points", "201")
    expect(other.page.get_by_role("dialog")).to_have_count(0)
    assert other.settle().workspace() == workspace


def test_exports_of_a_table_from_a_file_and_the_animation_offline(app, visitor, tmp_path):
    open_dialog(app.open("/data", has_stage=False), "Save and open")
    give(app, "mine.json", to_file(Workspace(awkward_experiment()), with_table=True))
    expect(app.stage).to_have_attribute("data-fitted-points", "90", timeout=30_000)
    open_dialog(app.settle(), "Export")
    for button, rows in {"Points": 90, "Weights": 3 * 18, "Predictions": 3 * 90}.items():
        assert len(pd.read_csv(io.BytesIO(downloaded(app, button)))) == rows
    assert b"core.fit(" in downloaded(app, "These runs, with core")
    assert b"LogisticRegression(" in downloaded(app, "Their optima")

    (path := tmp_path / "animation.html").write_bytes(downloaded(app, "Animation"))
    slide, asked = visitor(offline=True), []
    slide.page.on("request", lambda request: asked.append(request.url))
    slide.page.goto(path.as_uri())
    slide.page.wait_for_function("() => document.querySelector('[data-testid=stage]')?.dataset.frame > 3")
    slide.press("Pause")
    assert slide.count() == 90
    assert [url for url in asked if not url.startswith("data:")] == [path.as_uri()]
    expect(slide.page.locator("#bold")).to_have_count(0)
    assert AWKWARD[1] not in path.read_text(encoding="utf-8")


def test_the_choices_for_a_link_outlast_another_tab_of_the_dialog_and_a_reload(app):
    open_dialog(app.open(), "Link")
    app.page.get_by_role("combobox", name="Hide controls").fill("Optimizer")
    app.page.get_by_role("option", name="Optimizer", exact=True).click()
    app.settle().page.keyboard.press("Tab")
    for tab in ("Export", "Link"):
        app.page.get_by_role("tab", name=tab).click()
        app.settle()
    address = app.page.get_by_role("dialog").locator("code").first
    expect(address).to_contain_text("?hide=method&e=")
    app.page.get_by_role("dialog").get_by_role("button", name="Close", exact=True).click()
    app.settle().page.reload()
    open_dialog(app.settle(), "Link")
    expect(address).to_contain_text("?hide=method&e=")


def test_one_plot_is_saved_as_svg_and_as_png_with_its_caption(app):
    scripts = []
    app.page.on("request", lambda request: scripts.append(request.url))
    app.open("/compare").page.get_by_role("button", name="Share, save or export").click()
    expect(app.page.get_by_role("tab", name="One plot")).to_be_visible()
    assert not [url for url in scripts if "plotly" in url.lower()]
    app.page.get_by_role("tab", name="One plot").click()
    app.select("Plot", "3. Laplace (L1)")

    def saved():
        app.settle().page.locator(".modebar-btn").wait_for()
        with app.page.expect_download() as download:
            app.press("Save the plot")
        return download.value.path().read_bytes()

    drawing = saved().decode()
    assert drawing.startswith("<svg")
    assert all(words in drawing for words in ("Moons: 120 training rows", "Laplace (L1), Adam", "λ = 0.01"))
    app.page.get_by_role("radio", name="PNG").click()
    assert Image.open(io.BytesIO(saved())).width == 3040
