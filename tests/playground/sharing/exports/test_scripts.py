import ast
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.data.columns import TableChoices
from core.data.upload import Upload
from core.datasets.drawing import Drawing, Point
from core.experiment import UPLOAD, Experiment
from core.messages import InputError
from core.models import MODELS
from core.priors import PRIORS
from playground.pages.compare.views import compare
from playground.pages.descent.views import race
from playground.pages.priors.views import path, selection
from playground.sharing.exports import tables
from playground.sharing.exports.peers import peer_script
from playground.sharing.exports.script import core_script
from playground.stage.marks import Bars
from playground.state.cache import ResultCache
from tests.awkward import AWKWARD, awkward_experiment, awkward_table

SOURCES = {"linear": "wave", "absolute": "line_with_outliers", "log_linear": "growth", "poisson": "counts"}
DRAWN = Drawing((Point(100, 60000, 1, 0), Point(30000, 20000, 0, 1)), (3, 5))
CASES = {
    f"{model} {prior}": {
        "source": SOURCES.get(model, "overlapping"),
        "model": model,
        "prior": prior,
        "degree": 2,
        "noise_columns": 2,
        "strength": 0.03,
    }
    for model in MODELS
    for prior in PRIORS
    if model != "perceptron"
}
CASES |= {
    f"{strategy} {model} {prior}": {
        "source": "overlapping",
        "classes": 3,
        "degree": 1,
        "model": model,
        "multiclass": strategy,
        "prior": prior,
    }
    for strategy, model in [
        ("softmax", "logistic"),
        ("ovr", "logistic"),
        ("ovo", "logistic"),
        ("ovr", "least_squares_classifier"),
        ("ovo", "probit"),
    ]
    for prior in PRIORS
}
CASES |= {
    "opening scene": {},
    "drawn": {"drawing": DRAWN, "degree": 3, "prior": "gaussian"},
    "held by scale": {"source": "wave", "hold": "scale", "scale": 0.2, "degree": 3},
    "one feature": {"source": "line", "degree": 1},
    "own units": {"source": "penguins", "degree": 2, "prior": "gaussian"},
    "no weight left": {"source": "imbalanced", "degree": 1, "strength": 1.0},
    "own units, not standardised": {"source": "penguins", "degree": 1, "standardize": False},
    "no intercept": {"degree": 2, "fit_intercept": False},
    "softmax without intercept": {"source": "iris", "degree": 1, "fit_intercept": False, "prior": "gaussian"},
    "not standardised": {"degree": 2, "standardize": False, "prior": "elastic_net", "l1_ratio": 0.2},
    "from a start": {"degree": 1, "start": ((1.0, -2.0), 0.5), "epochs": 2, "learning_rate": 0.01},
}
NARROW = Upload.of(awkward_table(), TableChoices(AWKWARD[2], AWKWARD[:1], "classification", "drop"))
CASES |= {
    f"{strategy} of one feature": {"source": UPLOAD, "upload": NARROW, "degree": 1, "multiclass": strategy}
    for strategy in ("softmax", "ovr")
}
WITHOUT_PEER = {
    "absolute elastic_net": CASES["absolute elastic_net"],
    **{name: CASES[name] for name in ("hinge flat", "hinge laplace", "hinge elastic_net")},
    "perceptron": {"model": "perceptron"},
    "separable": {"source": "three_points", "prior": "flat", "degree": 1},
}


def fitted_of(settings):
    return ResultCache().fitted(Experiment().but(**settings))


def results_of(script):
    names = {"__name__": "__main__"}
    exec(compile(script, "script.py", "exec"), names)
    return names


@pytest.mark.parametrize("name", CASES | WITHOUT_PEER)
def test_the_core_script_repeats_the_run(name):
    fitted = fitted_of((CASES | WITHOUT_PEER)[name])
    found = results_of(core_script([("", fitted)]))
    assert_allclose(found["weights"], fitted.run.weights, rtol=1e-9, atol=1e-12)
    assert_allclose(found["intercept"], fitted.run.intercept, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize("name", [name for name in CASES if name not in WITHOUT_PEER])
def test_the_peer_script_finds_the_optimum(name):
    fitted = fitted_of(CASES[name])
    script = peer_script([("", fitted)])
    found, optimum, scale = results_of(script), fitted.optimum, fitted.run.scaling.scale
    assert "core" not in script.replace("score", "")
    assert np.shape(found["weights"]) == optimum.weights.shape
    assert_allclose(found["weights"] * scale, optimum.weights * scale, atol=1e-4)
    assert_allclose(found["intercept"], optimum.intercept, atol=1e-4, rtol=1e-4)


def test_where_the_optimum_is_not_unique_the_peer_finds_an_equal_one():
    fitted = fitted_of({"source": "overlapping", "classes": 4, "degree": 1})
    scale = fitted.run.scaling.scale
    found, ours = results_of(peer_script([("", fitted)]))["weights"] * scale, fitted.optimum.weights * scale
    assert_allclose(found - found[0], ours - ours[0], atol=1e-4)
    assert np.abs(found).sum() == pytest.approx(np.abs(ours).sum(), abs=1e-4)


@pytest.mark.parametrize("name", WITHOUT_PEER)
def test_a_model_without_a_peer_says_why(name):
    with pytest.raises(InputError, match=r"Neither|no optimum"):
        peer_script([("", fitted_of(WITHOUT_PEER[name]))])


@pytest.mark.parametrize("write", [core_script, peer_script])
def test_names_and_labels_stay_text(write):
    fitted = ResultCache().fitted(awkward_experiment().but(prior="gaussian"))
    script = write([("", fitted)])
    found = results_of(script)
    assert found["FEATURES"] == list(fitted.prepared.features.names)
    assert set(found["CLASSES"]) == set(AWKWARD[:3])
    called = {
        node.func.id for node in ast.walk(ast.parse(script)) if isinstance(getattr(node, "func", 0), ast.Name)
    }
    assert "exit" not in called


def bars_in(node):
    for child in getattr(node, "children", ()):
        yield from bars_in(child)
    for mark in getattr(node, "marks", ()):
        if isinstance(mark, Bars):
            yield mark.values


PAGES = {
    "compare": (compare.scene, {"own_best": True}),
    "compare by degree": (compare.scene, {"vary": "degree"}),
    "race": (race.scene, {"descent_start": [0.2, 0.15], "racers": ["batch", "adam", "momentum"]}),
    "path": (path.scene, {}),
    "selection": (selection.scene, {}),
}


@pytest.mark.parametrize("page", PAGES)
def test_a_script_of_several_runs_gives_the_numbers_of_each_panel(page):
    view, options = PAGES[page]
    scene = view(ResultCache(), Experiment(degree=2, strength=0.1), options)
    runs = [(name, fitted()) for name, fitted in scene.runs]
    results = results_of(core_script(runs))["results"]
    assert len(results) == len(runs) > 1
    for name, fitted in runs:
        assert_allclose(results[name][0], fitted.run.weights, rtol=1e-9, atol=1e-12)
    frame = -1 if scene.clock.position is None else scene.clock.position
    scaled = [results[name][0] * fitted.run.scaling.scale for name, fitted in runs]
    drawn = [np.ravel(bars[frame]) for bars in bars_in(scene.body)]
    assert len(drawn) == (0 if page in ("race", "path") else len(runs))
    for bars, weights in zip(drawn, scaled, strict=False):
        assert_allclose(bars[: len(weights)], weights, atol=1e-6)
    table = tables.stacked([(name, tables.weights(fitted)) for name, fitted in runs])
    assert list(dict.fromkeys(table[0][1])) == list(results)


@pytest.mark.parametrize("page", ["path", "selection"])
def test_a_peer_script_of_several_runs_finds_each_optimum(page):
    view, options = PAGES[page]
    runs = [
        (name, fitted())
        for name, fitted in view(ResultCache(), Experiment(degree=2, strength=0.1), options).runs
    ]
    results = results_of(peer_script(runs[:3]))["results"]
    for name, fitted in runs[:3]:
        assert_allclose(results[name][0], fitted.run.weights, atol=1e-4)


def test_a_saved_script_prints_the_weights(tmp_path):
    fitted = fitted_of({"source": "line", "degree": 1})
    (saved := tmp_path / "run.py").write_text(core_script([("", fitted)]), encoding="utf-8")
    root = Path(__file__).parents[4]
    printed = subprocess.check_output([sys.executable, saved], text=True, env={"PYTHONPATH": str(root)})
    values = [float(line.split()[0]) for line in printed.splitlines()[-2:]]
    assert_allclose(values, [*fitted.run.weights, fitted.run.intercept], rtol=1e-9)
