"""Digits that name something, as identifiers and postcodes do, and that a number would not keep."""

import re

import pandas as pd

from core.data.reading.names import CODE, MEASURE, name_words
from core.data.reading.numerals import Numerals
from core.messages import Message

_POSTCODE_DIGITS = 5
_ROWS_OF_A_LIST = 20


def reason_for_text(cells: pd.Series, numerals: Numerals, is_first: bool) -> Message | None:
    """Return why a column that reads as numbers has to stay as it is written, or None if it need not."""
    written = cells if len(cells) == len(numerals.values) else cells[numerals.values.index]
    # Past 2⁵³, different whole numbers can be the same float.
    if numerals.values.abs().max() >= 2**53 and written.str.fullmatch("[+-]?[0-9]+").all():
        return Message(
            "“{column}” is read as text, so that its long numbers keep every digit.", column=cells.name
        )
    if numerals.values.dtype.kind != "i":
        return None
    padded = written[written.str.startswith("0") & (written != "0")]
    if len(padded) and written.str.isdigit().all() and _are_codes(written, is_first):
        return Message(
            "“{column}” is read as text, so that codes such as “{value}” keep their zeros.",
            column=cells.name,
            value=padded.iloc[0],
        )
    return None


def _are_codes(written: pd.Series, is_first: bool) -> bool:
    """Tell codes with leading zeros from quantities with them, such as the month 01 or the bearing 045."""
    name = name_words(written.name)
    if re.fullmatch(CODE, name):
        return True
    if re.fullmatch(MEASURE, name):
        return False
    names_rows = is_first and len(written) >= _ROWS_OF_A_LIST and written.is_unique
    return bool(names_rows or written.str.len().max() >= _POSTCODE_DIGITS)
