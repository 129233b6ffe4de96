"""Reading a plot's marks at one time of the clock, as `web/frames.js` and `web/scores.js` do."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.stage.marks import Coefficients, Curve, Field, InverseLink, Powers, Precise
from playground.stage.scene import Axis, Plot, Scene, Text

INK, MUTED = "#1d2330", "#686c74"
PLACES = 241  # along each side of a grid


@dataclass(frozen=True)
class Moment:
    plot: Plot
    scene: Scene | None
    time: float

    def frame(self, at: np.ndarray | None, frames: int) -> float:
        if at is None:
            return min(self.time, frames - 1)
        return frames - 1 if self.time >= at[-1] else float(np.interp(self.time, at, np.arange(len(at))))

    def now(self, values: Any, rank: int, mark: Any = None) -> np.ndarray:
        """Return a mark's values now. An array with no more axes than `rank` stands still."""
        array = np.asarray(
            values.values if isinstance(values, Precise | Coefficients) else values, dtype=float
        )
        if array.ndim <= rank:
            return array
        frame, share = divmod(self.frame(getattr(mark, "at", None), len(array)), 1)
        if not share or getattr(mark, "snap", False):
            return array[int(frame)]
        return (1 - share) * array[int(frame)] + share * array[int(frame) + 1]

    def text(self, text: Text) -> str:
        return (
            text.text if isinstance(text.text, str) else text.text[int(self.frame(text.at, len(text.text)))]
        )

    def heights(self, curve: Curve, x: np.ndarray) -> np.ndarray:
        """Return each score's curve at these places."""
        powers = (x[:, None] - curve.across.origin) ** curve.terms[:, 0]
        return looked_up(curve.inverse, self.now(curve.weights, 2, curve) @ powers.T)

    def scores(self, field: Field) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the places across, those up, and each score over their grid."""
        (x, across), (y, up) = _table(field.across, self.plot.x), _table(field.up, self.plot.y)
        terms, weights = field.terms.astype(int), self.now(field.weights, 2, field)
        return x, y, (weights[:, None] * up[:, terms[:, 1]]) @ across[:, terms[:, 0]].T


def places(axis: Axis, count: int = PLACES) -> np.ndarray:
    """Return values that lie evenly along an axis."""
    if axis.scale == "log":
        return np.geomspace(axis.low, axis.high, count)
    low, high = warped(np.array([axis.low, axis.high], dtype=float), axis)
    even = np.linspace(low, high, count)
    return even * np.abs(even) if axis.scale == "root" else even


def warped(values: np.ndarray, axis: Axis) -> np.ndarray:
    """Plotly has no square-root axis, so such values are drawn by their roots, under ticks of our own."""
    return np.sign(values) * np.sqrt(np.abs(values)) if axis.scale == "root" else values


def looked_up(inverse: InverseLink, scores: np.ndarray) -> np.ndarray:
    table = inverse.values
    index = (scores - inverse.low) / (inverse.high - inverse.low) * (len(table) - 1)
    below = np.clip(np.floor(np.nan_to_num(index)), 0, len(table) - 2).astype(int)
    return table[below] + (index - below) * (table[below + 1] - table[below])


def _table(given: Powers | Precise, axis: Axis) -> tuple[np.ndarray, np.ndarray]:
    if isinstance(given, Precise):
        return places(axis, len(given.values)), given.values
    return (x := places(axis)), np.vander(x - given.origin, given.degree + 1, increasing=True)
