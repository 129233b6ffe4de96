"""The plane: the points, in their frame."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core.datasets.dataset import Dataset
from core.datasets.sources import PEN_NAMES, SOURCES
from core.experiment import UPLOAD, Experiment
from core.experiment.prepared import PreparedData
from playground.stage.marks import BoardPoints, Line, Mark, Points
from playground.stage.palette import SHADES
from playground.stage.scene import Axis, DrawingBoard, Plot, Scene, Text
from playground.state.options import ZOOM, Options
from playground.text.language import _, listed, said, sentences
from playground.text.wording import number

MOST_SHOWN, MOST_STACKED = 3000, 30_000
LAST = slice(-1, None)


def shown_rows(dataset: Dataset) -> np.ndarray:
    """Return all rows, or a sample. Rows on a grid take few markers, so many more of them can be counted."""
    count, most = len(dataset.y), MOST_SHOWN
    if count > most and len(np.unique(dataset.plane[:: count // most] @ [1, 1j])) <= most / 3:
        most = MOST_STACKED
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def points_of(dataset: Dataset) -> Points:
    rows = shown_rows(dataset)
    across, up = dataset.plane[rows].T
    pens = np.zeros(len(rows)) if dataset.is_regression else dataset.y[rows]
    shade = None
    if dataset.is_regression and len(dataset.axes) == 2:
        shade = np.interp(dataset.y[rows], shade_span(dataset), (0, 1))
    return Points(across, up, pens.astype(np.uint8), dataset.is_test[rows].astype(np.uint8), shade)


def shade_span(dataset: Dataset) -> tuple[float, float]:
    """Return the targets at which the shading of a regression is at its two ends."""
    low, high = np.quantile(dataset.y, (0.05, 0.95)).tolist()
    return low, high if high > low else low + 1


def board_of(experiment: Experiment, prepared: PreparedData) -> DrawingBoard:
    base, dataset = prepared.base, prepared.dataset
    spare = () if base.is_regression or base.has_levels else PEN_NAMES[len(base.class_names) :]
    return DrawingBoard(
        experiment.board,
        base.window,
        points_of(base),
        base.row_numbers[shown_rows(base)],
        experiment.drawing,
        [*map(said, base.class_names), *spare],
        len(dataset.class_names),
        len(dataset.y),
        base.has_levels,
        experiment.board,
    )


def plane(
    prepared: PreparedData,
    marks: Sequence[Mark] = (),
    over: Sequence[Mark] = (),
    title: str = "",
    **looks: Any,
) -> Plot:
    """Return a plot of the points, over `marks`. It takes drawing if the data does."""
    dataset = prepared.dataset
    left, right, bottom, top = dataset.window
    titles = [said(dataset.names[axis]) for axis in dataset.axes]
    if prepared.features.degree > 1 and dataset.names != prepared.features.symbols:
        titles = [f"{symbol}: {name}" for symbol, name in zip(prepared.features.symbols, titles, strict=True)]
    up = Axis(titles[1] if len(titles) == 2 else said(dataset.target), bottom, top)
    if dataset.has_levels:
        ticks: list[tuple[float, str]] = list(enumerate(map(said, dataset.class_names)))
        if len(ticks) == 2:  # The heights between them are probabilities.
            ticks = [(0, f"0: {ticks[0][1]}"), (0.5, "0.5"), (1, f"1: {ticks[1][1]}")]
        up = replace(up, ticks=ticks)
    if dataset.is_regression and len(titles) == 2:
        over = [*over, *_shade_key(dataset)]
    looks = {"square": len(titles) == 2, "action": "draw" if dataset.is_drawable else ""} | looks
    marks = [*marks, BoardPoints(), *over]
    return Plot(title, Axis(titles[0], left, right), up, marks, name="plane", **looks)


def _shade_key(dataset: Dataset) -> list[Line]:
    """Return marks with nothing to draw, which put the two ends of the shading in the legend."""
    low, high = map(number, shade_span(dataset))
    labels = f"{textwrap.shorten(said(dataset.target), 24, placeholder='…')} ≤ {low}", f"≥ {high}"
    nothing = np.empty(0)
    return [
        Line(nothing, nothing, shade, 0, label=label) for shade, label in zip(SHADES, labels, strict=True)
    ]


def caption(experiment: Experiment, prepared: PreparedData) -> Text:
    """Say what the plane leaves out or takes for granted."""
    dataset, features = prepared.dataset, prepared.features
    phrases = []
    if dataset.is_slice:
        phrases.append(
            _(
                "The plane is a slice: the model uses all {count} features, and the others are held at their "
                "training means. Points are not on the slice, so some seem misplaced.",
                count=len(dataset.names),
            )
        )
    if (shown := len(shown_rows(prepared.base))) < len(prepared.base.y):
        phrases.append(
            _(
                "It shows {shown:,} of {rows:,} rows; the fit uses every training row.",
                shown=shown,
                rows=len(dataset.y),
            )
        )
    if features.noise_columns:
        phrases.append(
            _("The plane holds the noise features ε at their mean, zero; each point has noise of its own.")
        )
    if features.origin.any():
        phrases.append(
            _("Powers are taken about ({origin}).", origin=listed([number(v, 6) for v in features.origin]))
        )
    if experiment.source != UPLOAD and (credit := SOURCES[experiment.source].credit):
        phrases.append(_(credit))
    return Text(sentences(*phrases), "caption")


def zoomed(scene: Scene, options: Options) -> Scene:
    """Return the scene with its plane where the visitor has moved it to."""
    board = scene.board
    return replace(scene, board=board and replace(board, zoom=ZOOM.of(options, board.zoom_key)))
