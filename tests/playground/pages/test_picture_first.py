"""A picture goes ahead of a slow diagnosis, claims nothing meanwhile, and ends as if it had waited."""

import re

import pytest

from core.experiment import Experiment
from core.fitting import validation
from core.results import run
from core.support import progress
from playground.pages.descent import page as descent
from playground.pages.descent.views import rate
from playground.pages.priors.views import geometry, path, penalty, posterior
from playground.stage.payload import pack
from playground.stage.scene import Table
from playground.state import patience
from playground.state.cache import ResultCache
from tests.playground.pages.test_claims import VIEWS, experiment_from


@pytest.fixture
def everything_is_slow(monkeypatch):
    monkeypatch.setattr(patience, "_PATIENCE_SECONDS", -1)
    monkeypatch.setattr(progress, "INTERVAL", -1)


def hurried(view, cache, *asked):
    with patience.watched(lambda _done: None, is_hurried=True):
        return view(cache, *asked)


@pytest.mark.parametrize("view", ["training", "updates", "score", "compare"])
@pytest.mark.parametrize("seed", range(12))
def test_the_first_picture_claims_nothing_and_the_second_is_whole(seed, view, everything_is_slow):
    cache, asked = ResultCache(), experiment_from(seed)
    first, whole = hurried(VIEWS[view], cache, *asked), VIEWS[view](ResultCache(), *asked)
    assert pack(VIEWS[view](cache, *asked)) == pack(whole)
    if first.waiting:
        assert [text.text for text in first.headline if text.text] == [
            "Checking the run against its optimum…"
        ]
        assert first.clock.key == whole.clock.key and first.board.fitted_points == whole.board.fitted_points
        statuses = [
            table for table in first.nodes() if isinstance(table, Table) and table.header[-1] == "Status"
        ]
        assert {row[-1] for table in statuses for row in table.rows} <= {"…"}


@pytest.mark.parametrize(
    "settings", [{}, {"source": "iris", "multiclass": "ovo"}, {"source": "wave"}, {"learning_rate": 0.001}]
)
@pytest.mark.parametrize("view", ["training", "compare"])
def test_no_optimum_is_found_for_the_first_picture(view, settings, everything_is_slow, monkeypatch):
    monkeypatch.setattr(
        run, "solve", lambda _objective, report: report.report(0) or pytest.fail("It solved.")
    )
    assert hurried(VIEWS[view], ResultCache(), Experiment().but(**settings), {}).waiting


def test_the_path_is_shown_before_its_cross_validation(everything_is_slow, monkeypatch):
    monkeypatch.setattr(validation, "mean_loss", lambda *_: pytest.fail("It finished a fold."))
    scene = hurried(VIEWS["path"], ResultCache(), Experiment(), {})
    assert scene.waiting and "Laplace keeps" in scene.summary


def test_quick_work_is_not_put_off(monkeypatch):
    monkeypatch.setattr(patience, "_PATIENCE_SECONDS", 1e9)
    assert not hurried(VIEWS["compare"], ResultCache(), Experiment(), {}).waiting


def test_a_sweep_on_some_of_the_rows_says_so_and_keeps_a_rare_class(monkeypatch):
    monkeypatch.setattr(rate, "MOST_WORK", 1)
    cache, experiment = ResultCache(), Experiment(source="imbalanced", size=5000, degree=1)
    scene = rate.scene(cache, experiment, {})
    used = scene.runs[0].fitted().prepared
    assert re.search(rf"use {len(used.train.y):,} of the 3,000 training rows", scene.summary)
    assert used.train.y.mean() == pytest.approx(cache.prepared(experiment).train.y.mean(), abs=1e-3)
    assert (used.all_features[~used.dataset.is_test] == used.train.X).all()
    assert scene.board.fitted_points == 5000


@pytest.mark.parametrize("view", ["race", "step", "laboratory"])
def test_every_view_of_descent_says_when_it_uses_a_sample(view):
    experiment = Experiment().but(source="spiral", size=20_000, classes=6, degree=8, epochs=3)
    scene = descent.SCENES[view](ResultCache(), experiment, {})
    used = len(scene.runs[0].fitted().prepared.train.y)
    assert used < 12_000 and f"use {used:,} of the 12,00" in scene.summary


@pytest.mark.parametrize("view", [path.scene, penalty.scene, posterior.scene, geometry.scene])
def test_priors_on_many_rows_begin_with_a_rough_picture_that_claims_nothing(view, everything_is_slow):
    cache, experiment = ResultCache(), Experiment().but(size=100_000, degree=3)
    first = hurried(view, cache, experiment, {})
    assert first.waiting and not first.runs
    assert [text.text[:22] for text in first.headline if text.text] == ["A rough first picture,"]
    whole = view(cache, experiment, {})
    assert set(first.clock.labels) <= set(whole.clock.labels)
    assert pack(whole) == pack(view(ResultCache(), experiment, {}))
    assert pack(hurried(view, cache, experiment, {})) == pack(whole)
