"""Derivatives against finite differences, and the other tables against their definitions."""

import numpy as np
import pytest
from scipy import stats

import core
from core import losses, priors
from core.models import MODELS
from core.multiclass import STRATEGIES
from core.optimizers import OPTIMIZERS
from core.schedules import SCHEDULES
from core.solvers.descent.formulas import compiled_slope

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(40, 3))
TARGETS = {"classification": np.arange(40) % 2, "regression": RANDOM.poisson(2, 40) + 1}
SMOOTH = [name for name, model in MODELS.items() if model.smooth]


def differences(function, at, h=1e-6):
    steps = h * np.eye(at.size).reshape(-1, *at.shape)
    return np.array([(function(at + step) - function(at - step)) / (2 * h) for step in steps])


def objective_of(name):
    y = np.arange(40) % 3 if name == "softmax" else TARGETS[MODELS[name].task]
    return core.fit(X, y, model=name.replace("softmax", "logistic"), prior="gaussian", strength=0.3).objective


@pytest.mark.parametrize("name", MODELS)
def test_slope_is_the_derivative_in_numpy_and_in_the_compiled_loop(name):
    loss, y, z = MODELS[name].loss, np.arange(20.0) % 2, np.linspace(-4, 4, 20)
    expected = (loss.value(y, z + 1e-6) - loss.value(y, z - 1e-6)) / 2e-6
    assert loss.slope(y, z) == pytest.approx(expected, abs=1e-7)
    compiled = compiled_slope(loss.slope).ctypes
    assert list(map(compiled, y, z, strict=True)) == pytest.approx(loss.slope(y, z), rel=1e-12)


@pytest.mark.parametrize("loss", [losses.LOGISTIC, losses.PROBIT])
def test_the_tails_stay_accurate(loss):
    z = np.array([-1e4, -300, -36, -35, 30, 35])
    logs = stats.logistic if loss == losses.LOGISTIC else stats.norm
    assert loss.value(1.0, z) == pytest.approx(-logs.logcdf(z), rel=1e-12, abs=0)
    compiled = compiled_slope(loss.slope).ctypes
    expected = -np.exp(logs.logpdf(z) - logs.logcdf(z))
    assert [compiled(1.0, score) for score in z] == pytest.approx(expected, rel=1e-7, abs=0)


@pytest.mark.parametrize("name", [*SMOOTH, "softmax"])
def test_gradient_and_hessian(name):
    objective = objective_of(name)
    at = np.random.default_rng(1).normal(size=objective.shape) / 2
    assert objective.gradient(at).ravel() == pytest.approx(differences(objective.value, at), abs=1e-7)
    hessian = objective.hessian(at)
    assert hessian == pytest.approx(differences(objective.gradient, at).reshape(hessian.shape), abs=1e-7)
    assert np.linalg.eigvalsh(hessian)[-1] <= objective.smoothness * (1 + 1e-12)
    assert objective.row_gradients(at)[[3, 7]].mean(axis=0) == pytest.approx(objective.gradient(at, [3, 7]))


@pytest.mark.parametrize("name", ["logistic", "softmax"])
def test_the_objective_takes_a_grid(name):
    objective = objective_of(name)
    grid = np.random.default_rng(2).normal(size=(30, 31, *objective.shape))
    assert objective.value(grid).shape == (30, 31)
    assert objective.value(grid)[29, 5] == pytest.approx(objective.value(grid[29, 5]))


@pytest.mark.parametrize("name", MODELS)
def test_the_link_undoes_the_mean(name):
    z = np.linspace(-3, 3, 7)
    assert MODELS[name].link_function(MODELS[name].mean(z)) == pytest.approx(z)


@pytest.mark.parametrize(("name", "judge"), [("laplace", stats.laplace), ("gaussian", stats.norm)])
def test_the_penalty_is_the_negative_log_prior(name, judge):
    prior, w, scale, n = priors.PRIORS[name], np.array([0.3, -2.0]), 0.7, 50
    assert prior.density(w, scale) == pytest.approx(judge.pdf(w, scale=scale))
    assert prior.variance(scale) == pytest.approx(judge.var(scale=scale))
    penalty = priors.penalty(
        w, *priors.penalty_coefficients(name, priors.strength_from_scale(name, scale, n))
    )
    assert n * penalty == pytest.approx((judge.logpdf(0, scale=scale) - judge.logpdf(w, scale=scale)).sum())


@pytest.mark.parametrize("name", ["laplace", "gaussian", "elastic_net"])
def test_scale_and_strength_are_inverses(name):
    strength = priors.strength_from_scale(name, 0.4, 80, l1_ratio=0.3, noise_variance=2.5)
    assert priors.scale_from_strength(name, strength, 80, 0.3, 2.5) == pytest.approx(0.4)


@pytest.mark.parametrize("table", [MODELS, priors.PRIORS, OPTIMIZERS, SCHEDULES, STRATEGIES])
def test_every_choice_can_be_told_apart_and_is_explained(table):
    assert len({row.label for row in table.values()}) == len(table)
    assert all(row.help.endswith(".") for row in table.values())
