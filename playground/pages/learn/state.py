"""The student's place in the lessons: read from the visit, and changed there."""

from dataclasses import replace
from typing import Any

import streamlit as st

from playground.lessons.course import Step
from playground.lessons.progress import Attempt, Progress
from playground.lessons.setup import Trial
from playground.session import current
from playground.session.offers import Offer


def progress() -> Progress:
    return Progress(current().lessons)


def store(new: Progress) -> None:
    current().lessons = new.entries


def go_to(step: Step) -> None:
    store(progress().at(step))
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
    visit, now = current(), progress()
    visit.make_offer(Offer("restart", lessons=Progress().at(now.step).attempted(now.attempt).entries))
    store(now.attempted(Attempt()))
    visit.replays += 1
    st.rerun()  # the notices change too


def shown_trial() -> Trial:
    now = progress()
    return now.attempt.trial(current().lab, now.step)
