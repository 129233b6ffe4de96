"""The menu of a page's examples, each one click away."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from core.datasets.drawing import Drawing
from playground.session import current_session
from playground.settings import SETTINGS
from playground.state.workspace import Workspace
from playground.text.language import _


@dataclass(frozen=True)
class Example:
    label: str
    settings: dict[str, Any]
    options: dict[str, Any] = field(default_factory=dict)

    def opened_in(self, workspace: Workspace) -> Workspace:
        """Return the workspace with this example open.

        The visitor's drawing on the example's data set stays, unless it has cleared that data set away.
        """
        experiment = workspace.experiment.afresh().but(**self.settings)
        drawing = workspace.all_drawings().get(experiment.board, Drawing())
        opened = workspace.moved_to(experiment).not_waiting()
        opened = opened.with_drawings({experiment.board: Drawing() if drawing.cleared else drawing})
        return replace(opened, options={**workspace.options, **self.options})


PLAIN = {"degree": 1, "prior": "flat"}


def examples_menu(examples: tuple[Example, ...]) -> None:
    session = current_session()
    # An example would change settings that the student could not change back.
    if session.hidden & {"examples", *SETTINGS}:
        return
    by_label = {_(example.label): example for example in examples}

    def chosen() -> None:
        example = by_label[st.session_state.example]
        session.replace_workspace(example.opened_in(session.workspace), "example", is_ready_made=True)

    st.menu_button(_("Examples"), list(by_label), key="example", on_click=chosen, icon=":material/lightbulb:")
