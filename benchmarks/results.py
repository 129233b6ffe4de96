"""What is made from a fit: python -m benchmarks.results

Estimators, notebook outputs, standard errors, resampling and the report, each against a baseline in this run.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

import core
from benchmarks.library import once
from benchmarks.report import print_table
from benchmarks.stalls import on_table
from core.estimators import LinearClassifier, LinearRegressor
from playground.notebook import figure, show
from playground.pages.data.report import Report
from playground.pages.data.views import table
from playground.sharing.exports import tables
from playground.state.cache import ResultCache

SHAPES = ((500, 10), (100_000, 10), (100_000, 50))
RESAMPLES = 20


def rows_of(count: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(1)
    X = rng.normal(size=(count, width))
    return X, (X[:, :3].sum(axis=1) + rng.logistic(size=count) > 0).astype(int)


def best_times(calls: list[Callable[[], Any]], rounds: int) -> np.ndarray:
    """Let the calls take turns, so that they meet the same state of the machine and of its memory."""
    return np.min([[once(call)[0] for call in calls] for _ in range(rounds)], axis=0)


def bootstrap_by_scikit_learn(X: np.ndarray, y: np.ndarray) -> None:
    peer = LogisticRegression(alpha=0.01 * len(y), l1_ratio=1)
    for rows in np.random.default_rng(0).integers(len(y), size=(RESAMPLES, len(y))):
        peer.fit(X[rows], y[rows])


def against_baselines(X: np.ndarray, y: np.ndarray) -> Iterator[list[str]]:
    fit = partial(core.fit, X, y)
    pairs: list[tuple[str, Callable[[], Any], str, Callable[[], Any]]] = [
        ("LinearClassifier", lambda: LinearClassifier().fit(X, y), "core.fit", fit),
        ("LinearRegressor", lambda: LinearRegressor().fit(X, y), "core.fit", partial(fit, model="linear")),
        (
            "fit and summary",
            lambda: fit().summary(),
            "statsmodels",
            lambda: sm.Logit(y, sm.add_constant(X)).fit(disp=0).conf_int(),
        ),
        (
            f"{RESAMPLES} resamples",
            partial(core.kept_shares, X, y, RESAMPLES),
            "scikit-learn",
            partial(bootstrap_by_scikit_learn, X, y),
        ),
    ]
    for name, ours, baseline, theirs in pairs:
        own, other = best_times([ours, theirs], 15 if baseline == "core.fit" else 2)
        yield [name, "{:,}×{}".format(*X.shape), f"{1e3 * own:,.1f}", baseline, f"{own / other:.2f}"]


def outputs(count: int, width: int) -> list[str]:
    """Time what a user asks for once the fit is there."""
    run = core.fit(*rows_of(count, width), optimizer="adam", batch_size=256, epochs=10)
    cache, options = ResultCache(), {"own_best": True}
    fitted = table.scene(cache, on_table(count, width, 2, prior="laplace"), options).runs[1].fitted()
    calls: list[Callable[[], Any]] = [
        lambda: show(run)._repr_html_(),
        partial(figure, run),
        Report(cache, fitted, options, None).page,
        partial(tables.predictions, fitted),
    ]
    return [f"{count:,}×{width}", *(f"{once(call)[0]:.2f} s" for call in calls)]


def main() -> None:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        rows = (row for shape in SHAPES for row in against_baselines(*rows_of(*shape)))
        print_table(["work", "shape", "ours, ms", "baseline", "our time over its"], rows)
        outputs(50, 3)  # past importing and compiling
        print_table(
            ["shape", "show", "figure", "the report", "predictions by row"], (outputs(*one) for one in SHAPES)
        )


if __name__ == "__main__":
    main()
