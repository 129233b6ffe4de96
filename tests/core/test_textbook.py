"""The fast solvers take the same steps as the page of plain NumPy."""

import numpy as np
import pytest

import core
from core import textbook
from core.models import MODELS

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(30, 3))
DESIGN = np.column_stack([X, np.ones(30)])
SCORE = X @ [1.0, -0.5, 0.0]
TARGETS = {
    "classification": 1.0 * (SCORE + RANDOM.normal(size=30) > 0),
    "regression": 1.0 * RANDOM.poisson(np.exp(SCORE / 3)) + 0.5,
}
WITH_OPTIMA = [name for name, model in MODELS.items() if model.has_optimum]


def steps_of(y, **settings):
    return core.fit(X, y, frames=10_000, record="updates", **settings).history.parameters


@pytest.mark.parametrize("batch_size", [1, 7, 30])
@pytest.mark.parametrize("name", WITH_OPTIMA)
def test_gradient_descent(name, batch_size):
    model = MODELS[name]
    y = TARGETS[model.task]
    settings = {"optimizer": "gd", "learning_rate": 0.03, "epochs": 4, "shuffle": batch_size == 30}
    plain = textbook.gradient_descent(DESIGN, model.target(y), model.loss.slope, 0.03, 4, batch_size)
    assert steps_of(y, model=name, batch_size=batch_size, **settings) == pytest.approx(np.array(plain))


@pytest.mark.parametrize("y", [1.0 * (SCORE > 0), TARGETS["classification"]], ids=["separable", "mixed"])
def test_the_perceptron(y):
    plain = textbook.perceptron(DESIGN, 2 * y - 1, 0.5, 20)
    fast = steps_of(y, model="perceptron", learning_rate=0.5, epochs=20, shuffle=False)
    assert fast[: len(plain)] == pytest.approx(np.array(plain)) and fast[-1] == pytest.approx(plain[-1])


@pytest.mark.parametrize("name", WITH_OPTIMA)
def test_soft_thresholding(name):
    model = MODELS[name]
    y = TARGETS[model.task]
    settings = {"optimizer": "gd", "learning_rate": 0.2, "epochs": 30, "fit_intercept": False}
    plain = np.array(textbook.proximal_descent(X, model.target(y), model.loss.slope, 0.2, 30, 0.11))
    fast = steps_of(y, model=name, prior="laplace", strength=0.11, **settings)
    assert fast == pytest.approx(plain) and np.array_equal(fast == 0, plain == 0)


@pytest.mark.parametrize("name", ["logistic", "probit", "linear", "poisson"])
def test_newtons_method(name):
    loss, y = MODELS[name].loss, TARGETS[MODELS[name].task]
    y = y / 2 if name == "poisson" else y  # Larger counts overshoot, and the solver shortens that step.
    fast = steps_of(y, model=name, optimizer="newton", epochs=4)
    plain = textbook.newton(DESIGN, y, loss.slope, loss.curvature, len(fast) - 1)
    assert len(fast) > 1 and fast == pytest.approx(np.array(plain))
