"""Whether two models really differ, judged on the same held-out rows.

Both models meet the same easy and hard rows, so their errors are compared row by row. The mean of those
differences is real only if it lies further from zero than chance would put it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, stdtrit

_ROUNDING = 1e-9  # Two solvers of one problem agree to about this share of the error.


class Difference(NamedTuple):
    mean: float  # of the first model's error minus the second's
    standard_error: float
    is_real: bool


def difference(errors: np.ndarray, others: np.ndarray) -> Difference:
    """Compare two models' errors on the same rows.

    The difference is real if it exceeds two standard errors, or for few rows, Student's wider 95% limit.
    Errors that are only right or wrong must also pass McNemar's exact test, since few rows may differ.
    """
    gaps = np.asarray(errors, dtype=float) - others
    if len(gaps) < 2 or not np.isfinite(gaps).all():
        return Difference(np.nan, np.nan, False)
    mean, standard_error = float(gaps.mean()), float(gaps.std(ddof=1) / np.sqrt(len(gaps)))
    chance = max(2, stdtrit(len(gaps) - 1, 0.975)) * standard_error
    is_real = abs(mean) > chance + _ROUNDING * (1 + np.abs(errors).mean())
    if is_real and np.isin([errors, others], (0, 1)).all():
        is_real = 2 * bdtr(min((gaps > 0).sum(), (gaps < 0).sum()), np.count_nonzero(gaps), 0.5) < 0.05
    return Difference(mean, standard_error, bool(is_real))


def is_worse(errors: np.ndarray, others: np.ndarray) -> bool:
    found = difference(errors, others)
    return found.is_real and found.mean > 0


def really_worse(errors: Sequence[np.ndarray]) -> list[int]:
    """Return the positions of the models that are really worse than the one with the least mean error."""
    least = min(errors, key=np.mean)
    return [position for position, own in enumerate(errors) if is_worse(own, least)]
