"""The sidebar: the list of lessons, and the way out to the playground."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core.messages import Message
from playground.lessons.course import Step, lessons
from playground.lessons.progress import LessonProgress
from playground.pages.learn.exercise import title_of
from playground.pages.learn.handing_in import hand_in_button
from playground.pages.learn.lending import with_experiment
from playground.pages.learn.state import go_to, progress, shown_setup
from playground.pages.learn.views.pictures import PICTURES
from playground.session import current_session
from playground.text.language import _
from playground.text.wording import plain


def contents() -> None:
    now, session = progress(), current_session()
    session.offered["lessons"] = _("List of lessons")
    if "lessons" in session.hidden:
        return
    with st.container(key="contents", gap="xxsmall"):
        for task in now.tasks.values():
            _entry(plain(title_of(task)), [task], now)
        for order, one in enumerate(lessons().values(), start=1):
            _entry(f"{order}\\. {_(one.title)}", one.steps, now)
    done, count = len(now.passed), len(now.steps)
    st.progress(done / count, _("{done} of {count} steps passed", done=done, count=count))
    hand_in_button("hand in", width="stretch")
    session.offered["open"] = label = _("Open in the playground")
    if "open" not in session.hidden and st.button(label, icon=":material/open_in_new:", width="stretch"):
        open_in_playground(now)


def _entry(label: str, steps: Sequence[Step], now: LessonProgress) -> None:
    left = [step for step in steps if step.key not in now.passed]
    st.button(
        f"{label}{'' if left else ' ✓'}",
        key=f"open {steps[0].lesson}",
        on_click=go_to,
        args=((left or steps)[0],),
        type="secondary" if steps[0].lesson == now.step.lesson else "tertiary",
        width="stretch",
        wrap=True,
    )


def open_in_playground(now: LessonProgress) -> None:
    session, setup, picture = current_session(), shown_setup(), PICTURES[now.attempt.picture_name(now.step)]
    asked = setup.experiment.but(upload=setup.experiment.upload or session.experiment.upload)
    workspace = with_experiment(session.workspace, asked)
    if workspace.experiment != asked:
        session.notice = Message(
            "Your own drawing on this data set is kept, so the fit may differ from the lesson's."
        )
    workspace = replace(workspace, options={**workspace.options, **picture.options, **setup.options})
    session.replace_workspace(workspace, "lesson", is_ready_made=True)
    st.switch_page(session.pages[picture.page])
