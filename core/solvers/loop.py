"""The one compiled loop, for every loss, update rule, prior and batch size."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from core.compiling import inner, kernel, prefetch
from core.losses import softmax_row_slope
from core.optimizers import l1_step

SLOPE_SIGNATURE = "f8(f8, f8)"
# The counters in State.clock. A frame's clock is a copy of the first four.
EPOCH, POSITION, UPDATES, MISTAKES, MISTAKES_BEFORE_EPOCH, FRAMES, OUTCOME = range(7)
RUNNING, CLEAN_PASS, BLOWN_UP = range(3)
LOOK_AHEAD = 6  # Shuffled rows are fetched this many early, or waiting for memory takes most of the time.


class Plan(NamedTuple):
    """What stays fixed during a run. Vectors over the parameters are flat, one score after another."""

    design: np.ndarray
    y: np.ndarray
    l1: np.ndarray
    l2: np.ndarray
    rates: np.ndarray  # one for each epoch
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
def run_batches(plan: Plan, state: State, slope: Callable, rule: Callable, batches: int) -> None:
    design, order, clock, slopes = plan.design, state.order, state.clock, state.slopes
    w, gradient, direction, step_size = state.w, state.gradient, state.direction, state.step_size
    rows, width = design.shape
    for _ in range(batches):
        first = clock[POSITION]
        last = first + plan.batch_size if first + plan.batch_size < rows else rows
        if first == 0 and plan.shuffle:
            shuffle(order, state.random)

        for j in range(len(w)):
            gradient[j] = plan.l2[j] * w[j]
        share, mistakes = 1 / (last - first), 0
        for position in range(first, last):
            if position + LOOK_AHEAD < rows:
                for j in range(0, width + 7, 8):
                    prefetch(design, order[position + LOOK_AHEAD] * width + j)
            x, y = design[order[position]], plan.y[order[position]]
            for c in range(len(slopes)):
                slopes[c] = dot(x, w[c * width :])
            size = abs(slopes[0])
            if len(slopes) == 1:
                slopes[0] = slope(y, slopes[0])
            else:
                softmax_row_slope(y, slopes)
            if not size + abs(slopes[0]) < plan.limit:
                clock[OUTCOME] = BLOWN_UP
                return
            if plan.mistakes_only:
                if slopes[0] == 0:
                    continue
                mistakes += 1
            for c in range(len(slopes)):
                add_multiple(gradient[c * width :], share * slopes[c], x)

        clock[POSITION] = last
        if mistakes or not plan.mistakes_only:
            clock[UPDATES] += 1
            clock[MISTAKES] += mistakes
            rate = plan.rates[clock[EPOCH]]
            rule(gradient, state.m, state.v, rate, float(clock[UPDATES]), direction, step_size)
            for j in range(len(w)):
                w[j] -= step_size[j] * direction[j]
            if plan.l1_memory:
                l1_step(w, step_size, plan.l1, plan.l1_memory, state.l1_down, state.l1_up)
            frame = clock[FRAMES]
            if frame < len(plan.marks) and clock[UPDATES] == plan.marks[frame]:
                for j in range(len(w)):
                    state.frame_parameters[frame, j] = w[j]
                for j in range(4):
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
    """Fisher and Yates's shuffle on a 64-bit congruential generator. NumPy's costs as much as training."""
    value = random[0]
    for i in range(len(order) - 1, 0, -1):
        value = value * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        j = ((value >> np.uint64(32)) * np.uint64(i + 1)) >> np.uint64(32)
        order[i], order[j] = order[j], order[i]
    random[0] = value
