"""Marks that cover a whole plot, as shades and outlines."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import softmax

from core.multiclass import standing
from playground.stage.marks import Field, Map
from playground.stage.palette import PENS, SHADES
from playground.stage.still.looks import Trace, colour_of, placed, stroke_of
from playground.stage.still.moment import Moment, looked_up, places

_SURE, _HARD = (
    0.38,
    0.22,
)  # the opacity where a model is certain, and everywhere for one with no probabilities
_QUIET = {"showscale": False, "hoverinfo": "skip"}
Grid = tuple[np.ndarray, np.ndarray]


def map_traces(mark: Map, moment: Moment) -> Iterator[Trace]:
    values = moment.now(mark.values, 2, mark)
    grid = places(moment.plot.x, values.shape[1]), places(moment.plot.y, values.shape[0])
    if mark.opacity:
        yield _shade(moment, grid, mark.opacity * values / 255, mark.colour)
    for level in mark.levels:
        yield _outline(moment, grid, values - level, {"color": colour_of(mark.colour, 0.6), "width": 1})
    if mark.label:
        yield placed(
            moment,
            "scatter",
            [np.nan],
            [np.nan],
            mode="lines",
            line={"color": colour_of(mark.colour)},
            name=mark.label,
        )


def field_traces(field: Field, moment: Moment) -> Iterator[Trace]:
    x, y, scores = moment.scores(field)
    colours = (
        SHADES
        if field.rule == "value"
        else [PENS[pen % len(PENS)]["colour"] if pen >= 0 else "muted" for pen in field.pens]
    )
    if field.rule in ("largest", "votes"):
        shades, edges = _among_classes(field, scores)
    else:
        cut = 0.0 if field.cut is None else moment.now(field.cut, 0)
        shades, edges = _of_one_score(field, scores[0]), scores[: 0 if field.rule == "value" else None] - cut
    if field.filled:
        yield from (
            _shade(moment, (x, y), shade, colour) for shade, colour in zip(shades, colours, strict=False)
        )
    if field.hatched:
        stripes = np.add.outer(np.arange(len(y)), -np.arange(len(x))) % 6 == 0
        yield _shade(moment, (x, y), 0.4 * (_is_ambiguous(field, scores) & stripes), "ink")
    yield from (_outline(moment, (x, y), edge, stroke_of(field)) for edge in edges)
    if field.label:
        yield placed(
            moment, "scatter", [np.nan], [np.nan], mode="lines", line=stroke_of(field), name=field.label
        )


def _of_one_score(field: Field, score: np.ndarray) -> np.ndarray:
    """Return the opacity of the low colour and of the high one."""
    lean, (low, high) = _HARD * np.sign(score), field.span
    if field.inverse:
        lean = _SURE * np.clip(2 * (looked_up(field.inverse, score) - low) / (high - low) - 1, -1, 1)
    return np.maximum([-lean, lean], 0)


def _among_classes(field: Field, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each class's opacity, and its lead over the best of the others."""
    count = len(field.pens)
    ranks = scores if field.rule == "largest" else _standing(scores, count)
    second, first = np.sort(ranks, axis=0)[-2:]
    wins = ranks.argmax(axis=0) == np.arange(count)[:, None, None]
    opacity: Any = _HARD
    if field.inverse:
        likeliest = softmax(looked_up(field.inverse, scores), axis=0).max(axis=0)
        opacity = 0.05 + (_SURE - 0.05) * (likeliest - 1 / count) / (1 - 1 / count)
    return wins * opacity, ranks - np.where(wins, second, first)


def _standing(scores: np.ndarray, count: int) -> np.ndarray:
    return standing(scores.reshape(len(scores), -1), count).reshape(count, *scores.shape[1:])


def _is_ambiguous(field: Field, scores: np.ndarray) -> np.ndarray:
    if field.rule != "votes":
        return (scores > 0).sum(axis=0) != 1
    votes = _standing(scores, len(field.pens)).round()
    return (votes == votes.max(axis=0)).sum(axis=0) > 1


def _shade(moment: Moment, grid: Grid, opacity: np.ndarray, colour: str) -> Trace:
    scale = [[0, colour_of(colour, 0)], [1, colour_of(colour)]]
    z = np.rint(255 * np.nan_to_num(opacity)).astype(np.uint8)
    return placed(moment, "heatmap", *grid, z=z, zmin=0, zmax=255, colorscale=scale, zsmooth="best", **_QUIET)


def _outline(moment: Moment, grid: Grid, values: np.ndarray, line: dict[str, Any]) -> Trace:
    """Draw where the values pass zero."""
    zero = {"coloring": "none", "start": 0, "end": 0, "size": 1}
    z = np.clip(values, -1e30, 1e30).astype(np.float32)
    return placed(moment, "contour", *grid, z=z, autocontour=False, contours=zero, line=line, **_QUIET)
