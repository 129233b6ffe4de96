"""What the controls and the limits allow, on every view, under a cap on time and memory.

    python -m benchmarks.stalls            the known hard cases, and then 40 that are drawn from seeds
    python -m benchmarks.stalls 0 40       only the seeds from 0 to 39

Each case runs in a process of its own, without a browser, as a page would run it.
"""

import multiprocessing
import random
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.report import print_table
from core.data.columns import TableChoices
from core.data.reading import limits
from core.data.upload import Upload
from core.datasets.drawing import GRID, Drawing, Point
from core.experiment import UPLOAD, Experiment
from playground.figures.without_fit import View
from playground.pages.compare.views import compare
from playground.pages.data.views import table
from playground.pages.descent import page as descent
from playground.pages.playground.views import choice as playground
from playground.pages.priors import page as priors
from playground.settings import SETTINGS, changes_for
from playground.stage.payload import pack
from playground.state.cache import ResultCache
from playground.state.patience import watched

REPORTED = range(2000, 2040)
MOST_SECONDS, MOST_BYTES = 10, 4e9
VIEWS: dict[str, View] = {
    **{f"Playground, {name}": view for name, view in playground.VIEWS.items()},
    "Your model": lambda cache, experiment, _: playground.held_or_training(
        cache, experiment, {"holding": True}
    ),
    "Compare": compare.scene,
    "Your data": lambda cache, experiment, _: table.scene(cache, experiment, {"own_best": True}),
    **{f"Priors, {name}": view for name, (_label, view) in priors.VIEWS.items()},
    **{f"Descent, {name}": view for name, view in descent.SCENES.items()},
}


class Case(NamedTuple):
    view: str
    about: str
    make: Callable[[], Experiment]


def on_table(rows: int, width: int, classes: int, **settings: Any) -> Experiment:
    """Return the experiment that a new table opens with. With no classes, its target is a number."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, width)).round(2)
    scores = X[:, :10] @ rng.normal(size=(min(width, 10), max(classes, 1))) / 2
    noisy = scores + rng.gumbel(size=scores.shape)
    frame = pd.DataFrame(X).add_prefix("x")
    choices = TableChoices("y", tuple(frame.columns), "classification" if classes else "regression", "drop")
    upload = Upload.of(frame.assign(y=noisy.argmax(axis=1) if classes else noisy[:, 0]), choices)
    opening = upload.opening_settings(0.2, 0)
    return (
        Experiment().but(source=UPLOAD, upload=upload, test_share=0.2, data_seed=0, **opening).but(**settings)
    )


def six_classes() -> Experiment:
    """Return 2,000 points that are sprayed in six clouds, some of which lie apart."""
    rng, pens = np.random.default_rng(0), np.arange(2000) % 6
    places = rng.uniform(0.2, 0.8, (6, 2))[pens] + rng.normal(0, 0.06, (2000, 2))
    cells = np.column_stack([np.clip(places * GRID, 0, GRID - 1), pens, 0 * pens]).astype(int)
    return Experiment(source="blank", drawing=Drawing(tuple(map(Point._make, cells.tolist()))))


KNOWN = [
    Case("Your data", "700×500, 20 classes", partial(on_table, 700, 500, 20)),
    Case("Compare", "2,000 points, 6 classes", six_classes),
    Case("Your data", "200,000×50, 20 classes", partial(on_table, 200_000, 50, 20)),
    Case("Priors, path", "200,000×50", partial(on_table, 200_000, 50, 2)),
    Case("Descent, rate", "200,000×50", partial(on_table, 200_000, 50, 2)),
    Case("Descent, laboratory", "200,000×50", partial(on_table, 200_000, 50, 2)),
    Case("Priors, geometry", "200,000×50, probit", partial(on_table, 200_000, 50, 2, model="probit")),
    Case("Priors, path", "200,000×50, 20 classes", partial(on_table, 200_000, 50, 20)),
    Case("Compare", "200,000×50, 20 classes", partial(on_table, 200_000, 50, 20)),
    Case(
        "Descent, rate", "200,000×50, 20 classes, ovo", partial(on_table, 200_000, 50, 20, multiclass="ovo")
    ),
]


def case_from(seed: int) -> Case:
    """Draw a view, a table or a data set, and the model's controls. Epochs and batches stay as they open."""
    chance = random.Random(seed)
    view, classes = chance.choice(list(VIEWS)), chance.choice([0, 2, 2, 3, 6, limits.MAX_CLASSES])
    make: Callable[..., Experiment]
    if view == "Your data" or chance.random() < 0.7:
        rows = chance.choice([100, 700, 5000, 20_000, limits.MAX_ROWS])
        width = min(chance.choice([3, 50, limits.MAX_FEATURES]), limits.MAX_VALUES // rows)
        make, about = partial(on_table, rows, width, classes), f"{rows:,}×{width}"
    else:
        classes, degree = min(classes, 6), chance.choice([3, 6, 10])
        data = {"source": "spiral" if classes else "wave", "size": 2000, "classes": max(classes, 2)}
        make, about = (
            partial(Experiment().but, **data, degree=degree, noise_columns=20),
            f"2,000 points, degree {degree}",
        )

    like = Experiment().but(source="moons" if classes else "wave")
    settings: dict[str, Any] = {}
    for name in ("model", "prior", "method", "strength", *["multiclass"] * (classes > 2)):
        choices = [one for one in SETTINGS[name].choices_for(like) if one not in ("poisson", "log_linear")]
        choice = chance.choice([one for one in choices if one != "stochastic" or make.func is not on_table])
        settings |= changes_for(like, name, choice)
        like = like.but(**settings)
    words = [
        about,
        f"{classes} classes" if classes else "regression",
        *(str(value) for name, value in settings.items() if name != "hold"),
    ]
    return Case(view, ", ".join(word for word in words if word != "None"), partial(make, **settings))


def measure(case: Case, pipe: Connection) -> None:
    """Send the seconds to the picture, to the end and of the longest silence, and the peak in MB."""
    experiment, cache, view = case.make(), ResultCache(), VIEWS[case.view]
    cache.prepared(experiment)
    resource.setrlimit(resource.RLIMIT_DATA, (int(MOST_BYTES), int(MOST_BYTES)))
    signal.alarm(MOST_SECONDS + 3)
    moments, times = [time.perf_counter()], []

    def report(_done: float) -> None:
        moments.append(time.perf_counter())
        if moments[-1] - moments[0] > MOST_SECONDS:
            raise TimeoutError

    with suppress(TimeoutError):
        for is_hurried in (True, False):
            with watched(report, is_hurried):
                scene = view(cache, experiment, {})
            pack(scene)
            report(1.0)
            times.append(moments[-1] - moments[0])
            if not scene.waiting:
                times *= 2
                break
    pipe.send(
        [
            *[*times, None, None][:2],
            np.diff(moments).max(),
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3,
        ]
    )


def rows(cases: list[Case]) -> Iterator[list[str]]:
    for case in cases:
        ours, theirs = multiprocessing.Pipe(duplex=False)
        process = multiprocessing.get_context("fork").Process(target=measure, args=(case, theirs))
        process.start()
        process.join()
        if not ours.poll():
            yield [case.view, case.about, "stopped by the cap", "", "", ""]
            continue
        *times, megabytes = ours.recv()
        shown = (f"over {MOST_SECONDS} s" if seconds is None else f"{seconds:.1f} s" for seconds in times)
        yield [case.view, case.about, *shown, f"{megabytes:,.0f} MB"]


def warm_up() -> None:
    """Get past compiling, which happens once for each installation, with small versions of the cases."""
    for experiment in (six_classes(), on_table(9000, 3, 2), on_table(300, 200, 2), on_table(300, 200, 6)):
        for view in ("Your data", "Compare", "Descent, rate"):
            VIEWS[view](ResultCache(), experiment.but(epochs=1), {})


def main(ends: list[str]) -> None:
    threadpool_limits(1)
    warm_up()
    header = ["view", "on", "picture", "all of it", "longest wait to stop", "memory of the process"]
    print_table(
        header, rows([*KNOWN * (not ends), *map(case_from, range(*map(int, ends)) if ends else REPORTED)])
    )


if __name__ == "__main__":
    main(sys.argv[1:])
