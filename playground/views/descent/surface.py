"""The landscape in three dimensions, with the race's paths on it."""

from typing import NamedTuple

import plotly.graph_objects as go

from core.experiment import Experiment
from playground.figures.landscape import landscape_note
from playground.figures.surface import surface_figure
from playground.lab import Lab
from playground.language import _, sentences
from playground.options import Options
from playground.stage.scene import ShownRun
from playground.views.advice import warning_about_rows
from playground.views.descent.ground import ground_of
from playground.views.descent.race import entries_of, faults


class Surface(NamedTuple):
    figure: go.Figure
    note: str
    warning: str
    runs: list[ShownRun]


def surface(lab: Lab, experiment: Experiment, options: Options) -> Surface:
    """Raises InputError where there is no landscape."""
    ground = ground_of(lab, experiment, options)
    landscape, entries = ground.landscape, entries_of(ground, options)
    note = sentences(
        landscape_note(landscape),
        _("Each path is drawn at its own J, so it can leave the slice.") if landscape.is_slice else "",
        _("Drag to turn it. The start and the racers are those of the race."),
    )
    warning = sentences(faults(entries, options), warning_about_rows(landscape.exact, options))
    return Surface(surface_figure(ground.sample, landscape, entries), note, warning, ground.shown(entries))
