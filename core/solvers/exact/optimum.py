"""The optimum itself, by the method that suits the loss, and Newton's steps towards it."""

from dataclasses import replace

import numpy as np

from core import losses
from core.objective import Objective
from core.solvers.exact import plan
from core.solvers.exact.basis import Bases, shifted, whitened, whitened_columns
from core.solvers.exact.interior import approach
from core.solvers.exact.least_squares import by_gram, least_squares
from core.solvers.exact.newton import THRIFTY_TOLERANCE, TOLERANCE, Newton
from core.solvers.exact.piecewise import costs_nothing, of_least_norm, piecewise_linear
from core.solvers.exact.sampling import sampled, sampled_by_rarity
from core.solvers.exact.separation import is_separable
from core.solvers.trace import Status, Trace, trace_of_passes
from core.support.progress import Progress
from core.weighting import lightest

SEPARATED = 0.01  # A summed log loss below this puts every row on its own side with a probability of 99%.
_STRIDE = 3  # from one strength of L1 to the next, on the way down to a weak one
PATIENCE = 12  # Newton iterations, which are enough unless the classes are nearly separable


def solve(objective: Objective, progress: Progress, bases: Bases | None = None) -> Trace:
    """Find the optimum, and return two frames: zero, and the optimum.

    Where there is none, the last frame has finite weights well on the way to infinity.
    """
    status: Status = "converged"
    shortcut = _from_sample if _unbounded(objective) else _by_products
    answer = shortcut(objective, progress)
    if answer is None and objective.row_loss.is_quadratic and not objective.l1:
        answer = least_squares(objective)
    elif answer is None:
        basis = (bases or Bases()).of(objective)
        method = _unpenalised if _unbounded(objective) else _bounded
        found, status = method(basis.express(objective), progress)
        answer = objective.centred(basis.restore(found))
        if objective.row_loss.corner and costs_nothing(objective, answer):
            answer = of_least_norm(objective, answer, progress)
    return trace_of_passes([np.zeros(objective.shape), answer], len(objective.y), status)


def _by_products(objective: Objective, progress: Progress) -> np.ndarray | None:
    """Try to do without a large Gram matrix. The result is None if that is not worth trying, or too slow."""
    if not plan.products_before_gram(objective) or _low_enough(objective) > 0:
        return None
    basis = shifted(objective)
    # Least squares is otherwise exact to rounding, and so is held to more.
    tolerance = TOLERANCE**1.5 if objective.row_loss.is_quadratic else THRIFTY_TOLERANCE
    newton = Newton(basis.express(objective), forming="never", tolerance=tolerance)
    path, _, converged = newton.minimise(
        objective.intercept_only(), (0, objective.l2), progress, 2 * PATIENCE
    )
    return objective.centred(basis.restore(path[-1])) if converged else None


def _from_sample(objective: Objective, progress: Progress) -> np.ndarray | None:
    """Try to spare a long table the whitening and the test for separation. The result is None if that fails.

    A direction that separates all rows separates any sample whose columns are independent. So if such a
    sample has an optimum, the table has one too, and not far away.
    """
    if not (count := plan.rows_to_prove_overlap(objective)):
        return None
    progress.report(0.0)
    basis = shifted(objective)
    whole = basis.express(objective)
    many = sampled_by_rarity(
        whole, min(max(plan.HESSIAN_SAMPLE * whole.design.shape[1], count), len(whole.y) // 2)
    )
    few, start = many.on_rows(slice(count)), objective.intercept_only()
    if not (white := whitened_columns(few)):
        return None
    few, low_enough = white.express(few), _low_enough(few)
    newton = Newton(few, None, "as planned", TOLERANCE)
    path, _, converged = newton.minimise(start, (0, 0), progress.at(0), PATIENCE, low_enough)
    if not converged or is_separable(few, path[-1], converged, progress.at(0)) is not False:
        return None
    # Standard errors are read from these weights, so they are held to more than a prior's.
    newton = Newton(whole, plan.HESSIAN_SAMPLE, "as planned", TOLERANCE**1.4)
    newton.curvature.source = many
    path, _, converged = newton.minimise(white.restore(path[-1]), (0, 0), progress, 2 * PATIENCE)
    return objective.centred(basis.restore(path[-1])) if converged else None


def _bounded(objective: Objective, progress: Progress) -> tuple[np.ndarray, Status]:
    if objective.row_loss.corner:
        found, converged = piecewise_linear(objective, progress)
        return found, "converged" if converged else "unfinished"
    if plan.suits_gram(objective, 1):
        path, converged = by_gram(objective, np.ones(1), progress)
        return path[-1], "converged" if converged else "unfinished"
    start, penalty, low_enough = (
        objective.intercept_only(),
        (objective.l1, objective.l2),
        _low_enough(objective),
    )
    sample = plan.hessian_sample(objective)
    few = sampled(objective, sample * objective.design.shape[1]) if sample else objective
    if sample and few is not objective:  # The early steps only need to point the right way.
        start = (
            Newton(few, sample // 8, "as planned").minimise(start, penalty, progress.at(0), 4).parameters[-1]
        )
    newton = Newton(objective, sample, "as planned")
    if plan.suits_stronger_start(objective):
        stronger = np.abs(objective.gradient(start)).max() / _STRIDE**2
        while stronger > _STRIDE * objective.l1:
            start = newton.minimise(start, (stronger, objective.l2), progress.at(0), 3).parameters[-1]
            stronger /= _STRIDE
    path, _, converged = newton.minimise(start, penalty, progress, low_enough=low_enough)
    return path[-1], "separable" if low_enough > 0 else "converged" if converged else "unfinished"


def _unpenalised(objective: Objective, progress: Progress) -> tuple[np.ndarray, Status]:
    """Minimise a loss that may have no optimum, and test for separation. The features must be whitened."""
    low_enough, newton = _low_enough(objective), Newton(objective, None, "as planned", TOLERANCE)
    first, second, third, fourth = (progress.share(index, 4) for index in range(4))
    path, _, converged = newton.minimise(objective.intercept_only(), (0, 0), first, PATIENCE, low_enough)
    overlap = False
    if not converged:
        start, has_room = path[-1], plan.hessian_fits(objective, objective.design.shape[1])
        if objective.row_loss.separates == "classes" and has_room:
            # Logistic regression's optimum exists for the same data, and is near that of a loss like probit.
            loss = losses.LOGISTIC if objective.score_count == 1 else losses.SOFTMAX
            nearer, overlap = approach(replace(objective, row_loss=loss), low_enough, second)
            start = min(start, nearer, nearer / 1.7, key=objective.value)
        path, _, converged = newton.minimise(start, (0, 0), third, 3 * PATIENCE, low_enough)
    separable = False if overlap else is_separable(objective, path[-1], converged, fourth)
    if separable is not False:
        return path[-1], "separable" if separable else "unfinished"
    if not converged:  # There is an optimum, so it is worth going on.
        path, _, converged = newton.minimise(path[-1], (0, 0), fourth)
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
    if basis.transforms:
        path += start - path[0]  # Keep the part of the start that no score depends on.
    path[0] = start
    return trace_of_passes(objective.centred(path), len(objective.y), None, iterates.step_lengths)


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
