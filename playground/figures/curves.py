"""Quantities against training time, and the figures that go with them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from core.experiment.fitted import FittedExperiment
from core.results.evaluation import Evaluation
from playground.figures.timeline import Timeline
from playground.stage.marks import Line, level
from playground.stage.scene import Axis, Plot, Readout, Row, Text
from playground.text.language import _
from playground.text.wording import number, percent


def trail(fitted: FittedExperiment, values: np.ndarray, timeline: Timeline, **style: Any) -> Line:
    """Draw a curve that grows with the clock. A run that has finished holds its last value."""
    epochs, at = fitted.run.history.epoch, timeline.at(fitted.run)
    if fitted.run.settings.optimizer == "exact":
        epochs, at, values = np.zeros(1), at[-1:], values[-1:]
    if not fitted.run.has_diverged and epochs[-1] < timeline.epochs[-1]:
        later = np.flatnonzero(timeline.epochs > epochs[-1])
        epochs, at = np.append(epochs, timeline.epochs[later]), np.append(at, later)
        values = np.append(values, np.full(len(later), values[-1]))
    return Line(epochs, values, at=at, trail=True, reads_as=style.get("label", ""), **style)


def axis_for(title: str, series: Sequence[np.ndarray]) -> Axis:
    """Return an axis that holds all the curves but a runaway one. It is logarithmic if they fall very far."""
    values = np.concatenate(series)
    values = values[np.isfinite(values)]
    start = max(abs(float(curve[0])) for curve in series if np.isfinite(curve[0]))
    low, high = min(float(values.min()), 0), min(float(values.max()), 3 * start or np.inf)
    if 0 < values.min() < high / 100:
        return Axis(title, max(float(values.min()) / 1.5, high * 1e-6), 1.5 * high, "log")
    margin = 0.06 * (high - low) or 1
    return Axis(title, low - margin * (low < 0), high + margin)


def loss_plot(
    fitted: FittedExperiment, timeline: Timeline, colour: str, others: Sequence[Line] = (), **looks: Any
) -> Plot:
    """Draw a run's training and test loss, over the curves of any `others`."""
    train, test = fitted.train.loss, fitted.test.loss if fitted.test else None
    counts_mistakes = fitted.model.is_mistake_driven
    marks = [
        trail(
            fitted, train, timeline, colour=colour, width=1.5 if counts_mistakes else 2, label=_("training")
        )
    ]
    if test is not None and not counts_mistakes:
        marks.insert(0, trail(fitted, test, timeline, colour="ink", width=2, dash="dot", label=_("test")))
    marks[:0] = others
    up = axis_for("", [mark.y for mark in marks])
    if fitted.optimum:
        goal = fitted.optimum.history.loss[-1]
        ends = level(goal, timeline.axis.low, timeline.axis.high)
        marks.insert(0, Line(*ends, width=1.5, dash="dash", opacity=0.45, label=_("optimum")))
    has_penalty = any(phase.settings.strength for phase in fitted.run.phases or (fitted.run,))
    title = _("Loss, without the penalty") if has_penalty else _("Loss, with no penalty")
    title = _("Points wrong, or on the line") if counts_mistakes else title
    return Plot(title, timeline.axis, up, marks, name="loss", **looks)


def readouts_row(fitted: FittedExperiment, at: np.ndarray) -> Row:
    """Show how well the model does now, on the training and on the test rows."""

    def readout(name: str, values: np.ndarray | None, show: Callable[[float], str] | None = None) -> Readout:
        if values is None:
            return Readout(name, Text("–"))
        show = show or partial(number, beside=values[0] if name != "R²" else 1)
        return Readout(name, Text([show(value) for value in values.tolist()], at=at))

    def pair(name: str, read: Callable[[Evaluation], np.ndarray]) -> Readout:
        train, test = (
            readout(name, read(fitted.train)),
            readout(name, read(fitted.test) if fitted.test else None),
        )
        if not fitted.test:
            return train
        both = [f"{one} | {other}" for one, other in zip(train.value.text, test.value.text, strict=True)]
        return Readout(_("{measure}: training | test", measure=name), replace(train.value, text=both))

    train, test = fitted.train, fitted.test
    if fitted.prepared.dataset.is_regression:
        measures = [
            pair(_("MSE"), lambda e: e.mse),
            pair(_("MAE"), lambda e: e.mae),
            pair("R²", lambda e: e.r2),
        ]
        return Row(measures, narrowest=130)
    readouts = [
        readout(_("Training accuracy"), train.accuracy, percent),
        readout(_("Test accuracy"), test.accuracy if test else None, percent),
    ]
    if not fitted.model.is_mistake_driven:
        readouts += [
            readout(_("Training loss"), train.loss),
            readout(_("Test loss"), test.loss if test else None),
        ]
    return Row(readouts, narrowest=76)
