"""Runs of `fit` from a place on a landscape, and how far each is from the optimum as it goes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.experiment.prepared import PreparedData
from core.experiment.stopwatch import Arrival, Stopwatch
from core.fitting import fit_with
from core.fitting.diagnosis import Diagnosis
from core.results.run import Run
from core.settings import Settings
from core.studies.descent.landscape import Landscape
from core.support.progress import Check

FRAMES, FRAMES_OF_LARGE_DATA = 201, 61
LARGE = 1_000_000  # multiplications in one pass over the training rows
FINISH_LINES = (1e-4, 1e-3, 1e-2, 1e-1)  # shares of the first distance that are left
RESOLUTION = 1e-12  # of the first distance; anything closer is rounding


@dataclass(frozen=True, eq=False)
class Racer:
    run: Run
    landscape: Landscape
    prepared: PreparedData
    settings: Settings  # as they were asked for, with the start

    @cached_property
    def path(self) -> np.ndarray:
        return self.landscape.project(self.run.history.parameters)

    @cached_property
    def distance(self) -> np.ndarray:
        """J − J* in each frame. Unlike a distance in weights, it ends at zero where many fits tie."""
        gap = self.run.history.objective - self.landscape.lowest
        return np.maximum(gap, RESOLUTION * max(gap[0], RESOLUTION))

    @property
    def diverged(self) -> bool:
        return self.run.has_diverged

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return Diagnosis(*self.prepared.train, self.settings, self.run, self.landscape.exact)

    @cached_property
    def stopwatch(self) -> Stopwatch:
        return Stopwatch(self.run, self.prepared.train, self.landscape.lowest)

    def arrival(self, finish: float) -> Arrival | None:
        return self.stopwatch.arrival(finish)

    @property
    def is_stranded(self) -> bool:
        """Whether it ends low, but a good part of the map away from the optimum."""
        landscape = self.landscape
        end, goal = landscape.shares_of([self.path[-1], landscape.project(landscape.anchor[None])[0]])
        is_low = self.distance[-1] < 0.01 * self.distance[0]
        return bool(landscape.has_optimum and is_low and np.abs(end - goal).max() > 0.15)

    def spent(self, measure: str) -> np.ndarray:
        """Return the "epochs", "updates" or "rows" behind each frame."""
        history = self.run.history
        return {"epochs": history.epoch, "updates": history.update, "rows": history.rows}[measure]


def is_large(prepared: PreparedData) -> bool:
    return prepared.train.X.size * prepared.free_scores >= LARGE


def race_from(
    prepared: PreparedData,
    landscape: Landscape,
    place: np.ndarray,
    settings: Settings,
    check: Check | None = None,
) -> Racer:
    frames = FRAMES_OF_LARGE_DATA if is_large(prepared) else FRAMES
    started = replace(settings, start=landscape.start_at(place))
    return Racer(fit_with(*prepared.train, started, frames, check=check), landscape, prepared, started)


def finish_line(racers: Sequence[Racer]) -> float:
    """Return the strictest goal that at least two optimizers reach. In a ravine, all cover 99% at once."""
    arrivals = [sum(racer.arrival(finish) is not None for racer in racers) for finish in FINISH_LINES]
    enough = min(2, max(arrivals)) or len(racers)
    passed = (finish for finish, count in zip(FINISH_LINES, arrivals, strict=True) if count >= enough)
    return next(passed, FINISH_LINES[-1])


def winners(racers: Sequence[Racer], measure: str, finish: float) -> list[int]:
    """Return the positions of the racers that arrive first by this measure, which is a field of `Arrival`."""
    costs = {
        i: getattr(arrival, measure) for i, racer in enumerate(racers) if (arrival := racer.arrival(finish))
    }
    return [position for position, cost in costs.items() if cost <= min(costs.values()) * (1 + 1e-12)]


def lowest(racers: Sequence[Racer]) -> list[int]:
    """Return the positions of the racers that end lowest. Distances that agree to two digits are a tie."""
    ends = [np.inf if racer.diverged else float(racer.distance[-1]) for racer in racers]
    return [position for position, end in enumerate(ends) if end <= 1.01 * min(ends) < np.inf]


def angle_between(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Return the angle in degrees, over the last axis. A vector of zeros counts as at a right angle."""
    lengths = np.linalg.norm(one, axis=-1) * np.linalg.norm(other, axis=-1)
    cosine = (one * other).sum(axis=-1) / np.where(lengths > 0, lengths, 1.0)
    return np.degrees(np.arccos(np.clip(cosine, -1, 1).round(14)))
