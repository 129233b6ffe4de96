"""Experiments worth seeing on the Descent page."""

from core.messages import N_
from playground.pages.descent.figures.landscape import START
from playground.pages.descent.views import race
from playground.pages.descent.views.setup import AXES
from playground.ui.examples import Example

_LINE = {"source": "line", "degree": 1, "prior": "flat", "epochs": 50}
_CREASES = {
    "data_seed": 3,
    "degree": 1,
    "prior": "laplace",
    "strength": 0.2,
    "fit_intercept": False,
    "learning_rate": 0.1,
    "epochs": 100,
}


def _showing(view: str, **options: object) -> dict[str, object]:
    return {option.name: option.default for option in (START, AXES, race.RACERS)} | {
        "descent_view": view,
        **options,
    }


EXAMPLES = (
    Example(N_("A bowl: the true surface of a line fit"), {**_LINE, "learning_rate": 0.1}, _showing("race")),
    Example(
        N_("A ravine: the same line, not standardised"),
        {**_LINE, "standardize": False, "batch_size": None, "epochs": 200},
        _showing("race", racers=["batch", "momentum", "adam", "newton"]),
    ),
    Example(N_("L1's creases, on a true surface"), _CREASES, _showing("race")),
    Example(N_("L1's creases in 3D"), _CREASES, _showing("surface")),
    Example(N_("Too slow, just right, too fast"), {**_LINE, "standardize": False}, _showing("rate")),
    Example(
        N_("One racer diverges"),
        {**_LINE, "standardize": False, "batch_size": None, "learning_rate": 0.065, "epochs": 200},
        _showing("race", racers=["batch", "momentum", "adam"]),
    ),
    Example(
        N_("One row points the wrong way"),
        {**_LINE, "size": 50, "optimizer": "gd", "batch_size": 1, "learning_rate": 0.1},
        _showing("step"),
    ),
    Example(
        N_("Six optimizers, 28 parameters"),
        {},
        _showing("race", racers=["batch", "stochastic", "minibatch", "momentum", "rmsprop", "adam"]),
    ),
    Example(
        N_("Batch sizes on 10,000 rows"),
        {"degree": 3, "prior": "gaussian", "optimizer": "gd"},
        _showing("laboratory", sweep_rows=10_000),
    ),
)
