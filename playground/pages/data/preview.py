"""What was understood of the file, and the means to correct it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.data.reading import Reading
from core.data.reading.decoding import ENCODINGS
from core.data.reading.delimited import SEPARATORS
from playground.pages.data.grid import show_columns
from playground.pages.data.views.reading import how_it_was_read, label_of
from playground.session.draft import Draft, NewRowsFile
from playground.sharing.download import download_button
from playground.sharing.exports import tables
from playground.text.language import _, said, sentences
from playground.text.wording import plain
from playground.ui.widgets import widget

ROWS_SHOWN, COLUMNS_SHOWN = 100, 100
WARNINGS_SHOWN = 3

Correctable = Draft | NewRowsFile
Offered = dict[str, tuple[str, Sequence[Any]]]  # for each keyword of `read`, a label and the choices


def show(draft: Draft) -> None:
    table, reading = draft.table, draft.reading
    size = ""
    if table is not None:
        size = _("{rows:,} rows, {columns:,} columns", rows=len(table), columns=len(draft.columns))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(draft.name)}** &ensp;{size}", width="stretch")
        if table is not None:
            download_button(
                _("CSV"), "table.csv", lambda: tables.as_csv(list(table.items())), type="tertiary"
            )
        if draft.file and table is not None:
            with _popover():
                _corrections(draft, "table", _offered(draft.reading))
    if table is None:
        _corrections(draft, "table", _offered(draft.reading))
        return
    _encoding_in_doubt(draft, "table")
    first = table.iloc[:ROWS_SHOWN, :COLUMNS_SHOWN]
    show_columns(list(first.items()), height=154, alt=_("The first rows of the table"))
    if table.shape[1] > COLUMNS_SHOWN:
        st.caption(_("These are the first {count} columns.", count=COLUMNS_SHOWN))
    if reading:
        show_notes(reading, how_it_was_read(reading))


def correct_new_rows(new: NewRowsFile, bar: DeltaGenerator) -> None:
    offered = _offered(new.reading)
    with bar, _popover():
        _corrections(new, "new_rows", {name: offered[name] for name in ("encoding", "decimal")})
    _encoding_in_doubt(new, "new_rows")


@contextmanager
def _popover() -> Iterator[None]:
    with (
        st.popover(_("Correct the reading"), icon=":material/tune:", type="tertiary"),
        st.container(width=500),
    ):
        yield


def _encoding_in_doubt(file: Correctable, prefix: str) -> None:
    """Show the words whose encoding is in doubt. Only their reader can tell whether the guess is right."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if file.reading and (words := file.reading.doubtful_words):
            _correction(file, f"{prefix}_doubtful", "encoding", _("Encoding"), list(ENCODINGS), width=240)
            question = _("Do these words look right? {words}", words=" / ".join(words))
            st.markdown(plain(question), width="stretch")


def show_warnings(reading: Reading) -> None:
    if reading.warnings:
        st.warning(plain(sentences(*map(said, reading.warnings[:WARNINGS_SHOWN]))))


def show_notes(reading: Reading, lead: str = "") -> None:
    """Show all that `show_warnings` leaves out."""
    notes = reading.notes[min(len(reading.warnings), WARNINGS_SHOWN) :]
    if lead or notes:
        with st.container(height=90 if len(notes) > 3 else "content", border=False):
            st.caption(plain(sentences(lead, *map(said, notes))))


def _offered(reading: Reading | None) -> Offered:
    return {
        "sheet": (_("Sheet"), reading.sheet_names if reading else ()),
        "encoding": (_("Encoding"), list(ENCODINGS)),
        "separator": (_("Separator"), list(SEPARATORS)),
        "decimal": (_("Decimal mark"), (".", ",")),
        "header": (_("Header"), (True, False)),
        "skip_rows": (_("Lines above the table"), range(51)),
        "keep_na": (_("“NA” among labels"), (True, False)),
        "keep_case": (_("“AA” and “aa”"), (True, False)),
    }


def _corrections(file: Correctable, prefix: str, offered: Offered) -> None:
    # A workbook has no separator, and pasted cells have no encoding.
    names = [name for name in offered if offered[name][1] and getattr(file.reading, name, True) is not None]
    places = st.columns(2)
    for index, name in enumerate(names):
        with places[index % 2]:
            _correction(file, prefix, name, *offered[name])


def _correction(
    file: Correctable, prefix: str, name: str, label: str, choices: Sequence[Any], **looks: Any
) -> None:
    def name_of(value: Any) -> str:
        if value is not None:
            return label_of(name, value)
        if name in file.corrections or not hasattr(file.reading, name):
            return _("automatic")
        return _("automatic ({found})", found=label_of(name, getattr(file.reading, name)))

    def choose(value: Any) -> None:
        file.correct(**{name: value})

    value = file.corrections.get(name)
    choices = list(dict.fromkeys([None, *choices, value]))
    widget("list", f"{prefix}_{name}", label, value, choices, choose, name_of, **looks)
