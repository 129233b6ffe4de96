"""Text in a table: what stands for a missing value, and which spellings are the same label."""

import unicodedata

import numpy as np
import pandas as pd

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "<na>", "nat", "null", "(null)", "\\n", "?", "缺失"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
    | {".", "..", "...", "-", "--", "---", "–", "—"}
)
# Among labels these are answers: none, mild, severe.
MISSING_AMONG_NUMBERS = MISSING | {"none", "nil", "missing", "unknown", "nd", "n.d.", "/", "无", "空", "未知"}
# North America, sodium, a name. Reading a file decides whether these are missing; in a table they are labels.
LOOKALIKES = ("NA", "Na", "na", "NAN", "Nan", "NAT", "Nat", "nat")


def tidy(text: str) -> str:
    """One form for each accent, and single plain spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def label_key(label: str) -> str:
    return tidy(unicodedata.normalize("NFKC", label)).casefold()


def name_key(column_name: object) -> str:
    return label_key(str(column_name)).replace(" ", "")


def as_labels(column: pd.Series, known: tuple[str, ...] = ()) -> pd.Series:
    """Any column as text. Spellings apart only in case, spaces or a full stop become the commonest."""
    codes, values = pd.factorize(column)
    spellings = [tidy(str(v).removesuffix(".0") if isinstance(v, float) else str(v)) for v in values.tolist()]
    keys = [label_key(spelling).rstrip(".。") for spelling in spellings]
    missing = MISSING - {"-"} if "+" in keys or "-" in known else MISSING  # + and - are a pair of labels
    usual: dict[str, str] = {}
    written: list[str | None] = [None] * len(keys)
    for index in np.argsort(-np.bincount(codes[codes >= 0]), kind="stable").tolist():
        if keys[index] not in missing or spellings[index] in LOOKALIKES:
            written[index] = usual.setdefault(keys[index], spellings[index])
    labels = pd.array(written, dtype="str")
    return pd.Series(labels.take(codes, allow_fill=True), index=column.index, name=column.name)
