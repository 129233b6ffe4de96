"""Experiments worth seeing on the Compare page."""

from typing import Any

from core.messages import N_
from playground.ui.examples import PLAIN, Example


def _varying(name: str, *values: Any) -> dict[str, Any]:
    return {"vary": name, f"panels_{name}": list(values), "own_best": False, "part": []}


EXAMPLES = (
    Example(
        N_("No prior, L1, L2 and both"), {}, _varying("prior", "flat", "laplace", "gaussian", "elastic_net")
    ),
    Example(
        N_("Overfitting twenty columns of noise"),
        {
            "source": "overlapping",
            "noise": 0.6,
            "size": 500,
            "test_share": 0.8,
            "degree": 1,
            "noise_columns": 20,
            "strength": 0.05,
        },
        _varying("prior", "flat", "laplace", "gaussian"),
    ),
    Example(
        N_("Batch, stochastic and mini-batch descent"),
        {"degree": 3, "prior": "gaussian", "epochs": 50},
        _varying("method", "batch", "stochastic", "minibatch"),
    ),
    Example(
        N_("Four classifiers meet far, correct points"),
        {**PLAIN, "source": "outliers", "noise": 0.45},
        _varying("model", "logistic", "probit", "least_squares_classifier", "perceptron"),
    ),
    Example(
        N_("Three ways to many classes"),
        {"source": "overlapping", "classes": 4, "degree": 1, "prior": "gaussian"},
        _varying("multiclass", "softmax", "ovr", "ovo"),
    ),
    Example(
        N_("Least squares in one step, and by descent"),
        {**PLAIN, "source": "line", "size": 50, "epochs": 50, "learning_rate": 0.1},
        _varying("method", "exact", "batch"),
    ),
    Example(
        N_("Squared against absolute error"),
        {**PLAIN, "source": "line_with_outliers", "size": 100, "test_share": 0.0},
        _varying("model", "linear", "absolute"),
    ),
    Example(
        N_("Ridge and lasso on a wave"),
        {"source": "wave", "size": 30, "degree": 10, "optimizer": "exact", "strength": 0.002, "data_seed": 9},
        _varying("prior", "flat", "laplace", "gaussian"),
    ),
)
