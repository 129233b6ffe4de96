"""Time `core` against its peers, in one run, at an answer at least as good, and print Markdown tables.

    python -m benchmarks.library                 everything
    python -m benchmarks.library path ridge      the rows whose names hold one of these words
    python -m benchmarks.library growth          time and memory at ten times the size

Each peer runs at the loosest tolerance that brings it within GAP of our objective, and the fastest counts.
Ours must be no worse than that peer's. Times are the best of several, without compilation, on one thread.
"""

import math
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import library_cases as cases
from benchmarks.report import print_table

GAP = 1e-6  # of the objective
TOLERANCES = [10.0**-digits for digits in range(2, 11)]
SMALL, LARGE = (200, 27), (100_000, 50)


class Row(NamedTuple):
    name: str
    target: float
    make: Callable[[int, int], cases.Case]
    sizes: tuple[tuple[int, int], ...] = (SMALL, LARGE)


ROWS = [
    Row("stochastic logistic", 2, partial(cases.stochastic, "logistic")),
    Row("stochastic linear", 2, partial(cases.stochastic, "linear")),
    Row("stochastic perceptron", 2, partial(cases.stochastic, "perceptron")),
    Row("stochastic logistic, with curves", 20, partial(cases.stochastic, "logistic", curves=True), (SMALL,)),
    Row("stochastic linear, with curves", 20, partial(cases.stochastic, "linear", curves=True), (SMALL,)),
    Row("exact logistic", 2, partial(cases.exact, "logistic")),
    Row("exact softmax", 2, partial(cases.exact, "classes")),
    Row("exact Poisson", 2, partial(cases.exact, "poisson")),
    Row("L1 logistic path, 50 strengths", 2, partial(cases.path, "logistic", 1.0), ((500, 27), (2000, 200))),
    Row("L1 logistic path, 10 strengths", 2, partial(cases.path, "logistic", 1.0, count=10), (LARGE,)),
    Row("elastic-net logistic path, 50 strengths", 2, partial(cases.path, "logistic", 0.5), (SMALL,)),
    Row(
        "elastic-net logistic path, 10 strengths", 2, partial(cases.path, "logistic", 0.5, count=10), (LARGE,)
    ),
    Row("lasso path, 50 strengths", 2, partial(cases.path, "linear", 1.0)),
    Row("cross-validation, 5 folds of 50", 2, partial(cases.cross_validation, count=50, folds=5), (SMALL,)),
    Row("cross-validation, 3 folds of 10", 2, partial(cases.cross_validation, count=10, folds=3), (LARGE,)),
    Row("one-vs-rest", 2, partial(cases.binary_models, "ovr")),
    Row("one-vs-one", 2, partial(cases.binary_models, "ovo")),
    Row("least squares", 1, partial(cases.least_squares, 0.0)),
    Row("ridge", 1, partial(cases.least_squares, cases.STRENGTH)),
]
GROWTH = ("stochastic logistic", "exact logistic", "L1 logistic path, 10 strengths", "least squares")


def once(call: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    answer = call()
    return time.perf_counter() - began, answer


def best_time(call: Callable[[], Any], first: float) -> float:
    """The best of as many runs as fit in about half a second, `first` being one of them."""
    return min([first] + [once(call)[0] for _ in range(min(30, int(0.6 / first)))])


def fastest_peer(case: cases.Case, goal: np.ndarray) -> tuple[str, float, np.ndarray]:
    """Its name, its time and its objective."""
    best = ("none", math.inf, goal)
    for name, peer in case.peers.items():
        for tolerance in TOLERANCES:
            call = partial(peer, tolerance)
            seconds, answer = once(call)
            reached = np.asarray(case.judge(answer))
            if not case.tunable or (reached <= goal + GAP * np.abs(goal)).all():
                best = min(best, (name, best_time(call, seconds), reached), key=lambda entry: entry[1])
                break
            if best_time(call, seconds) > best[1]:  # A tighter tolerance would only be slower.
                break
    return best


def compare(row: Row, size: tuple[int, int]) -> list[str]:
    for peer in row.make(*SMALL).peers.values():  # Some peers compile on their first call.
        peer(TOLERANCES[0])
    case = row.make(*size)
    goal = np.asarray(case.judge(case.ours()))
    ours = best_time(case.ours, once(case.ours)[0])
    name, theirs, reached = fastest_peer(case, goal)
    as_good = (goal <= reached + 1e-11 * np.abs(reached)).all()
    verdict = "worse answer" if not as_good else "met" if row.target <= theirs / ours < math.inf else "missed"
    times = [f"{1e3 * ours:,.2f}", name, f"{1e3 * theirs:,.2f}", f"{theirs / ours:.2f}×"]
    return [row.name, f"{size[0]:,}×{size[1]}", *times, f"{row.target}× {verdict}"]


def cost(case: cases.Case) -> tuple[float, int]:
    """Seconds, and the most bytes held at once."""
    case.ours()
    seconds = best_time(case.ours, once(case.ours)[0])
    tracemalloc.start()
    case.ours()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def growth() -> Iterator[list[str]]:
    for row in (row for row in ROWS if row.name in GROWTH):
        for rows, columns in (SMALL, LARGE):
            (seconds, peak), (more_seconds, more_peak) = (
                cost(row.make(n, columns)) for n in (rows, 10 * rows)
            )
            yield [
                row.name,
                f"{rows:,}×{columns}",
                f"{more_seconds / seconds:.1f}×",
                f"{more_peak / peak:.1f}×",
            ]


def main(words: list[str] | None = None) -> None:
    chosen = [row for row in ROWS if not words or any(word in row.name for word in words)]
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        if chosen:
            header = ["work", "size", "ours, ms", "fastest peer", "peer, ms", "ratio", "target"]
            print_table(header, (compare(row, size) for row in chosen for size in row.sizes))
        if not words or "growth" in words:
            print_table(
                ["work", "from", "time at ten times the rows", "memory at ten times the rows"], growth()
            )


if __name__ == "__main__":
    main(sys.argv[1:])
