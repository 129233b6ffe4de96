"""A table of one's own, from the upload to the predictions."""

import io
import re
import resource
import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from core.experiment import Experiment
from tests.awkward import AWKWARD, awkward_table
from tests.browser.files import downloaded, give, open_dialog
from tests.browser.harness import link

HOUSES = "id;area;rooms;town;price\n" + "".join(
    f"{n};{'' if n == 3 else 40 + n * 7 % 50};{1 + n % 4};{['Köln', 'Bonn'][n % 3 > 0]};{80 + n * 7 % 50},5\n"
    for n in range(1, 61)
)


def shown(app, text):
    return app.page.get_by_text(text).first


def type_in_first_cell(app, grid, text):
    """Grids are canvases, so a cell is known by where it is."""
    grid.hover(position={"x": 60, "y": 46})
    app.settle()  # a grid takes clicks only once it has noticed the pointer
    grid.click(position={"x": 70, "y": 46}, delay=50)
    grid.locator("td[aria-selected=true]").wait_for(state="attached")
    app.page.keyboard.press("Enter")
    app.page.locator(".gdg-input").fill(text)
    with app.settle().answered():
        app.page.keyboard.press("Enter")


def test_a_table_is_understood_corrected_kept_and_comes_back_after_a_reload(app, visitor):
    give(app.open("/data", has_stage=False), "houses.csv", HOUSES.encode("cp1252"))
    expect(app.stage).to_have_attribute("data-fitted-points", "59", timeout=30_000)
    for text in ("Windows-1252, Semicolon, Decimal comma", "id (identifier)", "area (1)"):
        expect(shown(app, text)).to_be_visible()
    app.page.get_by_role("radio", name="Fill them in").click()
    expect(app.stage).to_have_attribute("data-fitted-points", "60")

    give(app.settle(), "broken.csv", b'a,b\n1,"2\n', behind="Another table")
    expect(shown(app, "never closed")).to_be_visible()
    app.page.get_by_role("button", name="Back to houses.csv").click()
    expect(app.stage).to_have_attribute("data-fitted-points", "60")

    app.page.get_by_role("link", name="Playground").click()
    app.settle().press("简体中文")
    assert app.settle().count("fitted-points") == 60
    app.press("English")
    app.settle().page.get_by_role("link", name="Your data").click()
    other = visitor().open(app.settle().page.url.removeprefix(app.url), has_stage=False)
    expect(shown(other, "which was not stored with it")).to_be_visible()
    assert "houses" not in other.page.content()

    app.page.reload()
    expect(shown(app, "You were working on houses.csv")).to_be_visible(timeout=30_000)
    give(app.settle(), "houses.csv", HOUSES.encode("cp1252"))
    expect(app.stage).to_have_attribute("data-fitted-points", "60")
    expect(app.page.get_by_test_id("stAlert")).to_have_text([re.compile("The encoding is a guess.*Köln")])


def test_pasted_cells_give_predictions_for_typed_and_uploaded_rows(app):
    app.open("/data" + link(prior="flat"), has_stage=False)
    cells = "".join(f"{x}\t{x * x % 7}\t{2 * x + 1}\n" for x in range(2, 60, 2))
    app.page.get_by_role("textbox", name="Paste cells").fill(f"a\tb\tc\n{cells}")
    app.press("Read the cells")
    app.settle().select("Optimizer", "Exact")

    def predictions():
        return pd.read_csv(io.BytesIO(downloaded(app.settle(), "All rows with their predictions")))[
            "Predicted c"
        ]

    type_in_first_cell(app, app.page.get_by_test_id("stDataFrame").nth(3), "100")
    assert list(predictions()) == pytest.approx([201])
    give(app, "new.csv", b"B,A\n0,5\n3,-1\n")
    assert list(predictions()) == pytest.approx([11, -1])
    expect(app.page.get_by_role("heading", name="Predict new rows")).to_have_count(1)


def test_names_stay_text_on_the_page(app):
    name = "**a** :red[b] <i id=bold>.csv"
    table = awkward_table()
    table.iloc[0, 1] = np.nan
    give(app.open("/data", has_stage=False), name, table.to_csv(index=False).encode())
    app.page.get_by_role("combobox", name="Target").scroll_into_view_if_needed()  # scrolling closes a list
    app.settle().select("Target", AWKWARD[2])
    text = app.page.get_by_test_id("stMain").inner_text().replace("\u2060", "")
    assert name in text
    assert f"Missing cells: {AWKWARD[1]} (1)" in text
    assert f"against “{AWKWARD[2]}”" in text
    expect(app.page.locator("#bold, a[href='#here'], .katex")).to_have_count(0)
    app.page.get_by_test_id("stDataFrame").first.hover()
    expect(app.page.get_by_role("button", name="Search").first).to_be_visible()
    expect(app.page.get_by_role("button", name="Download as CSV")).to_have_count(0)  # it writes live formulas
    open_dialog(app, "Link")
    expect(shown(app, "This link does not hold your table")).to_be_visible()


@pytest.mark.skipif(sys.platform != "linux", reason="sets the limits of a running process")
def test_a_large_upload_is_not_written_to_disk(app, server):
    content = (
        pd.DataFrame(np.random.default_rng(0).normal(size=(20_000, 6))).add_prefix("v").to_csv().encode()
    )
    assert len(content) > 2 * 2**20
    app.open().open("/data", has_stage=False)
    usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2**20, usual[1]))  # a larger file would fail
    try:
        give(app, "large.csv", content)
        expect(app.stage).to_have_attribute("data-fitted-points", "20000", timeout=30_000)
    finally:
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
    expect(shown(app, "It shows 3,000 of 20,000 rows")).to_be_visible()


def test_drawn_points_are_edited_as_a_table(app):
    app.open("/data" + link({"data_view": "points"}))
    app.click(0.2, 0.2)
    grid = app.settle().page.get_by_test_id("stDataFrame")
    type_in_first_cell(app, grid, "2")
    assert app.settle().workspace().experiment.drawing.added[0].across == 2
    type_in_first_cell(app, grid, "1e13")
    expect(shown(app, "1e+13 is too large")).to_be_visible()
    app.press("Edit the data set's own points too")
    drawing = app.settle().workspace().experiment.drawing
    assert (len(drawing.added), drawing.cleared, app.count()) == (Experiment().size + 1, True, 201)


def test_the_choices_lead_under_the_warnings_and_every_coefficient_is_in_view(app):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(90, 4))).add_prefix("v")
    table["region"], table["class"] = ["Europe", "NA", "Asia"] * 30, [*"aabbcc"] * 15
    app.open("/data" + link(prior="flat"), has_stage=False)
    give(app, "regions.csv", table.to_csv(index=False).encode())
    expect(app.stage).to_have_attribute("data-fitted-points", "90", timeout=30_000)
    warning = shown(app.settle(), "counts as missing")
    target = app.page.get_by_role("combobox", name="Target")
    assert (
        warning.bounding_box()["y"]
        < target.bounding_box()["y"]
        < 768 / 2
        < app.stage.bounding_box()["y"]
        < 768
    )
    coefficients = app.page.get_by_test_id("stDataFrame").nth(3)
    assert coefficients.bounding_box()["height"] > 29 * (1 + 3 * 6)
    expect(coefficients.locator("td").first).to_have_text("b")

    app.page.get_by_role("button", name="Correct the reading").click()
    app.select("“NA” among labels", "A label")
    expect(warning).to_have_count(0)
    app.page.keyboard.press("Escape")
    app.press("简体中文")
    expect(app.settle().page.get_by_text("per file").last).to_be_hidden()


@pytest.mark.parametrize("stored", ["file", "link"])
def test_work_that_was_saved_without_its_table_gives_the_same_model_with_it(app, visitor, stored):
    def weights(tab):
        return downloaded(open_dialog(tab, "Export"), "Weights")

    give(app.open("/data", has_stage=False), "houses.csv", HOUSES.encode())
    app.page.get_by_role("combobox", name="Target").scroll_into_view_if_needed()
    for label, choice in {"Target": "town", "Prior": "Gaussian (L2)", "Optimizer": "Exact"}.items():
        app.settle().select(label, choice)
    app.page.get_by_role("radio", name="Fill them in").click()
    other = visitor().open(
        app.settle().page.url.removeprefix(app.url) if stored == "link" else "/data", False
    )
    if stored == "file":
        content = downloaded(open_dialog(app, "Save and open"), "Save the experiment")
        app.page.get_by_role("dialog").get_by_role("button", name="Close").click()
        give(open_dialog(other, "Save and open"), "saved.json", content)
    expect(shown(other, "to get the same model back")).to_be_visible()
    expect(other.page.get_by_role("dialog")).to_have_count(0)
    give(other, "renamed.csv", HOUSES.encode())
    expect(other.stage).to_have_attribute("data-fitted-points", "60", timeout=30_000)
    assert weights(other.settle()) == weights(app.settle())


def test_removing_the_table_can_be_undone_and_typed_rows_are_kept_and_saved(app, visitor):
    def predictions(tab):
        return downloaded(tab.settle(), "All rows with their predictions")

    give(app.open("/data", has_stage=False), "houses.csv", HOUSES.encode())
    type_in_first_cell(app, app.page.get_by_test_id("stDataFrame").nth(3), "123")
    typed = predictions(app)
    assert pd.read_csv(io.BytesIO(typed)).area.tolist() == [123]
    app.page.get_by_role("button", name="Remove the table").click()
    expect(app.stage).to_have_count(0)
    app.settle().press("Undo this")
    expect(app.page.get_by_role("button", name="Correct the reading")).to_be_visible()
    assert predictions(app) == typed

    open_dialog(app, "Save and open").page.get_by_text("Include my table").click()
    content = downloaded(app.settle(), "Save the experiment")
    other = give(open_dialog(visitor().open("/data", False), "Save and open"), "saved.json", content)
    assert predictions(other) == typed
    app.page.reload()
    assert predictions(give(app.settle(), "houses.csv", HOUSES.encode())) == typed
    stored = app.page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert "Bonn" not in stored + repr(app.stored_work())


def test_looking_at_each_priors_best_strength_leaves_the_visitors_own(app):
    give(app.open("/data" + link(strength=0.172), has_stage=False), "houses.csv", HOUSES.encode())
    expect(app.settle().stage).to_contain_text("Strength λ")
    assert app.workspace().experiment.strength == 0.172


def test_a_rare_class_from_the_choices_to_the_report(app, tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(9000, 2)).round(3), columns=["marker", AWKWARD[1]])
    table["job"] = rng.integers(1, 5, 9000)
    table["state"] = np.where(table.marker + rng.logistic(size=9000) > 4.6, "ill", "well")
    give(app.open("/data", has_stage=False), "patients.csv", table.to_csv(index_label="id").encode())
    expect(shown(app, "It finds 0 of")).to_be_visible(timeout=60_000)
    expect(app.page.get_by_role("combobox", name="Positive class")).to_have_value("ill")
    expect(shown(app, "The intervals are from the 7,200 training rows")).to_be_visible()

    app.settle().page.get_by_text("Categories and numbers").click()
    app.settle().select("Column", "job")
    app.page.get_by_role("radio", name="category").click()
    app.settle().select("Reference level", "4")
    expect(shown(app, "Reference categories")).to_contain_text("job = 4")

    with app.answered():
        app.page.get_by_role("slider", name="Threshold").press("Home")
    expect(shown(app, "It finds 0 of")).to_have_count(0)
    expect(app.stage).to_contain_text("at a threshold of 0.0")
    saved = pd.read_csv(io.BytesIO(downloaded(app, "Your table with predictions")))
    assert saved.id.tolist() == list(range(9000))
    assert (saved.filter(like="Predicted").iloc[:, 0] == "ill").mean() > 0.9

    app.page.get_by_role("radio", name="Laplace (L1)").click()
    expect(shown(app.settle(), "A prior pulls the weights")).to_be_visible()
    app.page.get_by_role("button", name="Resample to see").click()
    expect(shown(app, "How often each feature is kept")).to_be_visible(timeout=60_000)
    (tmp_path / "report.html").write_bytes(downloaded(app.settle(), "Report (HTML)"))

    app.page.get_by_text("Watch an optimizer").click()
    expect(app.settle().stage).to_contain_text("Training loss, without the penalty")

    requests = []
    app.page.on("request", lambda request: requests.append(request.url))
    app.page.goto((tmp_path / "report.html").as_uri())
    expect(app.page.locator("figure .main-svg").first).to_be_visible()
    for words in (
        AWKWARD[1],
        "How often each feature is kept",
        "cross-validation on the training rows chose",
    ):
        expect(app.page.locator("main")).to_contain_text(words)
    assert [url for url in requests if url.startswith("http")] == []
    assert app.page.locator("#bold, a").count() == 0
