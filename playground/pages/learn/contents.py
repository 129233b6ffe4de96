"""The sidebar: the list of lessons, and the way out to the playground."""

from dataclasses import replace

import streamlit as st

from core.messages import Message
from playground.lessons.course import all_steps, lessons
from playground.lessons.progress import LessonProgress
from playground.pages.learn.lending import with_experiment
from playground.pages.learn.state import go_to, progress, shown_setup
from playground.pages.learn.views.pictures import PICTURES
from playground.session import current_session
from playground.text.language import _


def contents() -> None:
    now, session = progress(), current_session()
    session.offered["lessons"] = _("List of lessons")
    if "lessons" in session.hidden:
        return
    with st.container(key="contents", gap="xxsmall"):
        for order, one in enumerate(lessons().values(), start=1):
            left = [step for step in one.steps if step.key not in now.passed]
            st.button(
                f"{order}\\. {_(one.title)}{'' if left else ' ✓'}",
                key=f"open {one.name}",
                on_click=go_to,
                args=((left or one.steps)[0],),
                type="secondary" if one.name == now.step.lesson else "tertiary",
                width="stretch",
                wrap=True,
            )
    done, count = len(now.passed), len(all_steps())
    st.progress(done / count, _("{done} of {count} steps passed", done=done, count=count))
    session.offered["open"] = label = _("Open in the playground")
    if "open" not in session.hidden and st.button(label, icon=":material/open_in_new:", width="stretch"):
        open_in_playground(now)


def open_in_playground(now: LessonProgress) -> None:
    session, setup, picture = current_session(), shown_setup(), PICTURES[now.attempt.picture_name(now.step)]
    asked = setup.experiment.but(upload=session.experiment.upload)
    workspace = with_experiment(session.workspace, asked)
    if workspace.experiment != asked:
        session.notice = Message(
            "Your own drawing on this data set is kept, so the fit may differ from the lesson's."
        )
    workspace = replace(workspace, options={**workspace.options, **picture.options, **setup.options})
    session.replace_workspace(workspace, "lesson", is_ready_made=True)
    st.switch_page(session.pages[picture.page])
