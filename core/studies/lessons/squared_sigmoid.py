"""Squared error on a sigmoid against the log loss: one descent on each, from a confidently wrong start."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from core import losses
from core.objective import Objective

RATE, UPDATES = 1.0, 100


def squared_sigmoid(y: Any, z: Any) -> Any:
    return 0.5 * (expit(z) - y) ** 2


def squared_sigmoid_slope(y: Any, z: Any) -> Any:
    """Return the log loss's slope p − y, times p(1 − p), which vanishes wherever the model is sure."""
    return losses.logistic_slope(y, z) * losses.logistic_curvature(y, z)


LOSSES = {"log": losses.LOGISTIC, "squared": losses.Loss(squared_sigmoid, squared_sigmoid_slope, None)}


class Escape(NamedTuple):
    parameters: np.ndarray  # before each update, and after the last
    accuracy: np.ndarray


def escapes(objective: Objective, best: np.ndarray, wrongness: float) -> dict[str, Escape]:
    """Descend each loss from the negative of the best fit, scaled so that its mean |z| is `wrongness`."""
    start = -wrongness * best / (np.abs(objective.design @ best).mean() or 1.0)

    def escape(loss: losses.Loss) -> Escape:
        surface, path = replace(objective, row_loss=loss), [start]
        for _ in range(UPDATES):
            path.append(path[-1] - RATE * surface.gradient(path[-1]))
        is_positive = np.array(path) @ objective.design.T > 0
        return Escape(np.array(path), (is_positive == objective.y).mean(axis=1))

    return {name: escape(loss) for name, loss in LOSSES.items()}
