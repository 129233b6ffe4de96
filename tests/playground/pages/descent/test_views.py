import io

import numpy as np
import pytest

import core
from core.data.encoding import suggest_choices
from core.data.upload import Upload
from core.datasets.drawing import Drawing
from core.experiment import Experiment
from core.support import progress
from playground.pages.descent.examples import EXAMPLES
from playground.pages.descent.views import laboratory, race, rate, step
from playground.pages.descent.views.setup import descent_setup
from playground.pages.descent.views.surface import surface
from playground.stage.marks import Dots, Line
from playground.stage.payload import pack
from playground.stage.scene import Plot
from playground.state import patience
from playground.state.cache import ResultCache
from playground.state.patience import watched
from playground.ui.charts import as_plain_text

LINE = {"source": "line", "degree": 1, "prior": "flat"}
VIEWS = {"race": race, "step": step, "rate": rate, "laboratory": laboratory}


def plots(scene):
    return [node for node in scene.nodes() if isinstance(node, Plot)]


def trails(plot):
    return {mark.colour: mark for mark in plot.marks if isinstance(mark, Line) and mark.trail}


def axes(plot):
    return plot.x.low, plot.x.high, plot.y.low, plot.y.high


def test_a_click_is_where_the_drawn_history_of_fit_begins():
    cache, experiment = ResultCache(), Experiment().but(**LINE, standardize=False)
    before = plots(race.scene(cache, experiment, {}))[0]
    left, right, bottom, top = axes(before)
    shares = [(-1 - left) / (right - left), (3 - bottom) / (top - bottom)]
    options = {"racers": ["minibatch"], before.sets: shares}
    after = plots(race.scene(cache, experiment, options))[0]
    (path,) = trails(after).values()
    assert (path.x[0], path.y[0]) == pytest.approx((-1, 3), abs=1e-3)
    assert axes(after) == axes(before)
    keywords = {"model": "linear", "optimizer": "gd", "batch_size": 16, "frames": len(path.x)}
    history = core.fit(*cache.prepared(experiment).train, start=([path.x[0]], path.y[0]), **keywords).history
    assert np.array_equal(path.x, history.weights[:, 0])
    assert np.array_equal(path.y, history.intercept)


def test_a_diverging_racer_leaves_with_a_note_and_the_rest_go_on():
    cache, options = ResultCache(), {"racers": ["batch", "momentum"]}
    calm = Experiment().but(**LINE, standardize=False, batch_size=None, learning_rate=0.05)
    scene = race.scene(cache, calm.but(learning_rate=0.1), options)
    landscape = plots(scene)[0]
    assert "Batch: The run diverged" in scene.summary and "Momentum:" not in scene.summary
    assert axes(landscape) == axes(plots(race.scene(cache, calm, options))[0])
    assert any(isinstance(mark, Dots) and mark.text == ["diverged"] for mark in landscape.marks)
    ends = sorted(path.at[-1] for path in trails(landscape).values())
    assert ends[0] < ends[1] == len(scene.clock.labels) - 1


@pytest.mark.parametrize(("measure", "together"), [("epochs", True), ("rows", True), ("updates", False)])
def test_racers_share_the_clock_of_the_chosen_measure(measure, together):
    scene = race.scene(ResultCache(), Experiment(), {"race_measure": measure})
    assert len({path.at[-1] for path in trails(plots(scene)[0]).values()}) == (1 if together else 3)


@pytest.mark.parametrize("standardize", [False, True])
def test_being_low_in_a_ravine_is_not_called_arriving(standardize):
    experiment = Experiment().but(source="penguin_sizes", degree=1, standardize=standardize)
    assert ("far from the star" in race.scene(ResultCache(), experiment, {}).summary) != standardize


def test_plain_descent_steps_along_the_batch_arrow_and_the_rings_are_its_rows():
    cache, experiment = (
        ResultCache(),
        Experiment().but(**LINE, optimizer="gd", batch_size=4, standardize=False),
    )
    landscape, data = plots(step.scene(cache, experiment, {}))
    (path,) = trails(landscape).values()
    arrow, rings = (
        next(m for m in p.marks if getattr(m, "label", "") == "this batch") for p in (landscape, data)
    )
    for k in range(1, len(path.x)):
        residuals = rings.y[k] - path.x[k - 1] * rings.x[k] - path.y[k - 1]
        downhill = np.arctan2(residuals.mean(), (residuals * rings.x[k]).mean())
        assert np.arctan2(np.diff(arrow.y[k]), np.diff(arrow.x[k])) == pytest.approx(downhill)
        assert np.arctan2(path.y[k] - path.y[k - 1], path.x[k] - path.x[k - 1]) == pytest.approx(downhill)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.label)
def test_each_example_shows_what_it_names(example):
    cache, experiment, view = (
        ResultCache(),
        Experiment().but(**example.settings),
        example.options["descent_view"],
    )
    landscape = descent_setup(cache, experiment, example.options).landscape
    assert landscape.is_slice == (experiment.degree > 1)
    if "crease" in example.label:
        assert np.count_nonzero(landscape.anchor) == 1
    if view == "surface":
        assert np.allclose(surface(cache, experiment, example.options).figure.data[0].z, landscape.heights)
    else:
        scene = VIEWS[view].scene(cache, experiment, example.options)
        assert scene.summary.count("diverged") == ("diverges" in example.label)
        assert len(plots(scene)) > 1


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"source": "blank"}, "no training points"),
        ({"model": "perceptron"}, "no valley"),
        ({"source": "blobs", "noise": 0.1, "degree": 1, "prior": "flat"}, "no best fit"),
    ],
)
def test_a_view_says_what_is_missing(view, changes, said):
    scene = VIEWS[view].scene(ResultCache(), Experiment().but(**changes), {})
    assert said in str([getattr(node, "text", "") for node in scene.nodes()]) + scene.summary
    stars = [mark for plot in plots(scene) for mark in plot.marks if getattr(mark, "shape", "") == "star"]
    assert not any(len(star.x) or star.opacity for star in stars)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "changes",
    [
        {"source": "penguins", "degree": 1},
        {"source": "counts", "model": "poisson", "degree": 1, "learning_rate": 0.5, "optimizer": "gd"},
        {**LINE, "model": "absolute", "epochs": 1, "test_share": 0.0},
        {"source": "three_points", "strength": 100.0, "optimizer": "newton"},
    ],
)
def test_unusual_fits_and_damaged_options_still_give_a_scene(view, changes):
    options = {"descent_start": [2, "x"], "descent_axes": [0, 999], "racers": [{}, "exact", "adam", "adam"]}
    scene = VIEWS[view].scene(ResultCache(), Experiment().but(**changes), options)
    assert scene.summary and len(plots(scene)) > 1
    assert b"nan" not in pack(scene).partition(b'"revision"')[0]


def test_the_start_keeps_its_place_on_the_map_when_the_data_is_edited():
    cache, options = ResultCache(), {"descent_start": [0.3, 0.9]}
    for experiment in (Experiment(), Experiment().but(drawing=Drawing(erased=tuple(range(60))))):
        descent = descent_setup(cache, experiment, options)
        first = race.entries_of(descent, options)[0].racer.path[0]
        assert descent.landscape.shares_of(first) == pytest.approx([0.3, 0.9])


def test_a_wide_table_is_a_slice_whose_names_stay_text():
    X = np.random.default_rng(0).normal(size=(80, 5))
    rows = np.column_stack([X, X @ [5, 0, 0, 3, 0.1]]).round(3)
    text = "\n".join(["<b>a</b>,b,c,d,e,y", *(",".join(map(str, row)) for row in rows)])
    table = core.read_table(io.BytesIO(text.encode()))
    upload = Upload.of(table, suggest_choices(table))
    cache, experiment = ResultCache(), Experiment().but(source="upload", upload=upload)
    landscape, *planes, _ = plots(race.scene(cache, experiment, {}))
    assert landscape.x.title == "weight of <b>a</b> (standardised)"
    assert [plane.action for plane in planes] == [""] * 3
    shown = surface(cache, experiment, {})
    assert "2 of 6 parameters" in shown.note
    assert "&lt;b&gt;a" in as_plain_text(shown.figure.to_dict())["layout"]["scene"]["xaxis"]["title"]["text"]


def test_the_verdict_names_the_size_that_took_least_time():
    cache, experiment = ResultCache(), Experiment()
    sweep = laboratory.sweep_of(cache, experiment, {})
    size = sweep.sizes[np.nanargmin(sweep.epochs_to(0.01) * sweep.seconds)]
    assert laboratory.scene(cache, experiment, {}).summary.startswith(f"Batch size {size} did best here")
    assert laboratory.sweep_of(cache, experiment.but(batch_size=4), {"sweep_goal": 0.1}) is sweep


def test_the_verdict_owns_up_when_its_winner_only_passes_through():
    noisy = Experiment().but(**LINE, optimizer="gd", learning_rate=1.0)
    cache = ResultCache()
    sweep = laboratory.sweep_of(cache, noisy, {})
    sweep.seconds[:] = 1.0  # so that no timing decides the winner
    assert "does not stay there" in laboratory.scene(cache, noisy, {}).summary
    assert "does not stay there" not in laboratory.scene(cache, noisy.but(schedule="cosine"), {}).summary


def test_a_sweep_reports_progress_and_can_be_abandoned(monkeypatch):
    monkeypatch.setattr(progress, "INTERVAL", 0)
    monkeypatch.setattr(patience, "_QUIET_SECONDS", -1)
    monkeypatch.setattr(patience, "_BETWEEN_REPORTS", -1)
    cache, experiment, reports = ResultCache(), Experiment().but(epochs=5), []
    descent_setup(cache, experiment, {})

    def leave_halfway(done):
        reports.append(done)
        if done > 0.5:
            raise KeyboardInterrupt

    with watched(leave_halfway), pytest.raises(KeyboardInterrupt):
        laboratory.scene(cache, experiment, {})
    assert np.diff(reports).min() > -1e-12 and 0.5 < reports[-1] < 0.6
    assert np.isfinite(laboratory.sweep_of(cache, experiment, {}).left).all()
