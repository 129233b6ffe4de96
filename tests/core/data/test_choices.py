"""The positive class, a column's kind and its reference level, against statsmodels' own coding."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import core
from core.data.columns import TableChoices
from core.data.encoding import encode, suggest_choices
from core.data.positive import likely_positive
from core.messages import InputError

FAIR = sm.datasets.fair.load_pandas().data.assign(affairs=lambda t: np.where(t.affairs > 0, "any", "none"))
CHOICES = TableChoices("affairs", ("age", "occupation"), "classification", "fill")


def test_a_coded_column_with_a_chosen_reference_and_positive_class():
    choices = replace(
        CHOICES, positive="any", kinds={"occupation": "category"}, references={"occupation": "2"}
    )
    data = encode(FAIR, choices, 0.0, 0)
    summary = core.fit(pd.DataFrame(data.X, columns=data.feature_names), data.y).summary()
    formula = "I(1 * (affairs == 'any')) ~ age + C(occupation, Treatment(2.0))"
    peer = smf.logit(formula, FAIR).fit(disp=0, tol=1e-12)
    order = ["intercept", *(f"occupation = {level}" for level in "13456"), "age"]
    np.testing.assert_allclose(
        summary.loc[order, ["weight", "standard_error"]], np.c_[peer.params, peer.bse], rtol=1e-6
    )


def test_a_gap_gets_the_commonest_level_and_an_unseen_one_the_reference():
    choices = replace(CHOICES, kinds={"occupation": "category"}, references={"occupation": "2"})
    data, new = encode(FAIR, choices, 0.0, 0), pd.DataFrame({"age": 30, "occupation": [np.nan, 3, 9, 2]})
    gap, commonest, unseen, reference = data.transform(new).tolist()
    assert (gap, unseen) == (commonest, reference)
    assert gap != unseen
    assert "count as “2”" in data.transform_notes(new)[-1]


def test_coded_levels_are_in_the_order_of_their_numbers_and_text_can_be_a_number():
    table = pd.DataFrame({"code": [10, 9, 100, 1, 1, 9], "size": [*"123456"], "y": [1.0, 2, 3, 4, 5, 7]})
    choices = TableChoices(
        "y", ("code", "size"), "regression", "drop", kinds={"code": "category", "size": "number"}
    )
    assert encode(table, choices, 0.0, 0).feature_names == ("code = 9", "code = 10", "code = 100", "size")
    with pytest.raises(InputError, match="row 3 has “3\\+”"):
        encode(table.assign(size=["1", "2", "3+", "1", "2", "2"]), choices, 0.0, 0)
    assert "No training row" in encode(table, replace(choices, references={"code": "5"}), 0.0, 0).notes[0]


@pytest.mark.parametrize(
    ("common", "rare", "positive"),
    [
        ("well", "ill", "ill"),
        ("control", "case", "case"),
        ("Not admitted", "Admitted", "Admitted"),
        (1, 2, "2"),
        (1, 0, "1"),
        (1.0, -1.0, "1"),
        (True, False, "True"),
        ("Yes", "NO", "Yes"),
        ("是", "否", "是"),
    ],
)
def test_the_likely_positive_is_a_yes_or_else_the_rarer_class(common, rare, positive):
    table = pd.DataFrame({"x": np.arange(9.0) / 2, "label": [common] * 6 + [rare] * 3})
    choices = suggest_choices(table)
    assert choices.positive is None
    assert likely_positive(table, choices) == positive
    data = encode(table, replace(choices, positive=positive), 0.0, 0)
    assert data.class_names[1] == positive
    assert data.y.sum() == (3 if positive == str(rare) else 6)
