"""An experiment, with the changes that were made in the course of its run."""

from dataclasses import dataclass, replace
from typing import Any, Self

from core.experiment import Experiment, check_whole, checked
from core.experiment.fitted import settings_for
from core.experiment.prepared import PreparedData
from core.settings import CHANGEABLE, Settings

MOST_CHANGES = 8
MID_RUN_FIELDS = (*CHANGEABLE, "hold", "scale")
# All that decides a run on given rows.
TRAINING_FIELDS = (
    *MID_RUN_FIELDS,
    *("model", "multiclass", "degree", "seed", "fit_intercept", "standardize", "start"),
)


@dataclass(frozen=True)
class Recipe:
    experiment: Experiment  # as the run ends
    earlier: tuple[tuple[int, Experiment], ...] = ()  # each with the epoch until which it held

    def settings(self, prepared: PreparedData) -> Settings:
        """Return the keywords of `fit` for these rows."""
        phases = ((epoch, settings_for(experiment, prepared)) for epoch, experiment in self.earlier)
        before = tuple((epoch, tuple(_values(own, CHANGEABLE).items())) for epoch, own in phases)
        return replace(settings_for(self.experiment, prepared), before=before)

    def changed_at(self, epoch: int, experiment: Experiment) -> Self:
        """Return the recipe that follows this one until the epoch, and the experiment from there.

        Raises ValueError if the run cannot go on in that way.
        """
        if experiment.but(**_values(self.experiment, MID_RUN_FIELDS)) != self.experiment:
            raise ValueError("Only the rate, the batches, the optimizer and the prior can change mid-run.")
        in_force = next((own for until, own in self.earlier if until >= epoch), self.experiment)
        earlier = [phase for phase in self.earlier if phase[0] < epoch]
        if in_force != experiment:
            earlier.append((epoch, in_force))
        return replace(self, experiment=experiment, earlier=tuple(earlier)).checked()

    def checked(self) -> Self:
        epochs = [epoch for epoch, _own in self.earlier]
        if len(epochs) > MOST_CHANGES:
            raise ValueError(f"A run can change course at most {MOST_CHANGES} times.")
        for epoch, own in self.earlier:
            ends = (one.settings.epochs or 0 for one in (own, self.experiment))
            if type(epoch) is not int or not 0 < epoch < min(ends) or epochs != sorted(set(epochs)):
                raise ValueError(f"The run is over by epoch {epoch}.")
        return self

    def earlier_record(self) -> list[Any]:
        return [[epoch, _values(own, MID_RUN_FIELDS)] for epoch, own in self.earlier]

    def record(self) -> dict[str, Any]:
        """Return the recipe as plain values, without its data."""
        return {"settings": _values(self.experiment, TRAINING_FIELDS), "earlier": self.earlier_record()}

    @classmethod
    def from_record(cls, record: dict[str, Any], data: Experiment) -> Self:
        """Return a recorded recipe, on the rows of another experiment."""
        experiment = _with(data, record["settings"], TRAINING_FIELDS)
        check_whole(experiment)
        return cls(experiment).after(record["earlier"])

    def after(self, earlier_record: list[Any]) -> Self:
        earlier = tuple((epoch, _with(self.experiment, own, MID_RUN_FIELDS)) for epoch, own in earlier_record)
        return replace(self, earlier=earlier).checked()


def _values(source: Experiment | Settings, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}


def _with(experiment: Experiment, values: dict[str, Any], names: tuple[str, ...]) -> Experiment:
    return replace(experiment, **{name: checked(name, values[name]) for name in names if name in values})
