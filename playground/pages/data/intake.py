"""The ways in: a file, pasted cells, or a bundled table with all of its columns."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from core.datasets.sources import SOURCES, bundled_table
from playground.session import current_session
from playground.session.draft import TableFile
from playground.text.language import _, said
from playground.text.wording import plain
from playground.ui.uploader import uploader

Take = Callable[[TableFile], None]
TO_TRY = ("penguins", "wine", "breast_cancer")


def welcome(take: Take) -> None:
    with st.container(horizontal_alignment="center"), st.container(width=900):
        st.space("small")
        st.title(_("Train on a table of your own"), anchor=False)
        st.markdown(
            _(
                "Give each case a row and each measurement a column. Pick what to predict, watch L1 and L2 "
                "learn it side by side, and get coefficients in your own units and predictions for new rows."
            )
        )
        if name := (awaited := current_session().workspace.awaited) and awaited.name:
            st.info(
                plain(_("You were working on {name}. Upload it again to get your choices back.", name=name))
            )
        left, right = st.columns(2, gap="medium")
        with left.container(border=True, height="stretch"):
            _file(take)
            st.caption(
                _(
                    "CSV, TSV, text or Excel, with up to 200,000 rows. Your table stays in the server's "
                    "memory until two minutes after you close or reload this tab. It is never written to its "
                    "disk, put in a link or shown to anyone else."
                )
            )
        with right.container(border=True, height="stretch"):
            _paste(take)
        st.space("xsmall")
        st.markdown(f"**{_('Or try one of ours, with all of its columns')}**")
        for place, name in zip(st.columns(len(TO_TRY), gap="medium"), TO_TRY, strict=True):
            with place.container(border=True, height="stretch"):
                _bundled(name, take)


def another(take: Take) -> None:
    # A new key closes it once it has been used.
    key = f"another_table_{id(current_session().draft)}"
    with st.popover(_("Another table"), icon=":material/upload:", key=key), st.container(width=380):
        _file(take)
        _paste(take)


def _file(take: Take) -> None:
    uploader("table_file", _("Upload a file"), lambda name, content: take(TableFile(name, content)))


def _paste(take: Take) -> None:
    def pasted() -> None:
        if st.session_state.pasted.strip():
            take(TableFile(_("Pasted cells"), st.session_state.pasted))

    with st.form("paste", border=False):
        st.text_area(
            _("Paste cells"),
            key="pasted",
            height=130,
            placeholder=_("Copy cells from a spreadsheet, with their header, and paste them here."),
        )
        st.form_submit_button(_("Read the cells"), on_click=pasted)


def _bundled(name: str, take: Take) -> None:
    source, table = SOURCES[name], bundled_table(name)

    def chosen() -> None:
        columns = dict(zip(map(said, table.names), table.values.T, strict=True))
        columns[said(table.target)] = [said(table.class_names[index]) for index in table.classes]
        take(TableFile(f"{name}.csv", pd.DataFrame(columns).to_csv(index=False).encode()))

    st.button(
        _(source.label),
        icon=":material/table:",
        width="stretch",
        on_click=chosen,
    )
    size = _(
        "{rows:,} rows, {features} features, {classes} classes.",
        rows=len(table.values),
        features=len(table.names),
        classes=len(table.class_names),
    )
    st.caption(f"{size}  \n{plain(_(source.credit))}")
