"""Streamlit's page still has the names that our styles and scripts look for, and only `host` looks."""

import re
from pathlib import Path

import pytest
import streamlit

from playground import host
from playground.host.bundles import ALL_ICONS, ICONS
from scripts.icon_font import glyphs_in, named_icons

HOST = Path(host.__file__).parent
SCRIPTS = Path(streamlit.__file__).parent.glob("static/static/js/*.js")
BUNDLE = "".join(path.read_text(encoding="utf-8") for path in SCRIPTS)
STREAMLIT_NAME = r"\bst[A-Z]\w+"  # Its test ids, classes and storage keys all look like stMain.
PRIVATE_PYTHON = r"streamlit(?:\.runtime|\.web|\.elements|\.proto| import net_util)|\bst\._"


def sources(folder):
    paths = (path for path in folder.rglob("*") if path.suffix in (".py", ".js", ".css"))
    return {path: path.read_text(encoding="utf-8") for path in paths}


USED = sorted({name for code in sources(HOST).values() for name in re.findall(STREAMLIT_NAME, code)})
OTHERS = [
    "data-stale",
    "data-collapsed",
    "data-test-connection-state",
    "data-test-script-state",
    "CONNECTED",
    "notRunning",
    "Connection error",
    "Download as CSV",
]


@pytest.mark.parametrize("name", [*USED, *OTHERS])
def test_streamlit_still_has_the_name(name):
    assert re.search(rf"\b{name}\b", BUNDLE)


def test_the_icon_font_has_every_icon_that_is_named():
    """After a failure, run `python -m scripts.icon_font`."""
    wanted = named_icons() & glyphs_in(ALL_ICONS).keys()
    assert "lightbulb" in wanted
    assert wanted - glyphs_in(ICONS).keys() == set()


def test_nothing_outside_the_host_reaches_into_streamlit():
    assert "stMain" in USED
    outside = {path: code for path, code in sources(HOST.parent).items() if not path.is_relative_to(HOST)}
    assert [
        path for path, code in outside.items() if re.search(f"{STREAMLIT_NAME}|{PRIVATE_PYTHON}", code)
    ] == []
