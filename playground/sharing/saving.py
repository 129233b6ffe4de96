"""Saving the work as a file, and opening one."""

from functools import partial

import streamlit as st

from core.messages import InputError
from playground.host.offload import MANY_BYTES, MANY_CELLS, offloaded
from playground.lessons.progress import LessonProgress
from playground.session import current_session
from playground.sharing.download import download_button
from playground.storage.file import check_table_fits, from_file, merged, to_file
from playground.text.language import _, said
from playground.text.wording import plain
from playground.ui.uploader import uploader


def tab() -> None:
    session = current_session()
    st.caption(_("One JSON file holds every setting, and your drawings on all of the data sets."))
    passed = LessonProgress(session.lessons).passed
    if passed and not st.toggle(_("Include the lesson steps that I have passed"), True):
        passed = frozenset()
    with_table = False
    if session.experiment.upload:
        with_table = st.toggle(
            _("Include my table"),
            help=_("Whoever gets the file then gets every row and column of the table."),
        )
        if not with_table:
            st.caption(_("Without it, the table has to be uploaded again."))
    save_button(with_table, passed)

    about = _("It takes the place of the present settings, and of the drawing on its data set.")
    uploader("experiment_file", _("Open a saved experiment"), _open, type="json", help=about)
    if cause := st.session_state.pop("experiment_file_problem", None):
        st.error(plain(_("This file could not be opened, and your work is as it was. {cause}", cause=cause)))


def save_button(with_table: bool = False, passed: frozenset[str] = frozenset()) -> None:
    workspace = current_session().workspace
    upload = workspace.experiment.upload if with_table else None
    try:
        if upload:
            check_table_fits(upload)
    except InputError as error:
        st.error(plain(said(error.message)))
        return
    is_large = upload is not None and upload.table.size > MANY_CELLS
    make = partial(offloaded, partial(to_file, workspace, with_table, passed), is_large)
    download_button(_("Save the experiment"), "experiment.json", make, type="primary")


def _open(name: str, content: bytes) -> None:
    session = current_session()
    try:
        opened, passed = offloaded(partial(from_file, content), len(content) > MANY_BYTES)
    except InputError as error:
        st.session_state.experiment_file_problem = error.message
        return
    session.replace_workspace(merged(session.workspace, opened), "file")
    session.lessons = LessonProgress(session.lessons).passing(*passed).entries
    session.notice = None
    st.rerun()
