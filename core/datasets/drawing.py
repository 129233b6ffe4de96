"""What the user did to a data set by hand: points added, points erased."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from core.datasets.dataset import Dataset, Window
from core.datasets.sources import PEN_NAMES
from core.messages import InputError

GRID = 2**16  # places a side; a link carries a coordinate in two bytes
MOST_POINTS = 5000
FARTHEST = 1e12  # from zero, for a point that is off the grid


class Point(NamedTuple):
    """A point on the grid that covers a data set's own window."""

    across: int
    up: int
    pen: int  # the class; 0 for regression
    is_test: int


class ExactPoint(NamedTuple):
    """A point in the data's units: one that was typed, or drawn where the grid does not reach."""

    across: float
    up: float
    pen: int
    is_test: int
    is_exact: int = 1  # In a stored list, this fifth value tells the two kinds apart.


@dataclass(frozen=True)
class Drawing:
    added: tuple[Point | ExactPoint, ...] = ()
    erased: tuple[int, ...] = ()  # row numbers of the data set underneath
    cleared: bool = False  # none of those rows is left

    @classmethod
    def checked(cls, added: object, erased: object, cleared: object) -> Self:
        """Return a drawing from plain lists that came from outside."""
        if not (isinstance(added, list) and isinstance(erased, list) and isinstance(cleared, bool)):
            raise InputError("The drawing is damaged.")
        if len(added) > MOST_POINTS:
            raise InputError("A drawing holds at most {most:,} points.", most=MOST_POINTS)
        if not all(type(row) is int and 0 <= row < 2**31 for row in erased):
            raise InputError("The drawing is damaged.")
        return cls(tuple(map(_checked_point, added)), tuple(sorted(set(erased))), cleared)

    def places(self, window: Window) -> np.ndarray:
        """Return each added point's place in the data's units, given the window that the grid covers."""
        stored = np.array([point[:2] for point in self.added], dtype=float).reshape(-1, 2)
        is_exact = np.array([isinstance(point, ExactPoint) for point in self.added], dtype=bool)
        return np.where(is_exact[:, None], stored, from_grid(stored, window))

    def kept_rows(self, base: Dataset) -> np.ndarray:
        """Return the positions of the rows of the data set underneath that are still there."""
        if self.cleared:
            return np.arange(0)
        return np.flatnonzero(~np.isin(base.row_numbers, self.erased))


def _checked_point(values: object) -> Point | ExactPoint:
    def are_below(parts: list[object], *ends: int) -> bool:
        return all(type(part) is int and 0 <= part < end for part, end in zip(parts, ends, strict=True))

    match values:
        case [_, _, _, _] if are_below(list(values), GRID, GRID, len(PEN_NAMES), 2):
            return Point._make(values)
        case [int(x) | float(x), int(y) | float(y), int(pen), int(is_test), 1] if (
            are_below([pen, is_test], len(PEN_NAMES), 2) and abs(x) <= FARTHEST and abs(y) <= FARTHEST
        ):
            return ExactPoint(float(x), float(y), pen, is_test)
    raise InputError("The drawing is damaged.")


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
    places = drawing.places(base.window)
    pens, is_test = np.array([point[2:4] for point in drawing.added], dtype=int).reshape(-1, 2).T
    X, y, class_names = places[:, np.argsort(base.axes)], pens, base.class_names
    if base.is_regression:
        y = places[:, 1]
    elif base.has_levels:
        y = np.minimum(pens, len(class_names) - 1)
    else:
        class_names += PEN_NAMES[len(class_names) : pens.max(initial=0) + 1]
    kept = drawing.kept_rows(base)
    dataset = replace(
        base,
        X=np.concatenate([base.X[kept], X]),
        y=np.concatenate([base.y[kept], y]),
        is_test=np.concatenate([base.is_test[kept], is_test == 1]),
        class_names=class_names,
        table_rows=None,
    )
    return dataset if base.window.holds(dataset.plane[len(kept) :]).all() else dataset.framed()
