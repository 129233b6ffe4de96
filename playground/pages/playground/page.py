"""/: one model, learning from points that the user draws."""

import streamlit as st

from core.messages import N_
from core.models import MODELS
from playground.pages.playground.examples import EXAMPLES, WAYS_IN
from playground.pages.playground.figures import formulas
from playground.pages.playground.views import training
from playground.pages.playground.views.choice import VIEW, view_of
from playground.session import current_session
from playground.settings import strategy_of
from playground.text.language import _
from playground.ui import controls
from playground.ui.examples import examples_menu
from playground.ui.formula import formula
from playground.ui.live import live
from playground.ui.pickers import above_stage, part_picker
from playground.ui.widgets import option_widget

FIRST = (*controls.DATA_AND_MODEL, "method", "learning_rate", "batch_size", *controls.PRIOR, "degree")


def page() -> None:
    session = current_session()
    experiment, prepared = session.experiment, session.cache.prepared(session.experiment)
    strategy = strategy_of(experiment, prepared)
    with above_stage():
        purpose = _("See how linear models learn, and move them yourself.")
        st.html(f"<div class='lp-name-plate'><h1>Linear Playground</h1><p>{purpose}</p></div>")
        examples_menu(EXAMPLES, WAYS_IN)
        view = view_list()

    def own_controls() -> None:
        part_picker(prepared, [strategy])
        if experiment.is_mistake_driven and view != "score":
            other_lines_switch(_("Other starts and orders"), strategy)
        elif MODELS[experiment.model].margin and view == "training":
            other_lines_switch(_("Perceptron lines"), strategy)

    controls.sidebar(FIRST, own=own_controls, change=session.change_mid_run if view == "training" else None)

    live(view_of(experiment, session.workspace.options), below=show_formulas)


def view_list() -> str:
    # Nothing above the stage depends on the number of classes, or a third would move the plane.
    experiment, names = current_session().experiment, {"training": N_("Training")}
    if experiment.unused().get("epochs") is None:
        names["updates"] = N_("One update at a time")
    names["score"] = N_("The link") if experiment.task == "regression" else N_("Score and threshold")
    view = option_widget(
        "list",
        VIEW,
        _("View"),
        list(names),
        lambda view: _("View: {name}", name=_(names[view])),
        label_visibility="collapsed",
        width=205,
    )
    if view == "updates":
        first_update_picker()
    return view


def other_lines_switch(label: str, strategy: str | None) -> None:
    about = _("Where a line separates two classes, a dozen perceptrons each stop at a different one.")
    option_widget("switch", training.OTHER_LINES, label, disabled=bool(strategy), help=about)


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
    for fitted in (run.fitted() for run in current_session().shown[:1]):
        left, right = st.columns(2, gap="medium")
        if fitted.model.has_optimum:
            with left:
                st.markdown(f"**{_('What is minimised')}**")
                formula(formulas.stacked(formulas.objective(fitted)), formulas.objective_code(fitted))
                st.caption(formulas.objective_note(fitted))
        with right:
            st.markdown(f"**{_('The update that ran')}**")
            formula(formulas.stacked(formulas.update_rule(fitted)), formulas.update_code(fitted))
            st.caption(formulas.update_note(fitted))
            if lines := formulas.bookkeeping(fitted):
                fold = st.expander(_("Its bookkeeping"), key="bookkeeping", on_change="rerun")
                if fold.open:
                    with fold:
                        formula(formulas.stacked(lines), formulas.bookkeeping_code(fitted))
                        st.caption(formulas.bookkeeping_note(fitted))
