"""/compare: the same points under two to four values of one setting."""

import streamlit as st

from playground.pages.compare.examples import EXAMPLES
from playground.pages.compare.views import compare
from playground.pages.compare.views.panels import (
    MOST_PANELS,
    OPENING,
    OWN_BEST,
    VARY,
    values_of,
    values_option,
    variants_of,
)
from playground.session import current_session
from playground.settings import SETTINGS, strategy_of
from playground.text.language import _
from playground.ui import controls
from playground.ui.examples import examples_menu
from playground.ui.live import live
from playground.ui.pickers import above_stage, part_picker
from playground.ui.widgets import option_widget, widget


def page() -> None:
    session = current_session()
    experiment, options = session.experiment, session.workspace.options
    prepared, vary = session.cache.prepared(experiment), VARY.of(options)
    values = values_of(experiment, options)

    with above_stage():
        option_widget(
            "list",
            VARY,
            _("What varies"),
            list(OPENING),
            lambda name: _("Compare: {setting}", setting=_(SETTINGS[name].label)),
            label_visibility="collapsed",
            width=230,
        )
        widget(
            "several",
            "panels",
            _("Panels"),
            values,
            SETTINGS[vary].choices_for(experiment),
            lambda new: session.choose(**{values_option(vary).name: new}),
            SETTINGS[vary].show,
            max_selections=MOST_PANELS,
            placeholder=_("Pick two to four panels to compare."),
            label_visibility="collapsed",
            wrap=True,
        )
        examples_menu(EXAMPLES)

    shown = variants_of(session.cache, experiment, options)
    strategies = list(dict.fromkeys(strategy_of(variant.experiment, prepared) for variant in shown))
    controls.sidebar(without={vary}, shown=shown, own=lambda: part_picker(prepared, strategies))
    if vary != "strength" and any(variant.experiment.settings.strength for variant in shown):
        with st.sidebar:
            own_best_switch()

    live(compare.scene)


def own_best_switch() -> None:
    about = _(
        "Equal strengths of L1 and L2 are not equally strong. This finds each panel's by cross-validation."
    )
    option_widget("switch", OWN_BEST, _("Each at its own best strength"), help=about)
