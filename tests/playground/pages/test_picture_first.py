"""A picture goes ahead of a slow diagnosis, claims nothing meanwhile, and ends as if it had waited."""

import re

import pytest

from core.experiment import Experiment
from core.fitting import validation
from core.results import run
from core.support import progress
from playground.pages.descent.views import rate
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
