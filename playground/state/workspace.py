"""Everything that a visitor has made."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from core.datasets.drawing import Drawing
from core.datasets.sources import FIRST_SOURCES, SOURCES
from core.experiment import UPLOAD, Experiment, check_whole, checked
from core.experiment.recipe import TRAINING_FIELDS, Recipe
from core.messages import InputError
from playground.state.options import Options, record_option
from playground.state.runs import EARLIER, PAUSED, PINS, pause_epoch, pins_of, recipe_of, remembering
from playground.state.table_reference import TableReference

# For each task, the settings that it was left with, for each source, its columns,
# and for the perceptron, the settings from before it was chosen.
LAST_SEEN = record_option("last_seen")
_KEPT_BY_TASK = ("source", "model", "degree", "prior")
# The rows that were typed for prediction, and the digest of the table that they are for.
NEW_ROWS = record_option("new_rows")


@dataclass(frozen=True)
class Workspace:
    experiment: Experiment = field(default_factory=Experiment)
    options: Options = field(default_factory=dict)
    shelf: Mapping[str, Drawing] = field(default_factory=dict)  # drawings on the data sets not in view
    awaited: TableReference | None = None  # a table that the server does not have
    private: Options = field(default_factory=dict)  # what only the visitor's own browser stores

    @property
    def lacks_table(self) -> bool:
        """Whether built-in data stands in for the visitor's table."""
        return self.awaited is not None and self.awaited.is_in_use

    @property
    def recipe(self) -> Recipe:
        return recipe_of(self.experiment, self.options)

    def changed(self, **changes: Any) -> Self:
        """Change settings. If that makes another run, it starts afresh, and the last one is remembered."""
        changed = self._with_settings(changes)
        old, new = self.experiment, changed.experiment
        if old.board != new.board or all(
            getattr(old, name) == getattr(new, name) for name in TRAINING_FIELDS
        ):
            return changed
        return changed.choosing(**{EARLIER.name: None}).noting(**remembering(self.recipe), **{PAUSED.name: 0})

    def changed_mid_run(self, **changes: Any) -> Self:
        """Change settings from where the run is paused, if it is and if they can change there."""
        afresh, epoch = self.changed(**changes), pause_epoch(self.private)
        with suppress(ValueError):
            if epoch and afresh.experiment.board == self.experiment.board:
                earlier = self.recipe.changed_at(epoch, afresh.recipe.experiment).earlier_record()
                going_on = afresh.choosing(**EARLIER.holding(earlier or None, self.experiment.board))
                return going_on.noting(**{PAUSED.name: PAUSED.of(self.private)})
        return afresh

    def _with_settings(self, changes: dict[str, Any]) -> Self:
        """A task or a data set that has been visited before comes back as it was left."""
        experiment = self.experiment.but(**changes)
        if experiment.task != self.experiment.task:
            if "upload" not in changes:
                return self._on_task(experiment)
            experiment = self._as_last_seen(experiment, experiment.task, ["model"])
        if experiment.source != self.experiment.source and "columns" not in changes:
            experiment = self._as_last_seen(experiment, experiment.source, ["columns"])
        if changes.keys() == {"model"} and (
            experiment.is_mistake_driven or self.experiment.is_mistake_driven
        ):
            return self._by_hand_or_back(experiment)
        return self.moved_to(experiment)

    def _on_task(self, experiment: Experiment) -> Self:
        """Go to the other task, as it was left, or else to its opening scene."""
        if experiment.task in LAST_SEEN.of(self.private) or experiment.task != "regression":
            experiment = self._as_last_seen(experiment, experiment.task, _KEPT_BY_TASK)
            return self.moved_to(self._as_last_seen(experiment, experiment.source, ["columns"]))
        # Outliers drag least squares away from the line that absolute error keeps to.
        experiment = experiment.but(source="line_with_outliers", degree=1, prior="flat")
        robust = Recipe(experiment.but(model="absolute", optimizer="exact")).record()
        pins = PINS.of(self.options) + ([] if pins_of(experiment, self.options) else [robust])
        return self.moved_to(experiment).choosing(**{PINS.name: pins})

    def _by_hand_or_back(self, experiment: Experiment) -> Self:
        """Switch to or from the perceptron.

        The perceptron opens where its updates can be worked by hand, and leaving it takes that back.
        """
        left, seen = self.experiment, LAST_SEEN.of(self.private)
        # A real table's columns are in units of all sizes, which only standardising brings together.
        is_generated = experiment.source != UPLOAD and not SOURCES[experiment.source].table
        by_hand = {"degree": 1, **({"standardize": False} if is_generated else {})}
        if left.is_mistake_driven:
            untouched = [name for name, value in by_hand.items() if getattr(left, name) == value]
            return self.moved_to(self._as_last_seen(experiment, "perceptron", untouched))
        before = {"degree": left.degree, "standardize": left.standardize}
        return self.moved_to(experiment.but(**by_hand)).noting(
            **{LAST_SEEN.name: {**seen, "perceptron": before}}
        )

    def _as_last_seen(self, experiment: Experiment, key: str, names: Sequence[str]) -> Experiment:
        # The record has been through the browser, and may name a table that has gone since.
        with suppress(InputError, KeyError, TypeError):
            seen = {name: checked(name, LAST_SEEN.of(self.private)[key][name]) for name in names}
            if experiment.upload or seen.get("source") != UPLOAD:
                check_whole(earlier := experiment.but(**seen))
                return earlier if earlier.task == experiment.task else experiment
        return experiment

    def moved_to(self, experiment: Experiment) -> Self:
        """Return the workspace with another experiment.

        On another data set the drawing is put away, and the one that was made there comes back.
        """
        left = self.experiment
        if experiment.board == left.board:
            return replace(self, experiment=experiment)
        shelf = self.all_drawings()
        put_away = shelf.pop(experiment.board, Drawing())
        if experiment.drawing == Drawing():
            experiment = replace(experiment, drawing=put_away)
        seen = {
            **LAST_SEEN.of(self.private),
            left.task: {name: getattr(left, name) for name in _KEPT_BY_TASK},
            left.source: {"columns": left.columns and list(left.columns)},
        }
        moved = replace(self, experiment=experiment, shelf=shelf).noting(**{LAST_SEEN.name: seen})
        return moved.not_waiting()

    def not_waiting(self) -> Self:
        """Go on with built-in data. The table's choices still come back if it is given later."""
        return replace(self, awaited=self.awaited and replace(self.awaited, is_in_use=False))

    def choosing(self, **options: Any) -> Self:
        """Return the workspace with these options. None takes one away."""
        chosen = {name: value for name, value in {**self.options, **options}.items() if value is not None}
        return replace(self, options=chosen)

    def noting(self, **private: Any) -> Self:
        return replace(self, private={**self.private, **private})

    def all_drawings(self) -> dict[str, Drawing]:
        return _without_blanks({**self.shelf, self.experiment.board: self.experiment.drawing})

    def with_drawings(self, drawings: Mapping[str, Drawing]) -> Self:
        """Put these drawings on their boards, whether or not those are in view."""
        shelf = _without_blanks({**self.all_drawings(), **drawings})
        experiment = replace(self.experiment, drawing=shelf.pop(self.experiment.board, Drawing()))
        return replace(self, experiment=experiment, shelf=shelf)

    def without_table(self) -> Self:
        """Return the work as it can be stored: a reference takes the table's place, and built-in data stands
        in.
        """
        experiment = self.experiment
        if experiment.upload is None:
            return self
        reference = self.awaited if self.lacks_table else TableReference.of(experiment)
        source = FIRST_SOURCES[experiment.task] if experiment.source == UPLOAD else experiment.source
        moved = self.moved_to(experiment.but(source=source, upload=None))
        return replace(moved, awaited=reference, private=self.private)


def _without_blanks(drawings: Mapping[str, Drawing]) -> dict[str, Drawing]:
    return {board: drawing for board, drawing in drawings.items() if drawing != Drawing()}
