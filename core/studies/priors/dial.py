"""A ladder of strengths, or of scales, that spans what a prior can do to given rows."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from core.experiment import RANGES, Experiment
from core.experiment.evidence import Evidence
from core.preparation.problem import Problem

_STEPS = ((1, 1.3, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8), (1, 1.4, 2, 2.7, 3.7, 5, 7), (1, 2, 3.2, 5), (1, 3))
_MOST_TICKS = 61


class Pull(NamedTuple):
    """How hard the loss pulls at weights of zero. The defaults are typical of two standardised classes."""

    slope: float = 0.3  # the steepest: an L1 penalty this strong zeroes every weight
    curvature: float = 0.25  # a middling one: an L2 penalty this strong halves a weight


def pull_of(problem: Problem) -> Pull:
    objective = problem.parts()[0].objective()
    null, features = objective.intercept_only(), objective.features
    slope = np.abs(objective.gradient(null) * objective.penalised).max()
    # Only the Hessian's diagonal is needed. Softmax gives p, and its diagonal has p(1 − p).
    assert objective.row_loss.curvature
    bend = objective.row_loss.curvature(objective.y, null @ objective.design.T)
    bend = bend if bend.ndim == 1 else bend * (1 - bend)
    curvature = np.median(bend @ np.square(features)) / len(features)
    return Pull(float(slope), float(curvature)) if min(slope, curvature) > 1e-12 else Pull()


def ladder(hold: str, pull: Pull, evidence: Evidence) -> np.ndarray:
    """Return the dial's values: round numbers over whole decades, from hardly any prior to hardly any
    weights.
    """
    ends = [("laplace", pull.slope * share) for share in (1e-3, 1)]
    ends += [("gaussian", pull.curvature * share) for share in (1e-3, 10)]
    values = [evidence.scale(prior, strength) if hold == "scale" else strength for prior, strength in ends]
    powers = np.log10(np.clip(values, *RANGES[hold]))
    low, high = math.floor(powers.min()), math.ceil(powers.max())
    steps = next(s for s in _STEPS if len(s) * (high - low) < _MOST_TICKS)
    return np.array([float(f"{step}e{power}") for power in range(low, high) for step in steps] + [10.0**high])


@dataclass(frozen=True, eq=False)
class Dial:
    """The values that the held quantity can take. Every prior shares them, and the other quantity follows."""

    hold: str
    values: np.ndarray
    position: int
    evidence: Evidence
    l1_ratio: float

    def strengths(self, prior: str) -> np.ndarray:
        if self.hold == "strength":
            return self.values
        return np.array([self.evidence.strength(prior, scale, self.l1_ratio) for scale in self.values])

    def scales(self, prior: str) -> np.ndarray:
        if self.hold == "scale":
            return self.values
        return np.array([self.evidence.scale(prior, strength, self.l1_ratio) for strength in self.values])

    def value_at(self, prior: str, strength: float) -> float:
        """Return where the dial would stand to give this prior this strength."""
        return strength if self.hold == "strength" else self.evidence.scale(prior, strength, self.l1_ratio)

    def including(self, value: float) -> Dial:
        """Return the dial with one more tick."""
        place = int(np.searchsorted(self.values, value))
        position = self.position + (place <= self.position)
        return replace(self, values=np.insert(self.values, place, value), position=position)

    @property
    def path_order(self) -> slice:
        """The slice that puts the frames of a path, strongest first, in the dial's order."""
        return slice(None, None, -1 if self.hold == "strength" else 1)


def dial_on(rungs: np.ndarray, experiment: Experiment, evidence: Evidence) -> Dial:
    """Build a dial that stands at the experiment's value.

    The experiment's own value takes the place of the nearest rung, so that no other one moves.
    """
    held = getattr(experiment, experiment.hold)
    position, values = int(np.abs(np.log(rungs / held)).argmin()), rungs.copy()
    values[position] = held
    return Dial(experiment.hold, values, position, evidence, experiment.l1_ratio)
