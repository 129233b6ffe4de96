"""One visitor's recent results. Nothing is shared between visitors, and all of it goes when they leave."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from core.experiment import Experiment
from core.experiment.fitted import FittedExperiment, path_keywords
from core.experiment.prepared import BASE_FIELDS, PREPARED_FIELDS, PreparedData, base_of, prepare_data
from core.experiment.recipe import Recipe
from core.fitting.validation import CrossValidation, cross_validate
from playground.state.patience import check, patiently

MOST_RESULTS = 32
MOST_CELLS = 60_000_000  # of the data behind them, so that a large table leaves fewer
_LARGE = 1_000_000  # cells for each score, from which cross-validation tries fewer strengths
_FEWEST_ROWS = 2000  # of a sample
_LOSS_WORK = 20  # The loss of one score takes about as long as so many multiplications.


class ResultCache:
    def __init__(self) -> None:
        self._results: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()  # a run that is being stopped may overlap the next

    def remember[T](
        self, key: Hashable, compute: Callable[[], T], cells: Callable[[T], int] = lambda _: 0
    ) -> T:
        """Return the result of `compute`, which depends on nothing but `key`."""
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
                result: T = self._results[key][0]
                return result
        result = compute()
        entry = (result, cells(result))
        with self._lock:
            self._results[key] = entry
            while len(self._results) > 1 and (
                len(self._results) > MOST_RESULTS
                or sum(size for _, size in self._results.values()) > MOST_CELLS
            ):
                self._results.popitem(last=False)
        return result

    def has(self, key: Hashable) -> bool:
        return key in self._results

    def prepared(self, experiment: Experiment) -> PreparedData:
        def key(names: tuple[str, ...]) -> Hashable:
            return tuple(getattr(experiment, name) for name in names)

        base = self.remember(key(BASE_FIELDS), lambda: base_of(experiment), lambda dataset: dataset.X.size)
        return self.remember(
            key(PREPARED_FIELDS), lambda: prepare_data(experiment, base), lambda p: p.train.X.size
        )

    def sample(self, whole: PreparedData, most_work: float) -> PreparedData:
        """Return the data, or some of its rows if one pass over them all would take more multiplications."""
        rows, width = whole.train.X.shape
        affordable = most_work / ((width + _LOSS_WORK) * whole.free_scores)
        count = max(int(round(affordable, -3)), _FEWEST_ROWS)
        return whole if rows <= count else self.remember((whole, count), lambda: whole.thinned(count))

    def fitted(self, experiment: Experiment) -> FittedExperiment:
        return self.followed(Recipe(experiment))

    def followed(self, recipe: Recipe) -> FittedExperiment:
        """Fit an experiment with its changes of course."""
        prepared = self.prepared(recipe.experiment)

        def fit() -> FittedExperiment:
            settings = recipe.settings(prepared) if recipe.earlier else None
            return FittedExperiment(recipe.experiment, prepared, check, settings).evaluated()

        return self.remember(recipe, lambda: patiently(fit), lambda _: prepared.train.X.size)

    def validation(self, experiment: Experiment) -> CrossValidation:
        """Cross-validate the strength on the training rows."""
        prepared, keywords = self.prepared(experiment), path_keywords(experiment, self.prepared(experiment))
        key = (*(getattr(experiment, name) for name in PREPARED_FIELDS), *keywords.items())
        count = 50 if prepared.train.X.size * prepared.free_scores < _LARGE else 16

        def validate() -> CrossValidation:
            found = cross_validate(*prepared.train, count=count, check=check, **keywords)
            # The design is the bulk of it.
            return replace(found, problem=replace(found.problem, whole_design=np.empty(0)))

        return self.remember(key, validate)


class UndiagnosedCache(ResultCache):
    """Another cache's fits, without their optima and diagnoses."""

    def __init__(self, whole: ResultCache) -> None:
        self._results, self._lock = whole._results, whole._lock
        self._bare = cache(FittedExperiment.undiagnosed)

    def followed(self, recipe: Recipe) -> FittedExperiment:
        return self._bare(super().followed(recipe))
