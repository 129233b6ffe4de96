"""The very update that produced each frame, recovered by replaying the seeded run."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from core.objective import Objective
from core.settings import Settings
from core.solvers.descent import loop
from core.solvers.descent.checkpoint import Checkpoint
from core.solvers.descent.driver import Descent, batches_done
from core.solvers.trace import Trace


@dataclass(frozen=True, eq=False, repr=False)
class Updates:
    """after = before − step_size · direction + l1_step, in the optimised space, with a row for each frame.

    A frame that no update produced has zeros and no rows: frame 0, and the end of a perceptron's run.
    """

    before: np.ndarray
    gradient: np.ndarray  # of the batch, with the Gaussian part
    direction: np.ndarray
    step_size: np.ndarray
    l1_step: np.ndarray
    after: np.ndarray
    rate: np.ndarray
    full_gradient: np.ndarray
    batches: list[np.ndarray]

    def rows(self, frame: int) -> np.ndarray:
        """Return the training rows in that frame's batch."""
        return self.batches[frame]


def one_after_another(phases: Sequence[Updates]) -> Updates:
    """Join the updates of a run's phases. The first frame of each is the last of the one before."""
    first, *later = phases
    arrays = {
        name: np.concatenate([getattr(first, name), *(getattr(phase, name)[1:] for phase in later)])
        for name in (item.name for item in fields(Updates) if item.name != "batches")
    }
    return Updates(**arrays, batches=first.batches + [rows for phase in later for rows in phase.batches[1:]])


def replay_descent(objective: Objective, settings: Settings, start: Checkpoint, trace: Trace) -> Updates:
    descent = Descent(objective, settings, start, marks=np.zeros(1, dtype=np.int64))
    state, rows, batch_size = descent.state, len(objective.y), descent.plan.batch_size
    frames = len(trace.rows)
    vectors, rate = np.zeros((5, frames, start.parameters.size)), np.zeros(frames)
    before, gradient, direction, step_size, after = vectors
    done = batches_done(trace.rows, rows, batch_size)
    descent.advance(int(done[0]))
    before[0] = after[0] = state.w
    batches = [state.order[:0]] * frames
    for frame, count in enumerate(np.diff(done).tolist(), start=1):
        descent.advance(count - 1)
        before[frame] = state.w
        epoch, position, updates = state.clock[[loop.EPOCH, loop.POSITION, loop.UPDATES]]
        descent.advance(1)
        after[frame] = state.w
        if state.clock[loop.UPDATES] > updates:
            gradient[frame], direction[frame] = state.gradient, state.direction
            step_size[frame], rate[frame] = state.step_size, descent.plan.rates[epoch]
            if descent.rule is None:
                direction[frame], step_size[frame] = state.gradient, rate[frame]
            batch = state.order[position : position + batch_size]
            batches[frame] = batch.copy() if descent.plan.shuffle else batch
    before, gradient, direction, step_size, after = vectors.reshape(5, frames, *objective.shape)
    l1_step = (after - before + step_size * direction) * objective.penalised * bool(objective.l1)
    full_gradient = np.array([objective.gradient(point) for point in before])
    return Updates(before, gradient, direction, step_size, l1_step, after, rate, full_gradient, batches)


def explain_newton(objective: Objective, every_step: Trace, frames: np.ndarray) -> Updates:
    """Break each of Newton's steps into its parts.

    The direction is H⁻¹g, and the L1 step is whatever the penalty changed about that move.
    """
    after, before = every_step.parameters[frames], every_step.parameters[np.maximum(frames - 1, 0)]
    rate = every_step.step_length[frames]
    full_gradient = np.array([objective.gradient(point) for point in before])
    gradient, direction, step_size, l1_step = np.zeros((4, *after.shape))
    for k in range(1, len(frames)):
        gradient[k], step_size[k] = full_gradient[k], rate[k]
        if objective.l1:
            direction[k].flat = np.linalg.lstsq(objective.hessian(before[k]), gradient[k].ravel())[0]
            l1_step[k] = after[k] - before[k] + rate[k] * direction[k]
        else:
            direction[k] = (before[k] - after[k]) / rate[k]
    everything = np.arange(len(objective.y))
    batches = [everything[:0]] + [everything] * (len(frames) - 1)
    return Updates(before, gradient, direction, step_size, l1_step, after, rate, full_gradient, batches)
