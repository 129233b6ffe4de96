"""From an Excel workbook to the cells of one of its sheets."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO
from xml.etree.ElementTree import ParseError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from core.data.reading import limits
from core.data.reading.formats import Formats, column_number, pieces, read_formats
from core.data.reading.grid import SPARE_ROWS, Grid, in_blocks, make_grid
from core.data.reading.numerals import as_written, unambiguous
from core.messages import InputError, Message

ZIP_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"

Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and the last cell, as row and column from 0


@dataclass(frozen=True, eq=False)
class Sheet:
    """What there is to know of a sheet besides its cells."""

    name: str
    all_names: tuple[str, ...]
    merges: list[Merge]
    hidden_lines: list[int]  # counting from 1
    hidden_columns: list[int]  # of those that hold something, counting from 1

    def warnings(self, lines: Sequence[int]) -> Iterator[Message]:
        """Tell of the merged and hidden cells among the rows of data, which are on these lines."""
        if merged := [top + 1 for (top, _left), _end in self.merges if lines[0] <= top + 1 <= lines[-1]]:
            yield Message(
                "A merged cell gives its value to each of its rows, in its first column only: "
                "{count:,} in all, such as on line {line}.",
                count=len(merged),
                line=min(merged),
            )
        if hidden := self.hidden_lines and set(self.hidden_lines).intersection(lines):
            yield Message(
                "Hidden and filtered-out rows are read too: {count:,} in all, such as line {line}.",
                count=len(hidden),
                line=int(min(hidden)),
            )
        if self.hidden_columns:
            yield Message(
                "Hidden columns are read too: {count:,} in all, such as column {column}.",
                count=len(self.hidden_columns),
                column=_column_letters(self.hidden_columns[0]),
            )


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP_SIGNATURE, XLS_SIGNATURE))


def split_workbook(content: bytes, sheet: str | int | None) -> tuple[Grid, Sheet]:
    """Return a sheet's cells, and the rest that is known of it. The default is the first with a table."""
    has_merges = b"opendocument" not in content[:100]  # calamine cannot list those of an .ods file
    try:
        if content.startswith(ZIP_SIGNATURE):
            _check_size(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            sheets = [each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            names = tuple(each.name for each in sheets)
            visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
            candidates = visible if sheet is None else [_sheet_name(sheet, names)]
            loaded = (workbook.get_sheet_by_name(name, load_merged_cells=has_merges) for name in candidates)
            tables = (each for each in loaded if len(candidates) == 1 or min(each.height, each.width) > 1)
            chosen = next(tables, None) or workbook.get_sheet_by_name(names[0], load_merged_cells=has_merges)
            merges = chosen.merged_cell_ranges if has_merges else []
            formats = _formats(content, chosen.name)
            grid = _cells(chosen, merges, formats)
            lines = [row + 1 for row in formats.hidden_rows]
            return grid, Sheet(chosen.name, names, merges, lines, _hidden_columns(chosen, grid, formats))
    except PasswordError:
        raise InputError("The workbook is protected by a password. Save a copy without one.") from None
    except CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, IndexError, ParseError:
        raise InputError(
            "The file is damaged, or is not an Excel workbook. Save it again, or as CSV."
        ) from None


def _check_size(content: bytes) -> None:
    """Refuse a sheet that spans too many cells.

    A sheet is loaded as a full rectangle, so one far cell in a small file can exhaust the memory.
    """
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if re.search(r"worksheets/[^/]+\.xml$", name):
                with archive.open(name) as xml:
                    _check_span(xml)


def _check_span(xml: IO[bytes]) -> None:
    n_rows = n_columns = 0
    for piece in pieces(xml):
        # A tag that closes itself is a cell without a value.
        if cells := re.findall(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>', piece):
            n_rows = max(n_rows, *map(int, {row for _, row in cells}))
            n_columns = max(n_columns, *map(column_number, {letters for letters, _ in cells}))
            limits.check_cells(0, n_rows * n_columns)


def _formats(content: bytes, sheet: str) -> Formats:
    if not content.startswith(ZIP_SIGNATURE):
        return Formats()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return read_formats(archive, sheet)


def _hidden_columns(sheet: CalamineSheet, grid: Grid, formats: Formats) -> list[int]:
    first = sheet.start[1] if sheet.start else 0
    hidden = (j for j in range(sheet.width) if first + j in formats.hidden_columns)
    return [first + j + 1 for j in hidden if (grid.column(j) != "").any()]


def _column_letters(number: int) -> str:
    rest, last = divmod(number - 1, 26)
    return (_column_letters(rest) if rest else "") + chr(ord("A") + last)


def _sheet_name(sheet: str | int, names: tuple[str, ...]) -> str:
    if sheet in names:
        return str(sheet)
    if isinstance(sheet, int) and 0 <= sheet < len(names):
        return names[sheet]
    raise InputError(
        "The workbook has no sheet “{sheet}”. It has: {names}.", sheet=sheet, names=", ".join(names)
    )


def _cells(sheet: CalamineSheet, merges: list[Merge], formats: Formats) -> Grid:
    if sheet.start is None:
        return make_grid([])
    limits.check_rows(sheet.height, SPARE_ROWS)
    return make_grid(in_blocks(_rows(sheet, sheet.start[1], merges, formats)))


def _rows(
    sheet: CalamineSheet, first_column: int, merges: list[Merge], formats: Formats
) -> Iterator[tuple[int, list[str]]]:
    """Return the text of each row of a sheet.

    A merged cell holds for each of its rows. It is not spread across, where it is usually a title.
    """
    opening: dict[int, dict[int, int]] = {}
    for (top, left), (bottom, _right) in merges:
        if 0 <= left - first_column < sheet.width:
            opening.setdefault(top, {})[left - first_column] = bottom
    held: dict[int, tuple[str, int]] = {}  # by column, a value and the last row that it covers
    for index, cells in enumerate(sheet.iter_rows()):
        for column, code in formats.shown.get(index, {}).items():
            if 0 <= (j := column - first_column) < len(cells) and isinstance(number := cells[j], float):
                cells[j] = _as_shown(number, code)
        row = list(map(_text, cells))
        held |= {column: (row[column], bottom) for column, bottom in opening.get(index, {}).items()}
        for column, (value, bottom) in held.items() if any(row) else ():
            if index <= bottom:
                row[column] = value
        yield index + 1, row


def _as_shown(number: float, code: str) -> str:
    if code == "%":  # Excel keeps 15 digits, and 100 × 0.07 has an error in the 16th.
        return unambiguous(f"{100 * number:.15g}") + "%"
    return as_written(number).zfill(len(code) if number.is_integer() else 0)


def _text(cell: object) -> str:
    """Return the cell as it would be typed, so that sheets and text files are read by the same rules."""
    return as_written(cell) if isinstance(cell, float) else str(cell)
