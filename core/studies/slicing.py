"""A model's score over the plane, as a sum of terms  coefficient · acrossⁱ · upʲ.

Two small tables of powers then give the score at every place on a grid. Inputs that are not on the plane
are held at their training means, and noise columns at theirs, which is zero.
"""

from dataclasses import dataclass

import numpy as np

from core.experiment.prepared import PreparedData


@dataclass(frozen=True, eq=False)
class Slice:
    x: np.ndarray  # the grid's places across
    across: np.ndarray  # their powers, a row for each place
    up: np.ndarray
    terms: np.ndarray  # (i, j) of each term; the last is the constant
    columns: np.ndarray  # the model's column behind each other term
    held: np.ndarray  # for each of the model's columns: its fixed value, or zero if it is not held

    def coefficients(self, weights: np.ndarray, intercept: np.ndarray) -> np.ndarray:
        """Convert weights (..., columns) and intercepts (...) to coefficients (..., terms)."""
        constant = intercept + weights @ self.held
        return np.concatenate([weights[..., self.columns], constant[..., None]], axis=-1)

    def along(self, weights: np.ndarray, intercept: np.ndarray) -> np.ndarray:
        """Return the score at each `x`, where one input is on the plane."""
        return self.coefficients(weights, intercept) @ self.across[:, self.terms[:, 0]].T


def slice_of(prepared: PreparedData, places: int) -> Slice:
    features, axes = prepared.features, list(prepared.dataset.axes)
    left, right, bottom, top = prepared.dataset.window
    x = np.linspace(left, right, places)
    exponents = np.zeros((len(features.powers), 2), dtype=int)
    exponents[:, : len(axes)] = features.powers[:, axes]
    on_plane = exponents.sum(axis=1) > 0
    held = np.zeros(len(features.names))
    if not on_plane.all():
        held[: len(on_plane)] = np.where(on_plane, 0, prepared.train.X.mean(axis=0)[: len(on_plane)])
    up = (
        features.power_table(np.linspace(bottom, top, places), axes[1]) if len(axes) == 2 else np.ones((2, 1))
    )
    terms = np.vstack([exponents[on_plane], [0, 0]])
    return Slice(x, features.power_table(x, axes[0]), up, terms, np.flatnonzero(on_plane), held)
