"""Gradient descent: sets up the compiled loop, runs it in short pieces, and collects its frames."""

import math
from dataclasses import replace

import numpy as np

from core import losses
from core.objective import Objective
from core.optimizers import OPTIMIZERS, l1_memory
from core.schedules import SCHEDULES
from core.settings import Settings
from core.solvers.descent import loop
from core.solvers.descent.checkpoint import Checkpoint
from core.solvers.descent.formulas import compiled_rule, compiled_slope
from core.solvers.trace import Status, Trace, distinct, frame_marks
from core.support.progress import Progress

WORK_PER_PIECE = 10_000_000  # multiplications between two chances to report progress
BLOW_UP = 1e12  # times the size of the targets
LARGEST_KEPT = 1e30  # Frames must still be finite in the single precision in which they are drawn.


class Descent:
    """A run in progress, for resolved settings."""

    def __init__(
        self, objective: Objective, settings: Settings, checkpoint: Checkpoint, marks: np.ndarray
    ) -> None:
        assert settings.optimizer and settings.batch_size and settings.epochs
        assert settings.learning_rate and settings.schedule
        start = checkpoint.parameters
        rows, size = len(objective.y), start.size
        # An optimizer's averages mean nothing to another optimizer.
        goes_on = checkpoint.optimizer == settings.optimizer
        batch_size, epochs = min(settings.batch_size, rows), settings.epochs
        mistake_driven = objective.row_loss.is_mistake_driven
        self.batches_per_epoch = math.ceil(rows / batch_size)
        reach = np.abs(objective.y).max() + (np.abs(objective.design @ start.T).max() if start.any() else 0)
        self.plan = loop.Plan(
            design=objective.design,
            y=objective.y,
            row_weights=np.empty(0) if objective.row_weights is None else objective.row_weights,
            l1=objective.l1 * objective.penalised.ravel(),
            l2=objective.l2 * objective.penalised.ravel(),
            rates=settings.learning_rate
            * SCHEDULES[settings.schedule].factor(np.arange(checkpoint.epoch, epochs), epochs),
            earlier_updates=checkpoint.updates if goes_on else 0,
            marks=marks,
            batch_size=batch_size,
            shuffle=settings.shuffle and batch_size < rows,
            l1_memory=float(l1_memory(rows, batch_size)) if objective.l1 else 0.0,
            mistakes_only=mistake_driven,
            limit=math.inf if mistake_driven else BLOW_UP * (1 + float(reach)),
        )
        self.state = loop.State(
            w=start.flatten(),
            gradient=np.zeros(size),
            direction=np.zeros(size),
            step_size=np.zeros(size),
            m=np.zeros(size),
            v=np.zeros(size),
            l1_down=np.zeros(size),
            l1_up=np.zeros(size),
            slopes=np.zeros(objective.score_count),
            order=np.arange(rows),
            random=np.random.SeedSequence(settings.seed).generate_state(1, np.uint64),
            clock=np.zeros(loop.COUNTERS, dtype=np.int64),
            frame_parameters=np.empty((len(marks) + 1, size)),
            frame_clocks=np.zeros((len(marks) + 1, loop.COUNTERS), dtype=np.int64),
        )
        if checkpoint.state:
            remembered = ["random", *["order"] * self.plan.shuffle, *["m", "v", "l1_down", "l1_up"] * goes_on]
            for name in remembered:
                getattr(self.state, name)[:] = getattr(checkpoint.state, name)
        self.state.frame_parameters[0], self.state.clock[loop.FRAMES] = self.state.w, 1
        # The loop knows softmax itself, and then never calls the slope.
        slope = objective.row_loss.slope if objective.score_count == 1 else losses.logistic_slope
        self.slope = compiled_slope(slope)
        plain = settings.optimizer == "gd" and batch_size == objective.score_count == 1 and not objective.l1
        self.rule = None if plain else compiled_rule(OPTIMIZERS[settings.optimizer].rule)

    def advance(self, batches: int) -> None:
        loop.run_batches(self.plan, self.state, self.slope, self.rule, batches)


def batches_done(rows_seen: np.ndarray, rows: int, batch_size: int) -> np.ndarray:
    """Return how many whole batches fit in so many rows. The last batch of an epoch may be short."""
    epochs, rest = np.divmod(rows_seen, rows)
    return epochs * math.ceil(rows / batch_size) + rest // batch_size


def descend(
    objective: Objective,
    settings: Settings,
    start: Checkpoint,
    frames: int,
    record: str,
    progress: Progress,
    clock_rows: int | None = None,
) -> Trace:
    """Run gradient descent, and return its frames.

    Frames fall at the epochs at which a model with `clock_rows` rows would take them.
    """
    assert settings.batch_size and settings.epochs
    rows, batch_size, epochs_left = len(objective.y), settings.batch_size, settings.epochs - start.epoch
    total = epochs_left * math.ceil(rows / batch_size)
    mistake_driven = objective.row_loss.is_mistake_driven
    if mistake_driven:
        marks = _candidate_marks(total, frames)
    else:
        clock_rows = clock_rows or rows
        per_epoch = math.ceil(clock_rows / batch_size)
        epochs, batch = np.divmod(frame_marks(epochs_left * per_epoch, frames, record), per_epoch)
        seen = epochs * rows + batch * batch_size * rows // clock_rows
        marks = distinct(batches_done(seen, rows, batch_size))

    descent = Descent(objective, settings, start, marks)
    piece = max(1, WORK_PER_PIECE // (min(batch_size, rows) * (start.parameters.size + 30)))
    for done in range(0, total, piece):
        progress.report(done / total)
        descent.advance(min(piece, total - done))
        if descent.state.clock[loop.OUTCOME] != loop.RUNNING:
            break

    trace = _collect(descent.state, objective)
    if mistake_driven and len(trace.update) > frames:
        wanted = frame_marks(int(trace.update[-1]), frames, record)[:-1]
        trace = trace.take(distinct(np.append(np.searchsorted(trace.update, wanted), len(trace.update) - 1)))
    return _without_overflow(trace, objective)


def descend_until(
    objective: Objective, settings: Settings, start: Checkpoint, epoch: int
) -> tuple[Trace, Checkpoint]:
    """Run again as far as an epoch. Return the one frame there, and all that it takes to go on from it."""
    descent = Descent(objective, settings, start, marks=np.zeros(1, dtype=np.int64))
    descent.advance((epoch - start.epoch) * descent.batches_per_epoch)
    end = _collect(descent.state, objective).take([-1])
    updates = descent.plan.earlier_updates + int(end.update[0])
    return end, Checkpoint(end.parameters[0], epoch, start.origin, descent.state, settings.optimizer, updates)


def replay_updates(
    objective: Objective, settings: Settings, start: Checkpoint, first: int, count: int, whole: Trace
) -> Trace:
    """Run again, to record `count` updates in a row from update `first`. `whole` is the run's own trace."""
    assert settings.batch_size
    last = min(first - 1 + count, int(whole.update[-1]))
    marks = distinct(np.append(0, np.arange(first - 1, last + 1)))
    descent = Descent(objective, settings, start, marks)
    # The first of the run's own frames that lies beyond these updates says how far to go.
    end = min(int(np.searchsorted(whole.update, last, side="right")), len(whole.update) - 1)
    descent.advance(int(batches_done(whole.rows[end], len(objective.y), descent.plan.batch_size)))
    # A perceptron's run ends some rows after its last update, and that end is a frame too.
    frames = None if last == whole.update[-1] else len(marks)
    return _collect(descent.state, objective).take(slice(int(first > 1), frames))


def _candidate_marks(most: int, frames: int) -> np.ndarray:
    """Return more frame marks than are needed.

    The number of mistakes is not known, so frames are chosen afterwards.
    """
    later = frames * max(1, most / frames) ** np.linspace(0, 1, 4 * frames)
    return distinct(np.concatenate([np.arange(frames), later.astype(np.int64)]))


def _collect(state: loop.State, objective: Objective) -> Trace:
    rows, count, clock = len(objective.y), state.clock[loop.FRAMES], state.clock
    mistake_driven = objective.row_loss.is_mistake_driven
    # The run's end is a frame too. For the perceptron it comes some rows after the last update.
    state.frame_parameters[count], state.frame_clocks[count] = state.w, clock
    counters = state.frame_clocks[: count + 1].T
    update, mistakes = counters[loop.UPDATES], counters[loop.MISTAKES]
    seen = counters[loop.EPOCH] * rows + counters[loop.POSITION]
    parameters = state.frame_parameters[: count + 1].reshape(-1, *objective.shape)
    statuses: dict[int, Status | None] = {
        loop.RUNNING: "unfinished" if mistake_driven else None,
        loop.CLEAN_PASS: "converged",
        loop.BLOWN_UP: "diverged",
    }
    status = statuses[clock[loop.OUTCOME]]
    trace = Trace(objective.centred(parameters), seen / rows, update, seen, mistakes, 0.0 * seen, status)
    return trace if seen[-1] > seen[-2] else trace.take(slice(count))


@np.errstate(over="ignore", invalid="ignore")
def _without_overflow(trace: Trace, objective: Objective) -> Trace:
    """End the trace before its first frame that is too large to use."""
    # Only Poisson's loss can overflow while the parameters still look harmless.
    tame = (
        not objective.row_loss.is_exponential
        and max(trace.parameters.max(), -trace.parameters.min()) < BLOW_UP
    )
    if tame and trace.status != "diverged":
        return trace
    values = objective.value(trace.parameters)
    sizes = np.abs(trace.parameters).reshape(len(values), -1).max(axis=1)
    usable = np.maximum(values, sizes) <= max(LARGEST_KEPT, BLOW_UP * abs(values[0]))
    usable[0] = True
    return trace if usable.all() else replace(trace.take(slice(usable.argmin())), status="diverged")
