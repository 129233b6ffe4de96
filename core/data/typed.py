"""Rows that are typed or pasted into a grid. Their text is read as the cells of a file would be."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from core.data.reading.cells import Interpretation, interpret
from core.data.reading.conventions import Conventions, Precedent
from core.data.reading.decimal_mark import AmbiguousNumber
from core.data.reading.delimited import split_text
from core.data.reading.labels import MISSING_AMONG_NUMBERS, name_key
from core.data.reading.numerals import as_written, find_numerals
from core.messages import InputError

Cell = str | float | None  # text that has yet to be read, a number that has been, or nothing
Rows = list[list[Cell]]


def read_typed(rows: Rows, names: Sequence[str], precedent: Precedent) -> Interpretation:
    """Read the text among the cells. A column that has no labels in `precedent` must hold numbers."""
    lines = range(1, len(rows) + 1)
    texts = {name: [_text(row[j]) for row in rows] for j, name in enumerate(names)}
    columns = [pd.Series(cells, lines, "str", name) for name, cells in texts.items() if any(cells)]
    try:
        read = interpret(columns, Conventions(), replace(precedent, numbers=set(names)))
    except AmbiguousNumber as error:
        where = error.message.values
        number = find_numerals(pd.Series([where["value"]], dtype="str"))
        large, small = sorted((float(number.read_with(mark).sum()) for mark in ".,"), key=abs, reverse=True)
        raise InputError(
            "Line {line}, column “{column}”: “{value}” could be {large} or {small}. Type the one you mean.",
            large=as_written(large),
            small=as_written(small),
            **where,
        ) from None
    for cells in columns:
        if cells.name not in precedent.labels:
            _check_numbers(cells, read.table[cells.name])
    table = {}
    for j, name in enumerate(names):
        values = read.table[name].tolist() if name in read.table else [None] * len(rows)
        if name in precedent.labels:
            table[name] = pd.Series(values, dtype="str")
        else:
            numbers = [
                new if isinstance(row[j], str) else row[j] for row, new in zip(rows, values, strict=True)
            ]
            table[name] = pd.to_numeric(pd.Series(numbers, dtype=object), errors="coerce").astype(float)
    return replace(read, table=pd.DataFrame(table))


def _text(cell: Cell) -> str:
    return cell.strip() if isinstance(cell, str) else ""


def _check_numbers(cells: pd.Series, read: pd.Series) -> None:
    """Refuse a typed cell that should be a number and is not.

    In a file a stray word counts as missing. Here it can be put right on the spot.
    """
    present = cells[~cells.str.lower().isin(MISSING_AMONG_NUMBERS)]
    if read.dtype.kind in "if":
        words = present[read.isna().to_numpy()[present.index - 1]]
    else:
        words = present.drop(find_numerals(present).values.index)
    if len(words):
        raise InputError(
            "Line {line}, column “{column}”: “{value}” is not a number.",
            line=int(words.index[0]),
            column=cells.name,
            value=words.iloc[0][:80],
        )


def without_final_newline(before: Rows, after: Rows) -> Rows:
    """Undo what a grid makes of the newline that ends copied text: one more row, of a single empty cell."""
    if len(after) < len(before):
        return after
    old = before + [[None] * len(row) for row in after[len(before) :]]
    changed = [(i, j) for i, row in enumerate(after) for j, cell in enumerate(row) if cell != old[i][j]]
    written = [(i, j) for i, j in changed if after[i][j]]
    if not written or (below := written[-1][0] + 1) == len(after):
        return after
    if below >= len(before):  # After a single cell, the row may have been added by hand.
        is_extra = len(written) > 1 and below == len(after) - 1
        return after[:below] if is_extra else after
    if [place for place in changed if place[0] >= below] == [(below, min(j for _i, j in changed))]:
        return [*after[:below], before[below], *after[below + 1 :]]
    return after


def laid_out(rows: Rows, names: Sequence[str]) -> Rows:
    """Spread out a block that was pasted into one cell, and put rows under a pasted header in its order."""
    spread = [list(row) for row in rows]
    for top, row in enumerate(rows):
        for left, cell in enumerate(row):
            for i, cells in enumerate(_block(cell), start=top):
                if i == len(spread):
                    spread.append([None] * len(names))
                spread[i][left : left + len(cells)] = cells[: len(names) - left]
    keys = list(map(name_key, names))
    order, ordered = list(range(len(keys))), []
    for row in spread:
        header = [name_key(_text(cell)) for cell in row]
        if (named := [key for key in header if key]) and set(named) <= set(keys) and len(set(named)) > 1:
            order = [header.index(key) if key in header else -1 for key in keys]
        elif header != keys:
            ordered.append([row[j] if j >= 0 else None for j in order])
    return ordered


def _block(cell: Cell) -> list[list[str]]:
    if not isinstance(cell, str) or not ("\t" in cell or "\n" in cell.strip()):
        return []
    try:
        grid, _separator = split_text(cell, "\t")
    except InputError:
        return []  # It stays in its cell, where reading it names that cell.
    rows = [grid.row(i) for i in range(len(grid))]
    return [row + [""] * (int(length) - len(row)) for row, length in zip(rows, grid.lengths, strict=True)]
