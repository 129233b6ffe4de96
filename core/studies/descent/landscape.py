"""The objective over two of its parameters. Any others are held at the optimum, which makes it a slice.

Everything is in the space that is optimised, so with `standardize` the weights are the standardised ones.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core.experiment.prepared import PreparedData
from core.fitting import fit_with
from core.messages import InputError
from core.models import MODELS
from core.objective import blocks, score
from core.results.run import Run
from core.settings import Settings, applicable
from core.support.progress import Check, Progress

MOST_STRETCH = 8  # how much steeper one axis may be than the other before their scales part
LEAST_REACH = 1.5  # in scores that pass through a link. A smaller map would show little but noise.
FAR_OUT = 4.0  # the largest score spread, for one parameter, of an anchor that is no optimum


@dataclass(frozen=True, eq=False)
class Landscape:
    exact: Run
    anchor: np.ndarray  # the optimum; where there is none, a point on the way out
    pair: tuple[int, int]  # the parameters across and up, counted through the flattened parameters
    directions: np.ndarray  # how all parameters change with one unit across, and with one unit up
    across: np.ndarray
    up: np.ndarray
    heights: np.ndarray  # J, a row for each place up

    @property
    def has_optimum(self) -> bool:
        return self.exact.status == "converged"

    @property
    def is_slice(self) -> bool:
        return self.anchor.size > 2

    @property
    def lowest(self) -> float:
        """The least objective J*. Where there is no optimum, it is nearly the value that J falls towards."""
        return float(self.exact.history.objective[-1])

    @property
    def creases(self) -> list[int]:
        """The axes (0 is across) on which L1 folds the surface at zero."""
        objective = self.exact.objectives[0]
        is_weight = [index % self.anchor.shape[-1] < objective.weight_count for index in self.pair]
        return [axis for axis in (0, 1) if objective.l1 and is_weight[axis]]

    @property
    def far_side(self) -> np.ndarray:
        """Shares of the width and height for a start that has a long way to go."""
        return np.where(self.project(self.anchor[None])[0] >= 0, (0.08, 0.16), (0.92, 0.84))

    def project(self, parameters: np.ndarray) -> np.ndarray:
        """Return the place on the map of each of a stack of parameters."""
        return parameters.reshape(len(parameters), -1)[:, self.pair]

    def parameters_at(self, place: Any) -> np.ndarray:
        offset = np.asarray(place) - self.project(self.anchor[None])[0]
        return self.anchor + np.tensordot(offset, self.directions, 1)

    def place_of(self, shares: Any) -> np.ndarray:
        """Return the place that lies at these shares of the map's width and height."""
        low, high = self._corners
        return low + np.asarray(shares) * (high - low)

    def shares_of(self, places: Any) -> np.ndarray:
        low, high = self._corners
        return (np.asarray(places) - low) / (high - low)

    def holds(self, places: np.ndarray) -> np.ndarray:
        return (np.abs(self.shares_of(places) - 0.5) <= 0.5 + 1e-9).all(axis=-1)

    def start_at(self, place: Any) -> tuple[Any, Any]:
        """Return the `start` of `fit` for a place on the map."""
        return self.exact.scaling.to_units(self.parameters_at(place))

    @property
    def _corners(self) -> np.ndarray:
        return np.column_stack([self.across[[0, -1]], self.up[[0, -1]]])


def exact_settings(settings: Settings) -> Settings:
    """Return the settings that decide the objective, and no others."""
    if not MODELS[settings.model].has_optimum:
        raise InputError(
            "The perceptron's loss is already 0 at w = 0, so there is no valley to descend. "
            "Choose another model here, or watch its updates on the Playground page."
        )
    return applicable(replace(settings, optimizer="exact", seed=0))


def exact_fit(prepared: PreparedData, settings: Settings, check: Check | None = None) -> Run:
    return fit_with(*prepared.train, exact_settings(settings), check=check)


def landscape_of(exact: Run, pair: tuple[int, int] | None = None, check: Check | None = None) -> Landscape:
    """Compute the objective over a grid of two parameters.

    Without a `pair` that exists, the map shows the two weights that matter most.
    """
    anchor, design = exact.history.parameters[-1], exact.problem.design
    if anchor.size < 2:
        raise InputError("A landscape needs two parameters. Turn on the intercept, or add a feature.")
    spread = np.sqrt(np.einsum("ij,ij->j", design, design) / len(design))
    spread = np.resize(np.where(spread > 0, spread, 1.0), anchor.size)
    influence = np.abs(anchor.ravel()) * spread
    if exact.status == "separable":
        anchor = anchor * FAR_OUT / max(influence.max(), FAR_OUT)
    if pair is None or pair[0] == pair[1] or max(pair) >= anchor.size:
        is_intercept = np.arange(anchor.size) % anchor.shape[-1] == len(exact.scaling.scale)
        first, second = sorted(np.lexsort((-influence, is_intercept))[:2].tolist())
        pair = first, second

    rows = len(design) * (anchor.size // anchor.shape[-1])
    places = 97 if rows <= 1500 else 65 if rows <= 10_000 else 33
    least = LEAST_REACH if exact.problem.row_loss.separates else 0.0
    across, up = _axes(anchor.ravel()[list(pair)], spread[list(pair)], least, places)
    blank = Landscape(exact, anchor, pair, _directions(exact, pair), across, up, np.empty(0))
    return replace(blank, heights=_heights(blank, Progress(check)))


def _axes(middle: np.ndarray, spread: np.ndarray, least: float, places: int) -> list[np.ndarray]:
    """Return the grid's axes, with room for the anchor and for zero.

    They share a scale if they can, so that a ravine looks like one.
    """
    needed = 1.4 * np.abs(middle)
    reach = needed.max() if (needed * spread).max() > 1e-6 else 1 / spread.min()
    reach = max(reach, least / spread.max())
    halves = np.maximum(needed, reach * np.minimum(1, MOST_STRETCH * spread.min() / spread))
    # Coarse steps hold the axes still under small edits, and put a grid line on zero, where L1 folds.
    halves = 2 ** (np.ceil(3 * np.log2(halves)) / 3)
    centres = np.round(6 * middle / halves) / 8
    return [
        half * (centre + np.linspace(-1, 1, places)) for half, centre in zip(halves, centres, strict=True)
    ]


def _directions(exact: Run, pair: tuple[int, int]) -> np.ndarray:
    """Return how all parameters change with a unit step along each axis.

    Softmax is reported centred, so there the other classes make up for each step.
    """
    shape = exact.history.parameters.shape[1:]
    steps = np.zeros((2, exact.history.parameters[0].size))
    steps[[0, 1], pair] = 1.0
    if exact.objective:
        steps = exact.objective.centred(steps.reshape(2, *shape)).reshape(2, -1)
    return np.linalg.solve(steps[:, pair], steps).reshape(2, *shape)


@np.errstate(over="ignore")
def _heights(landscape: Landscape, progress: Progress) -> np.ndarray:
    """Return J at each place of the grid.

    Scores are linear in the parameters, so three products with the rows serve the whole grid.
    """
    places = np.stack(np.meshgrid(landscape.across, landscape.up), axis=-1).reshape(-1, 2)
    mixes = np.column_stack([places, np.ones(len(places))])
    basis = np.stack([*landscape.directions, landscape.parameters_at((0, 0))])
    objectives, total = landscape.exact.objectives, np.zeros(len(places))
    for index, objective in enumerate(objectives):
        own = basis[:, index] if landscape.exact.parts else basis
        scores = score(own, objective.design)
        for block in blocks(len(places), scores[0].size):
            progress.share(index, len(objectives)).report(block.start / len(places))
            loss = objective.row_loss.value(objective.y, np.tensordot(mixes[block], scores, 1)).mean(axis=-1)
            total[block] += loss + objective.penalty(np.tensordot(mixes[block], own, 1))
    return total.reshape(len(landscape.up), -1) / len(objectives)
