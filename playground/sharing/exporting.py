"""Buttons for everything that can be exported."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from core.experiment import UPLOAD
from core.experiment.fitted import FittedExperiment
from core.messages import InputError
from playground.session import current_session
from playground.sharing.download import download_button, theme_colours
from playground.sharing.exports import tables
from playground.sharing.exports.peers import peer_call, peer_script
from playground.sharing.exports.script import NamedFits, core_script
from playground.stage.page import offline_page
from playground.text.language import _
from playground.text.wording import plain


def tab() -> None:
    session = current_session()
    is_lesson = session.shows_step
    if session.experiment.source == UPLOAD and not is_lesson:
        st.warning(_("The animation, the points, the predictions and the scripts hold rows of your table."))

    _heading(_("The view"), _("It plays offline, for slides. For a picture to print, see “One plot”."))
    scene, colours = session.scene, theme_colours()
    download_button(
        _("Animation (HTML)"),
        "animation.html",
        lambda: offline_page([scene] if scene else [], colours),
        disabled=not scene,
    )

    if is_lesson:
        st.caption(_("For tables and scripts, open this step in the playground."))
        return
    if not session.shown:
        _heading(_("Tables (CSV)"), _("This view shows no run, so it has only its points."))
        prepared = session.cache.prepared(session.experiment)
        _table(_("Points"), "points", lambda: tables.points(prepared))
        return
    with st.spinner(_("Working…")):
        runs = [(name, fitted()) for name, fitted in session.shown]
    names = _("; ").join(name for name, _study in runs)
    _heading(_("Tables (CSV)"), _("The tables and scripts are of what is on screen: {runs}.", runs=names))

    def of_each(
        make: Callable[[FittedExperiment], tables.Columns], runs: NamedFits = runs
    ) -> Callable[[], tables.Columns]:
        return lambda: tables.stacked([(name, make(fitted)) for name, fitted in runs])

    # Runs on the same rows need those only once.
    has_same_rows = all(
        np.array_equal(fitted.prepared.dataset.X, runs[0][1].prepared.dataset.X) for _name, fitted in runs
    )
    with st.container(horizontal=True):
        _table(
            _("Points"),
            "points",
            of_each(lambda fitted: tables.points(fitted.prepared), runs[:1] if has_same_rows else runs),
        )
        _table(_("Weights"), "weights", of_each(tables.weights))
        _table(_("History"), "history", of_each(tables.history))
        _table(_("Predictions"), "predictions", of_each(tables.predictions))
    _scripts(runs)


def _heading(title: str, caption: str) -> None:
    st.markdown(f"**{title}**  \n:small[:gray[{plain(caption)}]]")


def _table(label: str, name: str, make: Callable[[], tables.Columns]) -> None:
    download_button(label, f"{name}.csv", lambda: tables.as_csv(make()))


def _scripts(runs: NamedFits) -> None:
    _heading(_("Python scripts"), _("Each has the rows inside it, and prints the weights."))
    with_peer, refusals = [], []
    for name, fitted in runs:
        try:
            peer_call(fitted)
            with_peer.append((name, fitted))
        except InputError as error:
            refusals.append(_("The second script leaves out {run}. {cause}", run=name, cause=error.message))
    with st.container(horizontal=True):
        one, several = _("This run, with core"), _("These runs, with core")
        download_button(one if len(runs) == 1 else several, "repeat_run.py", lambda: core_script(runs))
        one = _("Its optimum, with scikit-learn or statsmodels")
        several = _("Their optima, with scikit-learn or statsmodels")
        download_button(
            one if len(runs) == 1 else several,
            "check_optimum.py",
            lambda: peer_script(with_peer),
            disabled=not with_peer,
        )
    for refusal in refusals:
        st.caption(plain(refusal))
