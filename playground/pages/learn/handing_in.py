"""The Hand in button, and its dialog."""

import re
from typing import Any

import streamlit as st

from playground.lessons.hand_in import LONGEST_NAME, HandIn
from playground.pages.learn.state import progress
from playground.session import current_session
from playground.sharing.download import download_button
from playground.state.options import Option
from playground.text.language import _
from playground.ui.widgets import widget

NAME = Option("student_name", "", lambda name: type(name) is str and len(name) <= LONGEST_NAME)


def hand_in_button(key: str, **looks: Any) -> None:
    if st.button(_("Hand in"), key, icon=":material/assignment_turned_in:", **looks):
        st.dialog(_("Hand in"), on_dismiss="rerun")(_dialog)()


def _dialog() -> None:
    session, now = current_session(), progress()
    name = NAME.of(session.workspace.private)
    count = len(HandIn.of(name, now).solutions)
    solved = sum(now.solution(step) is not None for step in now.steps)
    st.markdown(_("Steps and tasks in the file: {count}. Passed: {solved}.", count=count, solved=solved))
    widget(
        "text",
        NAME.name,
        _("Your name"),
        name,
        (),
        lambda new: session.note(**{NAME.name: new}),
        max_chars=LONGEST_NAME,
        autocomplete="name",
        live=True,
    )

    def file() -> bytes:
        return HandIn.of(NAME.of(session.workspace.private).strip(), now).to_file()

    stem = re.sub(r"\W+", "-", name).strip("-")
    download_button(
        _("Save the file"),
        f"{stem}-solutions.json",
        file,
        type="primary",
        disabled=not (name.strip() and count),
    )
    st.caption(
        _("Send it to your teacher. It holds your name and your solutions, and the server keeps neither.")
    )
