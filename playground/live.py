"""The part of a page that follows the pen. It runs again on its own, without the controls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import streamlit as st

from core.experiment import Experiment
from playground import server
from playground.lab import watched
from playground.language import _
from playground.options import Options
from playground.stage.component import Handlers, mount
from playground.stage.payload import pack
from playground.views.waiting import View, waiting_scene
from playground.visit import current, keep, sent_drawing


@contextmanager
def progress() -> Iterator[None]:
    """Long work in the lab shows a bar. Each report also lets Streamlit stop a run that nobody waits for."""
    bar = st.container(key="progress").empty()

    def report(done: float) -> None:
        bar.progress(min(max(done, 0.0), 1.0), _("Working…"))

    with watched(report):
        yield
    bar.empty()


def _take_drawing(message: dict[str, Any]) -> None:
    visit = current()

    def has_many_classes() -> bool:
        return len(visit.lab.sample(visit.experiment).classes) > 2

    had_many = has_many_classes()
    visit.change(drawing=sent_drawing(message, visit.experiment))
    visit.revision = str(message["revision"])
    if has_many_classes() != had_many:
        st.rerun()  # other controls apply now


def show(view: View, experiment: Experiment, options: Options, handlers: Handlers) -> None:
    """Put a view on the stage. Handlers take its events: "drawing", "pick" ([x, y]) and "dial" (a tick)."""
    visit = current()
    is_ready = server.compiled.wait(0.3)
    with progress():
        scene = (view if is_ready else waiting_scene)(visit.lab, experiment, options)
    if scene.clock:
        scene = replace(scene, clock=replace(scene.clock, key=f"{scene.clock.key} {visit.replays}"))
    visit.payload = pack(scene, visit.revision)
    mount("stage", visit.payload, handlers)
    if not is_ready:
        server.compiled.wait()
        st.rerun()


@st.fragment
def live(view: View, handlers: Handlers | None = None, below: Callable[[], None] | None = None) -> None:
    """Show a view of the visitor's own work, then whatever else depends on the drawing."""
    visit = current()
    show(view, visit.experiment, visit.work.options, {"drawing": _take_drawing, **(handlers or {})})
    keep()
    if below:
        below()
