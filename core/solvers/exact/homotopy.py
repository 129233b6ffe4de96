"""Optima along a falling list of strengths, each found from the one before."""

from dataclasses import replace

import numpy as np

from core.objective import Objective
from core.preparation.scaling import centre
from core.solvers.exact import plan
from core.solvers.exact.basis import Bases
from core.solvers.exact.least_squares import by_gram
from core.solvers.exact.newton import Newton
from core.solvers.exact.optimum import solve
from core.solvers.exact.piecewise import piecewise_linear, subgradient_without_weights
from core.solvers.trace import Status, Trace, trace_of_passes
from core.support.progress import Progress
from core.weighting import root_weighted


def strength_range(unit: Objective) -> tuple[float, float]:
    """Return the strongest and weakest strengths of a default path. `unit` is the objective at strength 1."""
    rows, loss = len(unit.y), unit.row_loss
    if unit.l1:  # A weight stays at zero while the penalty outweighs its gradient.
        gradient = subgradient_without_weights(unit) if loss.corner else unit.gradient(unit.intercept_only())
        strongest = np.abs(gradient * unit.penalised).max() / unit.l1 or 1.0
        return strongest, strongest * (1e-3 if rows > unit.weight_count else 1e-2)
    # L2 shrinks a direction of curvature h by h / (h + strength), so the path must span the curvatures.
    _, centred, spread = centre(unit.features, unit.fit_intercept, unit.row_weights)
    centred = root_weighted(centred, unit.row_weights)
    if not spread.any():
        return 1.0, 1e-3
    variances = np.linalg.eigvalsh(centred.T @ centred if rows > len(spread) else centred @ centred.T) / rows
    least = variances[variances > 1e-14 * variances[-1]][0]
    least = max(least, 1e-6 * spread[spread > 0].min() ** 2)
    curvature = (unit.mean(unit.y) or 1.0) if unit.row_loss.is_exponential else unit.row_loss.max_curvature
    if loss.corner:  # It has none, but its slope changes by about 1 over the distance between corners.
        corners = loss.corner(unit.y).score
        curvature = 1 / (unit.mean(np.abs(corners - unit.mean(corners))) or 1.0)
    # A classifier's curvature falls as its fit improves.
    depth = 1e-2 if unit.row_loss.is_quadratic else 1e-4
    return 100 * curvature * variances[-1], depth * curvature * least


def follow(unit: Objective, strengths: np.ndarray, progress: Progress, bases: Bases) -> Trace:
    """Solve at each strength, with a frame for each.

    The status is that of the last, unless one failed to converge.
    """
    basis = bases.of(unit)
    easier = basis.express(unit)
    smooth = by_gram if plan.suits_gram(easier, len(strengths)) else _by_newton
    method = _one_by_one if unit.row_loss.corner else smooth
    found, converged = method(easier, strengths[strengths > 0], progress)
    path = list(unit.centred(basis.restore(np.array(found)))[1:])
    status: Status | None = "converged" if converged else "unfinished"
    if len(path) < len(strengths):
        flat = solve(replace(unit, l1=0.0, l2=0.0), progress.share(len(path), len(strengths)))
        path += [flat.parameters[-1]] * (len(strengths) - len(path))
        status = flat.status if converged else status
    return trace_of_passes(path, len(unit.y), status)


def _one_by_one(unit: Objective, strengths: np.ndarray, progress: Progress) -> tuple[list[np.ndarray], bool]:
    """Solve at each strength separately. An interior-point method gains nothing from the optimum before."""
    found, converged = [np.zeros(unit.shape)], True
    for index, strength in enumerate(strengths.tolist()):
        objective = replace(unit, l1=strength * unit.l1, l2=strength * unit.l2)
        parameters, is_done = piecewise_linear(objective, progress.share(index, len(strengths)))
        found.append(parameters)
        converged &= is_done
    return found, converged


def _by_newton(unit: Objective, strengths: np.ndarray, progress: Progress) -> tuple[list[np.ndarray], bool]:
    newton, found, converged = (
        Newton(unit, 2 * plan.HESSIAN_SAMPLE, "as planned"),
        [unit.intercept_only()],
        True,
    )
    logs = np.log(strengths).tolist()
    for index, strength in enumerate(strengths.tolist()):
        guess = found[-1]
        if index >= 2 and logs[index - 1] < logs[index - 2]:  # Carry on as the path was going.
            stride = (logs[index] - logs[index - 1]) / (logs[index - 1] - logs[index - 2])
            guess = guess + min(stride, 2.0) * (guess - found[-2])
            if unit.l1:
                guess *= guess * found[-1] > 0
        penalty = (strength * unit.l1, strength * unit.l2)
        iterates = newton.minimise(guess, penalty, progress.share(index, len(strengths)))
        found.append(iterates.parameters[-1])
        converged &= iterates.converged
    return found, converged
