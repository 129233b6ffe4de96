"""Cases that well-known libraries and playgrounds have got wrong, each with others of its kind."""

import numpy as np
import pandas as pd
import pytest

import core
from core import multiclass
from core.models import MODELS
from core.optimizers import OPTIMIZERS
from core.priors import PRIORS
from core.settings import Settings, applicable

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(60, 3))
Y = X[:, 0] + RANDOM.normal(size=60) > 0
CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def fit_what_applies(X, y, **settings):
    return core.fitting.fit_with(X, y, applicable(Settings(**settings)))


@pytest.mark.parametrize("table", [[1, 1, 1, 0], [0, 0, 0, 1], [0, 1, 1, 1], [1, 0, 0, 0]])
@pytest.mark.parametrize("seed", range(3))
def test_the_perceptron_stops_only_after_a_clean_pass(table, seed):
    run = core.fit(CORNERS, table, model="perceptron", seed=seed)
    assert run.status == "converged" and run.predict(CORNERS).tolist() == table


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(
    ("x", "y", "settings"),
    [
        ([-2, -1, 1, 2], [0, 0, 1, 1], {}),
        ([-2, -1, 1, 2], [0, 0, 1, 1], {"model": "probit"}),
        ([-2, 0, 0, 2], [0, 0, 1, 1], {}),
        ([0, 1, 2, 3, 8, 9], [0, 1, 0, 1, 2, 2], {}),
        ([0, 1, 2, 3, 8, 9], [0, 1, 0, 1, 2, 2], {"multiclass": "ovr"}),
        ([0, 1, 2, 3, 8, 9], [0, 1, 0, 1, 2, 2], {"multiclass": "ovo"}),
        ([0, 0, 1, 1], [0, 0, 2, 3], {"model": "poisson"}),
    ],
)
def test_separable_data_never_converge_and_a_prior_cures_them(x, y, settings, optimizer):
    run = core.fit(x, y, optimizer=optimizer, **settings)
    assert run.status == "separable" and np.isfinite(run.history.weights).all()
    assert "prior" in run.notes[0]
    assert core.fit(x, y, prior="gaussian", **settings).status == "converged"


def test_each_binary_model_has_its_own_status():
    run = core.fit([0, 1, 2, 3, 8, 9], [0, 1, 0, 1, 2, 2], multiclass="ovo")
    assert [part.status for part in run.parts] == ["converged", "separable", "separable"]


@pytest.mark.parametrize("prior", ["laplace", "gaussian", "elastic_net"])
@pytest.mark.parametrize("optimizer", ["exact", "newton", "adagrad", "adam"])
def test_the_intercept_is_never_penalised(prior, optimizer):
    run = core.fit([0] * 10, [1] * 7 + [0] * 3, prior=prior, strength=1e6, optimizer=optimizer)
    assert run.intercept == pytest.approx(np.log(7 / 3), abs=1e-3 if optimizer == "adam" else 1e-8)


@pytest.mark.parametrize("prior", PRIORS)
@pytest.mark.parametrize("model", ["logistic", "linear", "poisson"])
@pytest.mark.parametrize("optimizer", ["exact", "gd"])
def test_repeating_the_rows_changes_nothing(prior, model, optimizer):
    settings = {"model": model, "prior": prior, "strength": 0.05, "optimizer": optimizer, "standardize": True}
    once, five = (fit_what_applies(np.tile(X, (k, 1)), np.tile(Y, k), **settings) for k in (1, 5))
    assert five.weights == pytest.approx(once.weights, abs=1e-9)


@pytest.mark.parametrize("optimizer", ["exact", "newton", "gd"])
def test_weights_are_in_the_users_units(optimizer):
    run = core.fit([10, 20, 30], [25, 45, 65], model="linear", optimizer=optimizer, standardize=True)
    assert (run.weights[0], run.intercept) == pytest.approx((2, 5))
    assert run.history.scaled_weights[-1] == pytest.approx(2 * np.std([10, 20, 30]))
    assert run.status == "converged"


@pytest.mark.parametrize("optimizer", ["exact", "newton"])
@pytest.mark.parametrize("standardize", [False, True])
def test_collinear_columns_share_and_are_reported(optimizer, standardize):
    settings = {"model": "linear", "optimizer": optimizer, "standardize": standardize}
    run = core.fit([[1, 1], [2, 2], [3, 3]], [1, 2, 3], **settings)
    assert run.weights == pytest.approx([0.5, 0.5]) and "collinear" in run.notes[0]
    celsius_and_kelvin = core.fit(X[:, :1] + [0, 273.15], Y, **settings)
    assert celsius_and_kelvin.weights[0] == pytest.approx(celsius_and_kelvin.weights[1])
    assert "collinear" in celsius_and_kelvin.notes[0]
    assert "fewer rows" in core.fit(X[:3], [1, 2, 4], **settings).notes[0]


@pytest.mark.parametrize(
    ("model", "y", "rate"),
    [
        ("linear", [0, -1, -2, -3, -34], 0.01),
        ("linear", [0, -1, -2, -3, -34], 1e200),
        ("poisson", [1, 2, 2, 5, 90], 1),
    ],
)
@pytest.mark.parametrize("batch_size", [1, 2, None])
def test_divergence_keeps_finite_frames_and_suggests_a_rate(model, y, rate, batch_size):
    x, settings = [1, 2, 3, 4, 35], {"model": model, "optimizer": "gd", "batch_size": batch_size}
    run = core.fit(x, y, learning_rate=rate, **settings)
    assert run.status == "diverged" and f"{run.suggested_rate:g}" in run.notes[0]
    assert np.isfinite(np.float32([run.history.objective, run.history.weights[:, 0]])).all()
    assert len(run.updates.after) == len(run.history)
    for working in (run.suggested_rate, None):
        again = core.fit(x, y, learning_rate=working, **settings)
        assert again.status != "diverged" and again.history.objective[-1] < again.history.objective[0]


def run_with_scores(scores, strategy):
    start = (np.zeros((3, 1)), scores)
    settings = {"optimizer": "gd", "learning_rate": 1e-300, "epochs": 1}
    return core.fit([0, 1, 2], list("ABC"), multiclass=strategy, start=start, **settings)


@pytest.mark.parametrize("strategy", ["ovr", "softmax"])
def test_probabilities_survive_underflow(strategy):
    run = run_with_scores([-1000, -1001, -1002], strategy)
    assert run.predict_proba([0])[0] == pytest.approx([0.665, 0.245, 0.090], abs=5e-4)


@pytest.mark.parametrize(("scores", "expected"), [([-3, 1, -1], "A"), ([-1, 1, -3], "B"), ([-1, 3, -1], "C")])
def test_tied_votes_go_to_confidence(scores, expected):
    assert multiclass.tally(np.array(scores)[:, None], 3)[0].ravel().tolist() == [1, 1, 1]
    assert run_with_scores(scores, "ovo").predict([0]) == [expected]


def test_poisson_takes_zero_and_names_a_negative_row():
    assert core.fit([1, 2, 3, 4], [0, 1, 0, 3], model="poisson").status == "converged"
    for prior in PRIORS:
        run = core.fit([1, 2, 3], [0, 0, 0], model="poisson", prior=prior)
        assert run.status == "separable" and run.predict([2]) < 0.01 and "Every count" in run.notes[0]
    with pytest.raises(ValueError, match="-1 in row 2"):
        core.fit([1, 2, 3, 4], [0, 1, -1, 3], model="poisson")


@pytest.mark.parametrize("labels", [("cat", "dog"), (False, True), (2, 4), (-1.0, 1.0), (9, 10), (1, "a")])
@pytest.mark.parametrize("container", [list, pd.Series, pd.Categorical])
def test_labels_have_one_order(labels, container):
    y = container([labels[int(positive)] for positive in Y])
    run, reference = core.fit(X, y), core.fit(X, Y)
    assert tuple(run.classes) == labels and np.array_equal(run.weights, reference.weights)
    assert run.predict(X).tolist() == [labels[int(p > 0.5)] for p in run.predict_proba(X)[:, 1]]
    assert run.evaluate(X, y).accuracy[-1] == (reference.predict(X) == Y).mean()


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [([], [], "no training points"), ([1], [0], "only one"), ([1, 2], [0, 0], "another class")],
)
def test_too_little_data_says_what_is_missing(x, y, words):
    with pytest.raises(ValueError, match=words):
        core.fit(x, y)


@pytest.mark.parametrize("strategy", multiclass.STRATEGIES)
def test_a_class_with_one_row_fits(strategy):
    run = core.fit([0, 1, 2, 3, 9], [0, 0, 1, 1, 2], prior="gaussian", multiclass=strategy)
    assert run.predict([9]) == [2]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("optimizer", ["exact", "newton", "gd", "adam"])
@pytest.mark.parametrize("standardize", [False, True])
def test_constant_columns_and_contradictions_fit_finitely(model, optimizer, standardize):
    for x, y in (([[0.1, 1], [0.1, 2], [0.1, 3]], [1, 2, 1]), ([[1, 1], [1, 1]], [1, 2]), ([0, 0], [1, 2])):
        run = fit_what_applies(x, y, model=model, optimizer=optimizer, standardize=standardize)
        assert np.abs(run.weights).max() < 1e3 and np.isfinite(run.history.objective).all()
        assert run.status in ("converged", "unfinished")


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adagrad"])
@pytest.mark.parametrize("batch_size", [8, None])
def test_a_zeroed_weight_can_come_back(optimizer, batch_size):
    # The second column is useless alone, and needed once the first has a weight.
    signal, noise = np.linalg.qr(X - X.mean(axis=0))[0].T[:2] * np.sqrt(60)
    settings = {"model": "linear", "prior": "laplace", "strength": 0.05, "start": ([0, 0.001], 0)}
    settings |= {"optimizer": optimizer, "batch_size": batch_size, "learning_rate": 0.02, "epochs": 3000}
    run = core.fit(np.column_stack([signal + noise, noise]), signal, record="updates", **settings)
    second = run.history.weights[:, 1]
    assert (second[1:] == 0).any() and second[-1] == pytest.approx(run.optimum.weights[1], abs=0.02)
    assert second[-1] < -0.5
