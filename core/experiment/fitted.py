"""An experiment carried out: the run, how it does on training and test rows, and the optimum it aims for."""

import math
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from core.experiment import Experiment
from core.experiment.evidence import evidence_of
from core.experiment.prepared import PreparedData, Split
from core.experiment.stopwatch import Stopwatch
from core.fitting import fit_with
from core.fitting.diagnosis import Diagnosis
from core.margin import PerceptronBound, perceptron_bound
from core.models import MODELS
from core.objective import blocks
from core.results.evaluation import Evaluation, row_errors, row_losses
from core.results.run import Run
from core.settings import Settings
from core.support.progress import Progress

FRAMES = 120


class FittedExperiment:
    """Raises InputError if the rows cannot be fitted. Everything but the run is computed when it is read.

    A view that has made a run of these rows in its own way gives that `run`, and the `settings` it asked for.
    """

    def __init__(
        self,
        experiment: Experiment,
        prepared: PreparedData,
        check: Callable[[float], None] | None = None,
        settings: Settings | None = None,
        run: Run | None = None,
    ) -> None:
        self.experiment, self.prepared, self.check = experiment, prepared, check
        self.settings = settings or settings_for(experiment, prepared)
        self.threshold: float | None = None  # from which the second of two classes is predicted
        self.model = MODELS[self.settings.model]
        self.run = self._whole_run = run or self.fit(self.settings, _frames_for(prepared, self.settings))

    def fit(self, settings: Settings, frames: int = 2) -> Run:
        return fit_with(
            *self.prepared.train,
            settings,
            frames,
            check=self.check,
            class_weight=self.experiment.class_weight,
        )

    def evaluated(self) -> Self:
        """Evaluate every frame now, and not when it is first read."""
        _ = self.train, self.test
        return self

    def undiagnosed(self) -> Self:
        """Return the same fit with None for all that takes another solver to find."""
        bare = copy(self)
        vars(bare).update(optimum=None, diagnosis=None, mistake_bound=None)
        return bare

    @property
    def takes_threshold(self) -> bool:
        return self.run.problem.class_count == 2 and not self.model.is_hard

    def at_threshold(self, threshold: float) -> Self:
        """Return the same fit, judged and predicting at another threshold, if it can have one."""
        if threshold == 0.5 or not self.takes_threshold:
            return self
        moved = copy(self)
        moved.threshold = threshold
        for name in ("train", "test", "test_errors", "never_predicted"):
            vars(moved).pop(name, None)
        return moved

    @property
    def cut(self) -> float:
        """The score at which two classes part."""
        return self.model.cut if self.threshold is None else float(self.model.link_function(self.threshold))

    def predict(self, X: np.ndarray) -> np.ndarray:
        if self.threshold is None:
            return self.run.predict(X)
        return self.run.classes[(self.run.scores(X) > self.cut).astype(int)]

    @property
    def is_diagnosed(self) -> bool:
        return vars(self).get("diagnosis", True) is not None

    def stretch(self, first: int, count: int) -> FittedExperiment:
        """Return the same fit, with a frame for each of `count` updates from update `first`."""
        part = FittedExperiment(
            self.experiment, self.prepared, self.check, self.settings, self.run.stretch(first, count)
        )
        part._whole_run = self.run
        return part if self.is_diagnosed else part.undiagnosed()

    def binary_model(self, index: int) -> FittedExperiment:
        """Return one of the two-class models of one-vs-rest or one-vs-one, on the rows that it is concerned
        with.
        """
        run, classes = self.run.parts[index], self.run.classes

        def own(rows: Split) -> Split:
            if self.run.pairs:
                kept = np.isin(rows.y, run.classes)
                return Split(rows.X[kept], rows.y[kept])
            return Split(rows.X, rows.y == classes[index])

        prepared = replace(self.prepared, train=own(self.prepared.train), test=own(self.prepared.test))
        part = FittedExperiment(
            self.experiment, prepared, self.check, replace(self.settings, multiclass=None), run
        )
        return part if self.is_diagnosed else part.undiagnosed()

    @cached_property
    def train(self) -> Evaluation:
        """How each frame does on the training rows. Its loss has the rows' weights, as the fit has."""
        plain = self.run.evaluate(*self.prepared.train, threshold=self.threshold)
        return plain if self.run.problem.row_weights is None else replace(plain, loss=self.run.history.loss)

    @cached_property
    def test(self) -> Evaluation | None:
        return (
            self.run.evaluate(*self.prepared.test, threshold=self.threshold)
            if len(self.prepared.test.y)
            else None
        )

    @cached_property
    def nonzero(self) -> np.ndarray:
        """How many weights are not exactly zero, in each frame."""
        weights = self.run.history.scaled_weights
        return np.count_nonzero(weights.reshape(len(weights), -1), axis=1)

    @property
    def weight_count(self) -> int:
        return int(np.size(self.run.weights))

    @property
    def largest_weight(self) -> float:
        return float(np.abs(self.run.history.scaled_weights[-1]).max())

    @cached_property
    def optimum(self) -> Run | None:
        """The exact answer, if there is one."""
        exact = self._whole_run.optimum  # A stretch shares it, and need not solve for it again.
        return exact if exact and exact.status == "converged" else None

    @cached_property
    def diagnosis(self) -> Diagnosis | None:
        return Diagnosis(*self.prepared.train, self.settings, self.run, self.run.optimum)

    @cached_property
    def stopwatch(self) -> Stopwatch:
        """The timer of the run's arrival at its optimum, which must exist."""
        assert self.optimum
        return Stopwatch(self.run, self.prepared.train, float(self.optimum.history.objective[-1]))

    @cached_property
    def test_errors(self) -> np.ndarray:
        """For each test row, 1 for a wrong class, or the absolute error of a number."""
        if self.threshold is not None:
            return 1.0 * (self.predict(self.prepared.test.X) != self.prepared.test.y)
        return row_errors(self.run.problem, self.run.history.parameters[-1:], *self.prepared.test)[0]

    @cached_property
    def test_losses(self) -> np.ndarray:
        return row_losses(self.run.problem, self.run.history.parameters[-1], *self.prepared.test)

    @cached_property
    def never_predicted(self) -> list[int]:
        """The classes of the training rows that the finished model gives to no row, training or test."""
        if self.run.classes is None or self.run.has_diverged:
            return []
        missing, progress = self.run.classes, Progress(self.check)
        for X in (self.prepared.train.X, self.prepared.test.X):
            for rows in blocks(len(X), 1):
                if len(missing):
                    progress.report(1.0)
                    missing = np.setdiff1d(missing, self.predict(X[rows]))
        return list(map(int, missing))

    @property
    def target_weights(self) -> np.ndarray | None:
        """The optimum's standardised weights; of equally good ones, the nearest to the run's."""
        if not self.optimum:
            return None
        goal = self.optimum.history.scaled_weights[-1]
        is_pure_l1 = all(objective.l1 and not objective.l2 for objective in self.run.objectives)
        if self.run.strategy != "softmax" or not is_pure_l1:
            return goal
        # Softmax ignores a shift of all classes, and so does Σ|w| while as many are above zero as below.
        ordered, count = np.sort(goal, axis=0), len(goal)
        shift = (self.run.history.scaled_weights[-1] - goal).mean(axis=0)
        return goal + np.clip(shift, -ordered[count // 2], -ordered[(count - 1) // 2])

    @cached_property
    def mistake_bound(self) -> PerceptronBound | None:
        """The perceptron's R, γ and (R/γ)² in the space where it learns; None for inseparable rows."""
        X, y = self.prepared.train
        scaling = self.run.scaling
        return perceptron_bound(
            (X - scaling.mean) / scaling.scale, y, self.settings.fit_intercept, self.check
        )

    @cached_property
    def other_perceptrons(self) -> list[Run]:
        """The runs that settle, among a dozen with other starts and other orders of the rows."""
        rng = np.random.default_rng(self.experiment.seed)
        scaling, runs = self.run.scaling, []
        for seed in range(1, 13):
            weights = rng.normal(size=np.shape(self.run.weights)) / scaling.scale
            intercept = rng.normal() - weights @ (scaling.mean * np.ones_like(weights))
            start = (tuple(weights), intercept if self.settings.fit_intercept else 0.0)
            runs.append(
                self.fit(
                    replace(
                        self.settings,
                        seed=self.experiment.seed + seed,
                        shuffle=True,
                        start=start,
                        before=None,
                    )
                )
            )
        return [run for run in runs if run.status == "converged"]


NamedFits = Sequence[tuple[str, FittedExperiment]]


def _frames_for(prepared: PreparedData, settings: Settings) -> int:
    """Return how many frames to keep. Each is evaluated on every row and sent, so large work gets fewer."""
    X, scores = prepared.train.X, math.prod(_score_shape(prepared, settings))
    many = max(scores / 6, 1)
    affordable = min(40_000_000 / (max(X.size, 1) * many), 300_000 / (X.shape[1] * scores))
    return int(np.clip(affordable, max(30 / many, 4), FRAMES))


def _score_shape(prepared: PreparedData, settings: Settings) -> tuple[int, ...]:
    classes = len(prepared.classes)
    return (math.comb(classes, 2) if settings.multiclass == "ovo" else classes,) if classes > 2 else ()


def settings_for(experiment: Experiment, prepared: PreparedData) -> Settings:
    """Return the keywords of `fit` for these rows."""
    settings = experiment.settings
    if len(prepared.classes) <= 2:
        settings = replace(settings, multiclass=None)
    if settings.start:
        scores, (weights, intercept) = _score_shape(prepared, settings), settings.start
        if (np.shape(weights), np.shape(intercept)) != ((*scores, len(prepared.features.names)), scores):
            settings = replace(settings, start=None)
        elif not settings.fit_intercept:
            settings = replace(settings, start=(weights, np.zeros(scores)))
    if settings.strength is not None and experiment.hold == "scale":
        strength = evidence_of(experiment, prepared).strength(
            experiment.prior, experiment.scale, experiment.l1_ratio
        )
        settings = replace(settings, strength=strength)
    return settings


def path_keywords(experiment: Experiment, prepared: PreparedData) -> dict[str, Any]:
    """Return the keywords of `path` and `cross_validate` for the same model and prior."""
    settings = settings_for(experiment.but(hold="strength"), prepared)
    names = ("model", "multiclass", "prior", "l1_ratio", "standardize", "fit_intercept")
    balance = {"class_weight": experiment.class_weight} if experiment.is_balanced else {}
    return {name: getattr(settings, name) for name in names} | balance
