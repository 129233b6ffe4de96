"""The sidebar: the list of lessons, and the way out to the playground."""

from dataclasses import replace

import streamlit as st

from core.messages import Message
from playground.lessons.course import all_steps, lessons
from playground.lessons.progress import Progress
from playground.pages.learn.lending import with_experiment
from playground.pages.learn.state import go_to, progress, shown_trial
from playground.pages.learn.views.pictures import PICTURES
from playground.session import current
from playground.text.language import _


def contents() -> None:
    now, visit = progress(), current()
    visit.offered["lessons"] = _("List of lessons")
    if "lessons" in visit.hidden:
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
    visit.offered["open"] = label = _("Open in the playground")
    if "open" not in visit.hidden and st.button(label, icon=":material/open_in_new:", width="stretch"):
        open_in_playground(now)


def open_in_playground(now: Progress) -> None:
    visit, trial, picture = current(), shown_trial(), PICTURES[now.attempt.picture_name(now.step)]
    asked = trial.experiment.but(upload=visit.experiment.upload)
    work = with_experiment(visit.work, asked)
    if work.experiment != asked:
        visit.notice = Message(
            "Your own drawing on this data set is kept, so the fit may differ from the lesson's."
        )
    work = replace(work, options={**work.options, **picture.options, **trial.options})
    visit.replace_work(work, "lesson", is_ready_made=True)
    st.switch_page(visit.pages[picture.page])
