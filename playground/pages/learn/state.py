"""The student's place in the lessons: read from the session, and changed there."""

from dataclasses import replace
from typing import Any

import streamlit as st

from playground.lessons.attempt import Attempt
from playground.lessons.course import Step
from playground.lessons.progress import LessonProgress
from playground.lessons.setup import LessonSetup
from playground.session import current_session
from playground.session.offers import Offer


def progress() -> LessonProgress:
    return LessonProgress(current_session().lessons)


def store(new: LessonProgress) -> None:
    current_session().lessons = new.entries


def go_to(step: Step) -> None:
    store(progress().at(step))
    st.rerun()  # the list of lessons changes too


def change(step: Step, /, **changes: Any) -> None:
    attempt = progress().attempt_on(step)
    store(progress().attempted(replace(attempt, changes={**attempt.changes, **changes}), step.key))


def choose(answer: int) -> None:
    """Record an answer. The first answer shows what was asked about, wherever a dial has been left."""
    now = progress()
    store(now.attempted(replace(now.attempt if now.is_unlocked else Attempt(), answer=answer)))
    st.session_state.has_news = True


def start_again() -> None:
    session, now = current_session(), progress()
    session.make_offer(Offer("restart", lessons=LessonProgress().at(now.step).attempted(now.attempt).entries))
    store(now.attempted(Attempt()))
    session.replays += 1
    st.rerun()  # the notices change too


def shown_setup() -> LessonSetup:
    now = progress()
    return now.attempt.setup(current_session().cache, now.step)
