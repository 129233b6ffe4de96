"""Drawn points as rows of numbers in the data's own units, to be read and typed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from core.data.reading.conventions import Precedent
from core.data.reading.labels import TRUTH, as_labels, label_key
from core.data.typed import Rows, read_typed
from core.datasets.dataset import Dataset
from core.datasets.drawing import FARTHEST, MOST_POINTS, Drawing, ExactPoint, Point, to_grid
from core.messages import InputError

Row = tuple[float, float, int, bool]  # across, up, pen, and whether it is a test point

YES = ("yes", "y", "1", "x", "ja", "是", "test", "测试")
NO = ("no", "n", "0", "nein", "否", "training", "train", "训练")
IS_TEST = TRUTH | dict.fromkeys(YES, True) | dict.fromkeys(NO, False)


def drawn_rows(drawing: Drawing, base: Dataset) -> list[Row]:
    """Return the drawn points as rows in the data's units.

    A point on the grid has the fewest digits that name its cell.
    """
    exact = drawing.places(base.window)
    cells, is_on_grid = to_grid(exact, base.window), [[isinstance(point, Point)] for point in drawing.added]
    left, right, bottom, top = base.window
    coarsest = -int(np.log10(max(right - left, top - bottom))) - 1
    finest = 7 - int(np.log10(min(right - left, top - bottom)))
    places = exact
    for digits in range(finest, coarsest - 1, -1):
        rounded = exact.round(digits) + 0.0
        is_same = (to_grid(rounded, base.window) == cells) & base.window.holds(rounded)[:, None]
        places = np.where(is_same & np.array(is_on_grid, dtype=bool).reshape(-1, 1), rounded, places)
    if base.has_levels:
        places[:, 1] = [point.pen for point in drawing.added]
    return [
        (across, up, point.pen, bool(point.is_test))
        for (across, up), point in zip(places.tolist(), drawing.added, strict=True)
    ]


def read_rows(rows: Rows, names: Sequence[str], pens: Sequence[str], precedent: Precedent) -> list[Row]:
    """Read typed cells: the numbers, a class if there are `pens`, and whether it is a test point.

    A row that still lacks a number is left out.
    """
    count = len(names) - 1 - bool(pens)
    places = read_typed([row[:count] for row in rows], names[:count], precedent).table.to_numpy().tolist()
    labels = as_labels(pd.Series([row[count] if pens else None for row in rows], dtype="str"), tuple(pens))
    points = []
    for line, (row, place, label) in enumerate(zip(rows, places, labels, strict=True), start=1):
        if not pd.isna(label) and label not in pens:
            raise _not_among(pens, line, names[count], label)
        answer = label_key(str(row[-1] or "")) or "no"
        if answer not in IS_TEST:
            raise _not_among(("TRUE", "FALSE"), line, names[-1], str(row[-1]))
        pen = 0 if pd.isna(label) else pens.index(label)
        if not np.isnan(place).any():
            points.append((place[0], place[1] if count == 2 else pen, pen, IS_TEST[answer]))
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
    for value in (value for row in rows for value in row[:2] if abs(value) > FARTHEST):
        raise InputError("{value:g} is too large: a point goes up to {most:g}.", value=value, most=FARTHEST)
    # A row that is as it was stays on the grid, where it takes less room in a link.
    known = dict(zip(drawn_rows(drawing, base), drawing.added, strict=True))
    added = (known.get(row) or ExactPoint(row[0], row[1], row[2], int(row[3])) for row in rows)
    return replace(drawing, added=tuple(added))


def taken_over(drawing: Drawing, base: Dataset) -> Drawing:
    """Turn the remaining rows of the data set into drawn points."""
    kept = drawing.kept_rows(base)
    places, pens = base.plane[kept], np.zeros(len(kept)) if base.is_regression else base.y[kept]
    cells = np.column_stack([to_grid(places, base.window), pens, base.is_test[kept]]).astype(int).tolist()
    points = (
        Point._make(cell) if is_inside else ExactPoint(x, y, cell[2], cell[3])
        for cell, (x, y), is_inside in zip(cells, places.tolist(), base.window.holds(places), strict=True)
    )
    return Drawing((*points, *drawing.added), (), cleared=True)
