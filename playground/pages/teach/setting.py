"""Setting a task: the teacher's form, their own try at it, and its link."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from core.experiment import UPLOAD, Experiment
from playground.lessons import tasks
from playground.lessons.attempt import Attempt
from playground.lessons.course import Step
from playground.pages.learn.exercise import show_verdict
from playground.pages.learn.hands_on import picture, step_controls
from playground.pages.learn.judging import passes, verdict_on
from playground.pages.learn.state import progress, store
from playground.session import current_session
from playground.session.keeping import keep
from playground.settings import SETTINGS, value_of
from playground.sharing.inviting import invitation
from playground.state.options import DAMAGE
from playground.state.workspace import Workspace
from playground.storage.link import LONGEST_LINK, SHARED_TABLE, leaves_out_table, to_link
from playground.text.language import _, listed
from playground.text.wording import plain
from playground.ui.widgets import widget

DRAFT = "draft of a task"  # its entry in the browser
POINTS = "points"  # stands for the pen, among the controls
Record = Mapping[str, Any]


def show() -> None:
    session = current_session()
    if leaves_out_table(session.workspace):
        keep()
        st.info(
            _(
                "A task holds your table only if its link does. Put it there, under Share, or choose "
                "built-in data."
            )
        )
        return
    start, record = session.experiment, _draft(session.experiment)
    with st.sidebar:
        _form(record, start)
    # A task has no use for the pages' options, and its QR code is coarser without them.
    options = {SHARED_TABLE: start.upload.digest} if start.upload and start.source == UPLOAD else {}
    link, is_cut = to_link(Workspace(start, options))
    token = tasks.to_task_link(record, link)
    step = tasks.task_step(f"draft-{tasks.code_of(link)}", record, start)
    _trial(step, bool(record["goals"]))
    st.subheader(_("The link for your students"), anchor=False)
    if not record["goals"]:
        st.info(_("Pick at least one goal."))
    elif is_cut or len(token) > LONGEST_LINK:
        st.warning(_("This task is too large for a link. Draw fewer points, or shorten the question."))
    else:
        invitation("learn", {"task": token, "lang": session.language if session.language_is_chosen else ""})
        st.caption(_("Its code among the marks is {code}.", code=tasks.code_of(token)[:4]))


def _draft(start: Experiment) -> Record:
    """Return the task so far, with the goals that suit this experiment."""
    aims = tasks.aims_for(start)
    with suppress(*DAMAGE):
        record = dict(current_session().lessons[DRAFT])
        record["goals"] = [goal for goal in record["goals"] if goal[0] in aims]
        tasks.task_step("", record, start)
        return record
    goals = [_first_goal(aims[0]), _first_goal("nonzero")]
    return {
        "title": "",
        "question": "",
        "controls": ["prior", start.hold, "degree"],
        "draw": False,
        "goals": goals,
    }


def _first_goal(measure: str) -> list[Any]:
    return [measure, tasks.AIMS[measure].side, tasks.AIMS[measure].bound]


def _form(record: Record, start: Experiment) -> None:
    session = current_session()

    def write(**parts: Any) -> None:
        session.lessons = {**session.lessons, DRAFT: {**_draft(start), **parts}}

    widget(
        "text",
        "task_title",
        _("Title"),
        record["title"],
        (),
        lambda new: write(title=new),
        max_chars=tasks.LONGEST_TITLE,
    )
    widget(
        "paragraphs",
        "task_question",
        _("Question"),
        record["question"],
        (),
        lambda new: write(question=new),
        max_chars=tasks.LONGEST_QUESTION,
    )
    unheld = "scale" if start.hold == "strength" else "strength"
    allowed = [*record["controls"], *[POINTS] * record["draw"]]
    widget(
        "several",
        "task_controls",
        _("Students may change"),
        allowed,
        [name for name in (POINTS, *tasks.CONTROLS) if name != unheld or name in allowed],
        lambda new: write(controls=[name for name in tasks.CONTROLS if name in new], draw=POINTS in new),
        lambda name: _("The points") if name == POINTS else _(SETTINGS[name].label),
        help=_(
            "Whoever may change the points can also erase test points. A goal on the points left prevents "
            "that."
        ),
        placeholder=_("Nothing"),
        wrap=True,
    )
    goals = {goal[0]: goal for goal in record["goals"]}
    widget(
        "several",
        "task_goals",
        _("Goals"),
        list(goals),
        tasks.aims_for(start),
        lambda new: write(goals=[goals.get(name) or _first_goal(name) for name in new]),
        lambda name: _(tasks.AIMS[name].label),
        placeholder=_("Pick at least one goal."),
        wrap=True,
    )

    def amend(measure: str, place: int, new: Any) -> None:
        amended = [list(goal) for goal in _draft(start)["goals"]]
        for goal in (goal for goal in amended if goal[0] == measure):
            goal[place] = float(f"{new / 100:.12g}") if place == 2 and tasks.AIMS[measure].is_share else new
        write(goals=amended)

    for measure, side, bound in goals.values():
        aim = tasks.AIMS[measure]
        label, sides = _(aim.label) + " (%)" * aim.is_share, {"least": _("at least"), "most": _("at most")}
        with st.container(horizontal=True, wrap=False, vertical_alignment="bottom", gap="xsmall"):
            widget(
                "list",
                f"task_side {measure}",
                label,
                side,
                list(sides),
                partial(amend, measure, 1),
                sides.__getitem__,
            )
            widget(
                "number",
                f"task_bound {measure}",
                _("Bound: {measure}", measure=label),
                float(f"{bound * (100 if aim.is_share else 1):.12g}"),
                (),
                partial(amend, measure, 2),
                min_value=0.0,
                max_value=100.0 if aim.is_share else 1e15,
                step=1.0,
                format="%g",
                label_visibility="collapsed",
                width=70,
            )


def _trial(step: Step, has_goals: bool) -> None:
    """Show the task as a student gets it, for the teacher to solve."""
    session, attempt = current_session(), progress().attempt_on(step)
    setup = attempt.setup(session.cache, step)
    with st.container(key="lesson"):
        with st.container(key="lesson_words", gap="xsmall"):
            st.header(_("Try it yourself"), anchor=False)
            names = [
                SETTINGS[name].show(value_of(session.experiment, name))
                for name in ("source", "model", "prior")
            ]
            st.markdown(
                plain(
                    _(
                        "Students start from your present experiment: {settings}. Change it on any page.",
                        settings=listed(names),
                    )
                )
            )
        with st.container(key="lesson_exercise", border=True, gap="xsmall"):
            with st.container(key="lesson_controls", horizontal=True, vertical_alignment="center"):
                step_controls(step, setup)
            feedback = st.container(key="lesson_feedback")
        beside = st.container(key="lesson_picture")
        with st.container(key="lesson_more"):
            st.button(
                _("Start again"),
                on_click=lambda: store(progress().attempted(Attempt(), step.key)),
                type="tertiary",
                disabled=attempt == Attempt(),
            )
    with beside:
        keep()
        picture(step, attempt, setup)
    if not session.is_stopped and has_goals and (verdict := verdict_on(step, attempt, session.cache)):
        with feedback:
            show_verdict(verdict, step)
            if passes(step, Attempt(), session.cache):
                st.warning(
                    _("The start already meets every goal, so students would pass without doing anything.")
                )
