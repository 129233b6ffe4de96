"""The one compiled loop, for every loss, update rule, prior and batch size."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.solvers.compiling import inner, kernel, prefetch
from core.solvers.descent.formulas import l1_step, softmax_slope

# The counters in State.clock. Each frame keeps a copy.
COUNTERS = 7
EPOCH, POSITION, UPDATES, MISTAKES, MISTAKES_BEFORE_EPOCH, FRAMES, OUTCOME = range(COUNTERS)
RUNNING, CLEAN_PASS, BLOWN_UP = range(3)
FITS_IN_CACHE = 100_000  # numbers
LOOK_AHEAD = 12  # rows


class Plan(NamedTuple):
    """What stays fixed during a run. Vectors over the parameters are flat, one score after another."""

    design: np.ndarray
    y: np.ndarray
    row_weights: np.ndarray  # empty if all rows count alike
    l1: np.ndarray
    l2: np.ndarray
    rates: np.ndarray  # one for each epoch
    earlier_updates: int  # that the same optimizer made before this phase of the run
    marks: np.ndarray  # the updates after which a frame is taken
    batch_size: int
    shuffle: bool
    l1_memory: float  # 0 without L1
    mistakes_only: bool  # the perceptron: a batch without a mistake is no update
    limit: float  # a score or slope beyond this has blown up


class State(NamedTuple):
    """Everything that changes, so that a run can stop anywhere and go on as if it had not."""

    w: np.ndarray
    gradient: np.ndarray
    direction: np.ndarray
    step_size: np.ndarray
    m: np.ndarray
    v: np.ndarray
    l1_down: np.ndarray
    l1_up: np.ndarray
    slopes: np.ndarray  # one row's, a score each
    order: np.ndarray
    random: np.ndarray
    clock: np.ndarray
    frame_parameters: np.ndarray
    frame_clocks: np.ndarray


@kernel
def run_batches(plan: Plan, state: State, slope: Callable, rule: Callable | None, batches: int) -> None:
    """Make the updates of the next `batches` batches.

    Without a rule, this is plain descent on single rows, compiled on its own because it is so short.
    """
    clock, w, rows = state.clock, state.w, len(plan.design)
    for _ in range(batches):
        first, rate = clock[POSITION], plan.rates[clock[EPOCH]]
        last = first + plan.batch_size if first + plan.batch_size < rows else rows
        if first == 0 and plan.shuffle:
            shuffle(state.order, state.random)

        if rule is None:
            sloping = _step_on_row(plan, state, slope, first, rate)
        else:
            sloping = _batch_gradient(plan, state, slope, first, last)
        if sloping < 0:
            clock[OUTCOME] = BLOWN_UP
            return

        clock[POSITION] = last
        if sloping or not plan.mistakes_only:
            clock[UPDATES] += 1
            clock[MISTAKES] += sloping
            if rule is not None:
                rule(
                    state.gradient,
                    state.m,
                    state.v,
                    rate,
                    float(plan.earlier_updates + clock[UPDATES]),
                    state.direction,
                    state.step_size,
                )
                for j in range(len(w)):
                    w[j] -= state.step_size[j] * state.direction[j]
                if plan.l1_memory:
                    l1_step(w, state.step_size, plan.l1, plan.l1_memory, state.l1_down, state.l1_up)
            frame = clock[FRAMES]
            if frame < len(plan.marks) and clock[UPDATES] == plan.marks[frame]:
                for j in range(len(w)):
                    state.frame_parameters[frame, j] = w[j]
                for j in range(COUNTERS):
                    state.frame_clocks[frame, j] = clock[j]
                clock[FRAMES] += 1

        if last == rows:
            clock[EPOCH] += 1
            clock[POSITION] = 0
            if plan.mistakes_only and clock[MISTAKES] == clock[MISTAKES_BEFORE_EPOCH]:
                clock[OUTCOME] = CLEAN_PASS
                return
            clock[MISTAKES_BEFORE_EPOCH] = clock[MISTAKES]


@inner
def _batch_gradient(plan: Plan, state: State, slope: Callable, first: int, last: int) -> int:
    """Fill in the gradient. Returns the rows with a slope (the perceptron's mistakes), or −1 on overflow."""
    w, gradient, slopes, width = state.w, state.gradient, state.slopes, plan.design.shape[1]
    for j in range(len(w)):
        gradient[j] = plan.l2[j] * w[j]
    each, sloping = 1 / (last - first), 0
    for position in range(first, last):
        row = _row_at(plan, state.order, position)
        x, share = plan.design[row], each * _weight_of(plan, row)
        if len(slopes) == 1:
            z = dot(x, w)
            row_slope = slope(plan.y[row], z)
            if row_slope != 0:
                add_multiple(gradient, share * row_slope, x)
        else:
            for c in range(len(slopes)):
                slopes[c] = dot(x, w[c * width :])
            z = slopes[0]
            row_slope = softmax_slope(plan.y[row], slopes)[0]
            for c in range(len(slopes)):
                add_multiple(gradient[c * width :], share * slopes[c], x)
        if not abs(z) + abs(row_slope) < plan.limit:
            return -1
        sloping += row_slope != 0
    return sloping


@inner
def _step_on_row(plan: Plan, state: State, slope: Callable, position: int, rate: float) -> int:
    """Step down the gradient of one row, in one pass over w. The result is that of `_batch_gradient`."""
    row = _row_at(plan, state.order, position)
    x, w = plan.design[row], state.w
    z = dot(x, w)
    row_slope = slope(plan.y[row], z)
    if not abs(z) + abs(row_slope) < plan.limit:
        return -1
    if row_slope != 0 or not plan.mistakes_only:
        pull = _weight_of(plan, row) * row_slope
        for j in range(len(x)):
            state.gradient[j] = gradient = plan.l2[j] * w[j] + pull * x[j]
            w[j] -= rate * gradient
    return int(row_slope != 0)


@inner
def _weight_of(plan: Plan, row: int) -> float:
    return plan.row_weights[row] if len(plan.row_weights) else 1.0


@inner
def _row_at(plan: Plan, order: np.ndarray, position: int) -> int:
    """Return the row at this position.

    On a large, shuffled table, also prefetch a later row, or most of the time goes in waiting for memory.
    """
    design, (rows, width) = plan.design, plan.design.shape
    if plan.shuffle and design.size > FITS_IN_CACHE and position + LOOK_AHEAD < rows:
        later = order[position + LOOK_AHEAD]
        prefetch(plan.y, later)
        for j in range(0, width + 7, 8):
            prefetch(design, later * width + j)
    return order[position]


@inner
def dot(x: np.ndarray, w: np.ndarray) -> float:
    total = 0.0
    for j in range(len(x)):
        total += x[j] * w[j]
    return total


@inner
def add_multiple(total: np.ndarray, factor: float, x: np.ndarray) -> None:
    for j in range(len(x)):
        total[j] += factor * x[j]


@inner
def shuffle(order: np.ndarray, random: np.ndarray) -> None:
    """Shuffle by Fisher and Yates's method, on a 64-bit congruential generator.

    NumPy's costs as much as training.
    """
    value = random[0]
    for i in range(len(order) - 1, 0, -1):
        value = value * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        j = ((value >> np.uint64(32)) * np.uint64(i + 1)) >> np.uint64(32)
        order[i], order[j] = order[j], order[i]
    random[0] = value
