"""When a run comes close to its optimum for good.

The frames that are kept for drawing lie too far apart to time that, so the seeded run is repeated and checked
after every update, or if that would take too long, at even steps within each epoch.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.experiment.prepared import Split
from core.fitting import fit_with
from core.results.run import Run
from core.settings import DEFAULT_EPOCHS

CHECKED_SCORES = 6_000_000  # in timing one run, which takes some hundredths of a second


class Arrival(NamedTuple):
    """What a run had spent by then."""

    epochs: float
    updates: int
    rows: int


@dataclass(frozen=True, eq=False)
class Stopwatch:
    run: Run
    rows: Split  # that it was trained on
    lowest: float  # J*

    def arrival(self, finish: float) -> Arrival | None:
        """Return the time from which at most the share `finish` of the first distance J − J* is ever left."""
        first, last = self.run.history.objective[[0, -1]] - self.lowest
        if self.run.has_diverged or not last <= finish * first:
            return None
        spent, distances = self._checks
        is_outside = distances[:-1] > finish * first
        epochs, updates, rows = spent[np.flatnonzero(is_outside).max(initial=-1) + 1].tolist()
        return Arrival(epochs, int(updates), int(rows))

    @property
    def sees_every_update(self) -> bool:
        return all(model.updates_total < self._frames for model in self.run.parts or (self.run,))

    @property
    def _frames(self) -> int:
        epochs = self.run.settings.epochs or DEFAULT_EPOCHS
        scores = sum(max(one.design.shape) * one.score_count for one in self.run.objectives)
        return epochs * max(CHECKED_SCORES // (scores * epochs), 1) + 1

    @cached_property
    def _checks(self) -> tuple[np.ndarray, np.ndarray]:
        """The epochs, updates and rows that have been spent at each check, and J − J* there."""
        run = self.run
        if run.parts or len(run.history) <= run.updates_total:
            run = fit_with(*self.rows, run.settings, self._frames, "even", run.check, run.problem.row_weights)
        history = run.history
        by_model = np.moveaxis(history.parameters, 1, 0) if run.parts else [history.parameters]
        values = [one.value(own) for one, own in zip(run.objectives, by_model, strict=True)]
        spent = np.column_stack([history.epoch, history.update, history.rows])
        return spent, np.mean(values, axis=0) - self.lowest
