"""Drawn points as a table that can be edited, beside the plane that shows them."""

from typing import Any

import streamlit as st

from core.data.dataset import Dataset
from core.data.drawing import MOST_POINTS
from core.data.sources import PEN_NAMES
from core.messages import InputError
from core.studies.point_rows import drawn_rows, taken_over, with_rows
from playground import controls
from playground.figures.plane import sheet_of
from playground.language import _, said
from playground.live import live
from playground.pages.data.grid import Rows, edit_rows
from playground.views.table import points_scene
from playground.visit import current
from playground.wording import plain


def show() -> None:
    controls.sidebar(
        first=("task", "source", "columns"), without=(*controls.FIRST[3:], *controls.MORE_TRAINING)
    )
    left, right = st.columns(2, gap="medium")

    def beside() -> None:
        with right:
            _editor()

    with left:
        live(points_scene, below=beside)


def _editor() -> None:
    visit = current()
    sample = visit.lab.sample(visit.experiment)
    base, drawing = sample.base, visit.experiment.drawing
    if not base.is_drawable:
        st.info(_("Points can be drawn only where the plane shows all of the features."))
        return
    pens = list(sheet_of(visit.experiment, sample).class_names)

    def rows_now() -> Rows:
        rows = drawn_rows(visit.experiment.drawing, base)
        return [[across, up, *([pens[pen]] if pens else []), is_test] for across, up, pen, is_test in rows]

    def accept(rows: Rows) -> Rows:
        placed = [
            (row[0], row[1], pens.index(row[2]) if row[2] in pens else 0, bool(row[-1]))
            for row in rows
            if None not in row[:2]
        ]
        try:
            visit.change(drawing=with_rows(visit.experiment.drawing, base, placed))
        except InputError as error:
            st.session_state.points_problem = error.message
        return rows_now()

    st.caption(
        _("Draw on the plane, or type and paste rows here. A row counts once it has both of its numbers.")
    )
    edit_rows("drawn_points", rows_now(), _columns(base, pens), accept, height=460, alt=_("Drawn points"))
    with st.container():
        if problem := st.session_state.pop("points_problem", None):
            st.error(plain(said(problem)))
    kept = drawing.kept_rows(base)
    if 0 < len(kept) <= MOST_POINTS - len(drawing.added) and len(base.class_names) <= len(PEN_NAMES):
        st.button(
            _("Edit the data set's own points too"),
            help=_("They become drawn points, and no longer follow the settings of the data set."),
            on_click=lambda: visit.change(drawing=taken_over(drawing, base)),
        )


def _columns(base: Dataset, pens: list[str]) -> list[tuple[Any, str]]:
    names = [*base.names, base.target]
    columns: list[tuple[Any, str]] = [
        (st.column_config.NumberColumn(said(name), format="plain"), "float") for name in names[:2]
    ]
    if pens:
        columns.append(
            (
                st.column_config.SelectboxColumn(
                    said(base.target), options=pens, default=pens[0], required=True
                ),
                "str",
            )
        )
    return [*columns, (st.column_config.CheckboxColumn(_("Test point"), default=False), "bool")]
