"""Newton's method with a line search. With an L1 term, each step minimises the quadratic model plus L1."""

from typing import NamedTuple

import numpy as np

from core.objective import Objective, mean_hessian
from core.progress import Progress
from core.solvers.quadratic import minimise_quadratic

TOLERANCE = 1e-13  # It stops after a step that promised to lower J by less than this share.
ITERATIONS = 500


class Iterates(NamedTuple):
    parameters: list[np.ndarray]
    step_lengths: list[float]
    converged: bool


@np.errstate(over="ignore", invalid="ignore")
def newton(
    objective: Objective,
    start: np.ndarray,
    progress: Progress,
    iterations: int = ITERATIONS,
    low_enough: float = -np.inf,
) -> Iterates:
    """Iterate to the optimum, or until J is `low_enough`."""
    design, y, loss = objective.design, objective.y, objective.row_loss
    l1, l2 = objective.l1 * objective.penalised, objective.l2 * objective.penalised

    def value_at(w: np.ndarray, z: np.ndarray) -> float:
        return loss.value(y, z).sum() / len(y) + np.vdot(l1, np.abs(w)) + 0.5 * np.vdot(l2 * w, w)

    w, z = start, start @ design.T
    value = value_at(w, z)
    # A perfect fit has J = floor, where only the size of the targets says what is negligible.
    negligible = 1e-9 * float(y @ y) / len(y) + 0.01 * abs(objective.floor)
    path, lengths = [w], [0.0]
    for iteration in range(iterations):
        progress.report(iteration / (iteration + 5))
        slopes = loss.slope(y, z)
        gradient = slopes @ design / len(y) + l2 * w
        target = _model_minimum(objective, w, z, slopes, gradient, l1, l2)
        step = target - w
        promised = -np.vdot(gradient, step) - np.vdot(l1, np.abs(target) - np.abs(w))
        tolerance = TOLERANCE * (value - objective.floor + negligible)

        length, z_step = 1.0, step @ design.T
        while True:
            new_w, new_z = (target, z + z_step) if length == 1 else (w + length * step, z + length * z_step)
            new_value = value_at(new_w, new_z)
            if new_value <= value - 0.01 * length * promised + tolerance:
                break
            length /= 2
            if length < 1e-30:
                return Iterates(path, lengths, False)
        w, z, value = new_w, new_z, new_value
        path.append(w)
        lengths.append(length)
        if promised <= tolerance or value < low_enough:
            return Iterates(path, lengths, True)
    return Iterates(path, lengths, False)


def _model_minimum(
    objective: Objective,
    w: np.ndarray,
    z: np.ndarray,
    slopes: np.ndarray,
    gradient: np.ndarray,
    l1: np.ndarray,
    l2: np.ndarray,
) -> np.ndarray:
    assert objective.row_loss.curvature is not None
    columns = _working_columns(w, gradient, l1) if objective.l1 else slice(None)
    # A row that is confidently wrong has a slope but next to no curvature, and would ask for an endless step.
    curvature = np.maximum(objective.row_loss.curvature(objective.y, z), 1e-10 * np.abs(slopes))
    hessian = mean_hessian(objective.design[:, columns], curvature)
    hessian.flat[:: len(hessian) + 1] += l2[..., columns].ravel()
    if objective.score_count > 1:
        pin_shift(hessian, objective.shift_is_free[columns])
    target, at = w.copy(), w[..., columns]
    found = minimise_quadratic(hessian, gradient[..., columns].ravel(), at.ravel(), l1[..., columns].ravel())
    target[..., columns] = found.reshape(at.shape)
    return target


def pin_shift(hessian: np.ndarray, is_free: np.ndarray) -> None:
    """Give curvature to softmax's common shift, which has none and no gradient, so that it stays put."""
    width = len(is_free)
    classes, free = len(hessian) // width, np.flatnonzero(is_free)
    size = hessian.diagonal().reshape(classes, width).mean(axis=0)
    hessian.reshape(classes, width, classes, width)[:, free, :, free] += size[free, None, None] / classes


def _working_columns(w: np.ndarray, gradient: np.ndarray, l1: np.ndarray) -> np.ndarray:
    """The columns in use and the most promising others. The rest stay at zero and need no Hessian."""
    urge = np.where((w != 0) | (l1 == 0), np.inf, np.abs(gradient) - l1)
    urge = urge.max(axis=0) if urge.ndim > 1 else urge
    columns = np.flatnonzero(urge > 0)
    if len(columns) > 40 and len(columns) > (most := 40 + 2 * np.count_nonzero(urge == np.inf)):
        return np.sort(np.argsort(-urge, kind="stable")[:most])
    return columns
