"""Looking never changes the work, and what replaces it can be taken back."""

import json

import pytest

from core.datasets.drawing import Drawing, Point
from core.experiment import UPLOAD, Experiment
from playground.lessons.course import step_at
from playground.lessons.progress import Progress
from playground.session import Visit
from playground.session.edits import edits_after
from playground.session.offers import Offer
from playground.settings import changes_for
from playground.state.workspace import Work
from playground.storage.link import from_link, to_kept
from playground.ui.examples import Example
from tests.awkward import awkward_experiment

ONE, TWO = Drawing((Point(1, 2, 0, 0),)), Drawing((Point(3, 4, 1, 0),), (5,))


def chosen(work, name, value):
    """As the sidebar does it, with a reload afterwards unless that would lose a table."""
    work = work.changed(**changes_for(work.experiment, name, value))
    return work if work.experiment.upload else from_link(to_kept(work)).work


@pytest.mark.parametrize(
    "experiment",
    [
        Experiment(source="blank", model="probit", drawing=ONE),
        Experiment(source="penguins", columns=(2, 3), drawing=ONE),
        awkward_experiment().but(columns=(4, 1), model="perceptron"),
    ],
    ids=["blank", "penguins", "table"],
)
def test_the_other_task_and_another_data_set_are_only_looked_at(experiment):
    regressing = chosen(chosen(Work(experiment), "task", "regression"), "model", "absolute")
    regressing = chosen(regressing, "source", "line")
    back = chosen(regressing, "task", "classification")
    assert back.experiment == experiment
    assert chosen(back, "task", "regression").experiment == regressing.experiment
    assert chosen(chosen(back, "source", "iris"), "source", experiment.source).experiment == experiment


@pytest.mark.parametrize(
    "seen", [{"source": UPLOAD, "model": "linear"}, {"source": "xor"}, {"source": 3}, []]
)
def test_a_task_whose_record_is_of_no_use_opens_as_usual(seen):
    work = Work(private={"last_seen": {"regression": seen}})
    assert chosen(work, "task", "regression").experiment.source == "wave"


def test_an_example_brings_back_a_cleared_data_set_and_undo_spares_what_was_drawn_since():
    cleared = Drawing(ONE.added, (), True)
    visit = Visit(Work(Experiment(prior="gaussian", drawing=cleared)))
    for example in (Example("first", {"degree": 2}), Example("second", {"source": "xor"})):
        visit.replace_work(example.opened_in(visit.work), "example", is_ready_made=True)
    assert visit.work.all_drawings() == {}
    visit.change(drawing=TWO)
    visit.offer = Offer.from_record(json.loads(json.dumps(visit.offer.record())))
    visit.accept_offer()
    assert (visit.experiment, visit.work.shelf) == (
        Experiment(prior="gaussian", drawing=cleared),
        {"xor": TWO},
    )
    assert visit.offer is None


def test_nothing_is_offered_where_nothing_is_discarded():
    visit = Visit(Work(Experiment(drawing=ONE)))
    visit.replace_work(Example("", {"degree": 2}).opened_in(visit.work), "example", is_ready_made=True)
    assert (visit.offer, visit.experiment.drawing) == (None, ONE)


def test_edits_reach_their_own_sheet_in_any_order_and_only_once():
    def edit(revision, name, value, step=""):
        return {"revision": revision, "step": step, "name": name, "value": value}

    drawn, step = json.loads(json.dumps(vars(TWO))), step_at("curves", 2)
    records = [
        edit(6, "strength", 0.5),
        edit(5, "strength", 0.2),
        edit(2, "moons", drawn),
        edit(3, "xor", drawn),
        edit(4, step.key, drawn, step.key),
        edit(7, "threshold", 30),
        edit(8, "strength", -1),
        edit(9, "epochs", 5),
    ]
    work, lessons = Work(Experiment(drawing=ONE)), {}
    for one in edits_after(2, records):
        work, lessons = one.applied_to(work, lessons)
    assert work == Work(Experiment(strength=0.5, drawing=ONE), {"threshold": 30}, {"xor": TWO})
    assert Progress(lessons).at(step).attempt.drawing == TWO
