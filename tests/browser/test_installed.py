"""The wheel gives a command that runs from any folder."""

import os
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.harness import ROOT, Server, link

# Runs `streamlit run` up to where it would listen, and prints the options in force.
SHOW_OPTIONS = """
import sys
import streamlit
from streamlit.web import bootstrap, cli

NAMES = "server.address browser.gatherUsageStats client.showErrorDetails theme.light.backgroundColor".split()
bootstrap.run_asgi_app = lambda *_: print(*map(streamlit.get_option, NAMES))
cli.main(["run", sys.argv[1]])
"""


def test_the_installed_command_has_its_theme_data_and_lessons(visitor, tmp_path):
    site, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    elsewhere.mkdir()
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, ROOT], check=True
    )
    with Server(
        [str(site / "bin/linear-playground")], cwd=elsewhere, env=os.environ | {"PYTHONPATH": str(site)}
    ) as server:
        app = visitor(server.url).open("/" + link(source="penguins") + "&lang=zh")
        assert app.count("fitted-points") == 342
        expect(app.stage.locator(".lp-play")).to_have_css("background-color", "rgb(67, 83, 217)")
        expect(app.page.get_by_test_id("stSidebar")).to_contain_text("先验")
        assert app.open("/learn").count() > 0


def test_the_defaults_are_private_from_any_folder(tmp_path):
    (tmp_path / "show.py").write_text(SHOW_OPTIONS)
    shown = subprocess.run(
        [sys.executable, "show.py", ROOT / "playground/app.py"], cwd=tmp_path, capture_output=True, check=True
    )
    assert shown.stdout.split() == [b"localhost", b"False", b"none", b"#ffffff"]
