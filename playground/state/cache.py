"""One visitor's recent results. Nothing is shared between visitors, and all of it goes when they leave."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from core.experiment import Experiment
from core.experiment.fitted import Study, path_keywords
from core.experiment.prepared import BASE_FIELDS, SAMPLE_FIELDS, Sample, base_of, sample_of
from core.fitting.validation import CrossValidation, cross_validate

T = TypeVar("T")

MOST_RESULTS = 24
MOST_CELLS = 40_000_000  # of the data behind them, so that a large table leaves fewer
_QUIET_SECONDS = 0.25  # work that is over sooner shows no progress

_report: ContextVar[Callable[[float], None] | None] = ContextVar("report", default=None)


class Lab:
    def __init__(self) -> None:
        self._results: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()  # a run that is being stopped may overlap the next

    def remember(self, key: Hashable, compute: Callable[[], T], cells: Callable[[T], int] = lambda _: 0) -> T:
        """The result of `compute`, which depends on nothing but `key`."""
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

    def sample(self, experiment: Experiment) -> Sample:
        def key(names: tuple[str, ...]) -> Hashable:
            return tuple(getattr(experiment, name) for name in names)

        base = self.remember(key(BASE_FIELDS), lambda: base_of(experiment), lambda dataset: dataset.X.size)
        return self.remember(
            key(SAMPLE_FIELDS), lambda: sample_of(experiment, base), lambda p: p.train.X.size
        )

    def study(self, experiment: Experiment) -> Study:
        sample = self.sample(experiment)
        return self.remember(
            experiment,
            lambda: Study(experiment, sample, check),
            lambda _: sample.train.X.size,
        )

    def validation(self, experiment: Experiment) -> CrossValidation:
        """Cross-validation of the strength, on the training rows."""
        sample, keywords = self.sample(experiment), path_keywords(experiment, self.sample(experiment))
        key = (*(getattr(experiment, name) for name in SAMPLE_FIELDS), *keywords.items())
        return self.remember(key, lambda: cross_validate(*sample.train, check=check, **keywords))


@contextmanager
def watched(report: Callable[[float], object]) -> Iterator[None]:
    """While this lasts, long work tells `report` what share of it is done, a few times a second."""
    last = time.monotonic()

    def now_and_then(done: float) -> None:
        nonlocal last
        if time.monotonic() - last > _QUIET_SECONDS:
            report(done)
            last = time.monotonic()

    token = _report.set(now_and_then)
    try:
        yield
    finally:
        _report.reset(token)


def check(done: float) -> None:
    """The `check` to give to `core`. It raises if the visitor has moved on."""
    if report := _report.get():
        report(done)
