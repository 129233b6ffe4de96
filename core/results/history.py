"""A run frame by frame. Frame 0 is the start, and everything costly waits until it is read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from core.objective import score
from core.preparation.problem import Problem
from core.priors import penalty
from core.results.evaluation import mean_loss, mistake_count
from core.solvers.trace import Trace
from core.support.progress import Check

ON_MARGIN = 1e-6  # The exact solver puts a row at least this close to a margin that it lies on.


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """Weights have shape (frames, p), or (frames, m, p) for m scores."""

    problem: Problem
    trace: Trace
    l1: Any  # one number, or one a frame along a path or where the prior changes
    l2: Any
    check: Check | None = None  # for the work that waits until it is read

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"check": None}  # A callback belongs to its process.

    def __len__(self) -> int:
        return len(self.epoch)

    @property
    def epoch(self) -> np.ndarray:
        return self.trace.epoch

    @property
    def update(self) -> np.ndarray:
        """Updates so far, over all models."""
        return self.trace.update

    @property
    def rows(self) -> np.ndarray:
        """Rows processed so far, over all models."""
        return self.trace.rows

    @property
    def mistakes(self) -> Any:
        """The perceptron's mistakes so far, as an array; None for other models."""
        return self.trace.mistakes if self.problem.model.is_mistake_driven else None

    @property
    def parameters(self) -> np.ndarray:
        """The weights and then the intercept, as the objective takes them."""
        return self.trace.parameters

    @property
    def scaled_weights(self) -> np.ndarray:
        return self.problem.scaling.split(self.parameters)[0]

    @property
    def scaled_intercept(self) -> np.ndarray:
        return self.problem.scaling.split(self.parameters)[1]

    @cached_property
    def _in_units(self) -> tuple[np.ndarray, np.ndarray]:
        return self.problem.scaling.to_units(self.parameters)

    @property
    def weights(self) -> np.ndarray:
        return self._in_units[0]

    @property
    def intercept(self) -> np.ndarray:
        return self._in_units[1]

    @cached_property
    def loss(self) -> np.ndarray:
        """The mean training loss without the penalty. For the perceptron, the rows that it gets wrong."""
        measure = mistake_count if self.problem.model.is_mistake_driven else mean_loss
        return measure(self.problem, self.parameters, self.check)

    @cached_property
    def is_support(self) -> np.ndarray:
        """For a two-class model with a margin, whether each training row fails to lie clear of it."""
        margins = (2 * self.problem.y - 1) * score(self.parameters, self.problem.design)
        return margins <= self.problem.model.margin + ON_MARGIN

    @cached_property
    def objective(self) -> np.ndarray:
        """The objective J. For several binary models, the mean of theirs."""
        if self.problem.model.is_mistake_driven:
            return mean_loss(self.problem, self.parameters, self.check)
        models = self.parameters.shape[1] if self.problem.has_parts else 1
        return self.loss + penalty(self.scaled_weights.reshape(len(self), -1), self.l1, self.l2) / models
