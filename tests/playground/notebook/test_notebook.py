"""`show`, `figure` and `Board`, without a browser."""

import subprocess
import sys

import ipywidgets
import numpy as np
import pytest
from sklearn import datasets

import core
from core.estimators import LinearClassifier
from core.messages import InputError
from core.models import MODELS
from playground.notebook import Board, figure, show
from playground.stage.marks import Field, Points
from playground.stage.payload import pack
from playground.stage.scene import Plot, leaves
from playground.stage.still.moment import Moment

RNG = np.random.default_rng(0)
X = RNG.normal(size=(90, 5)) * [1, 10, 100, 1, 1] + 50
SCORE = X[:, 0] - 50 + (X[:, 1] - 50) / 10 + RNG.normal(size=90)
LABELS = np.array(["z", "a", "m"])


def planes_of(scene):
    return [node for node in leaves(scene.body) if isinstance(node, Plot) and node.name == "plane"]


@pytest.mark.parametrize("columns", [1, 2, 5])
@pytest.mark.parametrize("model", MODELS)
def test_any_model_on_any_number_of_features_is_shown(model, columns):
    targets = [np.exp(SCORE / 2)]
    if MODELS[model].task == "classification":
        targets = [LABELS[np.digitize(SCORE, cuts)] for cuts in ([0], [-1, 1])]
    for y in targets:
        run = core.fit(X[:, :columns], y, model=model, optimizer="adam", epochs=5, standardize=True)
        scene = show(run).scene
        assert len(scene.clock.labels) > 1
        assert scene.board.fitted_points == 90
        assert pack(scene)
        assert {trace.type for trace in figure(run).data} >= {"scatter", "bar"}


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"multiclass": "ovo", "optimizer": "newton", "prior": "gaussian"},
        {"multiclass": "ovr", "optimizer": "gd", "prior": "laplace", "before": {5: {"prior": "flat"}}},
        {"optimizer": "adam", "sample_weight": np.arange(90) % 3, "learning_rate": 1e-5},
        {"model": "perceptron", "fit_intercept": False},
    ],
)
def test_the_slice_shows_what_the_run_predicts_there(keywords):
    run = core.fit(X, LABELS[np.digitize(SCORE, [-1, 1])], standardize=True, **keywords)
    scene = show(run).scene
    (plane,) = planes_of(scene)
    across, up, scores = Moment(plane, scene, 1e9).scores(
        next(m for m in plane.marks if isinstance(m, Field))
    )
    row = X[np.flatnonzero(keywords.get("sample_weight", np.ones(90)))].mean(axis=0)
    row[[int(plane.x.title[1:]), int(plane.y.title[1:])]] = across[7], up[200]
    assert scores[:, 200, 7] == pytest.approx(run.scores([row])[0])
    assert scene.board.class_names[:3] == ["a", "m", "z"]


def test_a_run_that_diverges_or_has_thirty_classes_is_shown():
    wild = core.fit(X, SCORE, model="linear", optimizer="gd", learning_rate=1.0)
    assert "diverged" in show(wild).scene.summary
    many = core.fit(X, np.arange(90) % 30, prior="gaussian")
    assert pack(show(many).scene).count(b'"shape":') >= 30


def test_runs_side_by_side_are_named_by_what_differs_and_judged_only_on_the_same_rows():
    l1, l2 = (
        core.fit(X, SCORE > 0, prior=p, strength=0.1, standardize=p == "laplace")
        for p in ("laplace", "gaussian")
    )
    scene = show(l1, l2).scene
    assert [plane.title[:8] for plane in planes_of(scene)] == ["Laplace ", "Gaussian"]
    assert f"keeps only {np.count_nonzero(l1.weights)} of 5" in scene.summary
    scene = show(l1, core.fit(X[:40, :2], SCORE[:40] > 0), titles=["all", "few"]).scene
    assert "different rows" in scene.summary
    assert [
        len(mark.x) for plane in planes_of(scene) for mark in plane.marks if isinstance(mark, Points)
    ] == [90, 40]


@pytest.mark.parametrize(
    "given", [core.path(X, SCORE > 0), core.path(X, SCORE > 0).as_run(), LinearClassifier(), Board()]
)
def test_what_has_no_training_to_play_is_refused(given):
    with pytest.raises(InputError, match="takes a run of core"):
        show(given)


def test_a_path_and_a_cross_validation_are_drawn_at_their_own_values():
    X, y = datasets.load_diabetes(return_X_y=True, as_frame=True)
    path, folds = core.path(X, y, model="linear"), core.cross_validate(X, y, model="linear")
    first = next(figure(path).select_traces({"name": "1. bmi"}))
    assert first.y[:50] == pytest.approx(path.to_frame()["bmi"].to_numpy())
    best = next(figure(folds).select_traces({"name": "best"}))
    assert (*best.x, *best.y) == (folds.best, folds.loss.min())


def draw(board, points, revision=1):
    drawing = {"added": points, "erased": [], "cleared": False}
    edit = {"revision": revision, "step": "", "name": board._workspace.experiment.board, "value": drawing}
    board._handle_custom_msg({"edits": [edit], "revision": revision}, [])


def test_a_board_gives_back_its_points_and_follows_a_slider():
    board, slider = Board(prior="laplace", degree=3), ipywidgets.FloatLogSlider(0.01, min=-3)
    assert (board.X.shape, board.run) == ((0, 2), None)
    draw(board, [[0, 0, 0, 0], [16384, 32768, 0, 0], [49152, 32768, 1, 0], [9, 9, 1, 1]])
    assert (board.X.tolist(), board.y.tolist(), board.y_test.tolist()) == (
        [[-4, -4], [-2, 0], [2, 0]],
        [0, 0, 1],
        [1],
    )
    ipywidgets.link((slider, "value"), (board, "strength"))
    before, slider.value = board._scene, 0.2
    own = core.fit(board.expand(board.X), board.y, prior="laplace", strength=0.2, standardize=True)
    assert np.array_equal(board.run.weights, own.weights)
    assert board._scene != before
    assert board.run.summary().index[2] == "x₁²"


def test_a_bad_setting_is_refused_and_loses_nothing_and_nor_does_another_task():
    board = Board()
    draw(board, [[0, 0, 0, 0], [9000, 9000, 1, 0]])
    for name, value in ("degree", 99), ("prior", "lasso"), ("source", "upload"):
        with pytest.raises(InputError):
            setattr(board, name, value)
    board.model = "linear"
    assert (board.source, board.X.shape) == ("blank_regression", (0, 1))
    board.model = "probit"
    assert (board.degree, len(board.y)) == (1, 2)
    with pytest.raises(InputError, match="must be one of"):
        Board(alpha=1)
    with pytest.warns(UserWarning, match="no effect"):
        Board(strength=0.1)


def test_the_notebook_needs_no_streamlit_and_plotly_only_for_a_figure():
    code = (
        "import sys, core; from playground.notebook import Board, show;"
        "show(Board(source='moons'))._repr_html_();"
        "print({'streamlit', 'plotly', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
