"""What a visitor with a large table does, in a browser, for the classroom benchmark to draw beside."""

import tempfile
import time
from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Locator

from tests.browser.harness import LAPTOP, App, Server, chromium

PATIENCE = 300_000  # milliseconds


def table_of(rows: int, columns: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(rows, columns - 1)).round(5)).add_prefix("x")
    table["label"] = np.where(table.iloc[:, :5].sum(axis=1) + rng.logistic(size=rows) > 0, "yes", "no")
    return table


def table_errands(server: Server) -> Generator[tuple[str, Callable[[], None]]]:
    """Each has a label, and returns when the visitor has what they asked for."""
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        table_of(200_000, 50).to_csv(folder / "large.csv", index=False)
        table_of(50_000, 20).to_excel(folder / "large.xlsx", index=False)
        app = App(browser.new_context(**LAPTOP, reduced_motion="reduce").new_page(), server.url)
        app.page.set_default_timeout(PATIENCE)

        def give(place: Locator, file: str, rows: int) -> None:
            with app.answered(), app.page.expect_response(lambda response: "upload_file" in response.url):
                place.locator("input[type=file]").set_input_files(folder / file)
            app.page.wait_for_selector(f"[data-fitted-points='{rows}']")
            app.settle()

        def upload(file: str, rows: int) -> None:
            give(app.open(f"/data?{file}", has_stage=False).page.get_by_test_id("stMain"), file, rows)

        def show_tab(tab: str) -> None:
            if not app.page.get_by_role("dialog").count():
                app.page.get_by_role("button", name="Share, save or export").click()
            app.page.get_by_role("tab", name=tab).click()
            app.settle()

        def download(button: str, file: str) -> None:
            with app.page.expect_download() as started:
                app.page.get_by_role("dialog").get_by_role("button", name=button).click()
            started.value.save_as(folder / file)

        def export() -> None:
            show_tab("Export")
            download("Predictions", "predictions.csv")

        def save() -> None:
            show_tab("Save and open")
            app.page.get_by_text("Include my table").click()
            app.settle()
            download("Save the experiment", "saved.json")

        def reopen() -> None:
            app.open("/data?again", has_stage=False)
            show_tab("Save and open")
            give(app.page.get_by_role("dialog"), "saved.json", 200_000)

        yield "does nothing", partial(time.sleep, 10)
        yield "uploads and fits a 50,000×20 workbook", partial(upload, "large.xlsx", 50_000)
        yield "uploads and fits a 200,000×50 CSV file", partial(upload, "large.csv", 200_000)
        yield "exports its predictions", export
        yield "saves it in an experiment's file", save
        yield "opens that file", reopen
