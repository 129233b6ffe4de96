"""Cells as spreadsheets show them mean the same in a text file, a workbook and a grid."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from core.data.encoding import TableChoices, encode, suggest_choices
from core.data.new_rows import precedent_for, read_new_rows
from core.data.point_rows import read_rows
from core.data.reading import read, read_table
from core.data.reading.conventions import Precedent
from core.data.typed import laid_out, read_typed, without_final_newline
from core.messages import InputError


def pasted(text, **options):
    return read(io.StringIO(text), **options)


def column(*cells, separator="\t", **options):
    return pasted(
        "".join(f"{cell}{separator}{i % 2}\n" for i, cell in enumerate(("v", *cells))), header=True, **options
    )


def saved(book):
    book.save(file := io.BytesIO())
    return file


def board_of(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book, book.active


@pytest.mark.parametrize("separator", "\t,|")
@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["650 €", "1.075 €"], [650, 1075]),
        (["650", "980", "1.075"], [650, 980, 1075]),
        (["1.075 €", "2.125 €"], [1075, 2125]),
        (["250.000", "180.500", "99.900"], [250_000, 180_500, 99_900]),
    ],
)
def test_points_that_look_like_thousands_are_asked_about(cells, numbers, separator):
    with pytest.raises(InputError, match=r"Line \d, column “v”.*Choose the decimal mark"):
        column(*cells, separator=separator)
    assert column(*cells, separator=separator, decimal=",").table["v"].tolist() == numbers


def test_other_columns_settle_points_and_plain_decimals_need_no_question():
    assert pasted('a,b\n"0,5",940\n"1,5",1.022\n').table["b"].tolist() == [940, 1022]
    assert pasted("a\tb\n0.5\t940\n1.5\t1.022\n").table["b"].tolist() == [940, 1.022]
    assert column("1.125", "2", "3.375", separator=",").warnings == ()
    with pytest.raises(InputError, match=r"“1\.125” could have a decimal mark"):
        column("1.125", "2", "3.375")


@pytest.mark.parametrize("code", ["0%", "0.00%", "0.0 %;[Red]-0.0 %"])
def test_percentages_are_the_same_in_a_workbook_and_in_text(code):
    book, _cover = board_of([["Read me"]])
    sheet = book.create_sheet("R&D")
    for row in [[], ["rate", "signed", "y"], [0.07, 12, 1], [0.01234, 8, 5], [1, 3, 2], ["n/a", 4, 4]]:
        sheet.append([None, *row])
    for rate, signed in sheet["B2:C6"]:
        rate.number_format, signed.number_format = code, '0"%"'
    workbook, text = read(saved(book)), pasted("rate,signed,y\n7%,12,1\n1.2340%,8,5\n100%,3,2\n,4,4\n")
    assert_frame_equal(workbook.table, text.table, check_exact=True)
    assert workbook.units == text.units == {"rate": "%"}
    new = read_new_rows(saved(book), text, suggest_choices(text.table))
    assert (new.table["rate"][0], new.warnings) == (7, ())


def test_hidden_rows_and_columns_are_read_with_a_warning():
    book, sheet = board_of([["a", "b", "c"], [1, 5, 2], [4, 2, 7], [3, 8, 1]])
    assert read(saved(book)).warnings == ()
    sheet.row_dimensions[3].hidden = sheet.row_dimensions[9].hidden = True
    sheet.column_dimensions["B"].hidden = sheet.column_dimensions["F"].hidden = True
    reading = read(saved(book))
    assert reading.table.shape == (3, 3)
    assert [text.partition(": ")[2] for text in reading.warnings] == [
        "1 in all, such as line 3.",
        "1 in all, such as column B.",
    ]


FARMS = "farm,cows,milk\nNorth,12,300.5\nSouth,7,160\nEast,30,810\nWest,11,250\n"


@pytest.mark.parametrize(
    "last",
    [
        ",60,1520.5",
        ",,1520.5",
        ",60,380.1",
        "Total milk,60,1521",
        "All farms,60,1520.5",
        "Gesamtsumme,60,",
        "Average farm,15,380",
        "Sum of all,60,1520.5\nMean of all,15,380.1",
        ",60,1520.5\n\nSource: a survey",
    ],
)
def test_totals_are_known_by_their_sums(last):
    with pytest.warns(UserWarning, match="come totals") as caught:
        assert_frame_equal(read_table(io.StringIO(f"{FARMS}{last}\n")), pasted(FARMS).table)
    assert any("From line 6 on" in str(each.message) for each in caught)


@pytest.mark.parametrize("last", ["Total Dairy,9,200", ",9,200", "Hill,60,900", "Hill,15,380.1", ",15,380.1"])
def test_a_last_row_that_adds_nothing_up_is_data(last):
    reading = pasted(f"{FARMS}{last}\n")
    assert (len(reading.table), reading.warnings) == (5, ())


@pytest.mark.parametrize(
    "text", ["x,y\n1,2\n2,4\n3,6\n", "a,b\n1,0\n0,1\n0,0\n0,0\n1,1\n", "x,y\n1,0\n2,0\n4,0\n7,1\n"]
)
def test_small_tables_add_up_by_chance(text):
    assert len(pasted(text).table) == text.count("\n") - 1


def test_a_series_that_doubles_is_data():
    assert len(pasted("".join(f"{2**k},{3 * 2**k}\n" for k in range(14))).table) == 14


@pytest.mark.parametrize(
    ("labels", "count", "is_doubtful"),
    [
        (["BB", "Bb", "bb"], 3, False),
        (["RrYy", "rryy", "RRYY", "Rryy"], 4, False),
        (["R", "r"], 2, False),
        (["yes", "Yes", "YES"], 1, False),
        (["no", "No", "NO"], 1, False),
        (["m", "M", "f", "F"], 2, False),
        (["NY", "ny", "Texas", "TEXAS"], 2, False),
        (["Co", "CO", "Fe"], 2, True),
    ],
)
def test_case_is_judged_by_the_labels_and_can_be_corrected(labels, count, is_doubtful):
    reading = column(*labels * 2)
    assert (reading.table["v"].nunique(), bool(reading.warnings)) == (count, is_doubtful)
    assert column(*labels, keep_case=False).table["v"].nunique() == len(set(map(str.lower, labels)))
    table = column(*labels * 2, keep_case=True).table.set_axis(["v", "y"], axis=1)
    choices = TableChoices("y", ("v",), "regression", "drop")
    data = encode(table, choices, 0, 0)
    assert len(data.feature_names) == len(labels) - 1
    new = read_new_rows(io.StringIO("\n".join(["v", *labels])), table, choices)
    np.testing.assert_array_equal(data.transform(new.table), data.X[: len(labels)])
    assert len(encode(table, TableChoices("v", ("y",), "classification", "drop"), 0, 0).class_names) == len(
        labels
    )


@pytest.mark.parametrize(
    "cells", [(" $1,200.50 ", " $-   ", " $ -   ", "$ –"), (" 1.200,50 € ", " -   € ", "- €", "-€")]
)
def test_an_accountants_dash_is_zero(cells):
    reading = column(*cells)
    assert (reading.table["v"].tolist(), reading.warnings) == ([1200.5, 0, 0, 0], ())


@pytest.mark.parametrize(
    "error", ["#SPILL!", "#NV", "#WERT!", "#ÜBERLAUF!", "#¡VALOR!", "#CALC!", "########"]
)
def test_spreadsheet_errors_are_missing(error):
    for first in ("red", "1.5"):
        assert column(first, error, error).table["v"].isna().tolist() == [False, True, True]
    book, sheet = board_of([["v", "y"], ["red", 1], [error, 2]])
    sheet["A3"].data_type = "e"
    assert read(saved(book)).table["v"].isna().tolist() == [False, True]


def test_a_table_keeps_its_categories_and_its_constants():
    y = pd.Categorical(["high", "low", "low", "high"], ["low", "high"], ordered=True)
    table = pd.DataFrame(
        {"zone": pd.Categorical([1, 2, 3, 1]), "whole": [1, 1 - 2e-16, 1 + 2e-16, 1], "y": y}
    )
    assert suggest_choices(table).features == ("zone",)
    data = encode(table, TableChoices("y", ("zone", "whole"), "classification", "drop"), 0, 0)
    assert (data.class_names, data.y.tolist()) == (("low", "high"), [1, 0, 0, 1])
    assert (data.feature_names, np.ptp(data.X[:, -1])) == (("zone = 2", "zone = 3", "whole"), 0)


NAMES = ["rate", "mass", "area", "garden"]
ENGLISH = "rate,mass,area,garden,y\n3.5%,60 kg,900,TRUE,1\n9%,71.5 kg,1500,FALSE,2\n"
GERMAN = "rate;mass;area;garden;y\n3,5%;60 kg;900;TRUE;1\n9%;71,5 kg;1.500;FALSE;2\n"
UNSETTLED = "rate;mass;area;garden;y\n3%;60 kg;900;TRUE;1\n9%;71 kg;1500;FALSE;2\n"


def typed(training, *rows):
    reading = pasted(training)
    precedent = precedent_for(NAMES, reading, TableChoices("y", NAMES, "regression", "drop"))
    return read_typed([list(row) for row in rows], NAMES, precedent).table


@pytest.mark.parametrize("training", [ENGLISH, GERMAN, UNSETTLED])
@pytest.mark.parametrize(
    "row",
    [
        ("8.6%", "62.5 kg", "1,200.5", "FALSE"),
        ("8,6 %", "62,5", "1.200,5", "FALSCH"),
        ("8.6", "62.5", "1200.5", "false"),
    ],
)
def test_a_typed_row_is_read_like_the_same_row_in_a_file(training, row):
    reading, text = pasted(training), "\t".join(NAMES) + "\r\n" + "\t".join(row) + "\r\n"
    from_file = read_new_rows(io.StringIO(text), reading, TableChoices("y", NAMES, "regression", "drop"))
    assert (
        typed(training, row).iloc[0].tolist()
        == from_file.table.iloc[0].tolist()
        == [8.6, 62.5, 1200.5, "FALSE"]
    )


def test_typed_cells_take_the_mark_and_the_units_of_the_training_table():
    rows = [("5%", "70kg", "1.200", None), ("6", "80", 1.234, "wahr"), (None, "n/a", "", "maybe")]
    expected = {"rate": [5, 6, None], "mass": [70, 80, None], "garden": [None, "TRUE", "maybe"]}
    for training, area in ((GERMAN, 1200), (ENGLISH, 1.2)):
        table = pd.DataFrame(expected | {"area": [area, 1.234, None]})[NAMES]
        assert_frame_equal(typed(training, *rows), table)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("5", "70", "1,200", ""), "Line 3, column “area”: “1,200” could be 1200 or 1.2"),
        (("5", "70 lb", "1", ""), "Line 3, column “mass”: “70 lb” is (not a number|in lb)"),
        (("5", "70", "big", ""), "Line 3, column “area”: “big” is not a number"),
        (("0.05", "70", "1", ""), "Line 3, column “rate”: “0.05” could be 0.05% or 5%"),
    ],
)
@pytest.mark.parametrize("above", [("5%", "70", "1", ""), (5.0, 70.0, 1.0, "TRUE")])
def test_a_typed_cell_that_cannot_be_read_is_named(above, row, message):
    with pytest.raises(InputError, match=message):
        typed(UNSETTLED, above, above, row)


def test_a_block_in_one_cell_is_spread_out_and_a_header_orders_it():
    names = ["a", "b", "c"]
    assert laid_out([[1.0, "2\t3\t9\r\n\t5\r\n", None]], names) == [[1.0, "2", "3"], [None, "", "5"]]
    assert laid_out([["C", "a", None], ["1", "2", None]], names) == [["2", None, "1"]]
    assert laid_out([["a", "x", 1.0]], names) == [["a", "x", 1.0]]


def test_the_newline_that_ends_a_paste_neither_adds_a_row_nor_empties_a_cell():
    before = [[1.0, 2.0], [3.0, 4.0]]
    assert without_final_newline(before, [["5", "6"], [None, 4.0]]) == [["5", "6"], [3.0, 4.0]]
    assert without_final_newline(before, [[1.0, 2.0], ["5", "6"], [None, None]]) == [[1.0, 2.0], ["5", "6"]]
    for meant in ([[1.0, 2.0], [None, 4.0]], [["5", "6"], ["7", None]], [*before, [None, None]], before[1:]):
        assert without_final_newline(before, meant) == meant


def test_points_are_read_with_their_classes():
    def points(*rows):
        return read_rows([list(row) for row in rows], ["u", "v", "y", "test"], ["A", "B"], Precedent())

    rows = [("1,5", "−2", "b", "WAHR"), (0.25, "3", None, None), ("1", "", "A", "FALSE")]
    assert points(*rows) == [(1.5, -2, 1, True), (0.25, 3, 0, False)]
    assert points() == []
    with pytest.raises(InputError, match="Line 1, column “y”: “Q” is not one of A / B"):
        points(("1", "2", "Q", ""))
    with pytest.raises(InputError, match="column “test”: “perhaps”"):
        points(("1", "2", "A", "perhaps"))
