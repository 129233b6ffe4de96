"""The hinge against scikit-learn's SVC and against a linear programme."""

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.svm import SVC

import core
from core.experiment import Experiment
from core.experiment.prepared import prepare_data


def rows(seed, noise=1.0):
    random = np.random.default_rng(seed)
    count, width = random.integers(10, 200), random.integers(1, 30)
    X = random.normal(size=(count, width)) * 10 ** random.uniform(-1, 1, width) + random.normal(size=width)
    score = X[:, 0] / X[:, 0].std() + noise * random.normal(size=count)
    return X, score > np.quantile(score, random.uniform(0.2, 0.8))


@pytest.mark.parametrize("strength", [0.003, 0.3])
@pytest.mark.parametrize("seed", range(8))
def test_a_gaussian_prior_gives_the_support_vector_machine(seed, strength):
    X, y = rows(seed)
    ours = core.fit(X, y, model="hinge", prior="gaussian", strength=strength)
    theirs = SVC(kernel="linear", C=1 / (len(y) * strength), tol=1e-9).fit(X, y)
    assert ours.status == "converged"
    assert ours.history.objective[-1] <= ours.objective.value([*theirs.coef_[0], *theirs.intercept_]) + 1e-12
    assert ours.weights == pytest.approx(theirs.coef_[0], abs=2e-3)


def test_the_support_rows_are_those_of_scikit_learn():
    X, y = load_breast_cancer(return_X_y=True)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    ours = core.fit(X, y, model="hinge", prior="gaussian", strength=1 / len(y))
    theirs = SVC(kernel="linear", tol=1e-9).fit(X, y)
    assert ours.scores(X) == pytest.approx(theirs.decision_function(X), abs=1e-4)
    assert np.flatnonzero(ours.history.is_support[-1]).tolist() == sorted(theirs.support_)


def test_one_vs_one_predicts_as_scikit_learn_does():
    X, y = load_iris(return_X_y=True)
    ours = core.fit(X, y, model="hinge", prior="gaussian", strength=0.01, multiclass="ovo")
    assert ours.predict(X).tolist() == SVC(kernel="linear", tol=1e-9).fit(X, y).predict(X).tolist()


@pytest.mark.parametrize("strength", [0, 0.02, 50])
@pytest.mark.parametrize("seed", range(20))
def test_without_a_gaussian_part_it_is_a_linear_programme(seed, strength):
    X, y = rows(seed, noise=seed % 3 / 2)
    (count, width), signed = X.shape, (2 * y - 1)[:, None] * np.column_stack([X, np.ones(len(y))])
    prices = np.append(np.full(width, strength), 0)
    costs = np.concatenate([prices, prices, np.full(count, 1 / count)])
    best = linprog(costs, np.hstack([-signed, signed, -np.eye(count)]), -np.ones(count))
    ours = core.fit(X, y, model="hinge", prior="laplace", strength=strength)
    assert ours.status == "converged"
    assert ours.history.objective[-1] == pytest.approx(best.fun, abs=1e-8)
    assert strength < 50 or not ours.weights.any()


@pytest.mark.parametrize("seed", range(8))
def test_of_many_fits_without_loss_it_gives_the_widest_margin(seed):
    X, y = rows(seed, noise=0)
    ours, theirs = core.fit(X, y, model="hinge"), SVC(kernel="linear", C=1e9, tol=1e-6).fit(X, y)
    assert ours.weights == pytest.approx(theirs.coef_[0], abs=0.01 * np.abs(ours.weights).max())
    assert ((2 * y - 1) * ours.scores(X)).min() == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("prior", ["laplace", "gaussian", "elastic_net"])
@pytest.mark.parametrize("model", ["hinge", "absolute"])
def test_a_path_runs_from_no_weights_to_the_fit_at_its_weakest(model, prior):
    X, y = rows(3)
    y, keywords = (
        y if model == "hinge" else X[:, 0] + y,
        {"model": model, "prior": prior, "standardize": True},
    )
    path = core.path(X, y, count=8, **keywords)
    assert np.abs(path.scaled_weights[0]).max() <= 0.02 * np.abs(path.scaled_weights[-1]).max()
    alone = core.fit(X, y, strength=path.strengths[-1], **keywords)
    assert path.objective[-1] == pytest.approx(alone.history.objective[-1])


@pytest.mark.parametrize(("source", "degree"), [("moons", 10), ("imbalanced", 6)])
def test_curves_that_separate_the_rows_get_weights_no_larger_than_they_need(source, degree):
    X, y = prepare_data(Experiment(source=source, degree=degree)).train
    run = core.fit(X, y, model="hinge", standardize=True)
    assert run.status == "converged"
    assert ((2 * y - 1) * run.scores(X)).min() == pytest.approx(1, abs=1e-4)
