"""Which two of many features to put on the plane."""

import numpy as np

ROWS_JUDGED = 5000  # that are enough to choose by


def telling_pair(X: np.ndarray, y: np.ndarray, classes: int) -> tuple[int, int]:
    """Return the feature that explains most of the target, and the one that adds most to it.

    Measurements go before counts and indicators, whose points would lie on a few lines.
    """
    fineness = np.digitize([len(np.unique(column)) for column in X.T], (3, 10))
    targets = np.eye(classes)[y] if classes else y[:, None]
    X, targets = _unit_columns(X - X.mean(axis=0)), _unit_columns(targets - targets.mean(axis=0))

    def best(columns: np.ndarray, taken: int = -1) -> int:
        explained = ((columns.T @ targets) ** 2).mean(axis=1)  # from 0 to 1
        return int(np.where(np.arange(len(explained)) == taken, -1, explained + fineness).argmax())

    first = best(X)
    rest = X - np.outer(X[:, first], X[:, first] @ X)
    return first, best(_unit_columns(np.where(np.abs(rest) > 1e-9, rest, 0)), first)


def _unit_columns(columns: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(columns, axis=0)
    return columns / np.where(lengths > 0, lengths, 1)
