"""What each column of a table is: a number, a category, an identifier, a date or free text."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from core.data.reading.labels import as_labels, name_key
from core.data.reading.layout import unnamed
from core.data.reading.names import LIKELY_IDENTIFIER, MEASURE, SURE_IDENTIFIER, name_words
from core.messages import N_, InputError
from core.preparation.scaling import ROUNDING

NUMBER = N_("number")
CATEGORY = N_("category")
IDENTIFIER = N_("identifier")
FREE_TEXT = N_("free text")
DATE = N_("date")
CONSTANT = N_("constant")
EMPTY = N_("empty")

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
TIME = r"\d{1,2}:\d\d.{0,20}"
DATE_TEXT = (
    rf"(?:\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}|(?:19|20)\d\d[-/]\d\d|\d{{4}}年\d{{1,2}}月(?:\d{{1,2}}日)?"
    rf"|\d{{1,2}}[ -]{MONTH}[ -]\d{{2,4}}|{MONTH}[ -](?:\d{{1,2}},? )?\d{{2,4}})(?:[ t]{TIME})?|{TIME}"
)


@dataclass(frozen=True)
class ColumnInfo:
    name: str
    kind: str
    missing: int
    distinct: int


@dataclass(frozen=True)
class TableChoices:
    """What to predict from what, and whether rows with a missing feature are dropped or filled.

    `kinds` and `references` go by a feature's name, and may be given as dicts.
    """

    target: str
    features: tuple[str, ...]
    task: Literal["classification", "regression"]
    missing: Literal["drop", "fill"]
    positive: str | None = None  # of two classes; by default the last by spelling
    kinds: tuple[tuple[str, str], ...] = ()  # "category" or "number", in place of what the cells suggest
    references: tuple[tuple[str, str], ...] = ()  # a category's level, in place of its commonest

    def __post_init__(self) -> None:
        for name in ("kinds", "references"):
            object.__setattr__(self, name, tuple(sorted(dict(getattr(self, name)).items())))
        if not all(kind in (NUMBER, CATEGORY) for _column, kind in self.kinds):
            raise InputError("A column can be made a “category” or a “number”.")
        object.__setattr__(self, "features", tuple(self.features))  # widgets give lists, which do not hash
        if self.task not in ("classification", "regression"):
            raise InputError("The task must be “classification” or “regression”.")
        if self.missing not in ("drop", "fill"):
            raise InputError("The choice for missing values must be “drop” or “fill”.")


def is_numeric(column: pd.Series) -> bool:
    return pd.api.types.is_any_real_numeric_dtype(column)


@np.errstate(over="ignore")
def cleaned(column: pd.Series) -> pd.Series:
    """Return finite numbers or labels, with NaN for the rest.

    A table need not have come from `read_table`.
    """
    column = column.infer_objects()
    if not is_numeric(column):
        return as_labels(column)
    numbers = column.to_numpy(float, na_value=np.nan, copy=True)
    is_given = np.isfinite(numbers)
    numbers[~is_given], given = np.nan, numbers[is_given]
    # Shares that add up to 1 differ only by rounding, which centring and powers would turn into a feature.
    if len(given) and 0 < np.ptp(given) <= ROUNDING * abs(given.max()) and column.dtype.kind == "f":
        numbers[is_given] = np.median(given)
    return pd.Series(numbers, column.index, name=column.name, copy=False)


def find_column(table: pd.DataFrame, name: str) -> pd.Series:
    """Return the column of that name, or else the one whose name differs only in case and spaces."""
    names = table.columns.tolist()
    matches = [j for j, other in enumerate(names) if str(other) == name]
    matches = matches or [j for j, other in enumerate(names) if name_key(other) == name_key(name)]
    if not matches:
        raise InputError("The table has no column “{column}”.", column=name)
    if len(matches) > 1:
        raise InputError("The table has several columns named “{column}”. Rename them.", column=name)
    return table.iloc[:, matches[0]]


def describe_columns(table: pd.DataFrame) -> tuple[ColumnInfo, ...]:
    infos = []
    for position, (name, column) in enumerate(table.items()):
        values = cleaned(column).dropna()
        distinct = values.nunique()
        kind = _kind(values, distinct, position, table.columns)
        infos.append(ColumnInfo(str(name), kind, len(column) - len(values), distinct))
    return tuple(infos)


def _kind(values: pd.Series, distinct: int, position: int, all_names: pd.Index) -> str:
    if distinct <= 1:
        return CONSTANT if distinct else EMPTY
    is_whole = not is_numeric(values) or (values == values.round()).all()
    if is_whole and re.fullmatch(SURE_IDENTIFIER, name_words(values.name)):
        return IDENTIFIER
    mostly_distinct = distinct > 0.8 * len(values)
    if is_numeric(values):
        return (
            IDENTIFIER if is_whole and mostly_distinct and _is_serial(values, position, all_names) else NUMBER
        )
    sample = values.iloc[:1000]
    if sample.str.lower().str.fullmatch(DATE_TEXT).mean() > 0.9:
        return DATE
    if (mostly_distinct and distinct > 4) or (distinct > 20 and distinct > len(values) / 2):
        is_prose = sample.str.count(" ").mean() >= 2 or sample.str.count("[一-鿿]").mean() >= 6
        return FREE_TEXT if is_prose else IDENTIFIER
    return FREE_TEXT if distinct > 20 and sample.str.len().mean() > 40 else CATEGORY


def _is_serial(values: pd.Series, position: int, all_names: pd.Index) -> bool:
    """Return whether whole numbers that hardly repeat name their rows, rather than measure them."""
    name = name_words(values.name)
    if re.fullmatch(LIKELY_IDENTIFIER, name) or values.name in ("#", ""):
        return True
    if position > 0 or re.fullmatch(MEASURE, name):
        return False
    counts_rows = values.iloc[0] in (0, 1) and (values.diff().iloc[1:] == 1).all()
    if name != unnamed(0):
        return bool(counts_rows and len(values) >= 20)
    if counts_rows or unnamed(1) not in all_names:  # the only column without a name is an index
        return True
    # Without any names, long codes are told from amounts by not being round.
    return bool(len(values) >= 20 and values.median() >= 100_000 and (values % 10 == 0).mean() < 0.3)


def levels_of(column: pd.Series) -> list[str]:
    """Return a column's distinct labels in order: numbers by their size, and text whatever its case."""
    values = cleaned(column).dropna().drop_duplicates().sort_values()
    return as_labels(
        values if is_numeric(values) else values.sort_values(key=_folded, kind="stable")
    ).tolist()


def _folded(text: pd.Series) -> pd.Series:
    return text.str.casefold()
