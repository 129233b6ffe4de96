"""What depends on the markup of Streamlit's page. The browser's share of that is `web/streamlit.js`.

`tests/playground/host/test_markup.py` fails when Streamlit drops a name that any of them uses.
"""

import html
from functools import cache
from pathlib import Path
from time import monotonic
from typing import Literal

import streamlit as st

Style = Literal["page", "phone", "lesson", "data", "link"]  # the files in `styles`


@cache
def _rules(name: Style) -> str:
    return (Path(__file__).parent / "styles" / f"{name}.css").read_text(encoding="utf-8")


def add_style(name: Style, **labels: str) -> None:
    """Add a style sheet, with our own words where it has KEY_LABEL."""
    rules = _rules(name)
    for key, label in labels.items():
        rules = rules.replace(f"{key}_LABEL", label)
    st.html(f"<style>{rules}</style>")


def scroll_to_top(occasion: str) -> None:
    """Scroll the page to its top.

    The script runs whenever its text changes, and so once for each new `occasion`.
    """
    script = 'document.querySelector("[data-testid=stMain]").scrollTo(0, 0)'
    st.html(f"<script>{script} // {occasion}</script>", unsafe_allow_javascript=True)


def save_chart_button(label: str, chart_key: str) -> None:
    """Show a button that saves a Plotly chart. Only the browser can make its picture."""
    press = f'document.querySelector(".st-key-{chart_key} .modebar-btn")?.click()'
    script = f'document.getElementById("lp-save-chart").onclick = () => {press}'
    markup = f'<button id="lp-save-chart">{html.escape(label)}</button><script>{script}</script>'
    st.html(markup, width="content", unsafe_allow_javascript=True)


def scroll_into_view(key: str) -> None:
    """Scroll just far enough to show the container with this key, once it has been filled."""
    script = f'document.querySelector(".st-key-{key}")?.scrollIntoView({{ block: "nearest" }})'
    st.html(f"<script>setTimeout(() => {script}, 50) // {monotonic()}</script>", unsafe_allow_javascript=True)
