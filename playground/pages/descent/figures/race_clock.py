"""The clock and the axis of a race: even near zero and then logarithmic, so that all of it gets room."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.stage.scene import Axis, Clock
from playground.text.language import _
from playground.text.wording import number

TICKS = 160


@dataclass(frozen=True, eq=False)
class RaceClock:
    unit: str
    knee: float  # where even turns into logarithmic
    ticks: np.ndarray  # what has been spent at each tick of the clock

    def at(self, spent: np.ndarray) -> np.ndarray:
        return np.interp(spent, self.ticks, np.arange(len(self.ticks)))

    def stretched(self, spent: np.ndarray) -> np.ndarray:
        return np.log1p(spent / self.knee)

    @property
    def axis(self) -> Axis:
        end = self.ticks[-1:]
        named = 10.0 ** np.arange(np.ceil(np.log10(self.knee / 3)), np.log10(end[0]) + 1e-9)
        named = np.append(0, named)
        ticks = list(zip(self.stretched(named).tolist(), map(number, named.tolist()), strict=True))
        return Axis(_("{unit} (log scale)", unit=self.unit), 0, float(self.stretched(end)[0]), ticks=ticks)

    @property
    def clock(self) -> Clock:
        labels = [_("{unit}: {count}", unit=self.unit, count=number(tick)) for tick in self.ticks.tolist()]
        return Clock("race", _("Training time"), labels)


def race_clock_of(spent: Sequence[np.ndarray], unit: str, is_whole: bool) -> RaceClock:
    """Return the clock of a race. `spent` has each racer's epochs, updates or rows, frame by frame."""
    end = max(float(values[-1]) for values in spent) or 1.0
    first_step = min(float(values[:2][-1]) or end for values in spent)
    knee = max(2 * first_step, end / (4000 if is_whole else 800))
    ticks = np.append(knee * np.expm1(np.linspace(0, np.log1p(end / knee), TICKS))[:-1], end)
    return RaceClock(unit, knee, np.unique(ticks.round()) if is_whole else ticks)
