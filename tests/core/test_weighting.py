"""Weighted rows against repeated rows, and against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.metrics import log_loss

import core
from core.messages import InputError
from core.models import MODELS
from core.priors import PRIORS

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(80, 4)) * [1, 5, 0.2, 1] + [0, 20, 0, 0]
SCORE = X[:, 0] - 0.1 * (X[:, 1] - 20) + RANDOM.normal(size=80)
TARGETS = {"classification": 1 * (SCORE > 0.5), "regression": np.exp(SCORE / 3)}
CLASSES = np.digitize(SCORE, [-0.7, 0.7])
COUNTS = RANDOM.integers(0, 5, 80)
REPEATED = np.repeat(np.arange(80), COUNTS)
WITH_OPTIMA = [name for name, model in MODELS.items() if model.has_optimum]


def both(function, y, X=X, **keywords):
    return function(X, y, sample_weight=COUNTS, **keywords), function(X[REPEATED], y[REPEATED], **keywords)


def assert_same(weighted, repeated):
    assert weighted.status == repeated.status
    assert weighted.history.objective[-1] == pytest.approx(repeated.history.objective[-1], rel=1e-9)
    assert weighted.weights == pytest.approx(repeated.weights, abs=1e-5)
    assert weighted.intercept == pytest.approx(repeated.intercept, abs=1e-4)
    assert np.array_equal(weighted.weights == 0, repeated.weights == 0)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("prior", PRIORS)
@pytest.mark.parametrize("model", WITH_OPTIMA)
def test_whole_weights_give_the_optimum_of_repeated_rows(model, prior, standardize):
    assert_same(
        *both(core.fit, TARGETS[MODELS[model].task], model=model, prior=prior, standardize=standardize)
    )


@pytest.mark.parametrize("prior", PRIORS)
@pytest.mark.parametrize("multiclass", ["softmax", "ovr", "ovo"])
def test_with_many_classes(multiclass, prior):
    assert_same(*both(core.fit, CLASSES, multiclass=multiclass, prior=prior, standardize=True))


@pytest.mark.parametrize("prior", ["flat", "gaussian"])
@pytest.mark.parametrize("wide", [np.column_stack([X, 2 * X[:, 0]]), RANDOM.normal(size=(80, 400))])
def test_on_collinear_and_wide_tables(wide, prior):
    weighted, repeated = both(core.fit, SCORE, X=wide, model="linear", prior=prior)
    assert weighted.weights == pytest.approx(repeated.weights, abs=1e-8)


def test_on_a_table_large_enough_for_a_sampled_hessian():
    random = np.random.default_rng(1)
    large, counts = random.normal(size=(9000, 12)), random.geometric(0.4, 9000)
    y, rows = large[:, 0] + random.normal(size=9000) > 0, np.repeat(np.arange(9000), counts)
    assert_same(
        core.fit(large, y, prior="laplace", sample_weight=counts),
        core.fit(large[rows], y[rows], prior="laplace"),
    )


def test_a_row_without_weight_cannot_prevent_separation_and_a_light_one_does():
    x, y = [0, 1, 2, 3, 4], [0, 0, 1, 1, 0]
    assert core.fit(x, y, sample_weight=[1, 1, 1, 1, 0]).status == "separable"
    assert core.fit(x, y, sample_weight=[1, 1, 1, 1, 1e-6]).status == "converged"


@pytest.mark.parametrize("y", [TARGETS["classification"], CLASSES])
@pytest.mark.parametrize("optimizer", ["gd", "adam", "newton"])
def test_full_batches_take_the_steps_of_repeated_rows(optimizer, y):
    weighted, repeated = both(core.fit, y, optimizer=optimizer, prior="gaussian", epochs=30, standardize=True)
    assert weighted.history.weights == pytest.approx(repeated.history.weights, abs=1e-7)
    assert weighted.history.loss == pytest.approx(repeated.history.loss)


@pytest.mark.parametrize("batch_size", [1, 8])
def test_small_batches_arrive_at_the_weighted_optimum(batch_size):
    settings = {"optimizer": "gd", "batch_size": batch_size, "standardize": True, "epochs": 500}
    run = core.fit(X, TARGETS["classification"], sample_weight=COUNTS, **settings)
    assert run.status == "converged"
    assert_same(run.optimum, core.fit(X[REPEATED], TARGETS["classification"][REPEATED], standardize=True))


def test_the_perceptron_scales_each_step_as_scikit_learn_does():
    weights, y = (COUNTS + 1) / (COUNTS + 1).mean(), TARGETS["classification"]
    ours = core.fit(X, y, model="perceptron", shuffle=False, epochs=5, sample_weight=weights)
    theirs = Perceptron(shuffle=False, max_iter=5, tol=None).fit(X, y, sample_weight=weights)
    assert ours.weights == pytest.approx(theirs.coef_[0])


@pytest.mark.parametrize("prior", ["laplace", "gaussian"])
@pytest.mark.parametrize("model", WITH_OPTIMA)
def test_a_path(model, prior):
    y = TARGETS[MODELS[model].task]
    weighted, repeated = both(core.path, y, model=model, prior=prior, count=6, standardize=True)
    assert weighted.strengths == pytest.approx(repeated.strengths)
    assert weighted.objective == pytest.approx(repeated.objective, rel=1e-7)


@pytest.mark.parametrize("class_weight", ["balanced", {0: 3.0, 2: 0.5}])
def test_class_weights_agree_with_scikit_learn(class_weight):
    ours = core.fit(X, CLASSES, class_weight=class_weight, sample_weight=COUNTS)
    theirs = LogisticRegression(
        alpha=0, class_weight=class_weight, solver="newton-cg", tol=1e-10, max_iter=500
    )
    theirs.fit(X[REPEATED], CLASSES[REPEATED])
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-6)


def test_cross_validation_weights_the_fit_and_the_held_out_loss():
    y = TARGETS["classification"]
    found = core.cross_validate(X, y, strengths=[0.1], prior="gaussian", sample_weight=COUNTS)
    assert np.array_equal(found.fold_of_row == -1, COUNTS == 0)
    for fold, (loss,) in enumerate(found.fold_losses):
        held = found.fold_of_row == fold
        theirs = LogisticRegression(alpha=COUNTS[~held].sum() / 10, solver="newton-cg", tol=1e-10)
        theirs.fit(X[~held], y[~held], sample_weight=COUNTS[~held])
        assert loss == pytest.approx(
            log_loss(y[held], theirs.predict_proba(X[held]), sample_weight=COUNTS[held])
        )


def test_a_class_without_weight_is_left_out():
    assert core.fit(X, CLASSES, class_weight={1: 0}, prior="gaussian").classes.tolist() == [0, 2]


@pytest.mark.parametrize("function", [core.fit, core.path, core.cross_validate])
@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"sample_weight": [1] * 79 + [-1]}, "-1 in row 79"),
        ({"sample_weight": [np.nan] + [1] * 79}, "NaN in row 0"),
        ({"sample_weight": [1, None] + [1] * 78}, "in row 1"),
        ({"sample_weight": pd.Series([1, pd.NA] + [1] * 78)}, "in row 1"),
        ({"sample_weight": [np.inf] * 80}, "inf in row 0"),
        ({"sample_weight": np.zeros(80)}, "Every row has a weight of zero"),
        ({"sample_weight": [1, 2]}, "each of the 80 rows"),
        ({"class_weight": "even"}, "'balanced' or a dict"),
        ({"class_weight": {"0": 2}}, "names '0'"),
        ({"class_weight": {1: -2}}, "-2 for 1"),
        ({"class_weight": "balanced", "model": "linear"}, "Regression has no classes"),
    ],
)
def test_bad_weights_are_refused(function, keywords, cause):
    with pytest.raises(InputError, match=cause):
        function(X, CLASSES, **keywords)


def test_weights_in_another_order_are_refused():
    with pytest.raises(InputError, match="sample_weight has the index of X in another order"):
        core.fit(pd.DataFrame(X), CLASSES, sample_weight=pd.Series(COUNTS)[::-1])
