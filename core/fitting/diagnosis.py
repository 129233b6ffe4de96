"""Why a run has not arrived at its optimum, and a change of settings that gets it there.

Nothing here is guessed from the shape of a curve. A cause is named because a trial run with another rate
ends much lower, and a remedy is offered only after it has been tried.
"""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from core.fitting import fit_with
from core.results.notes import Note
from core.results.run import Run
from core.settings import DEFAULT_EPOCHS, Settings, applicable
from core.support.progress import Progress

Cause = Literal["rate too large", "rate too small", "batch noise", "too few epochs", "no optimum", "unknown"]
Changes = dict[str, Any]

MOST_EPOCHS = 1000
MOST_WORK = 200_000_000  # multiplications in a trial run, which take about half a second
_RATE_FACTORS = (4, 32)
_LOWER = 0.5  # A trial has to halve the distance to the optimum to show a cause,
_FAR_LOWER = 0.1  # and to leave a tenth of it to be worth advising.


class Remedy(NamedTuple):
    changes: Changes
    arrives: bool
    distance: float  # J − J* at the end of the trial


@dataclass(frozen=True, eq=False)
class Diagnosis:
    X: np.ndarray
    y: np.ndarray
    settings: Settings  # as they were asked for, with whatever is automatic left open
    run: Run
    optimum: Run | None  # the exact fit; None for the perceptron
    _trials: dict[Settings, Remedy] = field(default_factory=dict, repr=False)

    @cached_property
    def obstacle(self) -> Note | None:
        """Why there is no optimum to arrive at, if there is none."""
        return (self.optimum or self.run).obstacle

    @cached_property
    def _progress(self) -> Progress:
        return Progress(self.run.check)

    @property
    def distance(self) -> float:
        return self._own_outcome.distance

    @cached_property
    def _own_outcome(self) -> Remedy:
        return self._outcome(self.run, {})

    @cached_property
    def cause(self) -> Cause | None:
        """Why the run has not arrived, or None if it has.

        It is "unknown" for a run that is too long to repeat, and for one that changed course.
        """
        ran = self.run.settings
        if self.run.has_diverged:
            return "rate too large"
        if self.obstacle:
            return "no optimum"
        if self._own_outcome.arrives:
            return None
        if ran.optimizer == "exact" or ran.before:
            return "unknown"
        # The automatic rate and schedule suit the rows, and the perceptron's rate changes no decision.
        if self.optimum is None or not (self.settings.learning_rate or self.settings.schedule):
            return "too few epochs"
        if not self._is_affordable(self.settings):
            return "unknown"
        assert ran.learning_rate
        if self._does_better([ran.learning_rate / factor for factor in _RATE_FACTORS]):
            return "batch noise" if self._has_batches and self._suits_all_rows() else "rate too large"
        if self.settings.learning_rate and self._does_better([ran.learning_rate * 32, None]):
            return "rate too small"
        # A noisy run may do badly at every constant rate, which a falling one cures.
        if self._has_batches and self._distance_with(schedule="cosine") < _LOWER * self.distance:
            return "batch noise"
        return "too few epochs"

    def remedy(self, adjustable: Container[str]) -> Remedy | None:
        """Return the simplest change of `adjustable` settings with which the run arrives, or else ends far
        lower.
        """
        tried = []
        for changes in self._candidates():
            changes = {
                name: value for name, value in changes.items() if value != getattr(self.settings, name)
            }
            is_allowed = changes and all(name in adjustable for name in changes)
            if is_allowed and self._is_affordable(replace(self.settings, **changes)):
                tried.append(self._trial(changes))
                if tried[-1].arrives:
                    return tried[-1]
        least = min((one.distance for one in tried), default=np.inf)
        if np.isfinite(least) and least <= _FAR_LOWER * self.distance:
            return next(one for one in tried if one.distance <= 2 * least)
        if "optimizer" in adjustable and self.optimum and self.optimum.status == "converged":
            return Remedy({"optimizer": "exact"}, True, 0.0) if self.cause else None
        return None

    def _candidates(self) -> Iterator[Changes]:
        automatic, longer = {"learning_rate": None}, {"epochs": self._more_epochs}
        match self.cause:
            case "rate too large" | "rate too small":
                yield from (automatic, automatic | {"schedule": None}, automatic | longer)
            case "batch noise":
                yield from ({"schedule": "cosine"}, {"schedule": "cosine"} | longer, automatic)
                yield automatic | {"schedule": None}
            case "too few epochs":
                yield from (longer, {"epochs": MOST_EPOCHS})

    @property
    def _more_epochs(self) -> int:
        return next((count for count in (20, 50, 200) if count >= 4 * self._epochs), MOST_EPOCHS)

    @property
    def _epochs(self) -> int:
        return self.settings.epochs or DEFAULT_EPOCHS

    @property
    def _has_batches(self) -> bool:
        return (self.run.settings.batch_size or len(self.y)) < len(self.y)

    def _does_better(self, rates: list[Any]) -> bool:
        return any(self._distance_with(learning_rate=rate) < _LOWER * self.distance for rate in rates)

    def _suits_all_rows(self) -> bool:
        """Return whether the rate suits full batches, where there is no noise: there, a quarter of it is no
        better.
        """
        rate, steady = self.run.settings.learning_rate or 1, {"batch_size": None, "shuffle": True}
        own, quarter = (self._trial(steady | {"learning_rate": one}) for one in (rate, rate / 4))
        return own.arrives or (np.isfinite(own.distance) and quarter.distance >= _LOWER * own.distance)

    def _is_affordable(self, settings: Settings) -> bool:
        return (
            len(self.y) * self.run.history.parameters[0].size * (settings.epochs or DEFAULT_EPOCHS)
            <= MOST_WORK
        )

    def _distance_with(self, **changes: Any) -> float:
        return self._trial(changes).distance

    def _trial(self, changes: Changes) -> Remedy:
        settings = applicable(replace(self.settings, before=None, **changes))
        if settings not in self._trials:
            self._progress.report(1.0)  # Each trial may be too short to report by itself.
            trial = fit_with(
                self.X, self.y, settings, 2, check=self.run.check, sample_weight=self.run.problem.row_weights
            )
            self._trials[settings] = self._outcome(trial, changes)
        return self._trials[settings]._replace(changes=changes)

    def _outcome(self, run: Run, changes: Changes) -> Remedy:
        if run.has_diverged or self.optimum is None:
            return Remedy(changes, not run.has_diverged and run.status == "converged", np.inf)
        history = run.last_phase.history
        end = replace(history, trace=history.trace.take([-1]))
        distance = max(float(end.objective[0] - self.optimum.history.objective[-1]), 0.0)
        return Remedy(changes, self.optimum.status == "converged" and run.has_reached(self.optimum), distance)
