"""What the views share: the landscape, the start on it, and the runs from there."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from core.experiment import Experiment
from core.experiment.fitted import FittedExperiment, settings_for
from core.experiment.prepared import PreparedData
from core.results.run import Run
from core.studies.descent.landscape import Landscape, exact_fit, exact_settings, landscape_of
from playground.figures.plane import board_of, caption
from playground.pages.descent.figures.landscape import START, Entry, landscape_note
from playground.stage.scene import Clock, Column, Node, Scene, ShownRun, Text, headline, shown
from playground.state.cache import ResultCache
from playground.state.options import Options, pair_option
from playground.state.patience import check
from playground.text.advice import warning_about_rows
from playground.text.language import _, sentences

MOST_WORK = 3_000_000  # multiplications in one pass over the rows, of which a map takes over a thousand
AXES = pair_option("descent_axes", lambda index: type(index) is int and index >= 0)


@dataclass(frozen=True, eq=False)
class DescentSetup:
    cache: ResultCache
    experiment: Experiment
    prepared: PreparedData
    landscape: Landscape
    start: np.ndarray
    options: Options

    def remember[T](self, key: Hashable, compute: Callable[[], T], runs: int = 1) -> T:
        """Cache a result that follows from the landscape, the start and `key`. Each run holds the rows."""
        return self.cache.remember(
            (self.landscape, *self.start.tolist(), key),
            compute,
            lambda _result: runs * self.prepared.train.X.size,
        )

    def shown(self, entries: Sequence[Entry]) -> list[ShownRun]:
        return [
            shown(name, FittedExperiment(self.experiment, self.prepared, check, racer.settings, racer.run))
            for name, racer in ((entry.name, entry.racer) for entry in entries)
        ]

    def scene(
        self, entries: Sequence[Entry], top: Node, lead: str, clock: Clock, *rest: Node, warning: str = ""
    ) -> Scene:
        warning = sentences(warning, warning_about_rows(self.landscape.exact, self.options))
        note = sentences(landscape_note(self.landscape), _("Contours are evenly spaced in √(J − J*)."))
        whole = self.cache.prepared(self.experiment)
        lead = sentences(lead, note_on_sample(self.prepared, whole))
        body = Column([top, Text(note, "caption"), *rest, caption(self.experiment, whole)])
        board = board_of(self.experiment, whole)
        return Scene(
            body, sentences(lead, warning), clock, board, headline(lead, warning), runs=self.shown(entries)
        )


def note_on_sample(used: PreparedData, whole: PreparedData) -> str:
    counts = {"some": len(used.train.y), "all": len(whole.train.y)}
    return "" if used is whole else _("These runs use {some:,} of the {all:,} training rows.", **counts)


def exact_of(cache: ResultCache, experiment: Experiment, prepared: PreparedData) -> Run:
    settings = exact_settings(settings_for(experiment, prepared))
    return cache.remember(
        ("exact", prepared, settings),
        lambda: exact_fit(prepared, settings, check),
        lambda _run: prepared.train.X.size,
    )


def descent_setup(
    cache: ResultCache, experiment: Experiment, options: Options, most_work: float = MOST_WORK
) -> DescentSetup:
    prepared = cache.sample(cache.prepared(experiment), most_work)
    exact, axes = exact_of(cache, experiment, prepared), AXES.of(options)
    pair = (axes[0], axes[1]) if axes else None
    landscape = cache.remember(("landscape", exact, pair), lambda: landscape_of(exact, pair, check))
    start = landscape.place_of(START.of(options) or landscape.far_side)
    return DescentSetup(cache, experiment, prepared, landscape, start, options)


def stepping(experiment: Experiment, *without: str) -> Experiment:
    """Return the experiment, with plain descent in place of the exact solver and of the optimizers named."""
    is_kept = (experiment.settings.optimizer or "exact") not in ("exact", *without)
    return experiment if is_kept else experiment.but(optimizer="gd")
