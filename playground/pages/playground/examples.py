"""Experiments worth seeing on the Playground page."""

from core.messages import N_
from playground.ui.examples import PLAIN, Example

_SINGLE = {"view": "training", "part": []}

EXAMPLES = (
    Example(N_("The opening scene"), {}, _SINGLE),
    Example(
        N_("The textbook perceptron"),
        {**PLAIN, "source": "three_points", "model": "perceptron", "shuffle": False, "standardize": False},
        {"view": "updates"},
    ),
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
