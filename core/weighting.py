"""How much each row counts, and the mean over rows that follows from it.

Row weights are positive and have a mean of 1, so the weighted mean is still a sum divided by the number of
rows. None stands for equal weights, and costs nothing.
"""

from typing import Any

import numpy as np

RowWeights = np.ndarray | None


def weighted(values: Any, row_weights: RowWeights) -> Any:
    """Multiply the value of each row, on the last axis, by the weight of that row."""
    return values if row_weights is None else values * row_weights


def row_mean(values: np.ndarray, row_weights: RowWeights) -> Any:
    """Return the weighted mean over the last axis."""
    return weighted(values, row_weights).sum(axis=-1) / values.shape[-1]


def root_weighted(matrix: np.ndarray, row_weights: RowWeights) -> np.ndarray:
    """Scale each row of a matrix by the root of its weight, so that its squares and products are weighted."""
    return matrix if row_weights is None else matrix * np.sqrt(row_weights)[:, None]


def of_rows(row_weights: RowWeights, rows: Any) -> RowWeights:
    """Return the weights of some rows as they are, for a batch or a block of a larger problem."""
    return None if row_weights is None else row_weights[rows]


def normalised(row_weights: RowWeights) -> RowWeights:
    """Scale weights to a mean of 1, for rows that are a problem of their own."""
    return None if row_weights is None else row_weights / row_weights.mean()


def lightest(row_weights: RowWeights) -> float:
    return 1.0 if row_weights is None else float(row_weights.min())
