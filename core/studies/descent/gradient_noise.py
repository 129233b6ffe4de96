"""How far a batch's gradient strays from the full one: drawn and measured, and as theory has it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.objective import Objective, blocks
from core.studies.descent.race import angle_between
from core.support.progress import Progress

GOOD_ANGLE = 15  # degrees. Such a step goes downhill 97% as fast as the best, so more rows add little.
FEWEST_DRAWS, USUAL_DRAWS, MOST_DRAWS = 20, 300, 4000
ROWS_DRAWN = 400_000  # for each size


@dataclass(frozen=True, eq=False)
class Noise:
    """One value for each batch size."""

    sizes: np.ndarray
    measured: np.ndarray  # the root of the mean of ‖batch's gradient − full gradient‖²
    predicted: np.ndarray
    angle: np.ndarray  # the mean, in degrees

    @property
    def enough(self) -> int:
        """The size past which the direction all but stops improving."""
        return int(self.sizes[np.append(self.angle[:-1] <= GOOD_ANGLE, True).argmax()])


def predicted_noise(objective: Objective, parameters: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return the gradient noise √(σ²/B · (n − B)/(n − 1)) of B rows drawn from n, where σ² is one row's
    variance.
    """
    rows, full = len(objective.y), objective.gradient(parameters)
    squares = 0.0
    for block in blocks(rows, parameters.size, size=200_000):
        some = objective.on_rows(block)
        squares += float(np.square(some.row_gradients(parameters) - full).sum())
    return np.sqrt(squares / rows / sizes * (rows - sizes) / (rows - 1))


def _batches(rng: np.random.Generator, rows: int, size: int) -> Iterator[np.ndarray]:
    """Yield whole batches as training takes them, by shuffling the rows and cutting them up."""
    while True:
        yield from rng.permutation(rows)[: rows - rows % size].reshape(-1, size)


def noise_at(
    objective: Objective, parameters: np.ndarray, sizes: np.ndarray, seed: int, progress: Progress
) -> Noise:
    rng, rows = np.random.default_rng(seed), len(objective.y)
    sizes, full = np.minimum(sizes, rows), objective.gradient(parameters).ravel()
    measured, angle = np.zeros((2, len(sizes)))
    for index, size in enumerate(sizes[sizes < rows].tolist()):
        # A whole epoch's batches if possible, or a few far-out rows would decide the result.
        wanted = min(max(rows // size, USUAL_DRAWS), MOST_DRAWS, ROWS_DRAWN // size)
        gradients = np.empty((max(wanted, FEWEST_DRAWS), len(full)))
        for gradient, batch in zip(gradients, _batches(rng, rows, size), strict=False):
            progress.report(index / len(sizes))
            gradient[:] = objective.gradient(parameters, batch).ravel()
        measured[index] = np.sqrt(np.square(gradients - full).sum(axis=1).mean())
        angle[index] = angle_between(gradients, full).mean()
    return Noise(sizes, measured, predicted_noise(objective, parameters, sizes), angle)
