"""How often a sparse prior keeps each feature, when the rows are drawn again."""

from typing import Any

import numpy as np

from core.fitting import fit_with
from core.fitting.paths import path_settings
from core.messages import InputError
from core.preparation import inputs
from core.preparation.problem import prepare
from core.preparation.row_weights import ClassWeight
from core.priors import PRIORS
from core.settings import refuse_keywords, whole_number
from core.support.progress import Check, Progress


def kept_shares(
    X: Any,
    y: Any,
    resamples: int = 100,
    seed: int = 0,
    *,
    model: str = "logistic",
    multiclass: str | None = None,
    prior: str = "laplace",
    strength: float | None = None,
    l1_ratio: float | None = None,
    fit_intercept: bool = True,
    standardize: bool = False,
    class_weight: ClassWeight = None,
    check: Check | None = None,
    **refused: Any,
) -> np.ndarray:
    """Return, for each feature, the share of bootstrap resamples whose exact fit gives it a weight.

    A resample draws as many rows as there are, with replacement, and class by class for a classifier. Each is
    fitted at the same strength. With several scores, a feature is kept if any of them uses it.

    Parameters
    ----------
    X, y
        The features and the target, as for `fit`.
    resamples
        How many to draw.
    seed
        The seed for drawing them.
    model, multiclass
        As for `fit`.
    prior
        "laplace" or "elastic_net", the priors that can set a weight to zero.
    strength, l1_ratio
        As for `fit`.
    fit_intercept, standardize
        As for `fit`.
    class_weight, check
        As for `fit`.
    """
    refuse_keywords(refused, kept_shares)
    resamples, seed = whole_number("resamples", resamples, least=1), whole_number("seed", seed, least=0)
    settings = path_settings(
        model=model,
        multiclass=multiclass,
        prior=prior,
        strength=strength,
        l1_ratio=l1_ratio,
        fit_intercept=fit_intercept,
        standardize=standardize,
    )
    if not PRIORS[prior].is_sparse:
        raise InputError("This prior keeps every feature. Choose prior='laplace' or 'elastic_net'.")
    problem = prepare(X, y, settings)
    X, rng, progress = inputs.as_features(X), np.random.default_rng(seed), Progress(check)
    classes = problem.y if problem.class_count else np.zeros(len(X))
    groups, kept = [np.flatnonzero(classes == one) for one in np.unique(classes)], np.zeros(X.shape[1])
    for index in range(resamples):
        progress.report(index / resamples)
        counts = np.bincount(
            np.concatenate([rng.choice(rows, len(rows)) for rows in groups]), minlength=len(X)
        )
        # A row that is drawn twice has a weight of 2, which saves copying it.
        within = progress.share(index, resamples).report
        run = fit_with(X, y, settings, 2, "spread", within, counts, class_weight)
        kept += np.atleast_2d(run.weights).any(axis=0)
    return kept / resamples
