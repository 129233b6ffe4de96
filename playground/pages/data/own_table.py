"""The user's table: from a file, through choices, to results."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.experiment import UPLOAD, Experiment
from core.messages import Message
from playground.host import offload
from playground.pages.compare.page import own_best_switch
from playground.pages.data import choosing, intake, preview, results
from playground.pages.data.views import table
from playground.session import current_session
from playground.session.draft import Draft, TableFile, current_draft
from playground.session.keeping import keep
from playground.state.patience import watched
from playground.state.workspace import NEW_ROWS
from playground.text.language import _, said
from playground.text.wording import plain
from playground.ui import controls
from playground.ui.live import live
from playground.ui.widgets import widget


def show(bar: DeltaGenerator) -> None:
    session = current_session()
    offload.prepare()
    # The same containers in every state, because an element that appears above the stage would mount it anew.
    head, setup, fitting, picture, outcome = (
        st.container(key=f"table_{part}") for part in ("head", "setup", "fitting", "picture", "outcome")
    )
    draft = _settled_draft(head.container(key="table_busy"))
    is_trained = bool(draft.name) and not draft.problem and session.experiment.source == UPLOAD
    with head:
        if draft.reading and draft.table is not None:
            preview.show_warnings(draft.reading)
    with setup:
        if draft.name:
            _setup(draft, bar)
        else:
            intake.welcome(_take)
    if not is_trained:
        keep()
        return
    with fitting:
        _above_stage()
    shown = table.variants(session.cache, session.experiment, session.workspace.options)
    controls.sidebar(without={"task", "source"}, shown=shown)

    def below() -> None:
        with outcome:
            # Of the panel with the chosen prior, which may be at the strength that cross-validation found.
            for fitted in (run.fitted() for run in session.shown):
                if fitted.experiment.prior == session.experiment.prior:
                    results.show(fitted)

    with picture:
        live(table.scene, below=below)


def _settled_draft(busy: DeltaGenerator) -> Draft:
    session = current_session()
    draft = current_draft()
    if not draft.is_settled and session.is_stopped:
        draft.problem = Message("Stopped before the table was read.")
    elif not draft.is_settled:
        # Reading the session's state lets Streamlit stop a reading that nobody waits for.
        with (
            busy,
            st.spinner(_("Reading the table…"), show_time=True),
            watched(lambda _done: current_session()),
        ):
            is_new = _settle(draft)
        if is_new:
            st.rerun()  # the notices change too
    return draft


def _settle(draft: Draft) -> bool:
    """Put the draft into the work, and say whether it is another table than before."""
    session, replaced = current_session(), draft.replaces
    workspace, awaited = draft.settle(session.workspace), session.workspace.awaited
    if draft.problem or not replaced or not draft.upload:
        session.workspace = workspace
        return False
    if awaited and awaited.is_for(draft.upload.digest):
        session.workspace = workspace
    else:
        session.replace_workspace(workspace, "table", draft=replaced)
    return True


def _take(file: TableFile) -> None:
    session = current_session()
    session.draft, session.stopped = (session.draft or Draft()).followed_by(file), None


def _remove() -> None:
    session = current_session()
    before = session.experiment
    workspace = session.workspace.moved_to(
        Experiment() if before.source == UPLOAD else replace(before, upload=None)
    )
    session.replace_workspace(workspace.noting(**{NEW_ROWS.name: {}}), "removal")
    session.draft = Draft()


def _setup(draft: Draft, bar: DeltaGenerator) -> None:
    session = current_session()
    with bar:
        st.space("stretch")
        intake.another(_take)
        if draft.replaces:
            label = _("Back to {name}", name=draft.replaces.name) if draft.replaces.name else _("Back")
            st.button(
                plain(label),
                icon=":material/undo:",
                on_click=setattr,
                args=(session, "draft", draft.replaces),
            )
        else:
            st.button(_("Remove the table"), icon=":material/delete:", on_click=_remove)

    st.header(_("1. Choose"), anchor=False)
    left, right = st.columns(2, gap="medium")
    with left:
        choosing.show(draft)
        if draft.problem:
            st.error(plain(said(draft.problem)))
    with right:
        preview.show(draft)
    if not draft.problem and session.experiment.source != UPLOAD:
        st.button(_("Train on this table"), type="primary", on_click=draft.choose)


def _above_stage() -> None:
    session = current_session()
    with st.container(horizontal=True, vertical_alignment="center", key="table_fit"):
        st.header(_("2. Fit"), anchor=False, width="content")
        if "prior" in session.experiment.unused():
            return
        own_best_switch()
        if not session.hides("method"):
            widget(
                "switch",
                "table_watch",
                _("Watch an optimizer"),
                session.experiment.optimizer != "exact",
                (),
                lambda is_watched: session.change(optimizer="adam" if is_watched else "exact"),
            )
        st.space("stretch")
        if "pages" in session.hidden:
            return
        if st.button(_("Path and cross-validation"), type="tertiary", icon=":material/show_chart:"):
            session.choose(priors_view="path")
            st.switch_page(session.pages["priors"])
        st.page_link(
            session.pages["compare"], label=_("Compare other settings"), icon=":material/view_column:"
        )
