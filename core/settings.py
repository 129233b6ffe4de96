"""The keywords of `fit` as one value, and the one rule of which of them go together."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from inspect import signature
from numbers import Integral, Real
from typing import Any

import numpy as np

from core.messages import InputError, Message
from core.models import MODELS
from core.multiclass import STRATEGIES
from core.optimizers import OPTIMIZERS
from core.priors import DEFAULT_L1_RATIO, DEFAULT_STRENGTH, PRIORS, penalty_coefficients
from core.schedules import SCHEDULES

DEFAULT_EPOCHS = 200
# The settings that can change in the course of a run.
CHANGEABLE = (
    "prior",
    "strength",
    "l1_ratio",
    "optimizer",
    "batch_size",
    "learning_rate",
    "schedule",
    "epochs",
    "shuffle",
)
# For each earlier phase of a run, the epoch at which it ends and the settings that it has of its own.
Before = tuple[tuple[int, tuple[tuple[str, Any], ...]], ...]


@dataclass(frozen=True)
class Settings:
    """None means "not given". Each value is checked here, and their combination by `resolve`."""

    model: str = "logistic"
    multiclass: str | None = None
    prior: str = "flat"
    strength: float | None = None
    l1_ratio: float | None = None
    optimizer: str | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    schedule: str | None = None
    epochs: int | None = None
    seed: int = 0
    shuffle: bool = True
    fit_intercept: bool = True
    start: tuple[Any, Any] | None = None
    standardize: bool = False
    before: Before | None = None

    def __post_init__(self) -> None:
        for name, default in DEFAULTS.items():
            value = getattr(self, name)
            if value is not default:
                object.__setattr__(self, name, checked_setting(name, value))

    @property
    def is_mistake_driven(self) -> bool:
        return MODELS[self.model].is_mistake_driven

    @property
    def penalty(self) -> tuple[float, float]:
        """The coefficients (l1, l2) of Σ|w| and ½Σw² in the objective."""
        return penalty_coefficients(self.prior, self.strength, self.l1_ratio)


DEFAULTS = {field.name: field.default for field in fields(Settings)}
CHOICES: dict[str, Collection[str]] = {
    "model": MODELS,
    "multiclass": STRATEGIES,
    "prior": PRIORS,
    "optimizer": OPTIMIZERS,
    "schedule": SCHEDULES,
}


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(
            "{name} must be one of {choices}, not {value}.",
            name=name,
            choices=", ".join(choices),
            value=repr(value),
        )
    return value


def whole_number(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(
            "{name} must be a whole number, {least} or more, not {value}.",
            name=name,
            least=least,
            value=repr(value),
        )
    return int(value)


def checked_setting(name: str, value: Any) -> Any:
    """Return the value as the field `name` holds it, or raise InputError."""
    if name in CHOICES:
        return one_of(name, value, CHOICES[name])
    if name in ("batch_size", "epochs", "seed"):
        return whole_number(name, value, least=0 if name == "seed" else 1)
    if name == "start":
        return _hashable_start(value)
    if name == "before":
        return _hashable_before(value)
    if isinstance(DEFAULTS[name], bool):
        if not isinstance(value, bool | np.bool_):
            raise InputError("{name} must be True or False, not {value}.", name=name, value=repr(value))
        return bool(value)
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise InputError("{name} must be a finite number, not {value}.", name=name, value=repr(value))
    number = float(value)
    if name == "strength" and number < 0:
        raise InputError("strength must be 0 or more, not {value}.", value=number)
    if name == "l1_ratio" and not 0 <= number <= 1:
        raise InputError("l1_ratio must be between 0 and 1, not {value}.", value=number)
    if name == "learning_rate" and number <= 0:
        raise InputError("learning_rate must be greater than 0, not {value}.", value=number)
    return number


def hashable(values: Any) -> Any:
    """Turn lists, however nested, into tuples."""
    return tuple(map(hashable, values)) if isinstance(values, list) else values


def _hashable_start(start: Any) -> tuple[Any, Any]:
    try:
        weights, intercept = (np.asarray_chkfinite(part, dtype=float) for part in start)
    except TypeError, ValueError:
        raise InputError("start must be a pair (weights, intercept) of finite numbers.") from None
    return hashable(weights.tolist()), hashable(intercept.tolist())


def _hashable_before(before: Any) -> Before | None:
    try:
        phases = {epoch: dict(own) for epoch, own in dict(before).items()}
    except TypeError, ValueError:
        raise InputError("before must map epochs to settings, each a dict by name.") from None
    for epoch, own in phases.items():
        whole_number("Each key of before", epoch, least=1)
        for name, value in own.items():
            one_of("Each setting in before", name, CHANGEABLE)
            own[name] = value if value is DEFAULTS[name] else checked_setting(name, value)
    return tuple((int(epoch), tuple(phases[epoch].items())) for epoch in sorted(phases)) or None


def _optimizer(settings: Settings) -> str:
    return settings.optimizer or ("gd" if settings.is_mistake_driven else "exact")


def unavailable(settings: Settings, field: str) -> dict[str, Message]:
    """Return the choices of "optimizer", "multiclass" or "prior" that this model refuses, each with the
    reason.
    """
    model = MODELS[settings.model]
    if field == "optimizer" and not model.has_optimum:
        reason = Message("The perceptron's loss is already 0 at w = 0, so it has no optimum to solve for.")
        return {"exact": reason, "newton": reason}
    if field == "optimizer" and not model.smooth:
        return {"newton": Message("Newton's method needs curvature, and this loss has none.")}
    if field == "multiclass" and model.task == "regression":
        return dict.fromkeys(STRATEGIES, Message("Regression has no classes."))
    if field == "multiclass" and not model.has_softmax:
        return {"softmax": Message("Softmax extends logistic regression only.")}
    if field == "prior" and not model.has_optimum:
        reason = Message("The perceptron takes no prior: shrinking its weights changes no decision.")
        return {name: reason for name, prior in PRIORS.items() if prior.has_strength}
    return {}


def inapplicable(settings: Settings) -> dict[str, Message]:
    """Return the fields that would have no effect given the others, set or not, each with the reason."""
    reasons = {}
    if MODELS[settings.model].task == "regression":
        reasons["multiclass"] = unavailable(settings, "multiclass")["ovr"]
    if refusals := list(unavailable(settings, "prior").values()):
        reasons |= dict.fromkeys(("prior", "strength", "l1_ratio"), refusals[0])
    elif not PRIORS[settings.prior].has_strength:
        reasons["strength"] = Message("A flat prior has no strength.")
    if not PRIORS[settings.prior].has_ratio:
        reasons.setdefault("l1_ratio", Message("Only the elastic net mixes L1 and L2."))

    stepping = ("batch_size", "learning_rate", "schedule", "shuffle")
    if _optimizer(settings) == "exact":
        reason = Message("The exact optimizer takes no steps. Choose another optimizer to use this.")
        reasons |= dict.fromkeys((*stepping, "epochs", "start", "before"), reason)
    elif settings.optimizer == "newton":
        reason = Message("Newton's method uses all rows at once and finds its own step length.")
        reasons |= dict.fromkeys(stepping, reason)
    elif settings.optimizer is None:
        reasons["batch_size"] = Message("The perceptron's own rule goes row by row.")
    elif settings.batch_size is None:
        reasons["shuffle"] = Message("The order of the rows does not matter when every batch is all of them.")
    return reasons


def applicable(settings: Settings) -> Settings:
    """Return the settings with everything that `fit` would refuse put back to its default."""
    refused = [name for name in CHOICES if getattr(settings, name) in unavailable(settings, name)]
    settings = _reset(settings, refused)
    return _reset(settings, inapplicable(settings))


def _reset(settings: Settings, names: Collection[str]) -> Settings:
    defaults: dict[str, Any] = {name: DEFAULTS[name] for name in names}
    return replace(settings, **defaults)


@lru_cache(maxsize=64)
def resolve(settings: Settings) -> Settings:
    """Refuse settings that do not go together, and fill in the defaults that do not depend on the data."""
    own_rule = settings.is_mistake_driven and settings.optimizer is None
    if own_rule and settings.batch_size in (None, 1):
        settings = replace(settings, optimizer="gd", batch_size=1)
    idle = inapplicable(settings)
    for name, default in DEFAULTS.items():
        value = getattr(settings, name)
        if value != default and (reason := unavailable(settings, name).get(value) or idle.get(name)):
            raise InputError(
                "{name}={value} cannot be used here. {reason}", name=name, value=repr(value), reason=reason
            )
    defaults: dict[str, Any] = {
        "optimizer": _optimizer(settings),
        "strength": DEFAULT_STRENGTH,
        "l1_ratio": DEFAULT_L1_RATIO,
        "epochs": DEFAULT_EPOCHS,
    }
    missing = [name for name in defaults if getattr(settings, name) is None and name not in idle]
    return replace(settings, **{name: defaults[name] for name in missing})


def phases_of(settings: Settings) -> list[tuple[int, Settings]]:
    """Return the epoch at which each phase of a run ends, and its resolved settings."""
    last, phases = replace(settings, before=None) if settings.before else settings, []
    for epoch, own in settings.before or ():
        # What a phase only inherits is dropped where it does not apply. What it names has to apply.
        phase = resolve(replace(applicable(replace(last, **dict(own))), **dict(own)))
        if epoch >= min(phase.epochs or 0, settings.epochs or DEFAULT_EPOCHS):
            raise InputError("The run is over by epoch {epoch}, so nothing can change there.", epoch=epoch)
        phases.append((epoch, phase))
    return [*phases, (settings.epochs or DEFAULT_EPOCHS, resolve(last))]


def refuse_keywords(keywords: Collection[str], function: Callable[..., Any]) -> None:
    """Answer a keyword that `function` does not have with the list of those that it has."""
    for name in keywords:
        known = [one.name for one in signature(function).parameters.values() if one.default is not one.empty]
        raise InputError(
            "There is no setting called {name}. The settings are {choices}.",
            name=name,
            choices=", ".join(known),
        )
