"""Cross-validation along the regularization path: which strength does best on rows it has not seen."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from core.fitting.paths import choose_strengths, path_settings, trace_path
from core.messages import InputError
from core.preparation import inputs
from core.preparation.problem import Problem, prepare
from core.preparation.row_weights import ClassWeight
from core.preparation.scaling import fit_scaling
from core.results.display import Card, Displayed, described
from core.results.evaluation import mean_loss
from core.settings import Settings, refuse_keywords, whole_number
from core.solvers.trace import WORST_FIRST, Status
from core.support.progress import Check, Progress
from core.weighting import normalised, of_rows

if TYPE_CHECKING:
    import pandas as pd

FOLDS = 5


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Displayed):
    strengths: np.ndarray
    fold_losses: np.ndarray  # (folds, strengths): the mean loss of each fold's held-out rows
    fold_of_row: np.ndarray  # −1 for a row with a weight of 0
    status: Status  # the worst of the folds' paths
    problem: Problem
    settings: Settings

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

    def to_frame(self) -> pd.DataFrame:
        """Return a table with a row for each strength: the held-out `loss`, and its `standard_error`."""
        import pandas as pd

        columns = {"loss": self.loss, "standard_error": self.standard_error}
        return pd.DataFrame(columns, pd.Index(self.strengths, name="strength"))

    def _card(self) -> Card:
        """Show the two chosen strengths, each with its fit on all rows."""
        import pandas as pd

        chosen = np.array([self.one_standard_error, self.best])
        fits = trace_path(self.problem, self.settings, chosen, Progress()).to_frame()
        fits.columns = [
            ": ".join(map(str, name)) if isinstance(name, tuple) else name for name in fits.columns
        ]
        judged = self.to_frame().iloc[[self.strengths.tolist().index(one) for one in chosen]]
        table = pd.concat([judged, fits], axis=1).reset_index(allow_duplicates=True).T
        table.columns = ["one_standard_error", "best"]
        title = f"{len(self.fold_losses)}-fold cross-validation of {described(self.problem, self.settings)}"
        notes = ["The best strength is the weakest that was tried."] * bool(self.best == self.strengths[-1])
        return Card(f"{title}: {self.status}", table[table.columns[::-1]], notes)


def cross_validate(
    X: Any,
    y: Any,
    folds: int = FOLDS,
    seed: int = 0,
    *,
    strengths: Any = None,
    count: int = 50,
    model: str = "logistic",
    multiclass: str | None = None,
    prior: str = "laplace",
    l1_ratio: float | None = None,
    fit_intercept: bool = True,
    standardize: bool = False,
    sample_weight: Any = None,
    class_weight: ClassWeight = None,
    check: Check | None = None,
    **refused: Any,
) -> CrossValidation:
    """Measure the loss at each strength on rows that the fit has not seen.

    Each fold is held out in turn, and the path, with its scaling, is fitted on the rest. The held-out loss
    has the same row weights as the fit.

    Parameters
    ----------
    X, y
        The features and the target, as for `fit`.
    folds
        The number of groups that the rows are dealt into, class by class.
    seed
        The seed for dealing them.
    strengths
        The strengths to fit at. By default they run from one that leaves no weights to a weak one.
    count
        How many strengths to choose, if none are given.
    model
        Any model of `fit` but the perceptron, which has no optimum.
    multiclass
        How three or more classes are told apart: "softmax", "ovr" or "ovo".
    prior
        The penalty whose strength varies: "laplace", "gaussian" or "elastic_net".
    l1_ratio
        The share of the elastic net's penalty that is L1. The default is 0.5.
    fit_intercept
        Whether to fit the constant b, which is never penalised.
    standardize
        Whether to fit and penalise on columns of mean 0 and spread 1.
    sample_weight
        How much each row counts in the mean loss, 0 or more.
    class_weight
        A further factor for each class: a dict by label, or "balanced".
    check
        A function that long work calls with the fraction done. It may raise to abandon the work.

    Returns
    -------
    CrossValidation
        The held-out loss at each strength, its standard error, and the best strength.
    """
    refuse_keywords(refused, cross_validate)
    folds, seed = whole_number("folds", folds, least=2), whole_number("seed", seed, least=0)
    settings = path_settings(
        model=model,
        multiclass=multiclass,
        prior=prior,
        l1_ratio=l1_ratio,
        fit_intercept=fit_intercept,
        standardize=standardize,
    )
    problem, progress = prepare(X, y, settings, sample_weight, class_weight), Progress(check)
    progress.report(0.0)
    dealt, strengths = _deal(problem, folds, seed), choose_strengths(problem, settings, strengths, count)
    given, kept = inputs.as_features(X), slice(None) if problem.kept is None else problem.kept
    X, losses, statuses = np.ascontiguousarray(given[kept]), [], []
    for fold in range(folds):
        share = progress.share(fold, folds)
        share.report(0.0)
        others, held = np.flatnonzero(dealt != fold), np.flatnonzero(dealt == fold)
        rest, held_out = _without_design(problem, others), _without_design(problem, held)
        scaling, design = fit_scaling(X.take(others, axis=0), standardize, fit_intercept, rest.row_weights)
        rest = replace(rest, scaling=scaling, whole_design=design)
        fitted = trace_path(rest, settings, strengths, share).as_run()
        statuses.append(fitted.status)
        held_out = replace(held_out, whole_design=scaling.design(X.take(held, axis=0)))
        losses.append(mean_loss(held_out, fitted.history.parameters, share.at(1).report))
        del design, rest, fitted  # The next fold's rows need the room.
    fold_of_row = np.full(len(given), -1)
    fold_of_row[kept] = dealt
    return CrossValidation(
        strengths, np.array(losses), fold_of_row, min(statuses, key=WORST_FIRST.index), problem, settings
    )


def _without_design(problem: Problem, rows: np.ndarray) -> Problem:
    """Return the problem on some of its rows, whose design has yet to be scaled."""
    row_weights = normalised(of_rows(problem.row_weights, rows))
    return replace(problem, whole_design=np.empty(0), y=problem.y[rows], row_weights=row_weights)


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
