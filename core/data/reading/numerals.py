"""Numbers as people write them: 1,234.5 and 1.234,5, $12, 12%, (12) and 12-."""

import re
import unicodedata
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from core.messages import InputError

UNIT = r"(?:US|R|HK|A|C)?\$|[%€£¥₹₩₽元]"
EXPONENT = r"(?:[eE][+-]?[0-9]+)?"
# Groups of two before the last three are the Indian way: 12,34,567.
WITH_POINT = (
    rf"[+-]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:,[0-9]{{2,3}})*,[0-9]{{3}})(?:\.[0-9]*)?|\.[0-9]+){EXPONENT}"
)
WITH_COMMA = rf"[+-]?(?:[0-9]+|[1-9][0-9]{{0,2}}(?:\.[0-9]{{3}})+)(?:,[0-9]+)?{EXPONENT}"
EITHER_WAY = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"
ACCOUNTING_ZERO = rf"^(?:(?:{UNIT}) *[-–]|[-–] *(?:{UNIT}))$"

# What is left of a number after these is a sign, digits, marks and an exponent.
REWRITES = (
    ("[−–‐]", "-"),
    (ACCOUNTING_ZERO, "0"),
    (rf"^([(+-]?) *(?:{UNIT}) *", r"\1"),
    (rf" *(?:{UNIT})(\)?)$", r"\1"),
    (r"^\(([0-9.,' ]+)\)$", r"-\1"),
    (r"^([0-9][0-9.,' ]*)-$", r"-\1"),
    (r"^([+-]?[0-9]{1,3})[ '’]([0-9]{3})(?:[ '’]([0-9]{3}))?(?:[ '’]([0-9]{3}))?\b", r"\1\2\3\4"),
)


def unambiguous(numeral: str) -> str:
    """Add a digit to a number that could be misread.

    A number that a program wrote is certain. A fourth decimal keeps 1.234 from being taken for 1234.
    """
    return numeral + "0" if numeral[-4:-3] == "." and "e" not in numeral else numeral


def as_written(number: float, decimal: str = ".") -> str:
    """Write a number so that it reads back the same."""
    return unambiguous(repr(number).removesuffix(".0")).replace(".", decimal)


def is_number(cell: str) -> bool:
    if re.fullmatch(WITH_POINT, cell):  # as nearly all are
        return True
    bare = unicodedata.normalize("NFKC", cell).strip()
    for pattern, replacement in REWRITES:
        bare = re.sub(pattern, replacement, bare)
    return bool(re.fullmatch(f"{WITH_POINT}|{WITH_COMMA}", bare))


@dataclass(frozen=True, eq=False)
class Numerals:
    """The cells of one column that are numbers, indexed by line."""

    values: pd.Series  # provisional for those in doubt
    doubtful: pd.Series  # the text of those like 1,234, which depend on the decimal mark
    marks: frozenset[str]  # the decimal marks that the others prove
    units: pd.Series  # the percent or currency sign of each, or ""; empty if the column is plain

    def read_with(self, decimal: str) -> pd.Series:
        if self.doubtful.empty:
            return self.values
        settled = _floats(_with_point(self.doubtful, decimal))
        return settled.reindex(self.values.index).fillna(self.values)

    @property
    def look_grouped(self) -> bool:
        """Whether the doubtful numbers look like thousands, as money, round sums or 1.022 beside 940 do."""
        sizes = self.values.abs()
        in_doubt = sizes.index.isin(self.doubtful.index)
        is_money = (~self.units.isin(("", "%"))).any()
        are_round = len(self.doubtful) > 2 and self.doubtful.str.endswith("0").all()
        return bool(is_money or are_round or sizes[~in_doubt].max() > max(10, sizes[in_doubt].median()))


def plain_numerals(cells: pd.Series) -> Numerals | None:
    """Parse a column quickly, in the usual case that every cell is a number as a program writes it."""
    if len(cells) and cells.iloc[0].endswith("%") and cells.str.endswith("%").all():
        plain = _plain_numerals(cells.str.slice(stop=-1))
        return plain and replace(plain, units=cells.str.slice(-1))
    return _plain_numerals(cells)


def _plain_numerals(cells: pd.Series) -> Numerals | None:
    first, nothing = cells.iloc[:100], cells.iloc[:0]
    mark = "," if first.str.contains(",", regex=False).any() else "."
    if mark == "," and cells.str.contains(".", regex=False).any():
        return None
    text = cells.str.replace(",", ".", regex=False) if mark == "," else cells
    try:
        _floats(text.iloc[:20])  # Arrow reads on after a failure, which is slow in a column of words
        values = _floats(text)
    except pa.ArrowInvalid:
        return None
    if not np.isfinite(values).all():
        return None
    for part in (first, cells):
        if (part.str.contains(mark, regex=False) & ~part.str.fullmatch(EITHER_WAY)).any():
            return Numerals(values, nothing, frozenset(mark), nothing)
    if cells.str.fullmatch("-?[0-9]{1,18}").all():
        return Numerals(cells.astype("int64[pyarrow]").astype("int64"), nothing, frozenset(), nothing)
    return Numerals(values, cells[cells.str.fullmatch(EITHER_WAY)], frozenset(), nothing)


def find_numerals(cells: pd.Series) -> Numerals:
    written = cells if cells.str.isascii().all() else cells.str.normalize("NFKC")
    bare, units = written, cells.iloc[:0]
    if written.str.contains("[^0-9.,-]|.-").any():
        for pattern, replacement in REWRITES:
            bare = bare.str.replace(pattern, replacement, regex=True)
        units = written.str.replace(r"[0-9.,'’ ()+−–‐eE-]", "", regex=True)
    point, comma = bare.str.fullmatch(WITH_POINT), bare.str.fullmatch(WITH_COMMA)
    only = {".": point & ~comma, ",": comma & ~point}
    text = _with_point(bare, ".").mask(only[","], _with_point(bare, ","))[point | comma]
    values = _floats(text)
    if text.str.fullmatch("[+-]?[0-9]{1,15}").all():
        values = values.astype("int64")
    values = values[np.isfinite(values)]
    marks = frozenset(mark for mark, proof in only.items() if proof.any())
    return Numerals(
        values, bare[bare.str.fullmatch(EITHER_WAY)], marks, units[units.index.isin(values.index)]
    )


def common_unit(numerals: Numerals, cells: pd.Series, usual: str | None) -> str:
    """Return the column's percent or currency sign, if any.

    A currency or the `usual` sign may be left out.
    """
    units = numerals.units
    signed = units[units != ""]
    if signed.empty:
        return ""
    unit = signed.iloc[0]
    is_needed = unit == "%" and usual != "%"
    others = units[(units != unit) & (numerals.values != 0)] if is_needed else signed[signed != unit]
    if not others.empty:
        raise InputError(
            "Column “{column}” mixes units: line {line} has “{value}”, and line {other_line} has “{other}”. "
            "Write them all in one unit.",
            column=cells.name,
            line=int(signed.index[0]),
            value=cells[signed.index[0]],
            other_line=int(others.index[0]),
            other=cells[others.index[0]],
        )
    return unit


def _with_point(bare: pd.Series, decimal: str) -> pd.Series:
    if decimal == ".":
        return bare.str.replace(",", "", regex=False)
    return bare.str.replace(".", "", regex=False).str.replace(",", ".", regex=False)


def _floats(text: pd.Series) -> pd.Series:
    return pd.Series(pa.array(text).cast(pa.float64()).to_numpy(zero_copy_only=False), index=text.index)
