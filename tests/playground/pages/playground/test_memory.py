"""Changes of course, the previous run and pins, from a visitor's action to what is drawn and stored."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core.datasets.drawing import Drawing, Point
from core.experiment import Experiment
from core.experiment.recipe import MOST_CHANGES
from playground.pages.playground.examples import EXAMPLES, WAYS_IN
from playground.pages.playground.views import training
from playground.settings import changes_for
from playground.sharing.exports.script import core_script
from playground.stage.scene import Button, Plot
from playground.state.workspace import Workspace
from playground.storage.file import from_file, to_file
from playground.storage.link import from_link, to_link
from tests.playground.pages.judge import NUMBER, Judged, reads_as
from tests.playground.pages.playground.test_own_model import pressed, shown, words
from tests.playground.sharing.exports.test_scripts import results_of

FLAT = Workspace(Experiment(prior="flat"))


def run_of(workspace):
    return shown(training, workspace).runs[0].fitted().run


def changed_at(workspace, epoch, **changes):
    return workspace.noting(paused=epoch).changed_mid_run(**changes)


def chips(workspace):
    nodes = shown(training, workspace).nodes()
    return [node.label for node in nodes if isinstance(node, Button) and node.style == "chip"]


def test_l1_switched_on_at_epoch_50_keeps_the_past_and_kills_weights():
    before, scene = run_of(FLAT).history, shown(training, changed_at(FLAT, 49.5, prior="laplace"))
    after = scene.runs[0].fitted().run.history
    past = np.count_nonzero(before.epoch < 50)
    assert_array_equal(after.weights[:past], before.weights[:past])
    assert np.count_nonzero(after.weights[after.epoch == 50]) == 27
    assert np.count_nonzero(after.weights[-1]) < 9
    assert "From epoch 50: Laplace (L1), λ = 0.01, in place of Flat (no prior)." in words(scene)
    loss = next(node for node in scene.nodes() if isinstance(node, Plot) and node.name == "loss")
    assert [mark.x.tolist() for mark in loss.marks if getattr(mark, "text", None)] == [[50]]


def test_a_change_starts_afresh_unless_the_run_is_paused_and_can_go_on():
    changed = changed_at(FLAT, 50, prior="laplace")
    for afresh in (
        changed_at(changed, 0, batch_size=4),
        changed_at(changed, 80, degree=2),
        changed_at(changed, 80, optimizer="exact"),
        changed_at(changed, 80, epochs=20),
        changed.noting(paused=80).changed(batch_size=4),
    ):
        assert afresh.recipe.earlier == ()
    assert changed_at(changed, 50, prior="flat").recipe == FLAT.recipe


def test_a_change_replaces_those_that_came_later_and_there_is_a_limit():
    workspace = FLAT
    for count in range(1, MOST_CHANGES + 1):
        workspace = changed_at(workspace, 10 * count, batch_size=count)
    assert [epoch for epoch, _own in changed_at(workspace, 25, batch_size=64).recipe.earlier] == [10, 20, 25]
    assert "a change starts afresh" in words(shown(training, workspace.noting(paused=150)))
    assert changed_at(workspace, 150, batch_size=64).recipe.earlier == ()


@pytest.mark.parametrize(
    "settings",
    [{}, {"source": "wave", "hold": "scale"}, {"source": "iris", "degree": 1, "multiclass": "ovo"}],
)
def test_links_files_and_scripts_repeat_a_changed_run_exactly(settings):
    workspace = Workspace(FLAT.experiment.but(**settings))
    workspace = changed_at(workspace, 20, prior="laplace")
    workspace = changed_at(workspace, 60, optimizer="momentum", batch_size=None, learning_rate=0.05)
    fitted = shown(training, workspace).runs[0].fitted()
    assert len(fitted.run.phases) == 3
    for opened in (from_link(to_link(workspace)[0]).workspace, from_file(to_file(workspace)).workspace):
        assert_array_equal(run_of(opened).history.weights, fitted.run.history.weights)
    assert_allclose(
        results_of(core_script([("", fitted)]))["weights"], fitted.run.weights, rtol=1e-9, atol=1e-12
    )


def test_the_previous_run_stays_behind_until_the_rows_change():
    workspace = FLAT.changed(batch_size=1)
    scene = shown(training, workspace)
    assert chips(workspace) == ["Before: Batch of 16"]
    assert scene.clock.key != shown(training, FLAT).clock.key
    assert chips(workspace.changed(noise=0.1)) == []
    assert chips(workspace.with_drawings({"moons": Drawing((Point(9, 9, 0, 0),))})) == []
    assert chips(pressed(workspace, scene, "Before: Batch of 16")) == []
    assert chips(from_link(to_link(workspace)[0]).workspace) == []


def test_three_runs_can_be_pinned_and_they_follow_the_rows():
    workspace = FLAT
    for size in (1, 4, None):
        workspace = pressed(workspace, shown(training, workspace), "Pin").changed(batch_size=size)
    assert chips(workspace) == ["Batch of 16", "Batch of 1", "Batch of 4"]
    scene = shown(training, workspace)
    assert not scene.actions[0].is_enabled
    assert chips(pressed(workspace, scene, "Batch of 1")) == ["Batch of 16", "Batch of 4"]
    moved = from_link(to_link(workspace.changed(source="circles"))[0]).workspace
    assert {run.fitted().experiment.source for run in shown(training, moved).runs} == {"circles"}
    assert chips(moved) == chips(workspace)


@pytest.mark.parametrize("pins", [[None], [{}], [{"settings": {"epochs": 10**9}, "earlier": []}], [[1]], "a"])
def test_a_damaged_pin_or_course_is_passed_over(pins):
    assert chips(FLAT.choosing(pins=pins, earlier=["moons", pins])) == []


@pytest.mark.parametrize(
    "changes",
    [
        {"batch_size": 1},
        {"batch_size": None},
        {"learning_rate": 0.001},
        {"optimizer": "gd"},
        {"prior": "gaussian"},
        {"strength": 0.1},
        {"model": "hinge"},
    ],
)
def test_the_sentence_on_what_differs_is_true(changes):
    scene = shown(training, Workspace(Experiment(degree=2, epochs=20)).changed(**changes))
    runs = [Judged(run.fitted()) for run in scene.runs]
    figures = {
        "Updates": lambda run: run.again().run.updates_total,
        "Epochs to get 90% of the way to the optimum": lambda run: run.arrival(0.1)[0],
        "Training loss": lambda run: run.measure("loss", run.train),
        "Nonzero weights": lambda run: run.kept,
        "Training points that end wrong": lambda run: np.count_nonzero(
            run.predictions(run.train) != run.train.y
        ),
    }
    said = re.findall(
        rf"\. ([^.:]+): (?:{NUMBER}|never) against (?:{NUMBER}|never)(?=\.)", scene.headline[1].text
    )
    assert said
    for name, *texts in said:
        for text, run in zip(texts, runs, strict=True):
            assert reads_as(text, figures[name](run)) if text else figures[name](run) == np.inf


def test_the_automatic_rate_in_use_is_in_sight():
    scene = shown(training, changed_at(FLAT, 50, learning_rate=0.0123))
    loss = next(node for node in scene.nodes() if isinstance(node, Plot) and node.name == "loss")
    assert reads_as(loss.aside.text[0].removeprefix("automatic rate "), run_of(FLAT).settings.learning_rate)
    assert loss.aside.text[-1] == "rate 0.0123"


def test_regress_opens_where_outliers_drag_least_squares_off_the_robust_line():
    scene = shown(training, Workspace().changed(**changes_for(Experiment(), "task", "regression")))
    squares, absolute = (Judged(run.fitted()) for run in scene.runs)
    assert (squares.model, absolute.model) == ("linear", "absolute")
    medians = [np.median(np.abs(run.predictions(run.train) - run.train.y)) for run in (squares, absolute)]
    said = re.search(rf"Median error on the training points: {NUMBER} against {NUMBER}", words(scene))
    assert all(map(reads_as, said.groups(), medians, strict=True)) and medians[0] > 2 * medians[1]


def test_the_way_in_for_batch_size_makes_its_point_and_no_example_leaves_its_pins_behind():
    workspace = WAYS_IN[2].opened_in(Workspace())
    scene = shown(training, workspace)
    single, sixteen, whole = (Judged(run.fitted()).arrival(0.1)[0] for run in scene.runs)
    assert 100 * single < 10 * sixteen < whole < np.inf
    assert scene.headline[2].text == ""
    assert all(chips(example.opened_in(workspace)) == [] for example in EXAMPLES)
