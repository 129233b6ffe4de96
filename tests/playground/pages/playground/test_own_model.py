"""The visitor's own model: what it is said to cost, and what is said to pull on it."""

import json
import re
from types import SimpleNamespace

import numpy as np
import pytest

from core.datasets.drawing import Drawing
from core.experiment import Experiment
from core.studies.own_model import parameters_of, pulls_on, with_parameters
from playground.edits import edits_after
from playground.pages.playground.views import own_model, training
from playground.stage.marks import Dots
from playground.stage.payload import pack
from playground.stage.scene import Button, Plot, Readout, Text
from playground.state.cache import ResultCache
from playground.state.workspace import Workspace
from tests.playground.pages.judge import NUMBER, Judged, reads_as
from tests.playground.pages.test_claims import experiment_from


def pressed(workspace, scene, label):
    """The workspace after a press on a button of the stage, which sends each of its values as an edit."""
    (button,) = (node for node in scene.nodes() if isinstance(node, Button) and node.label == label)
    assert button.is_enabled
    records = [
        {"revision": 1, "step": "", "name": name, "value": value} for name, value in button.sets.items()
    ]
    edits = edits_after(0, json.loads(json.dumps(records)))
    assert len(edits) == len(records)
    for edit in edits:
        workspace, _lessons = edit.applied_to(workspace, {})
    return workspace


def shown(view, workspace):
    return view.scene(ResultCache(), workspace.experiment, {**workspace.options, **workspace.private})


def words(scene):
    return " ".join(
        node.text for node in scene.nodes() if isinstance(node, Text) and isinstance(node.text, str)
    )


def holding(experiment, parameters, **options):
    return Workspace(experiment, {"holding": True, "own_model": [experiment.board, parameters], **options})


def judged_at(fitted, row):
    """A judge of these weights and this intercept, which never went through `core`."""
    run = SimpleNamespace(
        weights=row[:-1], intercept=row[-1], settings=fitted.run.settings, strategy=None, parts=()
    )
    return Judged(fitted, run)


@pytest.mark.parametrize("seed", range(40))
def test_its_figures_are_those_of_the_weights_that_were_set(seed):
    experiment, _options = experiment_from(seed)
    if experiment.is_mistake_driven or (experiment.source, experiment.model in ("poisson", "log_linear")) in [
        (source, True) for source in ("line", "wave", "line_with_outliers")
    ]:
        experiment = experiment.but(model="linear" if experiment.task == "regression" else "logistic")
    fitted, rng = ResultCache().fitted(experiment), np.random.default_rng(seed)
    spread = fitted.prepared.train.X.std(axis=0)
    row = np.append(rng.normal(size=len(spread)) / spread / len(spread), rng.normal())
    chosen = int(rng.integers(len(spread)))
    scene, judge = (
        shown(own_model, holding(experiment, [row.tolist()], own_weight=chosen)),
        judged_at(fitted, row),
    )

    tiles = {node.name: node.value.text for node in scene.nodes() if isinstance(node, Readout)}
    loss, objective = judge.measure("loss", judge.train), judge.objective(row[:-1], row[-1])
    assert reads_as(tiles["Training loss"], loss) and reads_as(tiles["Penalty"], objective - loss)
    ours, theirs = re.findall(
        rf": loss {NUMBER}(?:, J = {NUMBER})?(?:, {NUMBER} mistakes?)?\.", scene.summary
    )
    assert reads_as(ours[0], loss) and reads_as(ours[1] or ours[0], objective)
    if fitted.optimum:
        assert reads_as(theirs[1] or theirs[0], Judged(fitted).lowest)
    if experiment.task == "classification":
        wrong = np.count_nonzero(judge.predictions(judge.train) != judge.train.y)
        plane = next(node for node in scene.nodes() if isinstance(node, Plot))
        (rings,) = (mark for mark in plane.marks if isinstance(mark, Dots) and mark.label == "mistake")
        assert int(tiles["Mistakes"]) == int(ours[2]) == len(rings.x) == wrong

    # A bar moves one standardised weight, and holds the score at the mean of the rows.
    step = np.zeros_like(row)
    step[chosen] = 1e-6 / spread[chosen]
    step[-1] = -step[chosen] * judge.train.X[:, chosen].mean()
    ahead, behind = (judged_at(fitted, row + sign * step) for sign in (1, -1))
    data = (behind.measure("loss", judge.train) - ahead.measure("loss", judge.train)) / 2e-6
    both = (
        judge.objective(*np.split(row - step, [-1])) - judge.objective(*np.split(row + step, [-1]))
    ) / 2e-6
    way, size = re.search(rf"The data pull w\(.+\) (up|down) by {NUMBER}", words(scene)).groups()
    assert way == ("up" if data > 0 else "down") and reads_as(size, abs(data))
    prior = re.search(rf"towards zero by {NUMBER}", words(scene))
    assert reads_as(prior[1], abs(both - data)) if prior else experiment.prior == "flat"


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"prior": "elastic_net"},
        *({"source": "iris", "degree": 2, "multiclass": name} for name in ("softmax", "ovr", "ovo")),
    ],
)
def test_at_the_optimum_the_two_pulls_cancel_and_l1_holds_each_zero(settings):
    fitted = ResultCache().fitted(Experiment().but(optimizer="exact", **settings))
    pulls = pulls_on(with_parameters(fitted, parameters_of(fitted)))
    assert pulls.data + pulls.prior == pytest.approx(0, abs=1e-6)
    assert np.abs(pulls.data).max() > 1e-3
    assert ((pulls.grip > 0) == (parameters_of(fitted) == 0)).all()


def test_a_weight_at_zero_stays_there_only_if_the_fit_has_it_there():
    experiment = Experiment(degree=2, strength=0.05)
    best = ResultCache().fitted(experiment).optimum
    held, kept = np.flatnonzero(best.weights == 0)[0], np.abs(best.weights).argmax()
    row = np.append(best.weights, best.intercept)
    assert "up to 0.05, so it stays at zero" in words(
        shown(own_model, holding(experiment, [row.tolist()], own_weight=int(held)))
    )
    row[kept] = 0
    assert "more than the 0.05" in words(
        shown(own_model, holding(experiment, [row.tolist()], own_weight=int(kept)))
    )


def test_a_hidden_fit_leaves_no_trace_until_it_is_revealed():
    workspace = Workspace(Experiment().but(source="line", degree=1, prior="flat"), {"holding": True})
    workspace = pressed(workspace, shown(own_model, workspace), "Guess first")
    hidden = shown(own_model, workspace)
    assert b"Best fit: " not in pack(hidden) and hidden.runs == []
    assert hidden.hand.parameters.values[0, 0] == 0
    revealed = shown(own_model, pressed(workspace, hidden, "Reveal the fit"))
    assert revealed.summary.startswith(hidden.summary) and "Best fit: loss" in revealed.summary


@pytest.mark.parametrize(
    "settings",
    [
        *({"optimizer": name} for name in ("gd", "momentum", "rmsprop", "adam", "exact")),
        {"model": "perceptron"},
        {"source": "wave", "standardize": False},
        *({"source": "iris", "multiclass": name} for name in ("softmax", "ovr", "ovo")),
    ],
)
def test_train_from_here_starts_at_the_model(settings):
    experiment = Experiment(degree=2, epochs=5).but(**settings)
    shape = parameters_of(ResultCache().fitted(experiment)).shape
    parameters = np.random.default_rng(0).normal(size=shape).round(3)
    if settings.get("multiclass") == "softmax":  # Its intercepts are reported with a sum of zero.
        parameters[:, -1] -= parameters[:, -1].mean()
    workspace = holding(experiment, parameters.tolist())
    workspace = pressed(workspace, shown(own_model, workspace), "Train from here")
    scene = shown(training, workspace)
    assert "holding" not in workspace.options
    assert parameters_of(scene.runs[0].fitted(), 0) == pytest.approx(parameters)
    afresh = shown(training, pressed(workspace, scene, "Starts at your model"))
    assert not parameters_of(afresh.runs[0].fitted(), 0)[:, :-1].any()


@pytest.mark.parametrize("stored", [[[1.0]], "text", [[1, 2, None]], [[1e200, 0, 0]], [[1, 2], [3]], {}])
def test_a_stored_model_that_does_not_suit_is_passed_over(stored):
    experiment = Experiment(degree=1)
    plain = shown(own_model, Workspace(experiment))
    assert shown(own_model, holding(experiment, stored)).summary == plain.summary


@pytest.mark.parametrize("source", ["moons", "counts", "hours"])
def test_an_absurd_model_still_has_a_picture(source):
    experiment = Experiment(degree=1).but(source=source, **{"model": "poisson"} if source == "counts" else {})
    shape = parameters_of(ResultCache().fitted(experiment)).shape
    scene = shown(own_model, holding(experiment, np.full(shape, 1e14).tolist()))
    assert pack(scene) and "nan" not in words(scene)


def test_even_odds_are_where_the_sentence_says():
    scene = shown(training, Workspace(Experiment().but(source="hours", degree=1, prior="flat", noise=0.5)))
    found = re.search(rf"“pass” has even odds where .+ is {NUMBER}, .+ by {NUMBER}\.", scene.summary)
    run = scene.runs[0].fitted().run
    hours = np.linspace(0, 10, 100_001)
    fail, success = run.predict_proba(hours[:, None]).T
    assert reads_as(found[1], hours[np.abs(success - fail).argmin()])
    assert reads_as(found[2], (success / fail)[60_000] / (success / fail)[50_000])


def test_the_way_back_outlasts_the_points():
    workspace = Workspace(Experiment(drawing=Drawing(cleared=True)), {"holding": True})
    assert pressed(workspace, shown(own_model, workspace), "Your model").options == {}


@pytest.mark.parametrize("settings", [{"source": "hours"}, {"source": "counts", "model": "poisson"}])
def test_a_steep_curve_cannot_run_below_zero_beyond_its_table(settings):
    scene = shown(own_model, Workspace(Experiment(degree=1).but(**settings)))
    plane = next(node for node in scene.nodes() if isinstance(node, Plot))
    tables = [mark.inverse.values for mark in plane.marks if hasattr(mark, "inverse")]
    assert tables and all(table[0] == table[1] >= 0 for table in tables)
