"""The optimum of absolute error under any prior, by a primal-dual interior-point method.

The L1 penalty is absolute error too, on one extra row for each weight. Each residual is split into its
parts above and below zero. Its multiplier u lies between −1 and 1, and the products above·(1 − u) and
below·(1 + u), whose sum bounds the distance from the optimum, are driven to zero together.
"""

import numpy as np

from core.objective import Objective, mean_hessian
from core.solvers.exact.interior import step_to_boundary
from core.solvers.exact.quadratic import Quadratic
from core.support.progress import Progress

ITERATIONS = 100
TOLERANCE = 1e-14  # of the residuals' size at the start


def least_absolute(objective: Objective, progress: Progress) -> tuple[np.ndarray, bool]:
    """The parameters, and whether they converged."""
    rows, width = objective.design.shape
    extra = objective.weight_count if objective.l1 else 0
    level = float(np.median(objective.y)) if objective.fit_intercept else 0.0
    size = float(np.abs(objective.y - level).mean())
    x, converged = np.zeros(width), True
    if size:
        # No multiplier can exceed Σ|x|, so any larger penalty gives the same zero, but with more rounding.
        pull = np.minimum(rows * objective.l1, 2 * np.abs(objective.design[:, :extra]).sum(axis=0) + 1e-100)
        A = np.vstack([objective.design, pull[:, None] * np.eye(extra, width)])
        b = np.append((objective.y - level) / size, np.zeros(extra))
        x, slack, converged = _interior_point(
            A, b, rows * objective.l2 * size * objective.penalised, progress
        )
        # Of a residual and its multiplier's distance from ±1, one vanishes at the optimum. This says which.
        reach = np.abs(objective.design[:, :extra]).mean(axis=0)
        # A penalty that is faint beside its column leaves the multiplier undecided, so that counts for less.
        x[:extra][slack[rows:] * np.minimum(pull, reach) >= np.abs(x[:extra]) * reach * reach] = 0.0
    return size * x + level * (1 - objective.penalised), converged


def _interior_point(
    A: np.ndarray, b: np.ndarray, ridge: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Minimise Σ|b − Ax| + ½ Σ ridge·x², with Mehrotra's predictor and corrector."""
    side = np.array([[1.0], [-1.0]])
    x = zero = np.zeros(A.shape[1])
    parts = np.maximum(side * b, 0) + 1.0  # above and below
    room = np.ones_like(parts)  # 1 − u and 1 + u
    for iteration in range(ITERATIONS):
        progress.report(iteration / (iteration + 10))
        products = parts * room
        if (gap := products.mean()) < TOLERANCE:
            break
        weight = 1 / (parts / room).sum(axis=0)
        normal = Quadratic(len(b) * mean_hessian(A, weight) + np.diag(ridge))
        misfit, u = b - A @ x - parts[0] + parts[1], (room[1] - room[0]) / 2
        wanted = -products
        for correcting in (False, True):
            push = weight * (misfit - (side * wanted / room).sum(axis=0))
            x_step = normal.minimise(ridge * x - (u + push) @ A, zero, zero)
            room_step = -side * (push - weight * (A @ x_step))
            parts_step = (wanted - parts * room_step) / room
            length = step_to_boundary((room, room_step), (parts, parts_step))
            new_parts, new_room = parts + length * parts_step, room + length * room_step
            if not correcting:
                wanted = gap * ((new_parts * new_room).mean() / gap) ** 3 - products - parts_step * room_step
        x, parts, room = x + length * x_step, new_parts, new_room
    return x, room.min(axis=0), bool(gap < TOLERANCE)
