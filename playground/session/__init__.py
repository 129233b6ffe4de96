"""One browser tab's session: the server's copy of its work, and the ways in which that is changed.

The browser keeps the work itself (see `keeping`), so a session may be lost at any moment.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import streamlit as st

from core.datasets.drawing import Drawing
from core.experiment import Experiment
from core.messages import Message
from playground.host.internals import collect_soon
from playground.session.offers import Offer
from playground.stage.scene import Scene, ShownRun
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.state.runs import OF_THE_MOMENT
from playground.state.workspace import Workspace
from playground.text.language import LANGUAGES, use_language

if TYPE_CHECKING:
    from playground.session.draft import Draft

_SET_THE_STRENGTH = ("scale", "hold", "own_best", "adopt", "selection_scale")


@dataclass
class Session:
    # What the browser keeps.
    workspace: Workspace = field(default_factory=Workspace)
    lessons: Options = field(default_factory=dict)  # the entries that outlast the tab: lessons, tasks, scenes
    offer: Offer | None = None
    language: str = "en"
    language_is_chosen: bool = False
    hidden: frozenset[str] = frozenset()  # controls that a teacher's link hides
    revision: int = 0  # of the browser's last edit that the work includes

    # How far the browser and this session have met.
    arrived_with: Workspace | None = None  # None until the browser has said what it keeps
    has_picture: bool = False  # whether the tab arrived with one, from a session that is lost
    runs: int = 0  # counts the messages to the browser, which says which one it saw last
    overruled: dict[str, int] = field(default_factory=dict)  # the last run to move a widget off a value
    missed: list[Callable[[], None]] | None = None  # in the first run: changes that no session received
    stopped: tuple[object, ...] | None = None  # what was being computed when Stop was pressed

    # What the server alone has, and can do without.
    cache: ResultCache = field(default_factory=ResultCache)
    draft: Draft | None = None
    ready_made: tuple[Experiment, Options] | None = None  # the settings of the last example
    pages: dict[str, Any] = field(default_factory=dict)  # by name, for st.switch_page
    page: str = ""  # the name of the one in view
    query: dict[str, str] = field(default_factory=dict)  # what the page in view adds to the address
    offered: dict[str, str] = field(default_factory=dict)  # the label of each widget on that page, by name
    notice: Message | None = None  # about the link that was opened
    scene: Scene | None = None  # the one on the stage, for export
    first_picture: Scene | None = None  # one that went ahead of its diagnosis
    is_catching_up: bool = False  # whether this run brings that diagnosis
    held: set[str] = field(default_factory=set)  # the arrays of the last scene, which the browser has
    shown: Sequence[ShownRun] = ()  # the runs in that scene
    adjustable: dict[str, bool] = field(default_factory=dict)  # the page's settings, and which are folded
    replays: int = 0  # raised to make the stage play from the start

    @property
    def experiment(self) -> Experiment:
        return self.workspace.experiment

    @property
    def shows_step(self) -> bool:
        """Whether the picture has an experiment of its own, and not the visitor's."""
        return self.page in ("learn", "teach")

    @property
    def is_stopped(self) -> bool:
        """Stop holds until the visitor changes something, or asks to run again."""
        return self.stopped == self._asked()

    def hides(self, control: str) -> bool:
        return control in self.hidden or (control in _SET_THE_STRENGTH and "strength" in self.hidden)

    def stop(self) -> None:
        self.stopped = self._asked()

    def _asked(self) -> tuple[object, ...]:
        return self.experiment, self.workspace.options, self.lessons, st.context.url

    def change(self, **changes: Any) -> None:
        self.workspace = self.workspace.changed(**changes)

    def change_mid_run(self, **changes: Any) -> None:
        self.workspace = self.workspace.changed_mid_run(**changes)

    def choose(self, **options: Any) -> None:
        self.workspace = self.workspace.choosing(**options)

    def note(self, **private: Any) -> None:
        self.workspace = self.workspace.noting(**private)

    def choose_language(self, code: str) -> None:
        self.language, self.language_is_chosen = code, True

    def follow_address(self, query: Options) -> None:
        """Take the language and the hidden controls from the parameters of an address."""
        asked = str(query.get("lang", "")).lower()[:2]
        preferred = (st.context.locale or "").lower()[:2]
        self.language = next(code for code in (asked, preferred, "en") if code in LANGUAGES)
        self.language_is_chosen = asked in LANGUAGES
        self.hidden = frozenset(filter(None, str(query.get("hide", "")).split(",")))

    def replace_workspace(
        self, workspace: Workspace, reason: str, is_ready_made: bool = False, draft: Draft | None = None
    ) -> None:
        """Go to other work, and play it. If that discards anything of the visitor's own, offer to undo it.

        `draft` is the one that goes with the old work, if the session has already taken another.
        """
        before, old, new = self.workspace, self.workspace.all_drawings(), workspace.all_drawings()
        boards = tuple(board for board in old | new if old.get(board) != new.get(board))
        if (
            _settings(before) not in (self.ready_made, _settings(Workspace()), _settings(workspace))
            or before.experiment.upload not in (None, workspace.experiment.upload)
            or (before.awaited and not workspace.awaited)
            or old.keys() & boards
        ):
            self.make_offer(Offer(reason, before, boards, draft=draft or self.draft))
        self.workspace = workspace.noting(**OF_THE_MOMENT)
        self.ready_made = _settings(workspace) if is_ready_made else None
        self.replays += 1

    def make_offer(self, offer: Offer | None) -> None:
        """Replace the offer. A table that only the last offer held on to is freed with it."""
        earlier, self.offer = self.offer and self.offer.workspace, offer
        if earlier and earlier.experiment.upload not in (None, self.experiment.upload):
            self.cache, self.stopped, self.ready_made = ResultCache(), None, None
            collect_soon()

    def accept_offer(self) -> None:
        offer, self.offer = self.offer, None
        if offer:
            self.lessons = {**self.lessons, **offer.lessons}
            self.replace_workspace(offer.applied_to(self.workspace), "return")
            self.draft = offer.draft or self.draft


def _settings(workspace: Workspace) -> tuple[Experiment, Options]:
    return replace(workspace.experiment, drawing=Drawing()), workspace.options


def current_session() -> Session:
    if "session" not in st.session_state:
        st.session_state.session = Session()
        st.session_state.session.follow_address(st.query_params.to_dict())
    session: Session = st.session_state.session
    use_language(session.language)
    return session
