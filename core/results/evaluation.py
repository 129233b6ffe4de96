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
from core.support.progress import Progress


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
            return [
                _summed_loss(problem, z, model.target(y)),
                (error * error).sum(axis=-1),
                error.sum(axis=-1),
            ]

        loss, mse, mae = _sum_over_rows(errors, 3, parameters, design, y, progress) / len(y)
        variance = y.var() if len(y) else 0.0
        return Evaluation(loss, mse=mse, mae=mae, r2=1 - mse / (variance or np.nan))

    # Rows of a class that the model has never seen have no loss, and are all predicted wrongly.
    y = numbers = _class_numbers(problem, y, len(design))
    design, y = design[y >= 0], y[y >= 0]

    def hits(z: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        right = multiclass.winner(problem.strategy, problem.class_count, z - cut) == y
        return [_summed_loss(problem, z, y, _shown_loss(problem), coverage), right.sum(axis=-1)]

    coverage = _coverage(problem, y)
    loss, right = _sum_over_rows(hits, 2, parameters, design, y, progress)
    return Evaluation(
        loss if problem.model.is_mistake_driven else loss / len(y), accuracy=right / len(numbers)
    )


def _class_numbers(problem: Problem, y: Any, rows: int) -> np.ndarray:
    """Each row's class by its position in the model's classes, or −1 for one that the model has not seen."""
    assert problem.classes is not None
    labels, numbers = inputs.as_labels(y, rows)
    known = {label: number for number, label in enumerate(problem.classes.tolist())}
    return np.array([known.get(label, -1) for label in labels.tolist()], dtype=float)[numbers]


@np.errstate(all="ignore")
def row_errors(problem: Problem, parameters: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each of a stack of parameters and each row: 1 for a wrong class, or a number's absolute error."""
    z, model = score(parameters, problem.design_of(X)), problem.model
    if problem.classes is None:
        return np.abs(model.mean(z) - y)
    predicted = multiclass.winner(problem.strategy, problem.class_count, z - model.cut)
    return (predicted != _class_numbers(problem, y, len(X))).astype(float)


@np.errstate(all="ignore")
def row_losses(problem: Problem, parameters: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The loss of each row under one set of parameters. Their mean is the loss that `evaluate` gives."""
    z = score(parameters, problem.design_of(X))
    if problem.classes is None:
        return problem.row_loss.value(problem.model.target(y), z)
    y = _class_numbers(problem, y, len(X))
    z, y = z[..., y >= 0], y[y >= 0]
    if not (problem.strategy and problem.has_parts):
        return problem.row_loss.value(y, z)
    total, tasks = np.zeros(len(y)), multiclass.binary_tasks(problem.strategy, problem.class_count, y)
    for own, (rows, target), share in zip(z, tasks, _coverage(problem, y), strict=True):
        total[rows] += share * problem.row_loss.value(target, own[rows])
    return total


@np.errstate(all="ignore")
def training_loss(problem: Problem, parameters: np.ndarray, shown: bool) -> np.ndarray:
    """The mean loss of each frame. The loss that is `shown` for the perceptron is its count of mistakes."""
    formula, coverage = _shown_loss(problem) if shown else None, _coverage(problem, problem.y)

    def loss(z: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        return [_summed_loss(problem, z, y, formula, coverage)]

    total = _sum_over_rows(loss, 1, parameters, problem.design, problem.y, Progress())[0]
    return total if formula else total / len(problem.y)


def _cut(problem: Problem, threshold: float | None) -> float:
    if threshold is None:
        return problem.model.cut
    if problem.class_count != 2 or problem.model.is_hard:
        raise InputError("threshold needs two classes and a model whose output runs from 0 to 1.")
    if not 0 <= threshold <= 1:
        raise InputError("threshold must be between 0 and 1, not {value}.", value=threshold)
    return problem.model.link_function(threshold)


def _shown_loss(problem: Problem) -> losses.Formula | None:
    def mistake(y: np.ndarray, z: np.ndarray) -> np.ndarray:
        if problem.strategy is None:
            return losses.perceptron_slope(y, z) != 0
        return multiclass.winner(problem.strategy, problem.class_count, z) != y

    return mistake if problem.model.is_mistake_driven else None


def _coverage(problem: Problem, y: np.ndarray) -> np.ndarray:
    """What a row counts for in each binary model, so that the sum is n times the mean of their means."""
    if problem.strategy != "ovo":
        return np.full(problem.class_count, 1 / max(1, problem.class_count))
    sizes = np.bincount(y.astype(np.intp), minlength=problem.class_count)[np.array(problem.pairs)].sum(axis=1)
    return len(y) / (np.maximum(sizes, 1) * np.count_nonzero(sizes))


def _summed_loss(
    problem: Problem,
    z: np.ndarray,
    y: np.ndarray,
    formula: losses.Formula | None = None,
    coverage: Any = None,
) -> np.ndarray:
    if formula or problem.strategy is None or not problem.has_parts:
        return (formula or problem.row_loss.value)(y, z).sum(axis=-1)
    tasks = multiclass.binary_tasks(problem.strategy, problem.class_count, y)
    sums = [
        problem.row_loss.value(target, z[:, k, rows]).sum(axis=-1) for k, (rows, target) in enumerate(tasks)
    ]
    return coverage @ np.array(sums)


def _sum_over_rows(
    measure: Callable[[np.ndarray, np.ndarray], list[np.ndarray]],
    count: int,
    parameters: np.ndarray,
    design: np.ndarray,
    y: np.ndarray,
    progress: Progress,
) -> np.ndarray:
    """Add up `count` measures of every frame's scores, a block of rows at a time."""
    totals = np.zeros((count, len(parameters)))
    for rows in blocks(len(y), len(parameters), size=32_000):
        progress.report(rows.start / len(y))
        totals += measure(score(parameters, design[rows]), y[rows])
    return totals
