"""The minimum of a quadratic plus an L1 penalty: the inner problem of Newton's method.

An active-set method. With the signs of the nonzero weights fixed the penalty is linear, and one Cholesky
solve finds the minimum. A weight that would change sign on the way stops at exactly zero and leaves; the
zero weight that most wants to move then joins. Unlike coordinate descent it takes no longer on nearly
collinear columns, such as high powers.
"""

import math

import numpy as np
from scipy.linalg import lapack

from core.solvers.compiling import inner, kernel
from core.solvers.descent.loop import add_multiple, dot
from core.support.progress import Progress

DAMPING = 1e-14  # of the diagonal: keeps a singular matrix solvable
_WORK_PER_PIECE = 100_000_000  # multiplications between two chances to report progress
_MOST_SWEEPS = 20
LAPACK_FROM = 60  # parameters: from here LAPACK factors a matrix faster than the row-by-row kernel


class Quadratic:
    """A Hessian, with the Cholesky factor of its active part, which one call leaves ready for the next."""

    def __init__(self, hessian: np.ndarray) -> None:
        self.hessian, self.factor, self.factored = hessian, np.empty(hessian.shape), 0
        self.active, self.scratch = np.empty(len(hessian), np.int64), np.empty((5, len(hessian)))

    def set_diagonal(self, diagonal: np.ndarray) -> None:
        self.hessian.ravel()[:: len(diagonal) + 1], self.factored = diagonal, 0

    def minimise(
        self, gradient: np.ndarray, at: np.ndarray, l1: np.ndarray, progress: Progress | None = None
    ) -> np.ndarray:
        """Return the x that minimises gradient·s + ½ sᵀ·hessian·s + Σ l1_j·|x_j|, where s = x − at."""
        x, self.scratch[0] = at.flatten(), gradient.ravel()
        if not self.factored and len(x) > LAPACK_FROM:
            if l1.any():
                _guess_signs(self.hessian, x, l1.ravel(), self.scratch[0])
            self._factor_at_once(np.flatnonzero((x != 0) | (l1.ravel() == 0)))
        piece = max(_WORK_PER_PIECE // len(x) ** 2, 20) if len(x) else 20
        for done in range(0, 20 * len(x) + 20, piece):
            if done and progress:
                progress.report(0.0)
            changes = min(piece, 20 * len(x) + 20 - done)
            self.factored, is_done = _active_set(
                self.hessian, x, l1.ravel(), self.active, self.factor, self.factored, self.scratch, changes
            )
            if is_done:
                break
        return x.reshape(at.shape)

    def _factor_at_once(self, active: np.ndarray) -> None:
        if not (count := len(active)):
            return
        part = (
            self.hessian.copy() if count == len(self.hessian) else self.hessian[active].take(active, axis=1)
        )
        part.ravel()[:: count + 1] *= 1 + DAMPING
        upper, is_singular = lapack.dpotrf(part.T, clean=False, overwrite_a=True)
        if not is_singular:  # The kernel copes with a matrix that is singular to rounding.
            self.factor[:count, :count], self.active[:count], self.factored = upper.T, active, count


@kernel
def _guess_signs(hessian: np.ndarray, x: np.ndarray, l1: np.ndarray, gradient: np.ndarray) -> None:
    """Take sweeps of coordinate descent while they change signs. Each costs as much as one joining."""
    for _ in range(_MOST_SWEEPS):
        changes = 0
        for j in range(len(x)):
            if hessian[j, j] > 0:
                free = x[j] - gradient[j] / hessian[j, j]
                new = math.copysign(max(abs(free) - l1[j] * (1 + 1e-10) / hessian[j, j], 0.0), free) + 0.0
                if new != x[j]:
                    changes += np.sign(new) != np.sign(x[j])
                    add_multiple(gradient, new - x[j], hessian[j])
                    x[j] = new
        if not changes:
            return


@kernel
def _active_set(
    hessian: np.ndarray,
    x: np.ndarray,
    l1: np.ndarray,
    active: np.ndarray,
    factor: np.ndarray,
    factored: int,
    scratch: np.ndarray,
    changes: int,
) -> tuple[int, bool]:
    """Move x towards the minimum, with at most so many changes of the active set.

    Return how many of `active` the factor then covers, and whether x has arrived.
    """
    gradient, step, sign = scratch[0], scratch[1], scratch[2]
    for j in range(len(x)):
        sign[j] = 1.0 if x[j] > 0 else -1.0 if x[j] < 0 else 0.0
        step[j] = x[j] != 0 or l1[j] == 0  # For now, this marks the weights that have yet to be listed.
    count = 0
    while count < factored and step[active[count]]:
        step[active[count]] = 0
        count += 1
    factored = count
    for j in range(len(x)):
        if step[j]:
            active[count] = j
            count += 1

    for _ in range(changes):
        for a in range(factored, count):
            _extend_cholesky(factor, hessian, active, a)
        factored = count
        for a in range(count):
            j = active[a]
            step[a] = (-gradient[j] - l1[j] * sign[j] - dot(factor[a, :a], step)) / factor[a, a]
        for a in range(count - 1, -1, -1):
            step[a] /= factor[a, a]
            add_multiple(step, -step[a], factor[a, :a])

        length, leaving = 1.0, -1
        for a in range(count):
            j = active[a]
            if l1[j] > 0 and sign[j] * (x[j] + length * step[a]) < 0:
                length, leaving = -x[j] / step[a], a
        for a in range(count):
            x[active[a]] += length * step[a]
            add_multiple(gradient, length * step[a], hessian[active[a]])

        if leaving >= 0:
            x[active[leaving]] = sign[active[leaving]] = 0.0
            if length == 0 and leaving == count - 1:  # Only rounding had made the newcomer want to move.
                return leaving, True
            _shrink_cholesky(factor, active, count, leaving, scratch[3], scratch[4])
            factored = count = count - 1
            continue

        joining, largest_gain = -1, 0.0
        for j in range(len(x)):
            excess = abs(gradient[j]) - l1[j] * (1 + 1e-10)
            if sign[j] == 0 and l1[j] > 0 and excess > 0 and excess * excess > largest_gain * hessian[j, j]:
                joining = j
                largest_gain = excess * excess / hessian[j, j] * (1 + 1e-9)  # Ties go to the first.
        if joining < 0:
            return factored, True
        active[count], sign[joining] = joining, -1.0 if gradient[joining] > 0 else 1.0
        count += 1
    return factored, False


@inner
def _extend_cholesky(factor: np.ndarray, hessian: np.ndarray, active: np.ndarray, a: int) -> None:
    """Compute row a of the lower triangle L for which LLᵀ is the Hessian of the active weights."""
    row, j = factor[a], active[a]
    for b in range(a):
        row[b] = (hessian[j, active[b]] - dot(factor[b, :b], row)) / factor[b, b]
    damping = DAMPING * hessian[j, j] + 1e-300
    row[a] = math.sqrt(abs(hessian[j, j] - dot(row[:a], row)) + damping)


@inner
def _shrink_cholesky(
    factor: np.ndarray, active: np.ndarray, count: int, leaving: int, cos: np.ndarray, sin: np.ndarray
) -> None:
    """Drop one weight. The later rows move up, and rotations of the columns make them triangular again."""
    for a in range(leaving, count - 1):
        active[a], row, old = active[a + 1], factor[a], factor[a + 1]
        for b in range(leaving):
            row[b] = old[b]
        carried = old[leaving]
        for b in range(leaving, a):
            row[b] = cos[b] * carried + sin[b] * old[b + 1]
            carried = cos[b] * old[b + 1] - sin[b] * carried
        row[a] = math.sqrt(carried * carried + old[a + 1] * old[a + 1])
        cos[a], sin[a] = carried / row[a], old[a + 1] / row[a]
