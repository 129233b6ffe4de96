"""Which experiments are compared: one setting varies, and all else is shared."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from core.experiment import Experiment
from core.experiment.prepared import PreparedData
from core.messages import InputError
from playground.settings import SETTINGS, Variant, title_of
from playground.stage.palette import SERIES, prior_colour
from playground.state.cache import ResultCache
from playground.state.options import Option, Options, one_of
from playground.state.patience import patiently

MOST_PANELS = 4

# What each setting opens on. Those that do not apply are passed over.
OPENING: dict[str, list[Any]] = {
    "prior": ["flat", "laplace", "gaussian", "elastic_net"],
    "strength": [0.0001, 0.001, 0.01, 0.1],
    "method": ["batch", "stochastic", "minibatch", "adam"],
    "batch_size": [1, 8, 32, None],
    "learning_rate": [0.001, 0.01, 0.1, 1.0],
    "degree": [1, 2, 4, 10],
    "model": ["logistic", "probit", "least_squares_classifier", "perceptron", "linear", "absolute"],
    "multiclass": ["softmax", "ovr", "ovo"],
}
VARY = one_of("vary", OPENING)
OWN_BEST = one_of("own_best", (False, True))


@dataclass(frozen=True)
class Panel:
    title: str
    colour: str
    experiment: Experiment


def values_option(vary: str) -> Option[list[Any]]:
    return Option(f"panels_{vary}", OPENING[vary], lambda value: isinstance(value, list))


def values_of(experiment: Experiment, options: Options) -> list[Any]:
    vary = VARY.of(options)
    choices = SETTINGS[vary].choices_for(experiment)
    stored = values_option(vary).of(options)
    wanted = [choices[choices.index(value)] for value in stored if value in choices]
    if stored and not wanted:  # chosen for another task
        wanted = [value for value in OPENING[vary] if value in choices]
    return list(dict.fromkeys(wanted))[:MOST_PANELS]


def variants_of(cache: ResultCache, experiment: Experiment, options: Options) -> list[Variant]:
    """Return what each panel runs, except for a strength that cross-validation has yet to find."""
    vary, rows = VARY.of(options), len(cache.prepared(experiment).train.y)
    variants = [Variant.of(experiment, vary, value, rows) for value in values_of(experiment, options)]
    if OWN_BEST.of(options) or vary == "strength":
        return [Variant(one.experiment, {*one.fixed, "strength", "scale", "hold"}) for one in variants]
    return variants


def panels_of(cache: ResultCache, experiment: Experiment, options: Options) -> list[Panel]:
    vary = VARY.of(options)
    _check_it_can_vary(vary, experiment, cache.prepared(experiment))
    values = values_of(experiment, options)
    if len(values) < 2:
        raise InputError("Pick two to four panels to compare.")
    panels = []
    for value, (varied, _fixed), colour in zip(
        values, variants_of(cache, experiment, options), SERIES, strict=False
    ):
        if OWN_BEST.of(options) and vary != "strength" and varied.settings.strength is not None:
            best = patiently(partial(cache.validation, varied)).best
            varied = varied.but(hold="strength", strength=best)
        panels.append(
            Panel(title_of(vary, value), prior_colour(value) if vary == "prior" else colour, varied)
        )
    return panels


def _check_it_can_vary(vary: str, experiment: Experiment, prepared: PreparedData) -> None:
    if reason := experiment.unused().get("optimizer" if vary == "method" else vary):
        raise InputError("{reason} So there is nothing to compare.", reason=reason)
    if vary == "multiclass" and len(prepared.classes) < 3:
        raise InputError(
            "The strategies differ only with three classes or more. Draw a third with the + pen."
        )
    if vary == "degree" and prepared.dataset.is_slice:
        raise InputError("Polynomial features are for data with one or two inputs.")
