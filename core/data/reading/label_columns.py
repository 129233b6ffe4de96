"""Columns of labels: which cells are missing, and which spellings are one label."""

import pandas as pd

from core.data.reading.labels import LOOKALIKES, as_labels, case_variants, is_code, is_genotype
from core.messages import Message

FREQUENT = 0.05  # of a column's cells


def settle_lookalikes(
    cells: pd.Series, keep: bool | None, notes: list[Message], warnings: list[Message]
) -> pd.Series:
    """Empty the cells such as NA, unless they are written like the labels around them."""
    suspects = cells.isin(LOOKALIKES)
    if keep is None and suspects.any():
        value = cells[suspects].mode()[0]
        others = as_labels(cells[~suspects], keep_case=False).dropna().drop_duplicates()
        is_frequent = suspects.mean() >= FREQUENT
        if value.isupper():  # beside EU and APAC, but not beside M and F, or YES and NO
            is_plain = is_frequent and others.str.fullmatch("[A-Z]{2,5}").all()
        else:  # beside K and Ca, or Ann and Bob
            is_plain = value.istitle() and others.str.istitle().all()
        keep = bool(is_plain and len(others) and not others.str.lower().isin(("yes", "true")).any())
        about = {"column": cells.name, "value": value, "count": int(suspects.sum())}
        if keep:
            notes.append(Message("“{value}” in “{column}” is read as a label, not as missing.", **about))
        elif is_frequent:
            warnings.append(
                Message(
                    "“{value}” in “{column}” counts as missing: {count:,} in all. "
                    "If it is a label, correct the reading to keep it.",
                    **about,
                )
            )
    return cells if keep else cells.mask(suspects, "")


def label_column(
    cells: pd.Series,
    known: tuple[str, ...],
    keep_case: bool | None,
    notes: list[Message],
    warnings: list[Message],
) -> pd.Series:
    labels = as_labels(cells, known, keep_case=bool(keep_case))
    is_merged = labels.nunique() < cells[labels.notna()].nunique()
    if is_merged and keep_case is None:
        apart = as_labels(cells)
        variants = case_variants(apart.dropna().unique())
        # One word in two cases shows that the column was typed without care for case.
        if variants and all(map(is_code, variants)):
            about = {"column": cells.name, "labels": " / ".join(next(iter(variants.values()))[:4])}
            has_hybrid = any(
                is_genotype(key) and not (label.isupper() or label.islower())
                for key, group in variants.items()
                for label in group
            )
            if has_hybrid or labels.nunique() == 1:
                notes.append(
                    Message("Labels of “{column}” that differ in case are kept apart: {labels}.", **about)
                )
                return apart
            warnings.append(
                Message(
                    "{labels} in “{column}” count as one label. If case matters, correct the reading.",
                    **about,
                )
            )
            return labels
    if is_merged:
        notes.append(
            Message(
                "Labels of “{column}” that are spellings of the same word were merged.", column=cells.name
            )
            if keep_case
            else Message(
                "Labels of “{column}” that differ only in case, spaces or a full stop were merged.",
                column=cells.name,
            )
        )
    return labels
