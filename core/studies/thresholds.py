"""What moving the threshold does to a two-class model: a score above the cut is called positive."""

from typing import NamedTuple

import numpy as np


class Confusion(NamedTuple):
    """Counts of rows, one for each cut."""

    true_positive: np.ndarray
    false_positive: np.ndarray
    false_negative: np.ndarray
    true_negative: np.ndarray

    @property
    def true_positive_rate(self) -> np.ndarray:
        return self.true_positive / (self.true_positive + self.false_negative)

    @property
    def false_positive_rate(self) -> np.ndarray:
        return self.false_positive / (self.false_positive + self.true_negative)

    @property
    def accuracy(self) -> np.ndarray:
        return (self.true_positive + self.true_negative) / np.sum(self, axis=0)


def confusion(scores: np.ndarray, is_positive: np.ndarray, cuts: np.ndarray) -> Confusion:
    positives, negatives = np.sort(scores[is_positive]), np.sort(scores[~is_positive])
    missed, rejected = (np.searchsorted(group, cuts, side="right") for group in (positives, negatives))
    return Confusion(len(positives) - missed, len(negatives) - rejected, missed, rejected)


def roc_curve(scores: np.ndarray, is_positive: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Return the false and true positive rates at every cut, and the area under their curve."""
    counts = confusion(scores, is_positive, np.append(np.unique(scores)[::-1], -np.inf))
    false, true = counts.false_positive_rate, counts.true_positive_rate
    return false, true, float(np.trapezoid(true, false))


def odds(probability: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return probability / (1 - probability)


def log_odds(probability: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.log(odds(probability))
