"""From columns of text to columns of numbers or labels."""

import pandas as pd

from core.data.labels import MISSING_AMONG_NUMBERS, as_labels
from core.data.numerals import Numerals, common_unit, find_numerals, plain_numerals
from core.messages import InputError, Message


def interpret(
    columns: list[pd.Series], decimal: str | None, separator: str | None
) -> tuple[pd.DataFrame, str, list[Message], list[Message]]:
    """The table, its decimal mark, notes on what was done, and warnings about cells that fit badly."""
    notes: list[Message] = []
    warnings: list[Message] = []
    found = [_numerals(cells, warnings) for cells in columns]
    marks = frozenset().union(*(numerals.marks for numerals in found if numerals))
    table = {}
    for cells, numerals in zip(columns, found, strict=True):
        if numerals is None:
            table[cells.name] = _labels(cells, notes)
            continue
        if unit := common_unit(numerals, cells):
            notes.append(Message("The numbers of “{column}” are in {unit}.", column=cells.name, unit=unit))
        mark = _decimal_mark(numerals, cells, decimal, marks, separator, notes)
        table[cells.name] = numerals.read_with(mark).reindex(cells.index)
    decimal = decimal or ("," if marks == {","} else ".")
    return pd.DataFrame(table).reset_index(drop=True), decimal, notes, warnings


def _numerals(cells: pd.Series, warnings: list[Message]) -> Numerals | None:
    """The numbers of a column of numbers, or None for a column of labels."""
    if plain := plain_numerals(cells):
        return plain
    present = cells[~cells.str.lower().isin(MISSING_AMONG_NUMBERS)]
    if plain := plain_numerals(present):
        return plain if len(present) or as_labels(cells).isna().all() else None
    if 2 * present.str.contains("[0-9０-９]").sum() <= len(present):
        return None
    numerals = find_numerals(present)
    words = present[~present.index.isin(numerals.values.index)]
    if words.empty:
        return numerals
    if len(words) >= len(numerals.values):
        return None
    example = {
        "column": cells.name,
        "count": len(words),
        "value": words.iloc[0][:80],
        "line": int(words.index[0]),
    }
    n_spellings = words.nunique()
    # 0, 1, 2, 3+ are levels. Ticket numbers, some with letters, are codes.
    are_levels = numerals.values.nunique() <= 10 and len(words) >= max(3 * n_spellings, len(present) / 50)
    are_codes = n_spellings > max(3, len(present) / 20)
    if are_levels or are_codes:
        warnings.append(
            Message(
                "“{column}” is read as text, because some cells are not numbers: "
                "{count:,} in all, such as “{value}” on line {line}.",
                **example,
            )
        )
        return None
    warnings.append(
        Message(
            "Cells of “{column}” that are not numbers count as missing: "
            "{count:,} in all, such as “{value}” on line {line}.",
            **example,
        )
    )
    return numerals


def _labels(cells: pd.Series, notes: list[Message]) -> pd.Series:
    labels = as_labels(cells)
    if labels.nunique() < cells[labels.notna()].nunique():
        notes.append(
            Message("Labels of “{column}” that differ only in case or spaces were merged.", column=cells.name)
        )
    return labels


def _decimal_mark(
    numerals: Numerals,
    cells: pd.Series,
    chosen: str | None,
    table_marks: frozenset[str],
    separator: str | None,
    notes: list[Message],
) -> str:
    """What settles a 1,234: its own column, else the user's choice, else the other columns."""
    if numerals.doubtful.empty:
        return "."
    if len(numerals.marks) == 1:
        return min(numerals.marks)
    if chosen:
        return chosen
    commas = numerals.doubtful[numerals.doubtful.str.contains(",", regex=False)]
    # Semicolons are the habit of countries where 1.234 is over a thousand.
    points_are_usual = separator == "," or table_marks == {"."} or not (table_marks or separator == ";")
    if commas.empty and points_are_usual and not numerals.marks:
        return "."
    line = int((numerals.doubtful if commas.empty else commas).index[0])
    where = {"line": line, "column": cells.name, "value": cells[line]}
    if len(table_marks) != 1:
        raise InputError(
            "Line {line}, column “{column}”: “{value}” could have a decimal mark or a thousands separator. "
            "Choose the decimal mark.",
            **where,
        )
    mark = min(table_marks)
    notes.append(
        Message(
            "Line {line}, column “{column}”: “{value}” is read as {number:g}, "
            "going by the decimal mark of the other columns.",
            number=float(numerals.read_with(mark)[line]),
            **where,
        )
    )
    return mark
