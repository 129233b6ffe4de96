"""Checked training data in the optimised space, and what is needed to read a score as a prediction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from core import losses, multiclass
from core.messages import InputError
from core.models import MODELS, Model
from core.objective import Objective
from core.preparation import inputs
from core.preparation.row_weights import ClassWeight, row_weights_from
from core.preparation.scaling import Scaling, fit_scaling
from core.settings import Settings
from core.weighting import RowWeights, normalised, of_rows

MANY_CLASSES = 20
_MOST_COPIED = 250_000  # cells


@dataclass(frozen=True, eq=False)
class Problem:
    model_name: str
    whole_design: np.ndarray
    y: np.ndarray  # what the loss sees: class numbers, or the model's target
    scaling: Scaling
    classes: np.ndarray | None = None
    strategy: str | None = None  # None when there is one score
    names: tuple[str, ...] | None = None
    row_weights: RowWeights = None
    kept: np.ndarray | None = None  # which of the given rows these are, if some had a weight of 0
    own_rows: np.ndarray | None = None  # of the whole design, for a pair of classes that holds no copy

    @property
    def design(self) -> np.ndarray:
        return self.whole_design if self.own_rows is None else self.whole_design.take(self.own_rows, axis=0)

    @property
    def model(self) -> Model:
        return MODELS[self.model_name]

    @property
    def class_count(self) -> int:
        return 0 if self.classes is None else len(self.classes)

    @property
    def pairs(self) -> tuple[tuple[int, int], ...]:
        return multiclass.class_pairs(self.class_count) if self.strategy == "ovo" else ()

    @property
    def score_shape(self) -> tuple[int, ...]:
        return () if self.strategy is None else (len(self.pairs) or self.class_count,)

    @property
    def has_parts(self) -> bool:
        return self.strategy in ("ovr", "ovo")

    @property
    def row_loss(self) -> losses.Loss:
        return losses.SOFTMAX if self.strategy == "softmax" else self.model.loss

    def objective(self, l1: float = 0.0, l2: float = 0.0) -> Objective:
        """Build the objective. Only for a problem with a single model."""
        scaling, scores = self.scaling, self.class_count if self.strategy else 1
        origin = scaling.mean / scaling.scale
        return Objective(
            self.design,
            self.y,
            self.row_loss,
            scaling.fit_intercept,
            l1,
            l2,
            scores,
            origin,
            self.row_weights,
        )

    def parts(self) -> list[Problem]:
        """Return the problems to solve: the binary ones of one-vs-rest and one-vs-one, or else this one."""
        if self.classes is None or self.strategy is None or not self.has_parts:
            return [self]
        tasks = multiclass.binary_tasks(self.strategy, self.class_count, self.y)
        labels = [self.classes[list(pair)] for pair in self.pairs] or [np.array([False, True])] * len(tasks)
        # Each row is in a pair with every other class, so the copies would be many times the table.
        may_copy, parts = self.whole_design.size * self.class_count <= _MOST_COPIED, []
        for (rows, y), classes in zip(tasks, labels, strict=True):
            row_weights = normalised(of_rows(self.row_weights, rows))
            part = replace(self, y=y, classes=classes, strategy=None, row_weights=row_weights)
            if self.pairs and may_copy:
                part = replace(part, whole_design=self.design[rows])
            elif self.pairs:
                part = replace(part, own_rows=np.asarray(rows))
            parts.append(part)
        return parts

    def design_of(self, X: Any) -> np.ndarray:
        """Scale new rows as the training rows were, and add the column of ones."""
        features, names, expected = inputs.as_features(X), inputs.column_names(X), len(self.scaling.scale)
        if not len(features):
            features = features.reshape(0, expected)
        if features.shape[1] != expected:
            raise InputError(
                "X has {found} columns, but the model was fitted on {expected}.",
                found=features.shape[1],
                expected=expected,
            )
        if order := inputs.column_order(names, self.names):
            features = features[:, order]
        return self.scaling.design(features)

    def start_of(self, start: tuple[Any, Any] | None) -> np.ndarray:
        """Return the parameters for `start`, which is in the user's units."""
        shape = (*self.score_shape, len(self.scaling.scale))
        if start is None:
            return np.zeros((*self.score_shape, self.whole_design.shape[1]))
        weights, intercept = np.atleast_1d(start[0]), np.asarray(start[1])
        if weights.shape != shape or intercept.shape not in ((), self.score_shape):
            raise InputError(
                "start needs weights of shape {weights} and an intercept of shape {intercept}.",
                weights=str(shape),
                intercept=str(self.score_shape),
            )
        if intercept.any() and not self.scaling.fit_intercept:
            raise InputError("start has an intercept, but fit_intercept is False.")
        return self.scaling.to_parameters(weights, intercept)


class Objectives(Sequence[Objective]):
    """The objective of each of a problem's parts. One that must copy its rows lasts only while in use."""

    def __init__(self, parts: Sequence[Problem], penalty: tuple[float, float]) -> None:
        self._parts, self._penalty = parts, penalty
        self._kept = [part.objective(*penalty) if part.own_rows is None else None for part in parts]

    def __len__(self) -> int:
        return len(self._parts)

    def __getitem__(self, index: Any) -> Any:
        return self._kept[index] or self._parts[index].objective(*self._penalty)


def prepare(
    X: Any, y: Any, settings: Settings, sample_weight: Any = None, class_weight: ClassWeight = None
) -> Problem:
    """Check the data and scale it. A row with a weight of 0 is left out, as if it had not been given."""
    features, model = inputs.as_features(X), MODELS[settings.model]
    rows, classes, strategy = len(features), None, None
    inputs.check_row_order(X, y)
    if model.task == "regression":
        target = model.target(inputs.as_numeric_target(y, rows, model.domain))
    else:
        classes, target = inputs.as_labels(y, rows)
    row_weights, kept = row_weights_from(X, target, classes, sample_weight, class_weight), None
    if row_weights is not None and not row_weights.all():
        kept = np.flatnonzero(row_weights)
        features, target, row_weights, rows = features[kept], target[kept], row_weights[kept], len(kept)
        if classes is not None:
            present, target = np.unique(target, return_inverse=True)
            classes = classes[present]
    if rows == 0:
        raise InputError("There are no training points yet. Add at least two.")
    if rows == 1:
        raise InputError("There is only one training point. Add at least one more.")
    if features.shape[1] == 0:
        raise InputError("X has no columns. Choose at least one feature.")
    if classes is not None and len(classes) == 1:
        raise InputError("All training points are of one class. Add a point of another class.")
    if classes is not None and len(classes) > 2:
        if len(classes) > MANY_CLASSES and not inputs.is_categorical(y):
            _refuse_measurements(classes, target)
        strategy = settings.multiclass or ("softmax" if model.has_softmax else "ovr")
    row_weights = normalised(row_weights)
    scaling, design = fit_scaling(features, settings.standardize, settings.fit_intercept, row_weights)
    names = inputs.column_names(X)
    return Problem(
        settings.model, design, target.astype(float), scaling, classes, strategy, names, row_weights, kept
    )


def _refuse_measurements(classes: np.ndarray, target: np.ndarray) -> None:
    """Refuse a y that looks like measurements and not like classes.

    The default model is a classifier, and would otherwise grind away at one class for each value.
    """
    values = classes.tolist()
    # Codes of classes are whole and each one recurs, while a measurement has rare values at its extremes.
    is_measured = all(isinstance(value, Real) for value in values) and (
        any(value % 1 for value in values) or np.bincount(target).min() < 3
    )
    if is_measured or len(classes) > len(target) / 2:
        raise InputError(
            "y has {classes} different values in {rows} rows, which is too many for classes. To predict a "
            "number, choose a regression model, such as model='linear'. If they are classes, pass y as a "
            "pandas Categorical.",
            classes=len(classes),
            rows=len(target),
        )
