"""The widest margin between two classes, and the perceptron's mistake bound that follows from it."""

from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import nnls

from core.messages import InputError
from core.preparation.problem import Problem, prepare
from core.settings import Settings
from core.solvers.exact.basis import whitened
from core.solvers.exact.sampling import sampled
from core.support.progress import Check, Progress


class PerceptronBound(NamedTuple):
    radius: float
    margin: float
    bound: float  # (radius / margin)²: from zero, the perceptron makes no more mistakes than this


def perceptron_bound(
    X: Any, y: Any, fit_intercept: bool = True, check: Check | None = None
) -> PerceptronBound | None:
    """Return R, γ and (R/γ)², with the intercept counted as a feature.

    None if no line separates the classes.
    """
    problem = prepare(X, y, Settings(model="perceptron", fit_intercept=fit_intercept))
    if problem.class_count > 2:
        raise InputError(
            "The mistake bound is for two classes, and y has {count}.", count=problem.class_count
        )
    radius = float(np.linalg.norm(problem.design, axis=1).max())
    margin = _widest_margin(problem.design, problem.y, Progress(check))
    return PerceptronBound(radius, margin, (radius / margin) ** 2) if margin else None


def can_be_separated(problem: Problem, progress: Progress) -> bool:
    """Return whether some line has every row of two classes strictly on its own side."""
    whole = problem.objective()
    # What cannot be done for some of the rows cannot be done for all, and that is far sooner known.
    for rows in dict.fromkeys([sampled(whole, max(4 * whole.design.shape[1], 2000)), whole]):
        progress.report(1.0)
        if not _widest_margin(whitened(rows).design, rows.y, progress):
            return False
    return True


def _widest_margin(design: np.ndarray, y: np.ndarray, progress: Progress) -> float:
    """Return 1/‖w‖ for the shortest w with every sign·w·x ≥ 1, or 0 if there is none.

    Few rows touch the margin. So a large table is solved on some rows, and any that then fall short join in.
    """
    size = np.abs(design).max(initial=0.0)
    if not size:
        return 0.0
    signed = design * ((2 * y - 1) / size)[:, None]
    batch = max(200_000 // design.shape[1], design.shape[1])
    chosen = np.arange(0, len(y), -(-len(y) // batch))
    while True:
        progress.report(1.0)
        w = _shortest(signed[chosen])
        margins = signed @ w
        if not (least := margins[chosen].min()) > 1e-6:
            return 0.0
        if not (broken := np.count_nonzero(margins < least * (1 - 1e-12))):
            return float(size * least / np.linalg.norm(w))
        chosen = np.append(chosen, np.argsort(margins)[: min(broken, batch)])


def _shortest(signed: np.ndarray) -> np.ndarray:
    """Return the shortest w with signed·w ≥ 1, if there is one.

    Non-negative least squares finds the rows that touch the margin (Lawson and Hanson's least-distance
    problem). Solving for those rows alone then keeps the digits that a thin margin would lose.
    """
    system = np.vstack([signed.T, np.ones(len(signed))])
    touching = nnls(system, np.eye(len(system))[-1], maxiter=30 * max(system.shape))[0] > 0
    return np.linalg.lstsq(signed[touching], np.ones(touching.sum()))[0]
