"""A loss or a prior that is only a new row of its table works in the library and in every view."""

import numpy as np
import pytest
from sklearn.linear_model import QuantileRegressor

import core
from core.experiment import Experiment
from core.losses import Corner, Loss
from core.models import MODELS, Model
from core.priors import PRIORS, Prior
from playground.pages.playground.figures import formulas
from playground.stage.payload import pack
from playground.state.cache import ResultCache
from tests.playground.pages.test_claims import VIEWS


def pinball(y, z):
    return np.maximum(0.8 * (y - z), 0.2 * (z - y))


def pinball_slope(y, z):
    return 0.2 - 1.0 * (z < y)


@pytest.fixture(autouse=True)
def new_rows(monkeypatch):
    loss = Loss(pinball, pinball_slope, corner=lambda y: Corner(y, 0.8 + 0 * y, 0.2 + 0 * y))
    monkeypatch.setitem(
        MODELS, "quantile", Model("Quantile", "Follows the 80th centile.", "regression", "", loss)
    )
    monkeypatch.setitem(
        PRIORS, "mostly_l1", Prior("Mostly L1", "Adds a little L2.", "", lambda _: (0.9, 0.1))
    )


def test_the_new_loss_is_solved_exactly():
    X, y = np.random.default_rng(0).normal(size=(2, 61))
    theirs = QuantileRegressor(quantile=0.8, alpha=0).fit(X[:, None], y)
    assert core.fit(X, y, model="quantile").predict(X) == pytest.approx(theirs.predict(X[:, None]))


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_shows_them(view):
    experiment = Experiment(degree=2, size=40, epochs=5).but(
        source="line", model="quantile", prior="mostly_l1"
    )
    scene = VIEWS[view](ResultCache(), experiment, {"vary": "strength"})
    assert scene.runs and pack(scene)
    fitted = scene.runs[0].fitted()
    assert formulas.objective(fitted) and formulas.update_rule(fitted) and formulas.update_code(fitted)


def test_a_loss_that_no_solver_can_take_says_what_it_lacks():
    with pytest.raises(ValueError, match="needs a `curvature` or a `corner`"):
        Model("Quantile", "", "regression", "", Loss(pinball, pinball_slope))
