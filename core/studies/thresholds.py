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
    def precision(self) -> np.ndarray:
        """NaN where no row is called positive."""
        with np.errstate(invalid="ignore"):
            return self.true_positive / (self.true_positive + self.false_positive)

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


def precision_recall(scores: np.ndarray, is_positive: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the recall and the precision as ever more rows are called positive."""
    counts = confusion(scores, is_positive, np.append(np.unique(scores)[-2::-1], -np.inf))
    return counts.true_positive_rate, counts.precision


def calibration(
    probability: np.ndarray, is_positive: np.ndarray, bins: int = 10
) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean probability and the share of positives, in bins with equal numbers of rows."""
    bin_of_row = np.searchsorted(np.quantile(probability, np.linspace(0, 1, bins + 1))[1:-1], probability)
    sizes = np.bincount(bin_of_row)
    promised, observed = (np.bincount(bin_of_row, values)[sizes > 0] for values in (probability, is_positive))
    return promised / sizes[sizes > 0], observed / sizes[sizes > 0]


def threshold_ladder(share: float) -> list[float]:
    """Return thresholds in percent: each whole one, and finer ones at the end where a class is rare.

    `share` is that of the positive class.
    """
    fine = [float(f"{step}e{power}") for power in range(-4, 0) for step in range(1, 10)]
    low = [one for one in fine if one >= 5 * share]
    high = [round(100 - one, 4) for one in reversed(fine) if one >= 5 * (1 - share)]
    return [*low * (share < 0.1), *range(1, 100), *high * (share > 0.9)]


def odds(probability: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return probability / (1 - probability)


def log_odds(probability: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.log(odds(probability))
