"""What a run reports, and the settings and inputs that `fit` refuses."""

import pickle
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

import core
from core.messages import InputError
from core.models import MODELS
from core.settings import CHOICES, Settings, applicable, inapplicable

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(400, 3)) * [1, 10, 0.1] + 4
Z = X[:, 0] - X[:, 1] / 10 + RANDOM.normal(size=400) - 3.6
CLASSES = np.array(list("abcd"))[np.digitize(Z, [-1.5, 0, 0.5])]
DESCENT = {"optimizer": "adam", "batch_size": 16, "epochs": 30, "standardize": True}


@pytest.mark.parametrize("y", [Z > 0, CLASSES])
def test_evaluation_of_classifiers(y):
    run = core.fit(X[:100], y[:100], **DESCENT)
    found = run.evaluate(X[100:], y[100:])
    assert found.loss[-1] == pytest.approx(metrics.log_loss(y[100:], run.predict_proba(X[100:])))
    assert found.accuracy[-1] == metrics.accuracy_score(y[100:], run.predict(X[100:]))
    assert run.evaluate(X[100:], y[100:], frames=slice(5, 7)).loss == pytest.approx(found.loss[5:7])
    assert run.scores(X) == pytest.approx(X @ run.weights.T + run.intercept)
    assert np.isnan(run.evaluate(X[:0], y[:0]).loss).all()


def test_a_threshold_moves_the_decision():
    run = core.fit(X, Z > 0, model="probit")
    expected = ((run.predict_proba(X)[:, 1] > 0.8) == (Z > 0)).mean()
    assert run.evaluate(X, Z > 0, threshold=0.8).accuracy[-1] == expected


@pytest.mark.parametrize("model", ["linear", "absolute", "log_linear", "poisson"])
def test_evaluation_of_regressions_is_on_the_scale_of_y(model):
    y = np.exp(Z / 2)
    run = core.fit(X, y, model=model, **DESCENT)
    found, judges = (
        run.evaluate(X, y),
        (metrics.mean_squared_error, metrics.mean_absolute_error, metrics.r2_score),
    )
    assert [found.mse[-1], found.mae[-1], found.r2[-1]] == pytest.approx(
        [judge(y, run.predict(X)) for judge in judges]
    )
    assert found.loss == pytest.approx(run.objective.loss(run.history.parameters))


@pytest.mark.parametrize("strategy", ["ovr", "ovo"])
def test_binary_models_share_one_clock(strategy):
    run = core.fit(X, CLASSES, multiclass=strategy, prior="elastic_net", frames=40, **DESCENT)
    assert run.history.weights.shape == (40, len(run.parts), 3) and run.updates is None
    latest = [np.searchsorted(part.history.epoch, run.history.epoch + 1e-9) - 1 for part in run.parts]
    held = list(zip(run.parts, latest, strict=True))
    assert run.history.objective == pytest.approx(
        np.mean([part.history.objective[k] for part, k in held], axis=0)
    )
    assert all(
        (run.history.epoch - part.history.epoch[k] < 16 / len(part.problem.y)).all() for part, k in held
    )
    assert run.rows_processed == 30 * 400 * (4 if strategy == "ovr" else 3)
    assert run.updates_total == sum(part.updates_total for part in run.parts)


def test_a_pair_is_judged_on_its_own_rows():
    run = core.fit(X, CLASSES, multiclass="ovo")
    assert run.pairs[:4] == ((0, 1), (0, 2), (0, 3), (1, 2)) and run.parts[3].classes.tolist() == ["b", "c"]
    assert run.parts[3].evaluate(X, CLASSES).loss == pytest.approx(run.parts[3].history.loss)


@pytest.mark.parametrize("strategy", ["softmax", "ovr", "ovo"])
def test_two_classes_have_one_score(strategy):
    run = core.fit(X, Z > 0, multiclass=strategy)
    assert run.weights.shape == (3,) and isinstance(run.intercept, float) and run.strategy is None


def test_any_array_will_do_and_is_neither_changed_nor_kept():
    whole = np.rint(X * 10).astype(int)
    expected = core.fit(whole.tolist(), Z > 0, **DESCENT).history.objective
    frozen = np.asfortranarray(whole, dtype=float)
    frozen.flags.writeable = False
    for table in (whole, frozen, pd.DataFrame(whole).convert_dtypes()):
        assert core.fit(table, pd.Series(Z > 0), **DESCENT).history.objective == pytest.approx(expected)
    mine, y = X.copy(), Z.copy()
    run = core.fit(mine, y, model="linear", fit_intercept=False)
    mine[:], y[:] = 0, 0
    assert run.history.loss[-1] == pytest.approx(run.evaluate(X, Z).loss[-1])


def test_named_columns_are_matched_by_name():
    table = pd.DataFrame(X, columns=["a", "b", "c"])
    run = pickle.loads(pickle.dumps(core.fit(table, CLASSES)))
    assert np.array_equal(run.predict(table[["c", "a", "b"]]), run.predict(X))


@pytest.mark.parametrize(
    ("X", "y", "words"),
    [
        ([[1, 2], [3, np.nan]], [0, 1], "NaN in row 1, column 1"),
        (pd.DataFrame({"age": [1, np.inf]}), [0, 1], "inf in row 1, column age"),
        (pd.DataFrame({"age": [1, None]}, dtype="Int64"), [0, 1], "row 1, column age"),
        ([[1, "tall"], [3, 4]], [0, 1], "'tall' in row 0, column 1"),
        ([[1, 2], [3]], [0, 1], "same number of columns"),
        ([1j, 2], [0, 1], "row 0"),
        (None, [0, 1], "X must be a table"),
        (np.zeros((2, 0)), [0, 1], "no columns"),
        ([1, 2, 3], [0, 1], "3 rows but y has 2"),
        ([1, 2], [[0, 1], [1, 0]], "one column"),
        ([1, 2], [[0, 1], [1]], "one column"),
        ([1, 2, 3], [0, np.nan, 1], "no label in row 1"),
        ([1, 2, 3], ["a", "b", None], "no label in row 2"),
        ([1, 2, 3], pd.array(["a", None, "b"], dtype="string"), "no label in row 1"),
        (X, Z, "regression model"),
    ],
)
def test_bad_data_is_named(X, y, words):
    with pytest.raises(InputError, match=words):
        core.fit(X, y)


@pytest.mark.parametrize(
    "keywords",
    [
        {"model": "svm"},
        {"model": None},
        {"optimiser": "adam"},
        {"batch_size": 16},
        {"epochs": 5},
        {"strength": 0.1},
        {"frames": 1},
        {"record": "all"},
        {"standardize": "yes"},
        {"l1_ratio": 0.2, "prior": "laplace"},
        {"l1_ratio": 2, "prior": "elastic_net"},
        {"strength": -1, "prior": "laplace"},
        {"strength": np.nan, "prior": "laplace"},
        {"batch_size": 0, "optimizer": "gd"},
        {"batch_size": 2.5, "optimizer": "gd"},
        {"learning_rate": 0, "optimizer": "gd"},
        {"learning_rate": 0.1, "optimizer": "newton"},
        {"start": ([1, 2], 0), "optimizer": "gd"},
        {"start": [1, 2, 3], "optimizer": "gd"},
        {"prior": "laplace", "model": "perceptron"},
        {"optimizer": "exact", "model": "perceptron"},
        {"optimizer": "newton", "model": "absolute"},
        {"multiclass": "softmax", "model": "probit"},
        {"multiclass": "ovr", "model": "linear"},
    ],
    ids=str,
)
def test_bad_settings_are_named(keywords):
    with pytest.raises(InputError, match=next(iter(keywords))):
        core.fit(X, Z > 0, **keywords)


def test_what_a_model_cannot_give_is_refused():
    with pytest.raises(InputError, match="no probabilities"):
        core.fit(X, Z > 0, model="least_squares_classifier").predict_proba(X)
    with pytest.raises(InputError, match="votes"):
        core.fit(X, CLASSES, multiclass="ovo").predict_proba(X)
    with pytest.raises(InputError, match="fitted on 3"):
        core.fit(X, CLASSES).predict(X[:, :2])
    with pytest.raises(InputError, match="0 in row 1"):
        core.fit([1, 2], [1, 0], model="log_linear")


ANY_SETTINGS = st.builds(
    Settings,
    **{
        name: st.sampled_from([Settings.__dataclass_fields__[name].default, *table])
        for name, table in CHOICES.items()
    },
    strength=st.sampled_from([None, 0.0, 1e-4, 1.0, 1e4]),
    l1_ratio=st.sampled_from([None, 0.0, 1.0]),
    batch_size=st.sampled_from([None, 1, 3, 1000]),
    learning_rate=st.sampled_from([None, None, 1e-3, 1e3]),
    epochs=st.sampled_from([None, 1, 7]),
    shuffle=st.booleans(),
    fit_intercept=st.booleans(),
    standardize=st.booleans(),
)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(ANY_SETTINGS, st.integers(0, 10_000))
def test_whatever_applies_gives_a_finite_and_consistent_run(wanted, seed):
    chosen, random = applicable(wanted), np.random.default_rng(seed)
    assert applicable(chosen) == chosen
    assert all(getattr(chosen, name) == getattr(Settings(), name) for name in inapplicable(chosen))
    rows, columns = random.integers(2, 25), random.integers(1, 6)
    X = random.normal(size=(rows, columns)).round(random.integers(0, 3)) * 10.0 ** random.integers(
        -3, 4, columns
    )
    y = np.arange(rows) % random.integers(2, 5)
    if MODELS[chosen.model].task == "regression":
        y = (random.poisson(1, rows) + (chosen.model != "poisson")) * 10.0 ** random.integers(-2, 5)
    run = core.fit(X, y, frames=20, **asdict(chosen))
    history = run.history
    assert len(history) <= 20 and (np.diff(history.epoch) > 0).all()
    assert np.isfinite(history.weights).all() and np.isfinite(history.objective).all()
    assert run.evaluate(X, y).loss == pytest.approx(history.loss)
    assert np.array_equal(history.weights == 0, history.scaled_weights == 0)
    assert run.status != "diverged" or (chosen.learning_rate and run.notes)
    if run.optimum and run.optimum.status != "separable":
        assert run.optimum.status == "converged"
        best = run.optimum.history.objective[-1]
        assert best <= history.objective.min() + 1e-9 * (abs(best) + history.objective[0])
