"""From columns of text to columns of numbers or labels."""

from dataclasses import dataclass

import pandas as pd

from core.data.reading.codes import reason_for_text
from core.data.reading.conventions import Conventions, Precedent
from core.data.reading.decimal_mark import decimal_mark
from core.data.reading.label_columns import label_column, settle_lookalikes
from core.data.reading.labels import LOOKALIKES, MISSING, MISSING_AMONG_NUMBERS
from core.data.reading.numerals import ACCOUNTING_ZERO, Numerals, common_unit, find_numerals, plain_numerals
from core.data.reading.units import check_unit, without_measure
from core.messages import Message


@dataclass(frozen=True, eq=False)
class Interpretation:
    table: pd.DataFrame
    decimal: str | None  # None if nothing shows which mark is in use
    units: dict[str, str]
    notes: list[Message]  # what was done
    warnings: list[Message]  # cells that did not fit


def interpret(columns: list[pd.Series], conventions: Conventions, precedent: Precedent) -> Interpretation:
    """Read named columns of text, which are indexed by line."""
    notes: list[Message] = []
    warnings: list[Message] = []
    measured = [
        (c, "") if c.name in precedent.labels else without_measure(c, precedent.units.get(str(c.name)))
        for c in columns
    ]
    found = [
        _quantities(cells, place == 0, precedent, notes, warnings)
        for place, (cells, _unit) in enumerate(measured)
    ]
    marks = frozenset().union(*(numerals.marks for numerals in found if numerals))
    table, units = {}, {}
    for cells, numerals, (_bare, measure) in zip(columns, found, measured, strict=True):
        name = str(cells.name)
        if numerals is None:
            known = precedent.labels.get(name, ())
            keep_na = any(label in LOOKALIKES for label in known) if known else conventions.keep_na
            cells = settle_lookalikes(cells, keep_na, notes, warnings)
            table[name] = label_column(
                cells, known, True if known else conventions.keep_case, notes, warnings
            )
            continue
        if unit := measure or common_unit(numerals, cells, precedent.units.get(name)):
            units[name] = unit
            notes.append(Message("The numbers of “{column}” are in {unit}.", column=name, unit=unit))
        mark = decimal_mark(numerals, cells, conventions, marks, precedent.decimal, notes)
        values = numerals.read_with(mark)
        if name in precedent.sizes:
            check_unit(values, numerals, cells, unit, precedent)
        table[name] = values.reindex(cells.index)
    decimal = conventions.decimal or (min(marks) if len(marks) == 1 else precedent.decimal)
    return Interpretation(pd.DataFrame(table).reset_index(drop=True), decimal, units, notes, warnings)


def _quantities(
    cells: pd.Series, is_first: bool, precedent: Precedent, notes: list[Message], warnings: list[Message]
) -> Numerals | None:
    """Do as `_numerals` does, but keep codes as text. New rows follow the training table."""
    if cells.name in precedent.labels:
        return None
    misfits: list[Message] = []
    numerals = _numerals(cells, misfits)
    if (
        numerals
        and cells.name not in precedent.numbers
        and (why := reason_for_text(cells, numerals, is_first))
    ):
        notes.append(why)
        return None
    warnings += misfits
    return numerals


def _numerals(cells: pd.Series, warnings: list[Message]) -> Numerals | None:
    """Return the numbers of a column of numbers, or None for a column of labels."""
    if plain := plain_numerals(cells):
        return plain
    present = cells[~cells.str.lower().isin(MISSING_AMONG_NUMBERS)]
    if plain := plain_numerals(present):
        return plain if len(present) or cells.str.lower().isin(MISSING).all() else None
    if 2 * present.str.contains(f"[0-9０-９]|{ACCOUNTING_ZERO}").sum() <= len(present):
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
