"""What only the perceptron shows: its weight vector, its other lines and its bound."""

import numpy as np

from core.experiment.fitted import FittedExperiment
from playground.figures.curves import trail
from playground.figures.prediction import scores_field
from playground.figures.timeline import Timeline
from playground.stage.marks import Line, Mark, level
from playground.stage.palette import ACCENT
from playground.stage.scene import Axis, Plot, Text
from playground.text.language import _
from playground.text.wording import number


def weight_arrow(fitted: FittedExperiment, at: np.ndarray) -> list[Mark]:
    """Draw w as an arrow that stands on the line and points to the positive side."""
    history, dataset = fitted.run.history, fitted.prepared.dataset
    if history.weights.shape[1:] != (2,) or not dataset.is_drawable:
        return []
    left, right, bottom, top = dataset.window
    centre, size = np.array([left + right, bottom + top]) / 2, np.array([right - left, top - bottom])
    # In units of the window, so that the arrow meets the line at a right angle on screen.
    normal = history.weights * size
    lengths = np.linalg.norm(normal, axis=1)
    offset = (history.weights @ centre + history.intercept) / np.where(lengths > 0, lengths**2, np.inf)
    foot = -offset[:, None] * normal
    ends = centre + size * np.stack([foot, foot + 0.3 * normal / (lengths.max() or 1)], axis=1)
    return [Line(ends[..., 0], ends[..., 1], ACCENT, 2.5, arrow=True, label="w", at=at)]


def other_lines(fitted: FittedExperiment, label: str) -> list[Mark]:
    runs = fitted.other_perceptrons if fitted.mistake_bound else []
    if not runs:
        return []
    weights, intercept = (
        np.array([[run.weights for run in runs]]),
        np.array([[run.intercept for run in runs]]),
    )
    style = {"filled": False, "width": 1, "opacity": 0.3, "label": label}
    return [scores_field(fitted.prepared, weights, intercept, rule="each", **style)]


def mistakes_plot(fitted: FittedExperiment, timeline: Timeline, height: float) -> Plot:
    mistakes = fitted.run.history.mistakes
    marks = [trail(fitted, np.maximum(mistakes, 0.7), timeline, colour=ACCENT)]
    aside = Text([f"{int(count):,}" for count in mistakes], at=timeline.at(fitted.run))
    highest = float(mistakes[-1])
    # The bound is for one rate, and a start at zero.
    if (
        fitted.run.strategy is None
        and fitted.mistake_bound
        and not (fitted.settings.start or fitted.settings.before)
    ):
        radius, margin, bound = fitted.mistake_bound
        label = f"(R/γ)² = ({number(radius)}/{number(margin)})² = {number(bound)}"
        marks.insert(
            0,
            Line(
                *level(bound, timeline.axis.low, timeline.axis.high),
                width=1.5,
                dash="dash",
                opacity=0.6,
                label=label,
            ),
        )
        highest = max(highest, bound)
    up = Axis("", 0.7, 2 * max(highest, 10), "log")
    if mistakes[0]:  # A later stretch of the run would be a flat line on that axis.
        up = Axis("", float(mistakes[0]) - 1, float(mistakes[-1]) + 1)
    return Plot(_("Mistakes so far"), timeline.axis, up, marks, height, aside=aside, name="mistakes")
