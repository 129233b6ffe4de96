"""Batch gradient descent from one start at many rates, each named for what it was seen to do."""

from dataclasses import dataclass, replace

import numpy as np

from core.experiment.prepared import PreparedData
from core.schedules import SCHEDULES
from core.studies.descent.landscape import Landscape
from core.studies.descent.race import Racer, is_large, race_from
from core.support.progress import Check, Progress

UPDATES = 60
RATES_A_DECADE, RATES_A_DECADE_OF_LARGE_DATA = 12, 4
REGIMES = ("crawling", "converging", "oscillating", "diverging")
ZIGZAG = 4  # turns back that make an oscillation


@dataclass(frozen=True, eq=False)
class RateSweep:
    rates: np.ndarray
    left: np.ndarray  # the share of the first distance that each rate ends at
    regimes: list[str]
    best: float
    examples: dict[str, Racer]  # one for each regime that was seen
    limit: float | None  # 2/L, below which no constant rate diverges; None if the curvature has no bound
    is_sharp: bool  # for squared loss without L1, rates above the limit do diverge
    works: bool  # whether the best rate ends below both its start and a model with no weights at all


def at_rate(
    prepared: PreparedData,
    landscape: Landscape,
    place: np.ndarray,
    rate: float | None,
    schedule: str | None = None,
    check: Check | None = None,
) -> Racer:
    plain = replace(landscape.exact.settings, optimizer="gd", epochs=UPDATES)
    return race_from(prepared, landscape, place, replace(plain, learning_rate=rate, schedule=schedule), check)


def sweep_rates(
    prepared: PreparedData,
    landscape: Landscape,
    place: np.ndarray,
    schedule: str | None = None,
    check: Check | None = None,
) -> RateSweep:
    objectives, progress = landscape.exact.objectives, Progress(check)
    smoothness = max(objective.smoothness for objective in objectives)
    limit = 2 / smoothness if 0 < smoothness < np.inf else None
    is_sharp = objectives[0].row_loss.is_quadratic and not objectives[0].l1
    middle = limit or 2 * (at_rate(prepared, landscape, place, None).run.settings.learning_rate or 1)
    density = RATES_A_DECADE_OF_LARGE_DATA if is_large(prepared) else RATES_A_DECADE
    steps = np.arange(-3 * density, (0.75 if is_sharp else 2.75) * density) + 0.5
    rates = np.array([float(f"{middle * 10 ** (step / density):.3g}") for step in steps])

    # Only numbers are kept, since each run holds a copy of the rows.
    left, ends, lateness, turns, blown_up = np.zeros((5, len(rates)))
    for index, rate in enumerate(rates.tolist()):
        progress.report(index / len(rates))
        racer = at_rate(prepared, landscape, place, rate, schedule)
        left[index], turns[index] = racer.distance[-1] / racer.distance[0], _turns_back(racer)
        ends[index] = racer.run.history.objective[-1] - landscape.lowest
        lateness[index] = np.log(racer.distance).mean()
        blown_up[index] = racer.diverged
    is_slow = left > max(0.01, np.sqrt(left.min()))
    regimes = np.select([(blown_up > 0) | (left > 1), turns >= ZIGZAG, is_slow], [3, 2, 0], default=1)

    # Of rates that all end at the optimum, the best is the one that got there soonest.
    rank = np.lexsort((lateness, left)).argsort()
    examples = {}
    for number, regime in enumerate(REGIMES):
        members = np.flatnonzero(regimes == number)
        if len(members):
            telling = {
                "crawling": np.abs(left - 0.3),
                "converging": rank + len(rates) * (turns > 0),
                "oscillating": -np.where(left < 0.5, turns, 0),
                "diverging": np.arange(len(rates)) + len(rates) * (blown_up == 0),
            }[regime]
            rate = rates[members[telling[members].argmin()]]
            examples[regime] = at_rate(prepared, landscape, place, rate, schedule)
    at_zero = np.mean([objective.value(np.zeros(objective.shape)) for objective in objectives])
    works = left.min() < 1 and ends.min() <= max(at_zero - landscape.lowest, 1e-3 * abs(at_zero))
    return RateSweep(
        rates,
        left,
        [REGIMES[number] for number in regimes],
        float(rates[rank.argmin()]),
        examples,
        limit,
        is_sharp,
        bool(works),
    )


def _turns_back(racer: Racer) -> int:
    """Count the steps of a visible size that go against the step before."""
    parameters = racer.run.history.parameters
    steps = np.diff(parameters.reshape(len(parameters), -1), axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    against = (steps[1:] * steps[:-1]).sum(axis=1) < 0
    return int(np.sum(against & (lengths[1:] > 0.01 * lengths.max(initial=0))))


def under_schedules(
    prepared: PreparedData, landscape: Landscape, place: np.ndarray, check: Check | None = None
) -> dict[str, Racer]:
    """Run stochastic descent under each schedule, from the same first rate."""
    noisy = replace(landscape.exact.settings, optimizer="gd", batch_size=1, epochs=UPDATES)
    racers = {}
    for name in SCHEDULES:
        racers[name] = race_from(prepared, landscape, place, replace(noisy, schedule=name), check)
        noisy = replace(noisy, learning_rate=racers[name].run.settings.learning_rate)
    return racers
