"""The boundary where lists, arrays and pandas objects become checked arrays. Rows count from 0."""

from typing import Any

import numpy as np

from core.messages import InputError

LARGEST = 1e100  # Sums of squares must stay finite.


def column_names(X: Any) -> tuple[str, ...] | None:
    return tuple(map(str, X.columns)) if hasattr(X, "columns") else None


def as_features(X: Any) -> np.ndarray:
    """X as a matrix of finite numbers. A flat list is one feature."""
    values = _as_numbers(X)
    if values.ndim == 1 and not _is_ragged(values):
        values = values[:, None]
    if values.ndim != 2:
        raise InputError("X must be a table, with the same number of columns in every row.")
    if (cell := _first_unusable(values)) is not None:
        names = column_names(X)
        raise InputError(
            "X has {value} in row {row}, column {column}, where a finite number below 1e100 is needed.",
            value=_shown(values[cell]),
            row=cell[0],
            column=names[cell[1]] if names else cell[1],
        )
    return values.astype(float, copy=False)


def as_numeric_target(y: Any, rows: int, model: str) -> np.ndarray:
    values = _as_column(_as_numbers(y), rows)
    if (cell := _first_unusable(values)) is not None:
        raise InputError(
            "y has {value} in row {row}, where a finite number below 1e100 is needed.",
            value=_shown(values[cell]),
            row=cell[0],
        )
    values = values.astype(float)
    if model == "poisson" and (values < 0).any():
        row = int(np.argmax(values < 0))
        raise InputError(
            "Poisson regression needs counts of 0 or more, but y is {value:g} in row {row}.",
            value=float(values[row]),
            row=row,
        )
    if model == "log_linear" and (values <= 0).any():
        row = int(np.argmax(values <= 0))
        raise InputError(
            "Log-linear regression needs y above 0, but y is {value:g} in row {row}.",
            value=float(values[row]),
            row=row,
        )
    return values


def as_labels(y: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's class number."""
    labels = _as_column(np.asarray(y, dtype=object if _mixed(y) else None), rows)
    if labels.dtype == object:
        missing = np.array([_is_missing(label) for label in labels], dtype=bool)
    else:
        missing = np.isinf(labels) | np.isnan(labels) if labels.dtype.kind == "f" else labels != labels
    if missing.any():
        raise InputError("y has no label in row {row}.", row=int(missing.argmax()))
    if labels.dtype != object:
        classes = np.unique(labels)
        return classes, np.searchsorted(classes, labels)
    try:
        ordered = sorted(set(labels))
    except TypeError:  # Numbers beside words have no order of their own.
        ordered = sorted(set(labels), key=lambda label: (type(label).__name__, str(label)))
    numbers = {label: number for number, label in enumerate(ordered)}
    return np.fromiter(ordered, dtype=object), np.array([numbers[label] for label in labels], dtype=np.intp)


def _mixed(y: Any) -> bool:
    """NumPy would silently turn a list of words and numbers into words, and refuse a ragged one."""
    kinds = set(map(type, y)) if isinstance(y, list | tuple) else set()
    return bool(kinds & {list, tuple}) or len({issubclass(kind, str) for kind in kinds}) > 1


def _is_missing(label: Any) -> bool:
    try:
        return label is None or bool(label != label)
    except TypeError:  # pandas.NA is neither equal nor unequal to itself.
        return True


def _as_column(values: np.ndarray, rows: int) -> np.ndarray:
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1 or _is_ragged(values):
        raise InputError("y must be one column, with one value for each row.")
    if len(values) != rows:
        raise InputError("X has {rows} rows but y has {values} values.", rows=rows, values=len(values))
    return values


def _is_ragged(values: np.ndarray) -> bool:
    return values.dtype == object and bool(set(map(type, values)) & {list, np.ndarray})


def _as_numbers(values: Any) -> np.ndarray:
    """Floats if they all convert; otherwise the cells as they are, so that the culprit can be named."""
    try:
        array = np.asarray(values.astype(float).filled(np.nan) if np.ma.is_masked(values) else values)
        if array.dtype.kind not in "cmM":
            return array.astype(float, copy=False)
        return array.astype(str).astype(object)
    except (TypeError, ValueError, OverflowError):
        return np.asarray(values, dtype=object)


def _first_unusable(values: np.ndarray) -> tuple[int, ...] | None:
    if values.dtype == object:
        usable = np.vectorize(_is_usable, otypes=[bool])(values)
    else:
        flat = values.ravel(order="K")
        with np.errstate(all="ignore"):
            if flat @ flat < LARGEST**2:  # One fast pass clears nearly every table.
                return None
        usable = np.abs(values) < LARGEST
    return None if usable.all() else tuple(np.argwhere(~usable)[0].tolist())


def _is_usable(cell: Any) -> bool:
    try:
        return abs(float(cell)) < LARGEST
    except (TypeError, ValueError, OverflowError):
        return False


def _shown(cell: Any) -> str:
    if isinstance(cell, float):
        return "NaN" if np.isnan(cell) else f"{cell:g}"
    return repr(cell)
