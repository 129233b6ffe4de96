"""The optimum itself, by the method that suits the loss, and Newton's steps towards it."""

from dataclasses import replace

import numpy as np

from core import losses
from core.objective import Objective
from core.solvers.exact.basis import convenient, shifted, whitened
from core.solvers.exact.curvature import is_costly, sampled
from core.solvers.exact.interior import approach
from core.solvers.exact.least_squares import least_squares
from core.solvers.exact.newton import Newton
from core.solvers.exact.piecewise import costs_nothing, of_least_norm, piecewise_linear
from core.solvers.exact.separation import is_separable
from core.solvers.trace import Status, Trace, trace_of_passes
from core.support.progress import Progress
from core.weighting import lightest

SEPARATED = 0.01  # A summed log loss below this puts every row on its own side with a probability of 99%.
HESSIAN_SAMPLE = 200  # rows for each column
PATIENCE = 12  # Newton iterations, which are enough unless the classes are nearly separable


def solve(objective: Objective, progress: Progress) -> Trace:
    """Find the optimum, and return two frames: zero, and the optimum.

    Where there is none, the last frame has finite weights well on the way to infinity.
    """
    status: Status = "converged"
    if objective.row_loss.is_quadratic and not objective.l1:
        answer = least_squares(objective)
    else:
        basis = convenient(objective)
        method = _unpenalised if _unbounded(objective) else _bounded
        found, status = method(basis.express(objective), progress)
        answer = objective.centred(basis.restore(found))
        if objective.row_loss.corner and costs_nothing(objective, answer):
            answer = of_least_norm(objective, answer, progress)
    return trace_of_passes([np.zeros(objective.shape), answer], len(objective.y), status)


def _bounded(objective: Objective, progress: Progress) -> tuple[np.ndarray, Status]:
    if objective.row_loss.corner:
        found, converged = piecewise_linear(objective, progress)
        return found, "converged" if converged else "unfinished"
    start, penalty, low_enough = (
        intercept_only(objective),
        (objective.l1, objective.l2),
        _low_enough(objective),
    )
    few = sampled(objective, HESSIAN_SAMPLE * objective.design.shape[1])
    if few is not objective:  # The early steps only need to point the right way.
        start = Newton(few, HESSIAN_SAMPLE // 8).minimise(start, penalty, Progress(), 4).parameters[-1]
    newton = Newton(objective, HESSIAN_SAMPLE if is_costly(objective) else None)
    path, _, converged = newton.minimise(start, penalty, progress, low_enough=low_enough)
    return path[-1], "separable" if low_enough > 0 else "converged" if converged else "unfinished"


def _unpenalised(objective: Objective, progress: Progress) -> tuple[np.ndarray, Status]:
    """Minimise a loss that may have no optimum, and test for separation. The features must be whitened."""
    low_enough, newton, overlap = _low_enough(objective), Newton(objective), False
    first, second, third, fourth = (progress.share(index, 4) for index in range(4))
    path, _, converged = newton.minimise(intercept_only(objective), (0, 0), first, PATIENCE, low_enough)
    if not converged:
        start = path[-1]
        if objective.row_loss.separates == "classes":
            # Logistic regression's optimum exists for the same data, and is near that of a loss like probit.
            loss = losses.LOGISTIC if objective.score_count == 1 else losses.SOFTMAX
            nearer, overlap = approach(replace(objective, row_loss=loss), low_enough, second)
            start = min(start, nearer, nearer / 1.7, key=objective.value)
        path, _, converged = newton.minimise(start, (0, 0), third, low_enough=low_enough)
    if not overlap and is_separable(objective, path[-1], converged, fourth):
        return path[-1], "separable"
    return path[-1], "converged" if converged else "unfinished"


def newton_steps(objective: Objective, start: np.ndarray, iterations: int, progress: Progress) -> Trace:
    """Run plain Newton's method, with a frame for each iteration."""
    if objective.l1 or objective.l2:
        basis = shifted(objective)
        first = 2 * start - basis.restore(start)  # A shift is undone by the opposite shift.
    else:
        basis = whitened(objective)
        first = np.zeros((*objective.shape[:-1], basis.design.shape[1]))
        if start.any():
            first = np.linalg.lstsq(basis.design, objective.design @ start.T)[0].T.copy()
    penalty, newton = (objective.l1, objective.l2), Newton(basis.express(objective))
    iterates = newton.minimise(first, penalty, progress, iterations, _low_enough(objective))
    path = basis.restore(np.array(iterates.parameters))
    if basis.transform is not None:
        path += start - path[0]  # Keep the part of the start that no score depends on.
    path[0] = start
    return trace_of_passes(objective.centred(path), len(objective.y), None, iterates.step_lengths)


def intercept_only(objective: Objective) -> np.ndarray:
    """Return the best parameters among those whose weights are all zero."""
    parameters, y, loss = np.zeros(objective.shape), objective.y, objective.row_loss
    if objective.fit_intercept and objective.score_count > 1:
        logs = np.log(np.bincount(y.astype(np.intp), objective.row_weights, objective.score_count))
        parameters[:, -1] = logs - logs.mean()
    elif objective.fit_intercept and y.any():
        parameters[-1] = loss.best_constant(objective.mean(y))
    return parameters


def _unbounded(objective: Objective) -> bool:
    return bool(objective.row_loss.separates) and not objective.l1 and not objective.l2


def _low_enough(objective: Objective) -> float:
    """Return the value of J at which to stop, where it may fall towards 0 without ever arriving."""
    if objective.row_loss.separates == "zero counts":
        # With every count at 0, no prior holds the intercept up.
        may_vanish = not objective.y.any() and (objective.fit_intercept or _unbounded(objective))
    else:
        may_vanish = _unbounded(objective)
    return SEPARATED * lightest(objective.row_weights) / len(objective.y) if may_vanish else -np.inf
