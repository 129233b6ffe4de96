"""/learn: short lessons, a step at a time. A step's experiment is its own, and never the visitor's."""

import streamlit as st

from playground.host.markup import add_style, scroll_into_view, scroll_to_top
from playground.lessons.attempt import Attempt
from playground.lessons.course import Goals, all_steps, lessons
from playground.lessons.progress import LessonProgress
from playground.pages.learn.contents import contents
from playground.pages.learn.exercise import labelled, question, show_verdict, title_of
from playground.pages.learn.handing_in import hand_in_button
from playground.pages.learn.hands_on import picture, step_controls
from playground.pages.learn.judging import verdict_on
from playground.pages.learn.state import go_to, progress, shown_setup, start_again, store
from playground.session import current_session
from playground.session.keeping import keep
from playground.text.language import _
from playground.text.wording import plain
from playground.ui.formula import formula, latex
from playground.ui.widgets import widget


def page() -> None:
    add_style("lesson")
    with st.sidebar:
        contents()
    lesson()


@st.fragment
def lesson() -> None:
    now, setup = progress(), shown_setup()
    step = now.step
    with st.container(key="lesson"):
        with st.container(key="lesson_words", gap="xsmall"):
            words(now)
        with st.container(key="lesson_exercise", border=True, gap="xsmall"):
            question(step, now.attempt.answer)
            with st.container(key="lesson_controls", horizontal=True, vertical_alignment="center"):
                if now.is_unlocked:
                    step_controls(step, setup)
            feedback = st.container(key="lesson_feedback")
        beside = st.container(key="lesson_picture", gap="xsmall")
        with st.container(key="lesson_more", gap="xsmall"):
            onwards(now)
            with st.container(key="lesson_slips", gap="xsmall"):
                for slip in step.slips if now.is_unlocked else ():
                    st.warning(labelled(_("A common slip"), _(slip)))
    with beside:
        task = next((token for token, own in now.tasks.items() if own.key == step.key), "")
        keep(**{"task": task} if task else {"lesson": step.lesson, "step": str(step.number)})
        picture(step, now.attempt, setup)

    if not current_session().is_stopped and (verdict := verdict_on(step, now.attempt, setup.cache)):
        with feedback:
            show_verdict(verdict, step)
        if verdict.passed and not now.solution(step):
            store(progress().solved())
            st.session_state.has_news = True
            st.rerun()  # the list of lessons changes too
        if st.session_state.pop("has_news", False):  # On a phone the verdict may be out of view.
            with feedback:
                scroll_into_view("lesson_feedback")


def words(now: LessonProgress) -> None:
    step = now.step
    scroll_to_top(step.key)  # A new step starts at the top, wherever Next was pressed.
    if isinstance(step.exercise, Goals):
        st.header(plain(title_of(step)), anchor=False)
        return
    steps = lessons()[step.lesson].steps
    with st.container(key="lesson_place", horizontal=True, vertical_alignment="center"):
        st.caption(_(lessons()[step.lesson].title))
        widget(
            "segments",
            "step",
            _("Step"),
            step.number,
            [other.number for other in steps],
            lambda chosen: go_to(steps[chosen - 1]),
            lambda n: f"{n} ✓" if steps[n - 1].key in now.passed else str(n),
            label_visibility="collapsed",
        )
    st.header(_(step.title), anchor=False)
    st.markdown(_(step.text))
    formula(step.formula, step.code)


def onwards(now: LessonProgress) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        if isinstance(now.step.exercise, Goals):
            hand_in_button("hand in task", type="primary" if now.step.key in now.passed else "secondary")
        else:
            step_buttons(now)
        st.space("stretch")
        st.button(_("Start again"), on_click=start_again, type="tertiary", disabled=now.attempt == Attempt())
    if now.step.derivation:
        with st.expander(_("Derivation, line by line"), key=f"derivation {now.step.key}"):
            for reason, line in now.step.derivation:
                st.markdown(_(reason))
                latex(line)


def step_buttons(now: LessonProgress) -> None:
    steps = all_steps()
    at = steps.index(now.step)
    before, after = steps[max(at - 1, 0)], steps[min(at + 1, len(steps) - 1)]
    st.button(_("Previous step"), key="back", on_click=go_to, args=(before,), disabled=before is now.step)
    st.button(
        _("Next step") if after.lesson == now.step.lesson else _("Next lesson"),
        key="next",
        on_click=go_to,
        args=(after,),
        type="primary" if now.step.key in now.passed else "secondary",
        disabled=after is now.step,
    )
