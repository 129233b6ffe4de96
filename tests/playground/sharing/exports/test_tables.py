import csv
import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn import metrics as judge

from core.data.columns import TableChoices
from core.data.upload import Upload
from core.experiment import UPLOAD, Experiment
from core.studies import report
from playground.sharing.exports import tables
from playground.state.cache import ResultCache
from tests.awkward import AWKWARD, awkward_experiment


def fitted_of(**settings):
    return ResultCache().fitted(Experiment().but(**settings))


def read_back(columns):
    return pd.read_csv(io.BytesIO(tables.as_csv(columns)))


def test_weights_and_odds_ratios_are_in_the_tables_own_units():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"income": rng.normal(5e4, 1e4, 400), "city": rng.choice(["a", "b", "b", "c"], 400)})
    table["bought"] = np.where(
        table.income / 1e4 - 5 + (table.city == "c") > rng.logistic(size=400), "yes", "no"
    )
    upload = Upload.of(table, TableChoices("bought", ("income", "city"), "classification", "drop"))
    found = read_back(
        tables.weights(
            fitted_of(source=UPLOAD, upload=upload, prior="flat", optimizer="exact", test_share=0.0)
        )
    )
    design = np.column_stack([table.income, table.city == "a", table.city == "c", np.ones(400)])
    expected = sm.Logit(table.bought == "yes", design).fit(disp=0).params.to_numpy()
    assert list(found.Feature) == ["income", "city = a", "city = c", "(intercept)"]
    assert_allclose(found.Weight, expected, rtol=1e-6)
    assert_allclose(found["Odds ratio"][:3], np.exp(expected[:3]), rtol=1e-6)
    assert_allclose(found["Standardised weight"][:3], (expected * design.std(axis=0))[:3], rtol=1e-6)


def test_softmax_odds_ratios_are_against_the_first_class():
    fitted = fitted_of(source="overlapping", classes=3, degree=1, prior="flat", optimizer="exact")
    X, y = fitted.prepared.train
    expected = np.exp(sm.MNLogit(y, sm.add_constant(X)).fit(disp=0).params[1:].T)
    found = read_back(tables.weights(fitted)).dropna()
    assert list(found.Class) == list("BBCC")
    assert_allclose(found["Odds ratio against A"], expected.ravel(), rtol=1e-5)


@pytest.mark.parametrize("settings", [{"degree": 2}, {"model": "probit", "degree": 1}])
def test_no_odds_ratio_where_it_would_mean_nothing(settings):
    assert "Odds ratio" not in read_back(tables.weights(fitted_of(**settings)))


def test_metrics_of_two_classes():
    fitted = fitted_of(source="imbalanced", noise=0.8, degree=1)
    X, y = fitted.prepared.test
    called, probability = fitted.run.predict(X), fitted.run.predict_proba(X)[:, 1]
    assert report.metrics(fitted, fitted.prepared.test) == pytest.approx(
        {
            "Accuracy": judge.accuracy_score(y, called),
            "Log loss": judge.log_loss(y, probability),
            "Precision": judge.precision_score(y, called),
            "Recall": judge.recall_score(y, called),
            "Area under the ROC curve": judge.roc_auc_score(y, probability),
        }
    )
    assert (report.confusion_matrix(fitted, fitted.prepared.test) == judge.confusion_matrix(y, called)).all()


def test_metrics_of_a_regression():
    fitted = fitted_of(source="counts", model="poisson", degree=1)
    X, y = fitted.prepared.test
    predicted, constant = fitted.run.predict(X), np.full(len(y), fitted.prepared.train.y.mean())
    scores = judge.r2_score, judge.mean_absolute_error, judge.root_mean_squared_error
    for measure, guess in (report.metrics, predicted), (report.constant_metrics, constant):
        assert list(measure(fitted, fitted.prepared.test).values()) == pytest.approx(
            [one(y, guess) for one in scores]
        )


@pytest.mark.parametrize("strategy", ["softmax", "ovr", "ovo"])
def test_the_files_agree_with_one_another(strategy):
    fitted = fitted_of(source="penguins", degree=1, multiclass=strategy)
    weights, history = read_back(tables.weights(fitted)), read_back(tables.history(fitted))
    rows = read_back(tables.predictions(fitted))
    assert (rows.iloc[:, :2].to_numpy() == fitted.prepared.dataset.X).all()
    assert history.iloc[-1, -9:].tolist() == weights.Weight.tolist()
    tested = rows[rows["Used for"] == "test"]
    assert (tested.species == tested["Predicted species"]).mean() == history["Test accuracy"].iloc[-1]
    assert ("P(Gentoo)" in rows) == (strategy != "ovo")


def test_predictions_follow_from_the_exported_weights():
    fitted = fitted_of(source="growth", model="log_linear", degree=1)
    slope, intercept = read_back(tables.weights(fitted)).Weight
    rows = read_back(tables.predictions(fitted))
    assert_allclose(rows["Predicted y"], np.exp(slope * rows.x + intercept))


@pytest.mark.parametrize("make", [tables.weights, tables.history, tables.predictions])
def test_no_cell_is_a_formula(make):
    text = tables.as_csv(make(ResultCache().fitted(awkward_experiment()))).decode("utf-8-sig")
    words = [
        cell
        for row in csv.reader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC)
        for cell in row
        if isinstance(cell, str)
    ]
    assert any(word.startswith(f"'{AWKWARD[0]}") for word in words)
    assert not any(word.startswith(("=", "+", "-", "@")) for word in words)


def test_only_what_could_run_is_marked_as_text():
    labels = ["-1", "+1", "北京", " =1", "\t1", "-1+1", "＝1"]
    found = pd.read_csv(io.BytesIO(tables.as_csv([("a", labels), ("a", [-1.5] * 7)])), dtype=str)
    assert list(found.iloc[:, 0]) == [*labels[:3], *(f"'{label}" for label in labels[3:])]
    assert set(found.iloc[:, 1]) == {"-1.5"}
