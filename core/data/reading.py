"""Read a table as people save it: bytes -> cells of text -> layout -> numbers and labels."""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import pandas as pd

from core.data import limits
from core.data.cells import Precedent, interpret
from core.data.delimited import ENCODINGS, decode, split_text
from core.data.grid import Grid
from core.data.layout import Layout, find_layout
from core.data.workbook import Merge, is_workbook, merge_warnings, split_workbook
from core.messages import InputError, Message

Source = str | os.PathLike[str] | IO[bytes] | IO[str]


@dataclass(frozen=True, eq=False)
class Reading:
    """A table and how it was understood. To correct that, call `read` with the keyword of the same name."""

    table: pd.DataFrame
    encoding: str | None  # None for a workbook and for pasted text
    separator: str | None  # None for a workbook; " " is any run of blanks
    decimal: str
    header: bool
    skip_rows: int  # lines above the table
    sheet: str | None
    sheet_names: tuple[str, ...]
    units: dict[str, str]  # the percent or currency sign of the columns that have one
    notes: tuple[Message, ...]  # everything worth telling, with the warnings first
    warnings: tuple[Message, ...]  # the notes about cells or rows that did not fit the table


def read(
    path_or_file: Source,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    keep_na: bool | None = None,
) -> Reading:
    """Read delimited text or an Excel workbook. A keyword left at None is worked out from the content."""
    _check_options(separator, decimal, header, skip_rows, encoding)

    def arrange(grid: Grid, separator: str | None) -> tuple[Layout, Precedent]:
        return find_layout(grid, header, skip_rows, separator), Precedent()

    return read_arranged(path_or_file, arrange, separator, decimal, sheet, encoding, keep_na)


def read_arranged(
    source: Source,
    arrange: Callable[[Grid, str | None], tuple[Layout, Precedent]],
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    keep_na: bool | None = None,
) -> Reading:
    """`arrange` finds the columns among the cells, given the separator, and says what is known of them."""
    content = _content(source)
    merges: list[Merge] = []
    sheet_name: str | None = None
    sheet_names: tuple[str, ...] = ()
    if isinstance(content, bytes) and is_workbook(content):
        grid, merges, sheet_name, sheet_names = split_workbook(content, sheet)
        separator = encoding = None
    else:
        content, encoding = decode(content, encoding) if isinstance(content, bytes) else (content, None)
        grid, separator = split_text(content, separator)
    del content  # each stage holds another copy of the file
    layout, precedent = arrange(grid, separator)
    del grid
    table, decimal, units, notes, cell_warnings = interpret(
        layout.columns, decimal, separator, keep_na, precedent
    )
    lines = layout.columns[0].index
    all_warnings = (*layout.warnings, *merge_warnings(merges, lines[0], lines[-1]), *cell_warnings)
    return Reading(
        table=table,
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        header=layout.header,
        skip_rows=layout.skip_rows,
        sheet=sheet_name,
        sheet_names=sheet_names,
        units=units,
        notes=(*all_warnings, *layout.notes, *notes),
        warnings=all_warnings,
    )


def read_table(
    path_or_file: Source,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_rows: int | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    keep_na: bool | None = None,
) -> pd.DataFrame:
    """The table of `read`: every column, with numbers as numbers. Its warnings become Python warnings."""
    reading = read(
        path_or_file,
        separator=separator,
        decimal=decimal,
        header=header,
        skip_rows=skip_rows,
        sheet=sheet,
        encoding=encoding,
        keep_na=keep_na,
    )
    for warning in reading.warnings:
        warnings.warn(warning, stacklevel=2)
    return reading.table


def _check_options(
    separator: str | None,
    decimal: str | None,
    header: bool | None,
    skip_rows: int | None,
    encoding: str | None,
) -> None:
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError("The separator must be one character, other than a quotation mark or a line end.")
    if decimal not in (None, ".", ","):
        raise InputError("The decimal mark must be a point or a comma.")
    if header is not None and not isinstance(header, bool):
        raise InputError("header must be True or False. Use skip_rows to say where the table starts.")
    if skip_rows is not None and skip_rows < 0:
        raise InputError("The number of rows to skip cannot be negative.")
    if encoding is not None and encoding not in ENCODINGS:
        raise InputError("The encoding must be one of {encodings}.", encodings=" / ".join(ENCODINGS))


def _content(source: Source) -> bytes | str:
    if isinstance(source, str | os.PathLike):
        limits.check_file_size(Path(source).stat().st_size)
        return Path(source).read_bytes()
    if source.seekable():
        source.seek(0)  # an upload is read again after each correction
    content = source.read(limits.MAX_FILE_BYTES + 1)
    limits.check_file_size(len(content))
    return content
