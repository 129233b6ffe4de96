"""From a table to the numbers that a model trains on. Nothing is learned from the test rows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from core.data.columns import (
    CATEGORY,
    IDENTIFIER,
    NUMBER,
    ColumnInfo,
    TableChoices,
    cleaned,
    describe_columns,
    find_column,
    is_numeric,
)
from core.data.reading import limits
from core.data.reading.labels import LOOKALIKES, as_labels, name_key
from core.data.reading.numerals import find_numerals
from core.datasets.dataset import held_out
from core.messages import InputError, Message

CLASS_NAMES = ("label", "class", "species", "diagnosis", "survived", "类别", "标签", "分类")
TARGET_NAMES = ("target", "outcome", "response", "目标", *CLASS_NAMES)


@dataclass(frozen=True)
class Coding:
    """How one column becomes features: a number as it is, and a category as one indicator for each level."""

    column: str
    usual: float | str  # the median or the most common level, which fills missing cells
    levels: tuple[str, ...] = ()  # without the reference
    reference: str | None = None  # the level with no indicator; None for a number

    @property
    def feature_names(self) -> tuple[str, ...]:
        if isinstance(self.usual, str):
            return tuple(f"{self.column} = {level}" for level in self.levels)
        return (self.column,)

    @property
    def labels(self) -> tuple[str, ...]:
        """All levels, with the reference first."""
        return () if self.reference is None else (self.reference, *self.levels)

    def values(self, table: pd.DataFrame) -> pd.Series:
        """Return the column of a new table.

        Labels may have been read as numbers there, or the other way round.
        """
        column = find_column(table, self.column)
        if isinstance(self.usual, str):
            return as_labels(column, known=self.labels)
        return _as_numbers(column)

    def level_numbers(self, labels: pd.Series) -> np.ndarray:
        """Return each cell's place among `labels`, or -1 for another label. A gap is the usual one."""
        known = {level: number for number, level in enumerate(self.labels)}
        codes, seen = pd.factorize(labels)
        return np.array([*(known.get(label, -1) for label in seen), known[str(self.usual)]])[codes]

    def features(self, values: pd.Series) -> np.ndarray:
        if isinstance(self.usual, str):
            return self.level_numbers(values)[:, None] == np.arange(1, len(self.levels) + 1)
        return values.fillna(self.usual).to_numpy()[:, None]


@dataclass(frozen=True, eq=False)
class Encoded:
    X: np.ndarray
    y: np.ndarray  # indices into class_names, or the values of a regression
    class_names: tuple[str, ...]
    feature_names: tuple[str, ...]
    is_test: np.ndarray
    rows: np.ndarray  # the position in the table of each row of X
    rows_dropped: int
    cells_filled: int
    codings: tuple[Coding, ...]
    notes: tuple[Message, ...]

    def transform(self, new_table: pd.DataFrame) -> np.ndarray:
        """Return X for every new row.

        A missing cell is filled, and an unseen label counts as the reference.
        """
        limits.check_features(len(new_table), _widths(self.codings))
        return _matrix(self.codings, [coding.values(new_table) for coding in self.codings])

    def transform_notes(self, new_table: pd.DataFrame) -> tuple[Message, ...]:
        """Return what `transform` has to assume about these rows."""
        return tuple(
            note for coding in self.codings for note in _assumptions(coding, coding.values(new_table))
        )


def encode(table: pd.DataFrame, choices: TableChoices, test_share: float, seed: int) -> Encoded:
    """Encode a table as numbers: drop rows, split them, and learn levels and fill values from the training
    rows.

    A row without a target is always dropped.
    """
    target = find_column(table, choices.target)
    chosen = {str(column.name): column for column in (find_column(table, name) for name in choices.features)}
    if not chosen:
        raise InputError("Pick at least one feature.")
    if str(target.name) in chosen:
        raise InputError("“{column}” is the target, so it cannot also be a feature.", column=choices.target)
    limits.check_rows(len(table))

    is_ordered = isinstance(target.dtype, pd.CategoricalDtype) and target.cat.ordered
    ranks = target.cat.codes.to_numpy() if is_ordered else None
    target = cleaned(target) if choices.task == "classification" else _as_numbers(target)
    kinds, references = dict(choices.kinds), dict(choices.references)
    columns = [_of_kind(column, kinds.get(name)) for name, column in chosen.items()]
    rows, notes = _complete_rows(target, columns if choices.missing == "drop" else [])
    target, columns = target.iloc[rows], [column.iloc[rows] for column in columns]

    y, class_names = (
        _classes(target, None if ranks is None else ranks[rows], choices.positive)
        if choices.task == "classification"
        else (target.to_numpy(copy=True), ())
    )
    is_test = held_out(len(rows), test_share, seed, y if class_names else None)
    codings = tuple(_learn(column[~is_test], references.get(str(column.name))) for column in columns)
    limits.check_features(len(rows), _widths(codings))
    for coding in codings:
        if coding.reference and references.get(coding.column, coding.reference) != coding.reference:
            notes.append(
                Message(
                    "No training row of “{column}” has “{level}”, so “{reference}” is the reference.",
                    column=coding.column,
                    level=references[coding.column],
                    reference=coding.reference,
                )
            )
    feature_names = tuple(name for coding in codings for name in coding.feature_names)
    if not feature_names:
        raise InputError("The chosen features have the same value in every training row. Pick others.")
    for coding, column in zip(codings, columns, strict=True):
        notes += _assumptions(coding, column)
    return Encoded(
        X=_matrix(codings, columns),
        y=y,
        class_names=class_names,
        feature_names=feature_names,
        is_test=is_test,
        rows=rows,
        rows_dropped=len(table) - len(rows),
        cells_filled=sum(int(column.isna().sum()) for column in columns),
        codings=codings,
        notes=tuple(notes),
    )


def _of_kind(column: pd.Series, kind: str | None) -> pd.Series:
    if kind == NUMBER:
        return _as_numbers(column).set_axis(column.index)
    return as_labels(cleaned(column)) if kind == CATEGORY else cleaned(column)


def _as_numbers(column: pd.Series) -> pd.Series:
    values = cleaned(column).reset_index(drop=True)
    if is_numeric(values):
        return values
    values = values.mask(values.isin(LOOKALIKES))
    numerals = find_numerals(values.dropna())
    numbers = numerals.values.astype(float).reindex(values.index)
    # With no file around it, a comma in a number could be either mark.
    wrong = values.notna() & (numbers.isna() | values.str.contains(",", regex=False))
    if wrong.any():
        raise InputError(
            "“{column}” must hold numbers, but row {row} has “{value}”.",
            column=str(column.name),
            row=int(wrong.argmax()) + 1,
            value=values[wrong].iloc[0],
        )
    return numbers.rename(column.name)


def _complete_rows(target: pd.Series, columns: list[pd.Series]) -> tuple[np.ndarray, list[Message]]:
    has_target = target.notna().to_numpy()
    if not has_target.any():
        raise InputError("The target “{column}” has no values.", column=str(target.name))
    complete = np.logical_and.reduce([has_target, *(column.notna().to_numpy() for column in columns)])
    if not complete.any():
        raise InputError(
            "Every row has a missing value, most often in “{column}”. Leave it out, or fill missing values.",
            column=str(min(columns, key=pd.Series.count).name),
        )
    notes = []
    if count := int((~has_target).sum()):
        notes.append(Message("Rows dropped because the target is missing: {count:,}.", count=count))
    if count := int((has_target & ~complete).sum()):
        notes.append(Message("Rows dropped because a feature is missing: {count:,}.", count=count))
    return np.flatnonzero(complete), notes


def _classes(
    target: pd.Series, ranks: np.ndarray | None, positive: str | None
) -> tuple[np.ndarray, tuple[str, ...]]:
    """Number the classes in sorted order, or by the `ranks` that an ordered categorical gives its rows.

    Of two classes, the `positive` one comes last.
    """
    labels = (target if ranks is None else target.iloc[np.argsort(ranks)]).drop_duplicates()
    if len(labels) > limits.MAX_CLASSES:
        raise InputError(
            "“{column}” has {count:,} different values, and there can be at most {limit} classes. "
            "Pick another target, or regression if it is a quantity.",
            column=str(target.name),
            count=len(labels),
            limit=limits.MAX_CLASSES,
        )
    if ranks is None:
        key = None if is_numeric(target) else lambda text: text.str.casefold()
        labels = labels.sort_values().sort_values(key=key, kind="stable")
    names = tuple(as_labels(labels))
    if len(names) < 2:
        raise InputError(
            "Every usable row has the class “{label}”. Classification needs at least two.", label=names[0]
        )
    if positive is not None and len(names) == 2:
        if positive not in names:
            raise InputError("“{column}” has no class “{label}”.", column=str(target.name), label=positive)
        if positive == names[0]:
            labels, names = labels.iloc[::-1], names[::-1]
    return pd.Index(labels).get_indexer(target).astype(np.int64), names


def _learn(training: pd.Series, reference: str | None) -> Coding:
    name = str(training.name)
    if training.isna().all():
        raise InputError("“{column}” has no values in the training rows. Leave it out.", column=name)
    if is_numeric(training):
        return Coding(name, float(training.median()))
    counts = training.value_counts().sort_index()
    usual = counts.idxmax()
    reference = reference if reference in counts.index else usual
    levels = counts.index.drop(reference)
    if levels.str.fullmatch(r"-?\d+(\.\d+)?").all():  # Coded levels come in the order of their numbers.
        levels = levels[levels.astype(float).argsort()]
    return Coding(name, usual, tuple(levels), reference)


def _widths(codings: tuple[Coding, ...]) -> dict[str, int]:
    return {coding.column: len(coding.feature_names) for coding in codings}


def _matrix(codings: tuple[Coding, ...], columns: list[pd.Series]) -> np.ndarray:
    blocks = [coding.features(column) for coding, column in zip(codings, columns, strict=True)]
    return np.ascontiguousarray(np.hstack(blocks), dtype=np.float64)


def _assumptions(coding: Coding, values: pd.Series) -> list[Message]:
    notes = []
    usual = coding.usual if isinstance(coding.usual, str) else f"{coding.usual:.10g}"
    if count := int(values.isna().sum()):
        notes.append(
            Message(
                "Missing cells of “{column}” were filled with “{usual}”: {count:,} in all.",
                column=coding.column,
                usual=usual,
                count=count,
            )
        )
    if isinstance(coding.usual, str) and len(unseen := values[coding.level_numbers(values) < 0]):
        notes.append(
            Message(
                "Labels of “{column}” that no training row has count as “{usual}”: "
                "{count:,} in all, such as “{value}”.",
                column=coding.column,
                usual=coding.reference,
                count=len(unseen),
                value=unseen.iloc[0],
            )
        )
    return notes


def suggest_choices(table: pd.DataFrame, target: str | None = None) -> TableChoices:
    """Suggest a target and its features: the number and category columns, as many as the limits allow."""
    infos = describe_columns(table)
    usable = [info for info in infos if info.kind in (NUMBER, CATEGORY)]
    target = _likely_target(usable) if target is None else str(find_column(table, target).name)
    features = [info for info in usable if info.name != target]
    if not features:  # 1, 2, 3, … is no identifier when it is all there is to predict from
        features = [i for i in infos if i.name != target and i.kind == IDENTIFIER]
        features = [i for i in features if is_numeric(find_column(table, i.name))]

    widths = {info.name: info.distinct - 1 if info.kind == CATEGORY else 1 for info in features}
    narrowest_first = sorted(widths, key=widths.__getitem__)
    totals = np.cumsum([widths[name] for name in narrowest_first])
    affordable = set(narrowest_first[: np.count_nonzero(totals <= limits.feature_budget(len(table)))])
    names = tuple(name for name in widths if name in affordable)

    incomplete = np.zeros(len(table), dtype=bool)
    for info in features:
        if info.missing and info.name in affordable:
            incomplete |= cleaned(find_column(table, info.name)).isna().to_numpy()
    has_classes = _has_classes(cleaned(find_column(table, target)).dropna())
    task: Literal["classification", "regression"] = "classification" if has_classes else "regression"
    return TableChoices(target, names, task, "fill" if incomplete.sum() > len(table) / 10 else "drop")


def _likely_target(usable: list[ColumnInfo]) -> str:
    """Return a column named like a target, or else the last that can be predicted."""
    possible = [info for info in usable if info.kind == NUMBER or info.distinct <= limits.MAX_CLASSES]
    if not possible:
        raise InputError("No column can be predicted: that needs numbers that vary, or a few classes.")
    names = {name_key(info.name): info.name for info in possible}
    # Beside a plain x, y may be just the second coordinate.
    likely = TARGET_NAMES if "x" in names else (*TARGET_NAMES, "y")
    return next((names[key] for key in reversed(names) if key in likely), possible[-1].name)


def _has_classes(target: pd.Series) -> bool:
    distinct = target.nunique()
    if not is_numeric(target) or distinct <= 2:
        return True
    most = limits.MAX_CLASSES if name_key(target.name) in CLASS_NAMES else min(6, len(target) // 2)
    return bool(distinct <= most and (target == target.round()).all())
