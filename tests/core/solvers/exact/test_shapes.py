"""Wide tables and many classes: the methods without a Hessian reach the optimum of those that form it."""

import tracemalloc

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression, Ridge

import core
from core.margin import perceptron_bound
from core.solvers.exact import plan, separation
from core.solvers.exact.products import Products


def table(seed, rows, width, classes=2, columns="independent"):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, width))
    scores = X[:, :10] @ rng.normal(size=(10, classes)) / 2
    if columns == "correlated":
        X = X.cumsum(axis=1) / np.sqrt(np.arange(1, width + 1))
    elif columns == "raw":
        X = (X + rng.uniform(0, 100, width)) * 10 ** rng.uniform(-2, 4, width)
    elif columns == "indicators":
        X = 1.0 * (rng.uniform(-0.5, 3, width) < X)
    elif columns == "repeated":
        X[:, 1::3], X[:, 2], X[1] = X[:, :-1:3], 7, X[0]
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    y[:classes] = range(classes)
    return X, y


@pytest.fixture
def steps_by_products(monkeypatch):
    steps, target = [], Products.target
    monkeypatch.setattr(Products, "target", lambda *given: steps.append(1) or target(*given))
    return steps


@pytest.mark.parametrize("seed", range(60))
def test_products_end_where_the_hessian_does(seed, monkeypatch, steps_by_products):
    rng = np.random.default_rng(seed)
    model = rng.choice(["logistic", "logistic", "probit", "poisson", "linear"])
    classes = rng.choice([2, 3, 5]) if model == "logistic" else 2
    rows, width = [(600, 40), (200, 70), (50, 110)][seed % 3]
    X, y = table(
        seed, rows, width, classes, rng.choice(["independent", "correlated", "raw", "indicators", "repeated"])
    )
    settings = {
        "model": str(model),
        "prior": str(rng.choice(["flat", "gaussian", "laplace", "elastic_net"])),
        "fit_intercept": bool(rng.random() < 0.8),
        "standardize": bool(rng.random() < 0.5),
        "sample_weight": rng.uniform(0.1, 5, rows) if rng.random() < 0.4 else None,
    }
    settings |= {} if settings["prior"] == "flat" else {"strength": 10 ** rng.uniform(-3.5, -1)}
    monkeypatch.setattr(plan, "products_allowed", lambda *_: 0)
    formed = core.fit(X, y, **settings)
    assert not steps_by_products
    monkeypatch.setattr(plan, "products_allowed", lambda *_: 400)
    monkeypatch.setattr(plan, "is_costly", lambda _: True)
    monkeypatch.setattr(plan, "suits_gram", lambda *_: False)
    free = core.fit(X, y, **settings)

    assert steps_by_products or (model == "linear" and settings["prior"] in ("flat", "gaussian"))
    assert free.status == formed.status
    if free.status == "converged":
        assert free.history.objective[-1] == pytest.approx(formed.history.objective[-1], rel=1e-10, abs=1e-14)
        assert np.allclose(free.predict(X), formed.predict(X), rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize(
    ("rows", "width", "classes"), [(700, 300, 10), (2000, 500, 2), (100, 3000, 2), (900, 2000, 2)]
)
def test_a_gaussian_prior_agrees_with_scikit_learn(rows, width, classes):
    X, y = table(0, rows, width, classes)
    run = core.fit(X, y, prior="gaussian", strength=0.01)
    peer = LogisticRegression(alpha=0.01 * rows, solver="newton-cg", tol=1e-11).fit(X, y)
    assert run.status == "converged"
    assert run.weights == pytest.approx(peer.coef_.squeeze(), abs=2e-6)


@pytest.mark.parametrize("columns", ["independent", "correlated", "raw", "repeated"])
@pytest.mark.parametrize(("rows", "width"), [(60, 1500), (3000, 700)])
def test_ridge_is_the_closed_form(rows, width, columns):
    X, y = table(1, rows, width, columns=columns)
    run, peer = (
        core.fit(X, y, model="linear", prior="gaussian", strength=0.1),
        Ridge(0.1 * rows, solver="svd").fit(X, y),
    )
    assert np.abs(run.weights - peer.coef_).max() < 1e-8 * np.abs(peer.coef_).max()


@pytest.mark.parametrize("columns", ["independent", "repeated"])
def test_without_a_prior_few_rows_give_the_shortest_weights(columns):
    X, y = table(2, 40, 300, columns=columns)
    shortest = np.linalg.pinv(X - X.mean(axis=0), rcond=1e-10) @ (y - y.mean())
    assert core.fit(X, y, model="linear").weights == pytest.approx(shortest, abs=1e-12)
    weights = core.fit(X, y).weights
    assert np.linalg.pinv(X - X.mean(axis=0), rcond=1e-10) @ (X - X.mean(axis=0)) @ weights == pytest.approx(
        weights
    )


def test_many_columns_without_a_prior_agree_with_statsmodels(steps_by_products):
    X, y = table(3, 4000, 200)
    run, peer = core.fit(X, y), sm.Logit(y, sm.add_constant(X)).fit(disp=0, tol=1e-12)
    assert steps_by_products and run.status == "converged"
    assert run.weights == pytest.approx(peer.params[1:], abs=1e-8)
    X[:, 0] = (y == 1) * (np.arange(len(y)) < 20)  # A few rows of one class have a column of their own.
    assert core.fit(X, y).status == "separable"


@pytest.mark.parametrize("prior", ["laplace", "gaussian", "elastic_net"])
def test_ten_thousand_parameters_meet_the_optimality_conditions_in_little_memory(prior):
    X, y = table(4, 700, 500, 20)
    core.fit(X[:100], y[:100] % 10, prior=prior, strength=0.01)  # Compiling takes memory of its own.
    tracemalloc.start()
    run = core.fit(X, y, prior=prior, strength=0.003)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    l1 = 0.003 * {"laplace": 1, "elastic_net": 0.5, "gaussian": 0}[prior]
    slope = (run.predict_proba(X) - np.eye(20)[y]).T @ X / len(y) + (0.003 - l1) * run.weights
    assert (np.abs(slope + l1 * np.sign(run.weights)) - l1 * (run.weights == 0)).max() < 1e-6
    assert peak < 10 * X.nbytes


@pytest.mark.parametrize("size", [1e-60, 1e60])
def test_numbers_beyond_single_precision_fall_back_on_the_hessian(size):
    X, y = table(5, 1500, 200)
    plain = core.fit(X, y, prior="gaussian", strength=0.01)
    scaled = core.fit(X * size, y, prior="gaussian", strength=0.01 * size**2)
    assert scaled.status == "converged"
    assert scaled.weights * size == pytest.approx(plain.weights, abs=1e-6)


@pytest.mark.parametrize("model", ["absolute", "hinge"])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_a_corner_on_few_rows_agrees_with_linear_programming(model, fit_intercept):
    X, y = table(6, 40, 600)
    run = core.fit(X, y, model=model, prior="laplace", strength=0.03, fit_intercept=fit_intercept)
    corners, below, above = (y, y * 0 + 1, y * 0 + 1) if model == "absolute" else (2 * y - 1, y, 1 - y)
    ones = np.full((40, 1), float(fit_intercept))
    costs = np.concatenate([np.full(1200, 0.03), [0, 0], below / 40, above / 40])
    best = linprog(costs, A_eq=np.hstack([X, -X, ones, -ones, np.eye(40), -np.eye(40)]), b_eq=corners)
    assert run.history.objective[-1] == pytest.approx(best.fun, rel=1e-9)
    assert np.count_nonzero(run.weights) <= 40


def test_the_margin_of_a_large_table_is_that_of_its_support_rows():
    X = np.random.default_rng(7).normal(size=(60_000, 8))
    X = X[np.abs(X[:, 0] + X[:, 1]) > 0.3]
    y = X[:, 0] + X[:, 1] > 0
    near = np.abs(X[:, 0] + X[:, 1]) < 0.6
    assert perceptron_bound(X, y).margin == pytest.approx(perceptron_bound(X[near], y[near]).margin)
    y[12_345] ^= True
    assert perceptron_bound(X, y) is None


@pytest.mark.parametrize("model", ["softmax", "probit", "poisson"])
def test_a_rare_level_without_some_class_is_found_to_separate_without_the_last_test(model, monkeypatch):
    X, y = table(8, 3000, 80, 8 if model == "softmax" else 2)
    settings = {} if model == "softmax" else {"model": model}
    assert core.fit(X, y, **settings).status == "converged"
    monkeypatch.setattr(separation, "nnls", lambda *_, **__: pytest.fail("It was needed."))
    X[:, 20] = (np.arange(len(y)) < 60) & (y != 1)
    assert core.fit(X, y, **settings).status == "separable"


@pytest.mark.parametrize("prior", ["gaussian", "laplace"])
def test_raw_units_under_a_faint_prior_converge_with_many_classes(prior):
    X, y = table(9, 60, 1000, 8, "raw")
    assert core.fit(X, y, prior=prior, strength=1e-3 if prior == "gaussian" else 1e-2).status == "converged"
