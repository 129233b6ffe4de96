"""One visitor's recent results. Nothing is shared between visitors, and all of it goes when they leave."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from core.experiment import Experiment
from core.experiment.fitted import FittedExperiment, path_keywords
from core.experiment.prepared import BASE_FIELDS, PREPARED_FIELDS, PreparedData, base_of, prepare_data
from core.experiment.recipe import Recipe
from core.fitting.validation import CrossValidation, cross_validate
from core.support.progress import Progress

T = TypeVar("T")

MOST_RESULTS = 32
MOST_CELLS = 40_000_000  # of the data behind them, so that a large table leaves fewer
_QUIET_SECONDS = 0.25  # work that is over sooner shows no progress

_report: ContextVar[Callable[[float], None] | None] = ContextVar("report", default=None)


class ResultCache:
    def __init__(self) -> None:
        self._results: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()  # a run that is being stopped may overlap the next

    def remember(self, key: Hashable, compute: Callable[[], T], cells: Callable[[T], int] = lambda _: 0) -> T:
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

    def prepared(self, experiment: Experiment) -> PreparedData:
        def key(names: tuple[str, ...]) -> Hashable:
            return tuple(getattr(experiment, name) for name in names)

        base = self.remember(key(BASE_FIELDS), lambda: base_of(experiment), lambda dataset: dataset.X.size)
        return self.remember(
            key(PREPARED_FIELDS), lambda: prepare_data(experiment, base), lambda p: p.train.X.size
        )

    def fitted(self, experiment: Experiment) -> FittedExperiment:
        prepared = self.prepared(experiment)
        return self.remember(
            experiment,
            lambda: FittedExperiment(experiment, prepared, check),
            lambda _: prepared.train.X.size,
        )

    def followed(self, recipe: Recipe) -> FittedExperiment:
        """Fit an experiment with its changes of course."""
        if not recipe.earlier:
            return self.fitted(recipe.experiment)
        prepared = self.prepared(recipe.experiment)
        return self.remember(
            recipe,
            lambda: FittedExperiment(recipe.experiment, prepared, check, recipe.settings(prepared)),
            lambda _: prepared.train.X.size,
        )

    def validation(self, experiment: Experiment) -> CrossValidation:
        """Cross-validate the strength on the training rows."""
        prepared, keywords = self.prepared(experiment), path_keywords(experiment, self.prepared(experiment))
        key = (*(getattr(experiment, name) for name in PREPARED_FIELDS), *keywords.items())
        return self.remember(key, lambda: cross_validate(*prepared.train, check=check, **keywords))


@contextmanager
def watched(report: Callable[[float], object]) -> Iterator[None]:
    """Let long work tell `report` what share of it is done, a few times a second."""
    token = _report.set(Progress(report, _QUIET_SECONDS).report)
    try:
        yield
    finally:
        _report.reset(token)


def check(done: float) -> None:
    """Pass on a report of progress from `core`. This raises if the visitor has moved on."""
    if report := _report.get():
        report(done)
