"""The optimum of a loss with a corner, such as absolute error or the hinge, under any prior.

This is a primal-dual interior-point method. A row's residual, from its score to its corner, is split into
its parts above and below zero, and each part has a cost. The L1 penalty has a corner too, so it is one extra
row for each weight. A row's multiplier u lies between the two costs, and the products above·(cost − u) and
below·(cost + u), whose sum bounds the distance from the optimum, are driven to zero together.
"""

from dataclasses import replace

import numpy as np

from core.objective import Objective, mean_hessian
from core.solvers.exact import plan
from core.solvers.exact.basis import convenient
from core.solvers.exact.gram import quick_gram
from core.solvers.exact.interior import step_to_boundary
from core.solvers.exact.quadratic import Quadratic
from core.support.progress import Progress
from core.weighting import lightest, weighted

ITERATIONS = 300
TOLERANCE = 1e-14  # of the residuals' size at the start


def piecewise_linear(objective: Objective, progress: Progress) -> tuple[np.ndarray, bool]:
    """Return the parameters, and whether they converged."""
    rows, count = len(objective.y), objective.weight_count
    if not plan.suits_some_columns(objective):
        return _on_all_columns(objective, progress)[:2]
    # L1 keeps about as many weights as there are rows, at most. A column joins if it pulls harder than L1.
    pulls, chosen = (
        np.abs(subgradient_without_weights(objective)),
        np.arange(count, count + objective.fit_intercept),
    )
    while True:
        pulls[chosen] = -1
        strongest = np.argsort(-pulls, kind="stable")[:rows]
        chosen = np.union1d(
            chosen, strongest[pulls[strongest] > 0.8 * objective.l1 * (len(chosen) > 1) - 1e-300]
        )
        found, converged, slopes = _on_all_columns(
            replace(objective, design=objective.design[:, chosen]), progress
        )
        pulls = np.abs(slopes @ objective.design / rows)
        if not (np.delete(pulls, chosen) > objective.l1).any():
            parameters = np.zeros(objective.shape)
            parameters[chosen] = found
            return parameters, converged


def _on_all_columns(objective: Objective, progress: Progress) -> tuple[np.ndarray, bool, np.ndarray]:
    """Return the parameters, whether they converged, and each row's multiplier."""
    rows, width = objective.design.shape
    extra = objective.weight_count if objective.l1 else 0
    corners, costs = _pieces(objective)
    level = float(np.median(corners)) if objective.fit_intercept else 0.0
    size = float(np.abs(corners - level).mean())
    x, converged, u = np.zeros(width), True, np.zeros(rows)
    if size:
        # No multiplier can exceed Σ cost·|x|, so a larger penalty gives the same zero, with more rounding.
        most = costs.max(axis=0) @ np.abs(objective.design[:, :extra])
        pull = np.minimum(rows * objective.l1, 2 * most + 1e-100)
        A = np.vstack([objective.design, pull[:, None] * np.eye(extra, width)])
        b = np.append((corners - level) / size, np.zeros(extra))
        ridge = rows * objective.l2 * size * objective.penalised
        x, room, converged = _interior_point(A, b, np.hstack([costs, np.ones((2, extra))]), ridge, progress)
        slack, u = room.min(axis=0), costs[0] - room[0, :rows]
        # At the optimum, either a residual or its multiplier's room vanishes. This says which.
        reach = np.abs(objective.design[:, :extra]).mean(axis=0)
        # A penalty that is faint beside its column leaves the multiplier undecided, so that counts for less.
        x[:extra][slack[rows:] * np.minimum(pull, reach) >= np.abs(x[:extra]) * reach * reach] = 0.0
    return size * x + level * (1 - objective.penalised), converged, u


def costs_nothing(objective: Objective, parameters: np.ndarray) -> bool:
    """Return whether there is no prior and each row is on a flat piece, so that many fits are best."""
    has_flat_pieces = not _pieces(objective)[1].min(axis=0).any()
    return has_flat_pieces and not (objective.l1 or objective.l2 or objective.loss(parameters))


def of_least_norm(objective: Objective, found: np.ndarray, progress: Progress) -> np.ndarray:
    """Of all the parameters with no loss, such as `found`, return those with the shortest weights.

    For the hinge that is the widest margin. A row's multiplier is at most ‖w‖² there, so a ridge that is weak
    enough to leave every multiplier below its row's cost changes nothing but the choice among them.
    """
    for _ in range(2):  # The first answer sets a ridge that is no weaker than it needs to be.
        if not (length := float(np.square(found * objective.penalised).sum())):
            break
        held = replace(objective, l2=lightest(objective.row_weights) / (2 * len(objective.y) * length))
        basis = convenient(held)
        shorter, converged = piecewise_linear(basis.express(held), progress)
        found = basis.restore(shorter) if converged else found
    return found


def subgradient_without_weights(objective: Objective) -> np.ndarray:
    """Return a subgradient of the mean loss where the weights are zero and the intercept is at its best."""
    (corners, costs), z = _pieces(objective), 0.0
    if objective.fit_intercept:  # The summed slope rises at each corner, and the best is where it passes 0.
        order = np.argsort(corners)
        z = corners[order[np.argmax(costs.sum(axis=0)[order].cumsum() >= costs[0].sum())]]
    slopes, jumps = np.where(z > corners, costs[1], -costs[0]), costs.sum(axis=0) * (z == corners)
    if objective.fit_intercept:  # Rows at their corner may take any slope between their two.
        slopes -= jumps * slopes.sum() / jumps.sum()
    return slopes @ objective.design / len(slopes)


def _pieces(objective: Objective) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's corner, and its costs for a score that is too low and for one that is too high."""
    assert objective.row_loss.corner
    corners, left, right = objective.row_loss.corner(objective.y)
    return corners, weighted(np.array([left, right]), objective.row_weights)


def _interior_point(
    A: np.ndarray, b: np.ndarray, costs: np.ndarray, ridge: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Minimise the cost of b − Ax plus ½ Σ ridge·x², with Mehrotra's predictor and corrector."""
    side = np.array([[1.0], [-1.0]])
    x = zero = np.zeros(A.shape[1])
    parts = np.maximum(side * b, 0) + 1.0  # above and below
    room = np.ones_like(parts) * costs.mean(axis=0)  # cost − u and cost + u
    middle, may_cost_nothing = (costs[0] - costs[1]) / 2, not (ridge.any() or costs.min(axis=0).any())
    for iteration in range(ITERATIONS):
        progress.report(iteration / (iteration + 10))
        products = parts * room
        if (gap := products.mean()) < TOLERANCE:
            break
        # Where nothing costs anything, the optima reach to infinity, and the iterates would follow them.
        if may_cost_nothing and not (costs * np.maximum(side * (b - A @ x), 0)).any():
            return x, room, True
        weight = 1 / (parts / room).sum(axis=0)
        normal = Quadratic(len(b) * mean_hessian(A, weight, None, quick_gram) + np.diag(ridge))
        misfit, u = b - A @ x - parts[0] + parts[1], middle + (room[1] - room[0]) / 2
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
    return x, room, bool(gap < TOLERANCE)
