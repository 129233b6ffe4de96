import base64
import json
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from core import settings as library
from core.data.columns import TableChoices
from core.data.reading import limits
from core.data.upload import Upload
from core.datasets.drawing import FARTHEST, GRID, Drawing, ExactPoint, Point
from core.datasets.sources import SOURCES
from core.experiment import RANGES, UPLOAD, Experiment
from core.experiment.prepared import prepare_data
from core.messages import InputError
from playground.state.workspace import Workspace
from playground.storage.compression import inflated
from playground.storage.file import check_table_fits, from_file, merged, to_file
from playground.storage.link import SHARED_TABLE, from_link, holds_table, to_kept, to_link
from tests.awkward import AWKWARD, awkward_experiment

CHOICES = {
    **library.CHOICES,
    "source": SOURCES,
    "hold": ("strength", "scale"),
    **{name: (None, *library.CHOICES[name]) for name in ("multiclass", "schedule")},
    **dict.fromkeys(("shuffle", "fit_intercept", "standardize"), (False, True)),
}
SAMPLES = Path(__file__).parent / "samples"
LINK = (SAMPLES / "link-1.txt").read_text().strip()
FILE = (SAMPLES / "experiment-1.json").read_bytes()
DRAWING = Drawing((Point(0, 65535, 2, 0), Point(40000, 123, 1, 1)), (3, 17))

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
cells = st.integers(0, GRID - 1)
places, kinds = st.floats(-FARTHEST, FARTHEST), (st.integers(0, 5), st.integers(0, 1))
points = st.builds(Point, cells, cells, *kinds) | st.builds(ExactPoint, places, places, *kinds, st.just(1))
drawings = st.builds(
    Drawing,
    st.lists(points, max_size=20).map(tuple),
    st.sets(st.integers(0, 200_000), max_size=20).map(sorted).map(tuple),
    st.booleans(),
)
plain = st.none() | st.booleans() | st.integers(-9, 2**40) | st.floats(allow_nan=False) | st.text(max_size=9)
options = st.dictionaries(st.text(max_size=9), plain | st.lists(plain, max_size=3), max_size=4)


@st.composite
def works(draw):
    values = {name: draw(st.sampled_from([c for c in CHOICES[name] if c != UPLOAD])) for name in CHOICES}
    for name, (low, high) in RANGES.items():
        values[name] = draw(st.integers(low, high) if isinstance(low, int) else st.floats(low, high))
    moderate = st.floats(-1e9, 1e9)
    values["start"] = draw(st.none() | st.tuples(st.tuples(moderate, moderate), moderate))
    values["columns"] = draw(st.sampled_from([None, (0, 1), (3, 2)]))
    for name in ("batch_size", "learning_rate"):
        values[name] = draw(st.sampled_from([None, values[name]]))
    experiment = Experiment(drawing=draw(drawings), **values).but()
    shelf = draw(st.dictionaries(st.sampled_from(["a", "b"]), drawings.filter(lambda d: d != Drawing())))
    return Workspace(experiment, draw(options), shelf)


@seeded
@given(works())
def test_work_comes_back_from_a_link_a_tab_and_a_file(workspace):
    token, lacks_drawing = to_link(workspace)
    assert (*from_link(token), lacks_drawing) == (replace(workspace, shelf={}), False, False)
    assert from_link(to_kept(workspace)).workspace == workspace
    assert from_file(to_file(workspace, passed=["links 1"])) == (workspace, {"links 1"})


@seeded
@given(
    st.lists(st.text(min_size=1), min_size=4, max_size=4, unique=True),
    st.lists(st.floats(allow_infinity=False), min_size=4, max_size=4),
    st.lists(st.none() | st.text(), min_size=4, max_size=4),
    st.text(),
)
def test_a_table_comes_back_from_a_file(names, numbers, labels, file_name):
    columns = [[1, 2, 4, 2**60 + 1], [0.5, 0.25, 1.0, 3.0], numbers, pd.array(labels, dtype="str")]
    table = pd.DataFrame(dict(zip(names, columns, strict=True)))
    upload = Upload.of(table, TableChoices(names[0], names[1:2], "regression", "fill"), file_name)
    workspace = Workspace(Experiment().but(source=UPLOAD, upload=upload, drawing=DRAWING))
    opened = from_file(to_file(workspace, with_table=True)).workspace
    assert_frame_equal(opened.experiment.upload.table, table, check_exact=True)
    assert opened.experiment.upload.name == file_name
    assert opened == workspace


def test_the_first_link_format_still_opens():
    workspace, lacks_drawing = from_link(LINK)
    experiment = workspace.experiment
    assert (experiment.source, experiment.prior, experiment.strength) == ("circles", "elastic_net", 0.05)
    assert (experiment.degree, experiment.batch_size, experiment.drawing) == (2, None, DRAWING)
    assert (workspace.options, workspace.awaited, lacks_drawing) == ({"vary": "degree"}, None, False)


def test_the_first_file_format_still_opens():
    workspace = from_file(FILE).workspace
    dataset = prepare_data(workspace.experiment).dataset
    assert (workspace.options, workspace.shelf, workspace.experiment.model) == (
        {"own_best": True},
        {"moons": DRAWING},
        "linear",
    )
    assert dataset.names == ("size", "城市 = Köln")
    assert dataset.X.tolist() == [[1.5, 0], [2, 1], [2, 0], [4.25, 0]]
    assert dataset.y.tolist() == [10, 20, 30, 45]


def test_a_first_format_drawing_on_a_table_with_dropped_rows_stays_where_it_was():
    workspace = from_file((SAMPLES / "drawn-table-1.json").read_bytes()).workspace
    dataset = prepare_data(workspace.experiment).dataset
    # The rows that release 0.1.0 fitted: (3, 4) is erased, and the last one is drawn.
    rows = [[1, 2], [4, 3], [5, 5], [2.5, 1.5], [1.76, 4.335]]
    assert pytest.approx(np.array(rows), abs=1e-4) == dataset.X
    assert (dataset.y.tolist(), workspace.shelf) == ([0, 1, 1, 0, 1], {})


def test_the_second_formats_still_open():
    workspace, passed = from_file((SAMPLES / "experiment-2.json").read_bytes())
    upload = workspace.experiment.upload
    assert (passed, workspace.shelf, upload.corrections) == (
        {"links 1"},
        {"moons": DRAWING},
        {"decimal": "."},
    )
    assert workspace.private == {"new_rows": {"table": upload.digest, "rows": [{"0": 7.5}]}}
    rows = [[1, 2], [4, 3], [5, 5], [2.5, 1.5], [2.52, 4.335]]
    assert pytest.approx(np.array(rows), abs=1e-4) == prepare_data(workspace.experiment).dataset.X

    in_link = from_link((SAMPLES / "link-2.txt").read_text().strip()).workspace
    in_file = from_file((SAMPLES / "without-table-2.json").read_bytes()).workspace
    for opened in (in_link, in_file):
        assert opened.lacks_table
        assert merged(workspace, opened).experiment == workspace.experiment


def scattered(count):
    rng = np.random.default_rng(0)
    points = rng.integers(0, (GRID, GRID, 6, 2), (count, 4)).tolist()
    erased = np.sort(rng.choice(2000, 1000, replace=False)).tolist()
    return Workspace(Experiment(size=2000, drawing=Drawing(tuple(map(Point._make, points)), tuple(erased))))


def test_a_thousand_points_fit_in_a_link_with_room_for_the_address():
    workspace = scattered(1000)
    token, _ = to_link(workspace)
    assert from_link(token) == (workspace, False)
    assert len(token) < 7500


def test_a_drawing_too_large_for_a_link_is_left_out_and_kept_elsewhere():
    workspace = scattered(5000)
    token, lacks_drawing = to_link(workspace)
    assert lacks_drawing
    assert from_link(token).lacks_drawing
    assert from_link(token).workspace.experiment == Experiment(size=2000)
    assert from_file(to_file(workspace)).workspace == from_link(to_kept(workspace)).workspace == workspace


def test_a_table_stays_out_of_links_and_out_of_files_unless_asked_for():
    workspace = Workspace(awkward_experiment().but(strength=0.2), private={"name": "secret.csv"})
    token, _ = to_link(workspace)
    in_link = inflated(token[2:]).decode()
    for text in (in_link, to_file(workspace).decode()):
        assert len(text) < 1000
        assert not any(json.dumps(word)[1:-1] in text for word in (*AWKWARD, "secret"))
    for opened in (from_link(token).workspace, from_file(to_file(workspace)).workspace):
        assert (opened.lacks_table, opened.experiment.upload, opened.experiment.strength) == (True, None, 0.2)


def test_a_small_table_goes_in_a_link_if_its_owner_chooses_that_very_table():
    experiment = awkward_experiment()
    upload = replace(experiment.upload, name="secret.csv")
    workspace = Workspace(experiment.but(upload=upload), {SHARED_TABLE: upload.digest})
    for token in (to_link(workspace)[0], to_kept(workspace)):
        opened = from_link(token).workspace
        assert_frame_equal(opened.experiment.upload.table, upload.table, check_exact=True)
        assert (opened.experiment.upload.choices, opened.experiment.upload.name) == (upload.choices, "")

    other = Upload.of(upload.table.iloc[1:], upload.choices)
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(1000, 2)), columns=["x", "y"])
    large = Upload.of(noise, TableChoices("y", ("x",), "regression", "drop"))
    for unshared in (
        workspace.changed(upload=other),
        workspace.changed(upload=large).choosing(shared_table=large.digest),
    ):
        assert not holds_table(unshared)
        assert from_link(to_link(unshared)[0]).workspace.lacks_table
        assert from_link(to_kept(unshared)).workspace.lacks_table


def link_with(**changed):
    header = {"settings": changed, "options": {}, "left_out": "", "erased": [], "cleared": False}
    return "1." + base64.urlsafe_b64encode(zlib.compress(json.dumps(header).encode() + b"\n")).decode()


@pytest.mark.parametrize(
    ("token", "message"),
    [
        ("", "damaged"),
        (LINK[:-9], "cut short"),
        ("0" + LINK[1:], "damaged"),
        ("3" + LINK[1:], "newer version"),
        (link_with(epochs=10**9), "epochs"),
        (link_with(colour="red"), "colour"),
        (link_with(source=UPLOAD), "table"),
        (link_with(model="linear"), "does not suit"),
        (link_with(source=" " * 3_000_000), "damaged"),
    ],
    ids=range(9),
)
def test_a_bad_link_says_what_is_wrong(token, message):
    with pytest.raises(InputError, match=message):
        from_link(token)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "damaged"),
        (b"[1, 2]", "not an experiment"),
        (b"\x80\x04K\x01.", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b"[" + b"[]," * 1_100_000 + b"0]", "at most"),
        (FILE[:-40], "damaged"),
        (FILE.replace(b'"version":1', b'"version":3'), "newer version"),
        (FILE.replace(b'"epochs":200', b'"epochs":-1'), "epochs"),
        (FILE.replace(b"65535", b"65536"), "drawing is damaged"),
        (FILE.replace(b"[10,20,30,45]", b"[10,20]"), "damaged"),
        (FILE.replace(b"[10,20,30,45]", b"[null,null,null,null]"), "has no values"),
        (FILE.replace(b'"target":"price"', b'"target":"cost"'), "damaged"),
    ],
    ids=range(12),
)
def test_a_bad_file_says_what_is_wrong(content, message):
    with pytest.raises(InputError, match=message):
        from_file(content)


def places_in(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places_in(value[key])


@pytest.mark.parametrize(
    "wrong", [None, True, -1, 1e999, 10**30, "x", "\ud800", [], [[]], {"a": 1}], ids=ascii
)
@pytest.mark.parametrize("prepared", ["experiment-1", "drawn-table-1", "experiment-2", "without-table-2"])
def test_a_file_with_any_one_value_changed_is_refused_or_usable(prepared, wrong):
    record, refused = json.loads((SAMPLES / f"{prepared}.json").read_bytes()), 0
    for holder, key in list(places_in(record)):
        right, holder[key] = holder[key], wrong
        content, holder[key] = json.dumps(record).encode(), right
        try:
            workspace = from_file(content).workspace
        except InputError:
            refused += 1
        else:
            assert np.isfinite(prepare_data(workspace.experiment).train.X).all()
            assert from_file(to_file(workspace, with_table=True)).workspace.experiment.board
    assert refused > 30


def test_a_file_too_large_to_open_is_not_written_either(monkeypatch):
    workspace = Workspace(awkward_experiment())
    content = to_file(workspace, with_table=True)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", len(content) - 1)
    for attempt in (lambda: from_file(content), lambda: to_file(workspace, with_table=True)):
        with pytest.raises(InputError, match="at most"):
            attempt()


def test_a_table_too_large_for_a_file_is_refused_before_it_is_written(monkeypatch):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30_000, 4))).add_prefix("v")
    upload = Upload.of(table, TableChoices("v0", ("v1",), "regression", "drop"))
    size = len(to_file(Workspace(Experiment(upload=upload)), with_table=True))
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", int(1.02 * size))
    check_table_fits(upload)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", int(0.98 * size))
    with pytest.raises(InputError, match="at most"):
        check_table_fits(upload)


def test_a_file_replaces_only_the_drawings_that_it_has():
    other = Drawing((Point(1, 1, 0, 0),))
    own = Workspace(Experiment(drawing=other), shelf={"xor": other, "circles": other})
    opened = merged(own, Workspace(Experiment(source="spiral"), shelf={"xor": DRAWING}))
    assert opened.all_drawings() == {"moons": other, "circles": other, "xor": DRAWING}
    assert merged(own, Workspace(awkward_experiment()).without_table()).all_drawings() == own.all_drawings()
