"""The example notebook in a real JupyterLab and as an exported page, from a wheel installed elsewhere."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.harness import ROOT, Process, free_port

EXAMPLE = ROOT / "examples" / "tour.ipynb"
TOKEN = "only-for-this-test"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with the notebook, and an environment whose only copy of the project is an installed one."""
    home = tmp_path_factory.mktemp("notebook")
    pip = [sys.executable, "-m", "pip", "-q"]
    subprocess.run([*pip, "wheel", "--no-deps", "-w", home / "wheel", ROOT], check=True)
    subprocess.run(
        [*pip, "install", "--no-deps", "--target", home / "site", *home.glob("wheel/*")], check=True
    )
    (folder := home / "work").mkdir()
    shutil.copy(EXAMPLE, folder)
    own = {name: str(home / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")}
    return {"cwd": folder, "env": os.environ | own | {"PYTHONPATH": str(home / "site")}}


@pytest.fixture
def page(browser):
    page, errors = browser.new_context(viewport={"width": 1366, "height": 1000}).new_page(), []
    page.on("pageerror", lambda error: errors.append(error.stack))
    yield page
    page.context.close()
    assert [error for error in errors if "data:text/javascript" in error] == []


def test_the_example_runs_and_its_export_plays_with_no_network(installed, page):
    convert = [sys.executable, "-m", "nbconvert", "--execute", "--to", "html", "tour.ipynb"]
    subprocess.run(convert, check=True, **installed)
    page.route("http*://**", lambda route: route.abort())
    page.goto((installed["cwd"] / "tour.html").as_uri())
    stage = page.frame_locator("iframe[srcdoc]").first.get_by_test_id("stage")
    expect(stage).to_contain_text("Laplace")
    stage.get_by_role("slider").press("Home")
    stage.get_by_role("button", name="Play", exact=True).click()
    expect(stage).not_to_have_attribute("data-frame", "0")
    expect(page.get_by_text("by exact: converged")).to_be_visible()


def test_two_boards_are_drawn_on_in_jupyterlab_and_read_back(installed, page):
    notebook = nbformat.read(EXAMPLE, 4)
    first = next(place for place, cell in enumerate(notebook.cells) if "Board(" in cell.source)
    cells = [
        "other = Board(model='linear')\nother",
        "print('read', len(board.y), board.y[-1], other.X.round().ravel())",
    ]
    cells.append("board.prior = 'gaussian'")
    notebook.cells[first + 1 :] = map(nbformat.v4.new_code_cell, cells)
    nbformat.write(notebook, installed["cwd"] / "drawing.ipynb")
    port = free_port()
    flags = [
        f"--port={port}",
        "--ip=127.0.0.1",
        "--no-browser",
        "--allow-root",
        f"--IdentityProvider.token={TOKEN}",
    ]
    quiet = [
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.expose_app_in_browser=True",
    ]
    quiet.append("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
    url = f"http://127.0.0.1:{port}"
    with Process(
        [sys.executable, "-m", "jupyterlab", *flags, *quiet],
        f"{url}/api",
        stderr=subprocess.DEVNULL,
        **installed,
    ):
        page.goto(f"{url}/lab/tree/drawing.ipynb?token={TOKEN}")
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)

        def run(words):
            page.locator(".jp-CodeCell .cm-content").filter(has_text=words).first.click()
            page.keyboard.press("Control+Enter")

        def click(stage, across, up):
            plane = stage.get_by_test_id("plane")
            box = plane.bounding_box()
            plane.click(position={"x": across * box["width"], "y": (1 - up) * box["height"]})

        board, other = (
            page.frame_locator(".jp-OutputArea iframe").nth(n).get_by_test_id("stage") for n in (0, 1)
        )
        run("board = Board(")
        expect(board).to_have_attribute("data-fitted-points", "60", timeout=120_000)
        board.get_by_role("button", name="Class B").click()
        click(board, 0.1, 0.9)
        click(board, 0.2, 0.9)
        expect(board).to_have_attribute("data-fitted-points", "62")
        # These would turn the cell into a heading and undo an edit of it, if the notebook heard them.
        page.keyboard.press("1")
        page.keyboard.press("Control+z")
        expect(board).to_have_attribute("data-fitted-points", "61")
        assert page.locator(".jp-CodeCell").count() == 4

        run("other = Board(")
        expect(other).to_have_attribute("data-points", "0")
        click(other, 0.2, 0.2)
        click(other, 0.8, 0.6)
        expect(other).to_have_attribute("data-fitted-points", "2")
        run("print(")
        expect(page.locator(".jp-OutputArea").get_by_text("read 61 1 [2. 8.]")).to_be_visible()
        run("board.prior")
        expect(board).to_contain_text("Gaussian (L2) keeps")
        expect(board).to_have_attribute("data-points", "61")
