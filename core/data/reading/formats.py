"""What calamine does not report of an .xlsx sheet: percentages, leading zeros, and what is hidden."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import IO
from xml.etree import ElementTree

BUILT_IN_PERCENT = {"9", "10"}  # the number formats 0% and 0.00%
LITERAL = r'"[^"]*"|\[[^\]]*\]|[\\_*].'  # In these parts of a format, a percent sign does not scale.
HIDDEN = rb'(?=[^>]* hidden="(?:1|true)")'


@dataclass(frozen=True)
class Formats:
    """Rows and columns count from 0."""

    # By row, the columns whose numbers are not shown as they are stored, each with "%" or a run of zeros.
    shown: dict[int, dict[int, str]] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)


def pieces(xml: IO[bytes]) -> Iterator[bytes]:
    """Yield a large file bit by bit. The pieces overlap, so that each tag is whole in one of them."""
    piece = b""
    while more := xml.read(2**20):
        piece = piece[-500:] + more
        yield piece


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def read_formats(archive: zipfile.ZipFile, sheet: str) -> Formats:
    """Read the formats of an .xlsx sheet.

    Other kinds of workbook give none. Parsing the sheet as XML would take longer than reading it.
    """
    formats = Formats()
    if not (path := _sheet_path(archive, sheet)):
        return formats
    styles = _telling_styles(archive)
    with archive.open(path) as xml:
        for piece in pieces(xml):
            for code, indices in styles.items():
                for row, columns in _cells_in_style(piece, indices):
                    formats.shown.setdefault(row, {}).update(dict.fromkeys(columns, code))
            if b' hidden="1"' in piece or b' hidden="true"' in piece:
                rows = re.findall(rb'<(?:\w+:)?row%b[^>]* r="(\d{1,9})"' % HIDDEN, piece)
                formats.hidden_rows.update(int(row) - 1 for row in rows)
                spans = rb'<(?:\w+:)?col%b(?=[^>]* min="(\d{1,5})")[^>]* max="(\d{1,5})"' % HIDDEN
                for first, last in re.findall(spans, piece):
                    formats.hidden_columns.update(range(int(first) - 1, int(last)))
    return formats


def _cells_in_style(piece: bytes, styles: list[str]) -> Iterator[tuple[int, list[int]]]:
    """Yield each row that has cells in one of these styles, with their columns."""
    place, style = rb' r="([A-Z]{1,3})(\d{1,9})"', rb' s="(?:%b)"' % "|".join(styles).encode()
    cells = re.findall(place + b"[^>]*?" + style, piece) or re.findall(style + b"[^>]*" + place, piece)
    columns = {letters: column_number(letters) - 1 for letters in set(map(itemgetter(0), cells))}
    for row, group in groupby(cells, itemgetter(1)):
        yield int(row) - 1, [columns[letters] for letters, _row in group]


def _elements(archive: zipfile.ZipFile, member: str, path: str) -> list[ElementTree.Element]:
    return ElementTree.fromstring(archive.read(member)).findall(path) if member in archive.namelist() else []


def _sheet_path(archive: zipfile.ZipFile, name: str) -> str | None:
    sheets = (
        each for each in _elements(archive, "xl/workbook.xml", "*/{*}sheet") if each.get("name") == name
    )
    ids = {value for sheet in sheets for key, value in sheet.items() if key.endswith("}id")}
    links = (each for each in _elements(archive, "xl/_rels/workbook.xml.rels", "*") if each.get("Id") in ids)
    paths = (posixpath.normpath(posixpath.join("/xl", link.get("Target", "")))[1:] for link in links)
    return next((path for path in paths if path in archive.namelist()), None)


def _telling_styles(archive: zipfile.ZipFile) -> dict[str, list[str]]:
    """Return the styles that show a percentage, under "%", and those that pad a number, under their zeros."""
    codes: dict[str | None, str] = dict.fromkeys(BUILT_IN_PERCENT, "%")
    for each in _elements(archive, "xl/styles.xml", "{*}numFmts/*"):
        code = each.get("formatCode", "")
        if "%" in re.sub(LITERAL, "", code):
            codes[each.get("numFmtId")] = "%"
        elif re.fullmatch("0{2,15}", code):
            codes[each.get("numFmtId")] = code
    styles: dict[str, list[str]] = {}
    for index, style in enumerate(_elements(archive, "xl/styles.xml", "{*}cellXfs/*")):
        if code := codes.get(style.get("numFmtId"), ""):
            styles.setdefault(code, []).append(str(index))
    return styles
