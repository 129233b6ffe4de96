"""The sidebar: a widget for each setting that applies."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import streamlit as st

from core.datasets.sources import SOURCES, bundled_table
from core.experiment import UPLOAD, Experiment
from core.experiment.evidence import evidence_of
from core.experiment.fitted import settings_for
from core.experiment.prepared import PreparedData
from core.messages import InputError
from playground.session import current_session
from playground.settings import SETTINGS, Variant, changes_for, typed_value, value_of
from playground.text.language import _, said
from playground.text.wording import plain
from playground.ui.pickers import pair_picker
from playground.ui.widgets import widget

Change = Callable[..., None]

DATA_AND_MODEL = ("task", "source", "columns", "model", "multiclass")
PRIOR = ("prior", "strength", "scale", "l1_ratio")
FIRST = (*DATA_AND_MODEL, "method", "batch_size", *PRIOR, "degree")
MORE_DATA = ("size", "noise", "classes", "test_share", "noise_columns", "data_seed")
MORE_TRAINING = (
    "learning_rate",
    "schedule",
    "epochs",
    "hold",
    "seed",
    "shuffle",
    "standardize",
    "fit_intercept",
)
_GREYED = ("method", "batch_size", "prior")  # always in their places; the others are hidden when unused


def sidebar(
    first: Sequence[str] = FIRST,
    without: Collection[str] = (),
    shown: Sequence[Variant] = (),
    own: Callable[[], None] | None = None,
    change: Change | None = None,
) -> None:
    """Show the `first` settings, then the rest folded away.

    A page leaves out those that it varies itself, and gives the experiments that it has `shown`, if they are
    not simply the visitor's. Its `own` widgets come after the data and the model.
    """
    session = current_session()
    shown, left_out = shown or [Variant(session.experiment)], {*without, *first}
    prepared, change = session.cache.prepared(session.experiment), change or session.change
    with st.sidebar:
        names: Sequence[str] = [name for name in first if name not in without]
        controls([name for name in names if name in DATA_AND_MODEL], shown, prepared, change)
        if own:
            own()
        controls([name for name in names if name not in DATA_AND_MODEL], shown, prepared, change)
        offer_advice_on(names, shown)
        for key, label, names in (
            ("more_data", _("More about the data"), MORE_DATA),
            ("more_training", _("More about training"), (*FIRST, *MORE_TRAINING)),
        ):
            if rest := [name for name in names if name not in left_out and not session.hides(name)]:
                fold = st.expander(label, key=key, on_change="rerun")
                offer_advice_on(rest, shown, is_folded=not fold.open)
                if fold.open:
                    with fold:
                        if key == "more_data" and prepared.dataset.is_drawable:
                            _way_to_type_points()
                        controls(rest, shown, prepared, change)
    if prepared.dataset.is_drawable:
        session.adjustable["points"] = False


def _way_to_type_points() -> None:
    session = current_session()
    if "pages" not in session.hidden and st.button(_("Type or paste points"), width="stretch"):
        session.choose(data_view="points")
        st.switch_page(session.pages["data"])


def offer_advice_on(names: Sequence[str], shown: Sequence[Variant], is_folded: bool = False) -> None:
    """Note the controls that advice under the picture may name."""
    session = current_session()
    for name in names:
        if not session.hides(name) and not _user_of(name, shown).why_unused(name):
            session.adjustable["optimizer" if name == "method" else name] = is_folded


def controls(names: Sequence[str], shown: Sequence[Variant], prepared: PreparedData, change: Change) -> None:
    """Show widgets for any experiments. `change` is called with the fields to change, as keywords.

    A control is free if any of the experiments uses it, and shows the value that the first of those has.
    """
    for name in names:
        variant = _user_of(name, shown)
        experiment, reason = variant.experiment, variant.why_unused(name)
        if name == "columns":
            _columns(experiment, prepared, change)
        elif _is_relevant(name, experiment, prepared) and (not reason or name in _GREYED):
            _control(name, experiment, prepared, change, reason)


def _user_of(name: str, shown: Sequence[Variant]) -> Variant:
    return next((variant for variant in shown if not variant.why_unused(name)), shown[0])


def _is_relevant(name: str, experiment: Experiment, prepared: PreparedData) -> bool:
    if name in ("strength", "scale"):
        return name == experiment.hold
    if name == "multiclass":
        return len(prepared.classes) > 2
    return not (name == "degree" and prepared.dataset.is_slice)


def _control(name: str, experiment: Experiment, prepared: PreparedData, change: Change, reason: str) -> None:
    rows = len(prepared.train.y)
    setting, value = SETTINGS[name], value_of(experiment, name, rows)
    choices = setting.choices_for(experiment)
    if name == "batch_size":
        choices = [size for size in choices if size is None or size < max(rows, 2)]
    if setting.kind != "switch" and value not in choices:
        # A link or a lesson may hold a value between the usual stops.
        numbers = iter(sorted([value, *(choice for choice in choices if choice is not None)]))
        choices.insert(1, value)
        choices = [None if choice is None else next(numbers) for choice in choices]

    def on_change(new: Any) -> None:
        changes = changes_for(experiment, name, new, rows)
        if name == "hold":
            # The same prior, said the other way, so that the picture does not move.
            strength = settings_for(experiment, prepared).strength or experiment.strength
            scale = evidence_of(experiment, prepared).scale(experiment.prior, strength, experiment.l1_ratio)
            # Twelve digits undo the rounding of the way there and back.
            changes |= {"strength": float(f"{strength:.12g}"), "scale": scale}
        change(**changes)

    about_choice = _(setting.table[value].help) if setting.table and value in setting.table else ""
    looks: dict[str, Any] = {
        "help": reason or f"{_(setting.help)}\n\n{about_choice}",
        "disabled": bool(reason),
    }
    if setting.kind == "segments":
        looks |= {"width": "stretch", "label_visibility": "collapsed" if name == "task" else "visible"}
    if not setting.is_typed or current_session().hides(name):
        widget(setting.kind, name, _(setting.label), value, choices, on_change, setting.show, **looks)
        return

    def on_typing(text: str) -> None:
        try:
            on_change(typed_value(experiment, name, text))
        except InputError as error:
            st.toast(plain(said(error.message)), duration="long")

    with st.container(key=f"typed_{name}", gap=None):
        widget("slider", name, _(setting.label), value, choices, on_change, setting.show, **looks)
        label = _("Type a value: {setting}", setting=_(setting.label))
        looks = {"label_visibility": "collapsed", "disabled": bool(reason), "autocomplete": "off"}
        widget("text", name, label, setting.show(value), (), on_typing, **looks)


def _columns(experiment: Experiment, prepared: PreparedData, change: Change) -> None:
    """Offer a choice of the two columns on the plane, where a table has more."""
    names: Sequence[str]
    if experiment.source == UPLOAD and prepared.dataset.is_slice:
        names, pair = prepared.dataset.names, prepared.dataset.axes
    elif experiment.source != UPLOAD and (source := SOURCES[experiment.source]).table:
        names, pair = bundled_table(source.table).names, experiment.columns or source.columns
    else:
        return
    about = _("The column of the table that is on this axis of the plane.")
    titles = [said(name) for name in names]
    pair_picker("columns", (_("Across"), _("Up")), pair, titles, lambda new: change(columns=new), help=about)
