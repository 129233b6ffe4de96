"""From columns of text to columns of numbers or labels."""

import re
from dataclasses import dataclass, field

import pandas as pd

from core.data.labels import LOOKALIKES, MISSING, MISSING_AMONG_NUMBERS, as_labels
from core.data.numerals import Numerals, common_unit, find_numerals, plain_numerals
from core.messages import InputError, Message

FREQUENT = 0.05  # of a column's cells


@dataclass(frozen=True)
class Precedent:
    """What the training table has settled for new rows."""

    decimal: str | None = None
    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # of each text column


def interpret(
    columns: list[pd.Series],
    decimal: str | None,
    separator: str | None,
    keep_na: bool | None,
    precedent: Precedent,
) -> tuple[pd.DataFrame, str, dict[str, str], list[Message], list[Message]]:
    """The table, its decimal mark and units, notes on what was done, and warnings about cells."""
    notes: list[Message] = []
    warnings: list[Message] = []
    measured = [(c, "") if c.name in precedent.labels else _without_measure(c) for c in columns]
    columns, measures = [cells for cells, _unit in measured], [unit for _cells, unit in measured]
    found = [None if c.name in precedent.labels else _quantities(c, notes, warnings) for c in columns]
    marks = frozenset().union(*(numerals.marks for numerals in found if numerals))
    table, units = {}, {}
    for cells, numerals, measure in zip(columns, found, measures, strict=True):
        name = str(cells.name)
        if numerals is None:
            known = precedent.labels.get(name, ())
            keeps = any(label in LOOKALIKES for label in known) if known else keep_na
            table[name] = _labels(_settle_lookalikes(cells, keeps, notes, warnings), known, notes)
            continue
        if unit := measure or common_unit(numerals, cells):
            units[name] = unit
            notes.append(Message("The numbers of “{column}” are in {unit}.", column=name, unit=unit))
        mark = _decimal_mark(numerals, cells, decimal, marks, separator, precedent.decimal, notes)
        table[name] = numerals.read_with(mark).reindex(cells.index)
    decimal = decimal or (min(marks) if len(marks) == 1 else precedent.decimal or ".")
    return pd.DataFrame(table).reset_index(drop=True), decimal, units, notes, warnings


def _without_measure(cells: pd.Series) -> tuple[pd.Series, str]:
    """39.1 kg as 39.1, and its unit, if every cell has the same one. 1A, 2A and 3A stay labels."""
    first = next((cell for cell in cells.iloc[:100] if cell.lower() not in MISSING_AMONG_NUMBERS), "")
    if not (match := re.fullmatch(r"([-+0-9.,]*[0-9])( ?)([^\W\d_]{1,8}|°[CF]?)", first)):
        return cells, ""
    present = cells[~cells.str.lower().isin(MISSING_AMONG_NUMBERS)]
    bare = cells.str.removesuffix(match[3]).str.strip()
    is_measure = present.str.endswith(match[3]).all() and (match[2] or present.nunique() > 10)
    if is_measure and len(find_numerals(bare[present.index]).values) == len(present):
        return cells.mask(cells.index.isin(present.index), bare), match[3]
    return cells, ""


def _quantities(cells: pd.Series, notes: list[Message], warnings: list[Message]) -> Numerals | None:
    """As `_numerals`, but long codes stay text: past 2⁵³, whole numbers that differ can be the same float."""
    misfits: list[Message] = []
    numerals = _numerals(cells, misfits)
    is_huge = numerals and numerals.values.abs().max() >= 2**53
    if numerals and is_huge and cells[numerals.values.index].str.fullmatch("[+-]?[0-9]+").all():
        notes.append(
            Message(
                "“{column}” is read as text, so that its long numbers keep every digit.", column=cells.name
            )
        )
        return None
    warnings += misfits
    return numerals


def _numerals(cells: pd.Series, warnings: list[Message]) -> Numerals | None:
    """The numbers of a column of numbers, or None for a column of labels."""
    if plain := plain_numerals(cells):
        return plain
    present = cells[~cells.str.lower().isin(MISSING_AMONG_NUMBERS)]
    if plain := plain_numerals(present):
        return plain if len(present) or cells.str.lower().isin(MISSING).all() else None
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


def _settle_lookalikes(
    cells: pd.Series, keep: bool | None, notes: list[Message], warnings: list[Message]
) -> pd.Series:
    """Empty the cells such as NA, unless they are written like the labels around them."""
    suspects = cells.isin(LOOKALIKES)
    if keep is None and suspects.any():
        value = cells[suspects].mode()[0]
        others = as_labels(cells[~suspects]).dropna().drop_duplicates()
        is_frequent = suspects.mean() >= FREQUENT
        if value.isupper():  # beside EU and APAC, but not beside M and F, or YES and NO
            is_plain = is_frequent and others.str.fullmatch("[A-Z]{2,5}").all()
        else:  # beside K and Ca, or Ann and Bob
            is_plain = value.istitle() and others.str.istitle().all()
        keep = bool(is_plain and len(others) and not others.str.lower().isin(("yes", "true")).any())
        about = {"column": cells.name, "value": value, "count": int(suspects.sum())}
        if keep:
            notes.append(Message("“{value}” in “{column}” is read as a label, not as missing.", **about))
        elif is_frequent:
            warnings.append(
                Message(
                    "“{value}” in “{column}” counts as missing: {count:,} in all. "
                    "If it is a label, correct the reading to keep it.",
                    **about,
                )
            )
    return cells if keep else cells.mask(suspects, "")


def _labels(cells: pd.Series, known: tuple[str, ...], notes: list[Message]) -> pd.Series:
    labels = as_labels(cells, known)
    if labels.nunique() < cells[labels.notna()].nunique():
        notes.append(
            Message(
                "Labels of “{column}” that differ only in case, spaces or a full stop were merged.",
                column=cells.name,
            )
        )
    return labels


def _decimal_mark(
    numerals: Numerals,
    cells: pd.Series,
    chosen: str | None,
    table_marks: frozenset[str],
    separator: str | None,
    trained: str | None,
    notes: list[Message],
) -> str:
    """What settles a 1,234: its own column, the user's choice, the other columns, or the training table."""
    if numerals.doubtful.empty:
        return "."
    if len(numerals.marks) == 1:
        return min(numerals.marks)
    if chosen:
        return chosen
    commas = numerals.doubtful[numerals.doubtful.str.contains(",", regex=False)]
    # Semicolons are the habit of countries where 1.234 is over a thousand.
    points_are_usual = separator == "," or table_marks == {"."} or not (table_marks or separator == ";")
    if trained and len(table_marks) != 1:
        points_are_usual = trained == "."
    if commas.empty and points_are_usual and not numerals.marks:
        return "."
    line = int((numerals.doubtful if commas.empty else commas).index[0])
    where = {"line": line, "column": cells.name, "value": cells[line]}
    if len(table_marks) == 1:
        mark, source = min(table_marks), Message("the other columns")
    elif trained:
        mark, source = trained, Message("the training table")
    else:
        raise InputError(
            "Line {line}, column “{column}”: “{value}” could have a decimal mark or a thousands separator. "
            "Choose the decimal mark.",
            **where,
        )
    notes.append(
        Message(
            "Line {line}, column “{column}”: “{value}” is read as {number:g}, "
            "going by the decimal mark of {source}.",
            number=float(numerals.read_with(mark)[line]),
            source=source,
            **where,
        )
    )
    return mark
