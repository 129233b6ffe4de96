"""Files that could be read two ways, and new rows that only the training table can settle."""

import io

import numpy as np
import openpyxl
import pytest

from core.data.encoding import encode, suggest_choices
from core.data.new_rows import read_new_rows
from core.data.reading import read
from core.messages import InputError

XYZ = "1 2 3\n4 5 7\n7 1 9\n"
UNNAMED = ["column 1", "column 2", "column 3"]
CODED = "".join(f"{1000025 + 37 * n},{1 + n % 10},{1 + n * 3 % 10},{2 + n % 2 * 2}\n" for n in range(30))


def pasted(text, **options):
    return read(io.StringIO(text), **options)


def labelled(*labels, **options):
    return pasted("v,y\n" + "".join(f"{label},{n}.5\n" for n, label in enumerate(labels)), **options)


def predicted_from(training, text):
    choices = suggest_choices(training.table)
    new = read_new_rows(io.StringIO(text), training, choices)
    return encode(training.table, choices, 0, 0).transform(new.table).tolist(), new


@pytest.mark.parametrize(
    ("text", "names", "n_rows"),
    [
        ("class,400,500,600\na,0.11,0.20,0.31\nb,0.2,0.3,0.1\n", ["class", "400", "500", "600"], 2),
        ("class,600.5,400.5\na,0.11,0.20\nb,0.2,0.3\n", ["class", "600.5", "400.5"], 2),
        (
            "country,1990,2000,2010\nPeru,2200,2600,2900\nChad,600,830,1190\n",
            ["country", "1990", "2000", "2010"],
            2,
        ),
        ("a,1,2\nb,4,5\nc,7,8\n", UNNAMED, 3),
        ("Ann,1990,2010\nBob,1985,2001\nCy,1970,1999\n", UNNAMED, 3),
        ("y,a,b\nyes,<0.1,<0.5\nno,1.5,2.5\nno,2.5,1\nyes,3,4\n", ["y", "a", "b"], 4),
        ("yes,<0.1,<0.5\nno,1.5,2.5\nno,2.5,1\nyes,3,4\n", UNNAMED, 4),
        ("y a b\nyes low high\nno 1.5 2.5\nno 2.5 1\nyes 3 4\n", ["y", "a", "b"], 4),
        ("Data from lab\nx y z\n" + XYZ, ["x", "y", "z"], 3),
        ("Sensor calibration run\nx y z\n" + XYZ, ["x", "y", "z"], 3),
        ("# exported by logger\n# x y z\n" + XYZ, ["x", "y", "z"], 3),
        ("# first logger export\n# x y z\n" + XYZ, ["x", "y", "z"], 3),
        ("x y z\nm s kg\n" + XYZ, ["x", "y", "z"], 3),
        ("# run 3 of 5\n" + XYZ, UNNAMED, 3),
    ],
)
def test_titles_names_and_data_are_told_apart(text, names, n_rows):
    table = pasted(text).table
    assert (list(table.columns), len(table)) == (names, n_rows)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("x,y\nm,kg\n1,2\n3,4\n", "Line 2 looks like units"),
        ("Data from lab\nx y z\n" + XYZ, "starts on line 2"),
        ("dose,10,20,30\na,12,25,31\nb,8,22,40\n", "Line 1 is read as data"),
    ],
)
def test_a_doubtful_row_is_a_warning(text, warning):
    assert warning in pasted(text).warnings[0]


@pytest.mark.parametrize("labels", [("NA", "EU", "APAC"), ("K", "Na", "Ca"), ("Ann", "Nan", "Bob")])
def test_labels_that_look_missing_survive_to_the_features_and_new_rows(labels):
    training = labelled(*labels * 3)
    assert training.table["v"].tolist() == [*labels * 3]
    X, _ = predicted_from(training, "v\n" + "\n".join(labels))
    assert sorted(X) == [[0, 0], [0, 1], [1, 0]]
    assert [predicted_from(training, f"v\n{label}\n")[0][0] for label in labels] == X


def test_a_doubtful_na_is_missing_with_a_warning_if_frequent_and_can_be_kept():
    labels = ["Europe", "NA", "Asia"]
    assert "“NA” in “v” counts as missing: 1 in all" in labelled(*labels).warnings[0]
    assert labelled(*labels, keep_na=True).table["v"].tolist() == labels
    assert labelled("EU", "NA", keep_na=False).table["v"].isna().tolist() == [False, True]
    rare = labelled("NA", *["fixed", "normal"] * 20)
    assert (rare.table["v"].isna().sum(), rare.warnings) == (1, ())


@pytest.mark.parametrize("codes", [("9007199254740993", "9007199254740992"), ("1" * 20, "1" * 19 + "2", "7")])
def test_long_codes_keep_every_digit(codes):
    assert labelled(*codes).table["v"].tolist() == list(codes)


def test_a_merged_cell_holds_for_each_of_its_rows():
    book = openpyxl.Workbook()
    for row in [[], ["Title"], ["kind", "x", "y"], ["a", 1, 2], [None, 3, 4], [None, 5, 6], ["b", 7, 8]]:
        book.active.append([None, *row])
    book.active.merge_cells("B2:D2")
    book.active.merge_cells("B4:B5")
    book.save(file := io.BytesIO())
    reading = read(file)
    assert reading.table["kind"].fillna("").tolist() == ["a", "a", "", "b"]
    assert "1 in all, such as on line 4" in reading.warnings[0]


def test_new_rows_take_the_decimal_mark_of_the_training_table_unless_they_show_their_own():
    training = pasted("area;age;price\n1.137;1,5;10,5\n2.250;2,5;20,5\n980;4;31\n")
    X, new = predicted_from(training, "area\tage\n2.400\t3\n")
    assert X == [[2400, 3]]
    assert "decimal mark of the training table" in new.notes[0]
    assert predicted_from(training, "area\tage\n2.400\t3.5\n")[0] == [[2.4, 3.5]]


def test_known_labels_are_not_read_as_numbers():
    X, new = predicted_from(labelled(*["01", "02", "A3", "A3"] * 3), "V\n01\n02\n")
    assert (X, new.table["V"].tolist()) == ([[1, 0], [0, 1]], ["01", "02"])


def test_numbers_that_name_the_features_are_the_header_of_new_rows():
    training = pasted("class,400,500\na,0.1,0.2\nb,0.3,0.5\na,0.2,0.1\n")
    assert predicted_from(training, "400,500\n0.7,0.8\n")[0] == [[0.7, 0.8]]


@pytest.mark.parametrize("row", ["2000001,5,7,4", "2000001,5,7", "5,7,4", "5,7", "column 3,column 2\n7,5"])
def test_rows_without_a_header_are_matched_by_position(row):
    assert predicted_from(pasted(CODED), row)[0] == [[5, 7]]


def test_rows_without_a_header_are_refused_if_their_columns_are_unclear():
    with pytest.raises(InputError, match="no header and 5 columns"):
        predicted_from(pasted(CODED), "1,2,3,4,5")
    counted = pasted("".join(f"{n + 1},{n % 7},{n % 5},{n % 2}\n" for n in range(30)))
    with pytest.raises(InputError, match="could be “column 4” or another"):
        predicted_from(counted, "2,3,1")


def test_the_units_of_new_rows_are_checked():
    percents = labelled(*(f"{n}%" for n in range(1, 40, 2)))
    assert "12 and 12% count as the same" in predicted_from(percents, "v\n12\n")[1].warnings[0]
    with pytest.raises(InputError, match=r"Line 2, column “v”: “0.12” could be 0.12% or 12%"):
        predicted_from(percents, "v\n0.12\n")
    with pytest.raises(InputError, match=r"“12%” could be 12 or 0.12"):
        predicted_from(labelled("0.03", "0.2", "0.15"), "v\n12%\n")
    X, new = predicted_from(percents, "v\n12%\n")
    np.testing.assert_array_equal(X, [[12]])
    assert not new.warnings
    with pytest.raises(InputError, match=r"in € here, but in \$"):
        predicted_from(labelled("$3", "$7", "$5"), "v\n€4\n")


def test_a_unit_beside_every_number_is_taken_off_and_mixed_ones_stay_text():
    text = "mass,pack,seat,kind\n39.1 kg,1 kg,1A,cat\nNA,500 g,2A,cat.\n-4 kg,2 kg,3A,cat\n7kg,1 kg,1A,dog\n"
    reading = read(io.StringIO(text))
    assert reading.table["mass"].dropna().tolist() == [39.1, -4, 7]
    assert reading.table["pack"].tolist() == ["1 kg", "500 g", "2 kg", "1 kg"]
    assert reading.table["seat"].tolist() == ["1A", "2A", "3A", "1A"]
    assert reading.table["kind"].tolist() == ["cat", "cat", "cat", "dog"]
    assert "The numbers of “mass” are in kg." in reading.notes
