"""Whether the loss can fall for ever, so that a flat prior has no optimum.

It can when some direction v makes no row worse and some row better: Av ≥ 0 and Av ≠ 0, where A has a row for
each margin that must not shrink. By Stiemke's lemma there is no such v exactly when some λ ≥ 1 has Aᵀλ = 0.
On whitened features the shortest Aᵀλ is either 0 or at least √n, so rounding cannot blur the answer.
"""

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import nnls
from scipy.sparse.linalg import LinearOperator, lsqr

from core.objective import Objective
from core.solvers.exact import plan
from core.solvers.exact.curvature import pin_shift
from core.solvers.exact.newton import TOLERANCE
from core.support.progress import Progress
from core.weighting import weighted

_VANISHED = 1e-4  # a slope this small may belong to a margin that grows for ever
SLACK = 1e-9  # A row on the boundary may be wrong by this share of the mean margin.


def is_separable(
    objective: Objective, fitted: np.ndarray, converged: bool, progress: Progress
) -> bool | None:
    """Return whether the loss has no optimum, or None if the problem is too large to tell.

    The objective is unpenalised and whitened, and `fitted` is where Newton's method stopped.
    """
    design = objective.design
    if not design.size:
        return False
    if _has_every_row_right(objective, fitted):
        return True
    if _is_balanced(objective, fitted):
        return False
    size = objective.penalised.size
    if (size > plan.WIDE or plan.is_costly(objective)) and _has_part_that_runs_away(
        objective, fitted, progress
    ):
        return True
    if converged and size <= plan.MOST_FOR_CURVATURE_PROOF and _curves_upwards(objective, fitted):
        return False
    if objective.score_count > 1 and size > plan.MOST_FOR_LAST_PROOF:
        return None

    row, contrast = _margins(objective)

    def margins_of(v: np.ndarray) -> np.ndarray:
        return np.einsum("ic,ic->i", contrast, (design @ v.reshape(-1, design.shape[1]).T)[row])

    by_row = np.zeros((len(design), contrast.shape[1]))
    np.add.at(by_row, row, contrast)
    total, margins = (by_row.T @ design).ravel(), margins_of(fitted)
    slack = SLACK * total / len(row)
    # Only the tightest margins matter. Start from those, and add any that the answer breaks.
    batch = 4 * len(total)
    chosen = np.argsort(margins)[:batch]
    while True:
        progress.report(1.0)
        A = (contrast[chosen, :, None] * design[row[chosen], None, :]).reshape(len(chosen), -1) + slack
        extra, length = nnls(A.T, -total, maxiter=30 * len(chosen))
        if length < 0.5 * np.sqrt(len(design)):
            return False
        direction = total + extra @ A
        margins = margins_of(direction) + slack @ direction
        margins[chosen] = np.inf
        broken = np.flatnonzero(margins < 0)
        if not len(broken):
            return True
        chosen = np.append(chosen, broken[np.argsort(margins[broken])[: max(batch, len(chosen) // 2)]])


def _margins(objective: Objective) -> tuple[np.ndarray, np.ndarray]:
    """Return each margin as a row of the data and the combination of that row's scores that must not fall."""
    y, rows = objective.y, np.arange(len(objective.y))
    if objective.row_loss.separates == "zero counts":
        # A count of 0 gains from a lower score. Others must keep theirs.
        return np.append(rows, rows[y > 0]), np.append(-np.ones(len(y)), np.ones((y > 0).sum()))[:, None]
    if objective.score_count == 1:
        return rows, (2 * y - 1)[:, None]
    unit = np.eye(objective.score_count)
    row, rival = np.nonzero(y[:, None] != np.arange(objective.score_count))
    return row, unit[y[row].astype(np.intp)] - unit[rival]


def _margins_by_score(objective: Objective, v: np.ndarray) -> np.ndarray:
    """Return Av in the shape of the scores. Softmax has a 0 for each row's own class."""
    z, y = v @ objective.design.T, objective.y
    if objective.score_count > 1:
        return z[y.astype(np.intp), np.arange(len(y))] - z
    return -z if objective.row_loss.separates == "zero counts" else (2 * y - 1) * z


def _has_every_row_right(objective: Objective, fitted: np.ndarray) -> bool:
    if objective.row_loss.separates == "zero counts" and objective.y.any():
        return False
    own = len(objective.y) * (objective.score_count > 1)
    return bool(np.count_nonzero(~(_margins_by_score(objective, fitted) > 1e-3)) == own)


@np.errstate(over="ignore")
def _has_part_that_runs_away(objective: Objective, fitted: np.ndarray, progress: Progress) -> bool:
    """Return whether the fit separates, once the part of it is taken off that the unsettled margins need."""
    design, y, shape = objective.design, objective.y, objective.shape
    slopes = np.abs(objective.row_loss.slope(y, fitted @ design.T))
    is_own = y == np.arange(objective.score_count)[:, None]
    is_held = (slopes > _VANISHED) | (objective.row_loss.separates == "zero counts") & (y > 0)

    def held_margins(v: np.ndarray) -> np.ndarray:
        progress.report(0.0)
        return (_margins_by_score(objective, v.reshape(shape)) * is_held).ravel()

    def transposed(margins: np.ndarray) -> np.ndarray:
        held = margins.reshape(slopes.shape) * is_held
        if objective.score_count > 1:
            return ((is_own * held.sum(axis=0) - held) @ design).ravel()
        return (-held if objective.row_loss.separates == "zero counts" else (2 * y - 1) * held) @ design

    A = LinearOperator((slopes.size, fitted.size), held_margins, transposed, dtype=float)
    needed = lsqr(A, held_margins(fitted), atol=1e-15, btol=1e-15, conlim=0, iter_lim=plan.MOST_PRODUCTS)[0]
    margins = _margins_by_score(objective, fitted - needed.reshape(shape))
    wrong = max(-margins.min(), np.abs(margins * is_held).max())
    return bool(margins.max() > 1 and wrong <= SLACK * margins.mean())


@np.errstate(over="ignore", invalid="ignore")
def _is_balanced(objective: Objective, fitted: np.ndarray) -> bool:
    """Return whether the fit's own slopes are such a λ: all clearly positive, with a gradient of nearly 0."""
    slopes = np.abs(objective.row_loss.slope(objective.y, fitted @ objective.design.T))
    slopes = weighted(slopes, objective.row_weights)
    if objective.row_loss.separates == "zero counts":
        slopes = slopes[objective.y == 0]
    least = slopes.min(initial=np.inf)
    return bool(np.linalg.norm(objective.gradient(fitted)) + 1e-13 < 0.25 * least / np.sqrt(len(objective.y)))


def _curves_upwards(objective: Objective, fitted: np.ndarray) -> bool:
    """Return whether the Hessian is clearly positive definite, which rules out separation.

    Along a separating direction, Newton can only have stopped once the curvature had all but vanished.
    """
    hessian = objective.hessian(fitted)
    if objective.score_count > 1:
        pin_shift(hessian, objective.shift_is_free)
    longest = np.einsum("ij,ij->i", objective.design, objective.design).max()
    vanished = 1e3 * TOLERANCE * longest * max(1.0, abs(objective.floor), float(objective.y.max()))
    hessian.ravel()[:: len(hessian) + 1] -= vanished
    return not lapack.dpotrf(hessian.T, overwrite_a=True)[1]
