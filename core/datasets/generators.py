"""Seeded toy data. Each generator gives `size` rows; `noise` runs from 0 (none) to 1 (a great deal)."""

import numpy as np
from numpy.random import Generator

Rows = tuple[np.ndarray, np.ndarray]

_TRUTH_TABLE = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])


def _on_circle(angle: np.ndarray) -> np.ndarray:
    return np.column_stack([np.cos(angle), np.sin(angle)])


def _clusters(rng: Generator, y: np.ndarray, classes: int, radius: float, spread: float) -> Rows:
    centres = radius * _on_circle(np.pi * (1.25 - 2 * y / classes))
    return centres + rng.normal(0, spread, (len(y), 2)), y


def blobs(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    return _clusters(rng, np.arange(size) % classes, classes, 1.5 + 0.08 * classes, 0.2 + 0.8 * noise)


def overlapping(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    return _clusters(rng, np.arange(size) % classes, classes, 0.5 + 0.15 * classes, 0.55 + 0.6 * noise)


def imbalanced(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    return _clusters(rng, (np.arange(size) % 10 == 0).astype(int), 2, 0.9, 0.5 + 0.6 * noise)


def outliers(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    """Return two near clusters, and a few points that lie far out on their own, correct, side."""
    X, y = _clusters(rng, np.arange(size) % 2, 2, 0.55, 0.15 + 0.5 * noise)
    X -= 1.4
    far = np.arange(size) % 8 == 1
    X[far] = rng.normal([2.4, 1.6], 0.25, (far.sum(), 2))
    return X, y


def moons(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    y = np.arange(size) % 2
    arc = _on_circle(rng.uniform(0, np.pi, size)) - [0.5, 0.25]
    return np.array([1.6, 2.1]) * (np.where(y[:, None] == 0, arc, -arc) + rng.normal(0, noise, (size, 2))), y


def circles(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    y = np.arange(size) % classes
    radius = 2.4 * (y + 0.6) / (classes - 0.2) + rng.normal(0, 2.4 * noise / classes, size)
    return radius[:, None] * _on_circle(rng.uniform(0, 2 * np.pi, size)), y


def xor(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    corner = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]])[np.arange(size) % 4]
    return corner * rng.uniform(0.2, 2.3, (size, 2)) + rng.normal(0, noise, (size, 2)), np.arange(size) % 2


def spiral(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    y = np.arange(size) % classes
    along = np.sqrt(rng.uniform(0.01, 1, size))
    angle = 2 * np.pi * (2.2 * along + y) / classes
    return 2.6 * along[:, None] * _on_circle(angle) + rng.normal(0, 0.9 * noise / classes, (size, 2)), y


def three_points(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    """Return the textbook's perceptron example."""
    return np.array([[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]]), np.array([1, 1, 0])


def and_gate(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    return _TRUTH_TABLE, np.array([0, 0, 0, 1])


def xor_gate(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    return _TRUTH_TABLE, np.array([0, 1, 1, 0])


def hours_studied(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    """Return made-up students, who pass if their hours and their luck add up to five."""
    hours = rng.uniform(0.3, 9.7, size)
    return hours[:, None], (hours + rng.logistic(0, 2.5 * noise, size) > 5).astype(int)


def blank(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    return np.empty((0, 2)), np.empty(0, dtype=int)


def line(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    x = rng.uniform(0.3, 9.7, size)
    return x[:, None], 2 + 0.6 * x + rng.normal(0, 2 * noise, size)


def line_with_outliers(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    X, y = line(rng, size, noise / 2, classes)
    wild = np.arange(size) % 10 == 0
    X[wild, 0], y[wild] = rng.uniform(7.5, 9.7, wild.sum()), rng.uniform(0.3, 1.5, wild.sum())
    return X, y


def wave(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    x = rng.uniform(-2.9, 2.9, size)
    return x[:, None], 1.5 * np.sin(1.5 * x) + rng.normal(0, 1.3 * noise, size)


def growth(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    x = rng.uniform(0.3, 9.7, size)
    return x[:, None], np.exp(0.35 * x + rng.normal(0, 0.6 * noise, size))


def counts(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    x = rng.uniform(0.3, 9.7, size)
    return x[:, None], rng.poisson(np.exp(0.33 * x - 0.5)).astype(float)


def blank_regression(rng: Generator, size: int, noise: float, classes: int) -> Rows:
    return np.empty((0, 1)), np.empty(0)
