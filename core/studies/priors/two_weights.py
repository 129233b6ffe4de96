"""A model of two features only, so that its loss is a surface over the plane of its two weights.

The intercept has a flat prior, and takes its best value for each pair of weights. So the lowest point of
the surface plus a penalty is exactly the penalised fit.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.interpolate import RectBivariateSpline
from scipy.special import logsumexp

from core.messages import InputError
from core.objective import Objective, blocks
from core.preparation.scaling import centre as centre_columns
from core.solvers.exact.optimum import solve
from core.support.progress import Progress

_WIDE = 5.0  # A prior's scale, in score per standard deviation of a feature, that hardly constrains a fit.
_MILD = 0.03  # as a share of the strength that zeroes every weight
_DISTINCT = (
    0.05  # A feature with less of its own than this share is a near-copy, and draws only a thin ridge.
)


@dataclass(frozen=True, eq=False)
class LossSurface:
    """Splines through exact values, which a sweep of strengths can read far faster than it could the rows."""

    loss: RectBivariateSpline  # the mean loss above its least value
    intercept: RectBivariateSpline
    intercept_curvature: RectBivariateSpline | None  # its logarithm; None without an intercept
    reach: np.ndarray  # the splines hold for |w| up to this
    centre: np.ndarray  # the maximum-likelihood weights, or where there are none, a lightly penalised fit
    status: str  # "converged", "separable" or "collinear"
    curvature: np.ndarray  # of the surface at the centre, 2 × 2
    sharpness: float  # rows / noise variance: the likelihood is exp(−sharpness · loss)

    @property
    def spread(self) -> np.ndarray:
        """The standard error of each weight."""
        return np.sqrt(np.linalg.inv(self.sharpness * self.curvature).diagonal())


class _Profile(NamedTuple):
    loss: np.ndarray
    intercept: np.ndarray
    curvature: np.ndarray


def surface_of(objective: Objective, noise_variance: float, progress: Progress) -> LossSurface:
    """Tabulate the loss over the plane of two weights.

    `objective` has two weights, one score and no penalty.
    """
    rows, sharpness = len(objective.y), len(objective.y) / noise_variance
    if objective.row_loss.separates == "zero counts" and not objective.y.any():
        raise InputError("Every count is 0, so the fit sinks for ever. Add a point with a count above 0.")
    features = objective.design[:, :2]
    deviation = centre_columns(features, objective.fit_intercept)[2]
    deviation = np.where(deviation > 0, deviation, 1.0)
    centre, status, curvature = _centre(objective, deviation)
    spread = np.sqrt(np.linalg.inv(sharpness * curvature).diagonal())
    reach = np.maximum(np.abs(centre) + 9 * spread, 1.5 * np.abs(centre).sum() + 4 * spread.max())

    # The loss bends most near zero, where scores are of order 1, so the nodes crowd there.
    is_parabola = objective.row_loss.is_quadratic
    count = 7 if is_parabola else int(np.clip(np.sqrt(1.2e6 / rows), 25, 91))
    units = reach if is_parabola else 0.7 / deviation
    across, up = (crowded(0.0, unit, end, count) for unit, end in zip(units, reach, strict=True))
    nodes = np.stack(np.meshgrid(across, up, indexing="ij"), axis=-1).reshape(-1, 2)
    pieces = []
    for block in blocks(len(nodes), rows):
        progress.report(block.start / len(nodes))
        pieces.append(_profile(objective, nodes[block]))
    loss, intercept, bend = np.concatenate(pieces, axis=1).reshape(3, count, count)
    least = min(loss.min(), _profile(objective, centre[None]).loss[0])

    def through(values: np.ndarray) -> RectBivariateSpline:
        return RectBivariateSpline(across, up, values, kx=5, ky=5)

    bend_spline = through(np.log(np.maximum(bend, 1e-12))) if objective.fit_intercept else None
    return LossSurface(
        through(loss - least), through(intercept), bend_spline, reach, centre, status, curvature, sharpness
    )


def crowded(around: float, unit: float, reach: float, count: int) -> np.ndarray:
    """Return grid nodes from −reach to reach, evenly spaced within `unit` of `around` and ever wider apart
    beyond.
    """
    ends = np.arcsinh((np.array([-reach, reach]) - around) / unit)
    return around + unit * np.sinh(np.linspace(ends[0], ends[1], count))


def _centre(objective: Objective, deviation: np.ndarray) -> tuple[np.ndarray, str, np.ndarray]:
    fit = solve(objective, Progress())
    status, curvature = str(fit.status), _without_intercept(objective.hessian(fit.parameters[-1]))
    least, most = np.linalg.eigvalsh(curvature / np.outer(deviation, deviation))
    if status == "converged" and least > 1e-9 * most:
        return fit.parameters[-1, :2], status, curvature
    held = replace(objective, l2=deviation.min() ** 2 / (len(objective.y) * _WIDE**2))
    parameters = solve(held, Progress()).parameters[-1]
    status = "separable" if status == "separable" else "collinear"
    return parameters[:2], status, _without_intercept(held.hessian(parameters))


def _without_intercept(hessian: np.ndarray) -> np.ndarray:
    """Return the curvature in the two weights while the intercept follows them: a Schur complement."""
    if len(hessian) == 2:
        return hessian
    return hessian[:2, :2] - np.outer(hessian[:2, 2], hessian[2, :2]) / max(hessian[2, 2], 1e-300)


@np.errstate(over="ignore", divide="ignore", invalid="ignore")
def _profile(objective: Objective, weights: np.ndarray) -> _Profile:
    loss, y = objective.row_loss, objective.y
    assert loss.curvature
    z = weights @ objective.design[:, :2].T
    intercept = _best_intercepts(objective, z) if objective.fit_intercept else np.zeros(len(z))
    z += intercept[:, None]
    # Poisson's loss without an intercept can overflow, far from any weights that matter.
    mean_loss = np.minimum(loss.value(y, z).mean(axis=1), 1e30)
    return _Profile(mean_loss, intercept, loss.curvature(y, z).mean(axis=1))


def _best_intercepts(objective: Objective, z: np.ndarray) -> np.ndarray:
    """Find the best intercept for each row of scores, by Newton's method with bisection as a safeguard."""
    loss, y = objective.row_loss, objective.y
    assert loss.curvature
    if loss.is_exponential:
        return np.log(y.sum()) - logsumexp(z, axis=1)
    constant = loss.best_constant(y.mean())
    low, high, best = constant - z.max(axis=1), constant - z.min(axis=1), constant - z.mean(axis=1)
    moving = np.arange(len(z))
    for _ in range(60):
        now = best[moving]
        scores = z[moving] + now[:, None]
        slope = loss.slope(y, scores).mean(axis=1)
        low[moving], high[moving] = (
            np.where(slope < 0, now, low[moving]),
            np.where(slope > 0, now, high[moving]),
        )
        stepped = now - slope / loss.curvature(y, scores).mean(axis=1)
        is_inside = (low[moving] <= stepped) & (stepped <= high[moving])
        best[moving] = np.where(is_inside, stepped, (low[moving] + high[moving]) / 2)
        # A Newton step squares the error, and the loss squares it again.
        moving = moving[np.abs(best[moving] - now) > np.where(is_inside, 1e-2, 1e-5)]
        if not len(moving):
            break
    return best


def telling_pair(objective: Objective) -> tuple[int, int]:
    """Return the feature that matters most, and a partner that shows what L1 does.

    Of the partners that a mild L1 penalty keeps at zero, it is the one whose unpenalised weight would lie the
    most standard errors from zero. If the penalty keeps none at zero, it is the one that comes nearest.
    """
    count = objective.weight_count
    slopes = np.abs(objective.gradient(objective.intercept_only())[:count])
    first, mild = int(slopes.argmax()), slopes.max() * _MILD
    kept = [first, *range(count, objective.shape[0])]
    alone = replace(objective, design=np.ascontiguousarray(objective.design[:, kept]), l1=mild)
    parameters = np.zeros(objective.shape)
    parameters[kept] = solve(alone, Progress()).parameters[-1]
    pulls, hessian = np.abs(objective.gradient(parameters)), objective.hessian(parameters)
    # What is left of each feature's curvature once the first weight and the intercept may follow it.
    followed = hessian[kept] * np.linalg.lstsq(hessian[np.ix_(kept, kept)], hessian[kept])[0]
    left = hessian.diagonal() - followed.sum(axis=0)

    def merit(feature: int) -> float:
        if left[feature] <= _DISTINCT * hessian[feature, feature]:
            return -np.inf
        return float(pulls[feature] / np.sqrt(left[feature]) if pulls[feature] < mild else -pulls[feature])

    return first, max((feature for feature in range(count) if feature != first), key=merit)
