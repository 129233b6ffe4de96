"""The regularization path: the exact fit at every strength of a prior."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from core import priors
from core.messages import InputError
from core.models import MODELS
from core.preparation.problem import Problem, prepare
from core.preparation.row_weights import ClassWeight
from core.results.assembly import assemble
from core.results.display import Card, Displayed, described, parameter_index, with_intercept
from core.results.run import Run
from core.settings import Settings, refuse_keywords, resolve, whole_number
from core.solvers.exact.basis import Bases
from core.solvers.exact.homotopy import follow, strength_range
from core.support.progress import Check, Progress

if TYPE_CHECKING:
    import pandas as pd

_SHOWN = 6  # strengths


@dataclass(frozen=True, eq=False, repr=False)
class Path(Displayed):
    """Every array has one entry for each strength, from the strongest to the weakest."""

    strengths: np.ndarray
    _run: Run

    def as_run(self) -> Run:
        """Return a run with a frame for each strength.

        Its settings and its weights are those of the weakest.
        """
        return self._run

    @property
    def weights(self) -> np.ndarray:
        return self._run.history.weights

    @property
    def intercept(self) -> np.ndarray:
        return self._run.history.intercept

    @property
    def scaled_weights(self) -> np.ndarray:
        return self._run.history.scaled_weights

    @property
    def objective(self) -> np.ndarray:
        return self._run.history.objective

    @property
    def entry_order(self) -> tuple[int, ...]:
        """The features that ever leave zero, first to last. Of two that enter together, the larger leads."""
        sizes = np.abs(self.scaled_weights)
        sizes = sizes.max(axis=1) if sizes.ndim == 3 else sizes
        features, entry = np.arange(sizes.shape[1]), (sizes > 0).argmax(axis=0)
        order = np.lexsort((-sizes[entry, features], entry))
        return tuple(order[sizes.any(axis=0)[order]].tolist())

    def to_frame(self) -> pd.DataFrame:
        """Return a table with a row for each strength, and a column for each weight and intercept."""
        import pandas as pd

        values = with_intercept(self.weights, self.intercept).reshape(len(self.strengths), -1)
        return pd.DataFrame(
            values, pd.Index(self.strengths, name="strength"), parameter_index(self._run.problem)
        )

    def _card(self) -> Card:
        run, count = self._run, len(self.strengths)
        some = self.to_frame().iloc[np.unique(np.linspace(0, count - 1, _SHOWN).round().astype(int))]
        title = f"Path of {described(run.problem, run.settings)}, at {count} strengths: {run.status}"
        return Card(title, some.T.rename(columns="{:.3g}".format), run.notes)


def path(
    X: Any,
    y: Any,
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
) -> Path:
    """Find the exact fit at each of many strengths of a prior.

    Parameters
    ----------
    X, y
        The features and the target, as for `fit`.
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
    Path
        The weights at each strength, from the strongest to the weakest.
    """
    refuse_keywords(refused, path)
    settings = path_settings(
        model=model,
        multiclass=multiclass,
        prior=prior,
        l1_ratio=l1_ratio,
        fit_intercept=fit_intercept,
        standardize=standardize,
    )
    problem, progress = prepare(X, y, settings, sample_weight, class_weight), Progress(check)
    return trace_path(problem, settings, choose_strengths(problem, settings, strengths, count), progress)


def path_settings(**keywords: Any) -> Settings:
    """Return the settings for a path, or raise InputError if they have none."""
    settings = Settings(**keywords)
    if not MODELS[settings.model].has_optimum:
        raise InputError("A path is made of optima, and model={model} has none.", model=repr(settings.model))
    if not priors.PRIORS[settings.prior].has_strength:
        raise InputError("A flat prior has no strength to vary. Choose another prior.")
    return resolve(settings)


def choose_strengths(problem: Problem, settings: Settings, strengths: Any, count: int) -> np.ndarray:
    if strengths is None:
        unit = priors.penalty_coefficients(settings.prior, 1.0, settings.l1_ratio)
        strongest, weakest = zip(
            *(strength_range(model.objective(*unit)) for model in problem.parts()), strict=True
        )
        return np.geomspace(max(strongest), min(weakest), whole_number("count", count, least=1))
    try:
        given = np.atleast_1d(np.asarray_chkfinite(strengths, dtype=float))
    except TypeError, ValueError:
        given = np.empty(0)
    if given.ndim != 1 or not len(given) or given.min() < 0:
        raise InputError("strengths must be a list of finite numbers, each 0 or more.")
    return np.sort(given)[::-1].copy()


def trace_path(problem: Problem, settings: Settings, strengths: np.ndarray, progress: Progress) -> Path:
    models, unit = (
        problem.parts(),
        priors.penalty_coefficients(settings.prior, 1.0, settings.l1_ratio),
    )
    bases = Bases()
    traces = [
        follow(model.objective(*unit), strengths, progress.share(index, len(models)), bases)
        for index, model in enumerate(models)
    ]
    penalty = priors.penalty_coefficients(settings.prior, strengths, settings.l1_ratio)
    weakest = replace(settings, strength=strengths[-1])
    return Path(strengths, assemble(problem, models, traces, weakest, penalty, len(strengths)))
