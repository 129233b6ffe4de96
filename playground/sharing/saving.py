"""Saving the work as a file, and opening one."""

from dataclasses import replace

import streamlit as st

from core.messages import InputError, Message
from playground.language import _, said
from playground.storage.file import from_file, to_file
from playground.uploader import uploader
from playground.visit import current
from playground.wording import plain


def tab() -> None:
    visit = current()
    st.caption(_("One JSON file holds every setting, and your drawings on all of the data sets."))
    with_table = False
    if visit.experiment.upload:
        with_table = st.toggle(
            _("Include my table"),
            help=_("Whoever gets the file then gets every row and column of the table."),
        )
        if not with_table:
            st.caption(_("Without it, the table has to be uploaded again."))
    save_button(with_table)

    about = _("It takes the place of the present settings, and of the drawing on its data set.")
    uploader("experiment_file", _("Open a saved experiment"), _open, type="json", help=about)
    if cause := st.session_state.pop("experiment_file_problem", None):
        st.error(plain(_("This file could not be opened, and your work is as it was. {cause}", cause=cause)))


def save_button(with_table: bool) -> None:
    try:
        with st.spinner(_("Working…")):
            content = to_file(current().work, with_table)
    except InputError as error:
        st.error(plain(said(error.message)))
        return
    st.download_button(
        _("Save the experiment"),
        content,
        "experiment.json",
        "application/json",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )


def _open(name: str, content: bytes) -> None:
    visit = current()
    try:
        opened, left_out = from_file(content)
    except InputError as error:
        st.session_state.experiment_file_problem = error.message
        return
    # What the file does not replace stays: the visitor's table, and drawings on other data sets.
    experiment = replace(opened.experiment, upload=opened.experiment.upload or visit.experiment.upload)
    shelf = {**visit.work.all_drawings(), **opened.shelf}
    shelf.pop(experiment.sheet, None)
    visit.work = replace(visit.work, experiment=experiment, options=opened.options, shelf=shelf)
    visit.replays += 1
    visit.notice = None
    if left_out == "table":
        visit.notice = Message(
            "This file was saved without its table. Upload that under “Your data” to go on with it."
        )
    st.rerun()
