"""Which of two classes a reader would call positive."""

import pandas as pd

from core.data.columns import TableChoices, cleaned, find_column
from core.data.reading.labels import TRUTH, as_labels, label_key

_NO = {"0", "-1", "no", "n", "f", "neg", "negative", "-", "否", "无", "阴性", "nein", "non"}
_YES = {
    "1",
    "+1",
    "yes",
    "y",
    "t",
    "pos",
    "positive",
    "+",
    "是",
    "有",
    "阳性",
    "ja",
    "oui",
    "sí",
    "si",
    "sim",
}


def likely_positive(table: pd.DataFrame, choices: TableChoices) -> str | None:
    """Return the "yes" of labels such as 0 and 1, or else the rarer class. None unless there are two."""
    counts = as_labels(cleaned(find_column(table, choices.target))).value_counts().sort_index()
    if choices.task != "classification" or len(counts) != 2:
        return None
    answers = {_answer(label): label for label in counts.index}
    return str(answers[True] if answers.keys() == {True, False} else counts.iloc[::-1].idxmin())


def _answer(label: str) -> bool | None:
    key = label_key(label)
    return True if key in _YES else False if key in _NO else TRUTH.get(key)
