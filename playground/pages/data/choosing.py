"""What to predict from what, and what becomes of missing values."""

import streamlit as st

from core.data.columns import CATEGORY, NUMBER, ColumnInfo, cleaned, is_numeric, levels_of
from core.data.reading import limits
from core.messages import N_
from playground.session import current_session
from playground.session.draft import Draft
from playground.settings import TASKS
from playground.state.options import within
from playground.text.language import _, listed, said, sentences
from playground.text.wording import plain
from playground.ui.widgets import widget

MISSING = {"drop": N_("Drop those rows"), "fill": N_("Fill them in")}
MOST_NAMED, MOST_LISTED = 6, 20
COLUMN = within("table_column", 0, 0, 10**6)  # the feature whose kind is being chosen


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
        if choices.task == "classification" and columns[choices.target].distinct == 2:
            _positive(draft)
    others = [name for name in columns if name != choices.target]
    _features(draft, others)
    left_out = [columns[name] for name in others if name not in choices.features]
    if unfit := [column for column in left_out if column.kind not in (NUMBER, CATEGORY)]:
        st.caption(plain(_("Left out: {columns}.", columns=_named(unfit, [_(c.kind) for c in unfit]))))

    _kinds(draft, columns)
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


def _positive(draft: Draft) -> None:
    assert draft.table is not None and draft.choices
    labels = levels_of(draft.table[draft.choices.target])
    widget(
        "list",
        "table_positive",
        _("Positive class"),
        draft.choices.positive if draft.choices.positive in labels else labels[-1],
        labels,
        lambda label: draft.choose(positive=label),
        help=_("The class whose odds, precision and recall are reported."),
    )


def _features(draft: Draft, others: list[str]) -> None:
    """Offer the features. Where they are many, it is shorter to list the columns that are left out."""
    assert draft.choices
    chosen = set(draft.choices.features)
    lists_the_rest = len(chosen) > max(MOST_LISTED, len(others) / 2)
    widget(
        "several",
        "table_features",
        _("All columns are features, except") if lists_the_rest else _("Features"),
        [name for name in others if (name in chosen) != lists_the_rest],
        others,
        lambda picked: draft.choose(features=[name for name in others if (name in picked) != lists_the_rest]),
        help=_(
            "The columns to predict from. A category becomes an indicator for each label but its reference."
        ),
        wrap=True,
        placeholder=_("Nothing") if lists_the_rest else _("Pick at least one feature."),
    )


def _kinds(draft: Draft, columns: dict[str, ColumnInfo]) -> None:
    """Offer to make one feature at a time a category or a number, and to choose its reference."""
    table, choices, session = draft.table, draft.choices, current_session()
    assert table is not None and choices
    fold = st.expander(_("Categories and numbers"), key="table_kinds", on_change="rerun")
    if not (fold.open and choices.features):
        return
    kinds, references = dict(choices.kinds), dict(choices.references)
    name = choices.features[min(COLUMN.of(session.workspace.private), len(choices.features) - 1)]
    own = NUMBER if is_numeric(cleaned(table[name])) else CATEGORY

    def make(kind: str) -> None:
        others = {column: one for column, one in kinds.items() if column != name}
        levels = {column: level for column, level in references.items() if column != name}
        draft.choose(kinds=others if kind == own else {**others, name: kind}, references=levels)

    with fold, st.container(horizontal=True, vertical_alignment="bottom"):
        widget(
            "list",
            COLUMN.name,
            _("Column"),
            name,
            choices.features,
            lambda new: session.note(**{COLUMN.name: choices.features.index(new)}),
        )
        # Each column has widgets of its own, so that a change cannot land on the next one.
        place = list(columns).index(name)
        widget(
            "segments", f"table_kind {place}", _("It is a"), kinds.get(name, own), (NUMBER, CATEGORY), make, _
        )
        if kinds.get(name, own) == CATEGORY and columns[name].distinct <= limits.MAX_FEATURES + 1:
            levels = levels_of(table[name])
            widget(
                "list",
                f"table_reference {place}",
                _("Reference level"),
                references.get(name) if references.get(name) in levels else None,
                [None, *levels],
                lambda level: draft.choose(
                    references={c: one for c, one in (references | {name: level}).items() if one}
                ),
                lambda level: _("the commonest") if level is None else level,
            )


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
