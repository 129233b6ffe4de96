"""A prior on each weight, and the penalty strength · R(w) that is its negative logarithm."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.messages import N_, InputError


@dataclass(frozen=True)
class Prior:
    label: str
    help: str
    latex: str
    shares: Callable[[float], tuple[float, float]]  # of Σ|w| and of ½Σw² in R(w), given ρ
    density: Callable[[Any, float], Any] | None = None
    variance: Callable[[float], float] | None = None

    @property
    def has_strength(self) -> bool:
        return any(self.shares(DEFAULT_L1_RATIO))

    @property
    def has_ratio(self) -> bool:
        return self.shares(0.0) != self.shares(1.0)

    @property
    def is_sparse(self) -> bool:
        """Whether it has an L1 part, which can set weights to exactly zero."""
        return self.shares(DEFAULT_L1_RATIO)[0] > 0


def laplace_density(w: Any, scale: float) -> Any:
    return np.exp(-np.abs(w) / scale) / (2 * scale)


def gaussian_density(w: Any, scale: float) -> Any:
    return np.exp(-0.5 * np.square(w / scale)) / (scale * math.sqrt(2 * math.pi))


PRIORS = {
    "flat": Prior(
        N_("Flat (no prior)"),
        N_("Every weight is as likely as any other, so only the data decide."),
        "0",
        lambda ratio: (0.0, 0.0),
    ),
    "laplace": Prior(
        N_("Laplace (L1)"),
        N_("Sets useless weights to exactly zero, and so selects features."),
        r"\sum_j \lvert w_j \rvert",
        lambda ratio: (1.0, 0.0),
        laplace_density,
        lambda scale: 2 * scale**2,
    ),
    "gaussian": Prior(
        N_("Gaussian (L2)"),
        N_("Shrinks every weight and zeroes none."),
        r"\tfrac12 \sum_j w_j^2",
        lambda ratio: (0.0, 1.0),
        gaussian_density,
        lambda scale: scale**2,
    ),
    "elastic_net": Prior(
        N_("Elastic net"),
        N_("Mixes the two: it selects features, and lets similar ones share the weight."),
        r"\rho \sum_j \lvert w_j \rvert + \tfrac{1 - \rho}{2} \sum_j w_j^2",
        lambda ratio: (ratio, 1 - ratio),
    ),
}
DEFAULT_STRENGTH = 0.01
DEFAULT_L1_RATIO = 0.5


def penalty_coefficients(prior: str, strength: Any = None, l1_ratio: float | None = None) -> tuple[Any, Any]:
    """Return the coefficients (l1, l2) of Σ|w| and ½Σw² in the objective. None stands for the default."""
    l1, l2 = PRIORS[prior].shares(DEFAULT_L1_RATIO if l1_ratio is None else l1_ratio)
    strength = DEFAULT_STRENGTH if strength is None else strength
    return strength * l1, strength * l2


def penalty(weights: np.ndarray, l1: Any, l2: Any) -> Any:
    """Return strength · R(w), summed over the last axis."""
    return l1 * np.abs(weights).sum(axis=-1) + 0.5 * l2 * np.square(weights).sum(axis=-1)


def strength_from_scale(
    prior: str, scale: float, n: int, l1_ratio: float = DEFAULT_L1_RATIO, noise_variance: float = 1.0
) -> float:
    """Return the strength at which minimising the objective on n rows maximises likelihood × prior.

    A prior's scale s is where its negative logarithm has the Laplace's and the Gaussian's common property,
    s · slope(s) = 1. That gives 1/(n·s) and 1/(n·s²), and carries over to the elastic net between them.
    """
    if not scale > 0:
        raise InputError("scale must be greater than 0, not {value}.", value=scale)
    l1, l2 = penalty_coefficients(prior, 1.0, l1_ratio)
    return noise_variance / (n * (l1 * scale + l2 * scale**2)) if l1 or l2 else 0.0


def scale_from_strength(
    prior: str, strength: float, n: int, l1_ratio: float = DEFAULT_L1_RATIO, noise_variance: float = 1.0
) -> float:
    """Return the scale that `strength_from_scale` turns into this strength.

    With no strength it is infinite.
    """
    l1, l2 = penalty_coefficients(prior, strength * n / noise_variance, l1_ratio)
    return 2 / (l1 + math.sqrt(l1**2 + 4 * l2)) if l1 or l2 else math.inf
