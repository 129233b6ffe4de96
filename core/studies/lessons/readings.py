"""Single numbers read off a finished study, on its training rows."""

from dataclasses import replace

import numpy as np
from scipy.special import softmax

from core import losses
from core.experiment.fitted import FittedExperiment
from core.messages import InputError
from core.multiclass import tally
from core.objective import Objective, score
from core.solvers.exact.optimum import solve
from core.support.progress import Progress


def _objective(fitted: FittedExperiment) -> Objective:
    if fitted.run.strategy or not fitted.run.objective:
        raise InputError("This picture needs exactly two classes.")
    return fitted.run.objective


def rank(fitted: FittedExperiment) -> int:
    """Return the rank of the design, which is the number of parameters that the rows decide."""
    return int(np.linalg.matrix_rank(fitted.run.problem.design))


def is_wrong(fitted: FittedExperiment) -> np.ndarray:
    X, y = fitted.prepared.train
    return fitted.run.predict(X) != y


def disagreements(fitted: FittedExperiment, other: FittedExperiment) -> int:
    X = fitted.prepared.train.X
    return int(np.sum(fitted.run.predict(X) != other.run.predict(X)))


def means(fitted: FittedExperiment) -> np.ndarray:
    """Return g⁻¹(z) for each row: the fitted value, or the probability of the positive class."""
    return fitted.model.mean(fitted.run.scores(fitted.prepared.train.X))


def residual_sum(fitted: FittedExperiment) -> float:
    return float(np.sum(fitted.prepared.train.y - means(fitted)))


def prediction_at(fitted: FittedExperiment, x: float) -> float:
    """Return the prediction at x, for a model of one input and degree 1."""
    return float(fitted.run.predict([[x]])[0])


def rate_limit(fitted: FittedExperiment) -> float:
    """Return 2/L, the largest constant rate that is sure to descend."""
    return 2 / _objective(fitted).smoothness


def curvature_ratio(fitted: FittedExperiment) -> float:
    """Return the condition number of the Hessian where the run ended."""
    return float(np.linalg.cond(_objective(fitted).hessian(fitted.run.history.parameters[-1])))


def own_probabilities(fitted: FittedExperiment) -> np.ndarray:
    """Return the probability that the model gives each row's true label."""
    X, y = fitted.prepared.train
    return fitted.run.predict_proba(X)[np.arange(len(y)), np.searchsorted(fitted.prepared.classes, y)]


def nearest_probability(fitted: FittedExperiment) -> float:
    """Return the probability of the positive class for the row nearest to the boundary."""
    return float(means(fitted)[np.abs(fitted.run.scores(fitted.prepared.train.X)).argmin()])


def called_positive(fitted: FittedExperiment, threshold: float) -> tuple[int, int]:
    """Return how many positive rows, and how many negative ones, have a probability above the threshold."""
    is_positive, is_called = _objective(fitted).y == 1, means(fitted) > threshold
    return int(np.sum(is_called & is_positive)), int(np.sum(is_called & ~is_positive))


def _scores_of_last_row(fitted: FittedExperiment) -> np.ndarray:
    """Return the scores of the newest point, training or test, in a model of degree 1."""
    if not fitted.run.parts:
        raise InputError("This picture needs three classes or more.")
    return fitted.run.scores(fitted.prepared.dataset.X[-1:]).T


def claimants(fitted: FittedExperiment) -> int:
    """Return how many one-vs-rest models call the newest point their own."""
    return int(np.sum(_scores_of_last_row(fitted) > 0))


def most_voted(fitted: FittedExperiment) -> int:
    """Return how many classes share the most one-vs-one votes at the newest point."""
    votes, _confidence = tally(_scores_of_last_row(fitted), len(fitted.prepared.classes))
    return int(np.sum(votes == votes.max()))


def softmax_gap(fitted: FittedExperiment) -> float:
    """Return the largest difference in probability between a two-class fit and a softmax with two scores."""
    two_scores = replace(_objective(fitted), row_loss=losses.SOFTMAX, score_count=2)
    z = score(solve(two_scores, Progress()).parameters[-1], two_scores.design)
    return float(np.abs(softmax(z, axis=0)[1] - means(fitted)).max())
