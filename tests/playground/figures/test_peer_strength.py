"""The alpha that a page gives for scikit-learn brings scikit-learn to our weights."""

import re

import pytest
from scipy import stats
from sklearn import linear_model as sk

from core.experiment import Experiment
from core.experiment.fitted import FittedExperiment
from core.experiment.prepared import prepare_data
from playground.pages.playground.figures.formulas import objective_note


def fitted_of(**settings):
    experiment = Experiment().but(degree=2, optimizer="exact", strength=0.05, **settings)
    return FittedExperiment(experiment, prepare_data(experiment))


@pytest.mark.parametrize(
    ("source", "model", "prior", "peer"),
    [
        ("moons", "logistic", "gaussian", sk.LogisticRegression()),
        ("moons", "logistic", "laplace", sk.LogisticRegression(l1_ratio=1)),
        ("wave", "linear", "gaussian", sk.Ridge()),
        ("wave", "linear", "laplace", sk.Lasso()),
        ("wave", "linear", "elastic_net", sk.ElasticNet()),
        ("counts", "poisson", "gaussian", sk.PoissonRegressor()),
        ("counts", "poisson", "laplace", sk.PoissonRegressor(l1_ratio=1)),
    ],
)
def test_the_alpha_in_the_note_gives_the_same_weights(source, model, prior, peer):
    fitted = fitted_of(source=source, model=model, prior=prior)
    X, y = fitted.prepared.train
    alpha = float(re.search(r"alpha = (\d+(?:\.\d+)?)", objective_note(fitted))[1])
    theirs = peer.set_params(alpha=alpha, tol=1e-10).fit(stats.zscore(X), y).coef_.ravel()
    assert fitted.run.history.scaled_weights[-1] == pytest.approx(theirs, abs=1e-5)


@pytest.mark.parametrize("settings", [{"model": "probit"}, {"source": "iris", "multiclass": "ovo"}])
def test_no_alpha_is_given_where_none_would_do(settings):
    assert "alpha" not in objective_note(fitted_of(prior="gaussian", **settings))
