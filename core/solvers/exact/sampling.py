"""Samples of the rows that stand in for a long table, where only its curvature matters."""

import math
from dataclasses import replace

import numpy as np

from core.objective import Objective
from core.solvers.compiling import kernel
from core.weighting import of_rows, weighted

_ROWS_FOR_SPREAD = 1000


def sampled(objective: Objective, count: int) -> Objective:
    """Return the objective on `count` of its rows, if that is a real saving."""
    rows = len(objective.y)
    return objective if count > rows / 2 else objective.on_rows((_even_shares(count) * rows).astype(np.intp))


def sampled_by_rarity(objective: Objective, count: int) -> Objective:
    """Draw unusual rows more often, and weigh them less to make up for it.

    An even sample would miss the rows of a rare category or class, and know nothing of its weight. Any first
    part of this sample is such a sample too.
    """
    usual, distances = sampled(objective, _ROWS_FOR_SPREAD).design, np.empty(len(objective.y))
    with np.errstate(all="ignore"):
        _measure_distances(objective.design, usual.mean(axis=0), 1 / (usual.var(axis=0) + 1e-300), distances)
    width = objective.design.shape[1]
    chances = width / 4 + np.fmin(distances, _ROWS_FOR_SPREAD + width)
    if objective.row_loss.separates == "classes":
        labels = objective.y.astype(np.intp)
        chances /= np.sqrt(np.bincount(labels))[labels]
    chosen = np.searchsorted(chances.cumsum(), _even_shares(count) * chances.sum()).clip(max=len(chances) - 1)
    row_weights = weighted(chances.mean() / chances[chosen], of_rows(objective.row_weights, chosen))
    return replace(objective.on_rows(chosen), row_weights=row_weights)


def _even_shares(count: int) -> np.ndarray:
    """Golden-ratio steps spread evenly from 0 to 1, and cannot fall in step with a pattern in the rows."""
    return np.arange(count) * (math.sqrt(5) - 1) / 2 % 1


@kernel
def _measure_distances(design: np.ndarray, mean: np.ndarray, precision: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(design)):
        total = 0.0
        for j in range(len(mean)):
            total += (design[i, j] - mean[j]) ** 2 * precision[j]
        out[i] = total
