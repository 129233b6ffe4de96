"""How much the rows count against a prior, which ties its scale to the penalty's strength."""

from typing import NamedTuple

import numpy as np

from core.experiment import Experiment
from core.experiment.prepared import PreparedData
from core.fitting import fit_with
from core.messages import InputError
from core.models import MODELS
from core.priors import DEFAULT_L1_RATIO, scale_from_strength, strength_from_scale
from core.settings import Settings


class Evidence(NamedTuple):
    """What turns a prior's scale into a strength: the more rows and the less noise, the weaker it is."""

    rows: int
    noise_variance: float = 1.0

    def strength(self, prior: str, scale: float, l1_ratio: float = DEFAULT_L1_RATIO) -> float:
        return strength_from_scale(prior, scale, self.rows, l1_ratio, self.noise_variance)

    def scale(self, prior: str, strength: float, l1_ratio: float = DEFAULT_L1_RATIO) -> float:
        return scale_from_strength(prior, strength, self.rows, l1_ratio, self.noise_variance)


def evidence_of(experiment: Experiment, prepared: PreparedData) -> Evidence:
    return Evidence(max(len(prepared.train.y), 1), noise_variance(experiment, prepared))


def noise_variance(experiment: Experiment, prepared: PreparedData) -> float:
    """Estimate the variance of the noise from the residuals of least squares. For other losses, return 1."""
    if not MODELS[experiment.model].loss.is_quadratic:
        return 1.0
    X, y = prepared.train
    spare_rows = len(y) - X.shape[1] - experiment.fit_intercept
    if spare_rows < 1:
        # Least squares leaves no residuals, so all of the target's spread counts as noise.
        X, spare_rows = np.zeros((len(y), 1)), len(y) - 1
    plain = Settings(model=experiment.model, fit_intercept=experiment.fit_intercept, standardize=True)
    try:
        mean_loss = fit_with(X, y, plain).history.loss[-1]
    except InputError:
        return 1.0  # the run itself will say what is wrong with the rows
    return max(float(2 * mean_loss * len(y) / spare_rows), 1e-12)
