"""Everything that a visitor has made."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from core.data.drawing import Drawing
from core.experiment import Experiment
from playground.options import Options


@dataclass(frozen=True)
class Work:
    experiment: Experiment = field(default_factory=Experiment)
    options: Options = field(default_factory=dict)
    shelf: Mapping[str, Drawing] = field(default_factory=dict)  # drawings on the data sets not in view
    private: Options = field(default_factory=dict)  # choices about the user's table; never in a link

    def moved_to(self, experiment: Experiment) -> Self:
        """On another data set the drawing is put away, and the one that was made there comes back."""
        if experiment.sheet == self.experiment.sheet:
            return replace(self, experiment=experiment)
        shelf = self.all_drawings()
        put_away = shelf.pop(experiment.sheet, Drawing())
        if experiment.drawing == Drawing():
            experiment = replace(experiment, drawing=put_away)
        return replace(self, experiment=experiment, shelf=shelf)

    def all_drawings(self) -> dict[str, Drawing]:
        drawings = {**self.shelf, self.experiment.sheet: self.experiment.drawing}
        return {sheet: drawing for sheet, drawing in drawings.items() if drawing != Drawing()}
