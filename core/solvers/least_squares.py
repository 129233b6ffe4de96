"""Least squares and ridge in one step: the normal equations, solved in coordinates where they are safe."""

import numpy as np

from core.objective import Objective
from core.scaling import centre
from core.solvers.basis import whitening


def least_squares(objective: Objective) -> np.ndarray:
    """The optimum of squared loss without an L1 term; of many optima, the one with the shortest weights."""
    X, y, intercept = objective.design[:, : objective.weight_count], objective.y, objective.fit_intercept
    mean, centred, spread = centre(X, intercept)
    transform = whitening(centred, mean, spread)
    features = centred @ transform
    ridge = len(y) * objective.l2
    normal = features.T @ features + ridge * transform.T @ transform
    weights, offset, residual = np.zeros(X.shape[1]), 0.0, y
    for _ in range(2):  # The second round fits what rounding left over from the first.
        level = residual.mean() if intercept else 0.0
        pull = (residual - level) @ features - ridge * weights @ transform
        change = transform @ np.linalg.solve(normal, pull)
        weights, offset = weights + change, offset + level - mean @ change
        residual = y - offset - X @ weights
    return np.append(weights, offset) if intercept else weights
