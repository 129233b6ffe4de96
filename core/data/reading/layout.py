"""Where the table lies among the cells of a file: titles above it, its header, and notes below it."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.data.reading import limits
from core.data.reading.grid import Grid
from core.data.reading.header import (
    Body,
    body_of,
    first_row,
    is_header,
    is_present,
    is_units,
    may_be_header,
    n_filled,
)
from core.data.reading.labels import label_key, tidy
from core.data.reading.numerals import is_number
from core.messages import InputError, Message

SAMPLE_ROWS = 100
TOTAL = r"(grand |sub)?totals?|sum|summe|gesamt|average|mean|合计|总计|总和|平均值?"
DECORATION = r"```\w*|[-=:+| ]{3,}"


@dataclass(frozen=True, eq=False)
class Layout:
    columns: list[pd.Series]  # named, and indexed by line
    header: bool
    skip_rows: int
    notes: list[Message]
    warnings: list[Message]


def unnamed(position: int) -> str:
    return f"column {position + 1}"


def find_layout(grid: Grid, header: bool | None, skip_rows: int | None, separator: str | None) -> Layout:
    grid = _without_decoration(grid[grid.lines > (skip_rows or 0)])
    if not len(grid):
        raise InputError("There is no table here: nothing was found to read.")
    rows = [grid.row(i) for i in range(min(len(grid), SAMPLE_ROWS))]
    body = body_of(rows[len(rows) // 2 :][:20])
    notes: list[Message] = []
    warnings: list[Message] = []

    top = first_row(rows, grid.lines, body, separator) if skip_rows is None else 0
    if skip_rows is None:
        skip_rows = int(grid.lines[top]) - 1 if top else 0
    if top:
        could_be_rows = any(n_filled(row) >= body.n_filled for row in rows[:top])
        (warnings if could_be_rows else notes).append(
            Message("The table starts on line {line}. What is above it was skipped.", line=skip_rows + 1)
        )
    if header is None:
        header = is_header(rows[top], rows[top + 1 :], body)
        if not header and may_be_header(rows[top], rows[top + 1 :], body):
            warnings.append(
                Message(
                    "Line {line} is read as data. If it holds the names of the columns, correct the reading.",
                    line=int(grid.lines[top]),
                )
            )
    names = rows[top] if header else []
    length = int(grid.lengths[top])
    if separator == " " and names[:1] == ["#"] and length > body.n_filled:
        names, length = names[1:], length - 1  # NumPy writes its header as a comment
    data = grid[top + header :]
    if header and len(data) > 1 and is_units(data.row(0), rows[top + 2 :], body):
        warnings.append(Message("Line {line} looks like units, and was skipped.", line=int(data.lines[0])))
        data = data[1:]
    if header:
        data = _without_repeats(data, names)
    if not len(data):
        raise InputError("The table has column names but no rows of data.")
    end = _end_of_data(data, body)
    if end < len(data):
        warnings.append(totals_warning(int(data.lines[end]), data.row(end)))
        data = data[:end]
    limits.check_rows(len(data))

    if not header:
        length = int(np.bincount(data.lengths).argmax())
    elif _has_row_names(data, length):
        names, length = ["", *names], length + 1
    _check_lengths(data, length, max(len(names), int(np.median(data.extents))), separator, warnings)
    return Layout(_columns(data, names), header, skip_rows, notes, warnings)


def totals_warning(line: int, cells: list[str]) -> Message:
    return Message(
        "From line {line} on (“{text}”) come totals or notes, which were skipped.",
        line=line,
        text=" ".join(cells).strip()[:80],
    )


def _without_decoration(grid: Grid) -> Grid:
    """Leave out the code fences and rules that come with a table copied from a page."""
    keep = np.ones(len(grid), dtype=bool)
    for i in {*range(len(grid))[:5], *range(len(grid))[-2:]}:
        keep[i] = not all(re.fullmatch(DECORATION, cell) for cell in grid.row(i) if cell)
    return grid[keep]


def _without_repeats(data: Grid, names: list[str]) -> Grid:
    """Drop the rows that repeat the header. Files that were joined end to end repeat their header."""
    same = np.flatnonzero(data.extents == len(names))
    for j, name in enumerate(names):
        if len(same):
            same = same[(data[same].column(j) == name).to_numpy()]
    return data[np.delete(np.arange(len(data)), same)]


def _end_of_data(data: Grid, body: Body) -> int:
    """Return how many rows come before the totals and notes."""
    end = len(data)
    first = max(1, end - 30)
    gaps = [i for i in range(first, end) if data.lines[i] > data.lines[i - 1] + 1]
    for i in range(end - 1, first - 1, -1):
        row = data.row(i)
        text = next(cell for cell in row if cell)
        is_narrow = n_filled(row) < body.n_filled
        is_apart = bool(gaps) and gaps[0] <= i and len(gaps) <= 3 and 2 * len(gaps) < len(data)
        if re.fullmatch(f"({TOTAL})[:：]?", label_key(text)):
            is_extra = bool(body.numbers(row)) and text not in data[:i].column(row.index(text)).array
        elif is_number(text) or not is_present(text):
            is_extra = False
        elif body.numbers(row):
            is_extra = is_narrow and (text.endswith((":", "：")) or (is_apart and body.n_words(row) > 0))
        else:
            is_prose = bool(re.search(r"^[#*]|[:：] ?\D|: | \S+ \S+ ", text))
            is_alone = data.lengths[i] == 1 or (n_filled(row) == 1 and (is_apart or is_prose))
            has_words = body.n_words(row) > 0
            is_extra = (is_narrow and is_alone) or (has_words and (is_narrow or is_apart or is_prose))
        if not is_extra:
            break
        end = i
    return end


def _has_row_names(data: Grid, header_length: int) -> bool:
    """Return whether each row starts with a name that has no header.

    R writes a name before each row, and nothing above those names.
    """
    one_longer = (data.lengths == header_length + 1).all() and data.extents.max() > header_length
    return bool(one_longer and data.column(0).is_unique and len(data) > 1)


def _check_lengths(
    data: Grid, length: int, extent: int, separator: str | None, warnings: list[Message]
) -> None:
    """Check that the rows are equally long.

    A row with a cell too many or too few may have its values under the wrong names.
    """
    wrong = data.extents > length
    short = data.lengths < min(length, extent)
    if separator == " ":
        wrong |= short  # nothing shows which cell is the missing one
    if wrong.any():
        i = wrong.argmax()
        raise InputError(
            "Line {line} has {count} cells, where {expected} are expected. "
            "Put quotes around a cell that contains the separator, or choose another separator.",
            line=int(data.lines[i]),
            count=int(data.lengths[i]),
            expected=length,
        )
    if short.any():
        warnings.append(
            Message(
                "Rows that end early have their last cells counted as missing: {count:,} in all, "
                "such as line {line}.",
                count=int(short.sum()),
                line=int(data.lines[short.argmax()]),
            )
        )


def _columns(data: Grid, names: list[str]) -> list[pd.Series]:
    """Return every column from the first to the last that has a name or a value, each named uniquely."""
    width = max(len(names), int(data.extents.max()))
    limits.check_cells(width, width * len(data))
    columns: dict[str, pd.Series] = {}
    for j, written in enumerate(names + [""] * (width - len(names))):
        cells = data.column(j)
        if not columns and not written and (cells == "").all():
            continue
        name = stem = tidy(written) or unnamed(len(columns))
        copy = 1
        while name in columns or (name != written and name in names[j + 1 :]):
            copy += 1
            name = f"{stem} ({copy})"
        columns[name] = cells.rename(name)
    return list(columns.values())
