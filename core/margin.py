"""The widest margin between two classes, and the perceptron's mistake bound that follows from it."""

from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import nnls

from core.messages import InputError
from core.preparation.problem import Problem, prepare
from core.settings import Settings
from core.solvers.exact.basis import whitened


class PerceptronBound(NamedTuple):
    radius: float
    margin: float
    bound: float  # (radius / margin)²: from zero, the perceptron makes no more mistakes than this


def perceptron_bound(X: Any, y: Any, fit_intercept: bool = True) -> PerceptronBound | None:
    """Return R, γ and (R/γ)², with the intercept counted as a feature.

    None if no line separates the classes.
    """
    problem = prepare(X, y, Settings(model="perceptron", fit_intercept=fit_intercept))
    if problem.class_count > 2:
        raise InputError(
            "The mistake bound is for two classes, and y has {count}.", count=problem.class_count
        )
    radius = float(np.linalg.norm(problem.design, axis=1).max())
    margin = _widest_margin(problem.design, problem.y)
    return PerceptronBound(radius, margin, (radius / margin) ** 2) if margin else None


def can_be_separated(problem: Problem) -> bool:
    """Return whether some line has every row of two classes strictly on its own side."""
    return _widest_margin(whitened(problem.objective()).design, problem.y) > 0


def _widest_margin(design: np.ndarray, y: np.ndarray) -> float:
    """Return 1/‖w‖ for the shortest w with every sign·w·x ≥ 1, or 0 if there is none.

    Non-negative least squares finds the rows that touch the margin (Lawson and Hanson's least-distance
    problem). Solving for those rows alone then keeps the digits that a thin margin would lose.
    """
    size = np.abs(design).max(initial=0.0)
    if not size:
        return 0.0
    signed = design * ((2 * y - 1) / size)[:, None]
    system = np.vstack([signed.T, np.ones(len(y))])
    touching = nnls(system, np.eye(len(system))[-1], maxiter=30 * max(system.shape))[0] > 0
    w = np.linalg.lstsq(signed[touching], np.ones(touching.sum()))[0]
    least = (signed @ w).min()
    return float(size * least / np.linalg.norm(w)) if least > 1e-6 else 0.0
