"""`core.fit` as scikit-learn estimators, for pipelines, grid searches and the rest."""

import warnings
from collections.abc import Mapping
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd

import core
from core import multiclass as strategies
from core.messages import InputError
from core.models import MODELS
from core.preparation.row_weights import ClassWeight
from core.results.run import Run
from core.support.extras import needing

with needing("scikit-learn", "sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data

_OF_THE_PATH = ("model", "multiclass", "prior", "l1_ratio", "fit_intercept", "standardize", "class_weight")
_CHECKS = {"ensure_all_finite": False, "dtype": float}  # `core` names the very cell that is not finite.


class _LinearModel(BaseEstimator):
    _task: ClassVar[str]
    model: str
    seed: int
    strength: float | Literal["cv"] | None

    def __init__(
        self,
        model: str = "linear",
        *,
        prior: str = "flat",
        strength: float | Literal["cv"] | None = None,
        l1_ratio: float | None = None,
        optimizer: str | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        schedule: str | None = None,
        epochs: int | None = None,
        seed: int = 0,
        shuffle: bool = True,
        fit_intercept: bool = True,
        start: tuple[Any, Any] | None = None,
        standardize: bool = False,
        before: Mapping[int, Mapping[str, Any]] | None = None,
        frames: int = 200,
        record: str = "spread",
    ) -> None:
        self._hold(locals())

    def _hold(self, keywords: dict[str, Any]) -> None:
        """Store each keyword under its own name, unchecked, as scikit-learn asks."""
        for name in self._get_param_names():
            setattr(self, name, keywords[name])

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the model, and keep the whole run as `run_`."""
        if self.model in MODELS and MODELS[self.model].task != self._task:
            raise InputError("model={model} is not one for {task}.", model=repr(self.model), task=self._task)
        X, y = validate_data(self, X, y, ensure_min_samples=2, **_CHECKS)
        if self._task == "classification" and y.dtype.kind in "fO":  # Only these can hold anything else.
            check_classification_targets(y)
        if hasattr(self, "feature_names_in_"):
            X = pd.DataFrame(X, columns=self.feature_names_in_, copy=False)
        keywords = self.get_params() | {"sample_weight": sample_weight}
        if isinstance(self.strength, str) and self.strength == "cv":
            own = {name: keywords[name] for name in (*_OF_THE_PATH, "sample_weight") if name in keywords}
            keywords["strength"] = core.cross_validate(X, y, seed=self.seed, **own).best
        self.run_: Run = core.fit(X, y, **keywords)
        self.strength_ = self.run_.settings.strength
        self._take_weights(self.run_)
        # The status of any other run would take a second fit to find.
        if self.run_.has_diverged or (
            self.run_.settings.optimizer == "exact" and self.run_.status != "converged"
        ):
            warnings.warn(
                " ".join(self.run_.notes) or "The fit has not converged.", ConvergenceWarning, stacklevel=2
            )
        return self

    def _take_weights(self, run: Run) -> None:
        self.coef_, self.intercept_ = run.weights, run.intercept

    def _rows(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **_CHECKS)

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's class, or its fitted mean."""
        rows = self._rows(X)
        return self.run_.predict(rows)


class LinearRegressor(RegressorMixin, _LinearModel):
    """A linear model of a number. It takes the keywords of `core.fit`.

    `strength="cv"` chooses the strength by five-fold cross-validation. After `fit` it has `coef_`,
    `intercept_`, `strength_`, and `run_`, which holds the history and a copy of the training rows.
    """

    _task = "regression"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.model in MODELS and MODELS[self.model].domain is not None
        return tags


class LinearClassifier(ClassifierMixin, _LinearModel):
    """A linear model of two or more classes. It takes the keywords of `core.fit`.

    `strength="cv"` chooses the strength by five-fold cross-validation. After `fit` it has `classes_`,
    `coef_`, `intercept_`, `strength_`, and `run_`, which holds the history and a copy of the training rows.
    """

    _task = "classification"
    multiclass: str | None

    def __init__(
        self,
        model: str = "logistic",
        *,
        multiclass: str | None = None,
        prior: str = "flat",
        strength: float | Literal["cv"] | None = None,
        l1_ratio: float | None = None,
        optimizer: str | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        schedule: str | None = None,
        epochs: int | None = None,
        seed: int = 0,
        shuffle: bool = True,
        fit_intercept: bool = True,
        start: tuple[Any, Any] | None = None,
        standardize: bool = False,
        before: Mapping[int, Mapping[str, Any]] | None = None,
        class_weight: ClassWeight = None,
        frames: int = 200,
        record: str = "spread",
    ) -> None:
        self._hold(locals())

    def _take_weights(self, run: Run) -> None:
        self.classes_ = run.classes
        self.coef_, self.intercept_ = np.atleast_2d(run.weights), np.atleast_1d(run.intercept)

    def decision_function(self, X: Any) -> np.ndarray:
        """Return a number that is positive for the second of two classes, or else one for each class.

        For one-vs-one it is the class's votes, and a fraction that breaks ties.
        """
        rows = self._rows(X)
        confidence = self.run_.scores(rows) - self.run_.problem.model.cut
        return strategies.standing(confidence.T, len(self.classes_)).T if self.run_.pairs else confidence

    def _has_probabilities(self) -> bool:
        return self.model in MODELS and MODELS[self.model].has_probabilities and self.multiclass != "ovo"

    @available_if(_has_probabilities)
    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each row's probabilities, with a column for each of `classes_`."""
        rows = self._rows(X)
        return self.run_.predict_proba(rows)
