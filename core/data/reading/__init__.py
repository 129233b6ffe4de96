"""Read a table as people save it: bytes -> cells of text -> layout -> numbers and labels."""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import pandas as pd

from core.data.reading import limits
from core.data.reading.cells import Interpretation, interpret
from core.data.reading.conventions import Conventions, Precedent
from core.data.reading.decoding import ENCODINGS, decode
from core.data.reading.delimited import split_text
from core.data.reading.grid import Grid
from core.data.reading.layout import Layout, find_layout, totals_warning
from core.data.reading.totals import count_totals
from core.data.reading.workbook import is_workbook, split_workbook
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
    is_decimal_known: bool  # False if no number shows the mark, and `decimal` is only the default
    doubtful_words: tuple[str, ...]  # words that depend on the encoding, if that is an unsure guess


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
    keep_case: bool | None = None,
) -> Reading:
    """Read delimited text or an Excel workbook. A keyword left at None is worked out from the content."""
    _check_layout(header, skip_rows)

    def arrange(grid: Grid, separator: str | None) -> tuple[Layout, Precedent]:
        return find_layout(grid, header, skip_rows, separator), Precedent()

    conventions = Conventions(separator, decimal, keep_na, keep_case)
    return read_arranged(path_or_file, arrange, conventions, sheet, encoding)


def read_arranged(
    source: Source,
    arrange: Callable[[Grid, str | None], tuple[Layout, Precedent]],
    conventions: Conventions,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Reading:
    """Read a file whose layout the caller decides.

    `arrange` finds the columns among the cells, given the separator, and says what is known of them.
    """
    _check_marks(conventions.separator, conventions.decimal, encoding)
    content = _content(source)
    worksheet, separator = None, None
    words: tuple[str, ...] = ()
    if isinstance(content, bytes) and is_workbook(content):
        (grid, worksheet), encoding = split_workbook(content, sheet), None
    else:
        content, encoding, words = (
            decode(content, encoding) if isinstance(content, bytes) else (content, None, ())
        )
        grid, separator = split_text(content, conventions.separator)
    del content  # each stage holds another copy of the file
    layout, precedent = arrange(grid, separator)
    del grid
    layout, cells = _without_totals(layout, replace(conventions, separator=separator), precedent)
    doubts = [*layout.warnings, *(worksheet.warnings(layout.columns[0].index) if worksheet else ())]
    doubts += cells.warnings
    if words:
        doubts.insert(
            0,
            Message(
                "The encoding is a guess: {encoding}. If these words look wrong, choose another: {words}.",
                encoding=encoding,
                words=" / ".join(words),
            ),
        )
    return Reading(
        table=cells.table,
        encoding=encoding,
        separator=separator,
        decimal=cells.decimal or ".",
        header=layout.header,
        skip_rows=layout.skip_rows,
        sheet=worksheet.name if worksheet else None,
        sheet_names=worksheet.all_names if worksheet else (),
        units=cells.units,
        notes=(*doubts, *layout.notes, *cells.notes),
        warnings=tuple(doubts),
        is_decimal_known=cells.decimal is not None,
        doubtful_words=words,
    )


def _without_totals(
    layout: Layout, conventions: Conventions, precedent: Precedent
) -> tuple[Layout, Interpretation]:
    """Read the table again without its rows of totals, which show only once the numbers are read."""
    cells = interpret(layout.columns, conventions, precedent)
    if not (count := count_totals(layout.columns, cells.table)):
        return layout, cells
    line, row = int(layout.columns[0].index[-count]), [column.iloc[-count] for column in layout.columns]
    columns = [column.iloc[:-count] for column in layout.columns]
    layout = replace(layout, columns=columns, warnings=[*layout.warnings, totals_warning(line, row)])
    return layout, interpret(columns, conventions, precedent)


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
    keep_case: bool | None = None,
) -> pd.DataFrame:
    """Read a CSV or Excel file into a DataFrame, as `read` does. Its warnings become Python warnings."""
    reading = read(
        path_or_file,
        separator=separator,
        decimal=decimal,
        header=header,
        skip_rows=skip_rows,
        sheet=sheet,
        encoding=encoding,
        keep_na=keep_na,
        keep_case=keep_case,
    )
    for warning in reading.warnings:
        warnings.warn(warning, stacklevel=2)
    return reading.table


def _check_layout(header: bool | None, skip_rows: int | None) -> None:
    if header is not None and not isinstance(header, bool):
        raise InputError("header must be True or False. Use skip_rows to say where the table starts.")
    if skip_rows is not None and skip_rows < 0:
        raise InputError("The number of rows to skip cannot be negative.")


def _check_marks(separator: str | None, decimal: str | None, encoding: str | None) -> None:
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise InputError("The separator must be one character, other than a quotation mark or a line end.")
    if decimal not in (None, ".", ","):
        raise InputError("The decimal mark must be a point or a comma.")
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
