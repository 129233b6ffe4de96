"""The Hessian that steers Newton's method, and the ways to spend less on it.

It is most of an iteration's cost, yet only the gradient decides where the optimum is. So it may come from a
sample of the rows, cover only the columns in play, be kept for as long as it still steers well, or never be
formed at all. `plan.py` chooses.
"""

import math
from dataclasses import replace
from functools import cached_property, partial
from typing import Literal

import numpy as np

from core.objective import Objective, mean_hessian
from core.solvers.exact import plan
from core.solvers.exact.gram import quick_gram
from core.solvers.exact.products import Products
from core.solvers.exact.quadratic import Quadratic
from core.solvers.exact.sampling import sampled
from core.support.progress import Progress

Forming = Literal["always", "as planned", "never"]  # when the Hessian is formed, and not only multiplied by


class Curvature:
    """With `sample` rows for each column, or with None the true Hessian at every step."""

    def __init__(self, objective: Objective, sample: int | None, forming: Forming) -> None:
        width, costly = objective.design.shape[1], plan.is_costly(objective)
        self.objective, self.forming = objective, forming
        self.source = sampled(objective, sample * width) if sample and costly else objective
        self.is_single = bool(sample) and plan.suits_single_precision(objective)
        self.model: Quadratic | None = None
        self.columns: np.ndarray | None = None  # None for all of them
        # How far the scores have moved since the Hessian was taken, and how far they may.
        self.travelled, self.range = 0.0, (0.3 if costly else 0.005) if sample else 0.0
        self.ridge = 0.0  # the strength of L2 in that Hessian
        self.worth = 0.0  # what it cost, in steps
        self.too_few = 0.0 if costly else math.inf  # a number of products that was not enough
        self.is_by_products = False  # whether the last step was

    @property
    def is_true(self) -> bool:
        return self.source is self.objective and not (self.travelled or self.is_by_products or self.is_single)

    @cached_property
    def _products(self) -> Products:
        return Products(self.objective)

    def target(
        self,
        w: np.ndarray,
        gradient: np.ndarray,
        l1: np.ndarray,
        l2: np.ndarray,
        size: float,
        progress: Progress,
    ) -> np.ndarray | None:
        """Return the minimum of the quadratic model at w, plus L1; or None if no method can find it."""
        self.is_by_products = False
        if self.model and l2.flat[0] != self.ridge:
            self._change_ridge(l2.flat[0])
        if self.model is None or self.travelled > self.range or self._left_out(w, gradient, l1):
            self.model, self.travelled, self.ridge = None, 0.0, l2.flat[0]
            # Squared loss needs a new Hessian only for new columns, so it takes in more at once.
            growth = 3.0 if self.objective.row_loss.is_quadratic else 1.3
            is_wide = w.shape[-1] > plan.WIDE and l1.any()
            self.columns = _working_columns(w, gradient, l1, growth) if is_wide else None
            allowed, is_last_resort = self._products_allowed()
            if allowed:
                target, is_done = self._products.target(w, gradient, l1, l2, size, allowed, progress)
                self.is_by_products = target is not None and (is_done or is_last_resort)
                if self.is_by_products or is_last_resort or self.forming == "never":
                    return target if self.is_by_products else None
                self.too_few = allowed
            self.model = Quadratic(self._hessian(w, l1, l2))
            width = len(self.model.hessian) // self.objective.score_count
            self.worth = plan.steps_for_a_hessian(self.objective, len(self.source.y), width)
        if self.columns is None:
            return self.model.minimise(gradient, w, l1, progress)
        target, used = w.copy(), (..., self.columns)
        target[used] = self.model.minimise(gradient[used], w[used], l1[used], progress)
        return target

    def _change_ridge(self, ridge: float) -> None:
        assert self.model
        penalised = self.objective.penalised[..., slice(None) if self.columns is None else self.columns]
        self.model.set_diagonal(self.model.hessian.diagonal() + (ridge - self.ridge) * penalised.ravel())
        self.ridge = ridge
        self.travelled += 1e-9  # It is no longer the true one.

    def _products_allowed(self) -> tuple[int, bool]:
        """Return how many products the next step may take, and whether no other method is left."""
        if self.forming == "always":
            return 0, False
        if self.forming == "never":
            return plan.products_before_gram(self.objective), False
        width = self.objective.design.shape[1] if self.columns is None else len(self.columns)
        if not plan.hessian_fits(self.objective, width):
            return plan.MOST_PRODUCTS, True
        # Products that have failed get another try once the columns in play make a Hessian far dearer.
        allowed = plan.products_allowed(self.objective, width)
        return (allowed if allowed > 3 * self.too_few else 0), False

    def give_up_products(self) -> None:
        self.too_few = math.inf

    def learn(self, step: np.ndarray, gradient_change: np.ndarray, distance: float) -> None:
        """Record a good step.

        A sampled Hessian is corrected to agree with what the step found (a BFGS update).
        """
        self.travelled += distance * (not self.objective.row_loss.is_quadratic)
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

        If its age cannot explain that step, use all rows and all digits from now on.
        """
        if unexpected and self.travelled < 0.01 and not self.is_by_products:
            self.source, self.is_single = self.objective, False
        self.model = None

    def _left_out(self, w: np.ndarray, gradient: np.ndarray, l1: np.ndarray) -> bool:
        if self.columns is None:
            return False
        wanted = (w != 0) | (np.abs(gradient) > l1)
        wanted[..., self.columns] = False
        return bool(wanted.any())

    def _hessian(self, w: np.ndarray, l1: np.ndarray, l2: np.ndarray) -> np.ndarray:
        source, used = self.source, slice(None) if self.columns is None else self.columns
        design = source.design if self.columns is None else source.design.take(self.columns, axis=1)
        assert source.row_loss.curvature is not None
        if source.row_loss.is_quadratic:
            hessian = replace(source, design=design).gram
        else:
            # A confidently wrong row has a slope but no curvature, and would ask for an endless step.
            curvature = source.row_loss.curvature(source.y, w[..., used] @ design.T) + 1e-25
            if self.is_single:
                single = partial(quick_gram, precision=np.float32)
                hessian = mean_hessian(design, curvature + 1e-12, source.row_weights, single)
                self.is_single = bool(np.isfinite(hessian).all())
            if not self.is_single:
                hessian = mean_hessian(design, curvature, source.row_weights, quick_gram)
        hessian.ravel()[:: len(hessian) + 1] += l2[..., used].ravel()
        if w.ndim > 1:
            pin_shift(hessian, (l1 + l2)[0, used] == 0)
        return hessian


def pin_shift(hessian: np.ndarray, is_free: np.ndarray) -> None:
    """Give curvature to softmax's common shift, which has none and no gradient, so that it stays put."""
    width = len(is_free)
    classes, free = len(hessian) // width, np.flatnonzero(is_free)
    size = hessian.diagonal().reshape(classes, width).sum(axis=0) / classes**2
    hessian.reshape(classes, width, classes, width)[:, free, :, free] += size[free, None, None]


def _working_columns(w: np.ndarray, gradient: np.ndarray, l1: np.ndarray, growth: float) -> np.ndarray:
    """Return the columns in use and the most promising others. The rest stay at zero and need no Hessian."""
    urge = np.where((w != 0) | (l1 == 0), np.inf, np.abs(gradient))
    urge = urge.max(axis=0) if urge.ndim > 1 else urge
    in_use, wanted = np.count_nonzero(urge == np.inf), np.count_nonzero(urge > l1.max())
    count = min(30 + int(growth * in_use), 10 + int(1.15 * wanted), len(urge))
    return np.sort(np.argpartition(urge, -count)[-count:])
