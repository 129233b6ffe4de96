"""From the `sample_weight` and `class_weight` that a user passes to one checked weight for each row."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from core.messages import InputError
from core.preparation import inputs
from core.weighting import RowWeights

ClassWeight = str | Mapping[Any, float] | None


def row_weights_from(
    X: Any, y: np.ndarray, classes: np.ndarray | None, sample_weight: Any, class_weight: ClassWeight
) -> RowWeights:
    """Return the product of the two kinds of weight, or None if neither is given. `y` has class numbers."""
    if sample_weight is None and class_weight is None:
        return None
    inputs.check_row_order(X, sample_weight, "sample_weight")
    weights = np.ones(len(y)) if sample_weight is None else _checked(sample_weight, len(y))
    if class_weight is not None:
        if classes is None:
            raise InputError("class_weight cannot be used here. Regression has no classes.")
        weights = weights * _by_class(class_weight, classes, np.bincount(y, weights, len(classes)))[y]
    if len(y) and not weights.any():
        raise InputError("Every row has a weight of zero. Give some rows a weight above 0.")
    return weights


def _checked(sample_weight: Any, rows: int) -> np.ndarray:
    weights = inputs.as_numbers(sample_weight)
    if weights.shape not in ((rows,), (rows, 1)):
        raise InputError("sample_weight needs one number for each of the {rows} rows.", rows=rows)
    weights = weights.ravel()
    if (row := _first_refused(weights)) is not None:
        raise InputError(
            "sample_weight has {value} in row {row}, where a finite number, 0 or more, is needed.",
            value=inputs.shown(weights[row]),
            row=row,
        )
    return weights.astype(float)


def _first_refused(weights: np.ndarray) -> int | None:
    if (cell := inputs.first_unusable(weights)) is not None:
        return cell[0]
    is_negative = weights.astype(float) < 0
    return int(is_negative.argmax()) if is_negative.any() else None


def _by_class(class_weight: ClassWeight, classes: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Return the weight of each class. `totals` is the summed sample weight of each."""
    if isinstance(class_weight, str) and class_weight == "balanced":
        return np.divide(1, totals, out=np.zeros(len(totals)), where=totals > 0)
    if not isinstance(class_weight, Mapping):
        raise InputError(
            "class_weight must be 'balanced' or a dict by label, not {value}.", value=repr(class_weight)
        )
    labels = classes.tolist()
    if unknown := [label for label in class_weight if label not in labels]:
        raise InputError("class_weight names {label}, which is no label in y.", label=repr(unknown[0]))
    weights = inputs.as_numbers([class_weight.get(label, 1.0) for label in labels])
    if (place := _first_refused(weights)) is not None:
        raise InputError(
            "class_weight has {value} for {label}, where a finite number, 0 or more, is needed.",
            value=inputs.shown(weights[place]),
            label=repr(labels[place]),
        )
    return weights.astype(float)
