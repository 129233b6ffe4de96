"""/descent: what an optimizer does, and what the batch size buys."""

from contextlib import suppress

import streamlit as st

from core.messages import N_, InputError
from core.optimizers import OPTIMIZERS
from playground.pages.descent.examples import EXAMPLES
from playground.pages.descent.figures.batch_sweep import way_down
from playground.pages.descent.figures.landscape import parameter_titles
from playground.pages.descent.views import laboratory, race, rate, step
from playground.pages.descent.views.setup import AXES, descent_setup, stepping
from playground.pages.descent.views.surface import surface
from playground.session import current_session
from playground.session.keeping import keep
from playground.settings import Variant
from playground.state.options import one_of
from playground.text.language import _, said
from playground.text.wording import plain
from playground.ui import controls
from playground.ui.charts import chart
from playground.ui.examples import examples_menu
from playground.ui.live import live, progress, progress_place, with_controls
from playground.ui.pickers import above_stage, pair_picker, view_picker
from playground.ui.widgets import option_widget, widget

NAMES = {
    "race": N_("Race"),
    "step": N_("One step"),
    "rate": N_("Learning rate"),
    "surface": N_("3D surface"),
    "laboratory": N_("Batch size"),
}
SCENES = {"race": race.scene, "step": step.scene, "rate": rate.scene, "laboratory": laboratory.scene}
VIEW = one_of("descent_view", NAMES)

# The settings that each view shows first, and those that it varies itself.
_RACE = ("batch_size", "learning_rate", "standardize"), ("method",)
SETTINGS = {
    "race": _RACE,
    "step": (("method", "batch_size", "learning_rate", "standardize"), ()),
    "rate": (("standardize", "learning_rate", "schedule"), ("method", "batch_size", "epochs", "shuffle")),
    "surface": _RACE,
    "laboratory": (("learning_rate",), ("method", "batch_size")),
}


def page() -> None:
    session = current_session()
    with above_stage():
        view = view_picker(VIEW, NAMES)
        if view == "race":
            measure_picker()
        st.space("stretch")
        examples_menu(EXAMPLES)

    first, varied = SETTINGS[view]
    shown = [
        Variant(stepping(session.experiment) if view == "step" else stepping(session.experiment, "newton"))
    ]
    if view in ("race", "surface") and not session.experiment.is_mistake_driven:
        rows = len(session.cache.prepared(session.experiment).train.y)
        shown = list(race.variants_of(session.experiment, session.workspace.options, rows).values())
    own = {"race": racers_picker, "surface": racers_picker, "laboratory": sweep_pickers}.get(view)
    controls.sidebar((*controls.DATA_AND_MODEL, *first, *controls.PRIOR, "degree"), varied, shown, own)

    if view == "surface":
        show_surface()
    else:
        live(SCENES[view], below=None if view == "laboratory" else axes_pickers)


def measure_picker() -> None:
    option_widget(
        "list",
        race.MEASURE,
        _("Clock"),
        list(race.MEASURES),
        lambda name: _("Race by {unit}", unit=_(race.MEASURES[name])),
        label_visibility="collapsed",
        width=210,
    )


def racers_picker() -> None:
    session = current_session()
    widget(
        "several",
        race.RACERS.name,
        _("Racers"),
        race.chosen_methods(session.experiment, session.workspace.options),
        race.methods_for(session.experiment),
        lambda new: session.choose(**{race.RACERS.name: new}),
        race.racer_name,
        max_selections=race.MOST_RACERS,
        placeholder=race.racer_name("batch"),
        help=_("Up to six. Batch takes all rows and Stochastic one; the others follow the batch size below."),
    )


def sweep_pickers() -> None:
    option_widget(
        "list",
        laboratory.ROWS,
        _("Rows to measure on"),
        laboratory.ROW_COUNTS,
        lambda rows: _("{rows:,} generated rows", rows=rows) if rows else _("The current data"),
        help=_("More rows of the chosen data set. For a table or a drawing, moons or a wave stand in."),
    )
    option_widget(
        "segments",
        laboratory.GOAL,
        _("How far down"),
        laboratory.GOALS,
        way_down,
        help=_("A run is there when J has fallen by this share of its first distance from the optimum."),
        width="stretch",
    )
    session = current_session()
    widget(
        "list",
        "method",
        _("Optimizer"),
        stepping(session.experiment, "newton").optimizer,
        [name for name, optimizer in OPTIMIZERS.items() if optimizer.rule],
        lambda name: session.change(optimizer=name),
        lambda name: _(OPTIMIZERS[name].label),
        help=_("The rule that moves the weights."),
    )


def axes_pickers() -> None:
    """Offer a choice of the two parameters on the map, where there are more."""
    session = current_session()
    with suppress(InputError):  # the view has already said what is missing
        descent = descent_setup(session.cache, session.experiment, session.workspace.options)
        if descent.landscape.is_slice:
            with st.container(horizontal=True):
                pair_picker(
                    AXES.name,
                    (_("Slice across"), _("Slice up")),
                    descent.landscape.pair,
                    parameter_titles(descent.prepared, descent.landscape),
                    lambda new: session.choose(**{AXES.name: list(new)}),
                    help=_(
                        "The parameter on this axis of the slice. It opens on the two weights that matter "
                        "most."
                    ),
                    width=260,
                )


def show_surface() -> None:
    session = current_session()
    keep()
    if session.is_stopped:
        return
    try:
        with progress(progress_place()):
            figure, note, warning, session.shown = surface(
                session.cache, session.experiment, with_controls(session.workspace.options)
            )
    except InputError as error:
        st.warning(plain(said(error.message)))
    else:
        chart(figure, _("The objective as a surface over two parameters, with each racer's path."), "surface")
        if warning:
            st.warning(plain(warning))
        st.caption(plain(note))
        axes_pickers()
