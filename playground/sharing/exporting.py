"""Buttons for everything that can be exported."""

from collections.abc import Callable

import streamlit as st

from core.experiment import UPLOAD
from core.messages import InputError
from core.studies.study import Study
from playground.exports import sheets
from playground.exports.animation import Colours, offline_page
from playground.exports.peers import peer_recipe, peer_script
from playground.exports.script import core_script
from playground.language import _, listed, said
from playground.settings import SETTINGS, value_of
from playground.sharing.download import download_button
from playground.visit import current
from playground.wording import plain


def tab() -> None:
    visit = current()
    experiment = visit.shown or visit.experiment
    is_lesson = "lesson" in visit.query  # a step has an experiment of its own
    if experiment.source == UPLOAD and not is_lesson:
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
    run = [SETTINGS[name].show(value_of(experiment, name)) for name in ("model", "prior", "method")]
    _heading(_("Tables (CSV)"), _("The tables and scripts are of one run: {run}.", run=listed(run)))
    sample, row = visit.lab.sample(experiment), st.container(horizontal=True)
    with row:
        _table(_("Points"), "points", lambda: sheets.points(sample))
    try:
        with st.spinner(_("Working…")):
            study = visit.lab.study(experiment)
    except InputError as error:
        st.info(plain(said(error.message)))
        return
    with row:
        _table(_("Weights"), "weights", lambda: sheets.weights(study))
        _table(_("History"), "history", lambda: sheets.history(study))
        _table(_("Predictions"), "predictions", lambda: sheets.predictions(study))
    _scripts(study)


def _heading(title: str, caption: str) -> None:
    st.markdown(f"**{title}**  \n:small[:gray[{plain(caption)}]]")


def _table(label: str, name: str, make: Callable[[], sheets.Columns]) -> None:
    download_button(label, f"{name}.csv", lambda: sheets.as_csv(make()))


def _colours() -> Colours:
    theme = st.context.theme.type or "light"
    return Colours(
        *(st.get_option(f"theme.{theme}.{part}Color") for part in ("background", "text", "primary"))
    )


def _scripts(study: Study) -> None:
    _heading(_("Python scripts"), _("Each has the rows inside it, and prints the weights."))
    refusal = ""
    try:
        peer_recipe(study)
    except InputError as error:
        refusal = plain(said(error.message))
    with st.container(horizontal=True):
        download_button(_("This run, with core"), "repeat_run.py", lambda: core_script(study))
        download_button(
            _("Its optimum, with scikit-learn or statsmodels"),
            "check_optimum.py",
            lambda: peer_script(study),
            disabled=bool(refusal),
        )
    if refusal:
        st.caption(refusal)
