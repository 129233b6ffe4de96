"""From columns of text to columns of numbers or labels."""

import re
from dataclasses import dataclass, field

import pandas as pd

from core.data.labels import (
    LOOKALIKES,
    MISSING,
    MISSING_AMONG_NUMBERS,
    as_labels,
    case_variants,
    is_code,
    is_genotype,
)
from core.data.numerals import ACCOUNTING_ZERO, UNIT, Numerals, common_unit, find_numerals, plain_numerals
from core.messages import N_, InputError, Message

FREQUENT = 0.05  # of a column's cells


class AmbiguousNumber(InputError):
    """A number such as 1,234 that nothing settles."""


@dataclass(frozen=True)
class Conventions:
    """How the cells are written, as far as the user or the file has said."""

    separator: str | None = None
    decimal: str | None = None
    keep_na: bool | None = None
    keep_case: bool | None = None


@dataclass(frozen=True)
class Precedent:
    """What the training table has settled for new rows."""

    decimal: str | None = None
    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # of each text column
    units: dict[str, str] = field(default_factory=dict)  # of each number column whose unit, or "", is known
    sizes: dict[str, float] = field(default_factory=dict)  # the median magnitude of each number column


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
        (c, "") if c.name in precedent.labels else _without_measure(c, precedent.units.get(str(c.name)))
        for c in columns
    ]
    found = [None if c.name in precedent.labels else _quantities(c, notes, warnings) for c, _unit in measured]
    marks = frozenset().union(*(numerals.marks for numerals in found if numerals))
    table, units = {}, {}
    for cells, numerals, (_bare, measure) in zip(columns, found, measured, strict=True):
        name = str(cells.name)
        if numerals is None:
            known = precedent.labels.get(name, ())
            keep_na = any(label in LOOKALIKES for label in known) if known else conventions.keep_na
            cells = _settle_lookalikes(cells, keep_na, notes, warnings)
            table[name] = _labels(cells, known, True if known else conventions.keep_case, notes, warnings)
            continue
        if unit := measure or common_unit(numerals, cells, precedent.units.get(name)):
            units[name] = unit
            notes.append(Message("The numbers of “{column}” are in {unit}.", column=name, unit=unit))
        mark = _decimal_mark(numerals, cells, conventions, marks, precedent.decimal, notes)
        values = numerals.read_with(mark)
        if name in precedent.sizes:
            _check_unit(values, numerals, cells, unit, precedent)
        table[name] = values.reindex(cells.index)
    decimal = conventions.decimal or (min(marks) if len(marks) == 1 else precedent.decimal)
    return Interpretation(pd.DataFrame(table).reset_index(drop=True), decimal, units, notes, warnings)


def _check_unit(
    values: pd.Series, numerals: Numerals, cells: pd.Series, unit: str, trained: Precedent
) -> None:
    """Refuse new rows in another unit, and shares that may be a hundred times too large or too small."""
    name = str(cells.name)
    usual, are_small = trained.units.get(name), trained.sizes[name] < 1
    if unit and usual and unit != usual:
        line = int(cells.str.normalize("NFKC").str.contains(unit, regex=False).idxmax())
        raise InputError(
            "Line {line}, column “{column}”: “{value}” is in {unit} here, but in {usual} in the training "
            "table. Convert it.",
            line=line,
            value=cells[line],
            column=name,
            unit=unit,
            usual=usual,
        )
    if usual == "%" and not are_small:
        suspects = values[(numerals.units.reindex(values.index) != "%") & (values != 0)]
        is_doubtful, factor = suspects.abs().max() < 1, 100.0
        question = N_(
            "Line {line}, column “{column}”: “{value}” could be {number:g}% or {share:g}%. "
            "Write it with a percent sign, as the training table does."
        )
    else:
        suspects = values[values != 0]
        is_doubtful, factor = usual == "" and unit == "%" and are_small, 0.01
        question = N_(
            "Line {line}, column “{column}”: “{value}” could be {number:g} or {share:g}. "
            "Write it without a percent sign, as the training table does."
        )
    if is_doubtful and len(suspects):
        line, number = int(suspects.index[0]), float(suspects.iloc[0])
        raise InputError(
            question, line=line, column=name, value=cells[line], number=number, share=factor * number
        )


def _without_measure(cells: pd.Series, usual: str | None) -> tuple[pd.Series, str]:
    """39.1 kg as 39.1, and its unit, if every cell has the same one. 1A, 2A and 3A stay labels."""
    if usual and not re.fullmatch(UNIT, usual) and cells.str.endswith(usual).any():
        return cells.str.replace(rf"([0-9]) ?{re.escape(usual)}$", r"\1", regex=True), usual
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


def _settle_lookalikes(
    cells: pd.Series, keep: bool | None, notes: list[Message], warnings: list[Message]
) -> pd.Series:
    """Empty the cells such as NA, unless they are written like the labels around them."""
    suspects = cells.isin(LOOKALIKES)
    if keep is None and suspects.any():
        value = cells[suspects].mode()[0]
        others = as_labels(cells[~suspects], keep_case=False).dropna().drop_duplicates()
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


def _labels(
    cells: pd.Series,
    known: tuple[str, ...],
    keep_case: bool | None,
    notes: list[Message],
    warnings: list[Message],
) -> pd.Series:
    labels = as_labels(cells, known, keep_case=bool(keep_case))
    is_merged = labels.nunique() < cells[labels.notna()].nunique()
    if is_merged and keep_case is None:
        apart = as_labels(cells)
        variants = case_variants(apart.dropna().unique())
        # One word in two cases shows that the column was typed without care for case.
        if variants and all(map(is_code, variants)):
            about = {"column": cells.name, "labels": " / ".join(next(iter(variants.values()))[:4])}
            has_hybrid = any(
                is_genotype(key) and not (label.isupper() or label.islower())
                for key, group in variants.items()
                for label in group
            )
            if has_hybrid or labels.nunique() == 1:
                notes.append(
                    Message("Labels of “{column}” that differ in case are kept apart: {labels}.", **about)
                )
                return apart
            warnings.append(
                Message(
                    "{labels} in “{column}” count as one label. If case matters, correct the reading.",
                    **about,
                )
            )
            return labels
    if is_merged:
        notes.append(
            Message(
                "Labels of “{column}” that are spellings of the same word were merged.", column=cells.name
            )
            if keep_case
            else Message(
                "Labels of “{column}” that differ only in case, spaces or a full stop were merged.",
                column=cells.name,
            )
        )
    return labels


def _decimal_mark(
    numerals: Numerals,
    cells: pd.Series,
    conventions: Conventions,
    table_marks: frozenset[str],
    trained: str | None,
    notes: list[Message],
) -> str:
    """What settles a 1,234: its own column, the user's choice, the other columns, or the training table."""
    if numerals.doubtful.empty:
        return "."
    if len(numerals.marks) == 1:
        return min(numerals.marks)
    if conventions.decimal:
        return conventions.decimal
    commas = numerals.doubtful[numerals.doubtful.str.contains(",", regex=False)]
    line = int((numerals.doubtful if commas.empty else commas).index[0])
    where = {"line": line, "column": cells.name, "value": cells[line]}
    has_only_points = commas.empty and not numerals.marks
    # Semicolons are the habit of countries where 1.234 is over a thousand, and cells that are copied from a
    # spreadsheet keep their thousands separators.
    is_point_usual = conventions.separator == "," or not (table_marks or conventions.separator in (";", "\t"))
    if len(table_marks) == 1:
        mark, source = min(table_marks), Message("the other columns")
    elif trained:
        mark, source = trained, Message("the training table")
    elif has_only_points and is_point_usual and not numerals.look_grouped:
        return "."
    else:
        raise AmbiguousNumber(
            Message(
                "Line {line}, column “{column}”: “{value}” could have a decimal mark or a thousands "
                "separator. Choose the decimal mark.",
                **where,
            )
        )
    if mark == "," or not has_only_points or numerals.look_grouped:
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
