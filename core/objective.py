"""J = mean loss + l1·Σ|w| + l2·½Σw², for one model on given rows, in the optimised space.

Parameters are the weights and then the intercept: shape (d,), or (classes, d) for softmax. Derivatives are
those of the smooth part, which is everything but the L1 term.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from core import losses
from core.priors import penalty
from core.weighting import RowWeights, of_rows, root_weighted, row_mean, weighted


def blocks(count: int, width: int, size: int = 16_000) -> Iterator[slice]:
    """Cut `count` items, each `width` numbers wide, into slices whose temporaries fit in the cache."""
    step = max(1, size // max(1, width))
    return (slice(first, first + step) for first in range(0, count, step))


def score(parameters: np.ndarray, design: np.ndarray) -> np.ndarray:
    """Return the score z of each row, for any stack of parameters. The rows are on the last axis."""
    flat = parameters.reshape(-1, parameters.shape[-1]) if parameters.ndim > 2 else parameters
    return (flat @ design.T).reshape(*parameters.shape[:-1], len(design))


@dataclass(frozen=True, eq=False)
class Objective:
    design: np.ndarray
    y: np.ndarray
    row_loss: losses.Loss
    fit_intercept: bool
    l1: float = 0.0
    l2: float = 0.0
    score_count: int = 1
    origin: Any = 0.0  # what standardising took off each column, which says how finely it was rounded
    row_weights: RowWeights = None

    @cached_property
    def shape(self) -> tuple[int, ...]:
        width = self.design.shape[1]
        return (width,) if self.score_count == 1 else (self.score_count, width)

    @cached_property
    def weight_count(self) -> int:
        return self.design.shape[1] - self.fit_intercept

    @property
    def features(self) -> np.ndarray:
        """The design without its column of ones."""
        return self.design[:, : self.weight_count]

    @cached_property
    def penalised(self) -> np.ndarray:
        """A mask over the parameters, with 1 for each weight and 0 for each intercept."""
        mask = np.zeros(self.shape)
        mask[..., : self.weight_count] = 1.0
        return mask

    def mean(self, values: np.ndarray) -> Any:
        """Return the mean over these rows, which are on the last axis of `values`."""
        return row_mean(values, self.row_weights)

    def on_rows(self, rows: Any) -> Objective:
        """Return the objective of a batch. Over all batches, its mean is this objective."""
        are_positions = isinstance(rows, np.ndarray) and rows.dtype == np.intp  # `take` copies those faster.
        design = self.design.take(rows, axis=0) if are_positions else self.design[rows]
        return replace(self, design=design, y=self.y[rows], row_weights=of_rows(self.row_weights, rows))

    @cached_property
    def floor(self) -> float:
        """The mean loss of a perfect score for every row: the level from which J is fairly measured."""
        return float(self.mean(self.row_loss.floor(self.y)))

    @np.errstate(over="ignore", invalid="ignore")
    def loss(self, parameters: Any) -> Any:
        """Return the mean loss, for one set of parameters or any stack of them."""
        parameters = np.asarray(parameters, dtype=float)
        stack = parameters.reshape(-1, *self.shape)
        means = np.zeros(len(stack))
        # Many sets at once share each reading of the rows.
        for some in blocks(len(stack), min(len(self.y) * self.score_count, 500)):
            for rows in blocks(len(self.y), len(stack[some]) * self.score_count, size=32_000):
                values = self.row_loss.value(self.y[rows], score(stack[some], self.design[rows]))
                means[some] += weighted(values, of_rows(self.row_weights, rows)).sum(axis=-1) / len(self.y)
        return means.reshape(parameters.shape[: -len(self.shape)])[()]

    def penalty(self, parameters: np.ndarray) -> Any:
        by_score = penalty(parameters[..., : self.weight_count], self.l1, self.l2)
        return by_score if self.score_count == 1 else by_score.sum(axis=-1)

    def value(self, parameters: Any) -> Any:
        """Return the objective J, for one set of parameters or any stack of them."""
        return self.loss(parameters) + self.penalty(np.asarray(parameters, dtype=float))

    def loss_and_gradient(self, parameters: np.ndarray, with_loss: bool = True) -> tuple[float, np.ndarray]:
        """Return the mean loss, or 0 if it is not wanted, and its gradient. Neither has the penalty.

        Both come from a block of rows while it is in the processor's cache.
        """
        total: Any = 0.0
        gradient: Any = 0.0
        for design, y, row_weights in self._row_blocks:
            z = parameters @ design.T
            if with_loss:
                total += weighted(self.row_loss.value(y, z), row_weights).sum()
            gradient += weighted(self.row_loss.slope(y, z), row_weights) @ design
        return total / len(self.y), gradient / len(self.y)

    @cached_property
    def _row_blocks(self) -> list[tuple[np.ndarray, np.ndarray, RowWeights]]:
        count, width = self.design.shape
        return [
            (self.design[rows], self.y[rows], of_rows(self.row_weights, rows))
            for rows in blocks(count, width, size=100_000)
        ]

    @np.errstate(over="ignore", invalid="ignore")
    def gradient(self, parameters: Any, rows: Any = None) -> np.ndarray:
        """Return the gradient on all rows, or on a batch of them."""
        parameters = np.asarray(parameters, dtype=float)
        batch = self if rows is None else self.on_rows(rows)
        return batch.loss_and_gradient(parameters, with_loss=False)[1] + self.l2 * self.penalised * parameters

    @np.errstate(over="ignore")
    def row_gradients(self, parameters: Any) -> np.ndarray:
        """Return the gradient that each row would give as a batch of one. Their mean is the full gradient."""
        parameters = np.asarray(parameters, dtype=float)
        slopes = weighted(self.row_loss.slope(self.y, score(parameters, self.design)), self.row_weights)
        return np.einsum("...i,ij->i...j", slopes, self.design) + self.l2 * self.penalised * parameters

    @np.errstate(over="ignore")
    def hessian(self, parameters: Any) -> np.ndarray:
        """Return the matrix of second derivatives, with softmax's parameters flattened class by class."""
        ridge = np.diag(self.l2 * self.penalised.ravel())
        if self.row_loss.curvature is None:
            return ridge
        z = score(np.asarray(parameters, dtype=float), self.design)
        return mean_hessian(self.design, self.row_loss.curvature(self.y, z), self.row_weights) + ridge

    @cached_property
    def gram(self) -> np.ndarray:
        """The Gram matrix XᵀX/n, the column of ones included."""
        design = root_weighted(self.design, self.row_weights)
        return design.T @ design / len(design)

    @cached_property
    def largest_eigenvalue(self) -> float:
        """The largest eigenvalue of XᵀX/n. That of XXᵀ/n is the same, and cheaper for a wide table."""
        rows, width = self.design.shape
        if rows >= width:
            return float(np.linalg.eigvalsh(self.gram)[-1])
        design = root_weighted(self.design, self.row_weights)
        return float(np.linalg.eigvalsh(design @ design.T / rows)[-1])

    @cached_property
    def smoothness(self) -> float:
        """L, a bound on the Hessian's largest eigenvalue. It is exact for squared loss.

        It is infinite for Poisson, whose curvature has no bound, and for a loss with a corner.
        """
        if self.row_loss.is_quadratic and self.l2:
            return float(np.linalg.eigvalsh(self.hessian(np.zeros(self.shape)))[-1])
        return self.row_loss.max_curvature * self.largest_eigenvalue + self.l2

    def intercept_only(self) -> np.ndarray:
        """Return the best parameters among those whose weights are all zero, for a smooth loss."""
        parameters = np.zeros(self.shape)
        if self.fit_intercept and self.score_count > 1:
            logs = np.log(np.bincount(self.y.astype(np.intp), self.row_weights, self.score_count))
            parameters[:, -1] = logs - logs.mean()
        elif self.fit_intercept and self.y.any():
            parameters[-1] = self.row_loss.best_constant(self.mean(self.y))
        return parameters

    def centred(self, parameters: np.ndarray) -> np.ndarray:
        """Remove the shift common to all classes, which softmax ignores, wherever no penalty decides it."""
        if self.score_count == 1:
            return parameters
        shift = parameters.mean(axis=-2, keepdims=True)
        if self.fit_intercept and (self.l1 or self.l2):  # It is in the user's units that intercepts sum to 0.
            shift[..., -1] -= (shift[..., :-1] * self.origin).sum(axis=-1)
        return parameters - self.shift_is_free * shift

    @property
    def shift_is_free(self) -> np.ndarray:
        return 1 - self.penalised[0] * bool(self.l1 or self.l2)


def scaled_gram(design: np.ndarray, factors: np.ndarray, precision: type = float) -> np.ndarray:
    """Return the sum over rows of vvᵀ, where v is the row times each of its factors, one after another."""
    total: Any = 0.0
    for first in range(0, len(design), 1024):
        rows = slice(first, first + 1024)
        scaled = np.multiply(factors.T[rows, :, None], design[rows, None], dtype=precision, order="C")
        scaled = scaled.reshape(len(scaled), -1)
        total += scaled.T @ scaled
    return total.astype(float, copy=False)


def mean_hessian(
    design: np.ndarray,
    curvature: np.ndarray,
    row_weights: RowWeights = None,
    gram: Callable[[np.ndarray, np.ndarray], np.ndarray] = scaled_gram,
) -> np.ndarray:
    """Return the mean over rows of curvature · xxᵀ.

    For softmax the curvature is diag(p) − ppᵀ, given as p.
    """
    rows, width = design.shape
    if curvature.ndim == 1:
        return gram(design, np.sqrt(weighted(curvature, row_weights) / rows)[None])
    classes, total = len(curvature), gram(root_weighted(design, row_weights), curvature)
    total /= -rows
    # Probabilities sum to 1, so each row of blocks sums to 0. That gives the diagonal without cancellation.
    by_class, each = total.reshape(classes, width, classes, width), np.arange(classes)
    by_class[each, :, each] = 0.0
    by_class[each, :, each] = -by_class.sum(axis=2)
    return total
