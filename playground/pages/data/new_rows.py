"""Predictions for rows that the user types or uploads."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from core.data.encoding import Coding, Encoded
from core.data.new_rows import read_new_rows
from core.data.reading import Reading
from core.data.upload import Upload
from core.messages import InputError
from core.studies.study import Study
from playground.exports import sheets
from playground.language import _, said, sentences
from playground.pages.data.draft import Draft, TableFile
from playground.pages.data.grid import Rows, edit_rows, number_column, show_columns
from playground.pages.data.preview import show_notes, show_warnings
from playground.sharing.download import download_button
from playground.uploader import uploader
from playground.wording import plain

ROWS_SHOWN = 1000


@dataclass
class _NewRows:
    typed: list[dict[str, Any]] | None = None  # by column, so that they outlast a change of features
    file: TableFile | None = None
    reading: Reading | None = None  # of that file
    read_for: Upload | None = None

    def take(self, name: str, content: bytes) -> None:
        self.file, self.reading = TableFile(name, content), None

    def drop_file(self) -> None:
        self.file = self.reading = None


def forget() -> None:
    st.session_state.pop("new_rows", None)


def show(study: Study, data: Encoded) -> None:
    new: _NewRows = st.session_state.setdefault("new_rows", _NewRows())
    st.subheader(_("Predict new rows"), anchor=False)
    left, right = st.columns([5, 4], gap="medium")
    try:
        with left:
            table = _uploaded(new) if new.file else _typed(new, data)
        X = study.sample.features.expand(data.transform(table))
    except InputError as error:
        right.error(plain(said(error.message)))
        return
    if table.empty:
        return
    predicted = sheets.predicted(study, X)
    with right:
        st.caption(_("A prediction for each row, in the same order."))
        show_columns([(name, values[:ROWS_SHOWN]) for name, values in predicted], 4, alt=_("Predictions"))
        if notes := data.transform_notes(table):
            st.caption(plain(sentences(*map(said, notes))))
        download_button(
            _("All rows with their predictions (CSV)"),
            "new_predictions.csv",
            lambda: sheets.as_csv([*table.items(), *predicted]),
        )


def _uploaded(new: _NewRows) -> pd.DataFrame:
    assert new.file
    about = st.container(horizontal=True, vertical_alignment="center")
    about.caption(plain(new.file.name))
    about.button(_("Type rows instead"), type="tertiary", icon=":material/close:", on_click=new.drop_file)
    draft: Draft = st.session_state.draft
    assert draft.upload
    if new.reading is None or new.read_for is not draft.upload:
        training = draft.reading or draft.upload.table
        new.reading = read_new_rows(new.file.opened(), training, draft.upload.choices)
        new.read_for = draft.upload
    reading = new.reading
    show_columns(list(reading.table.head(ROWS_SHOWN).items()), alt=_("New rows"))
    show_warnings(reading)
    show_notes(reading)
    return reading.table


def _typed(new: _NewRows, data: Encoded) -> pd.DataFrame:
    names = [coding.column for coding in data.codings]

    def rows_now() -> Rows:
        return [
            [_cell(record, coding) for coding in data.codings]
            for record in ([{}] if new.typed is None else new.typed)
        ]

    def accept(rows: Rows) -> Rows:
        new.typed = [dict(zip(names, row, strict=True)) for row in rows]
        return rows_now()

    st.caption(_("Change the typical row, add or paste more, or upload a file with the same columns."))
    reading: Reading | None = st.session_state.draft.reading
    columns = [_column(coding, reading.units if reading else {}) for coding in data.codings]
    edit_rows("typed_rows", rows_now(), columns, accept, alt=_("New rows"))
    uploader("new_rows_file", _("Upload new rows"), new.take, label_visibility="collapsed")
    return pd.DataFrame(rows_now(), columns=names)


def _cell(record: dict[str, Any], coding: Coding) -> Any:
    """What was typed, unless it was for another table's column of that name."""
    usual = coding.usual if isinstance(coding.usual, str) else float(f"{coding.usual:.10g}")
    value = record.get(coding.column, usual)
    return value if value is None or isinstance(value, str) == isinstance(usual, str) else usual


def _column(coding: Coding, units: dict[str, str]) -> tuple[Any, str]:
    if isinstance(coding.usual, str):
        return st.column_config.SelectboxColumn(coding.column, options=[coding.usual, *coding.levels]), "str"
    heading = f"{coding.column} ({units[coding.column]})" if coding.column in units else coding.column
    return number_column(heading, [f"{coding.usual:.10g}"], "%.10g"), "float"
