"""Long tables: samples, kernels and shared rows save time and memory, and leave the answer as it is."""

import tracemalloc

import numpy as np
import pytest
import statsmodels.api as sm

import core
from core.margin import can_be_separated
from core.preparation import problem
from core.settings import Settings
from core.solvers.exact import optimum
from core.solvers.exact.gram import quick_gram
from core.support.progress import Progress

ROWS = 20_000


def table(classes=2, rows=ROWS, width=5):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, width))
    scores = X @ rng.normal(size=(width, classes)) / 2
    return X, (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)


@pytest.fixture
def without_the_full_test(monkeypatch):
    monkeypatch.setattr(optimum, "_unpenalised", lambda *_: pytest.fail("All rows were tested."))


@pytest.mark.parametrize("precision", [float, np.float32])
@pytest.mark.parametrize(
    ("rows", "width", "scores"), [(481, 7, 1), (2000, 1, 1), (333, 6, 5), (1500, 128, 1)]
)
def test_the_narrow_gram_matrix_is_the_plain_product(rows, width, scores, precision):
    rng = np.random.default_rng(rows)
    design, factors = rng.normal(size=(rows, width)), rng.random((scores, rows))
    scaled = np.hstack([design * factor[:, None] for factor in factors])
    error = quick_gram(design, factors, precision) - scaled.T @ scaled
    assert np.abs(error).max() < 100 * np.finfo(precision).eps * rows


@pytest.mark.usefixtures("without_the_full_test")
@pytest.mark.parametrize("oddity", ["none", "rare level", "rare class", "raw units", "weights"])
@pytest.mark.parametrize("model", ["logistic", "probit", "poisson"])
def test_a_fit_from_a_sample_agrees_with_statsmodels(model, oddity):
    X, y = table()
    counts = np.ones(ROWS)
    if oddity == "rare level":
        X[:, 0] = np.arange(ROWS) % 1000 == 7
    elif oddity == "rare class":
        y = y * (np.arange(ROWS) % 50 == 0)
    elif oddity == "raw units":
        X = (X + 300) * [1, 10, 1e3, 1e-3, 1]
    elif oddity == "weights":
        counts += np.arange(ROWS) % 4
    family = {
        "logistic": sm.families.Binomial(),
        "probit": sm.families.Binomial(sm.families.links.Probit()),
        "poisson": sm.families.Poisson(),
    }[model]
    peer = sm.GLM(y, sm.add_constant(X), family, freq_weights=counts).fit(tol=1e-12)
    run = core.fit(X, y, model=model, sample_weight=counts)
    assert run.status == "converged"
    assert (np.abs(np.append(run.intercept, run.weights) - peer.params) < 1e-6 * peer.bse).all()


@pytest.mark.usefixtures("without_the_full_test")
def test_softmax_from_a_sample_agrees_with_statsmodels():
    X, y = table(4)
    peer = sm.MNLogit(y, sm.add_constant(X)).fit(disp=0, tol=1e-12)
    assert core.fit(X, y).predict_proba(X) == pytest.approx(peer.predict(), abs=1e-8)


@pytest.mark.parametrize("rows_apart", [1, 30, ROWS])
def test_separation_by_rows_that_a_sample_may_miss_is_found(rows_apart):
    X, y = table()
    X[:, 0] = 0
    X[np.flatnonzero(y)[-rows_apart:], 0] = 1
    assert core.fit(X, y).status == "separable"


def test_one_wrong_row_that_a_sample_misses_rules_out_a_separating_line():
    X, _ = table()
    y = X[:, 0] > 0
    assert can_be_separated(problem.prepare(X, y, Settings()), Progress())
    y[X[:, 0].argmax()] = False
    assert not can_be_separated(problem.prepare(X, y, Settings()), Progress())


@pytest.mark.parametrize("settings", [{}, {"optimizer": "adam", "epochs": 3, "batch_size": 64}])
def test_one_vs_one_holds_no_copy_of_each_pair_and_gives_the_same_run(settings, monkeypatch):
    X, y = table(12, 6000, 30)
    settings = {"multiclass": "ovo", "prior": "gaussian", "frames": 5, **settings}
    with monkeypatch.context() as patch:
        patch.setattr(problem, "_MOST_COPIED", np.inf)
        copied = core.fit(X, y, **settings)
    tracemalloc.start()
    run = core.fit(X, y, **settings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(run.weights, copied.weights)
    assert np.array_equal(run.parts[3].history.objective, copied.parts[3].history.objective)
    assert np.array_equal(run.parts[3].predict(X), copied.parts[3].predict(X))
    assert peak < 5 * X.nbytes
