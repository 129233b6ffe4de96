"""Everything that decides a result, as one frozen value: a cache key, a preset, a link."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from core.datasets.drawing import Drawing
from core.datasets.sources import PEN_NAMES, SOURCES, bundled_table
from core.messages import InputError, Message
from core.models import MODELS
from core.settings import DEFAULTS, Settings, applicable, checked_setting, hashable, inapplicable

if TYPE_CHECKING:
    from core.data.upload import Upload

UPLOAD = "upload"  # the source that stands for the user's own table


@dataclass(frozen=True)
class Experiment:
    """A setting that does not apply just now keeps its value, and is left out when the model is fitted."""

    source: str = "moons"
    size: int = 200
    noise: float = 0.35
    classes: int = 2
    columns: tuple[int, int] | None = None  # the pair on the plane; None is the source's own choice
    test_share: float = 0.4
    data_seed: int = 8
    upload: Upload | None = None
    drawing: Drawing = field(default_factory=Drawing)

    degree: int = 6
    noise_columns: int = 0

    model: str = "logistic"
    multiclass: str | None = None
    prior: str = "laplace"
    hold: str = "strength"  # which of the next two is given; the other follows from the number of rows
    strength: float = 0.01
    scale: float = 1.0
    l1_ratio: float = 0.5
    optimizer: str = "adam"
    batch_size: int | None = 16
    learning_rate: float | None = None
    schedule: str | None = None
    epochs: int = 200
    seed: int = 0
    shuffle: bool = True
    fit_intercept: bool = True
    standardize: bool = True
    start: tuple[tuple[float, ...], float] | None = None
    is_balanced: bool = False  # whether all classes count alike. Only a table's own page sets it.

    @property
    def class_weight(self) -> str | None:
        return "balanced" if self.is_balanced else None

    @property
    def task(self) -> str:
        if self.source == UPLOAD:
            assert self.upload
            return self.upload.choices.task
        return SOURCES[self.source].task

    @property
    def is_mistake_driven(self) -> bool:
        return MODELS[self.model].is_mistake_driven

    @property
    def board(self) -> str:
        """The key of the board that the drawing belongs to. Its points mean nothing on another."""
        if self.source == UPLOAD:
            assert self.upload
            return self.upload.board
        source = SOURCES[self.source]
        return f"{self.source} {self.columns or source.columns}" if source.table else self.source

    @property
    def settings(self) -> Settings:
        """The keywords of `fit`, before anything that depends on the rows."""
        return applicable(self._all_settings)

    @property
    def _all_settings(self) -> Settings:
        given = {name: getattr(self, name) for name in DEFAULTS if name != "before"}
        if self.is_mistake_driven:
            # Shown as the rule that it is; any other optimizer only blurs the lesson.
            given |= {"optimizer": None, "batch_size": None}
        return Settings(**given)

    def unused(self) -> dict[str, Message]:
        """Return the settings that have no effect just now, each with the reason."""
        reasons = inapplicable(replace(self._all_settings, optimizer=self.settings.optimizer))
        uses = ("test_share", "data_seed") if self.source == UPLOAD else SOURCES[self.source].uses
        for name in ("size", "noise", "classes", "test_share", "data_seed"):
            if name not in uses:
                reasons[name] = Message("This data set does not use it.")
        if self.is_mistake_driven:
            own_rule = Message("The perceptron has a rule of its own, and takes one row at a time.")
            reasons |= {"optimizer": own_rule, "batch_size": own_rule}
        if "strength" in reasons:
            reasons["scale"] = reasons["hold"] = reasons["strength"]
        return reasons

    def afresh(self) -> Experiment:
        """Return the default experiment, with the user's table still at hand."""
        return Experiment(upload=self.upload)

    def but(self, **changes: Any) -> Self:
        """Return a copy with these changes, and with any others that they make necessary."""
        changed = replace(self, **changes)
        follows: dict[str, Any] = {}
        if changed.source != self.source:
            follows["columns"] = None
        if MODELS[changed.model].task != changed.task:
            follows["model"] = next(name for name, model in MODELS.items() if model.task == changed.task)
        if any(getattr(changed, name) != getattr(self, name) for name in _SHAPE_THE_WEIGHTS):
            follows["start"] = None
        changed = replace(changed, **{name: value for name, value in follows.items() if name not in changes})
        if changed.board != self.board and "drawing" not in changes:
            return replace(changed, drawing=Drawing())
        return changed


_SHAPE_THE_WEIGHTS = ("source", "columns", "upload", "classes", "degree", "noise_columns", "model")

# A link or a file may hold what `Settings` accepts, within these ranges, which keep a run short.
_OWN_CHOICES = {"source": (*SOURCES, UPLOAD), "hold": ("strength", "scale")}
_MAY_BE_NONE = ("columns", "multiclass", "batch_size", "learning_rate", "schedule", "start")
RANGES: dict[str, tuple[float, float]] = {
    "size": (4, 2000),
    "noise": (0.0, 1.0),
    "classes": (2, len(PEN_NAMES)),
    "test_share": (0.0, 0.9),
    "data_seed": (0, 9999),
    "degree": (1, 10),
    "noise_columns": (0, 20),
    "strength": (1e-12, 1e12),
    "scale": (1e-12, 1e12),
    "l1_ratio": (0.0, 1.0),
    "batch_size": (1, 200_000),
    "learning_rate": (1e-15, 1e6),
    "epochs": (1, 1000),
    "seed": (0, 9999),
}


def checked(name: str, value: Any) -> Any:
    """Return a plain value from a link, a file or a lesson as the field `name` holds it."""
    if value is None and name in _MAY_BE_NONE:
        return None
    with suppress(InputError):
        held = checked_setting(name, value) if name in DEFAULTS else value
        if _is_allowed(name, held):
            return type(RANGES[name][0])(held) if name in RANGES else hashable(held)
    raise InputError("The setting “{name}” cannot be {value}.", name=name[:40], value=repr(value)[:40])


def _is_allowed(name: str, value: Any) -> bool:
    if name in RANGES:
        low, high = RANGES[name]
        return type(value) in (int, type(low)) and low <= value <= high
    match name, value:
        case "columns", [int(across), int(up)]:
            return across >= 0 and up >= 0
        case "start", [[*weights], intercept]:
            return all(np.all(np.abs(part) < 1e100) for part in (weights, intercept))
    return value in _OWN_CHOICES.get(name, ()) or (name in DEFAULTS and name not in ("start", "before"))


def check_whole(experiment: Experiment) -> None:
    """Refuse settings that are fine one by one but cannot stand together."""
    if MODELS[experiment.model].task != experiment.task:
        raise InputError("The model “{model}” does not suit this data.", model=experiment.model)
    table = experiment.source != UPLOAD and SOURCES[experiment.source].table
    if table and experiment.columns and max(experiment.columns) >= len(bundled_table(table).names):
        raise InputError("This table does not have the columns that are asked for.")
