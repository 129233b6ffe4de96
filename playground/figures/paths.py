"""Weights, and the held-out loss, against the strength of a prior."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from core.fitting.paths import Path
from core.fitting.validation import CrossValidation
from core.priors import PRIORS
from core.results.display import feature_names
from playground.stage.marks import Dots, Line, Mark, level
from playground.stage.palette import SERIES, prior_colour
from playground.stage.scene import Axis, Plot
from playground.text.language import _

NAMED = 5  # features with a colour of their own


def weight_lines(
    x: np.ndarray, weights: np.ndarray, named: Sequence[int], names: Sequence[str], colour: str
) -> list[Line]:
    """Draw weights of shape (strengths, scores, features). The `named` features are ranked in the legend."""
    others = [feature for feature in range(weights.shape[-1]) if feature not in named]
    lines = [_traces(x, weights[..., others], colour=colour, width=1, opacity=0.4)]
    for rank, (feature, own) in enumerate(zip(named, SERIES, strict=False), 1):
        label = names[feature] and f"{rank}. {names[feature]}"
        lines.append(_traces(x, weights[..., [feature]], colour=own, width=1.75, label=label))
    return lines


def _traces(values: np.ndarray, weights: np.ndarray, **style: Any) -> Line:
    """Draw a line for each weight. It ends on the axis, and is not drawn where the weight is exactly zero."""
    by_weight = np.pad(weights.reshape(len(values), -1).T, ((0, 0), (0, 1)))
    is_drawn = (by_weight != 0) | (np.roll(by_weight, 1, axis=1) != 0) | (np.roll(by_weight, -1, axis=1) != 0)
    is_drawn[:, -1] = False
    x = np.tile(np.append(values, np.nan), len(by_weight))
    return Line(x, np.where(is_drawn, by_weight, np.nan).ravel(), **style)


def loss_axis(results: Collection[CrossValidation]) -> Axis:
    """Return an axis for the dip and the model with no weights. A loss that runs away from them leaves it."""
    low = min(float((one.loss - one.standard_error)[one.loss.argmin()]) for one in results)
    high = max(float(one.loss[0] + one.standard_error[0]) for one in results)
    margin = 0.12 * (high - low) or 1.0
    return Axis(_("held-out loss"), low - margin, high + margin)


def validation_plot(
    result: CrossValidation, x: np.ndarray, across: Axis, up: Axis, height: float = 1
) -> Plot:
    """Draw the held-out loss, where `x` is the place of each strength."""
    loss, error, colour = result.loss, result.standard_error, prior_colour(result.settings.prior)
    best, simplest = (result.strengths == strength for strength in (result.best, result.one_standard_error))
    rising = np.argsort(x)
    marks: list[Mark] = [
        Line(np.append(x, x[::-1]), np.append(loss + error, (loss - error)[::-1]), colour, 0, fill=0.18),
        Line(*level((loss + error)[best][0], across.low, across.high), "muted", 1, "dot"),
        Line(x[rising], loss[rising], colour, reads_as=up.title),
        Dots(x[simplest], loss[simplest], "ink", "diamond", hollow=True, label=_("within 1 SE")),
        Dots(x[best], loss[best], "ink", size=4, label=_("best")),
    ]
    return Plot(_("{folds}-fold loss ± SE", folds=len(result.fold_losses)), across, up, marks, height)


def plot_of_validation(result: CrossValidation) -> Plot:
    x, across = _strength_axis(result.strengths)
    return validation_plot(result, x, across, loss_axis([result]))


def plot_of_path(path: Path, names: Sequence[str] = ()) -> Plot:
    """Draw a path by itself. The features that enter first are named, or under L2 those that end largest."""
    run, (x, across) = path.as_run(), _strength_axis(path.strengths)
    prior, weights = run.settings.prior, path.scaled_weights.reshape(len(x), -1, path.weights.shape[-1])
    largest = np.argsort(-np.abs(weights[-1]).max(axis=0)).tolist()
    named = (path.entry_order if PRIORS[prior].is_sparse else largest)[:NAMED]
    lines = weight_lines(x, weights, named, names or feature_names(run.problem), "muted")
    reach = 1.05 * float(np.abs(weights).max()) or 1.0
    up = Axis(_("standardised weight") if run.settings.standardize else _("weight"), -reach, reach)
    return Plot(_(PRIORS[prior].label), across, up, lines, 1)


def _strength_axis(strengths: np.ndarray) -> tuple[np.ndarray, Axis]:
    """Return the place of each strength, and their axis. A strength of 0 stands beyond the weakest."""
    positive = strengths[strengths > 0] if strengths.any() else np.ones(1)
    x = np.where(strengths > 0, strengths, positive.min() / 10)
    title = _("strength λ") if strengths.all() else _("strength λ (0 at the far left)")
    return x, Axis(title, float(x.min()) / 1.2, 1.2 * float(x.max()), "log")
