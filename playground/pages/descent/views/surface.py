"""The landscape in three dimensions, with the race's paths on it."""

from typing import NamedTuple

import plotly.graph_objects as go

from core.experiment import Experiment
from playground.pages.descent.figures.landscape import landscape_note
from playground.pages.descent.figures.surface import surface_figure
from playground.pages.descent.views.race import entries_of, faults
from playground.pages.descent.views.setup import descent_setup
from playground.stage.scene import ShownRun
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.text.advice import warning_about_rows
from playground.text.language import _, sentences


class SurfaceChart(NamedTuple):
    figure: go.Figure
    note: str
    warning: str
    runs: list[ShownRun]


def surface(cache: ResultCache, experiment: Experiment, options: Options) -> SurfaceChart:
    """Return the chart and its words. Raise InputError where there is no landscape."""
    descent = descent_setup(cache, experiment, options)
    landscape, entries = descent.landscape, entries_of(descent, options)
    note = sentences(
        landscape_note(landscape),
        _("Each path is drawn at its own J, so it can leave the slice.") if landscape.is_slice else "",
        _("Drag to turn it. The start and the racers are those of the race."),
    )
    warning = sentences(faults(entries, options), warning_about_rows(landscape.exact, options))
    return SurfaceChart(
        surface_figure(descent.prepared, landscape, entries), note, warning, descent.shown(entries)
    )
