"""How a file was read, in words."""

from typing import Any

from core.data.reading import Reading
from core.data.reading.delimited import SEPARATORS
from playground.text.language import _, listed


def how_it_was_read(reading: Reading) -> str:
    found = (
        label_of(name, getattr(reading, name))
        for name in ("sheet", "encoding", "separator", "decimal", "header")
    )
    return _("Read as: {how}.", how=listed([part for part in found if part]))


def label_of(name: str, value: Any) -> str:
    """Name the value of one of the keywords of `read`."""
    if value is None:
        return ""
    match name:
        case "separator":
            return _(SEPARATORS[value]) if value in SEPARATORS else str(value)
        case "decimal":
            return _("Decimal comma") if value == "," else _("Decimal point")
        case "header":
            return _("Names in the first row") if value else _("No header")
        case "keep_na":
            return _("A label") if value else _("A missing value")
        case "keep_case":
            return _("Different labels") if value else _("The same label")
    return str(value)
