"""Rows that cannot be fitted yet: the reason, and the plane where the view will have it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps

from core.experiment import Experiment
from playground.figures.plane import plane
from playground.lab import Lab
from playground.language import _
from playground.options import Options
from playground.stage.scene import Column, Row, Scene, Text
from playground.views.waiting import View, or_points


def or_points_at(shares: Sequence[float], height: float) -> Callable[[View], View]:
    """As `or_points`, with the plane last in a row of these shares, so that it stays under the pen."""

    def decorate(view: View) -> View:
        @wraps(view)
        def placed(lab: Lab, experiment: Experiment, options: Options) -> Scene:
            scene = or_points(view)(lab, experiment, options)
            if scene.clock:
                return scene
            reason, gaps = Column([Text(scene.summary, "warning")]), [Column([])] * (len(shares) - 2)
            points = plane(lab.sample(experiment), title=_("Points"), height=height)
            return replace(scene, body=Column([Column([Row([reason, *gaps, points], shares, 160)])]))

        return placed

    return decorate
