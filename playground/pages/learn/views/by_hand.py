"""A line fitted by hand: each place on the map of the objective is one line through the points."""

from dataclasses import replace

import numpy as np

from core.experiment import Experiment
from playground.figures.plane import board_of, plane
from playground.figures.without_fit import or_points
from playground.pages.descent.figures.landscape import landscape_plot
from playground.pages.descent.views.setup import DescentSetup, descent_setup
from playground.stage.marks import Dots, Line, Map, Mark, Residuals
from playground.stage.palette import ACCENT
from playground.stage.scene import Column, Readout, Row, Scene, Text
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.text.language import _
from playground.text.wording import number

HEIGHT = 0.9


def objective_at_start(descent: DescentSetup) -> float:
    objective = descent.landscape.exact.objective
    assert objective
    return float(objective.value(descent.landscape.parameters_at(descent.start)))


@or_points
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    descent = descent_setup(cache, experiment, options)
    prepared, value = descent.prepared, number(objective_at_start(descent))
    (slope,), intercept = descent.landscape.start_at(descent.start)
    x = np.array(prepared.dataset.window[:2])
    marks: list[Mark] = [Residuals(x, slope * x + intercept), Line(x, slope * x + intercept, ACCENT, 2.5)]
    ground_plot = landscape_plot(prepared, descent.landscape, descent.start, [])
    # The optimum is left unmarked, to be found.
    unmarked: list[Mark] = [mark for mark in ground_plot.marks if isinstance(mark, Map)]
    unmarked.append(Dots(descent.start[:1], descent.start[1:], ACCENT))
    plots = [
        replace(ground_plot, marks=unmarked, height=HEIGHT, square=False, aside=None),
        plane(prepared, marks, title=_("Your line"), height=HEIGHT),
    ]
    readings = {_("Slope w"): number(slope), _("Intercept b"): number(intercept), _("Objective J"): value}
    readouts = Row([Readout(name, Text(reading)) for name, reading in readings.items()], narrowest=90)
    summary = _("Your line has J = {value}.", value=value)
    return Scene(Column([Row(plots, narrowest=240), readouts]), summary, board=board_of(experiment, prepared))
