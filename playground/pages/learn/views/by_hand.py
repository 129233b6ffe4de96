"""A line fitted by hand: each place on the map of the objective is one line through the points."""

from dataclasses import replace

import numpy as np

from core.experiment import Experiment
from playground.figures.plane import plane, sheet_of
from playground.figures.without_fit import or_points
from playground.pages.descent.figures.landscape import landscape_plot
from playground.pages.descent.views.setup import Ground, ground_of
from playground.stage.marks import Dots, Line, Map, Mark, Residuals
from playground.stage.palette import ACCENT
from playground.stage.scene import Column, Figure, Row, Scene, Text
from playground.state.cache import Lab
from playground.state.options import Options
from playground.text.language import _
from playground.text.wording import number

HEIGHT = 0.9


def objective_at_start(ground: Ground) -> float:
    objective = ground.landscape.exact.objective
    assert objective
    return float(objective.value(ground.landscape.parameters_at(ground.start)))


@or_points
def scene(lab: Lab, experiment: Experiment, options: Options) -> Scene:
    ground = ground_of(lab, experiment, options)
    sample, value = ground.sample, number(objective_at_start(ground))
    (slope,), intercept = ground.landscape.start_at(ground.start)
    x = np.array(sample.dataset.window[:2])
    marks: list[Mark] = [Residuals(x, slope * x + intercept), Line(x, slope * x + intercept, ACCENT, 2.5)]
    ground_plot = landscape_plot(sample, ground.landscape, ground.start, [])
    # The optimum is left unmarked, to be found.
    unmarked: list[Mark] = [mark for mark in ground_plot.marks if isinstance(mark, Map)]
    unmarked.append(Dots(ground.start[:1], ground.start[1:], ACCENT))
    plots = [
        replace(ground_plot, marks=unmarked, height=HEIGHT, square=False, aside=None),
        plane(sample, marks, title=_("Your line"), height=HEIGHT),
    ]
    readings = {_("Slope w"): number(slope), _("Intercept b"): number(intercept), _("Objective J"): value}
    figures = Row([Figure(name, Text(reading)) for name, reading in readings.items()], narrowest=90)
    summary = _("Your line has J = {value}.", value=value)
    return Scene(Column([Row(plots, narrowest=240), figures]), summary, sheet=sheet_of(experiment, sample))
