"""The distribution behind an S-curve, against SciPy and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import core
from core.studies.logistic_distribution import Logistic


def test_it_is_scipys():
    x, ours, theirs = np.linspace(-6, 6, 25), Logistic(0.7, 0.4), stats.logistic(0.7, 0.4)
    assert ours.distribution(x) == pytest.approx(theirs.cdf(x))
    assert ours.density(x) == pytest.approx(theirs.pdf(x))


@pytest.mark.parametrize("direction", [1, -1])
def test_the_one_behind_a_fit_gives_the_logit_probabilities(direction):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 80)
    y = 1.0 * (direction * (x - 4) + rng.logistic(size=80) > 0)
    ours = Logistic.behind(core.fit(x[:, None], y))
    assert ours.distribution(x) == pytest.approx(
        sm.Logit(y, sm.add_constant(x)).fit(disp=0).predict(), abs=1e-6
    )
    assert ours.density(x).min() > 0
    assert Logistic.behind(core.fit(x[:, None], y, model="probit")) is None
