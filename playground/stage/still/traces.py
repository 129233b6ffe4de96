"""Each kind of mark as Plotly traces."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from playground.stage.marks import Bars, BoardPoints, Curve, Dots, Field, Line, Map, Points, Pulls
from playground.stage.palette import PENS, SHADES
from playground.stage.scene import DrawingBoard
from playground.stage.still.grids import field_traces, map_traces
from playground.stage.still.looks import Trace, colour_of, marker_of, placed, segments, stroke_of
from playground.stage.still.moment import Moment, places
from playground.text.language import _


def traces_of(moment: Moment) -> list[Trace]:
    return [trace for mark in moment.plot.marks for trace in TRANSLATIONS[type(mark)](mark, moment)]


def _line(line: Line, moment: Moment) -> Iterator[Trace]:
    x, y = (moment.now(values, 1, line) for values in (line.x, line.y))
    if line.trail:
        end = int(moment.frame(line.at, len(x))) + 1
        x, y = x[:end], y[:end]
    if not line.opacity:
        return
    looks: dict[str, Any] = {"mode": "lines", "line": stroke_of(line), "name": line.label}
    if line.fill:
        looks |= {"fill": "toself", "fillcolor": colour_of(line.colour, line.fill), "hoverinfo": "skip"}
    if not len(x):  # It is only an entry of the legend.
        x, y, looks["line"] = (
            np.full(1, np.nan),
            np.full(1, np.nan),
            stroke_of(line) | {"width": line.width or 8},
        )
    if line.arrow:
        looks |= {
            "mode": "lines+markers",
            "marker": _arrowheads(np.arange(len(x)) == len(x) - 1, line.colour),
        }
    yield placed(moment, "scatter", x, y, **looks)


def _arrowheads(is_tip: np.ndarray, colour: str) -> dict[str, Any]:
    return {"symbol": "arrow", "angleref": "previous", "size": 10 * is_tip, "color": colour_of(colour)}


def _dots(dots: Dots, moment: Moment) -> Iterator[Trace]:
    x, y = (moment.now(values, 1, dots) for values in (dots.x, dots.y))
    looks = {"marker": marker_of(dots.shape, dots.colour, dots.size, dots.hollow), "opacity": dots.opacity}
    words = {"text": list(dots.text), "textposition": "middle right"} if dots.text else {}
    mode = "+".join(["markers"] * bool(dots.size) + ["text"] * bool(words)) or "none"
    yield placed(moment, "scatter", x, y, mode=mode, name=dots.label, **looks, **words)


def _points(points: Points, moment: Moment) -> Iterator[Trace]:
    board = moment.scene and moment.scene.board
    names, size = board.class_names if board else (), 3.5 if len(points.x) < 500 else 2.2
    for is_test in (1, 0):
        for pen in np.unique(points.pen).astype(int).tolist():
            if not (rows := (points.pen == pen) & (points.is_test == is_test)).any():
                continue
            own = PENS[pen % len(PENS)]
            marker, name = marker_of(own["shape"], own["colour"], size, bool(is_test)), names[pen : pen + 1]
            if points.shade is not None:
                marker |= {"color": points.shade[rows], "colorscale": list(SHADES), "cmin": 0, "cmax": 1}
            split = [_("test") if is_test else _("training")] if points.is_test.any() else []
            label = " · ".join([*name, *split])
            yield placed(
                moment, "scatter", points.x[rows], points.y[rows], mode="markers", marker=marker, name=label
            )


def _on_board(board: DrawingBoard) -> Points:
    """Return the points as the drawing leaves them."""
    base, drawing = board.base, board.drawing
    kept = ~np.isin(board.rows, drawing.erased) & (not drawing.cleared)
    x, y = drawing.places(board.window).T
    pen, is_test = np.array([point[2:4] for point in drawing.added], dtype=int).reshape(-1, 2).T
    return Points(
        np.append(base.x[kept], x),
        np.append(base.y[kept], pen if board.has_levels else y),
        np.append(base.pen[kept], pen),
        np.append(base.is_test[kept], is_test),
        None if base.shade is None else base.shade[kept],
    )


def _board_points(_mark: BoardPoints, moment: Moment) -> Iterator[Trace]:
    if moment.scene and moment.scene.board:
        yield from _points(_on_board(moment.scene.board), moment)


def _curve(curve: Curve, moment: Moment) -> Iterator[Trace]:
    if curve.errors and moment.scene and moment.scene.board:
        points = _on_board(moment.scene.board)
        x, y = points.x[points.is_test == 0], points.y[points.is_test == 0]
        fit, faint = moment.heights(curve, x)[0], {"color": colour_of("muted", 0.45), "width": 1}
        yield placed(
            moment, "scatter", segments(x, x), segments(y, fit), mode="lines", line=faint, hoverinfo="skip"
        )
        if curve.errors == "squares":
            across, up = moment.plot.x, moment.plot.y
            side = np.abs(fit - y) * (across.high - across.low) / (up.high - up.low)
            far = x + np.where(x < (across.low + across.high) / 2, side, -side)
            looks = {"mode": "none", "fill": "toself", "fillcolor": colour_of(curve.colour, 0.15)}
            yield placed(moment, "scatter", segments(x, far, far, x), segments(y, y, fit, fit), **looks)
    x = places(moment.plot.x)
    for score, heights in enumerate(moment.heights(curve, x)):
        yield placed(
            moment,
            "scatter",
            x,
            heights,
            mode="lines",
            line=stroke_of(curve),
            name="" if score else curve.label,
        )


def _bars(bars: Bars, moment: Moment) -> Iterator[Trace]:
    values = moment.now(bars.values, 1, bars)
    x, zeros = np.arange(len(values)), np.flatnonzero(values == 0)
    readings = [f"{name}: {value:.4g}" for name, value in zip(bars.names, values, strict=True)]
    looks = {"base": bars.base, "width": 0.7, "marker": {"color": colour_of(bars.colour)}, "name": bars.label}
    yield placed(moment, "bar", x, bars.scale * values, hovertext=readings, hoverinfo="text", **looks)
    if len(zeros):
        ring = marker_of("circle", "muted", 2.7, is_hollow=True)
        name = (
            _("exactly 0") if bars is next(one for one in moment.plot.marks if isinstance(one, Bars)) else ""
        )
        yield placed(
            moment, "scatter", zeros, np.full(len(zeros), bars.base), mode="markers", marker=ring, name=name
        )
    if bars.target is not None:
        at = np.flatnonzero(bars.target)
        y, tick = bars.base + bars.scale * bars.target[at], {"color": colour_of("ink", 0.5), "width": 1.5}
        yield placed(moment, "scatter", segments(at - 0.4, at + 0.4), segments(y, y), mode="lines", line=tick)


def _pulls(pulls: Pulls, moment: Moment) -> Iterator[Trace]:
    bars = pulls.bars
    values, at = bars.values.ravel(), np.flatnonzero(pulls.lengths)
    if pulls.grip is not None and len(held := np.flatnonzero(values == 0)):
        reach, band = (
            bars.scale * pulls.grip.ravel()[held],
            {"color": colour_of(pulls.colour, 0.16), "width": 12},
        )
        yield placed(
            moment,
            "scatter",
            segments(held, held),
            bars.base + segments(-reach, reach),
            mode="lines",
            line=band,
        )
    x, start = at + 0.18 * pulls.side, bars.base + bars.scale * values[at]
    looks = {
        "line": {"color": colour_of(pulls.colour)},
        "marker": _arrowheads(np.tile([0, 1, 0], len(at)), pulls.colour),
    }
    y = segments(start, start + bars.scale * pulls.lengths.ravel()[at])
    yield placed(moment, "scatter", segments(x, x), y, mode="lines+markers", name=pulls.label, **looks)


TRANSLATIONS: dict[type, Callable[[Any, Moment], Iterable[Trace]]] = {
    Line: _line,
    Dots: _dots,
    Points: _points,
    BoardPoints: _board_points,
    Curve: _curve,
    Bars: _bars,
    Pulls: _pulls,
    Map: map_traces,
    Field: field_traces,
}
