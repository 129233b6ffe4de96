"""Single numbers read off a finished study, on its training rows."""

from dataclasses import replace

import numpy as np
from scipy.special import softmax

from core import losses
from core.experiment.fitted import Study
from core.messages import InputError
from core.multiclass import tally
from core.objective import Objective, score
from core.solvers.exact.optimum import solve
from core.support.progress import Progress


def _objective(study: Study) -> Objective:
    if study.run.strategy or not study.run.objective:
        raise InputError("This picture needs exactly two classes.")
    return study.run.objective


def rank(study: Study) -> int:
    """How many parameters the rows decide."""
    return int(np.linalg.matrix_rank(study.run.problem.design))


def is_wrong(study: Study) -> np.ndarray:
    X, y = study.sample.train
    return study.run.predict(X) != y


def disagreements(study: Study, other: Study) -> int:
    X = study.sample.train.X
    return int(np.sum(study.run.predict(X) != other.run.predict(X)))


def means(study: Study) -> np.ndarray:
    """g⁻¹(z) for each row: the fitted value, or the probability of the positive class."""
    return study.model.mean(study.run.scores(study.sample.train.X))


def residual_sum(study: Study) -> float:
    return float(np.sum(study.sample.train.y - means(study)))


def prediction_at(study: Study, x: float) -> float:
    """For a model of one input and degree 1."""
    return float(study.run.predict([[x]])[0])


def rate_limit(study: Study) -> float:
    """2/L."""
    return 2 / _objective(study).smoothness


def curvature_ratio(study: Study) -> float:
    """The steepest curvature of the objective over the shallowest, where the run ended."""
    return float(np.linalg.cond(_objective(study).hessian(study.run.history.parameters[-1])))


def own_probabilities(study: Study) -> np.ndarray:
    """The probability that the model gives each row's true label."""
    X, y = study.sample.train
    return study.run.predict_proba(X)[np.arange(len(y)), np.searchsorted(study.sample.classes, y)]


def nearest_probability(study: Study) -> float:
    """Of the positive class, for the row nearest to the boundary."""
    return float(means(study)[np.abs(study.run.scores(study.sample.train.X)).argmin()])


def called_positive(study: Study, threshold: float) -> tuple[int, int]:
    """How many positive rows, and how many negative ones, have a probability above the threshold."""
    is_positive, is_called = _objective(study).y == 1, means(study) > threshold
    return int(np.sum(is_called & is_positive)), int(np.sum(is_called & ~is_positive))


def _scores_of_last_row(study: Study) -> np.ndarray:
    """The newest point, training or test, in a model of degree 1."""
    if not study.run.parts:
        raise InputError("This picture needs three classes or more.")
    return study.run.scores(study.sample.dataset.X[-1:]).T


def claimants(study: Study) -> int:
    """How many one-vs-rest models call the newest point their own."""
    return int(np.sum(_scores_of_last_row(study) > 0))


def most_voted(study: Study) -> int:
    """How many classes share the most one-vs-one votes at the newest point."""
    votes, _confidence = tally(_scores_of_last_row(study), len(study.sample.classes))
    return int(np.sum(votes == votes.max()))


def softmax_gap(study: Study) -> float:
    """The largest difference in probability between a two-class fit and a softmax with two scores."""
    two_scores = replace(_objective(study), row_loss=losses.SOFTMAX, score_count=2)
    z = score(solve(two_scores, Progress()).parameters[-1], two_scores.design)
    return float(np.abs(softmax(z, axis=0)[1] - means(study)).max())
