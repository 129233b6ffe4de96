"""Predictions for rows that the user types or uploads."""

import sys
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.data.encoding import Coding, Encoded
from core.data.new_rows import read_new_rows
from core.data.typed import Cell, Rows, read_typed
from core.experiment.fitted import FittedExperiment
from core.messages import InputError
from playground.host.offload import offloaded
from playground.pages.data.grid import TypedColumn, edit_rows, show_columns
from playground.pages.data.preview import correct_new_rows, show_notes, show_warnings
from playground.session import current_session
from playground.session.draft import Draft, NewRowsFile, TableFile
from playground.sharing.download import download_button
from playground.sharing.exports import tables
from playground.state.workspace import NEW_ROWS
from playground.text.language import _, said, sentences
from playground.text.wording import plain
from playground.ui.uploader import uploader

ROWS_SHOWN = 1000


def show(fitted: FittedExperiment, data: Encoded) -> None:
    draft = current_session().draft
    assert draft
    st.subheader(_("Predict new rows"), anchor=False)
    left, right = st.columns([5, 4], gap="medium")
    try:
        with left:
            table = _uploaded(draft, draft.new_rows) if draft.new_rows else _typed(draft, data)
        X = fitted.prepared.features.expand(data.transform(table))
    except InputError as error:
        right.error(plain(said(error.message)))
        return
    if table.empty:
        return
    predicted = tables.predicted(fitted, X)
    with right:
        st.caption(_("A prediction for each row, in the same order."))
        show_columns([(name, values[:ROWS_SHOWN]) for name, values in predicted], 4, alt=_("Predictions"))
        if notes := data.transform_notes(table):
            st.caption(plain(sentences(*map(said, notes))))
        download_button(
            _("All rows with their predictions (CSV)"),
            "new_predictions.csv",
            lambda: tables.as_csv([*table.items(), *predicted]),
        )


def _uploaded(draft: Draft, new: NewRowsFile) -> pd.DataFrame:
    about = st.container(horizontal=True, vertical_alignment="center")
    about.caption(plain(new.file.name))
    about.button(
        _("Type rows instead"),
        type="tertiary",
        icon=":material/close:",
        on_click=setattr,
        args=(draft, "new_rows", None),
    )
    assert draft.upload
    try:
        if new.reading is None or new.read_for is not draft.upload:
            new.reading, training = None, draft.reading or draft.upload.table
            task = partial(
                read_new_rows, new.file.opened(), training, draft.upload.choices, **new.corrections
            )
            new.reading, new.read_for = offloaded(task, new.file.is_large), draft.upload
    finally:  # A file that cannot be read needs its corrections most.
        correct_new_rows(new, about)
    reading = new.reading
    show_columns(list(reading.table.head(ROWS_SHOWN).items()), alt=_("New rows"))
    show_warnings(reading)
    show_notes(reading)
    return reading.table


def _typed(draft: Draft, data: Encoded) -> pd.DataFrame:
    """Return the typed cells.

    The work holds only the cells that were typed, by the position of their column in the table.

    They are stored as they were read, since a saved table has no decimal mark or units to read them by.
    """
    session, upload, precedent = current_session(), draft.upload, draft.precedent
    assert upload
    names = [coding.column for coding in data.codings]
    codings = {str(upload.table.columns.get_loc(coding.column)): coding for coding in data.codings}

    def rows_now() -> Rows:
        typed = NEW_ROWS.of(session.workspace.private)
        records = typed.get("rows") if typed.get("table") == upload.digest else None
        if not (isinstance(records, list) and all(isinstance(record, dict) for record in records)):
            records = [{}]
        return [
            [_cell(record, position, coding) for position, coding in codings.items()] for record in records
        ]

    def accept(rows: Rows) -> Rows:
        notes = []
        with suppress(InputError):  # The text stays, and the page says which cell is wrong.
            read = read_typed(rows, names, precedent)
            rows = read.table.to_numpy(dtype=object, na_value=None).tolist()
            notes = [*read.warnings, *read.notes]
        records = [
            {at: cell for at, cell in zip(codings, row, strict=True) if cell != _usual(codings[at])}
            for row in rows
        ]
        session.note(**{NEW_ROWS.name: {"table": upload.digest, "rows": records}})
        st.session_state.typed_notes = rows_now(), notes
        return rows_now()

    def take(name: str, content: bytes) -> None:
        draft.new_rows = NewRowsFile(TableFile(name, content))

    st.caption(_("Change the typical row, add or paste more, or upload a file with the same columns."))
    columns = [_column(coding, precedent.units) for coding in data.codings]
    edit_rows("typed_rows", rows := rows_now(), columns, precedent.decimal, accept, alt=_("New rows"))
    noted_rows, notes = st.session_state.get("typed_notes", ([], []))
    with st.container():
        if notes and noted_rows == rows:
            st.caption(plain(sentences(*map(said, notes))))
    uploader("new_rows_file", _("Upload new rows"), take, label_visibility="collapsed")
    return read_typed(rows, names, precedent).table


def _usual(coding: Coding) -> float | str:
    return coding.usual if isinstance(coding.usual, str) else float(f"{coding.usual:.10g}")


def _cell(record: dict[str, Any], position: str, coding: Coding) -> Cell:
    """Return what was typed, if the column can hold it."""
    usual = _usual(coding)
    value = record.get(position, usual)
    if value is None or isinstance(value, str):
        return value
    is_number = isinstance(value, int | float) and abs(value) <= sys.float_info.max
    return float(value) if is_number and not isinstance(usual, str) else usual


def _column(coding: Coding, units: dict[str, str]) -> TypedColumn:
    return TypedColumn(coding.column, units.get(coding.column, ""), coding.labels)
