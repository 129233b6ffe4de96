"""/learn: short lessons, a step at a time. A step's experiment is its own, and never the visitor's."""

import streamlit as st

from playground.host.markup import add_style, scroll_to_top
from playground.lessons.course import Prediction, Task, all_steps, lessons
from playground.lessons.progress import Attempt, LessonProgress
from playground.pages.learn.contents import contents
from playground.pages.learn.hands_on import picture, step_controls
from playground.pages.learn.judging import Verdict, verdict_on
from playground.pages.learn.state import choose, go_to, progress, shown_setup, start_again, store
from playground.session import current_session
from playground.session.keeping import keep
from playground.text.language import _
from playground.ui.formula import formula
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
            question(step.exercise, now.attempt.answer)
            with st.container(key="lesson_controls", horizontal=True, vertical_alignment="center"):
                if now.is_unlocked:
                    step_controls(step, setup)
            feedback = st.container(key="lesson_feedback")
        beside = st.container(key="lesson_picture", gap="xsmall")
        with st.container(key="lesson_more", gap="xsmall"):
            onwards(now)
    with beside:
        keep(lesson=step.lesson, step=str(step.number))
        picture(now, setup)
        with st.container(key="lesson_slips", gap="xsmall"):
            for slip in step.slips if now.is_unlocked else ():
                st.warning(labelled(_("A common slip"), _(slip)))

    if not current_session().is_stopped and (verdict := verdict_on(now, setup.cache)):
        with feedback:
            show_verdict(verdict, step.exercise)
        if verdict.passed and step.key not in now.passed:
            store(progress().passing(step.key))
            st.rerun()  # the list of lessons changes too


def words(now: LessonProgress) -> None:
    step, steps = now.step, lessons()[now.step.lesson].steps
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
    scroll_to_top(step.key)  # A new step starts at the top, wherever Next was pressed.


def question(exercise: Task | Prediction, answer: int | None) -> None:
    kind = _("Try it") if isinstance(exercise, Task) else _("Predict")
    st.markdown(labelled(kind, _(exercise.ask)))
    with st.container(key="lesson_choices", horizontal=True, gap="xsmall"):
        for index, (choice, _condition) in enumerate(getattr(exercise, "choices", ())):
            st.button(
                _(choice),
                key=f"choice {index}",
                on_click=choose,
                args=(index,),
                type="primary" if index == answer else "secondary",
                wrap=True,
            )


def show_verdict(verdict: Verdict, exercise: Task | Prediction) -> None:
    if isinstance(exercise, Task):
        show, word = (st.success, _("Done.")) if verdict.passed else (st.info, _("Not yet."))
    else:
        show, word = (st.success, _("Right.")) if verdict.passed else (st.warning, _("Not quite."))
    show(f"**{word}** {verdict.feedback}")


def labelled(label: str, text: str) -> str:
    return f"**{label}** · {text}"


def onwards(now: LessonProgress) -> None:
    steps = all_steps()
    at = steps.index(now.step)
    before, after = steps[max(at - 1, 0)], steps[min(at + 1, len(steps) - 1)]
    with st.container(horizontal=True, gap="xsmall"):
        st.button(_("Previous step"), key="back", on_click=go_to, args=(before,), disabled=before is now.step)
        st.button(
            _("Next step") if after.lesson == now.step.lesson else _("Next lesson"),
            key="next",
            on_click=go_to,
            args=(after,),
            type="primary" if now.step.key in now.passed else "secondary",
            disabled=after is now.step,
        )
        st.space("stretch")
        st.button(_("Start again"), on_click=start_again, type="tertiary", disabled=now.attempt == Attempt())
    if now.step.derivation:
        with st.expander(_("Derivation, line by line"), key=f"derivation {now.step.key}"):
            for reason, line in now.step.derivation:
                st.markdown(_(reason))
                st.latex(line)
