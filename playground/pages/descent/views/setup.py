"""What the views share: the landscape, the start on it, and the runs from there."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from core.experiment import Experiment
from core.experiment.fitted import Study, settings_for
from core.experiment.prepared import Sample
from core.results.run import Run
from core.studies.descent.landscape import Landscape, exact_fit, exact_settings, landscape_of
from playground.figures.plane import caption, sheet_of
from playground.pages.descent.figures.landscape import START, Entry, landscape_note
from playground.stage.scene import Clock, Column, Node, Scene, ShownRun, Text, shown
from playground.state.cache import Lab, check
from playground.state.options import Options, pair_option
from playground.text.advice import warning_about_rows
from playground.text.language import _, sentences

T = TypeVar("T")

AXES = pair_option("descent_axes", lambda index: type(index) is int and index >= 0)


@dataclass(frozen=True, eq=False)
class Ground:
    lab: Lab
    experiment: Experiment
    sample: Sample
    landscape: Landscape
    start: np.ndarray
    options: Options

    def remember(self, key: Hashable, compute: Callable[[], T], runs: int = 1) -> T:
        """For results that follow from the landscape, the start and `key`. Each run holds the rows."""
        return self.lab.remember(
            (self.landscape, *self.start.tolist(), key),
            compute,
            lambda _result: runs * self.sample.train.X.size,
        )

    def shown(self, entries: Sequence[Entry]) -> list[ShownRun]:
        return [
            shown(name, Study(self.experiment, self.sample, check, racer.settings, racer.run))
            for name, racer in ((entry.name, entry.racer) for entry in entries)
        ]

    def scene(
        self, entries: Sequence[Entry], top: Node, lead: str, clock: Clock, *rest: Node, warning: str = ""
    ) -> Scene:
        warning = sentences(warning, warning_about_rows(self.landscape.exact, self.options))
        note = sentences(landscape_note(self.landscape), _("Contours are evenly spaced in √(J − J*)."))
        body = [top, Text(warning, "warning"), Text(lead, "lead"), Text(note, "caption")]
        body += [*rest, caption(self.experiment, self.sample)]
        sheet = sheet_of(self.experiment, self.sample)
        return Scene(Column(body), sentences(lead, warning), clock, sheet, runs=self.shown(entries))


def exact_of(lab: Lab, experiment: Experiment) -> Run:
    sample = lab.sample(experiment)
    settings = exact_settings(settings_for(experiment, sample))
    return lab.remember(
        ("exact", sample, settings),
        lambda: exact_fit(sample, settings, check),
        lambda _run: sample.train.X.size,
    )


def ground_of(lab: Lab, experiment: Experiment, options: Options) -> Ground:
    exact, axes = exact_of(lab, experiment), AXES.of(options)
    pair = (axes[0], axes[1]) if axes else None
    landscape = lab.remember(("landscape", exact, pair), lambda: landscape_of(exact, pair, check))
    start = landscape.place_of(START.of(options) or landscape.far_side)
    return Ground(lab, experiment, lab.sample(experiment), landscape, start, options)


def stepping(experiment: Experiment, *without: str) -> Experiment:
    """The experiment, with plain descent in place of the exact solver and of the optimizers named."""
    is_kept = (experiment.settings.optimizer or "exact") not in ("exact", *without)
    return experiment if is_kept else experiment.but(optimizer="gd")
