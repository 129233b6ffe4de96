from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

from core.data.encoding import TableChoices, describe_columns, encode, suggest_choices
from core.messages import InputError

N = 60
RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=N)
CHOICES = TableChoices("sold", ("size", "city"), "classification", "fill")


@pytest.fixture
def houses():
    table = pd.DataFrame(
        {
            "id": range(N),
            "size": NOISE,
            "city": ["Paris", "Lima", "Paris", "Oslo"] * (N // 4),
            "sold": ["no", "Yes", "Yes"] * (N // 3),
        }
    )
    table.loc[[1, 2], "size"] = np.nan
    table.loc[[2, 3], "city"] = None
    table.loc[4, "sold"] = None
    return table.set_axis(range(100, 100 + N))


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("PassengerId", RANDOM.permutation(N), "identifier"),
        ("序号", np.arange(N) % 20, "identifier"),
        ("No", np.arange(N) + 1, "identifier"),
        ("student", np.arange(N) + 1, "identifier"),
        ("column 1", RANDOM.permutation(N), "identifier"),
        ("code", [f"A{i}" for i in range(N)], "identifier"),
        ("Year", np.arange(N) + 1960, "number"),
        ("day", np.arange(N) + 1, "number"),
        ("Hour (Coded)", np.arange(N) % 27 + 1, "number"),
        ("population", RANDOM.integers(10**5, 10**7, N), "number"),
        ("acid", np.arange(N) * 2, "number"),
        ("remark", [f"seen on visit {i}" for i in range(N)], "free text"),
        ("when", [f"{i % 28 + 1}/01/2024" for i in range(N)], "date"),
        ("when", pd.date_range("2024-01-01", periods=N), "date"),
        ("member", NOISE > 0, "category"),
        ("country", ["Peru"] * N, "constant"),
        ("blank", [np.nan] * N, "empty"),
    ],
)
def test_kinds(name, values, kind):
    assert describe_columns(pd.DataFrame({name: values, "other": NOISE}))[0].kind == kind


def test_without_names_long_codes_are_identifiers_and_amounts_are_not():
    codes = RANDOM.integers(10**6, 2 * 10**6, N)
    codes[1] = codes[0]
    for values, kind in [(codes, "identifier"), (codes // 100 * 100, "number"), (codes // 1000, "number")]:
        assert describe_columns(pd.DataFrame({"column 1": values, "column 2": NOISE}))[0].kind == kind


def test_counts_and_suggestions(houses):
    counts = [(info.missing, info.distinct) for info in describe_columns(houses)]
    assert counts == [(0, N), (2, N - 2), (2, 3), (1, 2)]
    assert {suggest_choices(houses)} == {replace(CHOICES, missing="drop")}
    assert suggest_choices(houses, "size") == TableChoices("size", ("city", "sold"), "regression", "drop")
    assert suggest_choices(houses.rename(columns={"city": "Label"})).target == "Label"
    assert suggest_choices(houses.assign(size=np.where(NOISE > 0, NOISE, np.nan))).missing == "fill"


def test_a_count_is_a_feature_when_there_is_no_other():
    assert suggest_choices(pd.DataFrame({"column 1": range(N), "column 2": NOISE})).features == ("column 1",)


def test_filling_and_indicators_agree_with_scikit_learn(houses):
    encoded = encode(houses, CHOICES, 0.25, 0)
    kept = houses.iloc[encoded.rows]
    train = kept[~encoded.is_test]
    size = SimpleImputer(strategy="median").fit(train[["size"]]).transform(kept[["size"]])
    city = OneHotEncoder(drop=["Paris"], sparse_output=False).fit_transform(kept[["city"]].fillna("Paris"))
    np.testing.assert_array_equal(encoded.X, np.hstack([size, city]))
    assert encoded.X.flags.c_contiguous and encoded.X.dtype == np.float64
    assert encoded.feature_names == ("size", "city = Lima", "city = Oslo")
    assert encoded.class_names == ("no", "Yes")
    assert [encoded.class_names[k] for k in encoded.y] == kept["sold"].tolist()
    assert (encoded.rows_dropped, encoded.cells_filled) == (1, 4)
    np.testing.assert_array_equal(encoded.transform(kept), encoded.X)


def test_dropping(houses):
    encoded = encode(houses, replace(CHOICES, missing="drop"), 0.25, 0)
    assert encoded.rows.tolist() == [0, *range(5, N)]
    assert (encoded.rows_dropped, encoded.cells_filled) == (4, 0)


def test_nothing_is_learned_from_the_test_rows(houses):
    before = encode(houses, CHOICES, 0.5, 3)
    houses.loc[houses.index[before.rows[before.is_test]], ["size", "city"]] = [1e6, "Atlantis"]
    after = encode(houses, CHOICES, 0.5, 3)
    assert after.codings == before.codings
    np.testing.assert_array_equal(after.X[~after.is_test], before.X[~before.is_test])
    assert not after.X[after.is_test, 1:].any()
    assert "Atlantis" in after.notes[-1]


def test_numeric_targets():
    table = pd.DataFrame({"x": NOISE, "y": [10.0, 2.0, -1.5] * (N // 3)})
    classes = encode(table, TableChoices("y", ["x"], "classification", "drop"), 0.2, 0)
    assert (classes.class_names, classes.y[:3].tolist()) == (("-1.5", "2", "10"), [2, 1, 0])
    values = encode(table, TableChoices("y", ["x"], "regression", "drop"), 0.2, 0)
    assert (values.class_names, values.y.tolist()) == ((), table["y"].tolist())


def test_new_rows(houses):
    encoded = encode(houses, CHOICES, 0, 0)
    new = pd.DataFrame({" CITY": ["oslo ", "Rome", None], "extra": 0, "Si ze": ["1.5", None, 2]})
    median = houses.dropna(subset="sold")["size"].median()
    np.testing.assert_array_equal(encoded.transform(new), [[1.5, 0, 1], [median, 0, 0], [2, 0, 0]])
    assert "count as “Paris”: 1 in all, such as “Rome”" in encoded.transform_notes(new)[-1]
    assert encoded.transform(new.iloc[:0]).shape == (0, 3)
    with pytest.raises(InputError, match="no column “city”"):
        encoded.transform(new[["Si ze"]])
    with pytest.raises(InputError, match="“size” must hold numbers, but row 2 has “big”"):
        encoded.transform(pd.DataFrame({"size": ["1", "big"], "city": "Lima"}))


@pytest.mark.parametrize(("levels", "new"), [(["3+", "3+", "1"], 1.0), (["+", "+", "-"], "-")])
def test_a_label_alone_in_new_rows_keeps_its_meaning(levels, new):
    table = pd.DataFrame({"x": levels, "y": [1.0, 2.0, 3.0]})
    encoded = encode(table, TableChoices("y", ("x",), "regression", "drop"), 0, 0)
    assert encoded.transform(pd.DataFrame({"x": [new]})).tolist() == [[1]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"features": ()}, "at least one feature"),
        ({"features": ("sold",)}, "is the target"),
        ({"target": "price"}, "no column “price”"),
        ({"task": "regression"}, "row 1 has “no”"),
        ({"target": "id"}, "at most 20 classes"),
        ({"target": "same"}, "at least two"),
        ({"target": "blank"}, "has no values"),
        ({"features": ("same",)}, "same value"),
        ({"features": ("size", "blank")}, "“blank” has no values in the training rows"),
        ({"features": ("size", "blank"), "missing": "drop"}, "most often in “blank”"),
    ],
)
def test_refusals_name_the_cause(houses, change, message):
    with pytest.raises(InputError, match=message):
        encode(houses.assign(same="a", blank=np.nan), replace(CHOICES, **change), 0.2, 0)


@pytest.mark.parametrize(("n_rows", "n_levels", "limit"), [(2_000, 502, 500), (50_000, 300, 200)])
def test_too_many_features_are_refused_and_never_suggested(n_rows, n_levels, limit):
    row = np.arange(n_rows)
    table = pd.DataFrame({"x": row / 2, "shop": [f"s{i % n_levels}" for i in row], "y": row / 3})
    assert suggest_choices(table).features == ("x",)
    with pytest.raises(InputError, match=f"is {limit}. Leave some out: “shop”"):
        encode(table, TableChoices("y", ("x", "shop"), "regression", "drop"), 0, 0)
