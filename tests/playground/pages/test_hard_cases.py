"""Cases in which a careless sentence, number or control would mislead."""

import re

import numpy as np
import pytest
from statsmodels.datasets import randhie

from core.data.columns import TableChoices
from core.data.upload import Upload
from core.experiment import UPLOAD, Experiment
from playground.pages.compare.examples import EXAMPLES as COMPARE_EXAMPLES
from playground.pages.compare.views import compare
from playground.pages.compare.views.panels import variants_of
from playground.pages.data.views import table
from playground.pages.descent.views import race, rate
from playground.pages.playground.views import training
from playground.pages.priors.views import geometry
from playground.stage.scene import Table, Text
from playground.state.cache import ResultCache
from playground.state.workspace import Workspace
from playground.text.language import _
from playground.text.wording import number, percent, rounded
from tests.playground.pages.judge import NUMBER
from tests.playground.pages.test_scenes import warnings_in

PLAIN = {"degree": 1, "prior": "flat"}


def value_of(text):
    return float(text.replace("−", "-").replace(",", ""))


def test_rounding_never_changes_a_claim():
    assert [percent(250 / 251), percent(1.0), percent(1e-4)] == ["99.6%", "100%", "0.01%"]
    assert [number(0.998, 2), number(1.00002), number(233_836.2)] == ["0.998", "1.00002", "233,836"]
    assert [number(4.85e-12, beside=30), number(0.0, beside=30)] == ["≈0", "0"]
    assert [rounded(233_836.2, 4), rounded(1.0000123456, 5), rounded(-0.123456, 4)] == [
        233_836,
        1.00001,
        -0.1235,
    ]
    assert number(44.44, apart_from=[44.41]) == "44.44"
    assert [_("{epochs:,} epochs", epochs=count) for count in (1, 2)] == ["1 epoch", "2 epochs"]


def test_a_rare_class_gives_no_winner_and_a_model_that_never_predicts_it_says_so():
    frame = randhie.load_pandas().data
    inputs = tuple(name for name in frame if name != "hlthp")
    upload = Upload.of(frame, TableChoices("hlthp", inputs, "classification", "drop"))
    scene = table.scene(
        ResultCache(), Experiment().but(source=UPLOAD, upload=upload, degree=1, epochs=20), {}
    )
    assert "best for" not in scene.summary
    assert re.search(r"Laplace \(L1\).*never predicts 1", warnings_in(scene))


def test_overfitting_is_named_where_the_test_points_show_it():
    example = next(example for example in COMPARE_EXAMPLES if "Overfitting" in example.label)
    for seed in range(5):
        scene = compare.scene(
            ResultCache(), Experiment().but(**example.settings, data_seed=seed), example.options
        )
        assert scene.summary.startswith("Flat (no prior) overfits")


def test_racers_that_arrive_together_tie():
    # On a round bowl, one step at the automatic rate is Newton's step.
    experiment = Experiment().but(**PLAIN, source="line")
    for racers in (["batch", "newton"], ["newton", "batch"]):
        assert "(a tie)" in race.scene(ResultCache(), experiment, {"racers": racers}).summary


def perceptron_lines(experiment, first):
    scene = training.updates_scene(ResultCache(), experiment, {"first_update": first})
    formula = next(node for node in scene.nodes() if isinstance(node, Text) and node.style == "formula")
    return scene, formula.text


def test_choosing_the_perceptron_leads_to_plain_features_and_leaving_it_leads_back():
    chosen = Workspace().changed(model="perceptron")
    assert (chosen.experiment.degree, chosen.experiment.standardize) == (1, False)
    assert chosen.changed(model="logistic").experiment == Experiment()


@pytest.mark.parametrize("first", [1, 61, 2500])
def test_any_update_of_the_perceptron_can_be_checked_by_hand(first):
    experiment = Workspace().changed(model="perceptron").experiment.but(shuffle=False)
    X, y = ResultCache().prepared(experiment).train
    w, weights = np.zeros(3), []
    while len(weights) < first + 60:
        for x, sign in zip(np.column_stack([X, np.ones(len(y))]), 2 * y - 1, strict=True):
            if sign * (w @ x) <= 0:
                weights.append(w := w + sign * x)
    _scene, texts = perceptron_lines(experiment, first)
    updates = [text.split("\n") for text in texts if text.startswith("A mistake")][-60:]
    assert len(updates) == 60
    for (verdict, score, change, _intercept), after in zip(updates, weights[first - 1 :], strict=False):
        w1, x1, w2, x2, b, z = map(value_of, re.findall(NUMBER, score))
        assert w1 * x1 + w2 * x2 + b == pytest.approx(z, rel=0.011)
        assert value_of(re.findall(NUMBER, verdict)[0]) * z <= 0
        assert list(map(value_of, re.findall(NUMBER, change)[-2:])) == pytest.approx(after[:2], rel=0.006)


def test_with_many_features_every_term_is_written_and_they_give_the_sign():
    scene, texts = perceptron_lines(Experiment(model="perceptron"), 200)
    before, x, *_rest = next(node for node in scene.nodes() if isinstance(node, Table)).rows
    assert len(before) == 1 + 28
    assert sum(text.startswith("A mistake") for text in texts) == 60
    for frame, text in list(enumerate(texts))[-60:]:
        z = sum(value_of(w[frame]) * value_of(v[frame]) for w, v in zip(before[1:], x[1:], strict=True))
        assert z == pytest.approx(value_of(re.findall(NUMBER, text)[1]), rel=0.011)


def test_a_control_is_free_if_any_panel_uses_it():
    variants = variants_of(ResultCache(), Experiment(model="perceptron"), {"vary": "model"})
    for control in ("prior", "method", "batch_size"):
        assert {bool(variant.why_unused(control)) for variant in variants} == {False, True}


@pytest.mark.parametrize("source", ["moons", "blobs", "overlapping"])
def test_the_dial_stops_at_a_corner_wherever_the_text_promises_one(source):
    scene = geometry.scene(ResultCache(), Experiment().but(source=source, degree=1), {})
    lead = next(node.text for node in scene.nodes() if isinstance(node, Text) and node.style == "lead")
    assert "finds a corner" in lead[0]
    assert any("at a corner" in sentence for sentence in lead)


def test_the_limit_of_the_rate_is_only_a_guarantee_with_l1():
    experiment = Experiment(model="least_squares_classifier", strength=0.2)
    assert "only a guarantee" in rate.scene(ResultCache(), experiment, {}).summary


def test_where_no_rate_works_none_is_called_best():
    experiment = Experiment().but(source="counts", model="poisson", standardize=False)
    summary = rate.scene(ResultCache(), experiment, {}).summary
    assert summary.startswith("No rate works") and "Standardise" in summary
