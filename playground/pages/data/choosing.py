"""What to predict from what, and what becomes of missing values."""

import streamlit as st

from core.data.columns import CATEGORY, NUMBER, ColumnInfo
from core.messages import N_
from playground.session import current_session
from playground.session.draft import Draft
from playground.settings import TASKS
from playground.text.language import _, listed, said, sentences
from playground.text.wording import plain
from playground.ui.widgets import widget

MISSING = {"drop": N_("Drop those rows"), "fill": N_("Fill them in")}
MOST_NAMED = 6


def show(draft: Draft) -> None:
    choices = draft.choices
    if draft.table is None or choices is None:
        return
    columns = {column.name: column for column in draft.columns}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = _("The column to predict.")
        widget(
            "list",
            "table_target",
            _("Target"),
            choices.target,
            list(columns),
            draft.choose_target,
            help=about,
        )
        widget(
            "segments",
            "table_task",
            _("Task"),
            choices.task,
            list(TASKS),
            lambda task: draft.choose(task=task),
            lambda task: _(TASKS[task]),
            label_visibility="collapsed",
        )
    others = [name for name in columns if name != choices.target]
    widget(
        "several",
        "table_features",
        _("Features"),
        list(choices.features),
        others,
        lambda picked: draft.choose(features=[name for name in others if name in picked]),
        help=_("The columns to predict from. Text becomes an indicator for each label but the commonest."),
        wrap=True,
        placeholder=_("Pick at least one feature."),
    )
    left_out = [columns[name] for name in others if name not in choices.features]
    if unfit := [column for column in left_out if column.kind not in (NUMBER, CATEGORY)]:
        st.caption(plain(_("Left out: {columns}.", columns=_named(unfit, [_(c.kind) for c in unfit]))))

    if gappy := [columns[name] for name in choices.features if columns[name].missing]:
        widget(
            "segments",
            "table_missing",
            _("Rows with missing values"),
            choices.missing,
            list(MISSING),
            lambda missing: draft.choose(missing=missing),
            lambda missing: _(MISSING[missing]),
            help=_("Filling uses the median, or the commonest label, of the training rows alone."),
        )
        st.caption(
            plain(_("Missing cells: {columns}.", columns=_named(gappy, [f"{c.missing:,}" for c in gappy])))
        )
    if draft.upload and not draft.problem:
        _outcome(draft)


def _named(columns: list[ColumnInfo], details: list[str]) -> str:
    names = [_("{name} ({detail})", name=c.name, detail=d) for c, d in zip(columns, details, strict=True)]
    return listed(names if len(names) <= MOST_NAMED else [*names[:MOST_NAMED], "…"])


def _outcome(draft: Draft) -> None:
    assert draft.upload
    experiment = current_session().experiment
    data = draft.upload.encoded(experiment.test_share, experiment.data_seed)
    tested = int(data.is_test.sum())
    counts = _(
        "Training rows: {train:,}. Test rows: {test:,}. Features after encoding: {features}.",
        train=len(data.y) - tested,
        test=tested,
        features=len(data.feature_names),
    )
    with st.container(height=90 if len(data.notes) > 3 else "content", border=False):
        st.caption(plain(sentences(counts, *map(said, data.notes))))
