"""From a table to its report: one threshold, balanced classes, rows that join back, and stored choices."""

import html
import io
import re
import runpy
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn import datasets, metrics
from sklearn.calibration import calibration_curve
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from core.data.encoding import suggest_choices
from core.data.reading import read
from core.data.upload import Upload
from core.datasets.drawing import Drawing, Point
from core.experiment import UPLOAD, Experiment
from core.studies import report, thresholds
from playground.pages.data.report import Report
from playground.pages.data.views import judging, table
from playground.sharing.exports import tables
from playground.stage.marks import Field
from playground.stage.scene import Plot, leaves
from playground.state.cache import ResultCache
from playground.state.patience import watched
from playground.state.threshold import thresholds_for
from playground.state.workspace import Workspace
from playground.storage.file import from_file, to_file
from playground.storage.link import from_link, to_link

HOSTILE = "</script><img src=x onerror=alert(1)> $a$"


def opened(frame, target=None, **choices):
    upload = Upload.of(frame, replace(suggest_choices(frame, target), **choices), "table.csv")
    return Experiment().but(source=UPLOAD, upload=upload, test_share=0.2, **upload.opening_settings(0.2, 8))


def chosen(experiment, cache=None, **options):
    runs = table.scene(cache or ResultCache(), experiment, {"own_best": True, **options}).runs
    return next(one for one in (run.fitted() for run in runs) if one.experiment.prior == experiment.prior)


def read_back(columns):
    return pd.read_csv(io.BytesIO(tables.as_csv(columns)))


@pytest.fixture(scope="module")
def rare():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(8000, 3))).add_prefix("x")
    return opened(
        frame.assign(state=np.where(frame.x0 + rng.logistic(size=8000) > 4.6, "ill", "well")), positive="ill"
    )


def test_one_threshold_drives_the_boundary_the_metrics_the_confusions_and_the_export(rare):
    assert report.metrics(usual := chosen(rare), usual.prepared.test)["Recall"] == 0
    assert min(thresholds_for(usual, {})) / 100 < usual.prepared.train.y.mean() / 10
    fitted = chosen(rare, threshold=2)
    X, y = fitted.prepared.test
    called = fitted.run.predict_proba(X)[:, 1] > 0.02
    assert report.metrics(fitted, fitted.prepared.test)["Recall"] == metrics.recall_score(y, called) > 0.3
    assert (
        report.confusion_matrix(fitted, fitted.prepared.test) == metrics.confusion_matrix(y, called)
    ).all()
    assert fitted.test.accuracy[-1] == pytest.approx(metrics.accuracy_score(y, called))
    assert f"finds {np.sum(called & (y == 1))} of {y.sum()} “ill”" in judging.finding(fitted)
    saved = read_back(tables.predictions(fitted))
    assert ((saved["Predicted state (Threshold 0.02)"] == "ill") == (saved["P(ill)"] > 0.02)).all()
    plots = [
        one
        for one in leaves(table.scene(ResultCache(), rare, {"threshold": 2}).body)
        if isinstance(one, Plot)
    ]
    cuts = [float(mark.cut) for plot in plots for mark in plot.marks if isinstance(mark, Field)]
    assert cuts == pytest.approx([np.log(0.02 / 0.98)] * 3)


def test_balanced_classes_are_scikit_learns_and_have_no_intervals(rare):
    fitted = chosen(rare, balanced=True)
    peer = LogisticRegression(alpha=0, class_weight="balanced", tol=1e-10).fit(*fitted.prepared.train)
    assert fitted.run.weights == pytest.approx(peer.coef_[0], rel=1e-5)
    assert "Standard error" not in dict(tables.weights(fitted))


def test_the_curves_and_the_constant_guess_are_scikit_learns(rare):
    fitted = chosen(rare)
    X, y = rows = fitted.prepared.test
    probability = fitted.run.predict_proba(X)[:, 1]
    precision, recall, _cuts = metrics.precision_recall_curve(y, probability)
    np.testing.assert_allclose(
        thresholds.precision_recall(probability, y == 1), [recall[-2::-1], precision[-2::-1]]
    )
    peer = calibration_curve(y, probability, n_bins=10, strategy="quantile")
    np.testing.assert_allclose(thresholds.calibration(probability, y == 1), peer[::-1])
    dummy, guess = DummyClassifier().fit(*fitted.prepared.train), report.constant_metrics(fitted, rows)
    assert (guess["Accuracy"], guess["Log loss"], guess["Area under the ROC curve"]) == pytest.approx(
        (dummy.score(X, y), metrics.log_loss(y, dummy.predict_proba(X)), 0.5)
    )


def test_a_table_opens_exactly_with_no_prior_beside_each_priors_best_strength():
    experiment = opened(datasets.load_diabetes(as_frame=True, scaled=False).frame)
    flat, l1, l2 = (run.fitted() for run in table.scene(ResultCache(), experiment, {"own_best": True}).runs)
    assert (experiment.prior, flat.run.settings.optimizer) == ("flat", "exact")
    assert l1.nonzero[-1] < l2.nonzero[-1] == 10
    assert opened(datasets.load_breast_cancer(as_frame=True).frame).prior == "gaussian"


def test_a_table_too_small_to_cross_validate_is_fitted_and_says_so():
    experiment = opened(pd.DataFrame({"x": [0.5, 1.5, 2, 3, 4.5, 5], "label": [*"aababb"]}))
    scene = table.scene(ResultCache(), experiment, {"own_best": True})
    assert len(scene.runs) == 3
    assert "without cross-validation" in scene.headline[1].text
    assert (
        b"No cross-validation" in Report(ResultCache(), chosen(experiment), {"own_best": True}, None).page()
    )


def test_a_large_table_has_a_rough_picture_first_that_nothing_is_exported_from():
    rng, cache = np.random.default_rng(0), ResultCache()
    experiment = opened(pd.DataFrame(rng.normal(size=(20_000, 11))).add_prefix("x"))
    scenes = []
    for is_hurried in True, False, True:
        with watched(lambda _done: None, is_hurried):
            scenes.append(table.scene(cache, experiment, {"own_best": True}))
    assert [(scene.waiting, len(scene.runs)) for scene in scenes] == [(True, 0), (False, 3), (False, 3)]


@pytest.mark.parametrize("missing", ["drop", "fill"])
def test_predictions_join_back_by_row_and_by_identifier(missing):
    frame = pd.DataFrame({"id": range(501, 541), "a": np.sin(np.arange(40)), "b": np.cos(np.arange(40))})
    frame["y"] = 2 * frame.a - frame.b
    frame.loc[3, ["a", "b"]], frame.loc[5, "y"] = np.nan, np.nan
    fitted = chosen(opened(frame, missing=missing))
    saved = read_back(tables.predictions(fitted)).astype({"Filled in": object}).fillna({"Filled in": ""})
    assert (saved.Row.tolist(), saved.id.tolist()) == (list(range(1, 41)), frame.id.tolist())
    assert saved.index[saved["Used for"] == "dropped"].tolist() == ([3, 5] if missing == "drop" else [5])
    assert saved["Filled in"][saved["Filled in"] != ""].to_dict() == (
        {} if missing == "drop" else {3: "a; b"}
    )
    whole = frame.dropna()
    assert saved["Predicted y"][whole.index].tolist() == pytest.approx(
        fitted.run.predict(whole[["a", "b"]].to_numpy())
    )


def test_predictions_keep_the_zeros_of_identifiers():
    codes = [f"{7 * row:05}" for row in range(40)]
    text = "student,x,y\n" + "".join(f"{code},{np.sin(i)},{np.cos(i)}\n" for i, code in enumerate(codes))
    saved = tables.as_csv(tables.predictions(chosen(opened(read(io.StringIO(text)).table, "y"))))
    assert pd.read_csv(io.BytesIO(saved), dtype=str).student.tolist() == codes


def test_erased_rows_and_drawn_points_have_lines_too():
    experiment = opened(pd.DataFrame({"x": np.sin(np.arange(20)), "y": np.cos(np.arange(20))}), "y")
    fitted = chosen(experiment.but(drawing=Drawing((Point(9, 9, 0, 0),), (2,))))
    saved = read_back(tables.predictions(fitted))
    assert (len(saved), saved["Used for"][2], saved.Row.isna().tolist()[-2:]) == (21, "erased", [False, True])
    assert b"Points added by hand: 1. Rows erased: 1." in Report(ResultCache(), fitted, {}, None).page()


def fair():
    frame = sm.datasets.fair.load_pandas().data.iloc[::4]
    frame = frame.assign(affairs=np.where(frame.affairs > 0, HOSTILE, "none")).rename(
        columns={"age": HOSTILE}
    )
    return frame, {
        "positive": HOSTILE,
        "kinds": {"occupation": "category"},
        "references": {"occupation": "2"},
    }


@pytest.mark.parametrize(
    ("source", "settings", "options"),
    [
        (fair, {}, {"threshold": 30}),
        (fair, {"prior": "laplace"}, {"balanced": True}),
        (fair, {"model": "perceptron"}, {}),
        (
            lambda: (sm.datasets.randhie.load_pandas().data[:2000], {"target": "mdvis"}),
            {"model": "poisson"},
            {},
        ),
        (
            lambda: (
                sm.datasets.anes96.load_pandas().data[["age", "educ", "PID"]],
                {"task": "classification"},
            ),
            {},
            {},
        ),
    ],
)
def test_the_reports_script_repeats_its_model_and_text_stays_text(
    source, settings, options, tmp_path, monkeypatch
):
    frame, choices = source()
    frame.to_csv(tmp_path / "table.csv", index=False)
    reading, cache = read(tmp_path / "table.csv"), ResultCache()
    experiment = opened(reading.table, **choices).but(**settings)
    fitted = (
        cache.fitted(experiment) if experiment.is_mistake_driven else chosen(experiment, cache, **options)
    )
    page = Report(cache, fitted, {"own_best": True}, reading).page().decode()
    body = page[page.index("<main>") :]
    assert "<img" not in body
    assert body.count("<script") == body.count("</script>") == body.count("<figure") > 0
    assert ("Standard error" in body) == (
        not settings.keys() & {"prior"} and not experiment.is_mistake_driven
    )
    (tmp_path / "repeat.py").write_text(
        html.unescape(re.search("<pre><code>(.*)</code>", body, re.DOTALL)[1])
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["repeat.py"])
    # A data frame is summed column by column, which moves the last digit.
    assert runpy.run_path("repeat.py")["run"].weights == pytest.approx(fitted.run.weights, rel=1e-10)


def test_the_choices_come_back_from_a_file_and_from_a_link_that_holds_none_of_their_words():
    frame, choices = fair()
    workspace = Workspace(opened(frame.reset_index(drop=True), **choices))
    upload = workspace.experiment.upload
    assert from_file(to_file(workspace, with_table=True)).workspace.experiment.upload == upload
    awaited = from_link(to_link(workspace)[0]).workspace.awaited
    assert awaited.choices_for(upload.table) == upload.choices
    assert "occupation" not in repr(awaited)
    assert "img" not in repr(awaited)


@pytest.mark.parametrize(("target", "is_explained"), [("PID", True), ("TVnews", False)])
def test_a_verdict_that_looks_out_of_order_says_why(target, is_explained):
    experiment = opened(sm.datasets.anes96.load_pandas().data, target, task="regression")
    lead = table.scene(ResultCache(), experiment, {"own_best": True}).headline[0].text
    assert ("really worse" in lead) == ("compared point by point" in lead) == is_explained
