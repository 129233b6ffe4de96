import numpy as np
import pytest
from scipy.special import expit
from sklearn import linear_model as sk
from sklearn.datasets import make_moons
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import core
from core import priors
from core.messages import InputError
from core.models import MODELS

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(200, 8)) * np.geomspace(0.5, 4, 8) + 2
Z = (X[:, :3] - 2) / X[:, :3].std(axis=0) @ [0.7, -2, 1.2]
Y = RANDOM.random(200) < expit(Z)
CLASSES = np.digitize(Z + 2 * RANDOM.normal(size=200), [-1, 1])
COUNTS = RANDOM.poisson(np.exp(Z / 3)) + 1
PRIORS = ["laplace", "gaussian", "elastic_net"]
PROBLEMS = [
    *(
        (name, Y if model.task == "classification" else COUNTS, None)
        for name, model in MODELS.items()
        if model.smooth
    ),
    *(("logistic", CLASSES, strategy) for strategy in ("softmax", "ovr", "ovo")),
]


def worst_imbalance(path, prior):
    worst = 0
    for run in path.as_run().parts or [path.as_run()]:
        for strength, w in zip(path.strengths, run.history.parameters, strict=True):
            objective = run.problem.objective(*priors.penalty_coefficients(prior, strength))
            gradient, l1 = objective.gradient(w), objective.l1 * objective.penalised
            worst = max(
                worst, np.where(w == 0, np.abs(gradient) - l1, np.abs(gradient + l1 * np.sign(w))).max()
            )
    return worst


@pytest.mark.parametrize("prior", PRIORS)
@pytest.mark.parametrize(("model", "y", "strategy"), PROBLEMS)
def test_every_point_is_an_optimum_and_the_ends_are_right(model, y, strategy, prior):
    settings = {"model": model, "multiclass": strategy}
    path = core.path(X, y, prior=prior, **settings)
    assert len(path.strengths) == 50 and (np.diff(path.strengths) < 0).all()
    assert worst_imbalance(path, prior) < 1e-6
    middle = core.fit(X, y, prior=prior, strength=path.strengths[20], **settings)
    assert path.weights[20] == pytest.approx(middle.weights, abs=1e-5)
    assert path.objective[20] == pytest.approx(middle.history.objective[-1], abs=1e-10)
    if prior == "gaussian":
        flat = core.fit(X, y, **settings).weights
        assert np.linalg.norm(path.weights[0]) < 0.02 * np.linalg.norm(flat)
        assert np.linalg.norm(path.weights[-1] - flat) < 0.02 * np.linalg.norm(flat)
    else:
        assert not path.weights[0].any()
        assert core.fit(X, y, prior=prior, strength=0.9999 * path.strengths[0], **settings).weights.any()


@pytest.mark.parametrize("prior", PRIORS)
@pytest.mark.parametrize("model", ["logistic", "linear"])
def test_hard_paths(model, prior):
    points, side = make_moons(300, noise=0.3, random_state=1)
    wide = np.random.default_rng(0).normal(size=(40, 600))
    for X, y in ((PolynomialFeatures(10).fit_transform(points), side), (wide, wide[:, 0] > 0)):
        path = core.path(X, y, model=model, prior=prior, standardize=True)
        assert worst_imbalance(path, prior) < 1e-6 and path.as_run().status == "converged"


def test_against_scikit_learn():
    path = core.path(X, COUNTS, model="linear", prior="elastic_net", l1_ratio=0.7)
    _, weights, _ = sk.enet_path(
        X - X.mean(axis=0), COUNTS - COUNTS.mean(), l1_ratio=0.7, alphas=path.strengths, tol=1e-12
    )
    assert path.weights == pytest.approx(weights.T, abs=1e-8)
    assert path.intercept == pytest.approx(COUNTS.mean() - X.mean(axis=0) @ weights, abs=1e-7)


def test_the_strongest_features_enter_first():
    assert core.path(X, Y, standardize=True).entry_order[:3] == (1, 2, 0)
    assert core.path(X, Y, standardize=True, strengths=[0.01]).entry_order[:3] == (1, 2, 0)


def test_given_strengths_are_sorted_and_may_repeat_or_be_zero():
    path = core.path(X, Y, strengths=[0.01, 0, 1, 0.01, 0.001])
    assert path.strengths.tolist() == [1, 0.01, 0.01, 0.001, 0]
    assert path.weights[-1] == pytest.approx(core.fit(X, Y).weights)
    assert path.as_run().evaluate(X, Y).accuracy.shape == (5,)


def test_cross_validation_scales_inside_each_fold():
    found = core.cross_validate(X, Y, prior="gaussian", standardize=True, count=12)
    losses = []
    for strength in found.strengths:
        model = sk.LogisticRegression(alpha=160 * strength, solver="newton-cholesky", tol=1e-10)
        pipeline, split = make_pipeline(StandardScaler(), model), PredefinedSplit(found.fold_of_row)
        losses.append(-cross_val_score(pipeline, X, Y, cv=split, scoring="neg_log_loss"))
    loss, error = np.mean(losses, axis=1), np.std(losses, axis=1, ddof=1) / np.sqrt(5)
    assert found.loss == pytest.approx(loss, abs=1e-6) and found.standard_error == pytest.approx(
        error, abs=1e-6
    )
    assert found.best == found.strengths[loss.argmin()]
    assert found.one_standard_error == found.strengths[loss <= loss.min() + error[loss.argmin()]].max()


def test_folds_are_seeded_and_stratified():
    first, again, other = (
        core.cross_validate(X, CLASSES, 4, seed, count=2).fold_of_row for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert all(np.ptp(np.bincount(first[np.equal(CLASSES, c)])) <= 1 for c in range(3))


@pytest.mark.parametrize(
    ("y", "keywords", "words"),
    [
        ([0] * 10, {}, "one class"),
        ([0] * 8 + [1] * 2, {}, "smallest class has 2"),
        ([1, 2, 3], {"model": "linear"}, "at least 5"),
        ([0, 1] * 5, {"model": "perceptron"}, "has none"),
        (Y, {"prior": "flat"}, "no strength"),
        (Y, {"optimizer": "adam"}, "optimizer"),
        (Y, {"strengths": [-1]}, "strengths"),
        (Y, {"folds": 1}, "folds"),
    ],
)
def test_what_cannot_be_validated_says_why(y, keywords, words):
    with pytest.raises(InputError, match=words):
        core.cross_validate(X[: len(y)], y, **keywords)
