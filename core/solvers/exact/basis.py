"""Changes of coordinates that leave an objective's optimum where it is, and make it easier to find."""

from dataclasses import dataclass, replace

import numpy as np

from core.objective import Objective
from core.preparation.scaling import ROUNDING, centre

WELL_CONDITIONED = 1e-6  # XᵀX is trusted while its smallest eigenvalue is this share of its largest.


@dataclass(frozen=True, eq=False)
class Basis:
    """New features (X − mean) @ transform. A transform of None only shifts."""

    design: np.ndarray
    mean: np.ndarray
    transform: np.ndarray | None
    fit_intercept: bool

    def restore(self, parameters: np.ndarray) -> np.ndarray:
        """Convert parameters for the new features into parameters for the old ones."""
        weights = parameters[..., : parameters.shape[-1] - self.fit_intercept]
        weights = weights if self.transform is None else weights @ self.transform.T
        if not self.fit_intercept:
            return weights
        return np.concatenate([weights, parameters[..., -1:] - (weights @ self.mean)[..., None]], axis=-1)

    def express(self, objective: Objective) -> Objective:
        return (
            objective
            if self.design is objective.design
            else replace(objective, design=self.design, origin=0.0)
        )


def inverse_root(gram: np.ndarray) -> np.ndarray | None:
    """Return a matrix T with Tᵀ·gram·T = I, or None if the columns are too nearly dependent to trust it."""
    scale = np.sqrt(gram.diagonal())[:, None]
    if not scale.all():
        return None
    values, vectors = np.linalg.eigh(gram / scale / scale.T)
    return vectors / scale / np.sqrt(values) if values[0] > WELL_CONDITIONED * values[-1] else None


def whitening(centred: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """Return a matrix T, with a column for each independent direction, that makes `centred @ T` uncorrelated.

    Weights of the form T·c are the shortest that give their scores: the minimum-norm solution.
    """
    rows, used = len(centred), np.flatnonzero(spread)
    if not len(used):
        return np.zeros((len(spread), 0))
    if rows > len(used) == len(spread) and (root := inverse_root(centred.T @ centred / rows)) is not None:
        return root
    # Forming XᵀX loses half the digits, which QR keeps.
    scale = spread[used]
    triangle = np.linalg.qr(centred[:, used] / scale, mode="r") / np.sqrt(rows)
    _, singular, transposed = np.linalg.svd(triangle, full_matrices=False)
    # A column far from zero was rounded more coarsely, for its spread, than one around zero.
    noise = ROUNDING * (4 * singular[0] + np.abs(transposed) @ (np.abs(mean[used]) / scale))
    singular, vectors = singular[singular > noise], transposed[singular > noise].T
    transform = np.zeros((len(spread), len(singular)))
    if len(singular) == len(used):
        transform[used] = vectors / scale[:, None] / singular
    else:
        order = np.argsort(-scale, kind="stable")  # QR is accurate on rows of any size if the large lead.
        q, r = np.linalg.qr((vectors * scale[:, None])[order])
        transform[used[order]] = np.linalg.solve(r, q.T).T / singular
    return transform


def whitened(objective: Objective) -> Basis:
    """Return a basis of uncorrelated features of unit size.

    This keeps the optimum only if there is no penalty.
    """
    mean, centred, spread = centre(objective.features, objective.fit_intercept)
    return _basis(centred, mean, whitening(centred, mean + objective.origin, spread), objective.fit_intercept)


def shifted(objective: Objective) -> Basis:
    """Return a basis of centred features, if any lies so far from zero that it nearly repeats the column of
    ones.
    """
    features, intercept = objective.features, objective.fit_intercept
    if intercept:
        mean, _, spread = centre(features[:: 1 + len(features) // 256], intercept)
        if (np.abs(mean) > 3 * spread).any():
            return _basis(features - mean, mean, None, intercept)
    return Basis(objective.design, np.zeros(objective.weight_count), None, intercept)


def convenient(objective: Objective) -> Basis:
    """Return the best-conditioned basis in which the objective's penalty is unchanged."""
    if not objective.l1 and not objective.l2:
        return whitened(objective)
    if objective.l1 or len(objective.y) >= objective.weight_count:
        return shifted(objective)
    # Σw² is blind to rotation, and the optimum lies in the span of the rows.
    mean, centred, _ = centre(objective.features, objective.fit_intercept)
    return _basis(centred, mean, np.linalg.qr(centred.T)[0], objective.fit_intercept)


def _basis(centred: np.ndarray, mean: np.ndarray, transform: np.ndarray | None, intercept: bool) -> Basis:
    features = centred if transform is None else centred @ transform
    return Basis(np.hstack([features, np.ones((len(centred), int(intercept)))]), mean, transform, intercept)
