"""The logistic distribution, and the one whose distribution function best fits the labels along one input."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from core import losses
from core.experiment.prepared import PreparedData
from core.fitting import fit
from core.messages import InputError


class Logistic(NamedTuple):
    location: float = 0.0  # μ
    scale: float = 1.0  # γ

    def score(self, x: Any) -> Any:
        return (x - self.location) / self.scale

    def distribution(self, x: Any) -> Any:
        """Return F(x) = 1 / (1 + exp(−(x − μ)/γ))."""
        return expit(self.score(x))

    def density(self, x: Any) -> Any:
        """Return F(1 − F)/γ."""
        below = self.distribution(x)
        return below * (1 - below) / self.scale

    def loss(self, x: np.ndarray, y: np.ndarray) -> float:
        """Return the mean log loss, when F(x) is taken as the probability that y is 1."""
        return float(losses.logistic(y, self.score(x)).mean())


def along_first_input(prepared: PreparedData) -> tuple[np.ndarray, np.ndarray]:
    """Return the training rows' first input, and their labels as 0 and 1."""
    if len(prepared.classes) != 2:
        raise InputError("This picture needs exactly two classes.")
    return prepared.train.X[:, 0], (prepared.train.y == prepared.classes[-1]).astype(float)


def best_logistic(x: np.ndarray, y: np.ndarray) -> Logistic:
    """Fit the distribution by logistic regression on x, whose score w·x + b is (x − μ)/γ."""
    run = fit(x[:, None], y)
    weight = float(run.weights[0])
    return Logistic(-run.intercept / weight, 1 / weight)
