"""Exact fits against independent judges, and against the optimality conditions on hard problems."""

from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from scipy.optimize import linprog, lsq_linear
from sklearn import linear_model as sk
from sklearn.datasets import load_breast_cancer, make_blobs, make_moons
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.preprocessing import PolynomialFeatures

import core

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(150, 5)) * [1, 2, 0.5, 1, 3] + [0, 1, 5, 0, -2]
Z = (X - X.mean(axis=0)) @ [1, -0.5, 1, 0, 0]
NOISY = Z + RANDOM.normal(size=150)
CLASSES = np.digitize(NOISY, [-1.5, 0, 1])
COUNTS = RANDOM.poisson(np.exp(Z / 2))
PENALTIES = [("laplace", 1.0), ("gaussian", 0.0), ("elastic_net", 0.5)]


def powers(points, degree):
    return PolynomialFeatures(degree, include_bias=False).fit_transform(points)


def imbalance(run):
    objective, w = run.objective, run.history.parameters[-1]
    gradient, l1 = objective.gradient(w), objective.l1 * objective.penalised
    return np.where(w == 0, np.abs(gradient) - l1, np.abs(gradient + l1 * np.sign(w))).max()


@pytest.mark.parametrize(
    ("model", "y", "judge"),
    [
        ("logistic", NOISY > 0, sm.Logit),
        ("probit", NOISY > 0, sm.Probit),
        ("poisson", COUNTS, sm.Poisson),
        ("linear", NOISY, sm.OLS),
        ("least_squares_classifier", 1.0 * (NOISY > 0), sm.OLS),
        ("log_linear", np.exp(NOISY), lambda y, X: sm.OLS(np.log(y), X)),
    ],
)
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("fit_intercept", [False, True])
def test_against_statsmodels(model, y, judge, standardize, fit_intercept):
    run = core.fit(X, y, model=model, standardize=standardize, fit_intercept=fit_intercept)
    expected = judge(y, sm.add_constant(X, prepend=False) if fit_intercept else X).fit(disp=False).params
    assert [*run.weights, run.intercept] == pytest.approx([*expected, 0][:6], abs=1e-8)
    assert run.status == "converged" and not run.notes


@pytest.mark.parametrize(("prior", "ratio"), PENALTIES)
@pytest.mark.parametrize(
    ("model", "y", "family"),
    [
        ("logistic", 1.0 * (NOISY > 0), "binomial"),
        ("poisson", COUNTS, "poisson"),
        ("linear", NOISY, "normal"),
    ],
)
def test_priors_against_glum(model, y, family, prior, ratio):
    run = core.fit(X, y, model=model, prior=prior, strength=0.08)
    judge = GeneralizedLinearRegressor(family=family, alpha=0.08, l1_ratio=ratio, gradient_tol=1e-10).fit(
        X, y
    )
    assert [*run.weights, run.intercept] == pytest.approx([*judge.coef_, judge.intercept_], abs=1e-6)
    assert np.array_equal(run.weights == 0, judge.coef_ == 0)


def test_softmax_against_scikit_learn():
    run = core.fit(X, CLASSES, prior="gaussian", strength=0.01)
    judge = sk.LogisticRegression(alpha=1.5, solver="newton-cg", tol=1e-11).fit(X, CLASSES)
    assert run.weights == pytest.approx(judge.coef_, abs=1e-6)
    assert run.intercept == pytest.approx(judge.intercept_ - judge.intercept_.mean(), abs=1e-6)
    assert run.predict_proba(X) == pytest.approx(judge.predict_proba(X), abs=1e-6)


@pytest.mark.parametrize("optimizer", ["exact", "newton", "adam"])
def test_softmax_is_centred_where_it_is_free(optimizer):
    flat, sparse = (core.fit(X, CLASSES, prior=prior, optimizer=optimizer) for prior in ("flat", "laplace"))
    assert [*flat.weights.sum(axis=0), flat.intercept.sum()] == pytest.approx([0] * 6, abs=1e-9)
    scaled = core.fit(X, CLASSES, prior="laplace", optimizer=optimizer, standardize=True)
    assert [sparse.intercept.sum(), scaled.intercept.sum()] == pytest.approx([0, 0], abs=1e-9)
    assert (scaled.weights == 0).any()


@pytest.mark.parametrize(("strategy", "wrapper"), [("ovr", OneVsRestClassifier), ("ovo", OneVsOneClassifier)])
def test_binary_strategies_against_scikit_learn(strategy, wrapper):
    run = core.fit(X, CLASSES, multiclass=strategy)
    judge = wrapper(sk.LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12)).fit(X, CLASSES)
    assert run.weights == pytest.approx(np.vstack([part.coef_ for part in judge.estimators_]), abs=1e-6)
    everywhere = X.mean(axis=0) + 10 * np.random.default_rng(1).normal(size=(5000, 5))
    assert np.array_equal(run.predict(everywhere), judge.predict(everywhere))


@pytest.mark.parametrize("strength", [0.0, 0.02, 0.3, 1e9])
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_absolute_error_against_a_linear_program(strength, unit):
    run = core.fit(X, unit * NOISY, model="absolute", prior="laplace", strength=strength)
    judge = sk.QuantileRegressor(alpha=strength / 2).fit(X, NOISY)
    best = np.abs(judge.predict(X) - NOISY).mean() + strength * np.abs(judge.coef_).sum()
    assert run.history.objective[-1] / unit == pytest.approx(best, rel=1e-9)
    assert np.array_equal(run.weights == 0, judge.coef_ == 0) and run.status == "converged"


@pytest.mark.parametrize("prior", ["gaussian", "elastic_net"])
def test_absolute_error_with_l2_has_a_zero_subgradient(prior):
    run = core.fit(X, NOISY, model="absolute", prior=prior, strength=0.2)
    objective, w, residual = run.objective, run.history.parameters[-1], run.predict(X) - NOISY
    touching = np.abs(residual) < 1e-7
    fixed = np.sign(residual) * ~touching @ objective.design / 150
    fixed += objective.penalised * (objective.l2 * w + objective.l1 * np.sign(w))
    free = np.hstack([objective.design[touching].T / 150, objective.l1 * np.eye(6)[:, w == 0]])
    assert lsq_linear(free, -fixed, bounds=(-1, 1), method="bvls").cost < 1e-16


def test_least_squares_keeps_its_digits_on_ill_conditioned_columns():
    x = np.arange(30, 61)
    design = np.vander(x, 8, increasing=True).astype(object)
    y = np.random.default_rng(0).integers(-100, 100, len(x)).astype(object)
    system = np.column_stack([design.T @ design, design.T @ y]) * Fraction(1)
    for k in range(8):  # The normal equations, in exact arithmetic.
        system[k] /= system[k, k]
        system -= np.outer(system[:, k] * (np.arange(8) != k), system[k])
    run = core.fit(design[:, 1:], y, model="linear")
    assert [run.intercept, *run.weights] == pytest.approx(system[:, -1].astype(float), rel=1e-7, abs=0)


@pytest.mark.parametrize("strength", [0.0, 1e-9, 0.1])
@pytest.mark.parametrize("shape", [(8, 30), (30, 30), (60, 30)])
def test_least_squares_is_the_shortest_solution(shape, strength):
    random = np.random.default_rng(0)
    wide, y = random.normal(size=shape) * np.geomspace(0.1, 10, 30) + 3, random.normal(size=shape[0])
    wide[:, 7] = wide[:, 8] - 2 * wide[:, 9]
    stacked = np.vstack([wide - wide.mean(axis=0), np.sqrt(len(y) * strength) * np.eye(30)])
    expected = np.linalg.lstsq(stacked, np.append(y - y.mean(), np.zeros(30)), rcond=1e-12)[0]
    run = core.fit(wide, y, model="linear", prior="gaussian", strength=strength)
    assert run.weights == pytest.approx(expected, abs=1e-6)


def hard_problems():
    moons, side = make_moons(200, noise=0.3, random_state=1)
    blobs, blob = make_blobs(240, centers=6, cluster_std=2.5, random_state=2)
    wide = np.random.default_rng(0).normal(size=(40, 200))
    yield pytest.param(powers(moons, 10), side, {"standardize": True}, id="degree 10")
    yield pytest.param(powers(moons, 10), side, {"model": "probit"}, id="degree 10, raw")
    yield pytest.param(powers(moons, 10), side, {"model": "linear"}, id="degree 10, squared")
    yield pytest.param(powers(blobs, 6), blob, {"standardize": True}, id="six classes")
    yield pytest.param(*load_breast_cancer(return_X_y=True), {}, id="raw units")
    yield pytest.param(wide, wide[:, 0] > 0, {}, id="wide")
    yield pytest.param(
        np.column_stack([X, X[:, 0], np.full(150, 0.1)]), COUNTS, {"model": "poisson"}, id="repeats"
    )


@pytest.mark.parametrize("prior", ["laplace", "gaussian", "elastic_net"])
@pytest.mark.parametrize(("X", "y", "settings"), list(hard_problems()))
def test_optimality_conditions_hold_on_hard_problems(X, y, settings, prior):
    for strength in (1e-5, 1e-3, 0.1, 10):
        run = core.fit(X, y, prior=prior, strength=strength, **settings)
        assert run.status == "converged" and imbalance(run) < 1e-6


@pytest.mark.parametrize("prior", ["laplace", "gaussian"])
@pytest.mark.parametrize("model", ["logistic", "poisson"])
def test_a_sampled_hessian_misses_nothing_rare(model, prior):
    random = np.random.default_rng(0)
    tall = np.column_stack(
        [random.normal(size=(30_000, 8)), random.lognormal(0, 2, 30_000), np.zeros(30_000)]
    )
    y = np.digitize(tall[:, 0] + random.normal(size=30_000), [2.5])
    tall[[5, 700, 9001], -1], y[[5, 700]], y[11] = 1, 1, 2
    run = core.fit(tall, y, model=model, prior=prior, strength=1e-6)
    assert run.status == "converged" and imbalance(run) < 1e-6


def test_a_fit_that_is_lost_in_rounding_says_so():
    points, y = make_moons(200, noise=0.3, random_state=1)
    run = core.fit(powers(10 * points + 50, 10), y, prior="gaussian")
    assert run.status == "unfinished" and "Standardise" in run.notes[0]
    assert core.path(powers(10 * points + 50, 10), y, model="linear", strengths=[0.01]).as_run().notes


def separable_by_linear_program(X, y, model):
    design = np.column_stack([X, np.ones(len(X))])
    if model == "poisson":
        margins = np.vstack([-design, design[y > 0]])
    else:
        unit = np.eye(y.max() + 1)
        margins = np.array(
            [np.kron(unit[own] - other, x) for x, own in zip(design, y, strict=True) for other in unit]
        )
    return linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1)).fun < -1e-7


@pytest.mark.parametrize(
    ("model", "classes"), [("logistic", 2), ("probit", 2), ("logistic", 4), ("poisson", 2)]
)
def test_separation_agrees_with_a_linear_program(model, classes):
    verdicts = []
    for seed in range(80):  # Points on a small grid tie and line up, so that separation is often partial.
        random = np.random.default_rng(seed)
        rows = random.integers(3, 8) * classes
        X, y = random.integers(0, 3, size=(rows, random.integers(1, 6))), np.arange(rows) % classes
        verdicts.append(separable_by_linear_program(X, y, model))
        run = core.fit(X, y, model=model, standardize=seed % 2 == 0)
        assert run.status == ("separable" if verdicts[-1] else "converged"), seed
        assert np.isfinite(run.weights).all()
    assert 10 < sum(verdicts) < 70


@pytest.mark.parametrize("model", ["logistic", "probit"])
def test_barely_separable_points_are_separated(model):
    points, y = make_moons(200, noise=0.45, random_state=1)
    run = core.fit(powers(points, 10), y, model=model, standardize=True)
    assert run.status == "separable" and np.array_equal(run.predict(powers(points, 10)), y)


def test_six_classes_that_are_barely_separable_or_barely_not():
    points, y = make_blobs(300, centers=6, cluster_std=1, random_state=2)
    run = core.fit(powers(points / 5, 6), y, standardize=True)
    assert run.status == "separable" and np.array_equal(run.predict(powers(points / 5, 6)), y)
    points, y = make_blobs(300, centers=6, cluster_std=2.5, random_state=2)
    run = core.fit(powers(points / 5, 6), y, standardize=True)
    assert run.status == "converged" and imbalance(run) < 1e-9


def test_the_slightest_overlap_has_an_optimum():
    assert core.fit([-2, -1, 1e-6, 0, 1, 2], [0, 0, 0, 1, 1, 1]).status == "converged"
