"""Changes of coordinates that leave an objective's optimum where it is, and make it easier to find."""

from dataclasses import dataclass, replace

import numpy as np

from core.objective import Objective
from core.scaling import ROUNDING, centre

WELL_CONDITIONED = 1e-6  # XᵀX is trusted while its smallest eigenvalue is this share of its largest.


@dataclass(frozen=True, eq=False)
class Basis:
    """New features (X − mean) @ transform. A transform of None only shifts."""

    design: np.ndarray
    mean: np.ndarray
    transform: np.ndarray | None
    fit_intercept: bool

    def restore(self, parameters: np.ndarray) -> np.ndarray:
        """Parameters for the new features, as parameters for the old ones."""
        weights = parameters[..., : parameters.shape[-1] - self.fit_intercept]
        weights = weights if self.transform is None else weights @ self.transform.T
        if not self.fit_intercept:
            return weights
        return np.concatenate([weights, parameters[..., -1:] - (weights @ self.mean)[..., None]], axis=-1)

    def express(self, objective: Objective) -> Objective:
        return replace(objective, design=self.design)


def whitening(centred: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """A matrix T, with a column for each independent direction, that makes `centred @ T` uncorrelated.

    Weights of the form T·c are the shortest that give their scores: the minimum-norm solution.
    """
    rows, used = len(centred), np.flatnonzero(spread)
    scale = spread[used]
    if not len(used):
        return np.zeros((len(spread), 0))
    values = np.zeros(1)
    if rows > len(used):
        gram = (centred.T @ centred)[np.ix_(used, used)] / (rows * np.outer(scale, scale))
        values, vectors = np.linalg.eigh(gram)
    if values[0] > WELL_CONDITIONED * values[-1]:
        singular = np.sqrt(values)
    else:  # Forming XᵀX has lost half the digits, which QR keeps.
        triangle = np.linalg.qr(centred[:, used] / scale, mode="r") / np.sqrt(rows)
        _, singular, transposed = np.linalg.svd(triangle, full_matrices=False)
        # A column far from zero was rounded more coarsely, for its spread, than one around zero.
        noise = ROUNDING * (4 * singular[0] + np.abs(transposed) @ (np.abs(mean[used]) / scale))
        singular, vectors = singular[singular > noise], transposed[singular > noise].T
    transform = np.zeros((len(spread), len(singular)))
    if len(singular) == len(used):
        transform[used] = vectors / scale[:, None] / singular
    else:
        order = np.argsort(
            -scale, kind="stable"
        )  # QR is accurate on rows of any size if the large come first.
        q, r = np.linalg.qr((vectors * scale[:, None])[order])
        transform[used[order]] = np.linalg.solve(r, q.T).T / singular
    return transform


def whitened(design: np.ndarray, fit_intercept: bool) -> Basis:
    """Uncorrelated features of unit size. Only an objective without a penalty is blind to this change."""
    mean, centred, spread = centre(design[:, : design.shape[1] - fit_intercept], fit_intercept)
    return _basis(centred, mean, whitening(centred, mean, spread), fit_intercept)


def convenient(objective: Objective) -> Basis:
    """The best coordinates that the objective's penalty allows."""
    design, intercept = objective.design, objective.fit_intercept
    if not objective.l1 and not objective.l2:
        return whitened(design, intercept)
    features = design[:, : objective.weight_count]
    if not objective.l1 and len(design) < objective.weight_count:
        # Σw² is blind to rotation, and the optimum lies in the span of the rows.
        mean, centred, _ = centre(features, intercept)
        return _basis(centred, mean, np.linalg.qr(centred.T)[0], intercept)
    mean, _, spread = centre(features[:: 1 + len(design) // 256], intercept)
    if (np.abs(mean) <= 3 * spread).all():
        return Basis(design, np.zeros(len(mean)), None, intercept)
    return _basis(features - mean, mean, None, intercept)  # Such a column nearly repeats the intercept's.


def _basis(centred: np.ndarray, mean: np.ndarray, transform: np.ndarray | None, intercept: bool) -> Basis:
    features = centred if transform is None else centred @ transform
    return Basis(np.hstack([features, np.ones((len(centred), int(intercept)))]), mean, transform, intercept)
