"""From the bytes of a text file to its text."""

import re
from itertools import islice

import chardet

from core.messages import InputError

# The codecs that chardet may report for each name. The first decodes a file for which the name is given.
ENCODINGS = {
    "UTF-8": ("utf-8", "utf-8-sig", "ascii"),
    "UTF-16": ("utf-16", "utf-16-le", "utf-16-be"),
    "GBK": ("gb18030",),  # GB 18030 extends GBK.
    "Windows-1252": ("cp1252",),
}
NAMES = {codec: name for name, codecs in ENCODINGS.items() for codec in codecs}
WORDS_SHOWN = 5


def decode(content: bytes, encoding: str | None) -> tuple[str, str, tuple[str, ...]]:
    """Return the text, the name of its encoding and, if that is an unsure guess, words that depend on it."""
    codec, is_sure = (ENCODINGS[encoding][0], True) if encoding else _detect(content)
    try:
        text = content.decode(codec)
    except UnicodeDecodeError as error:
        raise InputError(
            "Line {line} is not text in {encoding}. Choose another encoding, or save the file in UTF-8.",
            line=content[: error.start].decode(codec, "replace").count("\n") + 1,
            encoding=NAMES[codec],
        ) from None
    return text, NAMES[codec], () if is_sure else _words_outside_ascii(text)


def _detect(content: bytes) -> tuple[str, bool]:
    guess = chardet.detect(
        content,
        max_bytes=len(content) + 1,  # The only accent may be in the last row.
        include_encodings=NAMES,
        no_match_encoding=None,
        prefer_superset=False,
        compat_names=False,
    )
    if guess["encoding"] is None:
        raise InputError(
            "The file is neither an Excel workbook nor text in {encodings}. Save it as CSV in UTF-8.",
            encodings=" / ".join(ENCODINGS),
        )
    return guess["encoding"], guess["confidence"] > chardet.MINIMUM_THRESHOLD


def _words_outside_ascii(text: str) -> tuple[str, ...]:
    lines = (line for line in text.split("\n") if not line.isascii())
    words = (word for line in islice(lines, 1000) for word in re.split(r'[\t\r ,;|"]', line))
    return tuple(islice(dict.fromkeys(word[:40] for word in words if not word.isascii()), WORDS_SHOWN))
