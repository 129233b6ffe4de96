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
from playground.host.component import mount
from playground.host.internals import collect_soon, drop_old_callbacks
from playground.lessons.course import step_at
from playground.lessons.progress import Progress
from playground.session import Visit, current
from playground.session.edits import edits_after
from playground.session.offers import Offer
from playground.state.options import Options
from playground.state.workspace import Work
from playground.storage.link import from_link, to_kept, to_link
from playground.storage.record import DAMAGE
from playground.text.language import _

_PATIENCE = 20  # seconds that a run waits for the browser, whose answer starts another run anyway


def meet_browser() -> None:
    """Take in what the browser keeps, if it has sent that, and otherwise ask for it. Call this first."""
    visit = current()
    # A new value each time makes the browser answer each request.
    request = "" if visit.arrived_with else secrets.token_hex(4)
    if not (message := mount("keeper", {"request": request})):
        return
    if visit.arrived_with is None:
        _restore(visit, message)
    _take_edits(visit, message)
    passed_elsewhere = Progress(message["lessons"]).passed
    visit.lessons = Progress(visit.lessons).passing(*passed_elsewhere).entries
    if message["command"] == "stop":
        visit.stop()
    elif message["command"] == "run":
        visit.stopped = None


def wait_for_browser() -> None:
    """Hold a new session until the browser answers. A run that ended would clear the page that is there."""
    deadline = time.monotonic() + _PATIENCE
    # Reading the session's state is where Streamlit stops a run that the answer has overtaken.
    while current().arrived_with is None:
        if time.monotonic() > deadline:
            st.stop()
        time.sleep(0.05)


def _restore(visit: Visit, message: dict[str, Any]) -> None:
    """From what this tab has kept; or else from the address, where a link wins over earlier visits."""
    query, kept = message["query"], message["kept"]
    visit.follow_address(query)
    visit.lessons = dict(message["lessons"])
    if kept:
        _open(visit, kept["work"])
        visit.revision = kept["revision"]
        with suppress(*DAMAGE):
            visit.offer = Offer.from_record(kept["offer"]) if kept["offer"] else None
    else:
        if "e" in query:
            _open(visit, query["e"])
        if "lesson" in query:
            _open_lesson(visit, query["lesson"], query.get("step", 1))
        if message["last"] and not query.keys() & {"e", "lesson"}:
            with suppress(*DAMAGE):
                visit.offer = _offer_of(message["last"])
    visit.arrived_with, visit.missed = visit.work, []
    # The tab's counts go on, so that nothing starts to play merely because the session is new.
    visit.runs, visit.has_picture = message["seen"], message["seen"] > 0
    visit.replays = kept["replays"] if kept else 0


def _open(visit: Visit, token: str) -> None:
    try:
        visit.work, lacks_drawing = from_link(token)
    except InputError as error:
        visit.notice = Message("This link could not be opened. {cause}", cause=error.message)
        return
    if lacks_drawing:
        visit.notice = Message("The drawing was too large for this link. Ask for the experiment as a file.")


def _open_lesson(visit: Visit, name: str, number: object) -> None:
    asked, progress = step_at(name, number), Progress(visit.lessons)
    visit.lessons = progress.at(asked or step_at(name, 1) or progress.step).entries
    if not asked:
        visit.notice = Message("The step in this link does not exist. Choose one from the lessons.")


def _offer_of(last: dict[str, Any]) -> Offer | None:
    work = from_link(last["work"]).work
    for edit in edits_after(0, last["edits"]):
        work, _lessons = edit.applied_to(work, {})
    is_plain = _is_fresh(work) and not work.shelf
    return None if is_plain else Offer("visit", work, tuple(work.all_drawings()))


def _take_edits(visit: Visit, message: dict[str, Any]) -> None:
    for edit in edits_after(visit.revision, message["edits"]):
        visit.work, visit.lessons = edit.applied_to(visit.work, visit.lessons)
    visit.revision = max(visit.revision, message["revision"])


def _on_edits(message: dict[str, Any]) -> None:
    visit = current()

    def what_controls_follow() -> tuple[object, ...]:
        """The two-class models that there are to pick, and the batch sizes that are less than all rows."""
        sample, size = visit.lab.sample(visit.experiment), visit.experiment.batch_size or 0
        rows = len(sample.train.y)
        return max(len(sample.classes), 2), max(rows - 1, 1).bit_length(), size < rows

    before = what_controls_follow()
    _take_edits(visit, message)
    if what_controls_follow() != before:
        st.rerun()  # other controls apply now


def last_run_seen() -> int:
    """In a widget's callback, the last run whose controls had reached the browser when it sent the change."""
    return int(st.session_state.get("receipt", current().runs))


def apply_missed_changes() -> None:
    """A control that was changed while no session listened still shows the change. Follow it."""
    visit = current()
    if visit.missed:
        missed, visit.missed = visit.missed, None
        for change in missed:
            change()
        st.rerun()


def keep(**query: str) -> None:
    """Hand the work to the browser, with its link for the address and any further `query`.

    Call this once in a run, after the controls and before anything slow.
    """
    apply_missed_changes()
    visit = current()
    work, first = visit.work, visit.arrived_with or visit.work
    visit.query = query
    visit.runs += 1
    record = {
        "run": visit.runs,
        "kept": {
            "work": to_kept(work),
            "revision": visit.revision,
            "replays": visit.replays,
            "offer": visit.offer and visit.offer.record(),
        },
        "lessons": visit.lessons,
        "query": {
            "lesson": query.get("lesson", ""),
            "step": query.get("step", ""),
            "lang": visit.language if visit.language_is_chosen else "",
            "hide": ",".join(sorted(visit.hidden)),
            "e": "" if _is_fresh(work) else to_link(work)[0],
        },
        # Only looking, at a link or at the opening scene, leaves the last visit's work on offer.
        "isChanged": (work.experiment, work.shelf) != (first.experiment, first.shelf),
        "isStopped": visit.is_stopped,
        "language": visit.language,
        "words": _words(),
        "pages": [page.url_path for page in visit.pages.values()],
    }
    mount("record", record, _on_edits)
    # Nobody sees this widget. Its value comes back with every message, like that of any other.
    st.session_state.receipt = visit.runs
    st.number_input("receipt", step=1, key="receipt")


def forget_everything() -> None:
    """Drop this session's work and table, and have the browser drop all that it keeps."""
    st.session_state.clear()
    mount("forgetting", {})
    drop_old_callbacks()
    collect_soon()
    st.stop()


def _is_fresh(work: Work) -> bool:
    return (work.experiment, work.options, work.lacks_table) == (Experiment(), {}, False)


def _words() -> Options:
    return {
        "working": _("Working…"),
        "waiting": _("No answer from the server yet…"),
        "offline": _("No connection. What you draw is kept, and is fitted when the server is back."),
        "stopped": _("Stopped."),
        "stop": _("Stop"),
        "run": _("Run again"),
    }
