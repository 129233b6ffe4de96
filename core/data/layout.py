"""Where the table lies among the cells of a file: titles above it, its header, and notes below it."""

import re
from dataclasses import dataclass
from statistics import median_high

import numpy as np
import pandas as pd

from core.data import limits
from core.data.grid import Grid
from core.data.labels import MISSING_AMONG_NUMBERS, label_key, tidy
from core.data.numerals import find_numerals, is_number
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


@dataclass(frozen=True)
class Body:
    """What a row of data looks like."""

    width: int
    n_filled: int
    numeric: tuple[int, ...]

    def numbers(self, row: list[str]) -> list[str]:
        return [row[j] for j in self.numeric if j < len(row) and is_number(row[j])]

    def n_words(self, row: list[str]) -> int:
        """How many cells have a word where data has a number."""
        return sum(_is_present(row[j]) and not is_number(row[j]) for j in self.numeric if j < len(row))


def unnamed(position: int) -> str:
    return f"column {position + 1}"


def find_layout(grid: Grid, header: bool | None, skip_rows: int | None, separator: str | None) -> Layout:
    grid = _without_decoration(grid[grid.lines > (skip_rows or 0)])
    if not len(grid):
        raise InputError("There is no table here: nothing was found to read.")
    rows = [grid.row(i) for i in range(min(len(grid), SAMPLE_ROWS))]
    body = _body(rows[len(rows) // 2 :][:20])
    notes: list[Message] = []
    warnings: list[Message] = []

    top = _first_row(rows, grid.lines, body) if skip_rows is None else 0
    if skip_rows is None:
        skip_rows = int(grid.lines[top]) - 1 if top else 0
    if top:
        notes.append(
            Message("The table starts on line {line}. What is above it was skipped.", line=skip_rows + 1)
        )
    if header is None:
        header = _is_header(rows[top], rows[top + 1 :], body)
    names = rows[top] if header else []
    length = int(grid.lengths[top])
    if separator == " " and names[:1] == ["#"] and length > body.n_filled:
        names, length = names[1:], length - 1  # NumPy writes its header as a comment
    data = grid[top + header :]
    if header and len(data) > 1 and _is_units(data.row(0), body):
        notes.append(Message("Line {line} looks like units, and was skipped.", line=int(data.lines[0])))
        data = data[1:]
    if header:
        data = _without_repeats(data, names)
    if not len(data):
        raise InputError("The table has column names but no rows of data.")
    end = _end_of_data(data, body)
    if end < len(data):
        warnings.append(
            Message(
                "From line {line} on (“{text}”) come totals or notes, which were skipped.",
                line=int(data.lines[end]),
                text=" ".join(data.row(end)).strip()[:80],
            )
        )
        data = data[:end]
    limits.check_rows(len(data))

    if not header:
        length = int(np.bincount(data.lengths).argmax())
    elif _has_row_names(data, length):
        names, length = ["", *names], length + 1
    _check_lengths(data, length, max(len(names), int(np.median(data.extents))), separator, warnings)
    return Layout(_columns(data, names), header, skip_rows, notes, warnings)


def _is_present(cell: str) -> bool:
    return cell.lower() not in MISSING_AMONG_NUMBERS


def _n_filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _body(rows: list[list[str]]) -> Body:
    n_filled = median_high(map(_n_filled, rows))
    rows = [row for row in rows if _n_filled(row) > 1 or n_filled == 1]  # not the notes below the table
    width = max(map(len, rows))
    columns = [[row[j] for row in rows if j < len(row) and _is_present(row[j])] for j in range(width)]
    numeric = (j for j, cells in enumerate(columns) if cells and 2 * sum(map(is_number, cells)) >= len(cells))
    return Body(width, n_filled, tuple(numeric))


def _without_decoration(grid: Grid) -> Grid:
    """Leave out the code fences and rules that come with a table copied from a page."""
    keep = np.ones(len(grid), dtype=bool)
    for i in {*range(len(grid))[:5], *range(len(grid))[-2:]}:
        keep[i] = not all(re.fullmatch(DECORATION, cell) for cell in grid.row(i) if cell)
    return grid[keep]


def _without_repeats(data: Grid, names: list[str]) -> Grid:
    """Files that were joined end to end repeat their header."""
    same = np.flatnonzero(data.extents == len(names))
    for j, name in enumerate(names):
        if len(same):
            same = same[(data[same].column(j) == name).to_numpy()]
    return data[np.delete(np.arange(len(data)), same)]


def _first_row(rows: list[list[str]], lines: np.ndarray, body: Body) -> int:
    """The header if there is one, else the first row of data."""

    def is_title(row: list[str]) -> bool:
        is_narrow = len(row) < body.n_filled and _n_filled(row) <= max(1, body.n_filled / 2)
        is_detail = re.match(r"#.*: ", " ".join(row)) or (row[0].endswith(":") and not row[-1].endswith(":"))
        return is_narrow or bool(is_detail)

    def merit(i: int) -> tuple[int, ...]:
        # Group names and units repeat themselves or leave gaps. An empty line sets a title apart.
        row = rows[i]
        n_names = len({*row[1 : body.width]} - {""})
        is_apart = lines[i + 1] > lines[i] + 1
        return not body.numbers(row), not _is_bracketed(row), n_names, not is_apart, len(row) <= body.width

    others = [i for i, row in enumerate(rows) if not is_title(row)]
    first_data = next((i for i in others if body.numbers(rows[i]) and not body.n_words(rows[i])), 0)
    if headers := [i for i in others if i < first_data and body.n_words(rows[i])]:
        return max(headers, key=merit)
    top = min(others, default=0)
    while top and body.numbers(rows[top - 1]) and not body.n_words(rows[top - 1]):
        top -= 1  # data whose last cells are missing
    return top


def _is_header(row: list[str], below: list[list[str]], body: Body) -> bool:
    numbers = body.numbers(row)
    if n_words := body.n_words(row):
        # Numbers among names rise, as years and wavelengths do. Otherwise this is data with a stray word.
        rising = find_numerals(pd.Series(numbers, dtype="str")).values.diff().iloc[1:] > 0
        return n_words > len(numbers) or bool(rising.all())
    if not numbers:
        # Labels recur in their column, and names do not.
        n_recurring = sum(
            any(cell in other[j : j + 1] for other in below) for j, cell in enumerate(row) if cell
        )
        return 2 * n_recurring < len(row)
    # Numbers are names when they count the columns, as pandas does, or are years.
    if len(numbers) < 2 or not all(number.isdecimal() for number in numbers):
        return False
    first = int(numbers[0])
    if [int(number) for number in numbers] != list(range(first, first + len(numbers))):
        return False
    next_numbers = [number for other in below[:5] for number in body.numbers(other)]
    if 1900 <= first <= 2100:
        return not all(re.fullmatch(r"(19|20)\d\d", number) for number in next_numbers)
    has_fractions = not all(number.lstrip("-").isdecimal() for number in next_numbers)
    return first == 0 and (not row[0] or (len(numbers) > 2 and has_fractions))


def _is_bracketed(row: list[str]) -> bool:
    return all(re.fullmatch(r"[(\[（].*[)\]）]", cell) for cell in row if cell)


def _is_units(row: list[str], body: Body) -> bool:
    units = [cell for cell in row if cell not in ("", "-")]
    n_words = body.n_words(row)
    return not body.numbers(row) and (n_words > 1 or n_words == len(units) or _is_bracketed(units))


def _end_of_data(data: Grid, body: Body) -> int:
    """How many rows come before the totals and notes."""
    end = len(data)
    first = max(1, end - 30)
    gaps = [i for i in range(first, end) if data.lines[i] > data.lines[i - 1] + 1]
    for i in range(end - 1, first - 1, -1):
        row = data.row(i)
        text = next(cell for cell in row if cell)
        is_narrow = _n_filled(row) < body.n_filled
        is_apart = bool(gaps) and gaps[0] <= i and len(gaps) <= 3 and 2 * len(gaps) < len(data)
        if re.fullmatch(f"({TOTAL})[:：]?", label_key(text)):
            is_extra = bool(body.numbers(row)) and text not in data[:i].column(row.index(text)).array
        elif is_number(text) or not _is_present(text):
            is_extra = False
        elif body.numbers(row):
            is_extra = is_narrow and (text.endswith((":", "：")) or (is_apart and body.n_words(row) > 0))
        else:
            is_prose = bool(re.search(r"^[#*]|[:：] ?\D|: | \S+ \S+ ", text))
            is_alone = data.lengths[i] == 1 or (_n_filled(row) == 1 and (is_apart or is_prose))
            has_words = body.n_words(row) > 0
            is_extra = (is_narrow and is_alone) or (has_words and (is_narrow or is_apart or is_prose))
        if not is_extra:
            break
        end = i
    return end


def _has_row_names(data: Grid, header_length: int) -> bool:
    """R writes a name before each row, and nothing above those names."""
    one_longer = (data.lengths == header_length + 1).all() and data.extents.max() > header_length
    return bool(one_longer and data.column(0).is_unique and len(data) > 1)


def _check_lengths(
    data: Grid, length: int, extent: int, separator: str | None, warnings: list[Message]
) -> None:
    """A row with a cell too many or too few may have its values under the wrong names."""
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
    """Every column from the first to the last that has a name or a value, each with a name of its own."""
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
