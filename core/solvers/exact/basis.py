"""Changes of coordinates that leave an objective's optimum where it is, and make it easier to find."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import blas, lapack

from core.objective import Objective
from core.preparation.scaling import ROUNDING, centre
from core.solvers.exact import plan

WORST_CONDITION = 1e7  # XᵀX is trusted while its largest eigenvalue is at most this many times its smallest.


@dataclass(frozen=True, eq=False)
class Basis:
    """New features: X − mean, times each of the transforms in turn."""

    design: np.ndarray
    mean: np.ndarray
    transforms: tuple[np.ndarray, ...]
    fit_intercept: bool

    def restore(self, parameters: np.ndarray) -> np.ndarray:
        """Convert parameters for the new features into parameters for the old ones."""
        weights = parameters[..., : parameters.shape[-1] - self.fit_intercept]
        for transform in reversed(self.transforms):
            weights = weights @ transform.T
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
    if not (scale.size and scale.all()):
        return None
    unit = gram / (scale * scale.T)
    largest = np.abs(unit).sum(axis=0).max()
    factor, has_failed = lapack.dpotrf(unit.T, overwrite_a=True)
    if has_failed:
        return None
    root = lapack.dtrtri(factor, overwrite_c=True)[0]
    # These bound the largest eigenvalue, and the reciprocal of the smallest.
    return root / scale if largest * np.vdot(root.T, root.T) < WORST_CONDITION else None


def whitening(centred: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """Return a matrix T, with a column for each independent direction, that makes `centred @ T` uncorrelated.

    Weights of the form T·c are the shortest that give their scores: the minimum-norm solution.
    """
    root = _gram_root(centred, spread)
    return _whitening_by_qr(centred, mean, spread) if root is None else root


def _gram_root(centred: np.ndarray, spread: np.ndarray) -> np.ndarray | None:
    """Return a triangle that whitens the columns, if none is nearly a combination of the others."""
    may_have_full_rank = len(centred) > len(spread) and spread.all()
    return inverse_root(centred.T @ centred / len(centred)) if may_have_full_rank else None


def _whitening_by_qr(centred: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    rows, used = len(centred), np.flatnonzero(spread)
    if not len(used):
        return np.zeros((len(spread), 0))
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
    if len(objective.y) <= objective.weight_count and (basis := whitened_rows(objective)):
        return basis
    mean, centred, spread = centre(objective.features, objective.fit_intercept)
    if basis := _triangular_basis(mean, centred, spread, objective.fit_intercept):
        return basis
    transform = _whitening_by_qr(centred, mean + objective.origin, spread)
    return _basis(centred @ transform, mean, (transform,), objective.fit_intercept)


def whitened_rows(objective: Objective) -> Basis | None:
    """Do as `whitened` does for a wide table, if no row is nearly a combination of the others."""
    mean, centred, spread = centre(objective.features, objective.fit_intercept)
    centred = centred if spread.all() else centred * (spread > 0)  # A constant column gets no weight at all.
    if not (span := _row_span(centred, objective.fit_intercept)):
        return None
    features, transforms = span
    root = inverse_root(features.T @ features / len(features))
    return (
        None if root is None else _basis(features @ root, mean, (*transforms, root), objective.fit_intercept)
    )


def whitened_columns(objective: Objective) -> Basis | None:
    """Do as `whitened` does, if no column is nearly a combination of the others."""
    return _triangular_basis(*centre(objective.features, objective.fit_intercept), objective.fit_intercept)


def _triangular_basis(
    mean: np.ndarray, centred: np.ndarray, spread: np.ndarray, intercept: bool
) -> Basis | None:
    if (root := _gram_root(centred, spread)) is None:
        return None
    # The root is a triangle, which halves the work. With an intercept, the centred rows are a copy.
    features = blas.dtrmm(1.0, root, centred.T, trans_a=True, overwrite_b=intercept).T
    return _basis(features, mean, (root,), intercept)


def shifted(objective: Objective) -> Basis:
    """Return a basis of centred features, if any lies so far from zero that it nearly repeats the column of
    ones.
    """
    features, intercept = objective.features, objective.fit_intercept
    if intercept:
        some = features[:: 1 + len(features) // 256]
        sums = np.ones(len(some)) @ some
        if (sums**2 > 0.99 * len(some) * np.einsum("ij,ij->j", some, some)).any():  # ten spreads or more
            mean = centre(some, intercept)[0]
            return Basis(objective.design - np.append(mean, 0), mean, (), intercept)
    return Basis(objective.design, np.zeros(objective.weight_count), (), intercept)


def convenient(objective: Objective) -> Basis:
    """Return the best-conditioned basis in which the objective's penalty is unchanged."""
    if not objective.l1 and not objective.l2:
        return whitened(objective)
    if objective.l1 or not plan.has_few_rows(objective):
        return shifted(objective)
    # Σw² is blind to rotation, and the optimum lies in the span of the rows.
    mean, centred, _ = centre(objective.features, objective.fit_intercept)
    if not (span := _row_span(centred, objective.fit_intercept)):
        orthonormal, triangle = np.linalg.qr(centred.T)
        span = triangle.T, (orthonormal,)
    return _basis(span[0], mean, span[1], objective.fit_intercept)


class Bases:
    """`convenient` for the models of one fit. Those of one-vs-rest share their rows, and so their basis."""

    def __init__(self) -> None:
        self._last: tuple[np.ndarray, Basis] | None = None

    def of(self, objective: Objective) -> Basis:
        if self._last is None or self._last[0] is not objective.design:
            self._last = objective.design, convenient(objective)
        return self._last[1]


def _row_span(centred: np.ndarray, is_centred: bool) -> tuple[np.ndarray, tuple[np.ndarray, ...]] | None:
    """Return the rows in an orthonormal basis of their span, and that basis as two factors.

    Both come from the Gram matrix of the rows. The result is None if that cannot be trusted.
    """
    gram, count = (
        centred @ centred.T,
        len(centred) - is_centred,
    )  # Centred rows sum to 0, so one adds nothing.
    root = inverse_root(gram[:count, :count])
    return None if root is None else (gram[:, :count] @ root, (centred[:count].T, root))


def _basis(
    features: np.ndarray, mean: np.ndarray, transforms: tuple[np.ndarray, ...], intercept: bool
) -> Basis:
    return Basis(np.hstack([features, np.ones((len(features), int(intercept)))]), mean, transforms, intercept)
