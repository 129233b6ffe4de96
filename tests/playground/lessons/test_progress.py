"""What a student has done survives the browser, stays small, and never touches their own work."""

import json
from dataclasses import replace

import pytest

from core.datasets.drawing import Drawing, Point
from core.experiment import Experiment
from playground.lessons.attempt import Attempt
from playground.lessons.course import all_steps, step_at
from playground.lessons.progress import LessonProgress
from playground.lessons.setup import LessonSetup
from playground.pages.learn.judging import Judge
from playground.pages.learn.lending import joined, with_experiment
from playground.state.cache import ResultCache
from playground.state.workspace import Workspace
from playground.storage.link import from_link, to_kept

DRAWING = Drawing((Point(5, 6, 1, 0),), (2,))
STEP = step_at("curves", 2)


def through_the_browser(progress):
    return LessonProgress(json.loads(json.dumps(progress.entries)))


def test_progress_comes_back_from_the_browser():
    attempt = Attempt({"degree": 4}, DRAWING, 1)
    progress = through_the_browser(LessonProgress().at(STEP).passing("links 1").attempted(attempt))
    assert (progress.step, progress.passed, progress.attempt) == (STEP, {"links 1"}, attempt)


def test_every_step_keeps_its_attempt():
    progress = LessonProgress()
    for step in all_steps():
        progress = progress.at(step).attempted(Attempt(drawing=DRAWING))
    for step in all_steps():
        assert through_the_browser(progress).at(step).attempt.drawing == (DRAWING if step.draw else None)


@pytest.mark.parametrize(
    "attempt",
    [
        [{"degree": 99}, None, 0],
        [{"model": "poisson"}, None, None],
        [{"source": "upload"}, None, None],
        [{}, "2.damaged", 0],
        [{}, None, 3],
        "nonsense",
    ],
)
def test_a_damaged_attempt_is_dropped_and_the_steps_passed_stay(attempt):
    progress = LessonProgress({f"attempt {STEP.key}": attempt}).at(STEP).passing("links 1", "gone 1")
    assert (progress.attempt, progress.passed) == (Attempt(), {"links 1"})


def test_joining_drawings_loses_nothing_and_doubles_nothing():
    lesson = Drawing((Point(7, 8, 0, 0),), (), True)
    both = joined(DRAWING, lesson)
    assert both == Drawing((*DRAWING.added, *lesson.added), (2,))
    assert joined(both, lesson) == both


def test_a_lessons_drawing_gives_way_to_the_next_until_the_visitor_changes_it():
    def opened(drawing, workspace):
        return from_link(
            to_kept(with_experiment(workspace, Experiment(source="blobs", drawing=drawing)))
        ).workspace

    workspace = opened(DRAWING, Workspace(Experiment(drawing=DRAWING)))
    assert opened(Drawing(), workspace).all_drawings() == {"moons": DRAWING}
    assert opened(Drawing(), workspace.moved_to(Experiment(source="xor"))).all_drawings() == {
        "moons": DRAWING
    }
    changed = replace(DRAWING, erased=())
    workspace = workspace.moved_to(workspace.experiment.but(drawing=changed))
    assert opened(Drawing(), workspace).all_drawings() == {"moons": DRAWING, "blobs": changed}


def test_conditions_compare_measures_and_can_do_nothing_else():
    judge = Judge(STEP, LessonSetup(ResultCache()).but(STEP.preset).but({"degree": 2}))
    assert judge.value("abs(line.degree - start.degree) * 2 + -degree / 4") == 3.5
    assert judge.value("1 < degree <= 2")
    assert not judge.value("1 < degree < 2")
    assert judge.quote("[[features]], [[1 / 3]]") == "5, 0.333"
    with pytest.raises(ValueError, match="cannot say"):
        judge.value("print(degree)")
