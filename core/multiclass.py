"""More than two classes: which binary models a strategy trains, and how their scores decide."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.messages import N_


@dataclass(frozen=True)
class Strategy:
    label: str
    help: str


STRATEGIES = {
    "softmax": Strategy(
        N_("Softmax"), N_("One model gives every class a score, and the largest probability wins.")
    ),
    "ovr": Strategy(
        N_("One-vs-rest"), N_("Each class has a model against all the others, and the most confident wins.")
    ),
    "ovo": Strategy(
        N_("One-vs-one"),
        N_("Each pair of classes has a model that votes, and a tie goes to the larger summed confidence."),
    ),
}


def class_pairs(count: int) -> tuple[tuple[int, int], ...]:
    return tuple(combinations(range(count), 2))


def binary_tasks(strategy: str, count: int, y: np.ndarray) -> list[tuple[slice | np.ndarray, np.ndarray]]:
    """Return, for each binary model, the rows that it covers and their targets, 0 or 1."""
    if strategy == "ovr":
        return [(slice(None), (y == c).astype(float)) for c in range(count)]
    covered = [(np.flatnonzero((y == a) | (y == b)), b) for a, b in class_pairs(count)]
    return [(rows, (y[rows] == positive).astype(float)) for rows, positive in covered]


def tally(confidence: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each class's votes and summed confidence, from one-vs-one scores of shape (..., pairs, rows)."""
    earlier, later = (np.eye(count)[:, side] for side in np.array(class_pairs(count)).T)
    votes = (later - earlier) @ (confidence > 0).astype(float) + earlier.sum(axis=1, keepdims=True)
    return votes, (later - earlier) @ confidence


def standing(confidence: np.ndarray, count: int) -> np.ndarray:
    """Return one number for each class of one-vs-one: its votes, and less than half a vote for confidence."""
    votes, summed = tally(confidence, count)
    return votes + summed / (3 * (np.abs(summed) + 1))


def winner(strategy: str | None, count: int, confidence: np.ndarray) -> np.ndarray:
    """Return the class number of each row.

    Confidence is the score less the cut, with rows on the last axis.
    """
    if strategy is None:
        return (confidence > 0).astype(np.intp)
    if strategy == "ovo":
        votes, summed = tally(confidence, count)
        confidence = np.where(votes == votes.max(axis=-2, keepdims=True), summed, -np.inf)
    return confidence.argmax(axis=-2)
