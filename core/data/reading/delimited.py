"""From text to its cells: the separator and the quotes."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading import limits
from core.data.reading.grid import ROWS_PER_BLOCK, TEXT, Block, Grid, in_blocks, make_grid
from core.data.reading.numerals import is_number
from core.messages import N_, InputError

# In order of preference: a comma comes late because it is also a decimal mark. " " is any run of blanks.
SEPARATORS = {
    "\t": N_("Tab"),
    ";": N_("Semicolon"),
    "|": N_("Vertical bar"),
    " ": N_("Spaces"),
    ",": N_("Comma"),
    "，": N_("Full-width comma"),
}

SAMPLE_LINES = 200
SAMPLE_CHARACTERS = 100_000


def split_text(text: str, separator: str | None) -> tuple[Grid, str]:
    """Return the cells, and the separator that was used."""
    text = text.removeprefix("\ufeff").replace("\0", "")
    if "\r" in text:
        text = re.sub(r"\r\r?\n|\r", "\n", text)
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*(?=\n)', text, re.IGNORECASE):
        separator, text = separator or declared[1], text[declared.end() :]
    # Spreadsheets can save a million rows of bare separators below the data.
    end = text.find("\n", len(text.rstrip("\n" + "".join(SEPARATORS))))
    text = text[:end] if end >= 0 else text
    limits.check_rows(text.count("\n"), spare=9 * limits.MAX_ROWS)
    lines = text.split("\n")
    separator = separator or _find_separator(lines)
    return make_grid(_blocks(lines, separator)), separator


def _find_separator(lines: list[str]) -> str:
    """Return the separator that cuts the most lines of a sample into one and the same number of cells."""
    telling = (line[:SAMPLE_CHARACTERS] for line in lines if line.strip() and not line.startswith("# "))
    sample = list(islice(telling, SAMPLE_LINES))
    if len(sample) > 1 and "," not in sample[0] and all(map(is_number, sample[1:])):
        return ";"  # a single column, whose commas belong to its numbers

    def agreement(separator: str) -> int:
        try:
            rows = list(_reader(iter(sample), separator))
        except csv.Error:
            return 0
        if separator == " ":
            rows = [row for row in rows if all(is_number(c) or not re.search("[,;|，]", c) for c in row)]
        count = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
        # Any title has spaces in it.
        return 0 if separator == " " and 2 * count <= len(sample) else count

    best = max(SEPARATORS, key=agreement)
    return best if agreement(best) else ","


def _reader(lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" ") for line in lines)
    return csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)


def _blocks(lines: list[str], separator: str) -> Iterator[Block]:
    """Split text into blocks of cells.

    Quotes need a parser. Below the last of them Arrow only has to split, which is much faster.
    """
    n_quoted = next((n for n in range(len(lines), 0, -1) if '"' in lines[n - 1]), 0)
    yield from in_blocks(_quoted_rows(lines[:n_quoted], separator))
    for start in range(n_quoted, len(lines), ROWS_PER_BLOCK):
        block = pa.array(lines[start : start + ROWS_PER_BLOCK], TEXT)
        if separator == " ":
            rows = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(block))
        else:
            limits.check_cells(0, pc.sum(pc.count_substring(block, separator)).as_py())
            rows = pc.split_pattern(block, separator)
        yield start + 1 + np.arange(len(block)), rows


def _quoted_rows(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    # The empty line at the end is a row of its own, unless an open quote swallows it.
    reader = _reader(chain(lines, [""]), separator)
    line = 1
    try:
        for row in reader:
            last_line = reader.line_num  # type: ignore[attr-defined]
            if last_line > len(lines):
                break
            yield line, row
            line = last_line + 1
    except csv.Error:
        raise InputError(
            "Line {line} starts a cell of over {limit:,} characters. Close its quote, or shorten it.",
            line=line,
            limit=csv.field_size_limit(),
        ) from None
    if line <= len(lines):
        raise InputError(
            "Line {line} opens a quotation mark that is never closed. Close or remove it.", line=line
        )
