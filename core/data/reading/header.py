"""Which of the first rows of a file are titles, names, units and data."""

import re
from dataclasses import dataclass
from statistics import median_high

import numpy as np
import pandas as pd

from core.data.reading.labels import MISSING_AMONG_NUMBERS
from core.data.reading.numerals import find_numerals, is_number

BOUND = r"[<>≤≥~≈]=? ?[+-]?[.,]?\d"  # how a measurement such as <0.1 starts
UNIT = r"[kcmµun]?(m|s|g|l|L|V|A|N|W|J|Pa|Hz|mol)[23²³]?|K|h|min|sec|deg|rad|-|.*[/%°^].*"
PROSE = {"from", "by", "of", "the", "for", "with"}


@dataclass(frozen=True)
class Body:
    """What a row of data looks like."""

    width: int
    n_filled: int
    numeric: tuple[int, ...]

    def numbers(self, row: list[str]) -> list[str]:
        return [row[j] for j in self.numeric if j < len(row) and is_number(row[j])]

    def n_words(self, row: list[str]) -> int:
        """Return how many cells have a word where data has a number."""
        return sum(is_present(row[j]) and not is_number(row[j]) for j in self.numeric if j < len(row))


def is_present(cell: str) -> bool:
    return cell.lower() not in MISSING_AMONG_NUMBERS


def n_filled(row: list[str]) -> int:
    return sum(map(bool, row))


def body_of(rows: list[list[str]]) -> Body:
    usual = median_high(map(n_filled, rows))
    rows = [row for row in rows if n_filled(row) > 1 or usual == 1]  # not the notes below the table
    width = max(map(len, rows))
    columns = [[row[j] for row in rows if j < len(row) and is_present(row[j])] for j in range(width)]
    numeric = (j for j, cells in enumerate(columns) if cells and 2 * sum(map(is_number, cells)) >= len(cells))
    return Body(width, usual, tuple(numeric))


def first_row(rows: list[list[str]], lines: np.ndarray, body: Body, separator: str | None) -> int:
    """Return the position of the header if there is one, and else of the first row of data."""

    def is_title(row: list[str]) -> bool:
        is_narrow = len(row) < body.n_filled and n_filled(row) <= max(1, body.n_filled / 2)
        is_detail = re.match(r"#.*: ", " ".join(row)) or (row[0].endswith(":") and not row[-1].endswith(":"))
        return is_narrow or bool(is_detail) or (separator == " " and _is_sentence(row, body))

    def merit(i: int) -> tuple[int, ...]:
        # Group names and units repeat themselves or leave gaps. An empty line sets a title apart.
        row = rows[i][1:] if separator == " " and rows[i][0] == "#" else rows[i]
        n_names = len({*row[1 : body.width]} - {""})
        is_apart = lines[i + 1] > lines[i] + 1
        # Between blanks any title has cells, so the names are the last row that is not units.
        is_named = separator == " " and 2 * sum(bool(re.fullmatch(UNIT, c)) for c in row) <= len(row)
        is_named = is_named and not any(_signs_of_data(rows[i], rows[i + 1 :], body))
        fits = len(row) <= body.width
        return not body.numbers(row), not _is_bracketed(row), n_names, not is_apart, fits, i * is_named

    others = [i for i, row in enumerate(rows) if not is_title(row)]
    first_data = next((i for i in others if body.numbers(rows[i]) and not body.n_words(rows[i])), 0)
    if headers := [i for i in others if i < first_data and body.n_words(rows[i])]:
        return max(headers, key=merit)
    top = min(others, default=0)
    while top and body.numbers(rows[top - 1]) and not body.n_words(rows[top - 1]):
        top -= 1  # data whose last cells are missing
    return top


def _is_sentence(words: list[str], body: Body) -> bool:
    """Return whether a line between blanks is a title, or a comment that cannot name the columns."""
    if words[0].startswith("#") and body.n_words(words):
        return len(words) - body.width not in (0, 1) or any(is_number(w) or w in PROSE for w in words)
    return bool(PROSE & {*words[1:-1]}) and body.n_words(words) > len(body.numbers(words))


def _recurring(row: list[str], below: list[list[str]]) -> list[int]:
    """Return the columns in which the row's cell comes again. Labels do, and names do not."""
    return [j for j, cell in enumerate(row) if cell and any(cell in other[j : j + 1] for other in below)]


def _signs_of_data(row: list[str], below: list[list[str]], body: Body) -> tuple[bool, bool]:
    """Return whether a row with words in place of numbers has a label of the data, and whether it has a
    bound.
    """
    others = [other for other in below if other != row]  # not a repeat of the header
    has_label = any(j not in body.numeric and is_present(row[j]) for j in _recurring(row, others))
    return has_label, any(re.match(BOUND, row[j]) for j in body.numeric if j < len(row))


def _values(numbers: list[str]) -> np.ndarray:
    return np.asarray(find_numerals(pd.Series(numbers, dtype="str")).values, dtype=float)


def _scale(row: list[str], below: list[list[str]], body: Body) -> np.ndarray:
    """Return the numbers of a header like `class,400,500,600`, which are in order beside words that do not
    recur.
    """
    values = _values(body.numbers(row))
    words = {j for j, cell in enumerate(row) if j not in body.numeric and is_present(cell)}
    is_ordered = len(values) > 1 and abs(np.sign(np.diff(values)).sum()) == len(values) - 1
    return values if is_ordered and words and words.isdisjoint(_recurring(row, below)) else values[:0]


def _is_foreign(scale: np.ndarray, below: list[list[str]], body: Body) -> bool:
    """Return whether these numbers are of another kind than those below: years, whole, or of another size."""
    data = np.abs(_values([number for other in below[:20] for number in body.numbers(other)]))
    if not len(scale) or not len(data):
        return False
    is_whole = (scale % 1 == 0).all()
    are_years = is_whole and (abs(scale - 2000) <= 100).all() and (abs(data - 2000) > 100).mean() > 0.5
    among_fractions = is_whole and len(scale) > 2 and (data % 1 != 0).mean() > 0.9
    return bool(are_years or among_fractions or scale.min() > 10 * data.max())


def may_be_header(row: list[str], below: list[list[str]], body: Body) -> bool:
    """Return whether a row of numbers may be a header.

    Numbers in even steps could be names, even where they look like the data.
    """
    steps = np.diff(_scale(row, below, body))
    return len(steps) > 1 and bool(np.allclose(steps, steps[0]))


def is_header(row: list[str], below: list[list[str]], body: Body) -> bool:
    numbers = body.numbers(row)
    if all(_signs_of_data(row, below, body)):
        return False
    if n_words := body.n_words(row):
        # Numbers among names rise, as years and wavelengths do. Otherwise this is data with a stray word.
        return n_words > len(numbers) or bool((np.diff(_values(numbers)) > 0).all())
    if not numbers:
        return 2 * len(_recurring(row, below)) < len(row)
    if _is_foreign(_scale(row, below, body), below, body):
        return True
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


def is_units(row: list[str], below: list[list[str]], body: Body) -> bool:
    if any(_signs_of_data(row, below, body)):
        return False
    units = [cell for cell in row if cell not in ("", "-")]
    n_words = body.n_words(row)
    return not body.numbers(row) and (n_words > 1 or n_words == len(units) or _is_bracketed(units))
