"""What was understood of the file, and the means to correct it."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from core.data.delimited import ENCODINGS, SEPARATORS
from core.data.reading import Reading
from playground.language import _, listed, said, sentences
from playground.pages.data.draft import Draft
from playground.pages.data.grid import show_columns
from playground.widgets import widget
from playground.wording import plain

ROWS_SHOWN = 100
WARNINGS_SHOWN = 3


def show(draft: Draft) -> None:
    table, reading = draft.table, draft.reading
    size = ""
    if table is not None:
        size = _("{rows:,} rows, {columns:,} columns", rows=len(table), columns=len(draft.columns))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(draft.name)}** &ensp;{size}", width="stretch")
        if draft.file and table is not None:
            with (
                st.popover(_("Correct the reading"), icon=":material/tune:", type="tertiary"),
                st.container(width=500),
            ):
                _corrections(draft)
    if table is None:
        _corrections(draft)
        return
    show_columns(list(table.head(ROWS_SHOWN).items()), height=212, alt=_("The first rows of the table"))
    if reading:
        found = [
            _label(name, getattr(reading, name))
            for name in ("sheet", "encoding", "separator", "decimal", "header")
        ]
        show_notes(reading, _("Read as: {how}.", how=listed([part for part in found if part])))


def show_warnings(reading: Reading) -> None:
    if reading.warnings:
        st.warning(plain(sentences(*map(said, reading.warnings[:WARNINGS_SHOWN]))))


def show_notes(reading: Reading, lead: str = "") -> None:
    """All that `show_warnings` leaves out."""
    notes = reading.notes[min(len(reading.warnings), WARNINGS_SHOWN) :]
    if lead or notes:
        with st.container(height=90 if len(notes) > 3 else "content", border=False):
            st.caption(plain(sentences(lead, *map(said, notes))))


def _label(name: str, value: Any) -> str:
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
    return str(value)


def _corrections(draft: Draft) -> None:
    reading = draft.reading
    offered: dict[str, tuple[str, Sequence[Any]]] = {
        "sheet": (_("Sheet"), reading.sheet_names if reading else ()),
        "encoding": (_("Encoding"), list(ENCODINGS)),
        "separator": (_("Separator"), list(SEPARATORS)),
        "decimal": (_("Decimal mark"), (".", ",")),
        "header": (_("Header"), (True, False)),
        "skip_rows": (_("Lines above the table"), range(51)),
        "keep_na": (_("“NA” among labels"), (True, False)),
    }
    # A workbook has no separator, and pasted cells have no encoding.
    names = [name for name in offered if offered[name][1] and getattr(reading, name, True) is not None]
    places = st.columns(2)
    for index, name in enumerate(names):
        label, choices = offered[name]
        with places[index % 2]:
            value = draft.corrections.get(name)
            choices = list(dict.fromkeys([None, *choices, value]))
            widget("list", f"table_{name}", label, value, choices, _setter(draft, name), _namer(draft, name))


def _setter(draft: Draft, name: str) -> Callable[[Any], None]:
    return lambda value: draft.correct(**{name: value})


def _namer(draft: Draft, name: str) -> Callable[[Any], str]:
    def name_of(value: Any) -> str:
        if value is not None:
            return _label(name, value)
        if name in draft.corrections or not hasattr(draft.reading, name):
            return _("automatic")
        return _("automatic ({found})", found=_label(name, getattr(draft.reading, name)))

    return name_of
