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
NEAR = 1e-2  # A step that promises less than this share of J is judged by the slopes at its ends.


class Iterates(NamedTuple):
    parameters: list[np.ndarray]
    step_lengths: list[float]
    converged: bool


class _Point(NamedTuple):
    w: np.ndarray
    value: float  # J
    gradient: np.ndarray  # of J without its L1 term
    is_measured: bool = True  # whether the value is more than an estimate


class _Penalised:
    """J at one penalty."""

    def __init__(self, objective: Objective, penalty: tuple[float, float]) -> None:
        self.objective, (self.has_l1, self.has_l2) = objective, map(bool, penalty)
        self.l1, self.l2 = penalty[0] * objective.penalised, penalty[1] * objective.penalised

    def l1_change(self, w: np.ndarray, target: np.ndarray) -> float:
        return np.vdot(self.l1, np.abs(target) - np.abs(w)) if self.has_l1 else 0.0

    def measure(self, w: np.ndarray) -> _Point:
        value, gradient = self.objective.loss_and_gradient(w)
        if self.has_l2:
            value, gradient = value + 0.5 * np.vdot(self.l2 * w, w), gradient + self.l2 * w
        return _Point(w, value + np.vdot(self.l1, np.abs(w)) if self.has_l1 else value, gradient)

    def estimate(self, old: _Point, target: np.ndarray, promise: float) -> _Point | None:
        """Take a short step without computing the loss, which costs more than its gradient.

        J changes by about the mean of its slopes at the two ends. The result is None if the step overshoots.
        """
        gradient = self.objective.loss_and_gradient(target, with_loss=False)[1]
        if self.has_l2:
            gradient += self.l2 * target
        bend = np.vdot(gradient - old.gradient, target - old.w)
        return (
            _Point(target, old.value - promise + bend / 2, gradient, False) if bend < 1.5 * promise else None
        )

    def search(
        self, old: _Point, target: np.ndarray, promise: float, size: float, shortest: float
    ) -> tuple[float, _Point | None]:
        """Shorten a step until J falls. Return its length and its end, or None if it gets too short."""
        # Softmax's loss is a logarithm near 1, so its rounding does not shrink with it.
        rounding = max(TOLERANCE * size, 3e-16 * (self.objective.score_count > 1))
        allowed, length = (old if old.is_measured else self.measure(old.w)).value + rounding, 1.0
        while length >= shortest:
            new = self.measure(target if length == 1 else old.w + length * (target - old.w))
            if new.value <= allowed - 0.01 * length * promise:
                return length, new
            length /= 2 if length > 0.01 else 16
        return length, None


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
        J, curvature = _Penalised(self.objective, penalty), self.curvature
        near = NEAR if curvature.forming != "always" and low_enough == -math.inf else 0.0
        point, path, lengths, last_share = J.measure(start), [start], [0.0], math.inf
        if not math.isfinite(point.value):  # No step can be measured from a start that overflows.
            point = J.measure(0 * start)
        for iteration in range(iterations):
            progress.report(iteration / (iteration + 5))
            w, gradient, size = point.w, point.gradient, point.value - self.baseline
            target = curvature.target(w, gradient, J.l1, J.l2, size, progress.at(iteration / (iteration + 5)))
            if target is None:
                break
            step, is_fresh = target - w, curvature.is_true or curvature.is_by_products
            promise = -J.l1_change(w, target) - np.vdot(gradient, step)
            share = abs(promise) / size
            if self._is_last_step(share, w, gradient, J.l1):
                return Iterates([*path, target], [*lengths, 1.0], True)

            length, new = 1.0, J.estimate(point, target, promise) if share < near else None
            if new is None:  # If a step has to be cut to a tenth, a rough Hessian is to blame.
                length, new = J.search(point, target, promise, size, 1e-30 if is_fresh else 0.1)
            if new is None:
                if is_fresh:
                    break
                curvature.distrust(unexpected=True)
                continue
            if length == 1 and self._is_fast_enough(share, last_share):
                curvature.learn(step, new.gradient - gradient, math.sqrt(share))
            else:
                is_poor = length < 1 or share > 0.1 * last_share
                curvature.distrust(unexpected=(is_poor and share < 1e-3) or iteration > 10)
            if curvature.is_by_products and (iteration > 40 or last_share < share < TOLERANCE):
                curvature.give_up_products()  # They have stalled, which a Hessian may not.
            point, last_share = new, share
            path.append(new.w)
            lengths.append(length)
            if new.value < low_enough:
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
