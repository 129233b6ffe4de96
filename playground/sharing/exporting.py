"""Buttons for everything that can be exported."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from core.experiment import UPLOAD
from core.experiment.fitted import Study
from core.messages import InputError
from playground.session import current
from playground.sharing.download import download_button
from playground.sharing.exports import tables
from playground.sharing.exports.animation import Colours, offline_page
from playground.sharing.exports.peers import peer_recipe, peer_script
from playground.sharing.exports.script import NamedStudies, core_script
from playground.text.language import _
from playground.text.wording import plain


def tab() -> None:
    visit = current()
    is_lesson = "lesson" in visit.query  # a step has an experiment of its own
    if visit.experiment.source == UPLOAD and not is_lesson:
        st.warning(_("The animation, the points, the predictions and the scripts hold rows of your table."))

    _heading(
        _("The view"), _("It plays offline, for slides. For a PNG, use the camera button above the view.")
    )
    payload, language, colours = visit.payload, visit.language, _colours()
    download_button(
        _("Animation (HTML)"),
        "animation.html",
        lambda: offline_page(payload, language, colours),
        disabled=not payload,
    )

    if is_lesson:
        st.caption(_("For tables and scripts, open this step in the playground."))
        return
    if not visit.shown:
        _heading(_("Tables (CSV)"), _("This view shows no run, so it has only its points."))
        sample = visit.lab.sample(visit.experiment)
        _table(_("Points"), "points", lambda: tables.points(sample))
        return
    with st.spinner(_("Working…")):
        runs = [(name, study()) for name, study in visit.shown]
    names = _("; ").join(name for name, _study in runs)
    _heading(_("Tables (CSV)"), _("The tables and scripts are of what is on screen: {runs}.", runs=names))

    def of_each(
        make: Callable[[Study], tables.Columns], runs: NamedStudies = runs
    ) -> Callable[[], tables.Columns]:
        return lambda: tables.stacked([(name, make(study)) for name, study in runs])

    # Runs on the same rows need those only once.
    has_same_rows = all(
        np.array_equal(study.sample.dataset.X, runs[0][1].sample.dataset.X) for _name, study in runs
    )
    with st.container(horizontal=True):
        _table(
            _("Points"),
            "points",
            of_each(lambda study: tables.points(study.sample), runs[:1] if has_same_rows else runs),
        )
        _table(_("Weights"), "weights", of_each(tables.weights))
        _table(_("History"), "history", of_each(tables.history))
        _table(_("Predictions"), "predictions", of_each(tables.predictions))
    _scripts(runs)


def _heading(title: str, caption: str) -> None:
    st.markdown(f"**{title}**  \n:small[:gray[{plain(caption)}]]")


def _table(label: str, name: str, make: Callable[[], tables.Columns]) -> None:
    download_button(label, f"{name}.csv", lambda: tables.as_csv(make()))


def _colours() -> Colours:
    theme = st.context.theme.type or "light"
    return Colours(
        *(st.get_option(f"theme.{theme}.{part}Color") for part in ("background", "text", "primary"))
    )


def _scripts(runs: NamedStudies) -> None:
    _heading(_("Python scripts"), _("Each has the rows inside it, and prints the weights."))
    with_peer, refusals = [], []
    for name, study in runs:
        try:
            peer_recipe(study)
            with_peer.append((name, study))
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
