"""Regression problems whose true weights are known, so that a prior's choice of features can be marked."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

LARGEST, SMALLEST = 0.5, 0.15  # of the true weights
_TWIN_NOISE = 0.004


@dataclass(frozen=True)
class PlantedDesign:
    rows: int = 40
    features: int = 60
    useful: int = 5
    correlation: float = 0.2  # between any two features
    noise: float = 0.05  # the standard deviation of what is added to y
    seed: int = 0


class Planted(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    truth: np.ndarray


class Marking(NamedTuple):
    """Masks in the shape of the weights."""

    found: np.ndarray
    missed: np.ndarray
    wrongly_kept: np.ndarray


def planted(design: PlantedDesign) -> Planted:
    """Generate a regression on standard normal features.

    The useful ones are evenly spread, with falling weights of either sign.
    """
    rng = np.random.default_rng([design.seed, 0])
    common, own = rng.standard_normal((design.rows, 1)), rng.standard_normal((design.rows, design.features))
    X = np.sqrt(design.correlation) * common + np.sqrt(1 - design.correlation) * own
    useful = min(design.useful, design.features)
    truth, each = np.zeros(design.features), np.arange(useful)
    truth[(2 * each + 1) * design.features // (2 * useful)] = (
        np.linspace(LARGEST, SMALLEST, useful) * (-1) ** each
    )
    return Planted(X, X @ truth + design.noise * rng.standard_normal(design.rows), truth)


def twins(design: PlantedDesign) -> Planted:
    """Generate two nearly equal measurements of one quantity, on which y depends equally."""
    rng = np.random.default_rng([design.seed, 1])
    X = rng.standard_normal((design.rows, 1)) + _TWIN_NOISE * rng.standard_normal((design.rows, 2))
    truth = np.full(2, LARGEST / 2)
    return Planted(X, X @ truth + design.noise * rng.standard_normal(design.rows), truth)


def marked(weights: np.ndarray, truth: np.ndarray) -> Marking:
    """Sort the features into found, missed and wrongly kept.

    A feature is kept unless its weight is exactly zero.
    """
    is_kept, is_useful = weights != 0, truth != 0
    return Marking(is_kept & is_useful, ~is_kept & is_useful, is_kept & ~is_useful)
