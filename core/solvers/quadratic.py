"""The minimum of a quadratic plus an L1 penalty: the inner problem of Newton's method.

An active-set method. With the signs of the nonzero weights fixed the penalty is linear, and one Cholesky
solve finds the minimum. A weight that would change sign on the way stops at exactly zero and leaves; the
zero weight that most wants to move then joins. Unlike coordinate descent it takes no longer on nearly
collinear columns, such as high powers.
"""

import math

import numpy as np

from core.compiling import inner, kernel
from core.solvers.loop import add_multiple, dot

DAMPING = 1e-14  # of the diagonal: keeps a singular matrix solvable


def minimise_quadratic(
    hessian: np.ndarray, gradient: np.ndarray, at: np.ndarray, l1: np.ndarray
) -> np.ndarray:
    """The x that minimises gradient·s + ½ sᵀ·hessian·s + Σ l1_j·|x_j|, where s = x − at."""
    size, x = len(at), at.copy()
    scratch = np.empty((size + 1, size))
    _active_set(
        hessian, gradient.copy(), x, l1, np.sign(x), np.empty(size, np.int64), scratch[1:], scratch[0]
    )
    return x


@kernel
def _active_set(
    hessian: np.ndarray,
    gradient: np.ndarray,
    x: np.ndarray,
    l1: np.ndarray,
    sign: np.ndarray,
    active: np.ndarray,
    factor: np.ndarray,
    step: np.ndarray,
) -> None:
    count = factored = 0
    for j in range(len(x)):
        if x[j] != 0 or l1[j] == 0:
            active[count] = j
            count += 1
    for _ in range(20 * len(x) + 20):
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
                return
            count, factored = count - 1, leaving
            for a in range(leaving, count):
                active[a] = active[a + 1]
            continue

        joining, largest_gain = -1, 0.0
        for j in range(len(x)):
            excess = abs(gradient[j]) - l1[j] * (1 + 1e-10)
            if sign[j] == 0 and l1[j] > 0 and excess > 0 and excess * excess > largest_gain * hessian[j, j]:
                joining, largest_gain = (
                    j,
                    excess * excess / hessian[j, j] * (1 + 1e-9),
                )  # Ties go to the first.
        if joining < 0:
            return
        active[count], sign[joining] = joining, -1.0 if gradient[joining] > 0 else 1.0
        count += 1


@inner
def _extend_cholesky(factor: np.ndarray, hessian: np.ndarray, active: np.ndarray, a: int) -> None:
    """Row a of the lower triangle L for which LLᵀ is the Hessian of the active weights."""
    row, j = factor[a], active[a]
    for b in range(a):
        row[b] = (hessian[j, active[b]] - dot(factor[b, :b], row)) / factor[b, b]
    damping = DAMPING * hessian[j, j] + 1e-300
    row[a] = math.sqrt(abs(hessian[j, j] - dot(row[:a], row)) + damping)
