"""The server's half of the exchange with `web/keeper.js`, which keeps the work in the browser.

A new session draws no page until the browser has said what it keeps. After that, every run hands the work
back before it computes anything, and the browser sends its edits until that work includes them.
"""

import secrets
import time
from contextlib import suppress
from typing import Any

import streamlit as st

from core.experiment import Experiment
from core.messages import InputError, Message
from playground.edits import SLIDE, edits_after
from playground.host.component import mount
from playground.host.internals import collect_soon, drop_old_callbacks
from playground.lessons.course import step_at
from playground.lessons.progress import LessonProgress
from playground.session import Session, current_session
from playground.session.offers import Offer
from playground.state.options import DAMAGE, Options
from playground.state.workspace import Workspace
from playground.storage.link import from_link, to_kept, to_link
from playground.text.language import _

_SHARED = ("passed ", "task ", "scene ")  # entries that another tab may add to
_PATIENCE = 20  # seconds that a run waits for the browser, whose answer starts another run anyway


def meet_browser() -> None:
    """Take in what the browser keeps, if it has sent that, and otherwise ask for it. Call this first."""
    session = current_session()
    # A new value each time makes the browser answer each request.
    request = "" if session.arrived_with else secrets.token_hex(4)
    if not (message := mount("keeper", {"request": request})):
        return
    if session.arrived_with is None:
        _restore(session, message)
    _take_edits(session, message)
    from_other_tabs = {name: entry for name, entry in message["lessons"].items() if name.startswith(_SHARED)}
    session.lessons = {**from_other_tabs, **session.lessons}
    if message["command"] == "stop":
        session.stop()
    elif message["command"] == "run":
        session.stopped = None
    elif message["command"] == "resend":
        session.held.clear()


def wait_for_browser() -> None:
    """Hold a new session until the browser answers. A run that ended would clear the page that is there."""
    deadline = time.monotonic() + _PATIENCE
    # Reading the session's state is where Streamlit stops a run that the answer has overtaken.
    while current_session().arrived_with is None:
        if time.monotonic() > deadline:
            st.stop()
        time.sleep(0.05)


def _restore(session: Session, message: dict[str, Any]) -> None:
    """Restore the session from what this tab has kept, or else from the address.

    A link wins over earlier visits.
    """
    query, kept = message["query"], message["kept"]
    session.follow_address(query)
    session.lessons = dict(message["lessons"])
    if kept:
        _open(session, kept["work"])
        session.revision = kept["revision"]
        with suppress(*DAMAGE):
            session.offer = Offer.from_record(kept["offer"]) if kept["offer"] else None
    else:
        if "e" in query:
            _open(session, query["e"])
        if "lesson" in query:
            _open_lesson(session, query["lesson"], query.get("step", 1))
        if "task" in query:
            _open_task(session, query["task"])
        if message["last"] and not query.keys() & {"e", "lesson", "task"}:
            with suppress(*DAMAGE):
                session.offer = _offer_of(message["last"])
    session.arrived_with, session.missed = session.workspace, []
    # The tab's counts go on, so that nothing starts to play merely because the session is new.
    session.runs, session.has_picture = message["seen"], message["seen"] > 0
    session.replays = kept["replays"] if kept else 0


def _open(session: Session, token: str) -> None:
    try:
        session.workspace, lacks_drawing = from_link(token)
    except InputError as error:
        session.notice = Message("This link could not be opened. {cause}", cause=error.message)
        return
    if lacks_drawing:
        session.notice = Message("The drawing was too large for this link. Ask for the experiment as a file.")


def _open_lesson(session: Session, name: str, number: object) -> None:
    asked, progress = step_at(name, number), LessonProgress(session.lessons)
    session.lessons = progress.at(asked or step_at(name, 1) or progress.step).entries
    if not asked:
        session.notice = Message("The step in this link does not exist. Choose one from the lessons.")


def _open_task(session: Session, token: str) -> None:
    try:
        session.lessons = LessonProgress(session.lessons).at_task(token).entries
    except InputError as error:
        session.notice = Message("This link could not be opened. {cause}", cause=error.message)


def _offer_of(last: dict[str, Any]) -> Offer | None:
    workspace = from_link(last["work"]).workspace
    for edit in edits_after(0, last["edits"]):
        workspace, _lessons = edit.applied_to(workspace, {})
    is_plain = _is_fresh(workspace) and not workspace.shelf
    return None if is_plain else Offer("visit", workspace, tuple(workspace.all_drawings()))


def _take_edits(session: Session, message: dict[str, Any]) -> None:
    for edit in edits_after(session.revision, message["edits"]):
        session.workspace, session.lessons = edit.applied_to(session.workspace, session.lessons)
    session.revision = max(session.revision, message["revision"])


def _on_edits(message: dict[str, Any]) -> None:
    session = current_session()

    def what_controls_follow() -> tuple[object, ...]:
        """Return what the controls depend on: the two-class models to pick, the batch sizes below all
        rows, and the scene of the sequence.
        """
        prepared, size = session.cache.prepared(session.experiment), session.experiment.batch_size or 0
        rows = len(prepared.train.y)
        slide = SLIDE.of(session.workspace.private)
        return max(len(prepared.classes), 2), max(rows - 1, 1).bit_length(), size < rows, slide

    before = what_controls_follow()
    _take_edits(session, message)
    if what_controls_follow() != before:
        st.rerun()  # other controls apply now


def last_run_seen() -> int:
    """Return, in a widget's callback, the last run whose controls had reached the browser when it sent the
    change.
    """
    return int(st.session_state.get("receipt", current_session().runs))


def apply_missed_changes() -> None:
    """Follow each control that was changed while no session listened, and still shows the change."""
    session = current_session()
    if session.missed:
        missed, session.missed = session.missed, None
        for change in missed:
            change()
        st.rerun()


def keep(**query: str) -> None:
    """Hand the work to the browser, with its link for the address and any further `query`.

    Call this once in a run, after the controls and before anything slow.
    """
    apply_missed_changes()
    session = current_session()
    workspace, first = session.workspace, session.arrived_with or session.workspace
    session.query = query
    session.runs += 1
    record = {
        "run": session.runs,
        "kept": {
            "work": to_kept(workspace),
            "revision": session.revision,
            "replays": session.replays,
            "offer": session.offer and session.offer.record(),
        },
        "lessons": session.lessons,
        "query": {
            **{name: query.get(name, "") for name in ("lesson", "step", "task")},
            "lang": session.language if session.language_is_chosen else "",
            "hide": ",".join(sorted(session.hidden)),
            "e": "" if _is_fresh(workspace) or "task" in query else to_link(workspace)[0],
        },
        # Only looking, at a link or at the opening scene, leaves the last visit's work on offer.
        "isChanged": (workspace.experiment, workspace.shelf) != (first.experiment, first.shelf),
        "isStopped": session.is_stopped,
        "language": session.language,
        "words": _words(),
        "pages": [page.url_path for page in session.pages.values()],
    }
    mount("record", record, _on_edits)
    # Nobody sees this widget. Its value comes back with every message, like that of any other.
    st.session_state.receipt = session.runs
    st.number_input("receipt", step=1, key="receipt")


def forget_everything() -> None:
    """Drop this session's work and table, and have the browser drop all that it keeps."""
    st.session_state.clear()
    mount("forgetting", {})
    drop_old_callbacks()
    collect_soon()
    st.stop()


def _is_fresh(workspace: Workspace) -> bool:
    return (workspace.experiment, workspace.options, workspace.lacks_table) == (Experiment(), {}, False)


def _words() -> Options:
    return {
        "working": _("Working…"),
        "waiting": _("No answer from the server yet…"),
        "offline": _("No connection. What you draw is kept, and is fitted when the server is back."),
        "stopped": _("Stopped."),
        "stop": _("Stop"),
        "run": _("Run again"),
    }
