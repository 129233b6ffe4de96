"""The landscape in three dimensions, as a Plotly figure."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.experiment.prepared import PreparedData
from core.studies.descent.landscape import Landscape
from playground.pages.descent.figures.landscape import Entry, axis_titles, ceiling, depth
from playground.stage.palette import prior_colour
from playground.text.language import _

_SHADES = [[0, "#dfe5f2"], [0.6, "#a3b1d1"], [1, "#5d6f9c"]]
_HOVER = "(%{x:.3g}, %{y:.3g})<br>J = %{z:.4g}"


def surface_figure(prepared: PreparedData, landscape: Landscape, entries: Sequence[Entry]) -> go.Figure:
    """Draw the landscape and the paths in three dimensions.

    Each path is drawn at its own J, so on a slice it need not lie on the surface.
    """
    bottom = landscape.lowest
    top = max(ceiling(landscape), float(entries[0].racer.run.history.objective[0]))
    top += 0.01 * (top - bottom)
    heights = np.minimum(landscape.heights, 2 * top - bottom)  # the axis cuts it off
    contours = {"show": True, "start": bottom, "end": top, "size": (top - bottom) / 16, "color": "#7f8fb3"}
    traces = [
        go.Surface(
            x=landscape.across,
            y=landscape.up,
            z=heights,
            surfacecolor=depth(landscape),
            colorscale=_SHADES,
            showscale=False,
            opacity=0.72,
            contours={"z": contours, "x": {"highlight": False}, "y": {"highlight": False}},
            hovertemplate=f"{_HOVER}<extra></extra>",
        )
    ]
    for count, axis in enumerate(landscape.creases):
        along, other = (landscape.across, landscape.up) if axis else (landscape.up, landscape.across)
        fold = heights.take(np.abs(other).argmin(), axis=1 - axis)
        places = np.column_stack([along, 0 * along] if axis else [0 * along, along])
        line = {"color": prior_colour("laplace"), "width": 3, "dash": "dash"}
        traces.append(_trace(_("L1 crease"), places, fold, mode="lines", line=line, showlegend=not count))
    for entry in entries:
        racer, values = entry.racer, entry.racer.run.history.objective
        shown = np.where(landscape.holds(racer.path) & (values <= top), values, np.nan)
        name = _("{racer} (diverged)", racer=entry.name) if racer.diverged else entry.name
        traces.append(_trace(name, racer.path, shown, mode="lines", line={"color": entry.colour, "width": 5}))
    flags = [(_("start"), entries[0].racer.run.history, 0, "circle", "#7d8694")]
    if landscape.has_optimum:
        flags.append((_("optimum"), landscape.exact.history, -1, "diamond", "#f2b705"))
    for name, history, frame, symbol, colour in flags:
        place, marker = landscape.project(history.parameters[[frame]]), {"symbol": symbol, "color": colour}
        traces.append(
            _trace(name, place, history.objective[[frame]], mode="markers", marker=marker | {"size": 6})
        )

    across, up = axis_titles(prepared, landscape)
    scene = {
        "xaxis": {"title": {"text": across}, "range": landscape.across[[0, -1]].tolist()},
        "yaxis": {"title": {"text": up}, "range": landscape.up[[0, -1]].tolist()},
        "zaxis": {"title": {"text": _("objective J")}, "range": [bottom - 0.03 * (top - bottom), top]},
        "aspectratio": {"x": 1, "y": 1, "z": 0.7},
        "camera": {"eye": _eye(landscape), "center": {"z": -0.2}},
    }
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom"}
    margin = dict.fromkeys("lrtb", 0)
    return go.Figure(
        traces, {"scene": scene, "legend": legend, "margin": margin, "height": 560, "uirevision": 1}
    )


def _eye(landscape: Landscape) -> dict[str, float]:
    """Return a camera position over the lowest corner, from where the valley is open to view."""
    corners = landscape.heights[np.ix_([0, -1], [0, -1])]
    up, across = divmod(int(corners.argmin()), 2)
    return {"x": 0.85 if across else -0.85, "y": 1.25 if up else -1.25, "z": 0.75}


def _trace(name: str, places: np.ndarray, heights: np.ndarray, **style: Any) -> go.Scatter3d:
    return go.Scatter3d(x=places[:, 0], y=places[:, 1], z=heights, name=name, hovertemplate=_HOVER, **style)
