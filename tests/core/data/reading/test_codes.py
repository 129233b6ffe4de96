"""Identifiers and postcodes keep their leading zeros, and quantities that have some stay numbers."""

import io

import openpyxl
import pytest

from core.data.encoding import TableChoices, encode
from core.data.new_rows import read_new_rows
from core.data.reading import read
from core.data.reading.conventions import Precedent
from core.data.typed import read_typed

COUNTED = [f"{number:02}" for number in range(1, 31)]


def with_column(name, cells):
    return read(io.StringIO(f"{name},y\n" + "".join(f"{cell},{i}.5\n" for i, cell in enumerate(cells))))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("PatientID", ["007", "7", "12"]),
        ("Post code", ["0800", "2000", "0800"]),
        ("邮编", ["010000", "100000"]),
        ("area", ["02134", "", "90210"]),
        ("subject", COUNTED),
    ],
)
def test_codes_stay_as_they_are_written(name, cells):
    reading = with_column(name, cells)
    assert reading.table[name].fillna("").tolist() == cells
    assert cells[0] in reading.notes[0]
    assert not reading.warnings


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("month", ["01", "02", "11"]),
        ("day", COUNTED),
        ("time", ["083000", "170000"]),
        ("bearing", ["045", "270", "005"]),
        ("id", ["0", "1", "20000"]),
        ("balance", ["-00120", "00300"]),
        ("code", ["00.5", "01.5"]),
    ],
)
def test_quantities_stay_numbers(name, cells):
    assert with_column(name, cells).table[name].tolist() == list(map(float, cells))


def test_a_workbook_gives_codes_as_it_shows_them():
    book = openpyxl.Workbook()
    for row in [["zip", "size", "rate"], [2134, 5, 0.5], [90210, 7.5, 0.25]]:
        book.active.append(row)
    for cells in book.active["A2:C3"]:
        for cell, code in zip(cells, ("00000", "000", "0%"), strict=True):
            cell.number_format = code
    book.save(file := io.BytesIO())
    assert read(file).table.to_dict("list") == {"zip": ["02134", "90210"], "size": [5, 7.5], "rate": [50, 25]}


def test_a_postcode_is_a_level_that_new_rows_find_with_or_without_its_zero():
    training, choices = (
        with_column("zip", ["90210", "02134", "90210"]),
        TableChoices("y", ("zip",), "regression", "drop"),
    )
    data = encode(training.table, choices, 0, 0)
    assert data.feature_names == ("zip = 02134",)
    new = read_new_rows(io.StringIO("zip\n02134\n2134\n90210\n"), training, choices)
    assert data.transform(new.table).ravel().tolist() == [1, 1, 0]


def test_where_numbers_are_expected_leading_zeros_make_no_code():
    training, choices = with_column("area", ["120", "80"]), TableChoices("y", ("area",), "regression", "drop")
    assert read_new_rows(io.StringIO("area\n00095\n"), training.table, choices).table["area"].tolist() == [95]
    assert read_typed([["00095"]], ["area"], Precedent()).table["area"].tolist() == [95]
