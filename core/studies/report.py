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
    return Predictions(fitted.predict(X), run.predict_proba(X) if has_probabilities else None)


@np.errstate(all="ignore")
def metrics(fitted: FittedExperiment, rows: Split) -> dict[str, float]:
    """Measure how the final weights do on these rows, which all count alike."""
    run = fitted.run
    loss = float(run.evaluate(*rows, frames=slice(-1, None)).loss[0])
    return _measured(fitted, rows.y, fitted.predict(rows.X), run.scores(rows.X), loss)


@np.errstate(all="ignore")
def constant_metrics(fitted: FittedExperiment, rows: Split) -> dict[str, float]:
    """Measure a guess that looks at no feature: the training rows' mean, or their commonest class."""
    trained_on, y = fitted.prepared.train.y, rows.y
    if fitted.prepared.dataset.is_regression:
        return _measured(fitted, y, np.full(len(y), trained_on.mean()), np.zeros(len(y)), np.nan)
    shares = np.bincount(trained_on, minlength=y.max() + 1) / len(trained_on)
    loss = float(-np.log(shares[y][shares[y] > 0]).mean())
    return _measured(fitted, y, np.full(len(y), shares.argmax()), np.zeros(len(y)), loss)


def _measured(
    fitted: FittedExperiment, y: np.ndarray, predicted: np.ndarray, scores: np.ndarray, loss: float
) -> dict[str, float]:
    run = fitted.run
    if fitted.prepared.dataset.is_regression:
        mse = np.mean((y - predicted) ** 2)
        return {
            N_("R²"): float(1 - mse / (y.var() or np.nan)),
            N_("Mean absolute error"): float(np.abs(y - predicted).mean()),
            N_("Root mean squared error"): float(np.sqrt(mse)),
        }
    found = {N_("Accuracy"): float(np.mean(predicted == y))}
    if fitted.model.has_probabilities and not run.parts:
        found[N_("Log loss")] = loss
    if run.strategy is None:
        is_positive, is_called = y == run.classes[1], predicted == run.classes[1]
        hits = np.sum(is_positive & is_called)
        found[N_("Precision")] = float(hits / is_called.sum())
        found[N_("Recall")] = float(hits / is_positive.sum())
        found[N_("Area under the ROC curve")] = roc_curve(scores, is_positive)[2]
    return found


def judged_rows(fitted: FittedExperiment) -> Split:
    """Return the test rows, or the training rows if there are none."""
    return fitted.prepared.test if len(fitted.prepared.test.y) else fitted.prepared.train


def confusion_matrix(fitted: FittedExperiment, rows: Split) -> np.ndarray:
    """Return how many rows of each class (down) were given each class (across)."""
    count = len(fitted.prepared.dataset.class_names)
    return np.bincount(count * rows.y + fitted.predict(rows.X), minlength=count**2).reshape(count, count)
