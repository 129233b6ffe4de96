"""Drawn points as a table that can be edited, beside the plane that shows them."""

import streamlit as st

from core.data.point_rows import drawn_rows, read_rows, taken_over, with_rows
from core.data.reading.conventions import Precedent
from core.data.typed import Rows
from core.datasets.dataset import Dataset
from core.datasets.drawing import MOST_POINTS
from core.datasets.sources import PEN_NAMES
from core.experiment import UPLOAD
from core.messages import InputError
from playground.figures.plane import board_of
from playground.pages.data.grid import TypedColumn, edit_rows
from playground.pages.data.views.table import points_scene
from playground.session import current_session
from playground.session.draft import current_draft
from playground.sharing.download import download_button
from playground.sharing.exports import tables
from playground.state.options import ZOOM
from playground.text.language import _, said
from playground.text.wording import plain
from playground.ui import controls
from playground.ui.live import live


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
    session = current_session()
    prepared = session.cache.prepared(session.experiment)
    base, drawing = prepared.base, session.experiment.drawing
    if not base.is_drawable:
        st.info(_("Points can be drawn only where the plane shows all of the features."))
        return
    pens = list(board_of(session.experiment, prepared).class_names)
    precedent, answers = _precedent(), (_("no"), _("yes"))
    columns = _columns(base, pens, answers, precedent.units)
    names = [column.name for column in columns]

    def rows_now() -> Rows:
        rows = drawn_rows(session.experiment.drawing, base)
        count = 1 if base.has_levels else 2
        return [
            [*[x, y][:count], *([pens[pen]] if pens else []), answers[is_test]] for x, y, pen, is_test in rows
        ]

    def accept(rows: Rows) -> Rows:
        try:
            placed = read_rows(rows, names, pens, precedent)
            session.change(drawing=with_rows(session.experiment.drawing, base, placed))
            session.choose(**{ZOOM.name: None})  # so that the plane shows a point that is typed far away
        except InputError as error:
            st.session_state.points_problem = error.message
        return rows_now()

    st.caption(_("Draw on the plane, or type and paste rows here. A row counts once it has its numbers."))
    rows = rows_now()
    edit_rows("drawn_points", rows, columns, precedent.decimal, accept, height=460, alt=_("Drawn points"))
    with st.container():
        if problem := st.session_state.pop("points_problem", None):
            st.error(plain(said(problem)))
    buttons = st.container(horizontal=True)
    with buttons:
        download_button(
            _("Drawn points (CSV)"),
            "drawn_points.csv",
            lambda: tables.as_csv([(name, [row[j] for row in rows]) for j, name in enumerate(names)]),
            disabled=not rows,
        )
    kept = drawing.kept_rows(base)
    if 0 < len(kept) <= MOST_POINTS - len(drawing.added) and len(base.class_names) <= len(PEN_NAMES):
        buttons.button(
            _("Edit the data set's own points too"),
            help=_("They become drawn points, and no longer follow the settings of the data set."),
            on_click=lambda: session.change(drawing=taken_over(drawing, base)),
        )


def _precedent() -> Precedent:
    if current_session().experiment.source != UPLOAD:
        return Precedent()
    draft = current_draft()
    return (draft.replaces or draft).precedent


def _columns(
    base: Dataset, pens: list[str], answers: tuple[str, ...], units: dict[str, str]
) -> list[TypedColumn]:
    numbers = [*base.names, base.target] if base.is_regression else base.names
    places = [TypedColumn(said(name), units.get(name, "")) for name in numbers]
    classes = [TypedColumn(said(base.target), labels=tuple(pens))] if pens else []
    return [*places, *classes, TypedColumn(_("Test point"), labels=answers)]
