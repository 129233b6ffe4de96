"""Optima along a falling list of strengths, each found from the one before."""

from dataclasses import replace

import numpy as np

from core import losses
from core.objective import Objective
from core.progress import Progress
from core.scaling import centre
from core.solvers.basis import convenient
from core.solvers.exact import intercept_only, solve
from core.solvers.newton import newton
from core.solvers.trace import Trace, trace_of_passes


def strength_range(unit: Objective) -> tuple[float, float]:
    """The strongest and weakest strengths worth seeing. `unit` is the objective at strength 1."""
    rows, null = len(unit.y), intercept_only(unit)
    if unit.l1:  # A weight stays at zero while the penalty outweighs its gradient.
        strongest = np.abs(unit.gradient(null) * unit.penalised).max() / unit.l1 or 1.0
        return strongest, strongest * (1e-3 if rows > unit.weight_count else 1e-2)
    # L2 shrinks a direction of curvature h by h / (h + strength), so the path must span the curvatures.
    _, centred, spread = centre(unit.design[:, : unit.weight_count], unit.fit_intercept)
    if not spread.any():
        return 1.0, 1e-3
    variances = np.linalg.eigvalsh(centred.T @ centred if rows > len(spread) else centred @ centred.T) / rows
    least = variances[variances > 1e-14 * variances[-1]][0]
    least = max(least, 1e-6 * spread[spread > 0].min() ** 2)
    curvature = (unit.y.mean() or 1.0) if unit.row_loss == losses.POISSON else unit.row_loss.max_curvature
    # A classifier's curvature falls as its fit improves.
    depth = 1e-2 if unit.row_loss == losses.SQUARED else 1e-4
    return 100 * curvature * variances[-1], depth * curvature * least


def follow(unit: Objective, strengths: np.ndarray, progress: Progress) -> Trace:
    """A frame for each strength. The status is that of the last, unless one failed to converge."""
    basis = convenient(unit)
    easier = basis.express(unit)
    found, converged = [intercept_only(easier)], True
    for index, strength in enumerate(strengths[strengths > 0]):
        objective = replace(easier, l1=strength * unit.l1, l2=strength * unit.l2)
        iterates = newton(objective, found[-1], progress.share(index, len(strengths)))
        found.append(iterates.parameters[-1])
        converged &= iterates.converged
    path = list(unit.centred(basis.restore(np.array(found)))[1:])
    status = "converged" if converged else "unfinished"
    if len(path) < len(strengths):
        flat = solve(replace(unit, l1=0.0, l2=0.0), progress.share(len(path), len(strengths)))
        path += [flat.parameters[-1]] * (len(strengths) - len(path))
        status = flat.status if converged else status
    return trace_of_passes(path, len(unit.y), status)
