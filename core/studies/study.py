"""An experiment carried out: the run, how it does on training and test rows, and the optimum it aims for."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from core.evaluation import Evaluation
from core.experiment import Experiment
from core.fitting import fit_with
from core.lazy import lazy
from core.margin import PerceptronBound, perceptron_bound
from core.models import MODELS
from core.run import Run
from core.settings import Settings
from core.studies.evidence import evidence_of
from core.studies.sample import Sample

FRAMES = {"spread": 120, "updates": 62}


class Study:
    """Raises InputError if the rows cannot be fitted. Everything but the run is computed when it is read."""

    def __init__(
        self,
        experiment: Experiment,
        sample: Sample,
        record: str = "spread",
        check: Callable[[float], None] | None = None,
    ) -> None:
        self.experiment, self.sample, self.check = experiment, sample, check
        self.model = MODELS[experiment.model]
        self.settings = settings_for(experiment, sample)
        # Each frame is evaluated on every row, so a large table gets fewer of them.
        frames = int(np.clip(40_000_000 / max(sample.train.X.size, 1), 30, FRAMES[record]))
        self.run = self.fit(self.settings, frames=frames, record=record)

    def fit(self, settings: Settings, frames: int = 2, record: str = "spread") -> Run:
        return fit_with(*self.sample.train, settings, frames=frames, record=record, check=self.check)

    @lazy
    def train(self) -> Evaluation:
        return self.run.evaluate(*self.sample.train)

    @lazy
    def test(self) -> Evaluation | None:
        return self.run.evaluate(*self.sample.test) if len(self.sample.test.y) else None

    @lazy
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

    @lazy
    def optimum(self) -> Run | None:
        """The exact answer, if there is one."""
        exact = self.run.optimum
        return exact if exact and exact.status == "converged" else None

    @property
    def oscillates(self) -> bool:
        """Whether the objective still rises, late in the run, by a good part of its gap to the optimum."""
        late = self.run.history.objective[-12:]
        if self.run.status != "unfinished" or not self.optimum or self.run.settings.schedule == "cosine":
            return False
        return bool(np.diff(late).max(initial=0) > 0.2 * (late.max() - self.optimum.history.objective[-1]))

    @property
    def target_weights(self) -> np.ndarray | None:
        """The optimum's standardised weights; of equally good ones, the nearest to the run's."""
        if not self.optimum:
            return None
        goal = self.optimum.history.scaled_weights[-1]
        if self.run.strategy != "softmax" or self.settings.prior != "laplace":
            return goal
        # Softmax ignores a shift of all classes, and so does Σ|w| while as many are above zero as below.
        ordered, count = np.sort(goal, axis=0), len(goal)
        shift = (self.run.history.scaled_weights[-1] - goal).mean(axis=0)
        return goal + np.clip(shift, -ordered[count // 2], -ordered[(count - 1) // 2])

    @lazy
    def mistake_bound(self) -> PerceptronBound | None:
        """The perceptron's R, γ and (R/γ)² in the space where it learns; None for inseparable rows."""
        X, y = self.sample.train
        scaling = self.run.scaling
        return perceptron_bound((X - scaling.mean) / scaling.scale, y, self.settings.fit_intercept)

    @lazy
    def other_perceptrons(self) -> list[Run]:
        """The runs that settle, among a dozen with other starts and other orders of the rows."""
        rng = np.random.default_rng(self.experiment.seed)
        scaling, runs = self.run.scaling, []
        for seed in range(1, 13):
            weights = rng.normal(size=np.shape(self.run.weights)) / scaling.scale
            intercept = rng.normal() - weights @ (scaling.mean * np.ones_like(weights))
            start = (tuple(weights), intercept if self.settings.fit_intercept else 0.0)
            runs.append(
                self.fit(replace(self.settings, seed=self.experiment.seed + seed, shuffle=True, start=start))
            )
        return [run for run in runs if run.status == "converged"]


def settings_for(experiment: Experiment, sample: Sample) -> Settings:
    """The keywords of `fit` for these rows."""
    settings = experiment.settings
    if len(sample.classes) <= 2:
        settings = replace(settings, multiclass=None)
    if settings.start and (len(sample.classes) > 2 or len(settings.start[0]) != len(sample.features.names)):
        settings = replace(settings, start=None)
    if settings.strength is not None and experiment.hold == "scale":
        strength = evidence_of(experiment, sample).strength(
            experiment.prior, experiment.scale, experiment.l1_ratio
        )
        settings = replace(settings, strength=strength)
    return settings


def path_keywords(experiment: Experiment, sample: Sample) -> dict[str, Any]:
    """The keywords of `path` and `cross_validate` for the same model and prior."""
    settings = settings_for(experiment.but(hold="strength"), sample)
    names = ("model", "multiclass", "prior", "l1_ratio", "standardize", "fit_intercept")
    return {name: getattr(settings, name) for name in names}
