"""Newton's method with a line search. With an L1 term, each step minimises the quadratic model plus L1."""

import math
from typing import NamedTuple

import numpy as np

from core.objective import Objective
from core.solvers.exact.curvature import Curvature, Forming
from core.support.progress import Progress

ITERATIONS = 200
TOLERANCE = 1e-13  # A change in J below this share of it is negligible.
THRIFTY_TOLERANCE = 1e-11
GRADIENT_TOLERANCE = 5e-7


class Iterates(NamedTuple):
    parameters: list[np.ndarray]
    step_lengths: list[float]
    converged: bool


class Newton:
    """A solver for one loss on given rows, at any penalty. For `sample` and `forming`, see `Curvature`.

    With any Hessian but the true one, it stops at the `tolerance` once the gradient is small enough too.
    """

    def __init__(
        self,
        objective: Objective,
        sample: int | None = None,
        forming: Forming = "always",
        tolerance: float = THRIFTY_TOLERANCE,
    ) -> None:
        self.objective, self.thrifty, self.tolerance = objective, sample is not None, tolerance
        self.curvature = Curvature(objective, sample, forming)
        # J is measured from here. A perfect fit has J = floor, where only the targets say what is small.
        squares = float(objective.y @ objective.y) / len(objective.y)
        self.baseline = objective.floor - 0.01 * abs(objective.floor) - 1e-12 * squares - 1e-200

    @np.errstate(over="ignore", invalid="ignore")
    def minimise(
        self,
        start: np.ndarray,
        penalty: tuple[float, float],
        progress: Progress,
        iterations: int = ITERATIONS,
        low_enough: float = -math.inf,
    ) -> Iterates:
        """Iterate to the optimum, or until J is `low_enough`."""
        objective, curvature = self.objective, self.curvature
        l1, l2 = penalty[0] * objective.penalised, penalty[1] * objective.penalised

        def l1_term(w: np.ndarray) -> float:
            return np.vdot(l1, np.abs(w)) if penalty[0] else 0.0

        def measure(w: np.ndarray) -> tuple[float, np.ndarray]:
            loss, gradient = objective.loss_and_gradient(w)
            if penalty[1]:
                loss, gradient = loss + 0.5 * np.vdot(l2 * w, w), gradient + l2 * w
            return loss + l1_term(w), gradient

        w, (value, gradient) = start, measure(start)
        path, lengths, last_share = [w], [0.0], math.inf
        if not math.isfinite(value):  # No step can be measured from a start that overflows.
            w, (value, gradient) = 0 * start, measure(0 * start)
        for iteration in range(iterations):
            progress.report(iteration / (iteration + 5))
            size = value - self.baseline
            target = curvature.target(w, gradient, l1, l2, size, progress.at(iteration / (iteration + 5)))
            if target is None:
                break
            step, is_fresh = target - w, curvature.is_true or curvature.is_by_products
            promise = l1_term(w) - l1_term(target) - np.vdot(gradient, step)
            share = abs(promise) / size
            if self._is_last_step(share, w, gradient, l1):
                return Iterates([*path, target], [*lengths, 1.0], True)

            # Softmax's loss is a logarithm near 1, so its rounding does not shrink with it.
            rounding = max(TOLERANCE * size, 3e-16 * (objective.score_count > 1))
            length, (new_value, new_gradient) = 1.0, measure(target)
            shortest = 1e-30 if is_fresh else 0.1  # Below this, a rough Hessian is to blame.
            while length >= shortest and not new_value <= value - 0.01 * length * promise + rounding:
                length /= 2 if length > 0.01 else 16
                target = w + length * step
                new_value, new_gradient = measure(target)
            if length < shortest:
                if is_fresh:
                    break
                curvature.distrust(unexpected=True)
                continue
            if length == 1 and self._is_fast_enough(share, last_share):
                curvature.learn(step, new_gradient - gradient, math.sqrt(share))
            else:
                is_poor = length < 1 or share > 0.1 * last_share
                curvature.distrust(unexpected=(is_poor and share < 1e-3) or iteration > 10)
            if curvature.is_by_products and (iteration > 40 or last_share < share < TOLERANCE):
                curvature.give_up_products()  # They have stalled, which a Hessian may not.
            w, value, gradient, last_share = target, new_value, new_gradient, share
            path.append(w)
            lengths.append(length)
            if value < low_enough:
                return Iterates(path, lengths, True)
        return Iterates(path, lengths, False)

    def _is_fast_enough(self, share: float, last_share: float) -> bool:
        """Return whether steps that shrink like these arrive sooner than they would with a new Hessian."""
        if not self.thrifty or self.curvature.is_by_products or self.objective.row_loss.is_quadratic:
            return share < 0.1 * last_share
        shrinking = min(share / last_share, 1.0)
        return shrinking < 0.5 and share * shrinking ** (2 + self.curvature.worth) < self.tolerance

    def _is_last_step(self, share: float, w: np.ndarray, gradient: np.ndarray, l1: np.ndarray) -> bool:
        """Return whether to stop after a step that promises to lower J by this share."""
        if share <= TOLERANCE and self.curvature.is_true:
            return True
        if not (self.thrifty or self.curvature.is_by_products) or share > self.tolerance:
            return False
        # A rough Hessian may promise too little, so the optimality conditions have the last word.
        return (np.abs(gradient + l1 * np.sign(w)) - l1 * (w == 0)).max() <= GRADIENT_TOLERANCE
