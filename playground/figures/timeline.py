"""Putting runs on one clock. They align on epochs, whatever their frames."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.results.run import Run
from playground.stage.scene import Axis, Clock
from playground.text.language import _
from playground.text.wording import number

_TICKS_A_SECOND = 20


@dataclass(frozen=True, eq=False)
class Timeline:
    epochs: np.ndarray  # at each tick
    clock: Clock

    def at(self, run: Run) -> np.ndarray:
        """Return the clock position of each of the run's frames."""
        if run.settings.optimizer == "exact":  # There is no way there to show.
            return np.array([-1.0, 0.0])
        if np.array_equal(run.history.epoch, self.epochs):
            return np.arange(len(self.epochs))
        return np.interp(run.history.epoch, self.epochs, np.arange(len(self.epochs)))

    @property
    def is_still(self) -> bool:
        return len(self.epochs) == 1

    @property
    def axis(self) -> Axis:
        """Stretched at the start, where most happens."""
        start, end = float(self.epochs[0]), float(self.epochs[-1]) or 1
        if start == 0 and end > 15:
            return Axis(_("epoch (√ scale)"), 0, end, "root")
        return Axis(_("epoch"), start if start < end else 0, end)


def timeline_of(runs: Sequence[Run], key: str, seconds_a_tick: float | None = None) -> Timeline:
    """Put runs on one clock. The ticks are the frames of the run that goes on longest."""
    stepping = [run for run in runs if run.settings.optimizer != "exact"]
    if not stepping:
        return Timeline(np.ones(1), Clock("exact", _("Training time"), [_("Exact answer, in one step")]))
    leader = max(stepping, key=lambda run: (run.history.epoch[-1], len(run.history.epoch)))
    epochs, updates = leader.history.epoch, leader.history.update
    if len(runs) > 1:
        labels = [_("Epoch {epoch}", epoch=number(epoch)) for epoch in epochs.tolist()]
    else:
        labels = [
            _("Epoch {epoch} · update {update:,}", epoch=number(epoch), update=int(update))
            for epoch, update in zip(epochs.tolist(), updates.tolist(), strict=True)
        ]
    ticks = max(len(epochs) - 1, 1)
    seconds = ticks * seconds_a_tick if seconds_a_tick else min(max(6, ticks / _TICKS_A_SECOND), 1.5 * ticks)
    return Timeline(epochs, Clock(key, _("Training time"), labels, seconds))


def extended(timeline: Timeline, runs: Sequence[Run]) -> Timeline:
    """Let the clock go on after its own run, until these others have ended too."""
    longest = timeline_of(runs, "")
    later = longest.epochs[longest.epochs > timeline.epochs[-1]]
    if timeline.is_still or longest.is_still or not len(later):
        return timeline
    labels = [*timeline.clock.labels, *(_("Epoch {epoch}", epoch=number(epoch)) for epoch in later.tolist())]
    seconds = max(timeline.clock.seconds, len(labels) / _TICKS_A_SECOND)
    return Timeline(
        np.append(timeline.epochs, later), replace(timeline.clock, labels=labels, seconds=seconds)
    )


def leading(at: np.ndarray) -> np.ndarray:
    """Return clock positions for what belongs to an update, so that it shows while the picture moves to its
    frame.
    """
    return np.concatenate([at[:1], at[:-1] + 0.001])
