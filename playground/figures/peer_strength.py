"""Our strength λ in scikit-learn's terms."""

import math

from core.experiment import Experiment
from core.experiment.prepared import PreparedData
from core.models import MODELS


def alpha_per_strength(experiment: Experiment, prepared: PreparedData, prior: str) -> float:
    """Return scikit-learn's alpha at λ = 1, or NaN where no single alpha gives this model.

    Some of its estimators sum the loss over the rows, and the others take its mean, as we do.
    """
    # Each pair of classes has its own number of rows.
    has_pairs = experiment.multiclass == "ovo" and len(prepared.classes) > 2
    rows = math.nan if has_pairs else max(len(prepared.train.y), 1)
    if MODELS[experiment.model].loss.is_quadratic:
        return rows if prior == "gaussian" else 1
    return {"logistic": rows, "poisson": 1}.get(experiment.model, math.nan)
