"""One optimizer at every batch size from 1 to n: what an epoch costs, and what it buys."""

import math
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from core.datasets.drawing import Drawing
from core.datasets.sources import FIRST_SOURCES, SOURCES
from core.experiment import UPLOAD, Experiment
from core.experiment.prepared import PreparedData
from core.objective import Objective
from core.results.evaluation import evaluate, row_errors
from core.results.run import Run
from core.settings import DEFAULT_EPOCHS, Settings
from core.solvers.descent.checkpoint import Checkpoint
from core.solvers.descent.driver import Descent, batches_done
from core.solvers.descent.rates import has_diverged
from core.solvers.training import train
from core.studies.descent.gradient_noise import Noise, noise_at
from core.support.progress import Check, Progress

ROWS_A_RUN = 1_000_000  # Large data gets fewer epochs,
FEWEST_EPOCHS = 10  # but no fewer than these.
TIMED_ROWS = 50_000  # in one timing, so that the call into the compiled loop is a negligible part of it
TIMINGS = 5
NEARLY_THERE = 0.9  # of the straight way from zero to the optimum
_NO_FRAMES = np.zeros(1, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class BatchSweep:
    """Arrays have an entry for each batch size. A run that diverged has NaN for all that it did not reach."""

    settings: Settings
    sizes: np.ndarray
    rates: np.ndarray
    updates: np.ndarray  # in an epoch
    seconds: np.ndarray  # for an epoch
    memory: np.ndarray  # the bytes of a batch's rows and targets
    epochs: np.ndarray  # when the runs were looked at
    left: np.ndarray  # (sizes, epochs): the share of the first distance J − J* that was left
    score: np.ndarray  # accuracy or R² at the end: on the test rows, or without any on the training rows
    errors: list[np.ndarray]  # on each of those rows: 1 for a wrong class, or the squared error
    noise_at_start: Noise
    noise_near_optimum: Noise

    @property
    def diverged(self) -> np.ndarray:
        return np.isnan(self.left[:, -1])

    @property
    def oscillation(self) -> np.ndarray:
        """The sum of J's rises from one epoch's end to the next, as a share of the first distance."""
        changes = np.diff(self.left[:, self.epochs % 1 == 0])
        return np.maximum(changes, 0).sum(axis=1).round(12)

    def epochs_to(self, share: float) -> np.ndarray:
        is_there = self.left <= share
        return np.where(is_there.any(axis=1), self.epochs[is_there.argmax(axis=1)], np.nan)

    def strays(self, share: float) -> np.ndarray:
        """Return whether each run, having reached the goal, is outside it again in the last tenth of its
        epochs.
        """
        is_late = self.epochs >= np.maximum(0.9 * self.epochs[-1], self.epochs_to(share)[:, None])
        return (is_late & (self.left > share)).any(axis=1)

    def seconds_to(self, share: float) -> np.ndarray:
        return self.epochs_to(share) * self.seconds

    def best(self, share: float) -> int | None:
        """Return the index of the size that gets there in the least time."""
        seconds = self.seconds_to(share)
        return None if np.isnan(seconds).all() else int(np.nanargmin(seconds))


def with_generated_rows(experiment: Experiment, rows: int) -> Experiment:
    """Return the experiment with this many training rows from its generator, or from the task's usual one."""
    if experiment.source == UPLOAD or "size" not in SOURCES[experiment.source].uses:
        experiment = experiment.but(source=FIRST_SOURCES[experiment.task])
    return experiment.but(size=rows * 5 // 4, test_share=0.2, drawing=Drawing())


def sweep_batches(
    prepared: PreparedData, exact: Run, settings: Settings, check: Check | None = None
) -> BatchSweep:
    """Train at every batch size.

    Every run starts from zero. For several two-class models the noise is the first one's.
    """
    objectives, lowest, progress = exact.objectives, exact.history.objective[-1], Progress(check)
    rows = max(len(objective.y) for objective in objectives)
    sizes = np.append(2 ** np.arange(math.ceil(math.log2(rows))), rows)
    last = min(settings.epochs or DEFAULT_EPOCHS, max(FEWEST_EPOCHS, ROWS_A_RUN // rows))
    settings = replace(settings, epochs=last, start=None)
    # Small batches of large data arrive well within an epoch.
    epochs = np.union1d(np.arange(last + 1), np.minimum(2 ** np.arange(-8, 3, 0.25), last))
    zeros = [Checkpoint(np.zeros(objective.shape)) for objective in objectives]
    judged, steps = prepared.test if len(prepared.test.y) else prepared.train, len(sizes) + 4

    rates, seconds, score = np.full((3, len(sizes)), np.nan)
    errors = [np.empty(0)] * len(sizes)
    left = np.full((len(sizes), len(epochs)), np.nan)
    for index, size in enumerate(sizes.tolist()):
        share = progress.share(index, steps)
        share.report(0)
        ran, traces = train(
            objectives, zeros, replace(settings, batch_size=size), 2, "spread", share.share(0, 2)
        )
        rates[index] = ran.learning_rate
        seconds[index] = sum(epoch_seconds(objective, ran) for objective in objectives)
        if any(has_diverged(one, ran, trace) for one, trace in zip(objectives, traces, strict=True)):
            continue
        values = np.mean([_values_at(epochs, one, ran, share.share(1, 2)) for one in objectives], axis=0)
        gaps = np.maximum(values - lowest, 0)
        left[index] = gaps / gaps[0] if gaps[0] > 1e-12 * abs(values[0]) else 0.0
        end = np.reshape([trace.parameters[-1] for trace in traces], exact.history.parameters[-1:].shape)
        evaluation = evaluate(exact.problem, end, judged.X, judged.y, None, Progress())
        errors[index] = row_errors(exact.problem, end, *judged)[0] ** 2
        score[index] = np.ravel(evaluation.r2 if prepared.dataset.is_regression else evaluation.accuracy)[0]

    optimum = (exact.parts or (exact,))[0].history.parameters[-1]
    rest = replace(progress, start=len(sizes) / steps, width=4 / steps)
    at_start, near = (
        noise_at(objectives[0], way * optimum, sizes, settings.seed, rest.share(index, 2))
        for index, way in enumerate((0.0, NEARLY_THERE))
    )
    updates = sum(np.ceil(len(objective.y) / sizes) for objective in objectives)
    memory = sizes * (objectives[0].design[0].nbytes + objectives[0].y.itemsize)
    return BatchSweep(
        settings,
        sizes,
        rates,
        np.asarray(updates),
        seconds,
        memory,
        epochs,
        left,
        score,
        errors,
        at_start,
        near,
    )


def epoch_seconds(objective: Objective, settings: Settings) -> float:
    """Time one epoch of the compiled loop.

    The best of a few timings is taken, so that other work hardly counts.

    Processor time would leave that out altogether, but on Windows it moves in steps longer than a timing.
    The cost does not depend on the rate, so it is one that cannot blow up.
    """
    epochs = math.ceil(TIMED_ROWS / len(objective.y))
    timed = replace(settings, epochs=TIMINGS * epochs, learning_rate=1e-30)
    descent = Descent(objective, timed, Checkpoint(np.zeros(objective.shape)), _NO_FRAMES)
    descent.advance(0)  # compiles, if nothing has yet
    best = math.inf
    for _ in range(TIMINGS):
        began = perf_counter()
        descent.advance(epochs * descent.batches_per_epoch)
        best = min(best, perf_counter() - began)
    return best / epochs


def _values_at(
    epochs: np.ndarray, objective: Objective, settings: Settings, progress: Progress
) -> np.ndarray:
    """Return J at these epochs, by replaying the seeded run.

    A run's own frames differ with the batch size.
    """
    descent, rows = (
        Descent(objective, settings, Checkpoint(np.zeros(objective.shape)), _NO_FRAMES),
        len(objective.y),
    )
    done = batches_done((epochs * rows).astype(np.int64), rows, descent.plan.batch_size)
    parameters = np.empty((len(epochs), *objective.shape))
    for index, batches in enumerate(np.diff(done, prepend=0).tolist()):
        progress.report(epochs[index] / epochs[-1])
        descent.advance(batches)
        parameters[index].flat = descent.state.w
    return objective.value(parameters)
