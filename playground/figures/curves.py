"""Quantities against training time, and the figures that go with them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from core.experiment.fitted import Study
from core.results.evaluation import Evaluation
from playground.figures.plane import LAST
from playground.figures.timeline import Timeline
from playground.stage.marks import Line, level
from playground.stage.scene import Axis, Figure, Plot, Row, Text
from playground.text.language import _
from playground.text.wording import number, percent


def trail(study: Study, values: np.ndarray, timeline: Timeline, **style: Any) -> Line:
    """A curve that grows with the clock. A run that has finished holds its last value."""
    epochs, at = study.run.history.epoch, timeline.at(study.run)
    if study.run.settings.optimizer == "exact":
        epochs, at, values = np.zeros(1), at[-1:], values[-1:]
    if study.run.status != "diverged" and epochs[-1] < timeline.epochs[-1]:
        later = np.flatnonzero(timeline.epochs > epochs[-1])
        epochs, at = np.append(epochs, timeline.epochs[later]), np.append(at, later)
        values = np.append(values, np.full(len(later), values[-1]))
    return Line(epochs, values, at=at, trail=True, reads_as=style.get("label", ""), **style)


def axis_for(title: str, series: Sequence[np.ndarray]) -> Axis:
    """Room for all the curves, except for one that runs away; logarithmic if they fall very far."""
    values = np.concatenate(series)
    values = values[np.isfinite(values)]
    start = max(abs(float(curve[0])) for curve in series if np.isfinite(curve[0]))
    low, high = min(float(values.min()), 0), min(float(values.max()), 3 * start or np.inf)
    if 0 < values.min() < high / 100:
        return Axis(title, max(float(values.min()) / 1.5, high * 1e-6), 1.5 * high, "log")
    margin = 0.06 * (high - low) or 1
    return Axis(title, low - margin * (low < 0), high + margin)


def loss_plot(study: Study, timeline: Timeline, colour: str, **looks: Any) -> Plot:
    train, test = study.train.loss, study.test.loss if study.test else None
    is_perceptron = study.experiment.model == "perceptron"
    marks = [
        trail(study, train, timeline, colour=colour, width=1.5 if is_perceptron else 2, label=_("training"))
    ]
    if test is not None and not is_perceptron:
        marks.insert(0, trail(study, test, timeline, colour="ink", width=2, dash="dot", label=_("test")))
    up = axis_for("", [mark.y for mark in marks])
    if study.optimum:
        goal = study.optimum.evaluate(*study.sample.train, frames=LAST).loss[0]
        ends = level(goal, timeline.axis.low, timeline.axis.high)
        marks.insert(0, Line(*ends, width=1.5, dash="dash", opacity=0.45, label=_("optimum")))
    title = _("Loss, without the penalty") if study.run.settings.strength else _("Loss")
    title = _("Misclassified training points") if is_perceptron else title
    return Plot(title, timeline.axis, up, marks, **looks)


def figures_row(study: Study, at: np.ndarray) -> Row:
    """How well the model does now, on the training and on the test rows."""

    def figure(name: str, values: np.ndarray | None, show: Callable[[float], str] | None = None) -> Figure:
        if values is None:
            return Figure(name, Text("–"))
        show = show or partial(number, beside=values[0] if name != "R²" else 1)
        return Figure(name, Text([show(value) for value in values.tolist()], at=at))

    def pair(name: str, read: Callable[[Evaluation], np.ndarray]) -> Figure:
        train, test = figure(name, read(study.train)), figure(name, read(study.test) if study.test else None)
        if not study.test:
            return train
        both = [f"{one} | {other}" for one, other in zip(train.value.text, test.value.text, strict=True)]
        return Figure(_("{measure}: training | test", measure=name), replace(train.value, text=both))

    train, test = study.train, study.test
    if study.sample.dataset.is_regression:
        measures = [
            pair(_("MSE"), lambda e: e.mse),
            pair(_("MAE"), lambda e: e.mae),
            pair("R²", lambda e: e.r2),
        ]
        return Row(measures, narrowest=140)
    figures = [
        figure(_("Training accuracy"), train.accuracy, percent),
        figure(_("Test accuracy"), test.accuracy if test else None, percent),
    ]
    if study.experiment.model != "perceptron":
        figures += [
            figure(_("Training loss"), train.loss),
            figure(_("Test loss"), test.loss if test else None),
        ]
    return Row(figures, narrowest=112)
