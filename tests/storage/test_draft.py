from dataclasses import replace

import pytest

from core.data.drawing import Drawing, Point
from core.experiment import UPLOAD, Experiment
from playground.pages.data.draft import Draft, TableFile
from playground.storage.link import from_link, to_kept
from playground.work import Work

ROWS = "".join(f"{n};{n % 7},5;{n * n % 11};{'ab'[n % 2]};{n % 5 * 1.5:g}\n" for n in range(1, 41)).replace(
    ".", ","
)
FILE = TableFile("mine.csv", f"id;u;v;kind;price\n{ROWS}".encode())


def given(file, work=None, draft=None):
    draft = (draft or Draft()).followed_by(file)
    return draft, draft.settle(work or Work())


def test_a_file_becomes_the_experiment_with_settings_that_suit_it():
    draft, work = given(FILE)
    experiment = work.experiment
    assert (experiment.source, experiment.model, experiment.degree) == (UPLOAD, "linear", 1)
    assert experiment.upload.choices.features == ("u", "v", "kind")
    draft.choose_target("kind")
    experiment = draft.settle(work).experiment
    assert (experiment.model, experiment.upload.choices.features) == ("logistic", ("u", "v", "price"))


def test_a_step_that_fails_says_why_and_changes_nothing():
    draft, work = given(FILE)
    broken, after = given(TableFile("broken.csv", 'a,b\n1,"2\n'), work, draft)
    assert (after, broken.replaces) == (work, draft)
    assert "never closed" in broken.problem
    draft.choose(features=[])
    assert draft.settle(work) == work
    assert draft.problem == "Pick at least one feature."


def test_a_correction_answers_a_refusal():
    draft, work = given(TableFile("pasted", "a;b\n1,234;1,000\n2,345;2,500\n3,456;7,125\n"))
    assert "decimal" in draft.problem
    draft.correct(decimal=",")
    assert draft.settle(work).experiment.upload.table.a.tolist() == [1.234, 2.345, 3.456]


@pytest.mark.parametrize(
    ("features", "changes"),
    [(["u", "v"], {"drawing": Drawing((Point(1, 2, 0, 0),))}), (["id", "u", "v"], {"columns": (2, 0)})],
)
def test_after_a_reload_the_same_file_brings_everything_back(features, changes):
    draft, work = given(FILE)
    draft.correct(encoding="Windows-1252")
    work = draft.settle(work)
    draft.choose_target("kind")
    draft.choose(features=features, missing="fill")
    work = draft.settle(work)
    work = work.moved_to(work.experiment.but(epochs=5, model="probit", test_share=0.5, **changes))
    reloaded = from_link(to_kept(work)).work
    assert reloaded.experiment.upload is None
    again, back = given(FILE, reloaded)
    assert back.experiment == work.experiment
    assert again.corrections == {"encoding": "Windows-1252"}


@pytest.mark.parametrize(
    "damage", [{"choices": [99, [], "regression", "drop"]}, {"corrections": {"a": 1}}, {"plane": "x"}]
)
def test_damaged_memories_are_passed_over(damage):
    _, work = given(FILE)
    private = {"table": work.private["table"] | damage, "other": 1, **damage}
    _, back = given(FILE, replace(work, experiment=Experiment(), private=private))
    assert back.private["other"] == 1
    assert back.experiment.upload == work.experiment.upload
