"""Units that are written beside numbers, such as 39.1 kg or 12%."""

import re

import pandas as pd

from core.data.reading.conventions import Precedent
from core.data.reading.labels import MISSING_AMONG_NUMBERS
from core.data.reading.numerals import UNIT, Numerals, find_numerals
from core.messages import N_, InputError


def check_unit(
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


def without_measure(cells: pd.Series, usual: str | None) -> tuple[pd.Series, str]:
    """Strip a unit such as kg from a column, if every cell has the same one, and return that unit too.

    1A, 2A and 3A stay labels.
    """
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
