"""Text in a table: what stands for a missing value, and which spellings are the same label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

# Excel writes its errors in the language of its menus.
SPREADSHEET_ERRORS = frozenset(
    {"#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#error!", "#getting_data"}
    | {"#spill!", "#calc!", "#field!", "#blocked!", "#connect!", "#busy!", "#unknown!", "#python!", "#溢出!"}
    | {"#nv", "#wert!", "#bezug!", "#zahl!", "#überlauf!", "#kalk!", "#feld!"}
    | {"#valeur!", "#nom?", "#nombre!", "#nul!", "#epars!", "#propagation!"}
    | {"#n/d", "#¡div/0!", "#¡valor!", "#¡ref!", "#¿nombre?", "#¡num!", "#¡nulo!", "#¡desbordamiento!"}
    | {"#valor!", "#nome?", "#núm!", "#nulo!", "#despejar!", "#valore!", "#rif!", "#espansione!"}
    | {"#n/b", "#deel/0!", "#waarde!", "#verw!", "#naam?", "#getal!", "#leeg!", "#overloop!"}
    | {"#" * width for width in range(3, 31)}  # a number that is too wide for its column
)
MISSING = SPREADSHEET_ERRORS | frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "<na>", "nat", "null", "(null)", "\\n", "?", "缺失"}
    | {".", "..", "...", "-", "--", "---", "–", "—"}
)
# Among labels these are answers: none, mild, severe.
MISSING_AMONG_NUMBERS = MISSING | {"none", "nil", "missing", "unknown", "nd", "n.d.", "/", "无", "空", "未知"}
# North America, sodium, a name. Reading a file decides whether these are missing; in a table they are labels.
LOOKALIKES = ("NA", "Na", "na", "NAN", "Nan", "NAT", "Nat", "nat")
# A logical cell, as spreadsheets in several languages show it.
TRUTH = dict.fromkeys(("true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"), True)
TRUTH |= dict.fromkeys(("false", "falsch", "faux", "falso", "onwaar"), False)
SHORT_WORDS = {"y", "n", "no", "ja", "si", "ok", "m", "f", "w", "t", "x"}


def tidy(text: str) -> str:
    """Normalise text to one form for each accent, and to single plain spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def label_key(label: str) -> str:
    return tidy(unicodedata.normalize("NFKC", label)).casefold()


def name_key(column_name: object) -> str:
    return label_key(str(column_name)).replace(" ", "")


def _spelling_key(label: str, keep_case: bool = False) -> str:
    return (tidy(unicodedata.normalize("NFKC", label)) if keep_case else label_key(label)).rstrip(".。")


def as_labels(column: pd.Series, known: tuple[str, ...] = (), keep_case: bool = True) -> pd.Series:
    """Convert any column to text labels.

    The spellings of a label become the `known` one, or else the commonest.
    """
    codes, values = pd.factorize(column)
    spellings = [tidy(str(v).removesuffix(".0") if isinstance(v, float) else str(v)) for v in values.tolist()]
    keys = [_spelling_key(spelling, keep_case) for spelling in spellings]
    missing = MISSING - {"-"} if "+" in keys or "-" in known else MISSING  # + and - are a pair of labels
    usual, alike = {_spelling_key(label, keep_case): label for label in known}, _by_meaning(known)
    written: list[str | None] = [None] * len(keys)
    for index in np.argsort(-np.bincount(codes[codes >= 0]), kind="stable").tolist():
        key, spelling = keys[index], spellings[index]
        if key.casefold() not in missing or spelling in LOOKALIKES:
            written[index] = usual.setdefault(key, alike.get(_meaning(key), spelling) if alike else spelling)
    labels = pd.array(written, dtype="str")
    return pd.Series(labels.take(codes, allow_fill=True), index=column.index, name=column.name)


def _meaning(label: str) -> str | bool:
    key = _spelling_key(label)
    return key.lstrip("0") if key.isdigit() else TRUTH.get(key, key)


def _by_meaning(known: tuple[str, ...]) -> dict[str | bool, str]:
    """Return the labels that may be written in another case or language, or without their leading zeros.

    AA beside aa may not.
    """
    meanings = list(map(_meaning, known))
    counts = Counter(meanings)
    return {meaning: label for meaning, label in zip(meanings, known, strict=True) if counts[meaning] == 1}


def case_variants(labels: Iterable[str]) -> dict[str, list[str]]:
    """Group the distinct labels that differ from another only in case."""
    groups: dict[str, list[str]] = {}
    for label in labels:
        groups.setdefault(_spelling_key(label), []).append(label)
    return {key: group for key, group in groups.items() if len(group) > 1}


def is_code(key: str) -> bool:
    """Return whether case may be all that tells such labels apart, as with Co and CO, or AaBb and aabb."""
    return is_genotype(key) or (sum(map(str.isalpha, key)) <= 2 and key not in SHORT_WORDS)


def is_genotype(key: str) -> bool:
    return bool(re.fullmatch(r"(?:([a-z])[/|]?\1 ?)+", key))
