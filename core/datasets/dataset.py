"""Rows with their names, their split into training and test, and the part of the plane that shows them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np


class Window(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    def holds(self, points: np.ndarray) -> np.ndarray:
        """Return whether each of the points, (rows, 2), lies inside."""
        across, up = points.T
        return (self.left <= across) & (across <= self.right) & (self.bottom <= up) & (up <= self.top)


@dataclass(frozen=True, eq=False)
class Dataset:
    X: np.ndarray  # (rows, inputs), in the data's own units
    y: np.ndarray  # class indices, or the numbers to predict
    is_test: np.ndarray
    names: tuple[str, ...]
    target: str
    class_names: tuple[str, ...]  # empty for regression
    axes: tuple[int, ...]  # the inputs on the plane: two, or one with y upwards
    window: Window
    origin: np.ndarray  # powers of the inputs are taken about this point
    table_rows: np.ndarray | None = None  # each row's position in the user's table, which may have more

    @property
    def row_numbers(self) -> np.ndarray:
        """The numbers by which a drawing names the rows that it erases."""
        return np.arange(len(self.y)) if self.table_rows is None else self.table_rows

    @property
    def is_regression(self) -> bool:
        return not self.class_names

    @property
    def is_slice(self) -> bool:
        """Whether some inputs are not on the plane."""
        return self.X.shape[1] > len(self.axes)

    @property
    def is_drawable(self) -> bool:
        """Whether a place on the plane and a class are enough to make a row."""
        return not self.is_slice and not (self.is_regression and len(self.axes) == 2)

    @property
    def has_levels(self) -> bool:
        """Whether the plane shows one input, with each class at a height of its own."""
        return len(self.axes) == 1 and not self.is_regression

    @property
    def plane(self) -> np.ndarray:
        """Each row's place on the plane, (rows, 2)."""
        return places(self.X, self.y, self.axes)

    def framed(self) -> Dataset:
        """Return the data set with a window around all of its rows."""
        window = window_around(self.plane)
        if self.has_levels:
            window = window._replace(bottom=self.window.bottom, top=self.window.top)
        # Powers about a point far from all rows would be nearly collinear.
        training = ~self.is_test
        if training.any() and not self.window.holds(self.plane[training].mean(axis=0)):
            return replace(self, window=window, origin=_round_centre(self.X[training]))
        return replace(self, window=window)


def places(X: np.ndarray, y: np.ndarray, axes: tuple[int, ...]) -> np.ndarray:
    return np.column_stack([X[:, axes[0]], X[:, axes[1]] if len(axes) == 2 else y])


def held_out(n_rows: int, test_share: float, seed: int, classes: np.ndarray | None = None) -> np.ndarray:
    """Return which rows are test rows.

    Each class gives its share, and keeps at least one row for training.
    """
    order = np.random.default_rng([seed, 1]).permutation(n_rows)
    groups = [order] if classes is None else [order[classes[order] == c] for c in np.unique(classes)]
    is_test = np.zeros(n_rows, dtype=bool)
    for rows in groups:
        is_test[rows[: min(round(test_share * len(rows)), len(rows) - 1)]] = True
    return is_test


def measured(
    X: np.ndarray,
    y: np.ndarray,
    is_test: np.ndarray,
    names: tuple[str, ...],
    target: str,
    class_names: tuple[str, ...],
    axes: tuple[int, ...],
) -> Dataset:
    """Return a data set in real units, whose window and origin have to be found from the rows."""
    window = window_around(places(X, y, axes))
    return Dataset(X, y, is_test, names, target, class_names, axes, window, _round_centre(X[~is_test]))


def window_around(points: np.ndarray) -> Window:
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.where(high > low, 0.12 * (high - low), 1.0)
    (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
    return Window(left, right, bottom, top)


def _round_centre(X: np.ndarray) -> np.ndarray:
    """Return the column means, to as few digits as the spread allows: they appear in feature names."""
    spread = X.std(axis=0)
    digits = -np.floor(np.log10(np.where(spread > 0, spread, 1.0))).astype(int)
    return np.array([round(float(mean), int(d)) for mean, d in zip(X.mean(axis=0), digits, strict=True)])
