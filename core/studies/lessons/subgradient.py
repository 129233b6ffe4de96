"""L1 treated as if it had a gradient, beside the step that the optimizers really take."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.experiment.fitted import FittedExperiment
from core.fitting import fit_with
from core.messages import InputError
from core.results.run import Run
from core.settings import applicable

UPDATES = 60


class TwoSteps(NamedTuple):
    """The optimised weights before each update, and after the last."""

    subgradient: np.ndarray
    real: np.ndarray


def two_steps(fitted: FittedExperiment) -> TwoSteps:
    """Run batch descent at the experiment's rate from the fit with no prior, once with each kind of step."""
    if fitted.run.strategy or fitted.settings.prior != "laplace":
        raise InputError("This picture needs two classes and a Laplace prior.")
    free = fitted.fit(applicable(replace(fitted.settings, prior="flat", optimizer="exact")))
    start = (tuple(free.weights), free.intercept)
    settings = replace(fitted.settings, epochs=UPDATES, start=start)
    real = fit_with(
        *fitted.prepared.train, settings, frames=UPDATES + 1, record="updates", check=fitted.check
    )
    return TwoSteps(_by_subgradient(real), real.history.scaled_weights)


def _by_subgradient(real: Run) -> np.ndarray:
    """Descend by w ← w − η·(g + λ·sign(w)). The pull is as large however near zero w is, so it overshoots."""
    objective, rate = real.objective, real.settings.learning_rate
    assert objective
    path = [real.history.parameters[0]]
    for _ in range(len(real.history) - 1):
        w = path[-1]
        path.append(w - rate * (objective.gradient(w) + objective.l1 * objective.penalised * np.sign(w)))
    return np.array(path)[:, : objective.weight_count]
