"""Experiments worth seeing on the Playground page."""

from typing import Any

from core.experiment import Experiment
from core.experiment.recipe import Recipe
from core.messages import N_
from playground.ui.examples import PLAIN, Example

_SINGLE = {"view": "training", "part": []}

_TEXTBOOK = {**PLAIN, "model": "perceptron", "shuffle": False, "standardize": False}
_BATCHES = {
    **PLAIN,
    "source": "overlapping",
    "noise": 0.1,
    "test_share": 0.0,
    "optimizer": "gd",
    "learning_rate": 0.1,
    "epochs": 100,
}


def _pinned(**settings: Any) -> dict[str, Any]:
    return Recipe(Experiment().but(**settings)).record()


WAYS_IN = (
    Example(
        N_("Logistic regression"),
        {**PLAIN, "source": "hours", "size": 50, "noise": 0.5, "optimizer": "gd", "batch_size": None},
        _SINGLE,
    ),
    Example(
        N_("L1 against L2"),
        {},
        {"vary": "prior", "panels_prior": ["laplace", "gaussian"], "own_best": False, "part": []},
        page="compare",
    ),
    Example(
        N_("Batch size"),
        {**_BATCHES, "batch_size": 1},
        {**_SINGLE, "pins": [_pinned(**_BATCHES, batch_size=size) for size in (16, None)]},
    ),
)
EXAMPLES = (
    Example(N_("The opening scene"), {}, _SINGLE),
    Example(N_("Logistic regression, with a straight boundary"), {**PLAIN, "source": "overlapping"}, _SINGLE),
    Example(
        N_("Guess the line"),
        {**PLAIN, "source": "line", "size": 20, "test_share": 0.0, "standardize": False},
        {**_SINGLE, "holding": True, "guessing": True},
    ),
    Example(
        N_("L1 switched on at epoch 50"), {}, {**_SINGLE, "earlier": ["moons", [[50, {"prior": "flat"}]]]}
    ),
    Example(N_("The textbook perceptron"), {**_TEXTBOOK, "source": "three_points"}, {"view": "updates"}),
    Example(N_("A perceptron learns AND"), {**_TEXTBOOK, "source": "and_gate"}, _SINGLE),
    Example(N_("No line can learn XOR"), {**_TEXTBOOK, "source": "xor_gate", "epochs": 10}, _SINGLE),
    Example(
        N_("Many lines separate the same points"),
        {**PLAIN, "source": "blobs", "model": "perceptron", "size": 50, "noise": 0.4},
        {**_SINGLE, "other_lines": True},
    ),
    Example(
        N_("Of those lines, one has the widest margin"),
        {
            **PLAIN,
            "source": "blobs",
            "model": "hinge",
            "prior": "gaussian",
            "optimizer": "exact",
            "size": 50,
            "noise": 0.4,
        },
        {**_SINGLE, "other_lines": True},
    ),
    Example(N_("A threshold on rare positives"), {**PLAIN, "source": "imbalanced"}, {"view": "score"}),
    Example(
        N_("Three species of penguin"), {"source": "penguins", "degree": 1, "prior": "gaussian"}, _SINGLE
    ),
    Example(
        N_("L1 discards noise features"),
        {"source": "overlapping", "degree": 1, "noise_columns": 10, "strength": 0.05},
        _SINGLE,
    ),
    Example(
        N_("Poisson regression and its link"),
        {**PLAIN, "source": "counts", "model": "poisson"},
        {"view": "score"},
    ),
)
