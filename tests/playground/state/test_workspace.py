"""Looking never changes the work, and what replaces it can be taken back."""

import json
from dataclasses import replace

import pytest

from core.datasets.drawing import Drawing, Point
from core.experiment import UPLOAD, Experiment
from playground.edits import edits_after
from playground.lessons.course import step_at
from playground.lessons.progress import LessonProgress
from playground.session import Session
from playground.session.offers import Offer
from playground.settings import changes_for
from playground.state.workspace import Workspace
from playground.storage.link import from_link, to_kept
from playground.ui.examples import Example
from tests.awkward import awkward_experiment

ONE, TWO = Drawing((Point(1, 2, 0, 0),)), Drawing((Point(3, 4, 1, 0),), (5,))


def chosen(workspace, name, value):
    """As the sidebar does it, with a reload afterwards unless that would lose a table."""
    workspace = workspace.changed(**changes_for(workspace.experiment, name, value))
    return workspace if workspace.experiment.upload else from_link(to_kept(workspace)).workspace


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
    regressing = chosen(chosen(Workspace(experiment), "task", "regression"), "model", "absolute")
    regressing = chosen(regressing, "source", "line")
    back = chosen(regressing, "task", "classification")
    assert back.experiment == experiment
    assert chosen(back, "task", "regression").experiment == regressing.experiment
    assert chosen(chosen(back, "source", "iris"), "source", experiment.source).experiment == experiment


@pytest.mark.parametrize(
    "seen", [{"source": UPLOAD, "model": "linear"}, {"source": "xor"}, {"source": 3}, []]
)
def test_a_task_whose_record_is_of_no_use_opens_as_usual(seen):
    workspace = Workspace(private={"last_seen": {"regression": seen}})
    assert chosen(workspace, "task", "regression").experiment.source == "wave"


def test_an_example_brings_back_a_cleared_data_set_and_undo_spares_what_was_drawn_since():
    cleared = Drawing(ONE.added, (), True)
    session = Session(Workspace(Experiment(prior="gaussian", drawing=cleared)))
    for example in (Example("first", {"degree": 2}), Example("second", {"source": "xor"})):
        session.replace_workspace(example.opened_in(session.workspace), "example", is_ready_made=True)
    assert session.workspace.all_drawings() == {}
    session.change(drawing=TWO)
    session.offer = Offer.from_record(json.loads(json.dumps(session.offer.record())))
    session.accept_offer()
    assert (session.experiment, session.workspace.shelf) == (
        Experiment(prior="gaussian", drawing=cleared),
        {"xor": TWO},
    )
    assert session.offer is None


def test_nothing_is_offered_where_nothing_is_discarded():
    session = Session(Workspace(Experiment(drawing=ONE)))
    session.replace_workspace(
        Example("", {"degree": 2}).opened_in(session.workspace), "example", is_ready_made=True
    )
    assert (session.offer, session.experiment.drawing) == (None, ONE)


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
    workspace, lessons = Workspace(Experiment(drawing=ONE)), {}
    for one in edits_after(2, records):
        workspace, lessons = one.applied_to(workspace, lessons)
    expected = Workspace(Experiment(strength=0.5, drawing=ONE), {"threshold": 30}, {"xor": TWO})
    assert replace(workspace, private={}) == expected
    assert LessonProgress(lessons).at(step).attempt.drawing == TWO
