"""Cross-validation along the regularization path: which strength does best on rows it has not seen."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.fitting.paths import choose_strengths, path_settings, trace_path
from core.messages import InputError
from core.preparation import inputs
from core.preparation.problem import Problem, prepare
from core.preparation.scaling import fit_scaling
from core.settings import whole_number
from core.support.progress import Check, Progress


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    strengths: np.ndarray
    fold_losses: np.ndarray  # (folds, strengths): the mean loss of each fold's held-out rows
    fold_of_row: np.ndarray

    @property
    def loss(self) -> np.ndarray:
        return self.fold_losses.mean(axis=0)

    @property
    @np.errstate(over="ignore", invalid="ignore")
    def standard_error(self) -> np.ndarray:
        return self.fold_losses.std(axis=0, ddof=1) / np.sqrt(len(self.fold_losses))

    @property
    def best(self) -> float:
        """The strength with the least loss."""
        return float(self.strengths[self.loss.argmin()])

    @property
    def one_standard_error(self) -> float:
        """The greatest strength whose loss is within one standard error of the least."""
        best = self.loss.argmin()
        return float(self.strengths[np.argmax(self.loss <= self.loss[best] + self.standard_error[best])])


def cross_validate(
    X: Any,
    y: Any,
    folds: int = 5,
    seed: int = 0,
    *,
    strengths: Any = None,
    count: int = 50,
    check: Check | None = None,
    **keywords: Any,
) -> CrossValidation:
    """Hold out each fold in turn, and fit the path, scaling included, on the rest. Keywords are `path`'s."""
    folds, seed = whole_number("folds", folds, least=2), whole_number("seed", seed, least=0)
    settings = path_settings(keywords)
    problem, progress = prepare(X, y, settings), Progress(check)
    fold_of_row = _deal(problem, folds, seed)
    strengths = choose_strengths(problem, settings, strengths, count)
    X = inputs.as_features(X)
    y = (
        problem.y
        if problem.classes is not None
        else inputs.as_numeric_target(y, len(X), problem.model.domain)
    )
    numbered = None if problem.classes is None else np.arange(problem.class_count)
    losses = []
    for fold in range(folds):
        held = fold_of_row == fold
        scaling, design = fit_scaling(X[~held], settings.standardize, settings.fit_intercept)
        rest = replace(problem, design=design, y=problem.y[~held], scaling=scaling, classes=numbered)
        fitted = trace_path(rest, settings, strengths, progress.share(fold, folds))
        losses.append(fitted.as_run().evaluate(X[held], y[held]).loss)
    return CrossValidation(strengths, np.array(losses), fold_of_row)


def _deal(problem: Problem, folds: int, seed: int) -> np.ndarray:
    """Shuffle the rows and deal them out like cards, class by class, so that each fold has its share."""
    rows = len(problem.y)
    if rows < max(folds, 4):
        raise InputError(
            "{folds} folds need at least {least} training points, and there are {rows}. Add points.",
            folds=folds,
            least=max(folds, 4),
            rows=rows,
        )
    order = np.random.default_rng(seed).permutation(rows)
    if problem.classes is not None:
        sizes = np.bincount(problem.y.astype(np.intp))
        if sizes.min() < folds:
            raise InputError(
                "{folds} folds need {folds} training points of every class, and the smallest class has "
                "{size}. Add points of that class.",
                folds=folds,
                size=int(sizes.min()),
            )
        order = order[np.argsort(problem.y[order], kind="stable")]
    fold_of_row = np.empty(rows, dtype=np.intp)
    fold_of_row[order] = np.arange(rows) % folds
    return fold_of_row
