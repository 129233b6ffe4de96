from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.data.columns import TableChoices
from core.data.point_rows import drawn_rows, read_rows, taken_over, with_rows
from core.data.reading.conventions import Precedent
from core.data.upload import Upload
from core.datasets.drawing import Drawing, with_drawing
from core.experiment import Experiment
from core.experiment.prepared import base_of
from core.messages import InputError

rng = np.random.default_rng(0)
TABLE = pd.DataFrame(rng.normal(size=(200, 4)), columns=["noise", "strong", "weak", "twin"])
TABLE["twin"] = TABLE.strong + 0.5 * TABLE.twin
TABLE["y"] = 3 * TABLE.strong + TABLE.weak
CHOICES = TableChoices("y", ("noise", "strong", "weak", "twin"), "regression", "drop")
UPLOAD = Upload.of(TABLE, CHOICES)


def test_uploads_are_equal_when_their_cells_names_and_choices_are():
    same = Upload.of(TABLE.copy(), CHOICES, "another name")
    assert (same, hash(same), same.board) == (UPLOAD, hash(UPLOAD), UPLOAD.board)
    others = [
        Upload.of(TABLE.replace(TABLE.iloc[7, 2], 0.0), CHOICES),
        Upload.of(TABLE[::-1], CHOICES),
        Upload.of(TABLE.rename(columns={"weak": "twin", "twin": "weak"}), CHOICES),
        Upload.of(TABLE, replace(CHOICES, missing="fill")),
    ]
    assert len({UPLOAD, *others}) == len({upload.board for upload in (UPLOAD, *others)}) == 5


def test_a_drawing_does_not_carry_over_where_dropping_rows_changes_what_its_pens_mean():
    table = pd.DataFrame({"u": [1, 2, 3, 4.0], "v": [np.nan, 1, 2, 1], "kind": [*"abcc"]})
    boards = {
        Upload.of(table, TableChoices("kind", ("u", "v"), "classification", m)).board
        for m in ("drop", "fill")
    }
    assert len(boards) == 2


@pytest.mark.parametrize(
    ("asked", "axes"), [(None, (1, 2)), ((3, 0), (3, 0)), ((0, 9), (1, 2)), ((2, 2), (1, 2))]
)
def test_the_plane_opens_on_the_pair_that_tells_most(asked, axes):
    dataset = UPLOAD.dataset(asked, 0.2, 0)
    assert dataset.axes == axes
    assert (TABLE.iloc[:, :4].to_numpy() == dataset.X).all()
    assert dataset.is_test.sum() == 40


@pytest.mark.parametrize("count", [1, 2])
def test_one_or_two_features_are_the_plane(count):
    upload = Upload.of(TABLE, replace(CHOICES, features=CHOICES.features[:count]))
    assert upload.dataset((1, 0), 0.2, 0).axes == tuple(range(count))


def test_a_split_that_leaves_nothing_to_learn_from_holds_no_rows_out():
    table = pd.DataFrame({"x": ["a", "b"], "y": [1.0, 2.0]})
    data = Upload.of(table, TableChoices("y", ("x",), "regression", "drop")).encoded(0.5, 0)
    assert not data.is_test.any()
    assert "No rows are held out" in data.notes[-1]


@pytest.mark.parametrize("source", ["moons", "penguins", "penguin_sizes"])
def test_points_survive_being_shown_as_rows(source):
    base = base_of(Experiment().but(source=source))
    drawing = taken_over(Drawing(erased=(0,)), base)
    assert with_rows(drawing, base, drawn_rows(drawing, base)) == drawing
    taken = with_drawing(base, drawing)
    assert np.allclose(taken.plane, base.plane[1:], rtol=1e-4, atol=1e-4)
    assert (taken.is_test == base.is_test[1:]).all()


def test_typed_points_are_fitted_as_typed_and_the_plane_goes_to_them():
    base, rows = (
        base_of(Experiment()),
        [(0.1, -3.333, 1, True), (170.0, 65.0, 0, False), (5.0, 6.0, 1, False)],
    )
    drawing = with_rows(Drawing(cleared=True), base, rows)
    assert drawn_rows(drawing, base) == rows
    dataset = with_drawing(base, drawing)
    assert dataset.X.tolist() == [list(row[:2]) for row in rows]
    assert dataset.window.holds(dataset.plane).all()
    with pytest.raises(InputError, match=r"2e\+13 is too large"):
        with_rows(Drawing(), base, [(0.0, 2e13, 0, False)])


def test_a_point_on_one_feature_has_its_class_for_a_height():
    base = base_of(Experiment().but(source="hours"))
    typed = read_rows(
        [["2.5", "pass", None], ["12", "Fail", "yes"]],
        ["hours", "exam", "test"],
        ["fail", "pass"],
        Precedent(),
    )
    dataset = with_drawing(base, with_rows(Drawing(cleared=True), base, typed))
    assert dataset.plane.tolist() == [[2.5, 1], [12, 0]]
    assert dataset.is_test.tolist() == [False, True]
