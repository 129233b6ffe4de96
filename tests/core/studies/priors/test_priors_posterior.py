"""The two-weight surface and its posterior, against closed forms and against plain summation."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats

import core
from core.experiment import Experiment
from core.experiment.prepared import prepare_data
from core.preparation.problem import prepare
from core.settings import Settings
from core.studies.priors.geometry import equal_penalty, shrink
from core.studies.priors.posterior import log_likelihood, log_prior, posterior_of, relative
from core.studies.priors.two_weights import surface_of, telling_pair
from core.support.progress import Progress
from core.textbook import soft_threshold


def surface_for(X, y, variance=1.0, **settings):
    return surface_of(prepare(X, y, Settings(**settings)).objective(), variance, Progress())


def posterior_for(X, y, surface, prior, strength, draws=8, **settings):
    mode = core.fit(X, y, prior=prior, strength=strength, **settings).weights
    l1, l2 = np.array([[strength * (prior == name)] for name in ("laplace", "gaussian")])
    return mode, posterior_of(surface, mode[None], l1, l2, draws)


def correlated(rows, seed=0):
    rng = np.random.default_rng(seed)
    return rng, rng.normal(size=(rows, 2)) @ [[1, 0.8], [0, 0.6]] + [0.5, -1]


@pytest.mark.parametrize("strength", [1e-4, 0.05, 3.0, 1e4])
@pytest.mark.parametrize("rows", [12, 5000])
def test_squared_loss_and_a_gaussian_prior_give_the_normal_posterior(strength, rows):
    rng, X = correlated(rows)
    y, variance = X @ [1.0, -0.4] + 2 + 0.7 * rng.normal(size=rows), 0.49
    design = np.column_stack([X, np.ones(rows)])
    covariance = variance * np.linalg.inv(design.T @ design + np.diag([rows * strength] * 2 + [0]))
    mean, spread = covariance @ design.T @ y / variance, np.sqrt(covariance.diagonal())

    surface = surface_for(X, y, variance, model="linear")
    across, up = (m + s * np.linspace(-3, 3, 21) for m, s in zip(mean[:2], spread[:2], strict=True))
    found = relative(log_likelihood(surface, across, up) + log_prior(surface, across, up, 0, strength))
    places = np.stack(np.meshgrid(across, up, indexing="ij"), axis=-1)
    expected = stats.multivariate_normal(mean[:2], covariance[:2, :2]).pdf(places)
    np.testing.assert_allclose(found, expected / expected.max(), atol=1e-7)

    _mode, posterior = posterior_for(X, y, surface, "gaussian", strength, 4000, model="linear")
    assert np.abs((posterior.mean[0] - mean[:2]) / spread[:2]).max() < 1e-3
    draws = (np.column_stack([posterior.draws[0], posterior.intercepts[0]]) - mean) / spread
    np.testing.assert_allclose(draws.mean(axis=0), 0, atol=0.03)
    np.testing.assert_allclose(np.cov(draws.T), covariance / np.outer(spread, spread), atol=0.06)


@pytest.mark.parametrize("model", ["logistic", "probit", "poisson"])
def test_the_surface_is_the_likelihood_at_the_best_intercept(model):
    rng, X = correlated(80)
    z, links = X @ [1.0, -0.5] - 0.5, sm.families.links
    y = rng.poisson(np.exp(z)) if model == "poisson" else rng.random(80) < special.expit(z)
    family = {
        "logistic": sm.families.Binomial(),
        "probit": sm.families.Binomial(links.Probit()),
        "poisson": sm.families.Poisson(),
    }[model]
    best = sm.GLM(y * 1.0, sm.add_constant(X), family).fit()
    surface = surface_for(X, y, model=model)
    np.testing.assert_allclose(surface.centre, best.params[1:], atol=1e-4)
    for weights in [np.zeros(2), *(surface.centre + 2 * surface.spread * rng.normal(size=(5, 2)))]:
        held = sm.GLM(y * 1.0, np.ones(80), family, offset=X @ weights).fit()
        assert log_likelihood(surface, *weights).item() == pytest.approx(held.llf - best.llf, abs=2e-3)
        assert surface.intercept.ev(*weights) == pytest.approx(held.params[0], abs=2e-3)


@pytest.mark.parametrize("strength", [1e-3, 0.01, 0.1, 1.0])
@pytest.mark.parametrize("columns", [[1, 19], [5, 14], [0, 1]])
def test_the_laplace_mean_matches_plain_summation_on_heavy_tailed_features(columns, strength):
    X, y = prepare_data(Experiment()).train
    X = stats.zscore(X[:, columns])
    mode, posterior = posterior_for(X, y, surface_for(X, y), "laplace", strength, 400)
    spread = posterior.draws[0].std(axis=0)
    lines = [m + s * np.linspace(-9, 9, 101) for m, s in zip(mode, spread, strict=True)]
    weights = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, 2)
    z = weights @ X.T
    low, high = np.full((2, len(z), 1), [[[-40.0]], [[40.0]]])
    for _ in range(16):
        middle = (low + high) / 2
        is_high = special.expit(z + middle).mean(axis=1, keepdims=True) > y.mean()
        low, high = np.where(is_high, low, middle), np.where(is_high, middle, high)
    cost = (np.logaddexp(0, z + low) - y * (z + low)).sum(axis=1) + len(y) * strength * abs(weights).sum(
        axis=1
    )
    assert np.abs((posterior.mean[0] - special.softmax(-cost) @ weights) / spread).max() < 0.02


def test_only_the_mode_is_sparse_for_the_opening_pair():
    X, y = prepare_data(Experiment()).train
    X = stats.zscore(X)
    X = X[:, telling_pair(prepare(X, y, Settings()).objective())]
    mode, posterior = posterior_for(X, y, surface_for(X, y), "laplace", Experiment().strength)
    assert mode[0] != 0 and mode[1] == 0
    assert np.abs(posterior.mean).min() > 0.1
    assert posterior.draws.all()


def test_a_separable_posterior_has_a_mean_only_where_the_prior_keeps_it_on_the_surface():
    X, y = np.array([[-2, 0.3], [-1, -1], [1, 0.5], [2, -0.2]]), [0, 0, 1, 1]
    surface = surface_for(X, y)
    assert surface.status == "separable"
    assert np.isnan(posterior_for(X, y, surface, "laplace", 1e-4)[1].mean).all()
    assert np.isfinite(posterior_for(X, y, surface, "laplace", 0.3)[1].mean).all()


@pytest.mark.parametrize("factor", [0, 2])
def test_constant_and_copied_features_are_called_collinear(factor):
    rng, X = correlated(30)
    X[:, 1] = factor * X[:, 0]
    assert surface_for(X, rng.normal(size=30), model="linear").status == "collinear"


@pytest.mark.parametrize("prior", ["laplace", "gaussian"])
def test_the_fit_has_the_least_loss_on_its_outline(prior):
    rng, X = correlated(60)
    y = rng.random(60) < special.expit(X @ [1.5, 0.3])
    surface, mode = surface_for(X, y), core.fit(X, y, prior=prior, strength=0.03).weights
    corners = equal_penalty(mode[None], prior)[0]
    outline = np.linspace(corners[:-1], corners[1:], 200).reshape(-1, 2)
    assert surface.loss.ev(*outline.T).min() == pytest.approx(surface.loss.ev(*mode), abs=1e-4)


def cut(best, strength, curvature):
    return soft_threshold(best, strength / curvature)


@pytest.mark.parametrize("best", [-2.0, -0.3, 0.1, 1.5])
@pytest.mark.parametrize(("rule", "cost"), [(cut, abs), (shrink, lambda w: w * w / 2)])
def test_one_weight_rules_minimise_their_objectives(rule, cost, best):
    found = optimize.minimize_scalar(lambda w: 0.4 * (w - best) ** 2 + 0.3 * cost(w)).x
    assert rule(best, 0.3, 0.8) == pytest.approx(found, abs=1e-6)
