"""Newton's step without the Hessian H: conjugate gradients, which need only products Hv.

A product is two passes over the rows: from v to a change of each score, and from the change of each slope
back to the parameters. With L1, coordinate descent finds which weights are nonzero, and conjugate gradients
then move those. A step need only point the right way, so all of this is in single precision.
"""

import math
from typing import Any

import numpy as np

from core.objective import Objective, blocks
from core.solvers.compiling import kernel
from core.support.progress import Progress
from core.weighting import weighted

ROUGHEST = 0.05  # the share of its possible gain that an early step may leave
FINEST = 1e-10  # the share that single precision leaves anyway
_ON_ONE_SUPPORT = 25  # products


class Products:
    """Steps on centred columns, where the intercept is independent of the weights."""

    def __init__(self, objective: Objective) -> None:
        self.objective, self.design = objective, objective.design.astype(np.float32)
        rows, width = self.design.shape
        self.mean = (
            np.ones(rows, np.float32) @ self.design / np.float32(rows) * (np.arange(width) < width - 1)
        )
        self.mean *= objective.fit_intercept
        self.design -= self.mean
        self.variance = np.einsum("ij,ij->j", self.design, self.design) / rows

    @np.errstate(all="ignore")
    def target(
        self,
        w: np.ndarray,
        gradient: np.ndarray,
        l1: np.ndarray,
        l2: np.ndarray,
        size: float,
        allowed: int,
        progress: Progress,
    ) -> tuple[np.ndarray | None, bool]:
        """Return nearly the minimum of the quadratic model at w, plus L1, and whether the `allowed` number
        of products was enough. The first is None for numbers that single precision cannot hold.

        `size` is that of J, against which a gain counts as large or small.
        """
        at, gradient, l1, l2 = np.atleast_2d(w.copy(), gradient, l1, l2)
        at[:, -1] += at @ self.mean
        gradient, step = gradient - gradient[:, -1:] * self.mean, np.zeros_like(at)
        columns: Any = slice(None)
        if l1.any():
            columns = np.flatnonzero(((at != 0) | (np.abs(gradient) > l1) | (l1 == 0)).any(axis=0))
        at, gradient = at[:, columns], gradient[:, columns]
        model = _Model(self, at, columns, l2[:, columns], size, allowed, progress)
        if l1.any():
            step[:, columns] = model.sparse_minimum(at, gradient, l1[:, columns]) - at
        else:
            step = model.step_against(gradient, None)
        step[:, -1] -= step @ self.mean
        is_usable = np.isfinite(step).all() and np.isfinite(model.scale).all() and self.variance.any()
        return w + step.reshape(w.shape) if is_usable else None, model.allowed > 0


class _Model:
    """The Hessian at one point, on some columns. A row's own is diag(`own`) − `shared`·`shared`ᵀ."""

    def __init__(
        self,
        whole: Products,
        at: np.ndarray,
        columns: Any,
        l2: np.ndarray,
        size: float,
        allowed: int,
        progress: Progress,
    ) -> None:
        objective, design = whole.objective, whole.design
        self.columns = design.T if isinstance(columns, slice) else _transposed(design, columns)
        self.l2, self.size, self.allowed, self.progress, self.gained = l2, size, allowed, progress, 0.0
        assert objective.row_loss.curvature is not None
        # Without L1, the model of squared loss is J itself, and a next step would only have to start again.
        self.is_exact = objective.row_loss.is_quadratic and isinstance(columns, slice)
        z = np.zeros((1, len(design)))
        if not objective.row_loss.is_quadratic:
            z = (at.astype(np.float32) @ self.columns).astype(float)
        # Single precision is very slow on numbers that have all but vanished.
        curvature = objective.row_loss.curvature(objective.y, z) + 1e-12
        share = weighted(np.ones(len(design)), objective.row_weights) / len(design)
        self.own = self.diagonal = (curvature * share).astype(np.float32)
        self.shared = np.zeros_like(self.own)
        if len(at) > 1:
            self.likeliest = z.argmax(axis=0) * len(design) + np.arange(len(design))
            self.shared = (curvature * np.sqrt(share)).astype(np.float32)
            self.diagonal = (curvature * np.abs(1 - curvature) * share).astype(np.float32)
        # This would be the whole Hessian if the columns were uncorrelated.
        self.scale = self.diagonal.sum(axis=1)[:, None] * whole.variance[columns] + l2 + 1e-300

    def times(self, v: np.ndarray) -> np.ndarray:
        self.allowed -= 1
        self.progress.report(0.0)
        unit = np.abs(v).max() or 1.0
        change = (v / unit).astype(np.float32) @ self.columns
        if len(v) > 1:  # Softmax ignores this shift, without which a confident row's slopes would cancel.
            change -= change.take(self.likeliest)
        slopes = self.own * change
        if len(v) > 1:
            slopes -= self.shared * np.einsum("ci,ci->i", self.shared, change)
        return (slopes @ self.columns.T) * np.float64(unit) + self.l2 * v

    def preconditioned(self, residual: np.ndarray, is_free: np.ndarray | None) -> np.ndarray:
        step = residual / self.scale
        if is_free is not None:
            return step * is_free
        # Without L1, softmax's optimum has no shift that is common to all classes, so no step needs one.
        return step if len(step) == 1 else step - step.sum(axis=0) / (1 / self.scale).sum(axis=0) / self.scale

    def is_negligible(self, gain: float) -> bool:
        """Return whether to leave such a gain to the next step. Near the optimum, steps are more exact."""
        if self.is_exact:
            return not gain > max(FINEST * self.gained, 1e-21 * self.size)
        share = min(ROUGHEST, max(math.sqrt(abs(self.gained) / self.size), 1e-4))
        return not gain > min(max(share * self.gained, 1e-14 * self.size), ROUGHEST * self.gained)

    def step_against(self, gradient: np.ndarray, is_free: np.ndarray | None) -> np.ndarray:
        """Solve H·step = −gradient for the parameters that are free, or for all, by conjugate gradients."""
        step, residual = np.zeros_like(gradient), -gradient
        direction = self.preconditioned(residual, is_free)
        length, count = np.vdot(residual, direction), 0
        while length > 0 and self.allowed > 0:
            bent = self.times(direction)
            if not (curvature := np.vdot(direction, bent)) > 0:
                self.allowed *= count > 0
                break
            step += length / curvature * direction
            residual -= length / curvature * bent
            gain, count = length**2 / curvature / 2, count + 1
            self.gained += gain
            # With L1 the signs may yet change, and with them the problem.
            if self.is_negligible(gain * math.sqrt(count)) or (
                is_free is not None and count == _ON_ONE_SUPPORT
            ):
                break
            downhill = self.preconditioned(residual, is_free)
            length, last = np.vdot(residual, downhill), length
            direction = downhill + length / last * direction
        return step

    def sparse_minimum(self, at: np.ndarray, gradient: np.ndarray, l1: np.ndarray) -> np.ndarray:
        x, slope = at.copy(), gradient
        curvature = self.diagonal @ np.square(self.columns).T + self.l2
        changes = np.empty((len(at) + 1, self.own.shape[1]), np.float32)

        def gain_from(step: np.ndarray, bent: np.ndarray) -> float:
            return np.vdot(l1, np.abs(x) - np.abs(x + step)) - np.vdot(slope + bent / 2, step)

        while self.allowed > 0:
            before, swept = self.gained, x.copy()
            changes[:] = 0
            _sweep(self.columns, self.own, self.shared, curvature, slope, l1, self.l2, x, swept, changes)
            bent = self.times(swept - x)
            self.allowed -= 2
            self.gained = kept = before + gain_from(swept - x, bent)
            x, slope = swept, slope + bent

            step = self.step_against(slope + l1 * np.sign(x), (x != 0) | (l1 == 0))
            self.gained = kept
            for length in (1.0, 0.3, 0.1, 0.01):  # A weight that would change sign stops at zero.
                stopped = np.where((l1 > 0) & (x * (x + length * step) < 0), -x, length * step)
                if (gain := gain_from(stopped, bent := self.times(stopped))) > 0:
                    x, slope, self.gained = x + stopped, slope + bent, kept + gain
                    break
            if self.is_negligible((self.gained - before) / 4):
                break
        return x


def _transposed(design: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Return each of these columns in one piece. Blocks of rows stay in the cache, unlike the whole."""
    taken = np.empty((len(columns), len(design)), design.dtype)
    for rows in blocks(len(design), design.shape[1], 60_000):
        taken[:, rows] = design[rows].T[columns]
    return taken


@kernel
def _sweep(
    columns: np.ndarray,
    own: np.ndarray,
    shared: np.ndarray,
    curvature: np.ndarray,
    slope: np.ndarray,
    l1: np.ndarray,
    l2: np.ndarray,
    start: np.ndarray,
    x: np.ndarray,
    changes: np.ndarray,
) -> None:
    """Minimise the model along each parameter in turn, by soft thresholding, a few times over.

    `changes` has how far each row's slopes have moved: a line for each score, and one for what they share.
    """
    common = changes[len(x)]
    sharing = len(common) if len(x) > 1 else 0  # rows, of which a single score has none
    for _ in range(3):
        for c in range(len(x)):
            mine, ours, change = own[c], shared[c], changes[c]
            for j in range(len(columns)):
                if curvature[c, j] <= 0 or (start[c, j] == 0 and abs(slope[c, j]) <= l1[c, j]):
                    continue
                column, total = columns[j], np.float32(0)
                for i in range(len(column)):
                    total += column[i] * change[i]
                for i in range(sharing):
                    total -= column[i] * ours[i] * common[i]
                free = x[c, j] - (slope[c, j] + total + l2[c, j] * (x[c, j] - start[c, j])) / curvature[c, j]
                new = math.copysign(max(abs(free) - l1[c, j] / curvature[c, j], 0.0), free) + 0.0
                step, x[c, j] = np.float32(new - x[c, j]), new
                if step:
                    for i in range(len(column)):
                        change[i] += step * mine[i] * column[i]
                    for i in range(sharing):
                        common[i] += step * ours[i] * column[i]
