"""The boundary where lists, arrays and pandas objects become checked arrays. Rows count from 0."""

from typing import Any

import numpy as np

from core.messages import InputError
from core.models import Domain

LARGEST = 1e100  # Sums of squares must stay finite.


def column_names(X: Any) -> tuple[str, ...] | None:
    if hasattr(type(X), "column_names"):  # The `columns` of an Arrow table are its cells.
        return tuple(X.column_names)
    return tuple(map(str, X.columns)) if hasattr(X, "columns") else None


def column_order(names: tuple[str, ...] | None, fitted: tuple[str, ...] | None) -> list[int] | None:
    """Return the position of each fitted column among `names`, or None to take them as they come."""
    if not names or not fitted or names == fitted:
        return None
    if missing := [name for name in fitted if name not in names]:
        # pandas numbers the columns that have no names.
        if tuple(map(str, range(len(names)))) in (names, fitted):
            return None
        raise InputError(
            "X has no column “{column}”, which the model was fitted on. "
            "Rename its columns, or pass X.to_numpy() to take them by position.",
            column=missing[0],
        )
    if len(set(fitted)) < len(fitted):
        raise InputError("Columns of X share a name, so they must come in the order of the fit.")
    return [names.index(name) for name in fitted]


def check_row_order(X: Any, y: Any, name: str = "y") -> None:
    """Refuse a pandas y whose index is X's in another order.

    Aligning would be a guess, since a shuffled table whose index was then reset looks just the same.
    """
    if not (hasattr(X, "iloc") and hasattr(y, "iloc")) or len(X) != len(y) or X.index.equals(y.index):
        return
    if set(X.index) == set(y.index) and list(X.index) != list(y.index):
        raise InputError(
            "{name} has the index of X in another order. Pass {name}.loc[X.index] to pair the rows by index, "
            "or {name}.to_numpy() to pair them by position.",
            name=name,
        )


def is_categorical(column: Any) -> bool:
    return _is_category(_dtype_of(column))


def _dtype_of(column: Any) -> Any:
    """Return the dtype of a column, which may come as a table of one column."""
    if hasattr(column, "dtypes") and hasattr(column, "columns"):
        return next(iter(column.dtypes), None)
    return getattr(column, "dtype", None)


def _is_category(dtype: Any) -> bool:
    return hasattr(dtype, "categories")


def _refuse_categories(X: Any) -> None:
    """Refuse categorical columns. NumPy would turn the numeric codes of categories into a quantity."""
    dtypes = X.dtypes if hasattr(X, "dtypes") and hasattr(X, "columns") else [getattr(X, "dtype", None)]
    for position, dtype in enumerate(dtypes):
        if _is_category(dtype):
            names = column_names(X)
            raise InputError(
                "Column {column} of X holds categories. Make indicators of them with pandas.get_dummies, "
                "or use astype(float) if they are a quantity.",
                column=names[position] if names else position,
            )


def as_features(X: Any) -> np.ndarray:
    """Return X as a matrix of finite numbers. A flat list is one feature."""
    if not isinstance(X, np.ndarray):
        if hasattr(type(X), "toarray"):
            raise InputError("X is a sparse matrix, and only dense ones can be fitted. Pass X.toarray().")
        _refuse_categories(X)
    values = as_numbers(X)
    if values.ndim == 1 and not _is_ragged(values):
        values = values[:, None]
    if values.ndim != 2:
        raise InputError("X must be a table, with the same number of columns in every row.")
    if (cell := first_unusable(values)) is not None:
        names = column_names(X)
        raise InputError(
            "X has {value} in row {row}, column {column}, where a finite number below 1e100 is needed.",
            value=shown(values[cell]),
            row=cell[0],
            column=names[cell[1]] if names else cell[1],
        )
    return values.astype(float, copy=False)


def as_numeric_target(y: Any, rows: int, domain: Domain | None) -> np.ndarray:
    values = _as_column(as_numbers(y), rows)
    if (cell := first_unusable(values)) is not None:
        raise InputError(
            "y has {value} in row {row}, where a finite number below 1e100 is needed.",
            value=shown(values[cell]),
            row=cell[0],
        )
    values = values.astype(float)
    if domain and not (is_accepted := domain.accepts(values)).all():
        row = int(is_accepted.argmin())
        raise InputError(domain.refusal, value=float(values[row]), row=row)
    return values


def as_labels(y: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the classes, sorted or in the order that a categorical declares, and each row's class number."""
    classes, numbers = _sorted_labels(y, rows)
    dtype = _dtype_of(y)
    if _is_category(dtype) and dtype.ordered:
        order = np.argsort(dtype.categories.get_indexer(classes))
        return classes[order], np.argsort(order)[numbers]
    return classes, numbers


def _sorted_labels(y: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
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
    """Return whether a list has to be kept as objects.

    NumPy would silently turn a list of words and numbers into words, and refuse a ragged one.
    """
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


def as_numbers(values: Any) -> np.ndarray:
    """Convert values to floats. If any fails, return the cells as they are, so that it can be named."""
    try:
        array = np.asarray(values.astype(float).filled(np.nan) if np.ma.is_masked(values) else values)
        if array.dtype.kind not in "cmM":
            return array.astype(float, copy=False)
        return array.astype(str).astype(object)
    except TypeError, ValueError, OverflowError:
        return np.asarray(values, dtype=object)


def first_unusable(values: np.ndarray) -> tuple[int, ...] | None:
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
    except TypeError, ValueError, OverflowError:
        return False


def shown(cell: Any) -> str:
    if isinstance(cell, float):
        return "NaN" if np.isnan(cell) else f"{cell:g}"
    return repr(cell)
