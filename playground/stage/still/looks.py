"""The stage's colours, strokes and shapes in Plotly's words."""

from typing import Any

import numpy as np

from playground.stage.still.moment import INK, MUTED, Moment, warped

Trace = dict[str, Any]
SYMBOLS = {"triangle": "triangle-up", "wedge": "triangle-down", "plus": "cross", "cross": "x"}


def colour_of(colour: str, opacity: float = 1.0) -> str:
    code = {"ink": INK, "muted": MUTED}.get(colour, colour)
    red, green, blue = bytes.fromhex(code[1:])
    return f"rgba({red}, {green}, {blue}, {opacity:.3f})"


def stroke_of(mark: Any) -> dict[str, Any]:
    return {"color": colour_of(mark.colour, mark.opacity), "width": mark.width, "dash": mark.dash}


def marker_of(shape: str, colour: str, size: float, is_hollow: bool) -> dict[str, Any]:
    symbol = SYMBOLS.get(shape, shape) + "-open" * is_hollow
    return {
        "symbol": symbol,
        "color": colour_of(colour),
        "size": 2.2 * size,
        "line": {"width": 1.3 * is_hollow},
    }


def placed(moment: Moment, kind: str, x: Any, y: Any, **looks: Any) -> Trace:
    """Return a trace at these places, which are in the data's units."""
    across, up = (np.clip(np.asarray(values, dtype=float), -1e30, 1e30) for values in (x, y))
    return {"type": kind, "x": warped(across, moment.plot.x), "y": warped(up, moment.plot.y), **looks}


def segments(*ends: Any) -> np.ndarray:
    """Join one coordinate of separate strokes into one line, with gaps between them."""
    return np.column_stack([*np.broadcast_arrays(*ends), np.full(np.broadcast(*ends).shape, np.nan)]).ravel()
