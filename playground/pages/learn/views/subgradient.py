"""The weights under a plain gradient step on L1, and under the real L1 step."""

import numpy as np

from core.experiment import Experiment
from core.studies.lessons.subgradient import two_steps
from playground.figures.without_fit import or_points
from playground.pages.learn.views.squared_sigmoid import update_clock
from playground.stage.marks import Bars, Line, level
from playground.stage.palette import ACCENT, prior_colour
from playground.stage.scene import Axis, Column, Plot, Row, Scene, Text
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.text.language import _, said


@or_points
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    fitted = cache.fitted(experiment)
    paths, names = two_steps(fitted), [said(name) for name in fitted.prepared.features.names]
    last, reach = len(paths.real) - 1, 1.1 * float(np.abs(paths).max()) or 1.0
    # Of the weights that end smallest, the one with the longest way to go.
    watched = int(np.lexsort((-np.abs(paths.real[0]), np.abs(paths.real[-1])))[0])
    near = 1.15 * float(np.abs([path[:, watched] for path in paths]).max()) or 1.0

    def panel(title: str, weights: np.ndarray, colour: str) -> Column:
        zeros = [
            _("○ {zeros} of {count} exactly zero", zeros=count, count=len(names))
            for count in (weights == 0).sum(axis=1).tolist()
        ]
        across = Axis("", -0.7, len(names) - 0.3, ticks=list(enumerate(names)))
        up = Axis(_("√ scale"), -reach, reach, "root")
        bars = Plot(title, across, up, [Bars(weights, names, colour)], 0.5, colour=colour, aside=Text(zeros))
        trail = Line(np.arange(last + 1), weights[:, watched], colour, 1.5, trail=True)
        closer = Plot(
            _("weight of {feature}", feature=names[watched]),
            Axis(_("updates"), 0, last),
            Axis(_("√ scale"), -near, near, "root"),
            [Line(*level(0.0, 0, last), "muted", 1), trail],
            0.5,
        )
        return Column([bars, closer])

    panels = [
        panel(_("Gradient step"), paths.subgradient, ACCENT),
        panel(_("L1 step"), paths.real, prior_colour("laplace")),
    ]
    lead = _(
        "Exact zeros at the end: {plain} with the gradient step, {real} with the L1 step.",
        plain=int(np.sum(paths.subgradient[-1] == 0)),
        real=int(np.sum(paths.real[-1] == 0)),
    )
    return Scene(Column([Row(panels, narrowest=240), Text(lead, "lead")]), lead, update_clock(last))
