"""Marks come from the real fit, whatever a file claims."""

import json

import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from core.datasets.drawing import Drawing, Point
from core.experiment import Experiment
from core.experiment.prepared import prepare_data
from core.messages import InputError
from core.support.progress import Progress
from playground.lessons.attempt import Attempt
from playground.lessons.course import Task, all_steps, step_at
from playground.lessons.hand_in import HandIn
from playground.lessons.progress import LessonProgress
from playground.lessons.setup import LessonSetup
from playground.lessons.tasks import AIMS, aims_for, from_task_link, to_task_link
from playground.pages.learn.judging import passes, verdict_on
from playground.pages.teach.marking import Marking
from playground.state.cache import ResultCache
from playground.state.workspace import Workspace
from playground.storage.link import to_link

START = Experiment(prior="gaussian", optimizer="exact", degree=1)
DRAWING = Drawing((Point(5, 6, 1, 0), Point(70, 80, 0, 0)))


def task_link(goals=(("test_accuracy", "least", 0.9),), start=START, **parts):
    record = {"title": "Moons", "question": "", "controls": ["degree"], "draw": False, "goals": goals}
    return to_task_link(record | parts, to_link(Workspace(start))[0])


def file_of(name, attempt, token=None):
    return HandIn.of(name, LessonProgress().at_task(token or task_link()).attempted(attempt)).to_file()


def marked(*files):
    marking = Marking()
    for number, content in enumerate(files):
        marking.add(f"{number}.json", content)
    return marking, list(marking.marks(Progress()).values())


@pytest.mark.parametrize("degree", [1, 3, 5])
def test_a_goal_is_met_exactly_up_to_scikit_learns_accuracy(degree):
    prepared = prepare_data(START.but(degree=degree))
    scale = StandardScaler().fit(prepared.train.X).transform
    peer = LogisticRegression(alpha=0.01 * 120, tol=1e-10).fit(scale(prepared.train.X), prepared.train.y)
    accuracy = peer.score(scale(prepared.test.X), prepared.test.y)
    for bound, is_met in (accuracy, True), (accuracy + 0.001, False):
        task = from_task_link(task_link([("test_accuracy", "least", bound)]))
        assert passes(task, Attempt({"degree": degree}), ResultCache()) is is_met


@pytest.mark.parametrize("start", [START, START.but(source="line"), Experiment(model="perceptron")])
def test_every_goal_of_the_menu_has_a_value(start):
    goals = [(name, AIMS[name].side, AIMS[name].bound) for name in aims_for(start)]
    feedback = verdict_on(from_task_link(task_link(goals, start)), Attempt(), ResultCache()).feedback
    assert feedback.count(". Now ") == len(goals)


def test_no_goal_is_met_without_test_points_or_by_a_run_that_diverges():
    diverging = START.but(source="line", optimizer="gd", learning_rate=50.0)
    cases = [(START.but(test_share=0.0), "test_loss", "no test points"), (diverging, "degree", "diverges")]
    for start, measure, cause in cases:
        verdict = verdict_on(
            from_task_link(task_link([(measure, "most", 1e9)], start)), Attempt(), ResultCache()
        )
        assert not verdict.passed
        assert cause in verdict.feedback


@pytest.mark.parametrize(
    "parts",
    [
        {"goals": [("__import__('os')", "least", 1)]},
        {"goals": [("nonzero", "least", "1 or True")]},
        {"goals": [("test_mse", "most", 1)]},
        {"goals": []},
        {"controls": ["source"]},
        {"question": "x" * 1001},
        {"title": 3},
    ],
)
def test_a_task_that_the_form_could_not_have_made_is_refused(parts):
    with pytest.raises(InputError, match="damaged"):
        from_task_link(task_link(**parts))


def test_the_solution_of_every_lesson_task_passes_from_a_file_and_its_miss_does_not():
    def whole_course(name, kind):
        progress, cache = LessonProgress(), ResultCache()
        for step in (step for step in all_steps() if isinstance(step.exercise, Task)):
            changes = getattr(step.exercise, kind)
            drawing = LessonSetup(cache).but(step.preset).but(changes).experiment.drawing
            progress = progress.at(step).attempted(Attempt(changes, drawing))
        return HandIn.of(name, progress).to_file()

    _marking, marks = marked(whole_course("Ann", "solution"), whole_course("Bo", "miss"))
    assert len(marks) > 15
    assert all(step == [True, False] for step in marks)


def test_a_tick_earns_nothing_and_nor_does_a_change_that_the_task_forbids():
    ticked = (
        LessonProgress().at(step_at("priors", 1)).passing("priors 1", "priors 2").attempted(Attempt(answer=0))
    )
    assert marked(HandIn.of("Ann", ticked).to_file())[1] == [[False]]

    easier = Attempt({"source": "blobs", "noise": 0.0}, Drawing(erased=tuple(range(100))))
    assert passes(from_task_link(task_link()), Attempt(easier.changes), ResultCache())
    forged = json.loads(file_of("Bo", Attempt({"degree": 1})))
    forged["solutions"] = dict.fromkeys(forged["solutions"], easier.record())
    assert marked(file_of("Ann", Attempt({"degree": 5})), json.dumps(forged).encode())[1] == [[True, False]]


def test_an_easier_copy_of_a_task_gets_a_column_of_its_own_and_a_remark():
    easier = task_link([("test_accuracy", "least", 0.1)])
    marking, marks = marked(
        file_of("Ann", Attempt({"degree": 5})), file_of("Bo", Attempt({"degree": 1}), easier)
    )
    assert marks == [[True, None], [None, True]]
    assert "share a title but differ" in next(marking.remarks())


def test_identical_drawings_are_pointed_out_in_any_order_but_not_the_teachers_own_points():
    token = task_link(draw=True, start=START.but(drawing=Drawing((Point(1, 1, 0, 0),))))
    given = (Point(1, 1, 0, 0),)
    drawn = {"Ann": DRAWING.added, "Bo": DRAWING.added[::-1], "Cy": DRAWING.added[:1], "Di": (), "Ed": ()}
    marking, _marks = marked(
        *(file_of(n, Attempt({}, Drawing(given + added)), token) for n, added in drawn.items())
    )
    (remark,) = marking.remarks()
    assert remark.endswith("identical drawings of 2 points, by Ann, Bo.")


def test_bad_files_are_named_and_the_rest_are_marked():
    good = file_of("Ann", Attempt({"degree": 5}))
    record = json.loads(good)
    bad = {
        good.replace(b"\n", b"\r\n"): "repeats “0.json”",
        good[:-30]: "damaged",
        json.dumps(record | {"name": " "}).encode(): "damaged",
        json.dumps(record | {"name": "\ud800"}).encode(): "damaged",
        json.dumps(
            record | {"solutions": {"links 1": [{"degree": 99}, None, None]}}
        ).encode(): "cannot be 99",
        json.dumps(record | {"version": 2}).encode(): "newer version",
        b'{"format": "linear-playground"}': "not made with",
        b"\x89PNG\xff": "not made with",
        b"[" * 100_000: "not made with",
        b"": "not made with",
        b" " * 6_000_000: "larger than 5 MB",
    }
    marking, marks = marked(good, *bad, b"\xef\xbb\xbf" + file_of("ann", Attempt({"degree": 1})))
    assert marks == [[True, False]]
    assert [name for name, _cause in marking.refused] == [f"{n + 1}.json" for n in range(len(bad))]
    assert all(words in cause for words, (_name, cause) in zip(bad.values(), marking.refused, strict=True))
    assert "same name" in next(marking.remarks())
