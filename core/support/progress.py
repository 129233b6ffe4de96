"""Progress reports from long work, which also give the caller its chance to abandon that work."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from time import monotonic

Check = Callable[[float], object]
INTERVAL = 0.04  # seconds


@dataclass(frozen=True)
class Progress:
    """Passes the fraction done to `check`, at most once an interval, and so never for short work."""

    check: Check | None = None
    interval: float = field(default_factory=lambda: INTERVAL)
    start: float = 0.0
    width: float = 1.0
    last_report: list[float] = field(default_factory=lambda: [monotonic()])  # shared by all the shares

    def report(self, fraction: float) -> None:
        if self.check is not None and monotonic() - self.last_report[0] >= self.interval:
            self.check(self.start + self.width * fraction)
            self.last_report[0] = monotonic()

    def at(self, fraction: float) -> Progress:
        """Return the progress of a piece of work that leaves the fraction done as it is."""
        if self.check is None:
            return self
        return replace(self, start=self.start + self.width * fraction, width=0.0)

    def share(self, index: int, count: int) -> Progress:
        """Return the progress of one of `count` equal pieces of this work."""
        if self.check is None:
            return self
        return replace(self, start=self.start + self.width * index / count, width=self.width / count)
