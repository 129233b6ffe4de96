"""The menu of a page's examples, each one click away."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from core.datasets.drawing import Drawing
from playground.session import current_session
from playground.settings import SETTINGS
from playground.state.workspace import Workspace
from playground.text.language import _

# What would stand in the way of an example's point.
_PUT_AWAY = dict.fromkeys(("pins", "earlier", "own_start", "own_model", "holding", "guessing", "zoom"))


@dataclass(frozen=True)
class Example:
    label: str
    settings: dict[str, Any]
    options: dict[str, Any] = field(default_factory=dict)
    page: str = ""  # if it is not the one that offers it

    def opened_in(self, workspace: Workspace) -> Workspace:
        """Return the workspace with this example open.

        The visitor's drawing on the example's data set stays, unless it has cleared that data set away.
        """
        experiment = workspace.experiment.afresh().but(**self.settings)
        drawing = workspace.all_drawings().get(experiment.board, Drawing())
        opened = workspace.moved_to(experiment).not_waiting()
        opened = opened.with_drawings({experiment.board: Drawing() if drawing.cleared else drawing})
        return opened.choosing(**_PUT_AWAY | self.options)


PLAIN = {"degree": 1, "prior": "flat"}


def examples_menu(examples: tuple[Example, ...], ways_in: tuple[Example, ...] = ()) -> None:
    """Show a button for each of the `ways_in`, and a menu of those and the other examples."""
    session = current_session()
    # An example would change settings that the student could not change back.
    if session.hidden & {"examples", *SETTINGS}:
        return
    by_label = {
        _(example.label): example
        for example in (*ways_in, *examples)
        if not (example.page and "pages" in session.hidden)
    }

    def open_example(example: Example) -> None:
        session.replace_workspace(example.opened_in(session.workspace), "example", is_ready_made=True)

    if ways_in:
        st.caption(_("Start with"), width="content")
    chosen = None
    for label, example in by_label.items():
        if example in ways_in and st.button(
            label, f"way_in {example.label}", on_click=open_example, args=(example,)
        ):
            chosen = label
    chosen = (
        st.menu_button(
            _("Examples"),
            list(by_label),
            key="example",
            on_click=lambda: open_example(by_label[st.session_state.example]),
            icon=":material/lightbulb:",
        )
        or chosen
    )
    if chosen and by_label[chosen].page:
        st.switch_page(session.pages[by_label[chosen].page])
