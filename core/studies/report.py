"""What a fitted model says, for those who want to use it: coefficients, metrics and predictions."""

from dataclasses import dataclass

import numpy as np

from core.experiment.fitted import FittedExperiment
from core.experiment.prepared import Split
from core.messages import N_
from core.studies.thresholds import roc_curve


@dataclass(frozen=True, eq=False)
class Predictions:
    predicted: np.ndarray  # class indices, or numbers
    probabilities: np.ndarray | None  # a column for each of the run's classes


@np.errstate(over="ignore")
def ratios(fitted: FittedExperiment) -> np.ndarray | None:
    """Return the factor by which one more unit of each feature multiplies the odds, or the predicted number.

    Softmax has odds only between two classes, so its ratios are against the first class, which has NaN.
    There are none for a power of an input, which cannot change while the other powers stay as they are.
    """
    run = fitted.run
    if not fitted.model.ratio_name or fitted.prepared.features.degree > 1:
        return None
    if run.strategy == "softmax":
        return np.vstack([np.full_like(run.weights[0], np.nan), np.exp(run.weights[1:] - run.weights[0])])
    return np.exp(run.weights)


@np.errstate(all="ignore")
def predictions(fitted: FittedExperiment, X: np.ndarray) -> Predictions:
    """Return the predictions for rows of features, with probabilities if the model has them."""
    run = fitted.run
    has_probabilities = fitted.model.has_probabilities and run.strategy != "ovo"
    return Predictions(run.predict(X), run.predict_proba(X) if has_probabilities else None)


def metrics(fitted: FittedExperiment, rows: Split) -> dict[str, float]:
    """Measure how the final weights do on these rows, beside a constant guess."""
    X, y = rows
    run, trained_on = fitted.run, fitted.prepared.train.y
    last = run.evaluate(X, y, frames=slice(-1, None))
    if fitted.prepared.dataset.is_regression:
        return {
            N_("R²"): float(last.r2[0]),
            N_("Mean absolute error"): float(last.mae[0]),
            N_("Root mean squared error"): float(np.sqrt(last.mse[0])),
            N_("RMSE of a constant guess"): float(np.sqrt(np.mean((y - trained_on.mean()) ** 2))),
        }
    found = {
        N_("Accuracy"): float(last.accuracy[0]),
        N_("Accuracy of a constant guess"): float(np.mean(y == np.bincount(trained_on).argmax())),
    }
    if fitted.model.has_probabilities and not run.parts:
        found[N_("Log loss")] = float(last.loss[0])
    if run.strategy is None:
        is_positive, is_called = y == run.classes[1], run.predict(X) == run.classes[1]
        hits = np.sum(is_positive & is_called)
        with np.errstate(invalid="ignore"):
            found[N_("Precision")] = float(hits / is_called.sum())
            found[N_("Recall")] = float(hits / is_positive.sum())
            found[N_("Area under the ROC curve")] = roc_curve(run.scores(X), is_positive)[2]
    return found


def confusion_matrix(fitted: FittedExperiment, rows: Split) -> np.ndarray:
    """Return how many rows of each class (down) were given each class (across)."""
    count = len(fitted.prepared.dataset.class_names)
    return np.bincount(count * rows.y + fitted.run.predict(rows.X), minlength=count**2).reshape(count, count)
