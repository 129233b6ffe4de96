"""A model over the plane: its shaded field and boundary, or its curve."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from core.experiment.prepared import PreparedData
from core.models import MODELS, Model, identity
from core.results.run import Run
from core.studies.slicing import Slice, slice_of
from playground.figures.margin import margin_lines, support_rings
from playground.figures.plane import LAST, shade_span
from playground.stage.marks import Coefficients, Curve, Field, InverseLink, Mark, Powers, Precise
from playground.stage.palette import ACCENT
from playground.text.language import said

PLACES = 112  # along each side of the grid
FAINT: dict[str, Any] = {"width": 1.5, "dash": "dash", "opacity": 0.45}


def prediction(
    prepared: PreparedData, run: Run, at: np.ndarray | None, colour: str = "", **style: Any
) -> list[Mark]:
    """Draw the model as it moves: a shaded field with its boundary and margin, or a curve with residuals."""
    dataset, model = prepared.dataset, run.problem.model
    if is_curve(prepared):
        return [
            curve(
                prepared,
                run,
                at=at,
                errors="strokes",
                colour=colour or ACCENT,
                width=2.5,
                reads_as=said(dataset.target),
            )
        ]
    boundary = field(prepared, run, at=at, **style)
    if _has_s_curve(prepared, run):
        return [replace(boundary, width=1, dash="dot"), curve(prepared, run, at=at, width=2.5)]
    if not model.margin or run.strategy:
        return [boundary]
    return [boundary, *margin_lines(boundary, model.margin), *support_rings(prepared, run, at)]


def outline(prepared: PreparedData, run: Run, frames: slice = slice(None), **style: Any) -> list[Mark]:
    """Draw a model as a line alone, so that it can share the plane."""
    if is_curve(prepared) or _has_s_curve(prepared, run):
        return [curve(prepared, run, frames, **style)]
    return [] if prepared.dataset.is_regression else [field(prepared, run, frames, filled=False, **style)]


def target(prepared: PreparedData, optimum: Run | None, label: str = "") -> list[Mark]:
    """Draw the exact optimum, faintly."""
    return outline(prepared, optimum, LAST, label=label, **FAINT) if optimum else []


def is_curve(prepared: PreparedData) -> bool:
    return prepared.dataset.is_regression and len(prepared.dataset.axes) == 1


def _has_s_curve(prepared: PreparedData, run: Run) -> bool:
    """Return whether the model's output from 0 to 1 can be drawn between the heights of the two classes."""
    dataset = prepared.dataset
    return dataset.has_levels and len(dataset.class_names) == 2 and not run.problem.model.is_hard


def curve(prepared: PreparedData, run: Run, frames: slice = slice(None), **style: Any) -> Curve:
    history = run.history
    return scores_curve(
        prepared, run.problem.model, history.weights[frames], history.intercept[frames], **style
    )


def scores_curve(
    prepared: PreparedData, model: Model, weights: np.ndarray, intercept: np.ndarray, **style: Any
) -> Curve:
    """Build curves from weights and intercepts, as `scores_field` takes them."""
    grid, y = slice_of(prepared), prepared.train.y
    typical = round(np.log(np.median(y[y > 0]))) if model.link_function is np.log and (y > 0).any() else 0
    across = Powers(grid.origin[0], prepared.features.degree, 160)
    coefficients = _coefficients(prepared, grid, weights, intercept - model.cut)
    return Curve(across, grid.terms, coefficients, _mean_table(model, typical), **style)


@cache
def _mean_table(model: Model, typical: int) -> InverseLink:
    """Return the mean as a function of the score less the cut, around a typical score."""
    scores = np.linspace(typical - 20, typical + 20, 2 if model.mean is identity else 2001)
    means = model.mean(scores + model.cut)
    return InverseLink(scores[0], scores[-1], means if model.mean is identity else _levelled(means))


def _levelled(values: np.ndarray) -> np.ndarray:
    """Make a table start level. It goes on straight beyond its ends, and must not pass below zero."""
    return np.append(values[1], values[1:])


def field(prepared: PreparedData, run: Run, frames: slice = slice(None), **style: Any) -> Field:
    model, dataset = MODELS[run.settings.model], prepared.dataset
    weights, intercept = run.history.weights[frames], run.history.intercept[frames] - model.cut
    if dataset.is_regression:
        low, high = shade_span(dataset)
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
    return scores_field(prepared, weights, intercept, run.scaling.scale, **(decision | style))


def scores_field(
    prepared: PreparedData,
    weights: np.ndarray,
    intercept: np.ndarray,
    scale: np.ndarray | None = None,
    /,
    **style: Any,
) -> Field:
    """Build a field from weights (frames, [scores,] columns) and intercepts (frames, [scores]), in the data's
    units. With the `scale` of their bars, the two are sent as one.
    """
    grid, degree = slice_of(prepared), prepared.features.degree
    places = 2 if degree == 1 and style["rule"] == "each" else PLACES
    across = Powers(grid.origin[0], degree, places)
    up = Powers(grid.origin[1], degree, places if len(prepared.dataset.axes) == 2 else 2)
    coefficients = _coefficients(prepared, grid, weights, intercept)
    if scale is not None and isinstance(coefficients, np.ndarray) and len(coefficients) > 1:
        return Field(across, up, grid.terms, Coefficients(coefficients, scale[grid.columns]), **style)
    return Field(across, up, grid.terms, coefficients, **style)


def _coefficients(
    prepared: PreparedData, grid: Slice, weights: np.ndarray, intercept: np.ndarray
) -> np.ndarray | Precise:
    coefficients = grid.coefficients(weights, intercept).reshape(len(weights), -1, len(grid.terms))
    # Huge terms that cancel, as in an unpenalised fit of high degree, need more than single precision.
    farthest = np.abs(np.reshape(prepared.dataset.window, (2, 2)) - grid.origin[:, None]).max(axis=1)
    cancels = (np.abs(coefficients) @ np.prod(farthest**grid.terms, axis=1) > 1e4).any()
    return Precise(coefficients) if cancels else coefficients


@cache
def inverse_link_table(model_name: str, strategy: str | None) -> InverseLink | None:
    model = MODELS[model_name]
    if not model.has_probabilities or strategy == "ovo":
        return None
    if strategy == "softmax":
        return InverseLink(0, 1, np.array([0.0, 1.0]))
    probability = model.mean(np.linspace(-20, 20, 801))
    return InverseLink(-20, 20, np.log(probability) if strategy else _levelled(probability))
