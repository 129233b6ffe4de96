"""The points with no model: while it compiles, or when the rows cannot be fitted."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps

from core.experiment import Experiment
from core.messages import InputError
from playground.figures.plane import plane, sheet_of
from playground.lab import Lab
from playground.language import _, said
from playground.options import Options
from playground.stage.scene import Column, Row, Scene, Text

View = Callable[[Lab, Experiment, Options], Scene]
PLANE_HEIGHT = 1.0


def points_only(lab: Lab, experiment: Experiment, message: str) -> Scene:
    """Laid out as the training view is, so that the plane stays under the pen when a fit appears."""
    sample = lab.sample(experiment)
    beside = Column([Text(message, "warning")])
    row = Row([plane(sample, title=_("Points"), height=PLANE_HEIGHT), beside])
    return Scene(Column([row]), message, sheet=sheet_of(experiment, sample))


def waiting_scene(lab: Lab, experiment: Experiment, options: Options) -> Scene:
    message = _("Compiling the training loop. This takes a few seconds, and only once.")
    return replace(points_only(lab, experiment, message), waiting=True)


def or_points(view: View) -> View:
    """Where the view refuses its input, show the points and say why."""

    @wraps(view)
    def guarded(lab: Lab, experiment: Experiment, options: Options) -> Scene:
        try:
            return view(lab, experiment, options)
        except InputError as error:
            return points_only(lab, experiment, said(error.message))

    return guarded
