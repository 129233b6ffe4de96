"""What a solver records, and at which updates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

Status = Literal["converged", "unfinished", "separable", "diverged"]
WORST_FIRST: tuple[Status, ...] = ("diverged", "separable", "unfinished", "converged")
RECORDINGS = ("spread", "updates", "even")


@dataclass(frozen=True, eq=False)
class Trace:
    """Each array has one entry a frame."""

    parameters: np.ndarray
    epoch: np.ndarray
    update: np.ndarray
    rows: np.ndarray
    mistakes: np.ndarray
    step_length: np.ndarray  # of Newton's line search
    status: Status | None  # None if only a comparison with the optimum can tell

    def take(self, frames: Any) -> Trace:
        return replace(self, **{name: getattr(self, name)[frames] for name in _ARRAYS})

    def after(self, earlier: Trace, epoch: int) -> Trace:
        """Return this trace with its counts going on from the end of an earlier one, at this epoch."""
        counts = {name: getattr(self, name) + getattr(earlier, name)[-1] for name in _COUNTS}
        return replace(self, epoch=self.epoch + epoch, **counts)


_COUNTS = ("update", "rows", "mistakes")
_ARRAYS = ("parameters", "epoch", *_COUNTS, "step_length")


def concatenate(traces: Sequence[Trace]) -> Trace:
    """Return the frames of all the traces, with the status of the last."""
    arrays = {name: np.concatenate([getattr(trace, name) for trace in traces]) for name in _ARRAYS}
    return Trace(**arrays, status=traces[-1].status)


def trace_of_passes(parameters: Any, rows: int, status: Status | None, step_length: Any = None) -> Trace:
    """Return the trace of a solver whose every frame is one update on all rows."""
    count = np.arange(len(parameters))
    lengths = np.zeros(len(count)) if step_length is None else np.asarray(step_length)
    return Trace(np.asarray(parameters), count.astype(float), count, count * rows, 0 * count, lengths, status)


def distinct(ascending: np.ndarray) -> np.ndarray:
    """Do as `np.unique` does for values that are already in order, at a tenth of the cost."""
    return ascending[np.append(True, ascending[1:] > ascending[:-1])]


def frame_marks(total: int, frames: int, record: str) -> np.ndarray:
    """Return which of the updates 0 to `total` become frames. The first and the last always do."""
    if total < frames:
        return np.arange(total + 1)
    k = np.arange(frames)
    if record == "updates":
        return np.append(k[:-1], total)
    if record == "even":
        return k * total // k[-1]
    return k + np.rint((total - k[-1]) * (k / k[-1]) ** 2.5).astype(np.int64)


def merge(traces: list[Trace], frames: int, record: str, one_clock: bool) -> Trace:
    """Merge the traces of several binary models, taking every model's latest frame at each epoch.

    With `one_clock` they were recorded at the same epochs, as nearly as their batches allow.
    """
    if one_clock:
        epochs = max((trace.epoch for trace in traces), key=lambda epoch: (epoch[-1], len(epoch)))
    else:
        epochs = np.unique(np.concatenate([trace.epoch for trace in traces]))
        if record == "spread":  # The parts' frames are already dense early on.
            epochs = epochs[np.linspace(0, len(epochs) - 1, min(frames, len(epochs))).round().astype(int)]
        epochs = epochs[frame_marks(len(epochs) - 1, frames, record)]
    held = [trace.take(np.searchsorted(trace.epoch, epochs + 1e-11, side="right") - 1) for trace in traces]
    return Trace(
        np.stack([trace.parameters for trace in held], axis=1),
        epochs,
        np.sum([trace.update for trace in held], axis=0),
        np.sum([trace.rows for trace in held], axis=0),
        np.sum([trace.mistakes for trace in held], axis=0),
        np.zeros(len(epochs)),
        None,
    )
