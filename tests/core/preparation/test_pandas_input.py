"""Input that carries more than its numbers (names, an index, categories), and columns of awkward sizes."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse
from scipy.optimize import linprog
from sklearn.datasets import load_diabetes

import core
from core.messages import InputError

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.normal(size=(60, 3)), columns=["a", "b", "c"])
Y = 2 * X.a - X.b + RANDOM.normal(size=60) / 10
RUN = core.fit(X, Y, model="linear")


def test_named_columns_are_matched_by_name():
    shuffled = X[["b", "c", "a"]]
    for table in (shuffled, pa.table(shuffled), X.to_numpy(), pd.DataFrame(X.to_numpy())):
        np.testing.assert_allclose(RUN.predict(table), RUN.predict(X))
    assert RUN.evaluate(shuffled, Y).r2[-1] > 0.99
    assert core.path(X, Y, model="linear").as_run().evaluate(shuffled, Y).r2[-1] > 0.99


@pytest.mark.parametrize("names", ["baC", "abd", "abb"])
def test_columns_with_other_names_are_refused(names):
    with pytest.raises(InputError, match="no column “c”"):
        RUN.predict(X.set_axis(list(names), axis=1))


def test_columns_that_share_a_name_cannot_be_reordered():
    run = core.fit(X.set_axis(list("aab"), axis=1), Y, model="linear")
    with pytest.raises(InputError, match="share a name"):
        run.predict(X.set_axis(list("aba"), axis=1))


@pytest.mark.parametrize("use", [core.fit, core.path, core.cross_validate, None])
def test_a_y_in_another_order_is_refused(use):
    def call(y):
        return use(X, y, model="linear") if use else RUN.evaluate(X, y)

    for y in (Y.sort_values(), Y.sort_values().to_frame()):
        with pytest.raises(InputError, match="index of X in another order"):
            call(y)
        call(y.loc[X.index])
    call(Y.set_axis(range(100, 160)))


def test_categories_are_not_a_quantity():
    coded = X.assign(c=pd.Categorical([10, 20, 30] * 20))
    with pytest.raises(InputError, match="Column c of X holds categories"):
        core.fit(coded, Y, model="linear")
    with pytest.raises(InputError, match="Column 0 of X holds categories"):
        core.fit(coded.c, Y, model="linear")
    assert len(core.fit(pd.get_dummies(coded), Y, model="linear").weights) == 5


@pytest.mark.parametrize("levels", [["low", "high"], ["low", "medium", "high"], [3, 1, 2]])
def test_ordered_classes_keep_their_order(levels):
    y = pd.qcut(Y, len(levels), labels=levels).cat.add_categories("unused")
    for given in (y, y.array, y.to_frame()):
        run = core.fit(X, given, prior="gaussian")
        assert run.classes.tolist() == levels
        assert np.atleast_2d(run.weights)[-1, 0] > 0
        assert run.evaluate(X, given).accuracy[-1] == (run.predict(X) == y).mean() > 0.8


def test_a_sparse_matrix_is_named():
    with pytest.raises(InputError, match=r"sparse matrix.*toarray"):
        core.fit(sparse.csr_array(X), Y, model="linear")


@pytest.mark.parametrize("use", [core.fit, core.path, core.cross_validate])
def test_measurements_are_not_taken_for_classes(use):
    features, progress = load_diabetes(return_X_y=True)
    for y in (progress, progress.astype(int), progress.astype(object), np.arange(442) % 30 / 4):
        with pytest.raises(InputError, match="choose a regression model"):
            use(features, y)


def test_many_classes_can_still_be_fitted():
    features = RANDOM.normal(size=(75, 2))
    assert len(core.fit(features, np.arange(75) % 25, prior="gaussian").classes) == 25
    assert len(core.fit(X, pd.Categorical(np.arange(60) % 40), prior="gaussian").classes) == 40
    core.cross_validate(features, np.arange(75) % 25, folds=3, strengths=[0.1], prior="gaussian")


@pytest.mark.parametrize("model", ["linear", "absolute", "logistic"])
def test_a_column_that_is_constant_up_to_rounding_gets_no_weight(model):
    shares = RANDOM.dirichlet(np.ones(5), size=60)
    features = np.column_stack([X.b, shares.sum(axis=1)])
    assert np.ptp(features[:, 1]) > 0
    y = Y > 0 if model == "logistic" else Y
    run = core.fit(features, y, model=model, standardize=True)
    assert run.weights.tolist() == [pytest.approx(core.fit(X.b, y, model=model).weights[0]), 0]
    assert "constant" in run.notes[0]


@pytest.mark.parametrize("offset", [0, 1700])
@pytest.mark.parametrize("scale", [1, 1e6, 1e12, 1e15, 1e18, 1e30])
def test_absolute_error_with_l1_reaches_its_optimum_at_any_scale(scale, offset):
    random = np.random.default_rng(1)
    time, other, noise = random.uniform(size=200), random.normal(size=200), random.normal(size=200) / 100
    y = 2 * time + other + random.laplace(size=200)
    run = core.fit(
        np.column_stack([(time + offset) * scale, other, noise]), y, model="absolute", prior="laplace"
    )
    terms = np.column_stack([time, other, noise, np.ones(200), np.eye(200)])
    costs = np.r_[0.01 / scale, 0.01, 0.01, 0, np.full(200, 1 / 200)]
    best = linprog(np.r_[costs, costs], A_eq=np.hstack([terms, -terms]), b_eq=y).fun
    assert (run.status, run.history.objective[-1]) == ("converged", pytest.approx(best, rel=1e-7))
    assert run.weights[2] == 0
