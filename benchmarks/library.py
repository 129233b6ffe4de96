"""Time `core` against its peers on work that is drawn from seeds, and print Markdown tables.

    python -m benchmarks.library             the reported seeds, and then the growth with ten times the rows
    python -m benchmarks.library 0 100       the seeds from 0 to 99, which are those to tune on

Each peer runs at the loosest tolerance that brings it within GAP of our objective, and the fastest counts.
Times are the best of several, without compilation, on one thread.
"""

import multiprocessing
import signal
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.library_cases import Case, case_of
from benchmarks.peers import peers_for
from benchmarks.report import print_table
from benchmarks.shapes import MANY_CLASSES, Work, work_from

REPORTED = range(3000, 3100)
GAP = 1e-6  # of the objective
TOLERANCES = [10.0**-digits for digits in range(2, 11)]
PATIENCE = 10  # A peer is stopped at this many times our time, and counts as if it had then been done.


class Result(NamedTuple):
    seed: int
    description: list[str]
    status: str
    needs_proof: bool
    ours: float
    peer: str
    theirs: float
    memory: float  # the most that we held at once, as a multiple of the table and the answer

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    def cells(self) -> list[str]:
        times = [f"{1e3 * self.ours:,.1f}", self.peer, f"{1e3 * self.theirs:,.1f}", f"{self.ratio:.2f}×"]
        status = "" if self.status == "converged" else f" ({self.status})"
        return [
            str(self.seed),
            self.description[0] + status,
            *self.description[1:],
            *times,
            f"{self.memory:.1f}×",
        ]


def once(call: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    answer = call()
    return time.perf_counter() - began, answer


def best_time(call: Callable[[], Any], first: float) -> float:
    """Return the best of as many runs as fit in a fifth of a second, `first` being one of them."""
    return min([first] + [once(call)[0] for _ in range(min(20, round(0.2 / first + 0.3)))])


def time_peer(
    peer: Callable[[float], Any], case: Case, goal: np.ndarray, limit: float, pipe: Connection
) -> None:
    """Send the peer's time, from a process of its own. An alarm ends that even inside compiled code."""
    for tolerance in TOLERANCES:
        signal.setitimer(signal.ITIMER_REAL, 1.3 * limit + 0.05)
        try:
            seconds, answer = once(partial(peer, tolerance))
        except ValueError, ArithmeticError:  # It has given up on these rows.
            return
        signal.setitimer(signal.ITIMER_REAL, 0)
        if case.judge is None or (case.judge(answer) <= goal + GAP * np.abs(goal) + 1e-14).all():
            pipe.send(best_time(partial(peer, tolerance), seconds))
            return


def fastest_peer(case: Case, goal: np.ndarray, limit: float) -> tuple[str, float]:
    best = ("none in time", limit)
    for name, peer in case.peers.items():
        ours, theirs = multiprocessing.Pipe(duplex=False)
        process = multiprocessing.get_context("fork").Process(
            target=time_peer, args=(peer, case, goal, best[1], theirs)
        )
        process.start()
        process.join()
        if ours.poll() and (seconds := ours.recv()) < best[1]:
            best = (name, seconds)
    return best


def peak_memory(call: Callable[[], Any]) -> int:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def compare(seed: int) -> Result:
    work = work_from(seed)
    case = case_of(work)
    first, answer = once(case.ours)
    ours, goal = best_time(case.ours, first), case.judge(answer) if case.judge else np.zeros(0)
    # A megabyte stands for what any call needs, however small its table.
    memory = peak_memory(case.ours) / (work.X.nbytes + np.asarray(answer).nbytes + 1e6)
    needs_proof = work.prior == "flat" and work.model in ("logistic", "probit", "poisson", *MANY_CLASSES)
    return Result(
        seed,
        work.description,
        case.status,
        needs_proof,
        ours,
        *fastest_peer(case, goal, PATIENCE * ours),
        memory,
    )


def warm_up() -> None:
    """Let the peers compile and import here, so that the processes that time them need not."""
    X, y = np.random.default_rng(0).normal(size=(40, 3)), np.arange(40) % 2
    for loss in ("logistic", "poisson", "squared", "probit", "absolute", "hinge"):
        for ratio in (0.0, 1.0):
            for peer in peers_for(loss, ratio, False).values():
                for strengths in ([0.02], [0.02, 0.01]):
                    peer(X, y, np.array(strengths), ratio, 1e-2)


def summary(results: list[Result]) -> Iterator[list[str]]:
    fitted = [result for result in results if not result.needs_proof]
    kinds = sorted({result.description[0].split(":")[0] for result in fitted})
    groups = {kind: [one for one in fitted if one.description[0].startswith(kind)] for kind in kinds}
    groups["all of these"] = fitted
    groups["no prior, and a test for separation"] = [one for one in results if one.needs_proof]
    for name, group in groups.items():
        if ratios := [result.ratio for result in group]:
            counts = (len(ratios), sum(ratio >= 2 for ratio in ratios), sum(ratio < 1 for ratio in ratios))
            memory = max(result.memory for result in group)
            yield [
                name,
                *map(str, counts),
                f"{geometric_mean(ratios):.1f}×",
                f"{min(ratios):.2f}×",
                f"{memory:.0f}×",
            ]


def growth() -> Iterator[list[str]]:
    """Time the first reported work of each kind that has 10,000 rows, and again on a tenth of them."""
    seen = set()
    for work in map(work_from, REPORTED):
        if (
            len(work.y) >= max(10_000, 100 * work.X.shape[1])
            and (key := (work.kind, work.l1_ratio > 0)) not in seen
        ):
            seen.add(key)
            (seconds, peak), (less_seconds, less_peak) = map(_cost, (work, _tenth(work)))
            yield [*work.description, f"{seconds / less_seconds:.1f}×", f"{peak / less_peak:.1f}×"]


def _tenth(work: Work) -> Work:
    return replace(work, X=work.X[: len(work.y) // 10], y=work.y[: len(work.y) // 10])


def _cost(work: Work) -> tuple[float, int]:
    ours = case_of(work).ours
    return best_time(ours, once(ours)[0]), peak_memory(ours)


def main(ends: list[str]) -> None:
    results: list[Result] = []

    def rows() -> Iterator[list[str]]:
        for seed in range(*map(int, ends)) if ends else REPORTED:
            results.append(compare(seed))
            yield results[-1].cells()

    with threadpool_limits(1), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        warm_up()
        print_table(
            ["seed", "work", "shape", "columns", "ours, ms", "fastest peer", "peer, ms", "ratio", "memory"],
            rows(),
        )
        print_table(
            ["work", "rows", "at least 2×", "slower", "geometric mean", "worst", "most memory"],
            summary(results),
        )
        if not ends:
            print_table(["work", "shape", "columns", "time, against a tenth of the rows", "memory"], growth())


if __name__ == "__main__":
    main(sys.argv[1:])
