"""The one place where Plotly's figures reach the page."""

import html
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from playground.stage.scene import Plot
from playground.stage.still import still

_CONFIG = {"displaylogo": False, "showSendToCloud": False, "scrollZoom": False}
_TEXTS = ("name", "text", "hovertext", "ticktext")


def chart(figure: go.Figure, alt: str, key: str) -> None:
    """Show a Plotly figure.

    The page's theme colours it. Its text is shown as written; keep users' text out of hover templates.
    """
    st.plotly_chart(as_plain_text(figure.to_dict()), theme="streamlit", config=_CONFIG, alt=alt, key=key)


def plot_chart(plot: Plot, key: str) -> None:
    """Show one of the stage's kinds of plot under it, in the page's theme. The plot should use no "ink"."""
    figure = still([plot], is_compact=True).update_layout(
        template="streamlit", font_color=None, dragmode=False
    )
    config = _CONFIG | {"displayModeBar": False}
    st.plotly_chart(figure, config=config, alt=plot.title, key=key, height=figure.layout.height)


def printable_chart(figure: go.Figure, alt: str, key: str, saving: dict[str, Any]) -> None:
    """Show a still figure as it will be saved, on white. `saving` has its format and its size."""
    config = _CONFIG | {
        "displayModeBar": True,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": saving,
    }
    figure.update_layout(paper_bgcolor="white", plot_bgcolor="white", dragmode=False)
    st.plotly_chart(figure, theme=None, config=config, alt=alt, key=key, height=figure.layout.height)


def as_plain_text(part: Any, is_text: bool = False) -> Any:
    """Escape the texts of a figure. Plotly reads tags, links among them, in names and titles."""
    if isinstance(part, dict):
        return {key: as_plain_text(value, key in _TEXTS) for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [as_plain_text(item, is_text) for item in part]
    return html.escape(part, quote=False) if is_text and isinstance(part, str) else part
