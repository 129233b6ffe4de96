"""The part of a page that follows the pen. It runs again on its own, without the controls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import streamlit as st

from core.experiment import Experiment
from playground.figures.without_fit import View, points_only
from playground.host import server
from playground.host.component import mount
from playground.session import current
from playground.session.keeping import keep
from playground.stage.payload import pack
from playground.state.cache import watched
from playground.state.options import Options
from playground.text.advice import ADJUSTABLE
from playground.text.language import _


@contextmanager
def progress() -> Iterator[None]:
    """Long work in the lab shows a bar. Each report also lets Streamlit stop a run that nobody waits for."""
    bar = st.container(key="progress").empty()
    with watched(lambda done: bar.progress(min(max(done, 0.0), 1.0))):
        yield
    bar.empty()


def with_controls(options: Options) -> Options:
    """Tell a view which settings the page offers, so that its advice names no other."""
    return {**options, ADJUSTABLE: current().adjustable}


def show(view: View, experiment: Experiment, options: Options) -> None:
    """Put a view on the stage. What the visitor does there comes back as edits, through the keeper."""
    visit = current()
    # A tab that has lost its session still has a picture, which should not give way to the bare points.
    is_compiling = not visit.has_picture and not server.compiled.wait(0.3)
    excuse = ""
    if is_compiling:
        excuse = _("Compiling the training loop. This takes a few seconds, and only once.")
    elif visit.is_stopped:
        excuse = _("Stopped before the result was ready.")
    with progress():
        if excuse:
            scene = replace(points_only(visit.lab, experiment, excuse, action=""), waiting=is_compiling)
        else:
            scene = view(visit.lab, experiment, with_controls(options))
    if scene.clock:
        key = f"{scene.clock.key} {visit.replays}"
        scene = replace(scene, clock=replace(scene.clock, key=key, locked=visit.hides(scene.clock.sets)))
    visit.payload, visit.shown = pack(scene, visit.revision), scene.runs
    mount("stage", visit.payload)
    if is_compiling:
        server.compiled.wait()
        st.rerun()


@st.fragment
def live(view: View, below: Callable[[], None] | None = None) -> None:
    """Show a view of the visitor's own work, then whatever else depends on the drawing."""
    visit = current()
    keep()
    show(view, visit.experiment, visit.work.options)
    if below and not visit.is_stopped:
        below()
