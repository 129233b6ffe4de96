"""The numbers that a lesson can check or quote, each read from a trial's real fit."""

from collections.abc import Callable
from typing import Any

import numpy as np

from core.studies.descent.race import Racer, angle_between
from core.studies.lessons import readings
from core.studies.lessons.logistic_distribution import Logistic, along_first_input, best_logistic
from core.studies.lessons.subgradient import two_steps
from core.studies.priors.posterior import posterior_of
from core.studies.thresholds import log_odds, odds
from playground.lessons.setup import Trial
from playground.pages.descent.views import laboratory, race, step
from playground.pages.descent.views.setup import Ground, ground_of
from playground.pages.learn.views import by_hand, logistic_distribution, squared_sigmoid
from playground.pages.playground.views.score import THRESHOLD
from playground.pages.priors.views.pair import pair_of
from playground.pages.priors.views.sweep import Sweep

Measure = Callable[[Trial], Any]


def _last(split: str, name: str) -> Measure:
    def measure(trial: Trial) -> float:
        evaluation = getattr(trial.study, split)
        return float(getattr(evaluation, name)[-1]) if evaluation else np.nan

    return measure


def _reading(read: Callable[..., Any], *arguments: Any) -> Measure:
    return lambda trial: read(trial.study, *arguments)


def _weight(index: int) -> Measure:
    return lambda trial: np.ravel(trial.study.run.weights)[index]


def _added(trial: Trial) -> int:
    """Training points only."""
    return sum(not point.is_test for point in trial.experiment.drawing.added)


def _bound(name: str) -> Measure:
    return lambda trial: getattr(trial.study.mistake_bound, name, np.nan)


def _ground(trial: Trial) -> Ground:
    return ground_of(trial.lab, trial.experiment, trial.options)


def _racer(trial: Trial) -> Racer:
    """The first, where several race."""
    return race.entries_of(_ground(trial), trial.options)[0].racer


def _step_lengths(trial: Trial) -> np.ndarray:
    return np.linalg.norm(np.diff(step.stepper_of(_ground(trial)).path, axis=0), axis=1)


def _mean_angle(trial: Trial) -> float:
    updates = step.stepper_of(_ground(trial)).run.updates
    assert updates
    return float(angle_between(updates.gradient[1:], updates.full_gradient[1:]).mean())


def _swept(read: Callable[[Any], Any]) -> Measure:
    """The batch-size sweep's value at the trial's own batch size."""

    def measure(trial: Trial) -> Any:
        sweep = laboratory.sweep_of(trial.lab, trial.experiment, trial.options)
        return read(sweep)[sweep.sizes.tolist().index(trial.experiment.batch_size or sweep.sizes[-1])]

    return measure


def _threshold(trial: Trial) -> float:
    return THRESHOLD.of(trial.options) / 100


def _curve(trial: Trial) -> Logistic:
    return logistic_distribution.chosen(trial.options)


def _escaped(loss: str) -> Measure:
    return lambda t: squared_sigmoid.escapes_of(t.lab, t.experiment, t.options)[loss].accuracy[-1]


def _posterior_mean(trial: Trial) -> np.ndarray:
    """Of the two weights on the map, under the Laplace prior."""
    sweep = Sweep(trial.lab, trial.experiment)
    pair, tick = pair_of(sweep, trial.options), [sweep.dial.position]
    l1 = sweep.dial.strengths("laplace")[tick]
    return posterior_of(pair.surface, pair.modes("laplace")[tick], l1, 0 * l1, 1).mean[0]


def _at_its_best(trial: Trial) -> Trial:
    return trial.but({"strength": float(trial.lab.validation(trial.experiment).best)})


_DATA: dict[str, Measure] = {
    "rows": lambda t: len(t.sample.train.y),
    "added": _added,
    "drawn": lambda t: len(t.experiment.drawing.added),
    "kept": lambda t: len(t.sample.dataset.y) - len(t.experiment.drawing.added),
    "classes": lambda t: len(t.sample.classes),
    "degree": lambda t: t.experiment.degree,
    "features": lambda t: len(t.sample.features.names),
    "mean_y": lambda t: t.sample.train.y.mean(),
    "zero_counts": lambda t: np.sum(t.sample.train.y == 0),
    "rank": _reading(readings.rank),
}
_FIT: dict[str, Measure] = {
    "status": lambda t: t.study.run.status,
    **{f"w{index + 1}": _weight(index) for index in range(5)},
    "exp_w1": lambda t: np.exp(_weight(0)(t)),
    "b": lambda t: np.ravel(t.study.run.intercept)[0],
    "nonzero": lambda t: t.study.nonzero[-1],
    "largest_weight": lambda t: t.study.largest_weight,
    "loss": _last("train", "loss"),
    "test_loss": _last("test", "loss"),
    "accuracy": _last("train", "accuracy"),
    "test_accuracy": _last("test", "accuracy"),
    "mse": _last("train", "mse"),
    "test_mse": _last("test", "mse"),
    "test_errors": lambda t: t.study.test_errors,
    "cause": lambda t: t.study.diagnosis.cause,
    "objective": lambda t: t.study.run.history.objective[-1],
    "first_objective": lambda t: t.study.run.history.objective[0],
    "has_optimum": lambda t: t.study.optimum is not None,
    "errors": lambda t: readings.is_wrong(t.study).sum(),
    "added_errors": lambda t: readings.is_wrong(t.study)[len(t.sample.train.y) - _added(t) :].sum(),
    "residual_sum": _reading(readings.residual_sum),
    "mean_prediction": lambda t: readings.means(t.study).mean(),
    "least_prediction": lambda t: readings.means(t.study).min(),
    **{f"at_{x}": _reading(readings.prediction_at, x) for x in (1, 2, 8, 9)},
}
_DESCENT: dict[str, Measure] = {
    "hand_j": lambda t: by_hand.objective_at_start(_ground(t)),
    "rate": lambda t: t.study.run.settings.learning_rate,
    "schedule": lambda t: t.study.run.settings.schedule,
    "is_automatic": lambda t: t.experiment.learning_rate is None,
    "rate_limit": _reading(readings.rate_limit),
    "curvature_ratio": _reading(readings.curvature_ratio),
    "batch_size": lambda t: t.experiment.batch_size or len(t.sample.train.y),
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
    "mistakes": lambda t: np.asarray(t.study.run.history.mistakes)[-1],
    "separable": lambda t: t.study.mistake_bound is not None,
    "margin": _bound("margin"),
    "bound": _bound("bound"),
    "other_lines": lambda t: len({tuple(run.weights / run.intercept) for run in t.study.other_perceptrons}),
}
_PROBABILITY: dict[str, Measure] = {
    "likelihood": lambda t: readings.own_probabilities(t.study).prod(),
    "log_likelihood": lambda t: np.log(readings.own_probabilities(t.study)).sum(),
    "nearest_probability": _reading(readings.nearest_probability),
    "least_probability": lambda t: readings.own_probabilities(t.study).min(),
    "worst_loss": lambda t: -np.log(readings.own_probabilities(t.study).min()),
    "threshold": _threshold,
    "odds": lambda t: odds(np.array(_threshold(t))),
    "log_odds": lambda t: log_odds(np.array(_threshold(t))),
    "caught": lambda t: readings.called_positive(t.study, _threshold(t))[0],
    "false_alarms": lambda t: readings.called_positive(t.study, _threshold(t))[1],
    "curve_loss": lambda t: _curve(t).loss(*along_first_input(t.sample)),
    "least_curve_loss": lambda t: best_logistic(*(rows := along_first_input(t.sample))).loss(*rows),
    "best_location": lambda t: best_logistic(*along_first_input(t.sample)).location,
    "best_scale": lambda t: best_logistic(*along_first_input(t.sample)).scale,
    "log_loss_accuracy": _escaped("log"),
    "squared_accuracy": _escaped("squared"),
    "unlike_logistic": lambda t: readings.disagreements(t.study, t.but({"model": "logistic"}).study),
}
_PRIORS: dict[str, Measure] = {
    "strength": lambda t: t.study.settings.strength,
    "smallest_weight": lambda t: np.abs(t.study.run.history.scaled_weights[-1]).min(),
    "smallest_mean": lambda t: np.abs(_posterior_mean(t)).min(),
    "subgradient_zeros": lambda t: np.sum(two_steps(t.study).subgradient[-1] == 0),
    "real_zeros": lambda t: np.sum(two_steps(t.study).real[-1] == 0),
    "best_strength": lambda t: _at_its_best(t).experiment.strength,
    "best_nonzero": lambda t: _at_its_best(t).study.nonzero[-1],
    "best_errors": lambda t: _at_its_best(t).study.test_errors,
    "best_accuracy": lambda t: _last("test", "accuracy")(_at_its_best(t)),
}
_CLASSES: dict[str, Measure] = {
    "models": lambda t: len(t.study.run.parts) or 1,
    "rows_a_model": lambda t: len(t.study.run.parts[0].problem.y),
    "positives_a_model": lambda t: t.study.run.parts[0].problem.y.sum(),
    "claimants": _reading(readings.claimants),
    "most_voted": _reading(readings.most_voted),
    "softmax_gap": _reading(readings.softmax_gap),
}
MEASURES = _DATA | _FIT | _DESCENT | _PERCEPTRON | _PROBABILITY | _PRIORS | _CLASSES
