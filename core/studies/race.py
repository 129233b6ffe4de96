"""Runs of `fit` from a place on a landscape, and how far each is from the optimum as it goes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.fitting import fit_with
from core.lazy import lazy
from core.progress import Check
from core.run import Run
from core.settings import Settings
from core.solvers.rates import has_diverged
from core.studies.landscape import Landscape, objectives_of
from core.studies.sample import Sample

FRAMES, FRAMES_OF_LARGE_DATA = 201, 61
LARGE = 1_000_000  # numbers in the training rows
FINISH_LINES = (1e-4, 1e-3, 1e-2, 1e-1)  # shares of the first distance that are left
RESOLUTION = 1e-12  # of the first distance; anything closer is rounding


@dataclass(frozen=True, eq=False)
class Racer:
    run: Run
    landscape: Landscape

    @lazy
    def path(self) -> np.ndarray:
        return self.landscape.project(self.run.history.parameters)

    @lazy
    def distance(self) -> np.ndarray:
        """J − J* in each frame. Unlike a distance in weights, it ends at zero where many fits tie."""
        gap = self.run.history.objective - self.landscape.lowest
        return np.maximum(gap, RESOLUTION * max(gap[0], RESOLUTION))

    @lazy
    def diverged(self) -> bool:
        """The run's own test, without solving for the optimum again."""
        models = zip(self.run.parts or (self.run,), objectives_of(self.run), strict=True)
        return any(has_diverged(objective, run.settings, run.history.trace) for run, objective in models)

    def arrival(self, finish: float) -> int | None:
        """The frame from which no more than this share of the first distance is ever left."""
        outside = np.flatnonzero(self.distance > finish * self.distance[0])
        return None if self.diverged or outside[-1] == len(self.distance) - 1 else int(outside[-1]) + 1

    @property
    def is_stranded(self) -> bool:
        """Whether it ends low, but a good part of the map away from the optimum."""
        landscape = self.landscape
        end, goal = landscape.shares_of([self.path[-1], landscape.project(landscape.anchor[None])[0]])
        is_low = self.distance[-1] < 0.01 * self.distance[0]
        return bool(landscape.has_optimum and is_low and np.abs(end - goal).max() > 0.15)

    def spent(self, measure: str) -> np.ndarray:
        """The "epochs", "updates" or "rows" behind each frame."""
        history = self.run.history
        return {"epochs": history.epoch, "updates": history.update, "rows": history.rows}[measure]


def race_from(
    sample: Sample,
    landscape: Landscape,
    place: np.ndarray,
    settings: Settings,
    check: Check | None = None,
    frames: int | None = None,
    record: str = "spread",
) -> Racer:
    frames = frames or (FRAMES if sample.train.X.size < LARGE else FRAMES_OF_LARGE_DATA)
    started = replace(settings, start=landscape.start_at(place))
    return Racer(fit_with(*sample.train, started, frames, record, check), landscape)


def first_updates(racer: Racer, count: int) -> Racer:
    """The beginning of a run that was recorded update by update."""
    history = racer.run.history
    trace = history.trace.take(slice(count + 1))
    return replace(racer, run=replace(racer.run, history=replace(history, trace=trace)))


def finish_line(racers: Sequence[Racer]) -> float:
    """The hardest that makes a race of it. In a ravine, everybody covers the first 99% at once."""
    arrivals = [sum(racer.arrival(finish) is not None for racer in racers) for finish in FINISH_LINES]
    enough = min(2, max(arrivals)) or len(racers)
    passed = (finish for finish, count in zip(FINISH_LINES, arrivals, strict=True) if count >= enough)
    return next(passed, FINISH_LINES[-1])


def winner(racers: Sequence[Racer], measure: str, finish: float) -> int | None:
    """Who arrives first by this measure."""
    costs = {i: r.spent(measure)[frame] for i, r in enumerate(racers) if (frame := r.arrival(finish))}
    return min(costs, key=costs.__getitem__, default=None)


def angle_between(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """In degrees, over the last axis. A vector of zeros points nowhere, which counts as a right angle."""
    lengths = np.linalg.norm(one, axis=-1) * np.linalg.norm(other, axis=-1)
    cosine = (one * other).sum(axis=-1) / np.where(lengths > 0, lengths, 1.0)
    return np.degrees(np.arccos(np.clip(cosine, -1, 1).round(14)))
