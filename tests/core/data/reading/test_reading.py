import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from core.data.reading import limits, read, read_table
from core.messages import InputError, Message

CLEAN = "height,rooms,city\n1.5,3,New York\n-20.25,4,Paris\n1300.5,5,Paris\n4.75,2,New York\n"
TABLE = pd.read_csv(io.StringIO(CLEAN))
HEADER, BODY = CLEAN.split("\n", 1)
SEMICOLONS = CLEAN.replace(",", ";")


def pasted(text, **options):
    return read(io.StringIO(text), **options)


def column(*cells, **options):
    reading = pasted("k\tv\n" + "".join(f"{i}\t{cell}\n" for i, cell in enumerate(cells)), **options)
    return reading.table["v"].tolist(), reading


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file


SAME_TABLE = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "full-width commas": CLEAN.replace(",", "，"),
    "spaces": CLEAN.replace(",", "   ").replace("New York", '"New York"'),
    "spaces below a title": "The rooms that we saw in May\n" + TABLE.to_csv(sep=" ", index=False),
    "numpy header": "# " + TABLE.to_csv(sep=" ", index=False),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands points": SEMICOLONS.replace(".", ",").replace("1300", "1.300"),
    "thousands spaces": SEMICOLONS.replace(".", ",").replace("1300", "1\u202f300"),
    "thousands commas": CLEAN.replace("1300.5", '"1,300.5"'),
    "typographic minus": CLEAN.replace("-", "−"),
    "accountants' minus": CLEAN.replace("-20.25", "(20.25)"),
    "all quoted": TABLE.to_csv(index=False, quoting=1),
    "space before quotes": TABLE.to_csv(index=False, quoting=1).replace(",", ", "),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "bom": "\ufeff" + CLEAN,
    "sep line": "sep=;\n" + SEMICOLONS,
    "title": "Rooms\n\n" + CLEAN,
    "padded title": "Rooms,,\n,,\n" + CLEAN,
    "title with commas": "Rooms, by city, in May\n\n" + CLEAN,
    "details": "Exported:,2024-01-02\n# Rows: 4\n" + CLEAN,
    "group names": "Size,,Place\n" + CLEAN,
    "units": f"{HEADER}\n(m),-,\n{BODY}",
    "empty rows": CLEAN.replace("\n-", "\n\n  \n,,\n-") + ",,\n" * 50,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in the data": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "repeated header": CLEAN.replace("\n1300", f"\n{HEADER}\n1300"),
    "notes": CLEAN + "\nSource: a survey\nFigures are rounded, and provisional\n",
    "totals": CLEAN + "Total,14,\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "markdown": "".join(
        f"| {r.replace(',', ' | ')} |\n" for r in [HEADER, "---,---,---", *BODY.splitlines()]
    ),
    "case and spaces": CLEAN.replace("5,Paris", "5, PARIS ").replace("2,New York", "2,New\xa0York"),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_a_file_as_people_save_it_reads_like_the_clean_one(name):
    reading = read(io.BytesIO(SAME_TABLE[name].encode()))
    assert_frame_equal(reading.table, TABLE)
    assert all(isinstance(note, Message) for note in reading.notes)
    options = {
        key: getattr(reading, key) for key in ("separator", "decimal", "header", "skip_rows", "encoding")
    }
    assert_frame_equal(read(io.BytesIO(SAME_TABLE[name].encode()), **options).table, TABLE)


@pytest.mark.parametrize(
    ("codec", "name", "label"),
    [
        ("utf-8", "UTF-8", "北京"),
        ("utf-8", "UTF-8", "−°±"),
        ("utf-8-sig", "UTF-8", "Besançon"),
        ("utf-16", "UTF-16", "北京"),
        ("utf-16-le", "UTF-16", "Besançon"),
        ("gbk", "GBK", "中华人民共和国的首都"),
        *(("gbk", "GBK", word) for word in ("否", "坏瓜", "A类", "身高cm", "℃")),
        *(
            ("cp1252", "Windows-1252", word)
            for word in ("Café", "Köln", "ação", "Größe", "°C", "it’s", "AÇÃO")
        ),
    ],
)
def test_encodings(codec, name, label, tmp_path):
    (path := tmp_path / "table").write_bytes(CLEAN.replace("Paris", label).encode(codec))
    assert read(path).encoding == name
    for named in (None, name):
        assert_frame_equal(read(str(path), encoding=named).table, TABLE.replace("Paris", label))


@pytest.mark.parametrize(
    ("codec", "name", "label"), [("gbk", "GBK", "臺灣"), ("cp1252", "Windows-1252", "Köln")]
)
def test_an_unsure_encoding_shows_its_words_until_it_is_named(codec, name, label):
    file = io.BytesIO(CLEAN.replace("Paris", label).encode(codec))
    with pytest.warns(UserWarning, match="encoding is a guess") as caught:
        word = read_table(file)["city"][1]
    assert read(file).doubtful_words == (word,)
    assert word in str(caught[0].message)
    named = read(file, encoding=name)
    assert (named.table["city"][1], named.doubtful_words, named.warnings) == (label, (), ())


@pytest.mark.parametrize(
    "text", [CLEAN, "a,b\n" + "✓,✗\n✗,✓\n" * 9, "a,b\n" + "x,1\n" * 99_999 + "é,2\n"], ids=len
)
def test_utf_8_is_never_in_doubt(text):
    reading = read(io.BytesIO(text.encode()))
    assert (reading.encoding, reading.warnings) == ("UTF-8", ())
    assert_frame_equal(reading.table, pasted(text).table)


def test_a_named_encoding_is_simply_decoded():
    content = ("a,b\n" + "£1,±2\n£3,±4\n" * 5).encode("cp1252")
    assert read(io.BytesIO(content), encoding="Windows-1252").table.iloc[0].tolist() == [1, "±2"]
    with pytest.raises(InputError, match="Line 2 is not text in UTF-8"):
        read(io.BytesIO(content), encoding="UTF-8")


def test_the_user_can_correct_everything():
    content = "a:b\nKöln:x\n1,234:São\n".encode("cp1252")
    table = read_table(
        io.BytesIO(content), separator=":", decimal=",", header=False, skip_rows=2, encoding="Windows-1252"
    )
    assert table.to_dict("list") == {"column 1": [1.234], "column 2": ["São"]}


def test_an_upload_can_be_read_twice():
    upload = io.BytesIO(CLEAN.encode())
    assert_frame_equal(read_table(upload), read_table(upload))


@pytest.mark.parametrize(
    ("text", "names", "n_rows"),
    [
        (BODY, ["column 1", "column 2", "column 3"], 4),
        ("1,2,3\n4,5,6\n", ["column 1", "column 2", "column 3"], 2),
        ("1,,\n4,5,6\n7,8,9\n", ["column 1", "column 2", "column 3"], 3),
        ("?,2\n4,5\n", ["column 1", "column 2"], 2),
        ("1,5 2,5\n3,5 4,5\n", ["column 1", "column 2"], 2),
        ("1,5;2,5\n3,5;4,5\n", ["column 1", "column 2"], 2),
        ("oops,2.5,0\n1,2,1\n3,4,0\n5,6,1\n", ["column 1", "column 2", "column 3"], 4),
        ("a,x\nb,y\na,y\n", ["column 1", "column 2"], 3),
        ("colour,size\nred,big\nblue,small\n", ["colour", "size"], 2),
        ("country,2020,2021\nPeru,1.5,2\nChad,3,4\n", ["country", "2020", "2021"], 2),
        (",0,1\n0,5,6\n1,7,8\n", ["column 1", "0", "1"], 2),
        (",x\n0,5\n1,7\n", ["column 1", "x"], 2),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', ["column 1", "x", "y"], 2),
        ("x,x,,x (2)\n1,2,3,4\n", ["x", "x (3)", "column 3", "x (2)"], 1),
        ("x\n1,5\n2,5\n", ["x"], 2),
        ("name,x\nAnn,1\nBob,2\nCy,3\nDi,\n", ["name", "x"], 4),
        ("name,x,y\nAnn Lee,1,2\nBob Ray,2\nCy Fox,3,4\n", ["name", "x", "y"], 3),
    ],
)
def test_headers(text, names, n_rows):
    table = pasted(text).table
    assert (list(table.columns), len(table)) == (names, n_rows)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["$1,200.50", "-$3", "($4.50)", "7"], [1200.5, -3, -4.5, 7]),
        (["1.200,5 €", "3 €"], [1200.5, 3]),
        (["12%", "0.5 %", "0"], [12, 0.5, 0]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234", "0.345"], [1.234, 0.345]),
        (["1'234.5", "12-", "１２", "1e-3", ".5", "+2"], [1234.5, -12, 12, 0.001, 0.5, 2]),
        (["1.5", "2,5"], [1.5, 2.5]),
        (["9007199254740991", "7"], [2**53 - 1, 7]),
    ],
)
def test_numbers(cells, numbers):
    assert column(*cells)[0] == numbers


@pytest.mark.parametrize(
    "spelling", ["", "NA", "n/a", "NaN", "null", "None", "?", "-", ".", "#N/A", "#DIV/0!"]
)
def test_missing_numbers(spelling):
    values, reading = column("1.5", spelling, "2")
    np.testing.assert_array_equal(values, [1.5, np.nan, 2])
    assert not reading.warnings


def test_labels_that_only_look_missing_are_kept():
    assert column("None", "mild", "None")[0] == ["None", "mild", "None"]
    assert column("+", "-", "+")[0] == ["+", "-", "+"]
    assert pd.isna(column("mild", "NA", "?", "-")[0]).tolist() == [False, True, True, True]


def test_a_doubtful_mark_is_asked_for_or_taken_from_other_columns():
    with pytest.raises(InputError, match=r"Line 3, column “v”: “1,234”.*Choose the decimal mark"):
        column("12", "1,234")
    with pytest.raises(InputError, match=r"Line 2.*“1\.234”"):
        pasted("a;b\n1.234;1\n")
    assert column("12", "1,234", decimal=".")[0] == [12, 1234]
    assert column("12", "1,234", decimal=",")[0] == [12, 1.234]
    reading = pasted("a;b\n1.234;0,5\n")
    assert reading.table.iloc[0].tolist() == [1234, 0.5]
    assert "“1.234” is read as 1234" in reading.notes[0]


def test_a_stray_word_is_missing_and_is_reported():
    with pytest.warns(UserWarning, match="“about 2” on line 3"):
        table = read_table(io.StringIO("x,y\n1.5,0\nabout 2,1\n3,0\n4,1\n"))
    np.testing.assert_array_equal(table["x"], [1.5, np.nan, 3, 4])


def test_levels_that_are_mostly_digits_stay_text_and_are_reported():
    values, reading = column(*["0", "1", "2", "3+"] * 5)
    assert values == ["0", "1", "2", "3+"] * 5
    assert "read as text" in reading.warnings[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no table"),
        ("x,y\n", "no rows"),
        ('x,y\n"a\nb",1\nc,2\nLi, Wei,3\nd,4\n', "Line 5 has 3 cells, where 2"),
        ("x y z\n1 2 3\n4 5\n6 7 8\n", "Line 3 has 2 cells, where 3"),
        ('x,y\n1,a\n2,"b\n3,c\n', "Line 3 opens a quotation mark"),
        ("x,y\n$1,a\n€2,b\n", "mixes units: line 2 has “\\$1”, and line 3"),
        ("x,y\n50%,a\n0.5,b\n", "mixes units"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        pasted(text)


@pytest.mark.parametrize(
    "content", [bytes(range(256)) * 4, b"PK\x03\x04 cut short", b"\xd0\xcf\x11\xe0 cut short"]
)
def test_other_files_are_refused(content):
    with pytest.raises(InputError, match="Excel workbook"):
        read(io.BytesIO(content))


@pytest.mark.parametrize(
    "option", [{"separator": ";;"}, {"decimal": ";"}, {"header": 0}, {"skip_rows": -1}, {"encoding": "koi8"}]
)
def test_bad_options(option):
    with pytest.raises(InputError):
        pasted(CLEAN, **option)


def test_a_workbook_is_read_by_the_same_rules():
    rows = [[None, *row] for row in [list(TABLE), *TABLE.to_numpy().tolist()]]
    file = workbook(
        Cover=[["Read me"]], Data=[[], [None, "Rooms"], [], *rows], More=[["a", "b"], [1.234, "0,5"]]
    )
    reading = read(file)
    assert_frame_equal(reading.table, TABLE)
    assert (reading.sheet, reading.sheet_names, reading.skip_rows) == ("Data", ("Cover", "Data", "More"), 3)
    assert read_table(file, sheet="More").iloc[0].tolist() == [1.234, 0.5]
    assert read(file, sheet=2).sheet == "More"
    with pytest.raises(InputError, match="no sheet “Nope”"):
        read(file, sheet="Nope")
    with pytest.raises(InputError, match="no table"):
        read(workbook(Empty=[]))


def test_one_far_cell_is_refused_before_the_sheet_is_loaded():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["Z1000000"] = 1
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match="spans more than"):
        read(file)


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile(file := workbook(Data=[["x"], [1]]), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/image.bmp", bytes(2**20))
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        read(file)


def test_size_limits(monkeypatch):
    assert len(pasted("x,y\n" + "1,2\n" * limits.MAX_ROWS).table) == limits.MAX_ROWS
    with pytest.raises(InputError, match="more than 200,000 rows"):
        pasted("x,y\n" + "1,2\n" * (limits.MAX_ROWS + 1))
    with pytest.raises(InputError, match="more than 2,000 columns"):
        pasted("1," * 2001)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(InputError, match="larger than 1 MB"):
        read(io.BytesIO(bytes(2**20 + 1)))


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    rows=st.lists(
        st.tuples(
            st.floats(allow_nan=False, allow_infinity=False),
            st.integers(-(10**12), 10**12),
            st.sampled_from(["a,b", 'say "hi"', "x;y", "p|q r", "北京"]),
        ),
        min_size=1,
        max_size=8,
    ),
    marks=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", "|.", ",,"]),
)
def test_what_pandas_writes_comes_back_exactly(rows, marks):
    table = pd.DataFrame([*rows, (0.5, 1, "z")], columns=["real", "whole", "text"])
    text = table.to_csv(index=False, sep=marks[0], decimal=marks[1])
    assert_frame_equal(pasted(text).table, table, check_exact=True)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.text('01a,,;.\t "\n\n\n-%#:', max_size=40))
def test_any_text_gives_a_table_or_a_message(text):
    try:
        table = pasted(text).table
    except InputError as error:
        assert isinstance(error.message, Message)
    else:
        assert table.size and table.columns.is_unique
