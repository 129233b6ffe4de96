"""The studies that only the lessons show, against independent judges."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from core.studies.lessons import readings
from core.studies.lessons.squared_sigmoid import RATE, escapes, squared_sigmoid, squared_sigmoid_slope
from core.studies.lessons.subgradient import two_steps
from playground.lessons.course import step_at
from playground.lessons.setup import LessonSetup
from playground.state.cache import ResultCache


def preset(lesson, number):
    return LessonSetup(ResultCache()).but(step_at(lesson, number).preset)


@pytest.mark.parametrize("y", [0.0, 1.0])
def test_the_slope_of_squared_error_on_a_sigmoid(y):
    z = np.linspace(-8, 8, 33)
    numerical = (squared_sigmoid(y, z + 1e-6) - squared_sigmoid(y, z - 1e-6)) / 2e-6
    assert squared_sigmoid_slope(y, z) == pytest.approx(numerical, abs=1e-8)


def test_both_losses_descend_from_one_wrong_start():
    run = preset("log-loss", 4).fitted.run
    X, y = run.objective.design, run.objective.y
    paths = escapes(run.objective, run.history.parameters[-1], 3.0)
    start = paths["log"].parameters[0]
    p = expit(X @ start)
    assert np.abs(X @ start).mean() == pytest.approx(3)
    assert paths["log"].accuracy[0] < 0.1
    assert paths["log"].parameters[1] == pytest.approx(start - RATE * (p - y) @ X / len(y))
    assert paths["squared"].parameters[1] == pytest.approx(
        start - RATE * ((p - y) * p * (1 - p)) @ X / len(y)
    )


def test_the_subgradient_hovers_round_the_optimum_that_the_real_step_reaches():
    fitted = preset("priors", 4).fitted
    (X, y), strength = fitted.prepared.train, fitted.settings.strength
    judge = LogisticRegression(alpha=len(y) * strength, l1_ratio=1, tol=1e-9)
    best, paths = judge.fit((X - X.mean(axis=0)) / X.std(axis=0), y).coef_[0], two_steps(fitted)
    assert paths.real[0] == pytest.approx(paths.subgradient[0])
    assert paths.real[-1] == pytest.approx(best, abs=0.01)
    assert np.array_equal(paths.real[-1] == 0, best == 0)
    assert paths.subgradient.all()
    assert np.abs(paths.subgradient[-1] - best).max() < 2 * fitted.settings.learning_rate * strength


def test_readings_of_a_logistic_fit():
    fitted = preset("sigmoid", 4).fitted
    X, y = fitted.prepared.train
    theirs = sm.Logit(y, sm.add_constant(X)).fit(disp=0)
    (_rejected, false_alarms), (_missed, caught) = theirs.pred_table(0.2)
    assert np.log(readings.own_probabilities(fitted)).sum() == pytest.approx(theirs.llf)
    assert readings.called_positive(fitted, 0.2) == (caught, false_alarms)
