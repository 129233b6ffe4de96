"""Saving any one plot of the view, as SVG or PNG, with a caption that says what it shows."""

from dataclasses import replace

import streamlit as st

from playground.host.markup import save_chart_button
from playground.session import current_session
from playground.sharing.exports.captions import caption_of, panel_of
from playground.stage.marks import BoardPoints
from playground.stage.scene import Plot, Scene, leaves
from playground.stage.still import still
from playground.text.language import _
from playground.ui.charts import printable_chart

_WIDTH, _PNG_SCALE = 760, 4  # which gives 300 dots an inch across a page


def tab() -> None:
    session = current_session()
    scene = session.scene
    plots = [node for node in leaves(scene.body) if isinstance(node, Plot)] if scene else []
    if not (scene and plots):
        st.caption(_("This view has no plot to save."))
        return
    panels = [panel_of(plot, scene) for plot in plots]
    titles = [
        dict.fromkeys(filter(None, (panel, plot.title or plot.y.title)))
        for panel, plot in zip(panels, plots, strict=True)
    ]
    names = [f"{place + 1}. {' · '.join(own)}" for place, own in enumerate(titles)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        place = st.selectbox(_("Plot"), range(len(plots)), format_func=names.__getitem__, filter_mode=None)
        kind = st.segmented_control(
            _("Format"), ("svg", "png"), default="svg", required=True, format_func=str.upper
        )
        save_chart_button(_("Save the plot"), "printable")
    time = _moment(scene)
    figure = still([_in_view(plots[place], scene)], scene, time, caption_of(scene, time, panels[place]))
    saving = {"format": kind, "filename": "plot", "width": _WIDTH, "height": figure.layout.height}
    printable_chart(figure, names[place], "printable", saving | {"scale": _PNG_SCALE if kind == "png" else 1})


def _moment(scene: Scene) -> int:
    """Offer the clock's ticks, starting where it is paused or at rest."""
    clock = scene.clock
    if not clock or len(clock.labels) < 2:
        return 0
    rest = len(clock.labels) - 1 if clock.position is None else clock.position
    if clock.position is None and clock.paused and clock.paused in clock.values:
        rest = list(clock.values).index(clock.paused)
    ticks = range(len(clock.labels))
    return int(st.select_slider(clock.name, ticks, rest, lambda tick: f"{clock.labels[tick]} ({tick})"))


def _in_view(plot: Plot, scene: Scene) -> Plot:
    """Return a plane with the axes that the visitor has moved it to."""
    if not (scene.board and scene.board.zoom and any(isinstance(mark, BoardPoints) for mark in plot.marks)):
        return plot
    left, right, bottom, top = scene.board.zoom
    up = replace(plot.y, low=bottom, high=top) if plot.y.scale == "linear" else plot.y
    return replace(plot, x=replace(plot.x, low=left, high=right), y=up)
