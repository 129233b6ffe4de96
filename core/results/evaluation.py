"""Loss and accuracy, or regression errors, for every frame at once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core import losses, multiclass
from core.messages import InputError
from core.objective import blocks, score
from core.preparation import inputs
from core.preparation.problem import Problem
from core.support.progress import Check, Progress
from core.weighting import RowWeights, of_rows, weighted


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One value a frame. What does not apply to the task is None, and a mean over no rows is NaN."""

    loss: np.ndarray
    accuracy: Any = None
    mse: Any = None
    mae: Any = None
    r2: Any = None


@np.errstate(all="ignore")
def evaluate(
    problem: Problem, parameters: np.ndarray, X: Any, y: Any, threshold: float | None, progress: Progress
) -> Evaluation:
    inputs.check_row_order(X, y)
    design, model, cut = problem.design_of(X), problem.model, _cut(problem, threshold)
    if problem.classes is None:
        y = inputs.as_numeric_target(y, len(design), model.domain)

        def errors(z: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
            error = np.abs(model.mean(z) - y)
            return [problem.row_loss.value(model.target(y), z), error * error, error]

        loss, mse, mae = _sum_over_rows(errors, 3, parameters, design, y, None, progress) / len(y)
        variance = y.var() if len(y) else 0.0
        return Evaluation(loss, mse=mse, mae=mae, r2=1 - mse / (variance or np.nan))

    # Rows of a class that the model has never seen have no loss, and are all predicted wrongly.
    y = numbers = _class_numbers(problem, y, len(design))
    if (y < 0).any():
        design, y = design[y >= 0], y[y >= 0]
    formula = _mistakes(problem) if model.is_mistake_driven else _row_loss(problem, y)

    def hits(z: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        return [formula(y, z), multiclass.winner(problem.strategy, problem.class_count, z - cut) == y]

    loss, right = _sum_over_rows(hits, 2, parameters, design, y, None, progress)
    return Evaluation(loss if model.is_mistake_driven else loss / len(y), accuracy=right / len(numbers))


def _class_numbers(problem: Problem, y: Any, rows: int) -> np.ndarray:
    """Return each row's class by its position in the model's classes, or −1 for one that the model has not
    seen.
    """
    assert problem.classes is not None
    labels, numbers = inputs.as_labels(y, rows)
    known = {label: number for number, label in enumerate(problem.classes.tolist())}
    return np.array([known.get(label, -1) for label in labels.tolist()], dtype=float)[numbers]


@np.errstate(all="ignore")
def row_errors(
    problem: Problem, parameters: np.ndarray, X: np.ndarray, y: np.ndarray, check: Check | None = None
) -> np.ndarray:
    """Return each row's error under each of a stack of parameters: 1 for a wrong class, or the absolute
    error.
    """
    design, model, progress = problem.design_of(X), problem.model, Progress(check)
    y = y if problem.classes is None else _class_numbers(problem, y, len(X))
    errors = np.empty((len(parameters), len(y)))
    for rows in blocks(len(y), len(parameters), size=32_000):
        progress.report(rows.start / len(y))
        z = score(parameters, design[rows])
        if problem.classes is None:
            errors[:, rows] = np.abs(model.mean(z) - y[rows])
        else:
            errors[:, rows] = (
                multiclass.winner(problem.strategy, problem.class_count, z - model.cut) != y[rows]
            )
    return errors


@np.errstate(all="ignore")
def row_losses(problem: Problem, parameters: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the loss of each row under one set of parameters.

    Their mean is the loss that `evaluate` gives.
    """
    z = score(parameters, problem.design_of(X))
    if problem.classes is None:
        return problem.row_loss.value(problem.model.target(y), z)
    y = _class_numbers(problem, y, len(X))
    z, y = z[..., y >= 0], y[y >= 0]
    return _row_loss(problem, y)(y, z)


def mean_loss(problem: Problem, parameters: np.ndarray, check: Check | None) -> np.ndarray:
    """Return the weighted mean loss on the problem's own rows, for each of a stack of parameters."""
    formula = _row_loss(problem, problem.y, problem.row_weights)
    return _total(formula, problem, parameters, problem.row_weights, check) / len(problem.y)


def mistake_count(problem: Problem, parameters: np.ndarray, check: Check | None) -> np.ndarray:
    """Return how many of the problem's own rows each of a stack of parameters gets wrong."""
    return _total(_mistakes(problem), problem, parameters, None, check)


@np.errstate(all="ignore")
def _total(
    formula: losses.Formula,
    problem: Problem,
    parameters: np.ndarray,
    row_weights: RowWeights,
    check: Check | None,
) -> Any:
    design, y, progress = problem.design, problem.y, Progress(check)
    return _sum_over_rows(lambda z, y: [formula(y, z)], 1, parameters, design, y, row_weights, progress)[0]


def _cut(problem: Problem, threshold: float | None) -> float:
    if threshold is None:
        return problem.model.cut
    if problem.class_count != 2 or problem.model.is_hard:
        raise InputError("threshold needs two classes and a model whose output runs from 0 to 1.")
    if not 0 <= threshold <= 1:
        raise InputError("threshold must be between 0 and 1, not {value}.", value=threshold)
    return problem.model.link_function(threshold)


def _mistakes(problem: Problem) -> losses.Formula:
    """Return a formula that is true for each row that is wrong. For two classes, a row on the line is."""
    if problem.strategy is None:
        return lambda y, z: problem.row_loss.slope(y, z) != 0
    return lambda y, z: multiclass.winner(problem.strategy, problem.class_count, z) != y


def _row_loss(problem: Problem, all_y: np.ndarray, row_weights: RowWeights = None) -> losses.Formula:
    """Return the loss of a row. Over all rows, it averages to the mean of the binary models' mean losses."""
    strategy, count = problem.strategy, problem.class_count
    if strategy is None or not problem.has_parts:
        return problem.row_loss.value
    shares = np.full(count, 1 / count)
    if problem.pairs:
        sizes = np.bincount(all_y.astype(np.intp), row_weights, count)[np.array(problem.pairs)].sum(axis=1)
        shares = len(all_y) / (np.where(sizes > 0, sizes, 1) * np.count_nonzero(sizes))

    def shared(y: np.ndarray, z: np.ndarray) -> np.ndarray:
        total = np.zeros((*z.shape[:-2], len(y)))
        for model, (rows, target) in enumerate(multiclass.binary_tasks(strategy, count, y)):
            total[..., rows] += shares[model] * problem.row_loss.value(target, z[..., model, rows])
        return total

    return shared


def _sum_over_rows(
    measure: Callable[[np.ndarray, np.ndarray], list[np.ndarray]],
    count: int,
    parameters: np.ndarray,
    design: np.ndarray,
    y: np.ndarray,
    row_weights: RowWeights,
    progress: Progress,
) -> np.ndarray:
    """Add up `count` measures of every frame's scores, a block of rows at a time."""
    totals = np.zeros((count, len(parameters)))
    for rows in blocks(len(y), len(parameters), size=32_000):
        progress.report(rows.start / len(y))
        values = measure(score(parameters, design[rows]), y[rows])
        totals += [weighted(one, of_rows(row_weights, rows)).sum(axis=-1) for one in values]
    return totals
