"""The student's place in the lessons: read from the visit, and changed there."""

from dataclasses import replace
from typing import Any

import streamlit as st

from playground.lessons.course import Step
from playground.lessons.progress import Attempt, Progress, progress_in
from playground.lessons.trial import Trial
from playground.visit import current


def progress() -> Progress:
    visit = current()
    return progress_in(visit.work, visit.lab)


def store(new: Progress) -> None:
    visit = current()
    visit.work = new.kept_in(visit.work)


def go_to(step: Step) -> None:
    store(replace(progress(), step=step))
    st.rerun()  # the list of lessons changes too


def attempt(**parts: Any) -> None:
    now = progress()
    store(now.attempted(replace(now.attempt, **parts)))


def change(**changes: Any) -> None:
    attempt(changes={**progress().attempt.changes, **changes})


def choose(answer: int) -> None:
    """The first answer shows what was asked about, wherever a dial has been left."""
    now = progress()
    store(now.attempted(replace(now.attempt if now.is_unlocked else Attempt(), answer=answer)))


def start_again() -> None:
    store(progress().attempted(Attempt()))
    current().replays += 1


def shown_trial() -> Trial:
    now = progress()
    return now.attempt.trial(current().lab, now.step)
