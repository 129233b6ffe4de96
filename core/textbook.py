"""The algorithms as a book writes them, in plain NumPy. Read these before the solvers.

The solvers take the same steps, faster and with more options; `tests/core/test_textbook.py` holds them to it.
X has a row for each example. For an intercept, give X a column of ones. Each algorithm starts from zero,
and returns its weights after every step. `slope` and `curvature` are derivatives from `core.losses`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

Derivative = Callable[[np.ndarray, np.ndarray], np.ndarray]  # of the loss in the score z, given (y, z)


def gradient_descent(
    X: np.ndarray, y: np.ndarray, slope: Derivative, rate: float, epochs: int, batch_size: int
) -> list[np.ndarray]:
    """Step against the gradient of the mean loss on one batch of rows after another."""
    w = np.zeros(X.shape[1])
    steps = [w]
    for _ in range(epochs):
        for first in range(0, len(y), batch_size):
            X_batch, y_batch = X[first : first + batch_size], y[first : first + batch_size]
            gradient = X_batch.T @ slope(y_batch, X_batch @ w) / len(y_batch)
            w = w - rate * gradient
            steps.append(w)
    return steps


def perceptron(X: np.ndarray, y: np.ndarray, rate: float, epochs: int) -> list[np.ndarray]:
    """Move towards each row that is wrong, until a whole pass has none. Here y is −1 or +1."""
    w = np.zeros(X.shape[1])
    steps = [w]
    for _ in range(epochs):
        mistakes = 0
        for x_i, y_i in zip(X, y, strict=True):
            if y_i * (w @ x_i) <= 0:
                w = w + rate * y_i * x_i
                steps.append(w)
                mistakes += 1
        if mistakes == 0:
            break
    return steps


def soft_threshold(w: Any, amount: Any) -> Any:
    """Move each weight towards zero by `amount`, and stop it at exactly zero."""
    return np.sign(w) * np.maximum(np.abs(w) - amount, 0)


def proximal_descent(
    X: np.ndarray, y: np.ndarray, slope: Derivative, rate: float, epochs: int, strength: float
) -> list[np.ndarray]:
    """Minimise the mean loss + strength·Σ|w|: a gradient step for the loss, then a soft threshold for L1."""
    w = np.zeros(X.shape[1])
    steps = [w]
    for _ in range(epochs):
        gradient = X.T @ slope(y, X @ w) / len(y)
        w = soft_threshold(w - rate * gradient, rate * strength)
        steps.append(w)
    return steps


def newton(
    X: np.ndarray, y: np.ndarray, slope: Derivative, curvature: Derivative, iterations: int
) -> list[np.ndarray]:
    """Jump to the bottom of the parabola that has the loss's own slope and curvature."""
    w = np.zeros(X.shape[1])
    steps = [w]
    for _ in range(iterations):
        z = X @ w
        gradient = X.T @ slope(y, z) / len(y)
        hessian = X.T @ (curvature(y, z)[:, None] * X) / len(y)
        w = w - np.linalg.solve(hessian, gradient)
        steps.append(w)
    return steps
