"""The loss of one row, from its target y and its score z, with its first two derivatives in z.

NumPy runs these formulas on whole arrays, and the descent loop compiles the very same slopes for single
numbers. Two classes are y = 0 and y = 1 throughout, so 2y − 1 is the sign of the class.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.special import erfcx, log_ndtr, logit, ndtri, xlogy

Formula = Callable[[Any, Any], Any]


class Corner(NamedTuple):
    """A loss made of two straight pieces: the score at which they meet, and how steeply each rises."""

    score: Any
    left: Any  # for each unit that the score is too low
    right: Any  # for each unit that it is too high


@dataclass(frozen=True)
class Loss:
    """A loss with what the solvers need to know of it. The exact ones need `curvature` or `corner`."""

    value: Formula
    slope: Formula
    curvature: Formula | None = None
    corner: Callable[[Any], Corner] | None = None  # as a function of y
    max_curvature: float = math.inf
    has_bounded_slope: bool = False
    is_quadratic: bool = False
    # The perceptron's way: only a mistake is an update, and a pass with none ends the run.
    is_mistake_driven: bool = False
    # What a model may separate from the rest, so that the loss falls for ever and has no optimum.
    separates: Literal["", "classes", "zero counts"] = ""
    best_constant: Callable[[Any], Any] = np.positive  # the best score for all rows, from the mean of y
    floor: Callable[[Any], Any] = np.zeros_like  # the least loss that any score could give this target

    @property
    def is_exponential(self) -> bool:
        """Whether the curvature grows with the prediction and has no bound, as that of exp(z) does."""
        return self.curvature is not None and self.max_curvature == math.inf


def squared(y: Any, z: Any) -> Any:
    return 0.5 * (y - z) ** 2


def squared_slope(y: Any, z: Any) -> Any:
    return z - y


def squared_curvature(y: Any, z: Any) -> Any:
    return np.ones_like(z)


def absolute(y: Any, z: Any) -> Any:
    return np.abs(y - z)


def absolute_slope(y: Any, z: Any) -> Any:
    return np.sign(z - y)


def absolute_corner(y: Any) -> Corner:
    return Corner(y, np.ones_like(y), np.ones_like(y))


def poisson(y: Any, z: Any) -> Any:
    return np.exp(z) - y * z


def poisson_slope(y: Any, z: Any) -> Any:
    return np.exp(z) - y


def poisson_curvature(y: Any, z: Any) -> Any:
    return np.exp(z)


def poisson_floor(y: Any) -> Any:
    return y - xlogy(y, y)


def perceptron(y: Any, z: Any) -> Any:
    return np.maximum(0.0, (1 - 2 * y) * z)


def perceptron_slope(y: Any, z: Any) -> Any:
    """Return −y for a mistake and 0 otherwise.

    A row on the line is a mistake, or training could never leave w = 0.
    """
    sign = 2 * y - 1
    return -sign * (sign * z <= 0)


def hinge(y: Any, z: Any) -> Any:
    """Return max(0, 1 − yz) for y = ±1.

    Unlike the perceptron's loss, a row costs until it clears a margin of 1.
    """
    return np.maximum(0.0, 1 - (2 * y - 1) * z)


def hinge_slope(y: Any, z: Any) -> Any:
    sign = 2 * y - 1
    return -sign * (sign * z < 1)


def hinge_corner(y: Any) -> Corner:
    return Corner(2 * y - 1, y, 1 - y)


def logistic(y: Any, z: Any) -> Any:
    """Return the log loss ln(1 + e^z) − yz, arranged so that nothing overflows or cancels."""
    return np.log1p(np.exp(-np.abs(z))) + np.maximum(0.0, (1 - 2 * y) * z)


def logistic_slope(y: Any, z: Any) -> Any:
    """Return p − y.

    It is computed without the subtraction, which would round a confident row's slope to zero.
    """
    sign = 2 * y - 1
    return -sign / (1 + np.exp(sign * z))


def logistic_curvature(y: Any, z: Any) -> Any:
    """Return p(1 − p)."""
    odds = np.exp(-np.abs(z))
    return odds / (1 + odds) ** 2


def probit(y: Any, z: Any) -> Any:
    return -log_ndtr((2 * y - 1) * z)


def probit_slope(y: Any, z: Any) -> Any:
    """Return ∓φ/Φ, the normal density over its distribution function.

    Both vanish in the tail, but their ratio is the scaled error function, which does not.
    """
    sign = 2 * y - 1
    return -sign * math.sqrt(2 / math.pi) / erfcx(-sign * z / math.sqrt(2))


def probit_curvature(y: Any, z: Any) -> Any:
    slope = probit_slope(y, z)
    return np.clip(slope * (slope - z), 0.0, 1.0)


def softmax(y: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Return −ln p_y, for class numbers y and scores of shape (..., classes, rows)."""
    z = z - z.max(axis=-2, keepdims=True)
    own = z.reshape(*z.shape[:-2], -1).take(y.astype(np.intp) * len(y) + np.arange(len(y)), axis=-1)
    return np.log(np.exp(z).sum(axis=-2)) - own


def softmax_slope(y: Any, z: np.ndarray) -> np.ndarray:
    """Return p − 1 for a row's own class and p for the others.

    It overwrites z, whose first axis is the classes.
    """
    top = z[0]
    for c in range(1, len(z)):
        top = np.maximum(top, z[c])
    total = 0.0
    for c in range(len(z)):
        z[c] = np.exp(z[c] - top)
        total = total + z[c]
    for c in range(len(z)):
        z[c] = z[c] / total - (y == c)
    return z


def softmax_curvature(y: np.ndarray, z: np.ndarray) -> np.ndarray:
    """Return the probabilities p, which stand for each row's matrix of second derivatives, diag(p) − ppᵀ."""
    odds = np.exp(z - z.max(axis=0))
    return odds / odds.sum(axis=0)


SQUARED = Loss(squared, squared_slope, squared_curvature, max_curvature=1.0, is_quadratic=True)
ABSOLUTE = Loss(absolute, absolute_slope, corner=absolute_corner, has_bounded_slope=True)
POISSON = Loss(
    poisson,
    poisson_slope,
    poisson_curvature,
    separates="zero counts",
    best_constant=np.log,
    floor=poisson_floor,
)
PERCEPTRON = Loss(perceptron, perceptron_slope, has_bounded_slope=True, is_mistake_driven=True)
HINGE = Loss(hinge, hinge_slope, corner=hinge_corner, has_bounded_slope=True)
LOGISTIC = Loss(
    logistic,
    logistic_slope,
    logistic_curvature,
    max_curvature=0.25,
    has_bounded_slope=True,
    separates="classes",
    best_constant=logit,
)
PROBIT = Loss(
    probit, probit_slope, probit_curvature, max_curvature=1.0, separates="classes", best_constant=ndtri
)
SOFTMAX = Loss(
    softmax, softmax_slope, softmax_curvature, max_curvature=0.5, has_bounded_slope=True, separates="classes"
)
SOFTMAX_LATEX = r"-\ln \frac{e^{z_y}}{\sum_c e^{z_c}}"
