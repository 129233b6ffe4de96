"""The logistic distribution with a location and a scale, laid over the labels along one input."""

from dataclasses import replace

import numpy as np

from core.experiment import Experiment
from core.studies.lessons.logistic_distribution import Logistic, along_first_input
from playground.figures.plane import points_of
from playground.figures.without_fit import or_points
from playground.stage.marks import Line, Mark, upright
from playground.stage.palette import ACCENT
from playground.stage.scene import Axis, Column, Plot, Scene, Text
from playground.state.cache import ResultCache
from playground.state.options import Options, one_of
from playground.text.language import _, said
from playground.text.wording import number

LOCATIONS = [quarters / 4 for quarters in range(-12, 13)]
SCALES = [0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0, 1.5, 2.0]
LOCATION = one_of("logistic_location", LOCATIONS, 0.0)
SCALE = one_of("logistic_scale", SCALES, 1.0)


def chosen(options: Options) -> Logistic:
    return Logistic(LOCATION.of(options), SCALE.of(options))


@or_points
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    prepared, yours = cache.prepared(experiment), chosen(options)
    dataset, loss = prepared.dataset, number(yours.loss(*along_first_input(prepared)))
    across = Axis(said(dataset.names[0]), *dataset.window[:2])
    x, points = np.linspace(across.low, across.high, 401), points_of(dataset)
    middle = Line(*upright(yours.location, -1, 3), width=1, dash="dot")
    rising: list[Mark] = [
        middle,
        Line(x, Logistic().distribution(x), "muted", 1.5, "dash", label=_("sigmoid")),
        Line(x, yours.distribution(x), ACCENT, 2.5, label="F", reads_as="F"),
        replace(points, y=(points.pen == prepared.classes[-1]).astype(float)),
    ]
    bell: list[Mark] = [
        middle,
        Line(x, Logistic().density(x), "muted", 1.5, "dash"),
        Line(np.pad(x, 1, "edge"), np.pad(yours.density(x), 1), ACCENT, 0, fill=0.15),
        Line(x, yours.density(x), ACCENT, 2.5, reads_as=_("density")),
    ]
    lead = _("Read as the probability of class B, this curve has a log loss of {loss}.", loss=loss)
    body = [
        Plot(_("Distribution function"), across, Axis("F", -0.1, 1.1), rising, 0.6),
        Plot(_("Density"), across, Axis("F(1 − F)/γ", 0, 1.3), bell, 0.45),
    ]
    return Scene(Column([*body, Text(lead, "lead")]), lead)
