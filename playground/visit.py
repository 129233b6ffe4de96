"""One browser tab's session: its work, how that is changed, and how the tab keeps it."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from core.data.drawing import Drawing
from core.experiment import Experiment
from core.messages import InputError, Message
from playground.lab import Lab
from playground.language import LANGUAGES, use_language
from playground.stage.component import mount
from playground.storage.link import from_link, to_kept, to_link
from playground.work import Work


@dataclass
class Visit:
    work: Work = field(default_factory=Work)
    lab: Lab = field(default_factory=Lab)
    language: str = "en"
    language_is_chosen: bool = False
    hidden: frozenset[str] = frozenset()  # controls that a teacher's link hides
    pages: dict[str, Any] = field(default_factory=dict)  # by name, for st.switch_page
    query: dict[str, str] = field(default_factory=dict)  # what the page in view adds to the address
    offered: dict[str, str] = field(default_factory=dict)  # the label of each widget on that page, by name
    notice: Message | None = None  # about the link that was opened
    revision: str = ""  # of the last drawing that the browser sent
    payload: bytes = b""  # the scene on the stage, for export
    replays: int = 0  # raised to make the stage play from the start
    restored: bool = False
    identity: str = field(default_factory=secrets.token_hex)

    @property
    def experiment(self) -> Experiment:
        return self.work.experiment

    def change(self, **changes: Any) -> None:
        self.work = self.work.moved_to(self.experiment.but(**changes))

    def choose(self, **options: Any) -> None:
        self.work = replace(self.work, options={**self.work.options, **options})

    def choose_language(self, code: str) -> None:
        self.language, self.language_is_chosen = code, True

    def open(self, experiment: Experiment, options: dict[str, Any]) -> None:
        """Go to another experiment, and play it. No drawing is lost."""
        if experiment.sheet == self.experiment.sheet and experiment.drawing == Drawing():
            experiment = replace(experiment, drawing=self.experiment.drawing)
        self.work = self.work.moved_to(experiment)
        self.choose(**options)
        self.replays += 1

    def open_link(self, token: str) -> None:
        try:
            self.work, left_out = from_link(token)
        except InputError as error:
            self.notice = Message("This link could not be opened. {cause}", cause=error.message)
            return
        self.notice = None
        if left_out == "table":
            self.notice = Message(
                "These settings were made for an uploaded table, which is never stored or put in a link. "
                "Upload it under “Your data” to go on with it."
            )
        elif left_out == "drawing":
            self.notice = Message(
                "The drawing was too large for this link. Ask for the experiment as a file."
            )

    def restore(self, kept: str) -> None:
        """Take back what the tab kept. A drawing that it has sent since is newer."""
        if self.restored:
            return
        before, self.restored = self.experiment, True
        self.open_link(str(kept))
        if self.revision and before.sheet == self.experiment.sheet:
            self.change(drawing=before.drawing)


def sent_drawing(message: dict[str, Any], experiment: Experiment) -> Drawing:
    """The drawing in a message from the stage, unless it was made on a data set that has been left since."""
    if message["sheet"] != experiment.sheet:
        return experiment.drawing
    return Drawing.checked(message["added"], message["erased"], message["cleared"])


def current() -> Visit:
    if "visit" not in st.session_state:
        st.session_state.visit = _arrive()
    visit: Visit = st.session_state.visit
    use_language(visit.language)
    return visit


def _arrive() -> Visit:
    asked = st.query_params.get("lang", "").lower()[:2]
    preferred = (st.context.locale or "").lower()[:2]
    visit = Visit(
        language=next(code for code in (asked, preferred, "en") if code in LANGUAGES),
        language_is_chosen=asked in LANGUAGES,
        hidden=frozenset(filter(None, st.query_params.get("hide", "").split(","))),
    )
    if "e" in st.query_params:
        visit.open_link(st.query_params["e"])
    return visit


def keep(**query: str) -> None:
    """Hand the work to the browser tab, and put its link in the address, with any further `query`."""
    visit = current()
    visit.query = query

    def restore(kept: str) -> None:
        visit.restore(kept)
        st.rerun()  # the controls change too

    is_fresh = (visit.experiment, visit.work.options) == (Experiment(), {})
    data = {
        "visit": visit.identity,
        "restored": visit.restored,
        "language": visit.language,
        "page": st.context.url,  # a new page has a new address to fill in
        "work": to_kept(visit.work),
        "query": {
            **query,
            "lang": visit.language if visit.language_is_chosen else "",
            "hide": ",".join(sorted(visit.hidden)),
            "e": "" if is_fresh else to_link(visit.work)[0],
        },
    }
    mount("keeper", data, {"restore": restore})
