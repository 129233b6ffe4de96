"""The shapes behind the two penalties, and what each does to a single weight."""

import numpy as np

_ANGLES = np.linspace(0, 2 * np.pi, 97)


def equal_penalty(weights: np.ndarray, prior: str) -> np.ndarray:
    """Return the outline of equal penalty through each pair of weights: (pairs, vertices, 2)."""
    if prior == "laplace":
        diamond = np.array([[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]])
        return np.abs(weights).sum(axis=-1)[:, None, None] * diamond
    circle = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    return np.linalg.norm(weights, axis=-1)[:, None, None] * circle


def shrink(best: np.ndarray, strength: np.ndarray, curvature: float) -> np.ndarray:
    """Return the w that minimises ½·curvature·(w − best)² + strength·½w²."""
    return best / (1 + strength / curvature)
