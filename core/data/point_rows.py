"""Drawn points as rows of numbers in the data's own units, to be read and typed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.reading.conventions import Precedent
from core.data.reading.labels import TRUTH, as_labels, label_key
from core.data.typed import Rows, read_typed
from core.datasets.dataset import Dataset
from core.datasets.drawing import MOST_POINTS, Drawing, Point, from_grid, to_grid
from core.messages import InputError

Row = tuple[float, float, int, bool]  # across, up, pen, and whether it is a test point

YES = ("yes", "y", "1", "x", "ja", "是", "test", "测试")
NO = ("no", "n", "0", "nein", "否", "training", "train", "训练")
IS_TEST = TRUTH | dict.fromkeys(YES, True) | dict.fromkeys(NO, False)


def drawn_rows(drawing: Drawing, base: Dataset) -> list[Row]:
    """Return the drawn points as rows in the data's units.

    Each place has the fewest digits that name its cell of the grid, so a typed 0.1 comes back as 0.1.
    """
    cells = np.array(drawing.added, dtype=int).reshape(-1, 4)[:, :2]
    exact = from_grid(cells, base.window)
    left, right, bottom, top = base.window
    coarsest = -int(np.log10(max(right - left, top - bottom))) - 1
    finest = 7 - int(np.log10(min(right - left, top - bottom)))
    places = exact
    for digits in range(finest, coarsest - 1, -1):
        rounded = exact.round(digits) + 0.0
        places = np.where(
            (to_grid(rounded, base.window) == cells) & _is_inside(rounded, base), rounded, places
        )
    return [
        (across, up, point.pen, bool(point.is_test))
        for (across, up), point in zip(places.tolist(), drawing.added, strict=True)
    ]


def read_rows(rows: Rows, names: Sequence[str], pens: Sequence[str], precedent: Precedent) -> list[Row]:
    """Read typed cells: two numbers, a class if there are `pens`, and whether it is a test point.

    A row that still lacks a number is left out.
    """
    places = read_typed([row[:2] for row in rows], names[:2], precedent).table.to_numpy().tolist()
    labels = as_labels(pd.Series([row[2] if pens else None for row in rows], dtype="str"), tuple(pens))
    points = []
    for line, (row, (across, up), label) in enumerate(zip(rows, places, labels, strict=True), start=1):
        if not pd.isna(label) and label not in pens:
            raise _not_among(pens, line, names[2], label)
        answer = label_key(str(row[-1] or "")) or "no"
        if answer not in IS_TEST:
            raise _not_among(("TRUE", "FALSE"), line, names[-1], str(row[-1]))
        if not np.isnan([across, up]).any():
            points.append((across, up, 0 if pd.isna(label) else pens.index(label), IS_TEST[answer]))
    return points


def _not_among(allowed: Sequence[str], line: int, column: str, value: str) -> InputError:
    return InputError(
        "Line {line}, column “{column}”: “{value}” is not one of {allowed}.",
        line=line,
        column=column,
        value=value[:80],
        allowed=" / ".join(allowed),
    )


def with_rows(drawing: Drawing, base: Dataset, rows: Sequence[Row]) -> Drawing:
    """Return the drawing with these in place of its added points."""
    if len(rows) > MOST_POINTS:
        raise InputError("A drawing holds at most {most:,} points.", most=MOST_POINTS)
    places = np.array([row[:2] for row in rows], dtype=float).reshape(-1, 2)
    for row, axis in np.argwhere(~_is_inside(places, base)):
        low, high = base.window[2 * axis : 2 * axis + 2]
        raise InputError(
            "{value:g} is off the plane, which runs from {low:g} to {high:g}. "
            "Change it, or upload the rows as a table.",
            value=float(places[row, axis]),
            low=low,
            high=high,
        )
    cells = to_grid(places, base.window).tolist()
    points = (Point._make((*cell, int(row[2]), int(row[3]))) for cell, row in zip(cells, rows, strict=True))
    return replace(drawing, added=tuple(points))


def taken_over(drawing: Drawing, base: Dataset) -> Drawing:
    """Turn the remaining rows of the data set into drawn points. Any beyond the plane move to its edge."""
    kept = drawing.kept_rows(base)
    pens = np.zeros(len(kept)) if base.is_regression else base.y[kept]
    points = np.column_stack([to_grid(base.plane[kept], base.window), pens, base.is_test[kept]]).astype(int)
    return Drawing((*map(Point._make, points.tolist()), *drawing.added), (), cleared=True)


def _is_inside(places: np.ndarray, base: Dataset) -> np.ndarray:
    left, right, bottom, top = base.window
    return (places >= (left, bottom)) & (places <= (right, top))
