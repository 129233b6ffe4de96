"""Tasks, hand-ins and sequences that were stored once open for good. The samples never change."""

import json
from pathlib import Path

import pytest

from core.experiment import Experiment
from core.messages import InputError
from core.support.progress import Progress
from playground.edits import edits_after
from playground.lessons.tasks import from_task_link
from playground.pages.teach.marking import Marking
from playground.pages.teach.slides import still_slides
from playground.state.workspace import Workspace
from playground.storage.link import from_link, to_link
from playground.storage.sequence import from_sequence_file, scenes_in, to_sequence_file

SAMPLES = Path(__file__).parents[2] / "storage" / "samples"


def test_a_link_that_uses_the_dictionary():
    experiment = from_link((SAMPLES / "link-2-short.txt").read_text().strip()).workspace.experiment
    assert (experiment.source, experiment.degree, experiment.size, experiment.strength) == (
        "spiral",
        8,
        200,
        0.002,
    )
    assert len(to_link(Workspace(experiment))[0]) < 80


def test_a_task():
    task = from_task_link((SAMPLES / "task-1.txt").read_text().strip())
    assert (task.title, task.exercise.ask) == ("稀疏 moons", "Few weights,\nplease.")
    assert (task.controls, task.draw, task.start.source) == (("prior", "strength"), True, "moons")
    assert task.exercise.goals == [("test_accuracy", "least", 0.85), ("nonzero", "most", 4)]


def test_a_hand_in():
    marking = Marking()
    marking.add("sample", (SAMPLES / "hand-in-1.json").read_bytes())
    assert marking.files[0][1].name == "A student"
    assert list(marking.marks(Progress()).values()) == [[True], [True], [False]]


def test_a_sequence():
    scenes = from_sequence_file((SAMPLES / "sequence-1.json").read_bytes())
    assert from_sequence_file(to_sequence_file(scenes)) == scenes
    slides = still_slides(scenes)
    assert [(one.slide.title, one.slide.plots) for one in slides] == [("Circles", (0, 3)), ("The corner", ())]
    assert len(slides[0].board.drawing.added) == 1
    assert "diamond" in slides[1].summary


@pytest.mark.parametrize("damage", [{"page": "teach"}, {"plots": ["0"]}, {"link": "2.x"}, {"title": None}])
def test_a_damaged_scene_refuses_its_file(damage):
    record = json.loads((SAMPLES / "sequence-1.json").read_bytes())
    record["scenes"][1] |= damage
    with pytest.raises(InputError, match="damaged"):
        from_sequence_file(json.dumps(record).encode())


def test_a_scene_that_arrives_twice_is_collected_once_as_it_first_was():
    value = {"title": "One", "page": "compare", "plots": [1]}
    (edit,) = edits_after(0, [{"revision": 1, "step": "", "name": "scene 5", "value": value}])
    _workspace, entries = edit.applied_to(Workspace(Experiment(degree=2)), {})
    _workspace, entries = edit.applied_to(Workspace(Experiment(degree=3)), entries)
    assert [scene.workspace.experiment.degree for scene in scenes_in(entries).values()] == [2]
