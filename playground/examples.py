"""Experiments worth seeing, each one click away."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from core.data.drawing import Drawing
from core.messages import N_
from playground.language import _
from playground.settings import SETTINGS
from playground.visit import current
from playground.work import Work


@dataclass(frozen=True)
class Example:
    label: str
    settings: dict[str, Any]
    options: dict[str, Any] = field(default_factory=dict)

    def opened_in(self, work: Work) -> Work:
        """The visitor's drawing on the example's data set stays, unless it has cleared that data set away."""
        experiment = work.experiment.afresh().but(**self.settings)
        drawing = work.all_drawings().get(experiment.sheet, Drawing())
        opened = work.moved_to(experiment).not_waiting()
        opened = opened.with_drawings({experiment.sheet: Drawing() if drawing.cleared else drawing})
        return replace(opened, options={**work.options, **self.options})


_PLAIN = {"degree": 1, "prior": "flat"}
_SINGLE = {"view": "training", "part": []}

PLAYGROUND = (
    Example(N_("The opening scene"), {}, _SINGLE),
    Example(
        N_("The textbook perceptron"),
        {**_PLAIN, "source": "three_points", "model": "perceptron", "shuffle": False, "standardize": False},
        {"view": "updates"},
    ),
    Example(
        N_("Many lines separate the same points"),
        {**_PLAIN, "source": "blobs", "model": "perceptron", "size": 50, "noise": 0.4},
        {**_SINGLE, "other_lines": True},
    ),
    Example(N_("A threshold on rare positives"), {**_PLAIN, "source": "imbalanced"}, {"view": "score"}),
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
        {**_PLAIN, "source": "counts", "model": "poisson"},
        {"view": "score"},
    ),
)


def _varying(name: str, *values: Any) -> dict[str, Any]:
    return {"vary": name, f"panels_{name}": list(values), "own_best": False, "part": []}


COMPARE = (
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
        {**_PLAIN, "source": "outliers", "noise": 0.45},
        _varying("model", "logistic", "probit", "least_squares_classifier", "perceptron"),
    ),
    Example(
        N_("Three ways to many classes"),
        {"source": "overlapping", "classes": 4, "degree": 1, "prior": "gaussian"},
        _varying("multiclass", "softmax", "ovr", "ovo"),
    ),
    Example(
        N_("Least squares in one step, and by descent"),
        {**_PLAIN, "source": "line", "size": 50, "epochs": 50, "learning_rate": 0.1},
        _varying("method", "exact", "batch"),
    ),
    Example(
        N_("Squared against absolute error"),
        {**_PLAIN, "source": "line_with_outliers", "size": 100, "test_share": 0.0},
        _varying("model", "linear", "absolute"),
    ),
    Example(
        N_("Ridge and lasso on a wave"),
        {"source": "wave", "size": 30, "degree": 10, "optimizer": "exact", "strength": 0.002, "data_seed": 9},
        _varying("prior", "flat", "laplace", "gaussian"),
    ),
)


def examples_menu(examples: tuple[Example, ...]) -> None:
    visit = current()
    # An example would change settings that the student could not change back.
    if visit.hidden & {"examples", *SETTINGS}:
        return
    by_label = {_(example.label): example for example in examples}

    def chosen() -> None:
        example = by_label[st.session_state.example]
        visit.replace_work(example.opened_in(visit.work), "example", is_ready_made=True)

    st.menu_button(_("Examples"), list(by_label), key="example", on_click=chosen, icon=":material/lightbulb:")
