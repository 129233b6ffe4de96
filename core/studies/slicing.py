"""A model's score over the plane, as a sum of terms  coefficient · acrossⁱ · upʲ.

Inputs that are not on the plane are held at their training means, and noise columns at theirs, which is zero.
"""

from dataclasses import dataclass

import numpy as np

from core.experiment.prepared import PreparedData


@dataclass(frozen=True, eq=False)
class Slice:
    origin: np.ndarray  # the place, across and up, about which the powers are taken
    terms: np.ndarray  # (i, j) of each term; the last is the constant
    columns: np.ndarray  # the model's column behind each other term
    held: np.ndarray  # for each of the model's columns: its fixed value, or zero if it is not held

    def coefficients(self, weights: np.ndarray, intercept: np.ndarray) -> np.ndarray:
        """Convert weights (..., columns) and intercepts (...) to coefficients (..., terms)."""
        constant = intercept + weights @ self.held
        return np.concatenate([weights[..., self.columns], constant[..., None]], axis=-1)


def slice_of(prepared: PreparedData) -> Slice:
    features, axes = prepared.features, list(prepared.dataset.axes)
    exponents, origin = np.zeros((len(features.powers), 2), dtype=int), np.zeros(2)
    exponents[:, : len(axes)], origin[: len(axes)] = features.powers[:, axes], features.origin[axes]
    on_plane = exponents.sum(axis=1) > 0
    held = np.zeros(len(features.names))
    if not on_plane.all():
        held[: len(on_plane)] = np.where(on_plane, 0, prepared.train.X.mean(axis=0)[: len(on_plane)])
    return Slice(origin, np.vstack([exponents[on_plane], [0, 0]]), np.flatnonzero(on_plane), held)
