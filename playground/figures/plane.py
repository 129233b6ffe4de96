"""The plane: the points, and a model's prediction over them."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from core.datasets.dataset import Dataset
from core.datasets.sources import PEN_NAMES, SOURCES
from core.experiment import UPLOAD, Experiment
from core.experiment.prepared import PreparedData
from core.models import MODELS
from core.results.run import Run
from core.studies.slicing import slice_of
from playground.figures.margin import margin_lines, support_rings
from playground.stage.marks import BoardPoints, Field, InverseLink, Line, Mark, Points, Precise, Residuals
from playground.stage.palette import ACCENT, SHADES
from playground.stage.scene import Axis, DrawingBoard, Plot, Text
from playground.text.language import _, listed, said, sentences
from playground.text.wording import number

PLACES = 112  # along each side of the grid
MOST_SHOWN, MOST_STACKED = 3000, 30_000
LAST = slice(-1, None)
FAINT: dict[str, Any] = {"filled": False, "width": 1.5, "dash": "dash", "opacity": 0.45}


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
        shade = np.interp(dataset.y[rows], _span(dataset), (0, 1))
    return Points(across, up, pens.astype(np.uint8), dataset.is_test[rows].astype(np.uint8), shade)


def _span(dataset: Dataset) -> tuple[float, float]:
    low, high = np.quantile(dataset.y, (0.05, 0.95)).tolist()
    return low, high if high > low else low + 1


def board_of(experiment: Experiment, prepared: PreparedData) -> DrawingBoard:
    base, dataset = prepared.base, prepared.dataset
    names = [] if base.is_regression else [*map(said, base.class_names), *PEN_NAMES[len(base.class_names) :]]
    return DrawingBoard(
        experiment.board,
        base.window,
        points_of(base),
        base.row_numbers[shown_rows(base)],
        experiment.drawing,
        names,
        len(dataset.class_names),
        len(dataset.y),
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
    if len(titles) == 1 and not dataset.is_regression:
        up = replace(up, ticks=list(enumerate(map(said, dataset.class_names))))
    if dataset.is_regression and len(titles) == 2:
        over = [*over, *_shade_key(dataset)]
    looks = {"square": len(titles) == 2, "action": "draw" if dataset.is_drawable else ""} | looks
    marks = [*marks, BoardPoints(), *over]
    return Plot(title, Axis(titles[0], left, right), up, marks, name="plane", **looks)


def _shade_key(dataset: Dataset) -> list[Line]:
    """Return marks with nothing to draw, which put the two ends of the shading in the legend."""
    low, high = map(number, _span(dataset))
    labels = f"{textwrap.shorten(said(dataset.target), 24, placeholder='…')} ≤ {low}", f"≥ {high}"
    nothing = np.empty(0)
    return [
        Line(nothing, nothing, shade, 0, label=label) for shade, label in zip(SHADES, labels, strict=True)
    ]


def prediction(
    prepared: PreparedData, run: Run, at: np.ndarray | None, colour: str = "", **style: Any
) -> list[Mark]:
    """Draw the model as it moves: a shaded field with its boundary and margin, or a curve with residuals."""
    if _is_curve(prepared):
        line = curve(
            prepared, run, at=at, colour=colour or ACCENT, width=2.5, reads_as=said(prepared.dataset.target)
        )
        return [Residuals(line.x, line.y, at=at), line]
    boundary, margin = field(prepared, run, at=at, **style), run.problem.model.margin
    if not margin or run.strategy:
        return [boundary]
    return [boundary, *margin_lines(boundary, margin), *support_rings(prepared, run, at)]


def target(prepared: PreparedData, optimum: Run | None, label: str = "") -> list[Mark]:
    """Draw the exact optimum, faintly."""
    if optimum is None:
        return []
    if _is_curve(prepared):
        line = curve(prepared, optimum, LAST, width=1.5, dash="dash", opacity=0.45, label=label)
        return [replace(line, y=line.y[0])]
    return [] if prepared.dataset.is_regression else [field(prepared, optimum, LAST, label=label, **FAINT)]


def _is_curve(prepared: PreparedData) -> bool:
    return prepared.dataset.is_regression and len(prepared.dataset.axes) == 1


def curve(prepared: PreparedData, run: Run, frames: slice = slice(None), **style: Any) -> Line:
    grid = slice_of(prepared, 160)
    scores = grid.along(run.history.weights[frames], run.history.intercept[frames])
    with np.errstate(over="ignore"):
        return Line(grid.x, MODELS[run.settings.model].mean(scores), **style)


def field(prepared: PreparedData, run: Run, frames: slice = slice(None), **style: Any) -> Field:
    model, dataset = MODELS[run.settings.model], prepared.dataset
    weights, intercept = run.history.weights[frames], run.history.intercept[frames] - model.cut
    if dataset.is_regression:
        low, high = _span(dataset)
        least, most = np.quantile(run.scores(prepared.train.X), (0, 1)).tolist()
        link = InverseLink(least - 1, most + 1, model.mean(np.linspace(least - 1, most + 1, 256)))
        style = {
            "rule": "value",
            "inverse": link,
            "span": (low, high),
            "names": [said(dataset.target)],
        } | style
        return scores_field(prepared, weights, intercept, **style)
    pens = [int(pen) for pen in run.classes]
    decision = {
        "rule": {None: "sign", "ovo": "votes"}.get(run.strategy, "largest"),
        "pens": pens,
        "names": [said(dataset.class_names[pen]) for pen in pens],
        "inverse": inverse_link_table(run.settings.model, run.strategy),
        "pairs": [list(map(int, pair)) for pair in run.pairs] if run.strategy == "ovo" else [],
        "hatched": run.strategy in ("ovr", "ovo") and style.get("filled", True),
        "width": 2 if run.strategy is None else 1.5,
    }
    return scores_field(prepared, weights, intercept, **(decision | style))


def scores_field(prepared: PreparedData, weights: np.ndarray, intercept: np.ndarray, **style: Any) -> Field:
    """Build a field from weights (frames, [scores,] columns) and intercepts (frames, [scores]), in the data's
    units.
    """
    is_straight = prepared.features.degree == 1 and style["rule"] == "each"
    grid = slice_of(prepared, 2 if is_straight else PLACES)
    coefficients = grid.coefficients(weights, intercept).reshape(len(weights), -1, len(grid.terms))
    # Huge terms that cancel, as in an unpenalised fit of high degree, need more than single precision.
    reach = np.abs(grid.across).max(axis=0)[grid.terms[:, 0]] * np.abs(grid.up).max(axis=0)[grid.terms[:, 1]]
    cancels = (np.abs(coefficients) @ reach).max() > 1e4
    sent = Precise(coefficients) if cancels else coefficients
    return Field(Precise(grid.across), Precise(grid.up), grid.terms, sent, **style)


@cache
def inverse_link_table(model_name: str, strategy: str | None) -> InverseLink | None:
    model = MODELS[model_name]
    if not model.has_probabilities or strategy == "ovo":
        return None
    if strategy == "softmax":
        return InverseLink(0, 1, np.array([0.0, 1.0]))
    probability = model.mean(np.linspace(-20, 20, 801))
    return InverseLink(-20, 20, np.log(probability) if strategy else probability)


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
