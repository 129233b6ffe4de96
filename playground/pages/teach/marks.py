"""The table of marks, and a way into any solution behind it."""

from dataclasses import replace

import streamlit as st

from core.support.progress import Progress
from playground.lessons.course import Prediction, Step
from playground.pages.learn.exercise import show_verdict
from playground.pages.learn.hands_on import picture
from playground.pages.learn.judging import verdict_on
from playground.pages.teach.marking import Marking, heading_of
from playground.session import current_session
from playground.session.keeping import keep
from playground.settings import SETTINGS, value_of
from playground.sharing.download import download_button
from playground.state.options import within
from playground.state.patience import check
from playground.text.language import _, said
from playground.text.wording import plain
from playground.ui import live
from playground.ui.uploader import uploader
from playground.ui.widgets import widget

ROW, COLUMN = within("marks_row", 0, 0, 10**6), within("marks_column", 0, 0, 10**6)
_SIGNS = {True: "✓", False: "✗", None: ""}


def show() -> None:
    marking: Marking = st.session_state.setdefault("marking", Marking())
    keep()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        uploader(
            "hand_ins",
            _("Drop all the files that your students handed in"),
            marking.add,
            accept_multiple_files=True,
        )
        if marking.files or marking.refused:
            st.button(_("Clear the table"), on_click=st.session_state.pop, args=("marking",))
    st.caption(
        _(
            "Every solution is fitted and judged again here. A name is only what was typed: nothing proves "
            "who "
            "made a file. The files stay in the server's memory until this tab is closed or reloaded."
        )
    )
    with st.container():
        if marking.refused:
            lines = [
                _("“{file}” is not marked. {cause}", file=name, cause=said(why))
                for name, why in marking.refused
            ]
            st.warning("  \n".join(map(plain, lines)))
    if not marking.files or current_session().is_stopped:
        return
    with live.progress(st.empty()):
        marks = marking.marks(Progress(check))
    _table(marking, marks)
    if steps := marking.steps:
        _solution(marking, steps)


def _table(marking: Marking, marks: dict[str, list[bool | None]]) -> None:
    # These need pandas, which the other pages should not wait for.
    from playground.pages.data.grid import show_columns
    from playground.sharing.exports.tables import as_csv

    steps, rows = marking.steps, range(len(marking.files))
    twins = [{row for group, _count in marking.twins(step) for row in group} for step in steps]
    first = [
        (_("Name"), [hand_in.name for _file, hand_in in marking.files]),
        (_("Passed"), [sum(marks[step.key][row] is True for step in steps) for row in rows]),
    ]
    shown = [
        (heading_of(step), [_SIGNS[marks[step.key][row]] + " =" * (row in same) for row in rows])
        for step, same in zip(steps, twins, strict=True)
    ]
    saved = [
        *(
            (heading_of(step), ["" if mark is None else int(mark) for mark in marks[step.key]])
            for step in steps
        ),
        (
            _("Identical drawings"),
            [
                "; ".join(heading_of(s) for s, same in zip(steps, twins, strict=True) if row in same)
                for row in rows
            ],
        ),
        (_("File"), [file_name for file_name, _hand_in in marking.files]),
    ]

    def open_cell() -> None:
        for row, column in st.session_state.marks_grid.selection.cells:
            current_session().note(**{ROW.name: row, COLUMN.name: max(int(column) - len(first), 0)})

    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(_("Files marked: {count}", count=len(rows)), anchor=False)
        download_button(_("CSV"), "marks.csv", lambda: as_csv([*first, *saved]))
    show_columns(
        [*first, *shown], alt=_("Marks"), key="marks_grid", on_select=open_cell, selection_mode="single-cell"
    )
    st.caption(
        _("✓ passed, ✗ tried, = the same drawing as another student's. A point or two can agree by chance.")
    )
    with st.container():
        if remarks := list(marking.remarks()):
            with st.container(height=160 if len(remarks) > 5 else "content", border=False):
                st.info("  \n".join(map(plain, remarks)))


def _solution(marking: Marking, steps: list[Step]) -> None:
    session = current_session()
    row = min(ROW.of(session.workspace.private), len(marking.files) - 1)
    column = min(COLUMN.of(session.workspace.private), len(steps) - 1)
    names = [f"{place + 1}. {hand_in.name}" for place, (_file, hand_in) in enumerate(marking.files)]
    step, attempt = steps[column], marking.attempt(row, steps[column])
    with st.container(key="lesson"):
        with st.container(key="lesson_words", gap="xsmall"):
            st.header(_("A solution"), anchor=False)
            widget(
                "list",
                ROW.name,
                _("Student"),
                row,
                range(len(names)),
                lambda new: session.note(marks_row=new),
                names.__getitem__,
            )
            widget(
                "list",
                COLUMN.name,
                _("Step"),
                column,
                range(len(steps)),
                lambda new: session.note(marks_column=new),
                lambda at: heading_of(steps[at]),
            )
        words = st.container(key="lesson_exercise", border=True, gap="xsmall")
        beside = st.container(key="lesson_picture")
    if attempt is None:
        words.markdown(_("This step was not tried."))
        return
    setup = attempt.setup(session.cache, step)
    with beside:
        # Under a key of its own, nothing that is done to it reaches the teacher's own attempt at the step.
        picture(replace(step, lesson=f"marked-{row}-{step.lesson}"), attempt, setup, has_pen=False)
    with words:
        if isinstance(step.exercise, Prediction) and attempt.answer is not None:
            st.markdown(_("Answer: {choice}", choice=_(step.exercise.choices[attempt.answer][0])))
        for name in (name for name in step.controls if name in SETTINGS):
            value = SETTINGS[name].show(value_of(setup.experiment, name))
            st.markdown(_("{setting}: {value}", setting=_(SETTINGS[name].label), value=value))
        if verdict := verdict_on(step, attempt, session.cache):
            show_verdict(verdict, step)
