"""Likelihood × prior over two weights: its density, its mean, and draws from it, all by quadrature."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from core.studies.priors.two_weights import LossSurface, crowded

_NODES = 101
_NEGLIGIBLE = 1e-3  # a density at the surface's edge, as a share of the peak, that leaves the mean unharmed


@dataclass(frozen=True, eq=False)
class Posterior:
    """One entry for each strength: NaN where the posterior spills over the surface's edge."""

    mean: np.ndarray  # (strengths, 2)
    draws: np.ndarray  # (strengths, draws, 2)
    intercepts: np.ndarray  # (strengths, draws)


def log_likelihood(surface: LossSurface, across: np.ndarray, up: np.ndarray) -> np.ndarray:
    """Return the log-likelihood, up to a constant, on the grid of two rising lists of weights."""
    return -surface.sharpness * np.maximum(surface.loss(across, up), 0.0)


def log_prior(surface: LossSurface, across: np.ndarray, up: np.ndarray, l1: float, l2: float) -> np.ndarray:
    """Return the log-density, up to a constant, of the prior whose penalty is l1·Σ|w| + l2·½Σw²."""
    first, second = (l1 * np.abs(w) + 0.5 * l2 * w**2 for w in (across, up))
    return -surface.sharpness * np.add.outer(first, second)


def relative(log_density: np.ndarray) -> np.ndarray:
    """Return a density on a grid, or a stack of them, as a share of its peak."""
    return np.exp(log_density - log_density.max(axis=(-2, -1), keepdims=True))


def posterior_of(
    surface: LossSurface, modes: np.ndarray, l1: np.ndarray, l2: np.ndarray, draws: int, seed: int = 0
) -> Posterior:
    """Return the posterior's mean and draws at each strength.

    `modes` are the penalised fits. Every strength uses the same random numbers, so each draw glides.
    """
    rng = np.random.default_rng(seed)
    # One draw from each equal slice of probability, so that a few are typical of many.
    shares = (np.arange(draws) + rng.random((3, draws))) / draws
    shares[1:] = rng.permuted(shares[1:], axis=1)
    found = [_summary(surface, *each, shares) for each in zip(modes, l1, l2, strict=True)]
    mean, weights = (np.array(part) for part in zip(*found, strict=True))
    across, up = np.nan_to_num(weights).transpose(2, 0, 1)
    intercepts = surface.intercept.ev(across, up)
    if surface.intercept_curvature:  # Given the weights, the intercept is taken to be normal about its best.
        precision = surface.sharpness * np.exp(surface.intercept_curvature.ev(across, up))
        intercepts += ndtri(shares[2]) / np.sqrt(precision)
    return Posterior(mean, weights, np.where(np.isnan(weights[..., 0]), np.nan, intercepts))


def _summary(
    surface: LossSurface, mode: np.ndarray, l1: float, l2: float, shares: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    unknown = np.full(2, np.nan), np.full((shares.shape[1], 2), np.nan)
    if np.any(np.abs(mode) >= surface.reach):
        return unknown

    def log_density(across: np.ndarray, up: np.ndarray) -> np.ndarray:
        return log_likelihood(surface, across, up) + log_prior(surface, across, up, l1, l2)

    # A strong prior makes the posterior far narrower than any fixed grid, so the nodes crowd round the mode.
    sharpness = surface.sharpness
    widths = 1 / (np.sqrt(sharpness * (surface.curvature.diagonal() + l2)) + sharpness * l1 * (mode == 0))
    across, up = (crowded(*each, _NODES) for each in zip(mode, 2 * widths, surface.reach, strict=True))
    density = relative(log_density(across, up))
    if max(density[[0, -1]].max(), density[:, [0, -1]].max()) > _NEGLIGIBLE:
        return unknown
    across_step, up_step = np.gradient(across), np.gradient(up)
    mass = density * np.outer(across_step, up_step)
    across_mass, up_mass = mass.sum(axis=1), mass.sum(axis=0)
    mean = np.array([across_mass @ across, up_mass @ up]) / mass.sum()

    # The first weight is drawn from its marginal, and the second from its conditional given the first.
    first = _quantiles(across, across_mass, shares[0])
    conditionals = relative(log_density(first, up)[:, None])[:, 0] * up_step
    second = [_quantiles(up, *each) for each in zip(conditionals, shares[1], strict=True)]
    return mean, np.column_stack([first, second])


def _quantiles(nodes: np.ndarray, mass: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Invert the distribution function of masses at nodes.

    Each node's mass is spread evenly over the places that are nearest to it.
    """
    edges = np.concatenate([nodes[:1], (nodes[:-1] + nodes[1:]) / 2, nodes[-1:]])
    return np.interp(shares * mass.sum(), np.append(0.0, np.cumsum(mass)), edges)
