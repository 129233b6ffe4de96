"""/: one model, learning from points that the user draws."""

import streamlit as st

from core.messages import N_
from playground.pages.playground.examples import EXAMPLES
from playground.pages.playground.figures import formulas
from playground.pages.playground.views import score, training
from playground.session import current_session
from playground.settings import strategy_of
from playground.state.options import one_of
from playground.text.language import _
from playground.ui import controls
from playground.ui.examples import examples_menu
from playground.ui.live import live
from playground.ui.pickers import above_stage, part_picker, view_picker
from playground.ui.widgets import option_widget

VIEWS = {"training": training.scene, "updates": training.updates_scene, "score": score.scene}
VIEW = one_of("view", VIEWS)


def page() -> None:
    session = current_session()
    experiment, prepared = session.experiment, session.cache.prepared(session.experiment)
    strategy = strategy_of(experiment, prepared)
    controls.sidebar(own=lambda: part_picker(prepared, [strategy]))

    # Nothing above the stage depends on the number of classes, or a third would move the plane.
    names = {"training": N_("Training")}
    if experiment.unused().get("epochs") is None:
        names["updates"] = N_("One update at a time")
    names["score"] = N_("The link") if experiment.task == "regression" else N_("Score and threshold")
    with above_stage():
        view = view_picker(VIEW, names)
        if experiment.is_mistake_driven and view != "score":
            option_widget(
                "switch", training.OTHER_LINES, _("Other starts and orders"), disabled=bool(strategy)
            )
        if view == "updates":
            first_update_picker()
        st.space("stretch")
        examples_menu(EXAMPLES)

    live(VIEWS[view], below=show_formulas)


def first_update_picker() -> None:
    with st.container(horizontal=True, wrap=False, width="content", vertical_alignment="center"):
        st.caption(_("From update"), width="content")
        option_widget(
            "number",
            training.FIRST_UPDATE,
            _("From update"),
            min_value=1,
            max_value=10**9,
            step=training.UPDATES_AT_ONCE,
            label_visibility="collapsed",
            width=150,
        )


def show_formulas() -> None:
    for fitted in (run.fitted() for run in current_session().shown):
        left, right = st.columns(2, gap="medium")
        if not fitted.model.is_mistake_driven:
            left.markdown(f"**{_('What is minimised')}**")
            left.latex(formulas.stacked(formulas.objective(fitted)))
            left.caption(formulas.objective_note(fitted))
        right.markdown(f"**{_('The update that ran')}**")
        right.latex(formulas.stacked(formulas.update_rule(fitted)))
        right.caption(formulas.update_note(fitted))
