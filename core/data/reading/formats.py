"""What calamine does not report of an .xlsx sheet: which cells are percentages, and what is hidden."""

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

    percentages: dict[int, list[int]] = field(default_factory=dict)  # the columns, by row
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
    styles = "|".join(_percent_styles(archive)).encode()
    place, style = rb' r="([A-Z]{1,3})(\d{1,9})"', rb' s="(?:%b)"' % styles
    with archive.open(path) as xml:
        for piece in pieces(xml):
            if styles:
                cells = re.findall(place + b"[^>]*?" + style, piece) or re.findall(
                    style + b"[^>]*" + place, piece
                )
                columns = {letters: column_number(letters) - 1 for letters in set(map(itemgetter(0), cells))}
                for row, group in groupby(cells, itemgetter(1)):
                    formats.percentages.setdefault(int(row) - 1, []).extend([columns[c] for c, _ in group])
            if b' hidden="1"' in piece or b' hidden="true"' in piece:
                rows = re.findall(rb'<(?:\w+:)?row%b[^>]* r="(\d{1,9})"' % HIDDEN, piece)
                formats.hidden_rows.update(int(row) - 1 for row in rows)
                spans = rb'<(?:\w+:)?col%b(?=[^>]* min="(\d{1,5})")[^>]* max="(\d{1,5})"' % HIDDEN
                for first, last in re.findall(spans, piece):
                    formats.hidden_columns.update(range(int(first) - 1, int(last)))
    return formats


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


def _percent_styles(archive: zipfile.ZipFile) -> list[str]:
    percent = BUILT_IN_PERCENT | {
        each.get("numFmtId")
        for each in _elements(archive, "xl/styles.xml", "{*}numFmts/*")
        if "%" in re.sub(LITERAL, "", each.get("formatCode", ""))
    }
    styles = _elements(archive, "xl/styles.xml", "{*}cellXfs/*")
    return [str(index) for index, style in enumerate(styles) if style.get("numFmtId") in percent]
