"""Cells from the clipboard, as English and German Excel write them, and the ways to correct a reading."""

import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.files import downloaded, give
from tests.browser.harness import link

FLATS = pd.DataFrame(
    {
        "rate": [f"{2 + n % 7}.5%" for n in range(40)],
        "area": [40.5 + n * 7 % 50 for n in range(40)],
        "plot": [900 + n * n * 13 % 700 for n in range(40)],
        "garden": ["TRUE", "TRUE", "FALSE", "TRUE"] * 10,
        "price": [100 + n * 11 % 90 for n in range(40)],
    }
).to_csv(index=False)
NEW_ROWS = {
    "english": "8.6%\t62.5\t1,200.5\tFALSE\r\n4%\t70\t1,300\tTRUE\r\n",
    "german": "8,6%\t62,5\t1.200,5\tFALSCH\r\n4%\t70\t1.300\tWAHR\r\n",
}
POINTS = {
    "english": "1.5\t-2.25\tB\tFALSE\r\n-0.5\t3\tA\tTRUE\r\n",
    "german": "1,5\t-2,25\tB\tFALSCH\r\n-0,5\t3\tA\tWAHR\r\n",
}


@pytest.fixture
def app(visitor):
    return visitor(permissions=["clipboard-read", "clipboard-write"])


def shown(app, text):
    """The page puts a word joiner beside punctuation that Markdown would act on."""
    return app.page.get_by_text(re.compile("\u2060?".join(map(re.escape, text))))


def copy(app, text, as_html=False):
    """Excel offers the cells as an HTML table too, which a grid prefers to the text."""
    rows = ("<tr><td>" + line.replace("\t", "</td><td>") + "</td></tr>" for line in text.splitlines())
    forms = {"text/plain": text} | ({"text/html": f"<table>{''.join(rows)}</table>"} if as_html else {})
    app.page.evaluate("forms => navigator.clipboard.write([new ClipboardItem(forms)])", forms)


def click_row(app, grid, row):
    """Grids are canvases, so a cell is known by where it is."""
    grid.hover(position={"x": 55, "y": 46 + 29 * row})
    app.settle()  # A grid takes clicks only once it has noticed the pointer.
    grid.click(position={"x": 60, "y": 46 + 29 * row}, delay=50)


def paste(app, grid, text, row=0, as_html=False):
    copy(app, text, as_html)
    click_row(app, grid, row)
    grid.locator("td[aria-selected=true]").wait_for(state="attached")
    is_open = app.settle().page.locator(".gdg-input").count()  # A second click opens the cell for typing.
    with app.answered():
        app.page.keyboard.press("ControlOrMeta+V")
        if is_open:
            app.settle().page.keyboard.press("Enter")


def table(app, button):
    return pd.read_csv(io.BytesIO(downloaded(app.settle(), button)))


@pytest.mark.parametrize(("language", "as_html"), [("english", False), ("german", False), ("german", True)])
def test_pasted_rows_are_predicted_like_the_same_rows_in_a_file(app, language, as_html):
    give(app.open("/data", has_stage=False), "flats.csv", FLATS.encode())
    grid = app.page.get_by_test_id("stDataFrame").nth(3)
    paste(app, grid, NEW_ROWS[language], as_html=as_html)
    pasted = table(app, "All rows with their predictions")
    assert pasted.iloc[:, :4].to_numpy().tolist() == [[8.6, 62.5, 1200.5, False], [4, 70, 1300, True]]
    paste(app, grid, "lots\r\n", row=1)
    expect(shown(app, "Line 2, column “rate”: “lots” is not a number")).to_be_visible()
    give(app, "new.tsv", f"rate\tarea\tplot\tgarden\r\n{NEW_ROWS[language]}".encode())
    expect(app.page.get_by_role("button", name="Type rows instead")).to_be_visible()
    assert table(app, "All rows with their predictions").equals(pasted)


@pytest.mark.parametrize("language", POINTS)
def test_points_are_pasted_into_the_empty_grid_and_below_its_rows(app, language):
    expected = [[1.5, -2.25, "B", "no"], [-0.5, 3, "A", "yes"]]
    grid = app.open("/data" + link({"data_view": "points"})).page.get_by_test_id("stDataFrame")
    paste(app, grid, POINTS[language])
    points = table(app, "Drawn points (CSV)")
    assert (list(points), points.to_numpy().tolist()) == (["x₁", "x₂", "y", "Test point"], expected)

    with app.answered():
        click_row(app, grid, 2)  # This adds a row, and opens its first cell for typing.
    app.page.locator(".gdg-input").press("ControlOrMeta+V")
    expect(app.page.locator(".gdg-input")).to_have_value(re.compile("\t"))
    app.settle().page.keyboard.press("Enter")
    expect(app.stage).to_have_attribute("data-fitted-points", "204")
    assert table(app, "Drawn points (CSV)").to_numpy().tolist() == expected * 2

    paste(app, grid, "far\r\n", row=1)
    expect(shown(app, "Line 2, column “x₁”: “far” is not a number")).to_be_visible()
    paste(app, grid, "1,25\r\n", row=1)
    assert table(app, "Drawn points (CSV)")["x₁"].tolist() == [1.5, 1.25, 1.5, -0.5]


def test_doubtful_words_stand_beside_the_encoding_and_case_can_be_corrected(app):
    rows = "".join(
        f"{['臺灣', 'Peru'][n % 2]},{['BB', 'Bb', 'bb'][n % 3]},{n * 7 % 11}.5\n" for n in range(30)
    )
    give(app.open("/data", has_stage=False), "plants.csv", f"place,genes,height\n{rows}".encode("gbk"))
    question = app.page.get_by_text("Do these words look right?")
    question.scroll_into_view_if_needed()
    expect(shown(app, "Features after encoding: 3")).to_be_visible()
    app.settle().select("Encoding", "GBK")
    expect(question).to_have_count(0)
    expect(app.page.get_by_test_id("stDataFrame").first.locator("td").first).to_have_text("臺灣")
    app.page.get_by_role("button", name="Correct the reading").click()
    app.select("“AA” and “aa”", "The same label")
    expect(shown(app, "Features after encoding: 1")).to_be_visible()
    assert app.workspace().awaited.corrections == {"encoding": "GBK", "keep_case": False}


@pytest.mark.parametrize("language", ["English", "简体中文"])
def test_only_our_own_downloads_are_offered(app, language):
    def check(grid):
        grid.hover()
        expect(app.page.get_by_role("button", name="Download as CSV")).to_have_count(0)
        grid.get_by_role("button", name="Fullscreen").press("Enter")
        leave = app.page.get_by_role("button", name="Close fullscreen")
        expect(leave).to_be_visible()
        expect(app.page.get_by_role("button", name="Download as CSV")).to_have_count(0)
        leave.press("Enter")

    rows = "".join(f"{['=2+3', 'b'][n % 2]},{n % 7}.5,{n % 3 > 0}\n" for n in range(30))
    app.open("/data?lang=" + {"English": "en"}.get(language, "zh"), has_stage=False)
    give(app.settle(), "sums.csv", f"=kind,x,y\n{rows}".encode())
    grids = app.page.get_by_test_id("stDataFrame")
    expect(grids).to_have_count(6, timeout=30_000)
    for grid in grids.all():
        check(grid)
    with app.page.expect_download() as download:
        app.page.get_by_test_id("stDownloadButton").get_by_role("button").first.click()
    assert download.value.path().read_text("utf-8-sig").startswith('"\'=kind","x","y"\n"\'=2+3",0.5,"False"')
    app.page.get_by_role("radio", name={"English": "Drawn points"}.get(language, "手绘的点")).click()
    expect(grids).to_have_count(1)
    check(grids)
