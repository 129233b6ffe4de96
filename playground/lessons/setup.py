"""An experiment with the options of its view: what a step shows, and what its numbers are measured on."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from core.datasets.drawing import Drawing, Point, to_grid
from core.experiment import Experiment, check_whole, checked
from core.experiment.fitted import FittedExperiment
from core.experiment.prepared import PreparedData
from playground.lessons.course import Changes
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.storage.record import SETTINGS

# The plainest model, so that a preset names only what its step is about.
PLAIN = Experiment(degree=1, prior="flat", optimizer="exact", batch_size=None, test_share=0.0)
_DRAWN = ("points", "erased", "cleared")


@dataclass(frozen=True)
class LessonSetup:
    cache: ResultCache
    experiment: Experiment = PLAIN
    options: Options = field(default_factory=dict)

    @property
    def prepared(self) -> PreparedData:
        return self.cache.prepared(self.experiment)

    @property
    def fitted(self) -> FittedExperiment:
        return self.cache.fitted(self.experiment)

    def but(self, changes: Changes) -> Self:
        """Return a copy with changed settings, options or points.

        `points` are added: each is [across, up, class] in the data's units, then 1 for a test point.
        """
        settings = {name: checked(name, value) for name, value in changes.items() if name in SETTINGS}
        options = {name: value for name, value in changes.items() if name not in (*SETTINGS, *_DRAWN)}
        experiment = self.experiment.but(**settings)
        check_whole(experiment)
        changed = replace(self, experiment=experiment, options={**self.options, **options})
        drawing = experiment.drawing
        if points := changes.get("points"):
            cells = to_grid(np.array([point[:2] for point in points]), changed.prepared.base.window).tolist()
            added = [
                Point._make([*cell, *point[2:], 0][:4]) for cell, point in zip(cells, points, strict=True)
            ]
            drawing = replace(drawing, added=(*drawing.added, *added))
        erased, cleared = changes.get("erased", drawing.erased), changes.get("cleared", drawing.cleared)
        return changed.drawn(Drawing(drawing.added, tuple(erased), cleared))

    def drawn(self, drawing: Drawing) -> Self:
        return replace(self, experiment=self.experiment.but(drawing=drawing))
