"""The automatic learning rate and schedule, and the test for a rate that was too large."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.objective import Objective
from core.optimizers import OPTIMIZERS
from core.schedules import SCHEDULES
from core.settings import Settings
from core.solvers.trace import Trace
from core.textbook import soft_threshold
from core.weighting import weighted


def with_rate(settings: Settings, objectives: Sequence[Objective], starts: list[np.ndarray]) -> Settings:
    """Fill in the batch size, rate and schedule. Binary models share the most careful of their rates."""
    rows = max(len(objective.y) for objective in objectives)
    settings = replace(settings, batch_size=min(settings.batch_size or rows, rows))
    if settings.learning_rate or settings.is_mistake_driven:
        rate = settings.learning_rate or 1.0
        return replace(settings, learning_rate=rate, schedule=settings.schedule or "constant")
    # Noise, a corner or a normalised step keeps a constant rate from ever settling.
    settles = settings.batch_size == rows and objectives[0].row_loss.curvature is not None
    settles &= settings.optimizer not in ("rmsprop", "adam")
    settings = replace(settings, schedule=settings.schedule or ("constant" if settles else "cosine"))
    if all(objective.design is objectives[0].design for objective in objectives):
        objectives, starts = [objectives[0]], starts[:1]
    rate = min(_rate(objective, settings, start) for objective, start in zip(objectives, starts, strict=True))
    return replace(settings, learning_rate=two_digits(rate))


def two_digits(rate: float) -> float:
    """Round a rate down to two digits, so that the rate that is shown is the rate that runs."""
    exponent = math.floor(math.log10(rate)) - 1
    return float(f"{math.floor(rate / 10.0**exponent + 1e-9)}e{exponent}")


def _rate(objective: Objective, settings: Settings, start: np.ndarray) -> float:
    assert settings.optimizer and settings.batch_size and settings.epochs
    optimizer, design, loss = OPTIMIZERS[settings.optimizer], objective.design, objective.row_loss
    rows = len(design)
    batch = min(settings.batch_size, rows)
    updates = settings.epochs * math.ceil(rows / batch)
    noise = (rows - batch) / (batch * (rows - 1))  # a batch's gradient variance, as a share of one row's
    lengths = weighted(np.einsum("ij,ij->i", design, design), objective.row_weights)
    if not lengths.any():
        return 1 / (1 + objective.l2)

    # How far the scores have to travel: the residuals' size where they are in y's units, else about 1.
    goal = loss.corner(objective.y).score if loss.corner else objective.y
    residual = 1.0 if loss.separates else math.sqrt(objective.mean((goal - design @ start) ** 2))
    residual = residual or 1.0
    if optimizer.adaptive:
        distance = residual / math.sqrt(lengths.mean() / design.shape[1])
        if loss.is_exponential:  # The first step moves every weight at once, and exp punishes overshoot.
            # RMSprop's is ten times its rate, since its average of g² starts from zero.
            first_step = optimizer.boldness * (10 if settings.optimizer == "rmsprop" else 1)
            distance *= min(1.0, 1 / (first_step * math.sqrt(design.shape[1])))
        if settings.optimizer == "adagrad":  # It slows down by itself.
            return optimizer.boldness * distance
        return optimizer.boldness * distance * min(1.0, math.sqrt(200 / updates))

    if loss.is_exponential:
        curvature = max(1.0, float(objective.y.max()))
    else:
        curvature = 1 / residual if loss.curvature is None else loss.max_curvature
    # One long row can blow up a loss whose slope has no bound. It only jolts the others.
    one_row = float(lengths.mean() if loss.has_bounded_slope else lengths.max())
    all_rows = objective.largest_eigenvalue if batch > 1 else 0.0
    steady = (curvature * (1 - noise) * all_rows + objective.l2) / optimizer.boldness
    rate = 1 / (steady + curvature * noise * one_row)
    # What noise is left at the end grows with the last rates, which are not small in a short run.
    return rate * min(1.0, settings.epochs / 50) if noise else rate


@np.errstate(over="ignore", invalid="ignore")
def has_diverged(objective: Objective, settings: Settings, trace: Trace) -> bool:
    """Return whether the run blew up, ended far above where it began, or is rising at a rate beyond 2/L."""
    if trace.status is not None:
        return trace.status == "diverged"
    start, end = trace.parameters[[0, -1]]
    zero, first, last = objective.value(np.stack([np.zeros(objective.shape), start, end])) - objective.floor
    if last > 10 * max(zero, first) > 0:
        return True
    if not objective.row_loss.is_quadratic or settings.optimizer != "gd":
        return False
    assert settings.batch_size and settings.epochs and settings.learning_rate and settings.schedule
    if settings.batch_size < len(objective.y):
        return False
    factor = SCHEDULES[settings.schedule].factor(np.array([settings.epochs - 1]), settings.epochs)[0]
    rate = settings.learning_rate * factor
    # One more step shows whether J is rising, however far apart the frames are.
    onward = soft_threshold(end - rate * objective.gradient(end), rate * objective.l1 * objective.penalised)
    return bool(objective.value(onward) > last + 1e-12 * zero and rate * objective.smoothness > 2)
