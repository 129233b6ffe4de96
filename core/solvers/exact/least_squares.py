"""Squared loss from the Gram matrix: the normal equations, solved in coordinates where they are safe."""

import numpy as np

from core.objective import Objective
from core.preparation.scaling import centre
from core.solvers.exact import plan
from core.solvers.exact.basis import Basis, convenient, inverse_root, whitened_rows, whitening
from core.solvers.exact.newton import Newton
from core.solvers.exact.quadratic import Quadratic
from core.support.progress import Progress
from core.weighting import root_weighted, weighted


def least_squares(objective: Objective) -> np.ndarray:
    """Minimise squared loss without an L1 term. Of many optima, return the one with the shortest weights."""
    design, y = objective.design, objective.y
    if plan.has_few_rows(objective) and (basis := _of_rows(objective)):
        return basis.restore(least_squares(basis.express(objective)))
    root = None
    if len(y) >= objective.weight_count or objective.l2:
        root = inverse_root(objective.gram + np.diag(objective.l2 * objective.penalised))
    if root is None:
        return _ill_conditioned(objective)
    parameters = root @ (weighted(y, objective.row_weights) @ design / len(y) @ root)
    if np.square(root).sum(axis=1) @ objective.gram.diagonal() > 100 * len(root) or len(y) < 10_000:
        parameters -= root @ (objective.gradient(parameters) @ root)  # Fit what rounding left over.
    return parameters


def _of_rows(objective: Objective) -> Basis | None:
    """Return a basis for the span of the rows, in which the shortest weights lie."""
    return convenient(objective) if objective.l2 else whitened_rows(objective)


def by_gram(unit: Objective, strengths: np.ndarray, progress: Progress) -> tuple[list[np.ndarray], bool]:
    """Solve at each strength of any prior. Return the intercept alone and then each optimum, and whether all
    converged.

    Squared loss is its own quadratic model, so XᵀX and one gradient are all it needs of the rows.
    """
    found = [null := unit.intercept_only()]
    errors = weighted((1 - unit.penalised) @ null - unit.y, unit.row_weights)
    gradient_at_null, model = errors @ unit.design / len(errors), Quadratic(unit.gram.copy())
    by_strength = np.outer(strengths, unit.penalised)
    l1, diagonals = unit.l1 * by_strength, unit.gram.diagonal() + unit.l2 * by_strength
    for index in range(len(strengths)):
        progress.report(index / len(strengths))
        if unit.l2:
            model.set_diagonal(diagonals[index])
        gradient = gradient_at_null + model.hessian @ (found[-1] - null)
        found.append(model.minimise(gradient, found[-1], l1[index]))
    used = np.flatnonzero(found[-1])
    if not (len(strengths) and len(used)) or inverse_root(model.hessian[used][:, used]) is not None:
        return found, True
    # XᵀX has lost half the digits, so ask the rows themselves about the most delicate point.
    penalty = (strengths[-1] * unit.l1, strengths[-1] * unit.l2)
    path, _, converged = Newton(unit).minimise(found[-1], penalty, progress.at(1), iterations=3)
    return [*found[:-1], path[-1]], converged


def _ill_conditioned(objective: Objective) -> np.ndarray:
    X, y, intercept = objective.features, objective.y, objective.fit_intercept
    mean, centred, spread = centre(X, intercept, objective.row_weights)
    # Ridge is least squares with one more row for each weight, which asks for that weight to be 0.
    extra = np.diag(np.sqrt(len(y) * objective.l2) * (spread > 0)) if objective.l2 else X[:0]
    stacked = np.vstack([root_weighted(centred, objective.row_weights), extra])
    transform = whitening(stacked, mean + objective.origin, np.sqrt(spread**2 + objective.l2 * (spread > 0)))
    features = stacked @ transform
    normal = features.T @ features
    weights, offset = np.zeros(X.shape[1]), 0.0
    for _ in range(2):  # The second round fits what rounding left over from the first.
        residual = y - offset - X @ weights
        level = objective.mean(residual) if intercept else 0.0
        misfit = root_weighted((residual - level)[:, None], objective.row_weights)
        change = transform @ np.linalg.solve(normal, np.append(misfit, -extra @ weights) @ features)
        weights, offset = weights + change, offset + level - mean @ change
    return np.append(weights, offset) if intercept else weights
