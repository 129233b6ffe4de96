import io
from pathlib import Path

import pandas as pd
import pytest

from core.datasets.drawing import Drawing, Point
from core.experiment import UPLOAD
from core.experiment.prepared import prepare_data
from playground.session.draft import Draft, TableFile
from playground.state.workspace import Workspace
from playground.storage.file import from_file, merged, to_file
from playground.storage.link import from_link, to_kept, to_link

ROWS = "".join(f"{n};{n % 7},5;{n * n % 11};{'ab'[n % 2]};{n % 5 * 1.5:g}\n" for n in range(1, 41)).replace(
    ".", ","
)
FILE = TableFile("mine.csv", f"id;u;v;kind;price\n{ROWS}".encode())
GAPS = TableFile("gaps.csv", b"u,v,kind\n1,2,a\n9,,b\n2,1,\n3,4,a\n4,3,b\n5,5,b\n2.5,1.5,a\n")
SAMPLES = Path(__file__).parents[1] / "storage" / "samples"
STORED = {
    "tab": lambda workspace: from_link(to_kept(workspace)).workspace,
    "link": lambda workspace: from_link(to_link(workspace)[0]).workspace,
    "file": lambda workspace: from_file(to_file(workspace)).workspace,
}


def given(file, workspace=None, draft=None):
    draft = (draft or Draft()).followed_by(file)
    return draft, draft.settle(workspace or Workspace())


def test_a_file_becomes_the_experiment_with_settings_that_suit_it():
    draft, workspace = given(FILE)
    experiment = workspace.experiment
    assert (experiment.source, experiment.model, experiment.degree) == (UPLOAD, "linear", 1)
    assert experiment.upload.choices.features == ("u", "v", "kind")
    draft.choose_target("kind")
    experiment = draft.settle(workspace).experiment
    assert (experiment.model, experiment.upload.choices.features) == ("logistic", ("u", "v", "price"))


def test_a_step_that_fails_says_why_and_changes_nothing():
    draft, workspace = given(FILE)
    broken, after = given(TableFile("broken.csv", 'a,b\n1,"2\n'), workspace, draft)
    assert (after, broken.replaces) == (workspace, draft)
    assert "never closed" in broken.problem
    draft.choose(features=[])
    assert draft.settle(workspace) == workspace
    assert draft.problem == "Pick at least one feature."


def test_a_correction_answers_a_refusal():
    draft, workspace = given(TableFile("pasted", "a;b\n1,234;1,000\n2,345;2,500\n3,456;7,125\n"))
    assert "decimal" in draft.problem
    draft.correct(decimal=",")
    assert draft.settle(workspace).experiment.upload.table.a.tolist() == [1.234, 2.345, 3.456]


@pytest.mark.parametrize(
    ("features", "changes"),
    [(["u", "v"], {"drawing": Drawing((Point(1, 2, 0, 0),))}), (["id", "u", "v"], {"columns": (2, 0)})],
)
@pytest.mark.parametrize("stored", STORED.values(), ids=STORED)
def test_the_same_table_brings_everything_back(stored, features, changes):
    draft, workspace = given(FILE)
    draft.correct(encoding="Windows-1252")
    workspace = draft.settle(workspace)
    draft.choose_target("kind")
    draft.choose(features=features, missing="fill")
    workspace = draft.settle(workspace).changed(
        epochs=5, model="probit", optimizer="exact", test_share=0.0, **changes
    )
    reopened = stored(stored(workspace))
    assert reopened.experiment.upload is None
    again, back = given(FILE, reopened)
    assert (back.experiment, back.awaited) == (workspace.experiment, None)
    assert again.corrections == {"encoding": "Windows-1252"}


def test_another_table_gets_neither_the_corrections_nor_the_choices_of_the_awaited_one():
    draft, workspace = given(TableFile("a.csv", "a;b;c\n1,234;1,000;x\n2,345;2,500;y\n3,456;7,125;x\n"))
    draft.correct(decimal=",")
    reopened = STORED["link"](draft.settle(workspace).changed(optimizer="momentum"))
    again, back = given(TableFile("b.csv", "a;b;c\n1.5;1;2\n2.5;4;3\n3.5;7;9\n"), reopened)
    assert (again.corrections, back.experiment.optimizer) == ({}, "exact")
    assert back.experiment.upload.table.a.tolist() == [1.5, 2.5, 3.5]


def test_a_workbook_comes_back_on_its_sheet_whose_name_is_not_stored():
    content = io.BytesIO()
    with pd.ExcelWriter(content) as book:
        for name, slope in {"first": 1, "secret": 2}.items():
            pd.DataFrame({"a": [1.5, 2, 4], "b": [slope, 3.5, 7]}).to_excel(
                book, sheet_name=name, index=False
            )
    file = TableFile("book.xlsx", content.getvalue())
    draft, workspace = given(file)
    draft.correct(sheet="secret")
    workspace = draft.settle(workspace)
    assert b"secret" not in to_file(workspace)
    again, back = given(file, STORED["file"](workspace))
    assert (again.corrections, back.experiment) == ({"sheet": "secret"}, workspace.experiment)


def test_a_first_format_file_without_its_table_keeps_its_settings_and_its_drawing():
    saved = from_file((SAMPLES / "without-table-1.json").read_bytes()).workspace
    whole = from_file((SAMPLES / "drawn-table-1.json").read_bytes()).workspace
    draft, workspace = given(GAPS, saved)
    draft.choose(missing="drop")
    assert draft.settle(workspace).experiment == whole.experiment


def test_first_format_points_keep_their_class_when_the_other_class_is_made_positive():
    def drawn(**changes):
        draft, workspace = given(GAPS, from_file((SAMPLES / "without-table-1.json").read_bytes()).workspace)
        draft.choose(missing="drop", **changes)
        experiment = draft.settle(workspace).experiment
        names = experiment.upload.encoded(0.0, 0).class_names
        return [names[point.pen] for point in experiment.drawing.added]

    assert drawn(positive="a") == drawn() != []


def test_first_format_points_find_a_table_whose_codes_were_numbers_then():
    coded = TableFile("coded.csv", b"id,u,v,kind\n001,1,2,a\n,2,1,b\n003,3,4,a\n004,4,3,b\n")
    # The second name is the one that release 0.1.0 gives to this table's plane.
    content = (
        (SAMPLES / "without-table-1.json")
        .read_bytes()
        .replace(b"upload 7485f5ba97b11bf2", b"upload 25471fc860c2686b")
    )
    experiment = given(coded, from_file(content).workspace)[1].experiment
    assert experiment.upload.table["id"][0] == "001"
    assert (len(experiment.drawing.added), experiment.drawing.erased) == (1, (1,))


def test_drawn_and_erased_points_stay_whether_gaps_are_dropped_or_filled():
    draft, workspace = given(GAPS)
    draft.choose(missing="drop")
    workspace = draft.settle(workspace).changed(
        test_share=0.0, drawing=Drawing((Point(50000, 9000, 1, 0),), (3,))
    )
    dropped = prepare_data(workspace.experiment).dataset.X.tolist()
    draft.choose(missing="fill")
    filled = prepare_data(draft.settle(workspace).experiment).dataset.X.tolist()
    assert [3, 4] not in filled
    assert filled == [dropped[0], [9, 3], *dropped[1:]]


def test_a_reload_names_the_table_that_is_in_use():
    _, workspace = given(FILE)
    opened = merged(workspace, from_file((SAMPLES / "experiment-1.json").read_bytes()).workspace)
    assert STORED["tab"](opened).awaited.name == "houses.csv"
