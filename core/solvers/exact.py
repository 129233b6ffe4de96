"""The optimum itself, by the method that suits the loss, and Newton's steps towards it."""

import numpy as np

from core import losses
from core.objective import Objective
from core.progress import Progress
from core.solvers.absolute import least_absolute
from core.solvers.basis import Basis, convenient
from core.solvers.least_squares import least_squares
from core.solvers.newton import ITERATIONS, Iterates, newton
from core.solvers.separation import is_separable
from core.solvers.trace import Status, Trace, trace_of_passes

SEPARATED = 0.01  # A summed log loss below this puts every row on its own side with a probability of 99%.


def solve(objective: Objective, progress: Progress) -> Trace:
    """Two frames: zero, and the optimum. Where there is none, finite weights well on the way to infinity."""
    status: Status = "converged"
    if objective.row_loss == losses.SQUARED and not objective.l1:
        answer = least_squares(objective)
    else:
        basis = convenient(objective)
        easier = basis.express(objective)
        if objective.row_loss == losses.ABSOLUTE:
            found, converged = least_absolute(easier, progress)
            status = "converged" if converged else "unfinished"
        else:
            iterates = _iterate(easier, intercept_only(easier), ITERATIONS, progress)
            found = iterates.parameters[-1]
            status = "converged" if iterates.converged else "unfinished"
            if _has_no_optimum(easier, iterates, progress):
                status = "separable"
        answer = objective.centred(basis.restore(found))
    return trace_of_passes([np.zeros(objective.shape), answer], len(objective.y), status)


def newton_steps(objective: Objective, start: np.ndarray, iterations: int, progress: Progress) -> Trace:
    """A frame for each iteration."""
    basis = convenient(objective) if objective.l1 or not objective.l2 else _unchanged(objective)
    first = np.zeros((*objective.shape[:-1], basis.design.shape[1]))
    if start.any() and basis.transform is None:
        first = 2 * start - basis.restore(start)  # A shift is undone by the opposite shift.
    elif start.any():
        first = np.linalg.lstsq(basis.design, objective.design @ start.T)[0].T.copy()
    iterates = _iterate(basis.express(objective), first, iterations, progress)
    path = basis.restore(np.array(iterates.parameters))
    path += start - path[0] if basis.transform is not None else 0.0  # Keep what the scores cannot see.
    path[0] = start
    return trace_of_passes(objective.centred(path), len(objective.y), None, iterates.step_lengths)


def _unchanged(objective: Objective) -> Basis:
    return Basis(objective.design, np.zeros(objective.weight_count), None, objective.fit_intercept)


def intercept_only(objective: Objective) -> np.ndarray:
    """The best parameters that have no weights."""
    parameters, y, loss = np.zeros(objective.shape), objective.y, objective.row_loss
    if objective.fit_intercept and objective.score_count > 1:
        logs = np.log(np.bincount(y.astype(np.intp), minlength=objective.score_count))
        parameters[:, -1] = logs - logs.mean()
    elif objective.fit_intercept and y.any():
        parameters[-1] = loss.best_constant(y.mean())
    return parameters


def _nothing_counted(objective: Objective) -> bool:
    """With every count at 0 the intercept falls for ever, and no prior holds it."""
    return objective.row_loss == losses.POISSON and objective.fit_intercept and not objective.y.any()


def _unbounded(objective: Objective) -> bool:
    return objective.row_loss.separates and not objective.l1 and not objective.l2


def _iterate(objective: Objective, start: np.ndarray, iterations: int, progress: Progress) -> Iterates:
    falls_to_zero = _unbounded(objective) and (objective.row_loss != losses.POISSON or not objective.y.any())
    low_enough = SEPARATED / len(objective.y) if falls_to_zero or _nothing_counted(objective) else -np.inf
    return newton(objective, start, progress, iterations, low_enough)


def _has_no_optimum(objective: Objective, iterates: Iterates, progress: Progress) -> bool:
    if not _unbounded(objective):
        return _nothing_counted(objective)
    return is_separable(objective, iterates.parameters[-1], iterates.converged, progress)
