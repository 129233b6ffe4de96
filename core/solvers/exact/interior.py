"""Unpenalised logistic or softmax regression on nearly separable data, where Newton's method crawls.

There most rows have no curvature, so Newton cannot see them until a step has put them on the wrong side. An
interior-point method keeps its own probabilities q, held off zero by q · slack = μ, and lets μ fall. It
solves ln q − slack = z + constant for each row and Xᵀ(q − y) = 0, which at μ = 0 is the optimum.
"""

import numpy as np

from core.objective import Objective, mean_hessian
from core.solvers.exact.curvature import pin_shift
from core.solvers.exact.gram import quick_gram
from core.solvers.exact.quadratic import Quadratic
from core.support.progress import Progress
from core.weighting import weighted

ITERATIONS = 100


def step_to_boundary(*pairs: tuple[np.ndarray, np.ndarray]) -> float:
    """Return the longest step, up to 1, that stops just short of making any value negative."""
    return 1 / max(1.0, *(-(step / values).min() / 0.99 for values, step in pairs))


@np.errstate(all="ignore")
def approach(objective: Objective, low_enough: float, progress: Progress) -> tuple[np.ndarray, bool]:
    """Return parameters near the optimum, and whether one is proved to exist.

    The features must be whitened.
    """
    design, rows, binary = objective.design, len(objective.y), objective.score_count == 1
    truth = np.eye(max(2, objective.score_count))[:, objective.y.astype(np.intp)]
    q, slack = np.full(truth.shape, 1 / len(truth)), np.full(truth.shape, 100.0)
    w = zero = np.zeros(objective.shape)
    overlap, row_weights = False, objective.row_weights

    def scores(w: np.ndarray) -> np.ndarray:
        return np.stack([np.zeros(rows), design @ w]) if binary else w @ design.T

    def gradient(slopes: np.ndarray) -> np.ndarray:
        return weighted(slopes[1] if binary else slopes, row_weights) @ design / rows

    for iteration in range(ITERATIONS):
        progress.report(iteration / (iteration + 20))
        mu = (q * slack).mean()
        # Positive q that balance the rows rule out any separating direction (see separation.py).
        least = weighted(q, row_weights).min()
        overlap = overlap or bool(np.linalg.norm(gradient(q - truth)) < 0.25 * least / np.sqrt(rows))
        if mu < 1e-9 or objective.loss(w) < low_enough:
            break
        weight = q / (1 + slack)
        share = weight / weight.sum(axis=0)
        curvature = weight[0] * share[1] if binary else np.sqrt(weight * share)
        hessian = mean_hessian(design, curvature, row_weights, quick_gram)
        if not binary:
            pin_shift(hessian, objective.shift_is_free)
        model, misfit, wanted = Quadratic(hessian), scores(w) + slack - np.log(q), -q * slack
        for correcting in (False, True):  # Mehrotra's predictor and corrector
            push = misfit + wanted / q
            push -= (share * push).sum(axis=0)
            step = model.minimise(gradient(q - truth + weight * push), zero, zero)
            push += scores(step)
            q_step = weight * (push - (share * push).sum(axis=0))
            slack_step = (wanted - slack * q_step) / q
            length = step_to_boundary((q, q_step), (slack, slack_step))
            new_q, new_slack = q + length * q_step, slack + length * slack_step
            if not correcting:
                wanted += mu * ((new_q * new_slack).mean() / mu) ** 3 - q_step * slack_step
        if not np.isfinite(step).all():
            break
        w, q, slack = w + length * step, new_q, new_slack
    return w, overlap
