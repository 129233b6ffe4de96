"""Every step's words are true of its preset, and its exercise can be both failed and passed."""

import pkgutil
import re

import pytest

from core.datasets.drawing import Drawing, Point
from playground.lessons.attempt import Attempt
from playground.lessons.course import Prediction, Task, all_steps, lessons
from playground.lessons.setup import LessonSetup
from playground.pages.learn.hands_on import SLIDERS
from playground.pages.learn.judging import QUOTED, Judge, verdict_on
from playground.pages.learn.views.pictures import PICTURES, SceneContents
from playground.settings import SETTINGS
from playground.stage.payload import pack
from playground.state.cache import ResultCache
from playground.text.language import use_language
from scripts.catalogues import read

DRAWN = {"points", "erased", "cleared"}
TITLES = {
    "own_model": ["Your model", "Weights", "Objective J"],
    "fit": ["Fitted curve"],
    "planes": ["Linear regression", "Absolute-error regression"],
    "weights": ["Fitted curve", "Standardised weights"],
    "update": ["The objective", "Fitted curve"],
    "rates": ["The objective", "J − J*", "After 60 updates"],
    "race": ["The objective", "J − J*"],
    "batch": ["The objective", "The batch in the data"],
    "batch_costs": [
        "Time per epoch",
        "Updates per epoch",
        "Memory for one batch",
        "Gradient noise (lines: theory)",
    ],
    "batch_gains": [
        "Time per epoch",
        "Memory for one batch",
        "Angle to full gradient",
        "Oscillation of J",
        "Test accuracy",
        "Epochs to get 99% down",
    ],
    "perceptron_updates": ["Decision boundary", "Mistakes so far"],
    "perceptron": ["Decision boundary", "Mistakes so far"],
    "squash": ["The finished model, at this threshold", "From score to class"],
    "threshold": ["The finished model, at this threshold", "From score to class"],
    "training": ["Decision boundary", "Loss, with no penalty", "Standardised weights"],
    "squared_sigmoid": ["Log loss", "Squared error", "Loss of one row with y = 1", "Training accuracy"],
    "link": ["Fitted curve", "The link, at the end of the run"],
    "planes_and_weights": [
        "Logistic regression",
        "Standardised weights",
        "Probit regression",
        "Standardised weights",
    ],
    "penalties": ["Laplace (L1)", "Gaussian (L2)", "Its negative logarithm", "Its negative logarithm"],
    "geometry": ["Laplace (L1)", "Gaussian (L2)"],
    "mode": ["Likelihood", "× Laplace (L1) prior", "= Posterior"],
    "posterior": ["Likelihood", "× Laplace (L1) prior", "= Posterior"],
    "subgradient": ["Gradient step", "weight of ε₈", "L1 step", "weight of ε₈"],
}


def for_steps(wanted=lambda step: True):
    return pytest.mark.parametrize("step", list(filter(wanted, all_steps())), ids=lambda step: step.key)


@pytest.fixture(scope="module")
def cache():
    return ResultCache()


def verdict(step, cache, attempt):
    return verdict_on(step, attempt.within(step), cache)


def scene_of(step, cache, attempt):
    setup = attempt.setup(cache, step)
    return PICTURES[attempt.picture_name(step)].scene(cache, setup.experiment, setup.options)


def as_a_student(step, cache, changes):
    """The attempt that makes these changes, which must be within the student's reach."""
    scene = scene_of(step, cache, Attempt())
    reach = set(step.controls) | (DRAWN if step.draw else set())
    if any(plot.action == "pick" for plot in SceneContents(scene).plots):
        reach.add("descent_start")
    if any(plot.has_handles for plot in SceneContents(scene).plots):
        reach.add("own_model")
    if scene.clock and scene.clock.position is not None:
        ticks = [label.split()[-1] for label in scene.clock.labels]
        assert "strength" not in changes or f"{changes['strength']:g}" in ticks
        reach |= {"threshold", "strength"}
    assert changes
    assert set(changes) <= reach
    setup = LessonSetup(cache).but(step.preset)
    assert all(changes[name] in stops_of(name, setup) for name in set(step.controls) & set(changes))
    settings = {name: value for name, value in changes.items() if name not in DRAWN}
    return Attempt(settings, setup.but(changes).experiment.drawing)


def stops_of(control, setup):
    if control == "part":
        return [[-1, 0], [0, 1]]
    if control in SLIDERS:
        return SLIDERS[control][1]
    return SETTINGS[control].choices_for(setup.experiment) or [False, True]


def test_there_are_ten_lessons_of_three_to_five_steps():
    assert len(lessons()) == 10
    assert all(3 <= len(lesson.steps) <= 5 for lesson in lessons().values())


def test_the_nine_slips_are_pointed_out_where_they_belong():
    counts = {name: sum(len(step.slips) for step in lesson.steps) for name, lesson in lessons().items()}
    expected = {"least-squares": 1, "batch-size": 1, "log-loss": 3, "links": 1, "priors": 3}
    assert {name: count for name, count in counts.items() if count} == expected


@for_steps()
def test_its_claims_hold(step, cache):
    preset, exercise = LessonSetup(cache).but(step.preset), step.exercise
    outcome = preset.but(exercise.solution if isinstance(exercise, Task) else exercise.then)
    for setup, claims in ((preset, step.claims), (outcome, exercise.shows)):
        assert claims
        # A bare measure would pass whenever it is not zero.
        assert all(re.search("[<>]|[=!]=", claim) for claim in claims)
        assert [claim for claim in claims if not Judge(step, setup).value(claim)] == []


@for_steps(lambda step: isinstance(step.exercise, Task))
def test_its_task_is_open_on_arrival_and_can_be_failed_and_passed(step, cache):
    task = step.exercise
    attempts = [Attempt(), as_a_student(step, cache, task.miss), as_a_student(step, cache, task.solution)]
    verdicts = [verdict(step, cache, attempt) for attempt in attempts]
    assert [one.passed for one in verdicts] == [False, False, True]
    assert QUOTED.search(task.done)
    assert not re.search(r"\[\[|–", verdicts[0].feedback + verdicts[2].feedback)


@for_steps(lambda step: getattr(step.exercise, "hints", ()))
def test_each_way_of_going_wrong_gets_its_own_hint(step, cache):
    for hint in step.exercise.hints:
        attempt = as_a_student(step, cache, hint.after) if hint.after else Attempt()
        words = Judge(step, attempt.setup(cache, step)).quote(hint.say, step.exercise.check)
        assert verdict(step, cache, attempt) == (False, words)


def test_a_quoted_number_is_never_rounded_onto_its_bound(cache):
    step = all_steps()[0]
    judge = Judge(step, LessonSetup(cache).but(step.preset))
    assert judge.quote("[[0.50004]]") == "0.5"
    assert judge.quote("[[0.50004]]", ["0.50004 < 0.5"]) == "0.50004"
    assert judge.quote("[[1]] points of [[2]] rows") == "1 point of 2 rows"


@for_steps(lambda step: isinstance(step.exercise, Prediction))
def test_its_prediction_has_one_right_answer_among_several(step, cache):
    assert verdict(step, cache, Attempt()) is None
    verdicts = [verdict(step, cache, Attempt(answer=index)) for index in range(len(step.exercise.choices))]
    assert len(verdicts) > 1
    assert sum(one.passed for one in verdicts) == 1
    assert QUOTED.search(step.exercise.because)
    assert not re.search(r"\[\[|–", verdicts[0].feedback)


@for_steps()
def test_it_has_a_picture_and_a_verdict_whatever_the_student_does(step, cache):
    answer = 0 if isinstance(step.exercise, Prediction) else None
    for attempt in (Attempt(), Attempt(answer=answer)):
        assert scene_of(step, cache, attempt).summary
        assert attempt.setup(cache, step).fitted.run.status != "diverged"
    setup = Attempt(answer=answer).setup(cache, step)
    changes = [{name: stops_of(name, setup)[end]} for name in step.controls for end in (0, -1)]
    attempts = [Attempt(change, answer=answer) for change in changes]
    if step.draw:
        one, new_class = Point(100, 100, 0, 0), Point(40_000, 9, 5, 0)
        drawings = [Drawing((), (), True), Drawing((one,), (), True), Drawing((one, new_class))]
        drawings.append(Drawing((one, one._replace(pen=1), one._replace(is_test=1)), (), True))
        attempts += [Attempt(drawing=drawing, answer=answer) for drawing in drawings]
    for attempt in attempts:
        assert pack(scene_of(step, cache, attempt), "")
        assert re.fullmatch("[^–]+", verdict(step, cache, attempt).feedback), "no number is missing"


def test_each_picture_is_used_and_picks_the_plots_that_the_words_are_about(cache):
    titles = {}
    for step in all_steps():
        for attempt in [Attempt(), *[Attempt(answer=0)] * isinstance(step.exercise, Prediction)]:
            name = attempt.picture_name(step)
            if name not in titles:
                titles[name] = [plot.title for plot in SceneContents(scene_of(step, cache, attempt)).plots]
    assert titles == TITLES
    assert titles.keys() == PICTURES.keys()


def test_chinese_quotes_the_same_numbers_and_formulas():
    def formulas(text):
        return {formula for formula in text.split("$")[1::2] if re.search("[=^_]", formula)}

    for entry in read("zh", "lessons"):
        if entry.id:
            assert sorted(QUOTED.findall(entry.string)) == sorted(QUOTED.findall(entry.id))
            assert formulas(entry.string) == formulas(entry.id)
            assert entry.string.count("**") == entry.id.count("**")
            assert entry.string.count("$") % 2 == 0


def test_feedback_is_given_in_the_students_language(cache):
    use_language("zh")
    try:
        feedback = verdict(lessons()["perceptron"].steps[0], cache, Attempt(answer=0)).feedback
    finally:
        use_language("en")
    assert feedback.startswith("一共 7 次")


def test_the_function_named_under_a_formula_exists():
    assert [step.key for step in all_steps() if not step.code] == ["curves 4"]  # Its formula is a division.
    assert all(pkgutil.resolve_name(name) for step in all_steps() for name in step.code)
