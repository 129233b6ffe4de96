import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import Perceptron

import core
from core.margin import perceptron_bound


def separable(seed, rows=60):
    X = np.random.default_rng(seed).normal(size=(rows, 3))
    z = X @ [1, -2, 0.5] + 0.4
    return X[np.abs(z) > 0.1], z[np.abs(z) > 0.1] > 0


def test_the_textbook_case():
    run = core.fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1], model="perceptron", shuffle=False)
    assert (run.weights.tolist(), run.intercept, run.updates_total, run.status) == (
        [1, 1],
        -3,
        7,
        "converged",
    )
    assert run.history.mistakes.tolist() == [0, 1, 2, 3, 4, 5, 6, 7, 7]
    assert [run.updates.rows(k).tolist() for k in range(9)] == [[], [0], [2], [2], [2], [0], [2], [2], []]
    assert run.updates.direction[1].tolist() == [-3, -3, -1]
    assert run.history.loss[[0, 1, -1]].tolist() == [3, 1, 0]


@pytest.mark.parametrize("seed", range(5))
def test_mistakes_stay_within_the_true_bound(seed):
    X, y = separable(seed)
    radius, margin, bound = perceptron_bound(X, y)
    signed = np.column_stack([X, np.ones(len(X))]) * (2 * y - 1)[:, None]
    constraint = {"type": "ineq", "fun": lambda w: signed @ w - 1, "jac": lambda w: signed}
    shortest = minimize(
        lambda w: w @ w / 1e3, np.ones(4), jac=lambda w: w / 500, constraints=constraint, tol=1e-13
    ).x
    assert (radius, margin) == pytest.approx(
        (np.linalg.norm(signed, axis=1).max(), 1 / np.linalg.norm(shortest)), rel=1e-5
    )
    run = core.fit(X, y, model="perceptron", seed=seed, epochs=5000)
    assert run.status == "converged" and run.history.mistakes[-1] <= bound


def test_it_follows_scikit_learn_even_where_it_never_settles():
    X, y = separable(0)
    y[:8] = ~y[:8]
    run, judge = (
        core.fit(X, y, model="perceptron", shuffle=False),
        Perceptron(shuffle=False, max_iter=200, tol=None),
    )
    assert run.weights == pytest.approx(judge.fit(X, y).coef_[0])
    assert run.status == "unfinished" and "never settles" in run.notes[0] and perceptron_bound(X, y) is None
    assert 150 < len(run.history) <= 200 and run.history.epoch[-1] == 200
    assert np.array_equal(run.updates.after, run.history.parameters)


def test_running_out_of_epochs_is_told_apart_from_never_settling():
    assert "more epochs" in core.fit(*separable(0), model="perceptron", epochs=1).notes[0]


def test_a_line_through_the_origin_may_not_be_enough():
    assert perceptron_bound([1, 2], [0, 1], fit_intercept=False) is None
    assert perceptron_bound([1, 2], [0, 1]).margin == pytest.approx(13**-0.5)
    assert perceptron_bound([[1, 1], [1, 1]], [0, 1]) is None
