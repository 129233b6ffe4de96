"""The Hessian that steers Newton's method, and the ways to spend less on it.

It is most of an iteration's cost, yet only the gradient decides where the optimum is. So it may come from a
sample of the rows, cover only the columns in play, and be kept for as long as it still steers well.
"""

import math
from typing import Any

import numpy as np

from core.objective import Objective, mean_hessian
from core.solvers.exact.quadratic import Quadratic

WIDE = 64  # columns, from which L1 makes it worth choosing among them


class Curvature:
    """With `sample` rows for each column, or with None the true Hessian at every step."""

    def __init__(self, objective: Objective, sample: int | None) -> None:
        width, costly = objective.design.shape[1], is_costly(objective)
        self.objective = objective
        self.source = sampled(objective, sample * width) if sample and costly else objective
        self.model: Quadratic | None = None
        self.columns: np.ndarray | None = None  # None for all of them
        # How far the scores have moved since the Hessian was taken, and how far they may.
        self.travelled, self.range = 0.0, (0.3 if costly else 0.005) if sample else 0.0

    @property
    def is_true(self) -> bool:
        return self.source is self.objective and not self.travelled

    def target(self, w: np.ndarray, gradient: np.ndarray, l1: np.ndarray, l2: np.ndarray) -> np.ndarray:
        """Return the minimum of the quadratic model at w, plus L1."""
        if self.model is None or self.travelled >= self.range or self._left_out(w, gradient, l1):
            self.model, self.travelled = Quadratic(self._hessian(w, gradient, l1, l2)), 0.0
        if self.columns is None:
            return self.model.minimise(gradient, w, l1)
        target, used = w.copy(), (..., self.columns)
        target[used] = self.model.minimise(gradient[used], w[used], l1[used])
        return target

    def learn(self, step: np.ndarray, gradient_change: np.ndarray, distance: float) -> None:
        """Record a good step.

        A sampled Hessian is corrected to agree with what the step found (a BFGS update).
        """
        self.travelled += distance
        if self.source is self.objective or self.model is None:
            return
        used = ... if self.columns is None else (..., self.columns)
        step, change, hessian = step[used].ravel(), gradient_change[used].ravel(), self.model.hessian
        expected = hessian @ step
        if step @ change > 0.1 * (step @ expected) > 0:
            gained, lost = (
                np.outer(change, change / (step @ change)),
                np.outer(expected, expected / (step @ expected)),
            )
            self.model = Quadratic(hessian + gained - lost)

    def distrust(self, unexpected: bool) -> None:
        """Discard the Hessian after a poor step.

        If its age cannot explain that step, stop sampling rows too.
        """
        if unexpected and self.travelled < 0.01:
            self.source = self.objective
        self.model = None

    def _left_out(self, w: np.ndarray, gradient: np.ndarray, l1: np.ndarray) -> bool:
        if self.columns is None:
            return False
        wanted = (w != 0) | (np.abs(gradient) > l1)
        wanted[..., self.columns] = False
        return bool(wanted.any())

    def _hessian(self, w: np.ndarray, gradient: np.ndarray, l1: np.ndarray, l2: np.ndarray) -> np.ndarray:
        design, y, loss = self.source.design, self.source.y, self.source.row_loss
        assert loss.curvature is not None
        # Rows that are confidently wrong have a slope but no curvature, and would ask for an endless step.
        curvature = loss.curvature(y, w @ design.T) + 1e-25
        used: Any = slice(None)
        if design.shape[1] > WIDE and l1.any():
            used = self.columns = _working_columns(w, gradient, l1)
            design = design.take(used, axis=1)
        hessian = mean_hessian(design, curvature, self.source.row_weights)
        hessian.ravel()[:: len(hessian) + 1] += l2[..., used].ravel()
        if w.ndim > 1:
            pin_shift(hessian, (l1 + l2)[0, used] == 0)
        return hessian


def is_costly(objective: Objective) -> bool:
    """Return whether the Hessian costs more than the rest of an iteration."""
    return len(objective.y) * objective.penalised.size**2 > 1_000_000


def sampled(objective: Objective, count: int) -> Objective:
    """Return the objective on `count` of its rows, if that is a real saving."""
    rows = len(objective.y)
    if count > rows / 2:
        return objective
    # Golden-ratio steps spread evenly, and cannot fall in step with a pattern in the rows.
    chosen = (np.arange(count) * (math.sqrt(5) - 1) / 2 % 1 * rows).astype(np.intp)
    return objective.on_rows(chosen)


def pin_shift(hessian: np.ndarray, is_free: np.ndarray) -> None:
    """Give curvature to softmax's common shift, which has none and no gradient, so that it stays put."""
    width = len(is_free)
    classes, free = len(hessian) // width, np.flatnonzero(is_free)
    size = hessian.diagonal().reshape(classes, width).sum(axis=0) / classes**2
    hessian.reshape(classes, width, classes, width)[:, free, :, free] += size[free, None, None]


def _working_columns(w: np.ndarray, gradient: np.ndarray, l1: np.ndarray) -> np.ndarray:
    """Return the columns in use and the most promising others. The rest stay at zero and need no Hessian."""
    urge = np.where((w != 0) | (l1 == 0), np.inf, np.abs(gradient))
    urge = urge.max(axis=0) if urge.ndim > 1 else urge
    count = 30 + int(1.3 * np.count_nonzero(urge == np.inf))
    return np.sort(np.argsort(-urge, kind="stable")[:count])
