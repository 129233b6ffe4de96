"""The numbers that a lesson can check or quote, each read from a setup's real fit."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.studies.descent.race import Racer, angle_between
from core.studies.lessons import readings
from core.studies.lessons.subgradient import two_steps
from core.studies.logistic_distribution import Logistic
from core.studies.priors.posterior import posterior_of
from core.studies.thresholds import log_odds, odds
from playground.lessons.setup import LessonSetup
from playground.pages.descent.views import laboratory, race, step
from playground.pages.descent.views.setup import DescentSetup, descent_setup
from playground.pages.learn.views import squared_sigmoid
from playground.pages.playground.views.own_model import own_of
from playground.pages.priors.views.pair import pair_of
from playground.pages.priors.views.sweep import Sweep
from playground.state.threshold import THRESHOLD

Measure = Callable[[LessonSetup], Any]


def _last(split: str, name: str) -> Measure:
    def measure(setup: LessonSetup) -> float:
        evaluation = getattr(setup.fitted, split)
        return float(getattr(evaluation, name)[-1]) if evaluation else np.nan

    return measure


def _reading(read: Callable[..., Any], *arguments: Any) -> Measure:
    return lambda setup: read(setup.fitted, *arguments)


def _weight(index: int) -> Measure:
    return lambda setup: np.ravel(setup.fitted.run.weights)[index]


def _added(setup: LessonSetup) -> int:
    """Return the training points that were added."""
    return sum(not point.is_test for point in setup.experiment.drawing.added)


def _bound(name: str) -> Measure:
    return lambda setup: getattr(setup.fitted.mistake_bound, name, np.nan)


def _ground(setup: LessonSetup) -> DescentSetup:
    return descent_setup(setup.cache, setup.experiment, setup.options)


def _racer(setup: LessonSetup) -> Racer:
    """Return the racer, or the first of several."""
    return race.entries_of(_ground(setup), setup.options)[0].racer


def _step_lengths(setup: LessonSetup) -> np.ndarray:
    return np.linalg.norm(np.diff(step.stepper_of(_ground(setup)).path, axis=0), axis=1)


def _mean_angle(setup: LessonSetup) -> float:
    updates = step.stepper_of(_ground(setup)).run.updates
    assert updates
    return float(angle_between(updates.gradient[1:], updates.full_gradient[1:]).mean())


def _swept(read: Callable[[Any], Any]) -> Measure:
    """Return the batch-size sweep's value at the setup's own batch size."""

    def measure(setup: LessonSetup) -> Any:
        sweep = laboratory.sweep_of(setup.cache, setup.experiment, setup.options)
        return read(sweep)[sweep.sizes.tolist().index(setup.experiment.batch_size or sweep.sizes[-1])]

    return measure


def _threshold(setup: LessonSetup) -> float:
    return THRESHOLD.of(setup.options) / 100


def _escaped(loss: str) -> Measure:
    return lambda t: squared_sigmoid.escapes_of(t.cache, t.experiment, t.options)[loss].accuracy[-1]


def _posterior_mean(setup: LessonSetup) -> np.ndarray:
    """Return the posterior mean of the two weights on the map, under the Laplace prior."""
    sweep = Sweep(setup.cache, setup.experiment)
    pair, tick = pair_of(sweep, setup.options), [sweep.dial.position]
    l1 = sweep.dial.strengths("laplace")[tick]
    return posterior_of(pair.surface, pair.modes("laplace")[tick], l1, 0 * l1, 1).mean[0]


def _at_its_best(setup: LessonSetup) -> LessonSetup:
    return setup.but({"strength": float(setup.cache.validation(setup.experiment).best)})


_DATA: dict[str, Measure] = {
    "rows": lambda t: len(t.prepared.train.y),
    "added": _added,
    "drawn": lambda t: len(t.experiment.drawing.added),
    "kept": lambda t: len(t.prepared.dataset.y) - len(t.experiment.drawing.added),
    "classes": lambda t: len(t.prepared.classes),
    "degree": lambda t: t.experiment.degree,
    "features": lambda t: len(t.prepared.features.names),
    "mean_y": lambda t: t.prepared.train.y.mean(),
    "zero_counts": lambda t: np.sum(t.prepared.train.y == 0),
    "rank": _reading(readings.rank),
}
_FIT: dict[str, Measure] = {
    "status": lambda t: t.fitted.run.status,
    **{f"w{index + 1}": _weight(index) for index in range(5)},
    "exp_w1": lambda t: np.exp(_weight(0)(t)),
    "b": lambda t: np.ravel(t.fitted.run.intercept)[0],
    "nonzero": lambda t: t.fitted.nonzero[-1],
    "largest_weight": lambda t: t.fitted.largest_weight,
    "loss": _last("train", "loss"),
    "test_loss": _last("test", "loss"),
    "accuracy": _last("train", "accuracy"),
    "test_accuracy": _last("test", "accuracy"),
    "mse": _last("train", "mse"),
    "test_mse": _last("test", "mse"),
    "test_errors": lambda t: t.fitted.test_errors,
    "cause": lambda t: getattr(t.fitted.diagnosis, "cause", None),
    "objective": lambda t: t.fitted.run.history.objective[-1],
    "first_objective": lambda t: t.fitted.run.history.objective[0],
    "has_optimum": lambda t: t.fitted.optimum is not None,
    "errors": lambda t: readings.is_wrong(t.fitted).sum(),
    "added_errors": lambda t: readings.is_wrong(t.fitted)[len(t.prepared.train.y) - _added(t) :].sum(),
    "residual_sum": _reading(readings.residual_sum),
    "mean_prediction": lambda t: readings.means(t.fitted).mean(),
    "least_prediction": lambda t: readings.means(t.fitted).min(),
    **{f"at_{x}": _reading(readings.prediction_at, x) for x in (1, 2, 8, 9)},
}
_DESCENT: dict[str, Measure] = {
    "hand_j": lambda t: own_of(t.fitted, t.options).run.history.objective[-1],
    "rate": lambda t: t.fitted.run.settings.learning_rate,
    "schedule": lambda t: t.fitted.run.settings.schedule,
    "is_automatic": lambda t: t.experiment.learning_rate is None,
    "rate_limit": _reading(readings.rate_limit),
    "curvature_ratio": _reading(readings.curvature_ratio),
    "batch_size": lambda t: t.experiment.batch_size or len(t.prepared.train.y),
    "first_step": lambda t: _step_lengths(t)[0],
    "last_step": lambda t: _step_lengths(t)[-1],
    "angle": _mean_angle,
    "gap": lambda t: _racer(t).distance[-1],
    "updates": lambda t: _racer(t).run.updates_total,
    "swept_accuracy": _swept(lambda sweep: sweep.score),
    "swept_errors": _swept(lambda sweep: sweep.errors),
    "swept_angle": _swept(lambda sweep: sweep.noise_at_start.angle),
    "swept_noise": _swept(lambda sweep: sweep.noise_at_start.measured),
    "swept_epochs": _swept(lambda sweep: sweep.epochs_to(laboratory.GOAL.default)),
}
_PERCEPTRON: dict[str, Measure] = {
    "mistakes": lambda t: np.asarray(t.fitted.run.history.mistakes)[-1],
    "separable": lambda t: t.fitted.mistake_bound is not None,
    "margin": _bound("margin"),
    "bound": _bound("bound"),
    "other_lines": lambda t: len({tuple(run.weights / run.intercept) for run in t.fitted.other_perceptrons}),
}
_PROBABILITY: dict[str, Measure] = {
    "likelihood": lambda t: readings.own_probabilities(t.fitted).prod(),
    "log_likelihood": lambda t: np.log(readings.own_probabilities(t.fitted)).sum(),
    "nearest_probability": _reading(readings.nearest_probability),
    "least_probability": lambda t: readings.own_probabilities(t.fitted).min(),
    "worst_loss": lambda t: -np.log(readings.own_probabilities(t.fitted).min()),
    "threshold": _threshold,
    "odds": lambda t: odds(np.array(_threshold(t))),
    "log_odds": lambda t: log_odds(np.array(_threshold(t))),
    "caught": lambda t: readings.called_positive(t.fitted, _threshold(t))[0],
    "false_alarms": lambda t: readings.called_positive(t.fitted, _threshold(t))[1],
    "best_location": lambda t: getattr(Logistic.behind(t.fitted.run), "location", np.nan),
    "best_scale": lambda t: getattr(Logistic.behind(t.fitted.run), "scale", np.nan),
    "log_loss_accuracy": _escaped("log"),
    "squared_accuracy": _escaped("squared"),
    "unlike_logistic": lambda t: readings.disagreements(t.fitted, t.but({"model": "logistic"}).fitted),
}
_PRIORS: dict[str, Measure] = {
    "strength": lambda t: t.fitted.settings.strength,
    "smallest_weight": lambda t: np.abs(t.fitted.run.history.scaled_weights[-1]).min(),
    "smallest_mean": lambda t: np.abs(_posterior_mean(t)).min(),
    "subgradient_zeros": lambda t: np.sum(two_steps(t.fitted).subgradient[-1] == 0),
    "real_zeros": lambda t: np.sum(two_steps(t.fitted).real[-1] == 0),
    "best_strength": lambda t: _at_its_best(t).experiment.strength,
    "best_nonzero": lambda t: _at_its_best(t).fitted.nonzero[-1],
    "best_errors": lambda t: _at_its_best(t).fitted.test_errors,
    "best_accuracy": lambda t: _last("test", "accuracy")(_at_its_best(t)),
}
_CLASSES: dict[str, Measure] = {
    "models": lambda t: len(t.fitted.run.parts) or 1,
    "rows_a_model": lambda t: len(t.fitted.run.parts[0].problem.y),
    "positives_a_model": lambda t: t.fitted.run.parts[0].problem.y.sum(),
    "claimants": _reading(readings.claimants),
    "most_voted": _reading(readings.most_voted),
    "softmax_gap": _reading(readings.softmax_gap),
}
MEASURES = _DATA | _FIT | _DESCENT | _PERCEPTRON | _PROBABILITY | _PRIORS | _CLASSES
