"""The settings that a user can change, as they are named, explained and offered on screen."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

from core.datasets.sources import FIRST_SOURCES, SOURCES
from core.experiment import RANGES, UPLOAD, Experiment, checked
from core.experiment.fitted import FittedExperiment
from core.experiment.prepared import PreparedData
from core.messages import N_, InputError
from core.models import MODELS
from core.multiclass import STRATEGIES
from core.optimizers import OPTIMIZERS
from core.priors import PRIORS
from core.schedules import SCHEDULES
from core.settings import unavailable
from playground.text.language import _, listed, said
from playground.text.wording import number, percent


@dataclass(frozen=True)
class Setting:
    label: str
    help: str
    kind: Literal["list", "slider", "segments", "switch"]
    choices: Sequence[Any] | Callable[[Experiment], Sequence[Any]] = ()
    show: Callable[[Any], str] = str
    table: Mapping[str, Any] | None = None  # whose rows explain each choice
    is_typed: bool = False  # whether it takes any typed value, as well as its choices

    def choices_for(self, experiment: Experiment) -> list[Any]:
        return list(self.choices(experiment) if callable(self.choices) else self.choices)


def _decades(low: int, high: int, steps: tuple[int, ...] = (1, 2, 5)) -> list[float]:
    return [float(f"{step}e{power}") for power in range(low, high) for step in steps] + [10.0**high]


def _or(word: str, show: Callable[[Any], str]) -> Callable[[Any], str]:
    return lambda value: _(word) if value is None else show(value)


def _in_full(value: float) -> str:
    """Write a value that may have been typed, and so has to come back with its digits."""
    return number(value, 6)


def _label_in(table: Mapping[str, Any]) -> Callable[[str], str]:
    return lambda name: _(table[name].label)


def _allowed(field: str, names: Sequence[str], experiment: Experiment) -> list[str]:
    refused = unavailable(experiment.settings, field)
    return [name for name in names if name not in refused]


# Plain gradient descent goes by three names, which follow the batch size.
DESCENTS = {
    "batch": N_("Batch gradient descent"),
    "stochastic": N_("Stochastic gradient descent"),
    "minibatch": N_("Mini-batch gradient descent"),
}
TASKS = {"classification": N_("Classify"), "regression": N_("Regress")}
HOLDS = {"strength": N_("Strength"), "scale": N_("Prior's scale")}


def _methods(experiment: Experiment) -> list[str]:
    others = [name for name in OPTIMIZERS if name not in ("gd", "exact")]
    return [*DESCENTS, *_allowed("optimizer", [*others, "exact"], experiment)]


def _sources(experiment: Experiment) -> list[str]:
    own = [UPLOAD] if experiment.upload and experiment.upload.choices.task == experiment.task else []
    return own + [name for name, source in SOURCES.items() if source.task == experiment.task]


SETTINGS = {
    "task": Setting(
        N_("Task"), N_("Predict a class, or a number."), "segments", list(TASKS), lambda task: _(TASKS[task])
    ),
    "source": Setting(
        N_("Data"),
        N_("The points to start from. You can draw on any of them, and each keeps its own drawing."),
        "list",
        _sources,
        lambda name: _("Your table") if name == UPLOAD else _(SOURCES[name].label),
    ),
    "model": Setting(
        N_("Model"),
        N_("What is predicted from the score, and what a wrong prediction costs."),
        "list",
        lambda e: [name for name, model in MODELS.items() if model.task == e.task],
        _label_in(MODELS),
        MODELS,
    ),
    "multiclass": Setting(
        N_("Multiclass strategy"),
        N_("How more than two classes are told apart."),
        "list",
        lambda e: _allowed("multiclass", list(STRATEGIES), e),
        _label_in(STRATEGIES),
        STRATEGIES,
    ),
    "method": Setting(
        N_("Optimizer"),
        N_("The rule that moves the weights."),
        "list",
        _methods,
        lambda name: _(DESCENTS.get(name) or OPTIMIZERS[name].label),
        OPTIMIZERS | dict.fromkeys(DESCENTS, OPTIMIZERS["gd"]),
    ),
    "batch_size": Setting(
        N_("Batch size"),
        N_("How many training rows each update looks at. Fewer rows give more, and noisier, updates."),
        "slider",
        [2**power for power in range(11)] + [None],
        _or(N_("all rows"), str),
        is_typed=True,
    ),
    "prior": Setting(
        N_("Prior"),
        N_("What the weights are expected to be before any data. It acts as a penalty on large ones."),
        "list",
        list(PRIORS),
        _label_in(PRIORS),
        PRIORS,
    ),
    "strength": Setting(
        N_("Strength λ"),
        N_("How much the penalty counts against the loss."),
        "slider",
        _decades(-5, 2),
        _in_full,
        is_typed=True,
    ),
    "scale": Setting(
        N_("Prior's scale"),
        N_(
            "How large a weight the prior finds ordinary. With the scale held, more points weaken the "
            "penalty."
        ),
        "slider",
        _decades(-3, 2),
        _in_full,
        is_typed=True,
    ),
    "hold": Setting(
        N_("Set the prior by"),
        N_(
            "Hold the penalty's strength, or hold the prior's scale and let the strength follow the number "
            "of rows."
        ),
        "segments",
        list(HOLDS),
        lambda name: _(HOLDS[name]),
    ),
    "l1_ratio": Setting(
        N_("L1 share ρ"),
        N_("How much of the elastic net's penalty is L1. The rest is L2."),
        "slider",
        [tenths / 10 for tenths in range(1, 10)],
        number,
    ),
    "degree": Setting(
        N_("Polynomial degree"),
        N_("Adds powers and products of the inputs as features. Degree 1 is a straight line."),
        "slider",
        range(1, 11),
    ),
    "noise_columns": Setting(
        N_("Noise features"),
        N_("Adds features that are pure noise, for L1 to discard. The plane shows them at their mean, zero."),
        "slider",
        (0, 1, 2, 3, 5, 10, 15, 20),
    ),
    "size": Setting(
        N_("Number of points"),
        N_("How many points are generated, for training and test together."),
        "slider",
        (10, 20, 30, 50, 100, 150, 200, 300, 500, 1000, 2000),
    ),
    "noise": Setting(
        N_("Noise"), N_("How far the points stray."), "slider", [steps / 20 for steps in range(21)], number
    ),
    "classes": Setting(N_("Classes"), N_("How many classes are generated."), "slider", range(2, 7)),
    "test_share": Setting(
        N_("Test share"),
        N_("The share of the data set that is kept out of training, to test the model on."),
        "slider",
        [tenths / 10 for tenths in range(9)],
        percent,
    ),
    "data_seed": Setting(
        N_("Data seed"), N_("Another seed gives other points and another split."), "slider", range(21)
    ),
    "learning_rate": Setting(
        N_("Learning rate η"),
        N_("The size of a step. The automatic rate is chosen from the data, so that the run converges."),
        "slider",
        [None, *_decades(-4, 1)],
        _or(N_("automatic"), _in_full),
        is_typed=True,
    ),
    "schedule": Setting(
        N_("Schedule"),
        N_(
            "How the rate changes during the run. A rate that you set is constant unless you choose "
            "otherwise."
        ),
        "list",
        [None, *SCHEDULES],
        _or(N_("automatic"), _label_in(SCHEDULES)),
        SCHEDULES,
    ),
    "epochs": Setting(
        N_("Epochs"),
        N_("How many times the run passes over the training rows."),
        "slider",
        (1, 2, 5, 10, 20, 50, 100, 200, 300, 500, 1000),
    ),
    "seed": Setting(
        N_("Training seed"), N_("Another seed gives another order of the rows."), "slider", range(21)
    ),
    "shuffle": Setting(N_("Shuffle the rows"), N_("Take the rows in a new order in each epoch."), "switch"),
    "standardize": Setting(
        N_("Standardise features"),
        N_("Give each feature mean 0 and spread 1 on the training rows. The penalty then treats all alike."),
        "switch",
    ),
    "fit_intercept": Setting(N_("Intercept"), N_("Fit the constant b. It is never penalised."), "switch"),
}


def value_of(experiment: Experiment, name: str, rows: float = math.inf) -> Any:
    """Return what the control `name` shows: the choice in force, where the one that is stored cannot be used.

    `rows` is the number of training rows. A batch of that many, or more, is all of them.
    """
    if name == "batch_size":
        size = 1 if experiment.is_mistake_driven else experiment.batch_size
        return None if size is None or size >= max(rows, 2) else size
    if name == "method":
        optimizer = "gd" if experiment.is_mistake_driven else experiment.settings.optimizer or "exact"
        by_batch = {None: "batch", 1: "stochastic"}.get(value_of(experiment, "batch_size", rows), "minibatch")
        return by_batch if optimizer == "gd" else optimizer
    if experiment.is_mistake_driven and name == "prior":
        return "flat"
    if name == "multiclass":
        return experiment.settings.multiclass or SETTINGS[name].choices_for(experiment)[0]
    return getattr(experiment, name)


def changes_for(experiment: Experiment, name: str, value: Any, rows: float = math.inf) -> dict[str, Any]:
    """Return the fields of the experiment that change when the control `name` is set."""
    if name == "task":
        return {"source": FIRST_SOURCES[value]}
    if name == "method" and value in DESCENTS:
        some = experiment.batch_size or 1
        if not 1 < some < rows:
            some = next((size for size in (16, 8, 4) if size < rows), 2)
        return {"optimizer": "gd", "batch_size": {"batch": None, "stochastic": 1, "minibatch": some}[value]}
    if name == "method":
        return {"optimizer": value}
    if name in HOLDS:
        return {name: value, "hold": name}
    return {name: value}


def title_of(name: str, value: Any) -> str:
    """Return a value of a setting in words that stand alone, such as "Batch of 16"."""
    setting = SETTINGS[name]
    if value is None and name in _UNSET_TITLES:
        return _(_UNSET_TITLES[name])
    if setting.kind == "switch":
        return _("{setting}: {value}", setting=_(setting.label), value=_("on") if value else _("off"))
    shown = setting.show(value)
    if name in _TITLES:
        return _(_TITLES[name], value=shown)
    if name in ("schedule", "seed"):
        return _("{setting}: {value}", setting=_(setting.label), value=shown)
    return shown


_TITLES = {
    "strength": N_("λ = {value}"),
    "learning_rate": N_("η = {value}"),
    "l1_ratio": N_("ρ = {value}"),
    "batch_size": N_("Batch of {value}"),
    "degree": N_("Degree {value}"),
    "epochs": N_("{value} epochs"),
}
_UNSET_TITLES = {"batch_size": N_("Batch of all rows"), "learning_rate": N_("Automatic rate")}


def typed_value(experiment: Experiment, name: str, text: str) -> Any:
    """Read what was typed for a setting. Nothing, or the start of its word, stands for None."""
    setting, text = SETTINGS[name], unicodedata.normalize("NFKC", text).strip().lower()
    can_be_none = None in setting.choices_for(experiment)
    if can_be_none and setting.show(None).startswith(text):
        return None
    low, high = RANGES[name]
    # A comma groups thousands in 1,500, and is a decimal mark in 0,05.
    digits = text.replace(",", "" if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text) else ".")
    with suppress(ValueError):
        return checked(name, type(low)(digits.replace("−", "-")))
    facts = {"setting": _(setting.label), "low": number(low), "high": number(high), "text": text[:40]}
    if isinstance(low, int):
        raise InputError(
            "{setting} takes a whole number from {low} to {high}, so “{text}” is not used.", **facts
        )
    raise InputError("{setting} takes a number from {low} to {high}, so “{text}” is not used.", **facts)


class Variant(NamedTuple):
    """One of the experiments on a page, with the settings that the page itself has fixed for it."""

    experiment: Experiment
    fixed: Collection[str] = ()

    @classmethod
    def of(cls, experiment: Experiment, name: str, value: Any, rows: int) -> Self:
        changes = changes_for(experiment, name, value, rows)
        # A mini-batch has the size that the control gives it.
        return cls(
            experiment.but(**changes), changes.keys() - {"batch_size"} if value == "minibatch" else changes
        )

    def why_unused(self, control: str) -> str:
        """Say why the control has no effect on this experiment; nothing if it has one."""
        name = "optimizer" if control == "method" else control
        reason = said(self.experiment.unused().get(name, ""))
        return reason or (_("Each run in the picture has its own.") if name in self.fixed else "")


def run_name(fitted: FittedExperiment) -> str:
    """Return the model, the prior and the optimizer that really ran."""
    ran, rows = fitted.run.settings, len(fitted.prepared.train.y)
    as_run = Experiment(
        model=ran.model, prior=ran.prior, optimizer=ran.optimizer or "exact", batch_size=ran.batch_size
    )
    names = ("model",) if ran.is_mistake_driven else ("model", "prior", "method")
    return listed([SETTINGS[name].show(value_of(as_run, name, rows)) for name in names])


def strategy_of(experiment: Experiment, prepared: PreparedData) -> str | None:
    """Return the multiclass strategy in force; None for two classes and for regression."""
    return str(value_of(experiment, "multiclass")) if len(prepared.classes) > 2 else None
