"""Rows at the end of a table that add up the rows above them, whatever they are called."""

import re

import numpy as np
import pandas as pd

from core.data.reading.labels import label_key
from core.data.reading.layout import TOTAL

MOST_ROWS = 3  # such as a sum, a mean and a grand total
NAMED = rf"(?<![a-z])({TOTAL}|overall|insgesamt|mittelwert|durchschnitt)(?![a-z])|gesamt|summe"


def count_totals(columns: list[pd.Series], table: pd.DataFrame) -> int:
    """Return how many of the last rows are totals. `table` is what the cells in `columns` were read as."""
    numbers = [column.to_numpy() for _name, column in table.items() if column.dtype.kind in "if"]
    for count in range(min(MOST_ROWS, len(table) - 2), 0, -1):
        end = len(table) - count
        if all(_is_total(row, end, columns, numbers) for row in range(end, len(table))):
            return count
    return 0


def _doubles(terms: list[float]) -> bool:
    return len(terms) > 3 and bool(np.allclose(np.divide(terms[1:], 2), terms[:-1], rtol=0.01, atol=0))


def _is_total(row: int, end: int, columns: list[pd.Series], numbers: list[np.ndarray]) -> bool:
    """Return whether a row is a total.

    The less a row looks like a total, the more of its numbers must be sums of the first `end` rows.
    """
    cells = [column.iloc[row] for column in columns]
    is_named = any(
        re.search(NAMED, label_key(cell)) and not (column.iloc[:end] == cell).any()
        for cell, column in zip(cells, columns, strict=True)
    )
    filled = [values for values in numbers if not np.isnan(values[row])]
    sums = means = zeros = 0
    for values in filled:
        above, value = values[:end].astype(float), float(values[row])
        above = above[~np.isnan(above)]
        with np.errstate(over="ignore", invalid="ignore"):
            total = float(above.sum())
        # A total is often rounded, or made of numbers that were not.
        margin = abs(value) * (0.01 if is_named else 0.001)
        is_sum = abs(total - value) <= margin
        # In a series that doubles, each term is nearly the sum of those before it.
        if is_sum and value and np.count_nonzero(above) > 1 and not _doubles([*above[-3:], value]):
            sums += 1
        elif is_sum:
            zeros += 1  # These agree with a total, but are no sign of one.
        elif len(above) and abs(total / len(above) - value) <= 0.01 * abs(value):
            means += 1
    if is_named:
        return sums > 0 or 2 * means > len(filled)
    has_gap = any(not cell and (c.iloc[:end] != "").all() for cell, c in zip(cells, columns, strict=True))
    if has_gap:
        return end >= 3 and sums > 0 and 2 * (sums + means + zeros) >= len(filled)
    return sums + zeros == len(filled) and sums * (end - 2) >= 4
