"""The stage's plots at one moment, as a Plotly figure: for a notebook, a saved picture and the report."""

import html
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from playground.stage.scene import Axis, Plot, Scene
from playground.stage.still.moment import INK, MUTED, Moment, warped
from playground.stage.still.traces import traces_of

_LINE = 17  # pixels, of a caption


def still(
    plots: Sequence[Plot],
    scene: Scene | None = None,
    time: float | None = None,
    caption: str = "",
    is_compact: bool = False,
) -> go.Figure:
    """Put plots in a row, as they are at a time of the scene's clock; by default where it comes to rest.

    A compact figure is lower and has its legend underneath, as one of several plots always has.
    """
    is_compact |= len(plots) > 1
    if time is None:
        clock = scene.clock if scene else None
        time = 0 if not clock else len(clock.labels) - 1 if clock.position is None else clock.position
    titles = [_title(plot, Moment(plot, scene, time), len(plots) == 1) for plot in plots]
    figure = make_subplots(
        cols=len(plots),
        subplot_titles=[title or " " for title in titles],
        horizontal_spacing=0.26 / max(len(plots), 2),
    )
    in_legend = set()
    for column, plot in enumerate(plots, 1):
        for trace in traces_of(Moment(plot, scene, time)):
            for key in trace.keys() & {"name", "text", "hovertext"}:
                trace[key] = as_text(trace[key])
            looks = str([trace.get(key) for key in ("name", "line", "marker")])
            figure.add_trace(
                {"showlegend": bool(trace.get("name")) and looks not in in_legend, **trace}, 1, column
            )
            in_legend.add(looks)
        figure.update_xaxes(_axis(plot.x), row=1, col=column)
        figure.update_yaxes(_axis(plot.y), row=1, col=column)
        if plot.square and plot.x.scale == plot.y.scale == "linear":
            ratio = abs((plot.x.high - plot.x.low) / (plot.y.high - plot.y.low))
            anchor = f"x{column}" if column > 1 else "x"
            figure.update_yaxes(scaleanchor=anchor, scaleratio=ratio, row=1, col=column)
    lines = [line for part in caption.splitlines() for line in _wrapped(part)]
    figure.update_annotations(font_size=14, yshift=6)
    under = {"orientation": "h", "x": 0, "yref": "container", "y": 0, "yanchor": "bottom"}
    figure.update_layout(
        template="plotly_white",
        font_color=INK,
        barmode="overlay",
        height=_height(plots, is_compact) + _LINE * len(lines),
        margin={"l": 60, "r": 20, "t": 40 + _LINE * len(lines), "b": 50},
        legend=under if is_compact else {},
    )
    if lines:
        place = {"x": 0.01, "y": 1, "yref": "container", "yanchor": "top", "pad": {"t": _LINE}}
        figure.update_layout(
            title={"text": "<br>".join(map(as_text, lines)), "font": {"size": 12, "color": MUTED}, **place}
        )
    return figure


def as_text(text: Any) -> Any:
    """Escape text, or a list of it. Plotly reads tags in it, and between dollar signs mathematics."""
    if isinstance(text, str):
        return html.escape(text, quote=False).replace("$", "&#36;")
    return list(map(as_text, text))


def _height(plots: Sequence[Plot], is_compact: bool) -> int:
    """Return pixels for the plots, with room for a list of names beside them, or on end under them."""
    first = plots[0]
    if len(plots) == 1 and first.y.ticks and not (first.x.ticks or first.y.title):
        return max(150 + 22 * len(first.y.ticks), 240)
    longest = max((len(label) for plot in plots for _place, label in plot.x.ticks or ()), default=0)
    return (370 if is_compact else 480) + 6 * min(longest, 40)


def _wrapped(text: str) -> list[str]:
    is_wide = sum(ord(letter) > 0x2E80 for letter in text) > len(text) / 4
    return textwrap.wrap(text, 62 if is_wide else 105)


def _title(plot: Plot, moment: Moment, has_room: bool) -> str:
    aside = moment.text(plot.aside) if plot.aside and has_room and plot.action != "pick" else ""
    return str(as_text(f"{plot.title} ({aside})" if aside else plot.title))


def _axis(axis: Axis) -> dict[str, Any]:
    ends = np.array([axis.low, axis.high], dtype=float)
    looks: dict[str, Any] = {
        "title_text": as_text(axis.title),
        "type": "log" if axis.scale == "log" else "linear",
        "range": (np.log10(ends) if axis.scale == "log" else warped(ends, axis)).tolist(),
        "showline": True,
        "mirror": True,
        "linecolor": "rgba(128, 134, 148, 0.45)",
        "constrain": "domain",
        "automargin": True,
        "exponentformat": "power",
    }
    if axis.scale == "log" and (decades := abs(np.log10(axis.high / axis.low))) > 2:
        looks["dtick"] = int(np.ceil(decades / 7))
    ticks = axis.ticks
    if ticks is None and axis.scale == "root":
        top = float(f"{0.8 * axis.high:.1g}")
        shares = (-1, -0.2, 0, 0.2, 1) if axis.low < 0 else (0, 0.05, 0.25, 0.5, 1)
        ticks = [(share * top, f"{share * top:g}") for share in shares]
    if ticks is None:
        return looks
    places = warped(np.array([place for place, _label in ticks], dtype=float), axis)
    return looks | {"tickvals": places.tolist(), "ticktext": as_text([label for _place, label in ticks])}
