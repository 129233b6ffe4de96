"""A step's question and the verdict on it, as the student and the teacher both see them."""

import streamlit as st

from playground.lessons.course import Goals, Prediction, Step
from playground.pages.learn.judging import Verdict
from playground.pages.learn.state import choose
from playground.text.language import _
from playground.text.wording import plain


def title_of(step: Step) -> str:
    """Return the title as plain text. A teacher's words are never translated."""
    return step.title or _("Task") if isinstance(step.exercise, Goals) else _(step.title)


def question(step: Step, answer: int | None) -> None:
    exercise = step.exercise
    if isinstance(exercise, Goals):
        ask = "  \n".join(map(plain, exercise.ask.splitlines())) or _("Meet the goals.")
    else:
        ask = _(exercise.ask)
    st.markdown(labelled(_("Predict") if isinstance(exercise, Prediction) else _("Try it"), ask))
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


def show_verdict(verdict: Verdict, step: Step) -> None:
    if isinstance(step.exercise, Prediction):
        show, word = (st.success, _("Right.")) if verdict.passed else (st.warning, _("Not quite."))
    else:
        show, word = (st.success, _("Done.")) if verdict.passed else (st.info, _("Not yet."))
    show(f"**{word}** {verdict.feedback}")


def labelled(label: str, text: str) -> str:
    return f"**{label}** · {text}"
