"""The part of a page that follows the pen. It runs again on its own, without the controls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.experiment import Experiment
from playground.figures.plane import zoomed
from playground.figures.without_fit import View, points_only
from playground.host import server
from playground.host.component import mount
from playground.host.turns import turn
from playground.session import current_session
from playground.session.keeping import keep
from playground.stage.payload import pack
from playground.stage.scene import Collecting, Scene, headline
from playground.state.options import Options
from playground.state.patience import watched
from playground.state.runs import OF_THE_MOMENT
from playground.storage.link import leaves_out_table
from playground.storage.sequence import ENTRY, MOST_SCENES
from playground.text.advice import ADJUSTABLE
from playground.text.language import _


def progress_place() -> DeltaGenerator:
    return st.container(key="progress").empty()


@contextmanager
def progress(place: DeltaGenerator, is_hurried: bool = False) -> Iterator[None]:
    """Show the progress of what is computed inside.

    Long work shows a bar. Each report also lets Streamlit stop a run that nobody waits for.
    """
    with watched(lambda done: place.progress(min(max(done, 0.0), 1.0)), is_hurried):
        yield
    place.empty()


def with_controls(options: Options) -> Options:
    """Tell a view which settings the page offers, so that its advice names no other."""
    return {**options, ADJUSTABLE: current_session().adjustable}


def show(view: View, experiment: Experiment, options: Options) -> None:
    """Put a view on the stage. What the visitor does there comes back as edits, through the keeper."""
    session = current_session()
    compute, place = partial(view, session.cache, experiment, with_controls(options)), progress_place()
    # A tab that has lost its session still has a picture, which should not give way to the bare points.
    if not session.has_picture and not server.compiled.wait(0.3):
        excuse = _("Compiling the training loop. This takes a few seconds, and only once.")
        _put(replace(points_only(session.cache, experiment, excuse, action=""), waiting=True), options)
        server.compiled.wait()
        st.rerun()
    if session.is_stopped:
        excuse = _("Stopped before the result was ready.")
        so_far = session.first_picture or points_only(session.cache, experiment, excuse, action="")
        _put(replace(so_far, headline=headline("", excuse), summary=excuse, waiting=False), options)
        return

    is_hurried, session.is_catching_up, session.first_picture = not session.is_catching_up, False, None
    with turn():
        with progress(place, is_hurried):
            scene = compute()
        _put(scene, options)
    if scene.waiting:
        # A run can mount the stage only once. So the rest is computed now, and the next run finds it cached.
        session.first_picture = scene
        with progress(place):
            compute()
        session.is_catching_up = True
        st.rerun()


def _put(scene: Scene, options: Options) -> None:
    session = current_session()
    if scene.clock:
        key = f"{scene.clock.key} {session.replays}"
        scene = replace(scene, clock=replace(scene.clock, key=key, locked=session.hides(scene.clock.sets)))
    scene = zoomed(scene, options)
    # A teacher's link hides a button by the first thing that it sets.
    names = {next(iter(action.sets)): action for action in scene.actions}
    session.offered |= {name: action.label for name, action in names.items()}
    scene = replace(scene, actions=[action for name, action in names.items() if not session.hides(name)])
    if not session.shows_step and "pages" not in session.hidden:
        scene = replace(scene, collecting=Collecting(session.page, _why_not_collected()))
    session.scene, session.shown = scene, scene.runs
    mount("stage", pack(scene, session.revision, session.held))


def _why_not_collected() -> str:
    session = current_session()
    if leaves_out_table(session.workspace):
        return _("A scene holds your table only if its link does. Put it there, under Share.")
    if sum(name.startswith(ENTRY) and bool(entry) for name, entry in session.lessons.items()) >= MOST_SCENES:
        return _("A sequence holds at most {most} scenes.", most=MOST_SCENES)
    return ""


@st.fragment
def live(view: View, below: Callable[[], None] | None = None) -> None:
    """Show a view of the visitor's own work, then whatever else depends on the drawing."""
    session = current_session()
    keep()
    of_the_moment = {name: session.workspace.private.get(name) for name in OF_THE_MOMENT}
    show(view, session.experiment, {**session.workspace.options, **of_the_moment})
    if below and not session.is_stopped:
        below()
