"""What the visitor's own model costs, beside the fit."""

import numpy as np

from core.experiment.fitted import FittedExperiment
from core.studies.logistic_distribution import Logistic
from core.studies.own_model import training_errors
from playground.stage.marks import Dots, Line, Mark, upright
from playground.stage.palette import ACCENT, prior_colour
from playground.stage.scene import Axis, Plot, Readout, Row, Text
from playground.text.language import _
from playground.text.wording import number, percent


@np.errstate(invalid="ignore")  # A model made by hand may overflow.
def _costs(fitted: FittedExperiment) -> tuple[float, float]:
    """Return the loss and the penalty. For the perceptron, the loss is its count of mistakes."""
    history = fitted.run.history
    if not fitted.model.has_optimum:
        return float(training_errors(fitted).sum()), 0.0
    return float(history.loss[-1]), float(np.nan_to_num(history.objective[-1] - history.loss[-1]))


def cost_readouts(own: FittedExperiment) -> Row:
    (loss, penalty), values = _costs(own), {}
    if own.model.has_optimum:
        values = {_("Training loss"): number(loss), _("Penalty"): number(penalty)}
    if own.prepared.dataset.is_regression:
        values[_("Training MSE")] = number(own.train.mse[-1])
        values[_("Test MSE")] = number(own.test.mse[-1]) if own.test else "–"
    else:
        values[_("Mistakes")] = f"{int(training_errors(own).sum()):,}"
        values[_("Test accuracy")] = percent(own.test.accuracy[-1]) if own.test else "–"
    return Row([Readout(name, Text(value)) for name, value in values.items()], narrowest=76)


def costs_plot(own: FittedExperiment, rival: FittedExperiment | None, rival_name: str, height: float) -> Plot:
    """Draw J as a bar of loss and then penalty, for the visitor's model and under it for the fit."""
    has_penalty, has_optimum = bool(own.run.settings.strength), own.model.has_optimum
    marks: list[Mark] = []
    ends = [0.0]
    for level, fitted in enumerate([own, rival] if rival else [own]):
        (loss, penalty), heights = _costs(fitted), -level + np.array([-0.33, -0.33, 0.33, 0.33])
        parts = [(0.0, loss, ACCENT, _("loss") if has_penalty else "")]
        parts += [(loss, loss + penalty, prior_colour(own.run.settings.prior), _("penalty"))] * has_penalty
        for start, end, colour, label in parts:
            across = np.array([start, end, end, start])
            marks.append(
                Line(across, heights, colour, 0, fill=0.45 if level else 0.9, label="" if level else label)
            )
        ends += [loss, loss + penalty]
        marks.append(
            Dots(np.array([max(loss + penalty, 0)]), np.array([-level]), size=0, text=[number(ends[-1])])
        )
    if not rival:
        marks.append(Dots(np.zeros(1), -np.ones(1), size=0, text=["?"]))
    # The axis goes by powers of four, so that the bar is seen to move.
    low, high = (4.0 ** np.ceil(np.log(1.15 * end) / np.log(4)) if end > 0 else 0 for end in _extremes(ends))
    up = Axis("", -1.6, 0.6, ticks=[(0, _("Your model")), (-1, rival_name)])
    title = _("Objective J") if has_optimum else _("Mistakes")
    return Plot(title, Axis("", -low, high or low / 8 or 1), up, marks, height, name="costs")


def _extremes(values: list[float]) -> tuple[float, float]:
    finite = np.clip(np.nan_to_num(values), -1e20, 1e20)
    return -float(finite.min()), float(finite.max())


def density_plot(own: FittedExperiment, distribution: Logistic, height: float) -> Plot:
    """Draw the slope of a logistic S-curve, which is the density of the distribution behind it."""
    left, right = own.prepared.dataset.window[:2]
    x, top = np.linspace(left, right, 401), 8 / (right - left)
    density = distribution.density(x)
    marks: list[Mark] = [
        Line(*upright(distribution.location, 0, top), width=1, dash="dot"),
        Line(np.pad(x, 1, "edge"), np.pad(density, 1), ACCENT, 0, fill=0.15),
        Line(x, density, ACCENT, reads_as=_("density")),
    ]
    aside = Text(f"μ = {number(distribution.location)} · γ = {number(distribution.scale)}")
    return Plot(
        _("Density"), Axis("", left, right), Axis("", 0, top), marks, height, aside=aside, name="density"
    )
