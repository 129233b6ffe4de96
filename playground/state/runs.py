"""The runs that the Playground shows: the visitor's own, the one before it, and those that are pinned."""

import math
from contextlib import suppress
from typing import Any

from core.experiment import Experiment, checked
from core.experiment.prepared import BASE_FIELDS
from core.experiment.recipe import Recipe
from playground.state.options import DAMAGE, BoardOption, Option, Options

MOST_PINS = 3
EARLIER = BoardOption("earlier")  # the settings before each change of course
OWN_START = BoardOption("own_start")  # the weights and the intercept that "Train from here" gave
PINS: Option[list[Any]] = Option("pins", [], lambda value: isinstance(value, list))
# These two are of the moment, so the browser keeps them and no link does.
PREVIOUS = BoardOption("previous")
PAUSED: Option[float] = Option("paused", 0, lambda epoch: type(epoch) in (int, float) and 0 <= epoch < 1e6)
OF_THE_MOMENT = {PREVIOUS.name: None, PAUSED.name: 0}
SET_ON_STAGE = (
    *("strength", "scale", "selection_scale", "threshold", "descent_start", "zoom"),
    *("holding", "guessing", "own_model", "own_weight", "own_start", "optimizer", "earlier", "pins"),
    *OF_THE_MOMENT,
)


def recipe_of(experiment: Experiment, options: Options) -> Recipe:
    """Return the visitor's own run. What no longer fits the experiment is passed over."""
    with suppress(*DAMAGE):
        if start := OWN_START.of(options, experiment.board):
            experiment = experiment.but(start=checked("start", start))
    with suppress(*DAMAGE):
        return Recipe(experiment).after(EARLIER.of(options, experiment.board) or [])
    return Recipe(experiment)


def pause_epoch(options: Options) -> int:
    """Return the epoch from which a change would count, which is when the paused one ends; or else 0."""
    return math.ceil(PAUSED.of(options))


def remembering(recipe: Recipe) -> dict[str, Any]:
    """Return the option that leaves this run behind the next one."""
    return PREVIOUS.holding(recipe.record(), _rows_key(recipe.experiment))


def previous_of(experiment: Experiment, options: Options) -> Recipe | None:
    """Return the run before the last change of a setting, unless the rows have changed since."""
    with suppress(*DAMAGE):
        return Recipe.from_record(PREVIOUS.of(options, _rows_key(experiment)), experiment)
    return None


def pins_of(experiment: Experiment, options: Options) -> list[tuple[Any, Recipe]]:
    """Return each pin of this task, as it is stored and as a recipe for these rows."""
    pins = []
    for record in PINS.of(options):
        with suppress(*DAMAGE):
            pins.append((record, Recipe.from_record(record, experiment)))
    return pins[:MOST_PINS]


def _rows_key(experiment: Experiment) -> str:
    values = [getattr(experiment, name) for name in (*BASE_FIELDS, "noise_columns") if name != "upload"]
    return f"{experiment.board} {values} {hash(experiment.drawing)}"
