"""What the user did to a data set by hand: points added, points erased."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from core.datasets.dataset import Dataset, Window
from core.datasets.sources import PEN_NAMES
from core.messages import InputError

GRID = 2**16  # places a side; a link carries a coordinate in two bytes
MOST_POINTS = 5000


class Point(NamedTuple):
    across: int
    up: int
    pen: int  # the class; 0 for regression
    is_test: int


@dataclass(frozen=True)
class Drawing:
    added: tuple[Point, ...] = ()
    erased: tuple[int, ...] = ()  # row numbers of the data set underneath
    cleared: bool = False  # none of those rows is left

    @classmethod
    def checked(cls, added: object, erased: object, cleared: object) -> Self:
        """Return a drawing from plain lists that came from outside."""
        if not (isinstance(added, list) and isinstance(erased, list) and isinstance(cleared, bool)):
            raise InputError("The drawing is damaged.")
        if len(added) > MOST_POINTS:
            raise InputError("A drawing holds at most {most:,} points.", most=MOST_POINTS)
        ends = (GRID, GRID, len(PEN_NAMES), 2)
        if not all(type(row) is int and 0 <= row < 2**31 for row in erased) or not all(
            isinstance(point, list)
            and len(point) == len(ends)
            and all(type(part) is int and 0 <= part < end for part, end in zip(point, ends, strict=True))
            for point in added
        ):
            raise InputError("The drawing is damaged.")
        return cls(tuple(map(Point._make, added)), tuple(sorted(set(erased))), cleared)

    def kept_rows(self, base: Dataset) -> np.ndarray:
        """Return the positions of the rows of the data set underneath that are still there."""
        if self.cleared:
            return np.arange(0)
        return np.flatnonzero(~np.isin(base.row_numbers, self.erased))


def to_grid(places: np.ndarray, window: Window) -> np.ndarray:
    corner, size = _frame(window)
    return np.clip(np.rint((places - corner) / size * GRID), 0, GRID - 1).astype(int)


def from_grid(cells: np.ndarray, window: Window) -> np.ndarray:
    corner, size = _frame(window)
    return corner + cells / GRID * size


def _frame(window: Window) -> tuple[np.ndarray, np.ndarray]:
    left, right, bottom, top = window
    return np.array([left, bottom]), np.array([right - left, top - bottom])


def with_drawing(base: Dataset, drawing: Drawing) -> Dataset:
    """Return the data set's kept rows, then the drawn ones.

    Each has its own split, so no edit moves another's.
    """
    if drawing == Drawing() or not base.is_drawable:
        return base
    added = np.array(drawing.added, dtype=int).reshape(-1, 4)
    places, pens = from_grid(added[:, :2], base.window), added[:, 2]
    if base.is_regression:
        X, y, class_names = places[:, :1], places[:, 1], base.class_names
    else:
        X, y = places[:, np.argsort(base.axes)], pens
        class_names = base.class_names + PEN_NAMES[len(base.class_names) : pens.max(initial=0) + 1]
    kept = drawing.kept_rows(base)
    return replace(
        base,
        X=np.concatenate([base.X[kept], X]),
        y=np.concatenate([base.y[kept], y]),
        is_test=np.concatenate([base.is_test[kept], added[:, 3] == 1]),
        class_names=class_names,
        table_rows=None,
    )
