"""Between the user's units and the space that is optimised and penalised.

There, the *design* is the scaled X followed by a column of ones, and the *parameters* are the weights
followed by the intercept. Without an intercept both lack their last entry.
"""

from dataclasses import dataclass

import numpy as np

from core.objective import blocks
from core.weighting import RowWeights, root_weighted, weighted

ROUNDING = 8 * np.finfo(float).eps


@dataclass(frozen=True, eq=False)
class Scaling:
    mean: np.ndarray
    scale: np.ndarray
    fit_intercept: bool

    def design(self, X: np.ndarray) -> np.ndarray:
        rows, columns = X.shape
        design = np.empty((rows, columns + self.fit_intercept))
        is_scaled = self.mean.any() or (self.scale != 1).any()
        for block in blocks(rows, columns, 50_000):
            design[block, :columns] = (X[block] - self.mean) / self.scale if is_scaled else X[block]
            design[block, columns:] = 1.0
        return design

    def split(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the weights and the intercept, still in the optimised space."""
        columns = len(self.scale)
        return parameters[..., :columns], parameters[..., columns:].sum(axis=-1)

    def to_units(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        weights, intercept = self.split(parameters)
        weights = weights / self.scale
        return weights, intercept - weights @ self.mean

    def to_parameters(self, weights: np.ndarray, intercept: np.ndarray) -> np.ndarray:
        if not self.fit_intercept:
            return weights * self.scale
        return np.concatenate([weights * self.scale, (intercept + weights @ self.mean)[..., None]], axis=-1)


def centre(
    X: np.ndarray, fit_intercept: bool, row_weights: RowWeights = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the mean, the centred columns, and their spread, which is exactly 0 for a constant column.

    Without an intercept nothing could make up for a shift, so columns are measured from zero.
    """
    mean = np.zeros(X.shape[1])
    if fit_intercept:
        centred = X - X[0]  # This makes a constant column exactly zero, which its rounded mean would not.
        shift = weighted(np.ones(len(X)), row_weights) @ centred / len(X)
        centred -= shift
        mean, X = X[0] + shift, centred
    counted = root_weighted(X, row_weights)
    spread = np.sqrt(np.einsum("ij,ij->j", counted, counted) / len(X))
    return mean, X, np.where(spread > ROUNDING * np.abs(mean), spread, 0.0)


def fit_scaling(
    X: np.ndarray, standardize: bool, fit_intercept: bool, row_weights: RowWeights = None
) -> tuple[Scaling, np.ndarray]:
    """Return the scaling of these training rows, and their design."""
    if not standardize:
        scaling = Scaling(np.zeros(X.shape[1]), np.ones(X.shape[1]), fit_intercept)
        return scaling, scaling.design(X)
    mean, _, spread = centre(X, fit_intercept, row_weights)
    scaling = Scaling(mean, np.where(spread > 0, spread, 1.0), fit_intercept)
    design = scaling.design(X)
    # Centring leaves only the rounding errors of a constant column, which a solver would take for data.
    design[:, np.flatnonzero(spread == 0)] = 0.0
    return scaling, design
