"""What the five views share: the dial, and an experiment's exact fits at every tick of it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from core.datasets.drawing import Drawing
from core.experiment import Experiment
from core.experiment.evidence import Evidence, evidence_of
from core.experiment.fitted import FittedExperiment, path_keywords
from core.experiment.prepared import PREPARED_FIELDS, PreparedData, Split
from core.fitting.paths import Path, path, path_settings
from core.messages import InputError
from core.models import MODELS
from core.preparation.problem import Problem, prepare
from core.priors import PRIORS
from core.studies.priors.dial import Dial, Pull, dial_on, ladder, pull_of
from playground.figures.picture_first import as_rough
from playground.figures.plane import board_of, caption
from playground.stage.scene import Clock, Column, Node, Scene, ShownRun, Text, headline
from playground.state.cache import ResultCache
from playground.state.patience import check, unless_slow
from playground.text.language import _, sentences
from playground.text.wording import number

BOTH = ("laplace", "gaussian")
_AT_A_GLANCE = 1_500_000  # multiplications in one pass over the rows
_TYPICAL = Evidence(50)  # for a board with no points of its own


def name_of(prior: str) -> str:
    return _(PRIORS[prior].label)


def smooth(experiment: Experiment) -> Experiment:
    """Return the experiment with a smooth loss.

    These views need curvature, so the task's plainest model stands in for one without.
    """
    if MODELS[experiment.model].smooth:
        return experiment
    return experiment.but(model="linear" if experiment.task == "regression" else "logistic")


def clock_of(dial: Dial, view: str) -> Clock:
    if dial.hold == "strength":
        name, labels = _("Strength λ"), [_("Strength λ = {value}", value=number(v)) for v in dial.values]
    else:
        name, labels = (
            _("Prior's scale"),
            [_("Prior's scale = {value}", value=number(v)) for v in dial.values],
        )
    key = f"priors {view} {dial.hold} {len(labels)}"
    return Clock(key, name, labels, position=dial.position, sets=dial.hold, values=dial.values.tolist())


@dataclass(frozen=True, eq=False)
class Sweep:
    cache: ResultCache
    asked: Experiment
    extra_tick: float | None = None
    sample: PreparedData | None = None  # the rows for a rough first picture

    @property
    def experiment(self) -> Experiment:
        return smooth(self.asked)

    @property
    def prepared(self) -> PreparedData:
        return self.cache.prepared(self.asked)

    @property
    def train(self) -> Split:
        """The rows that are fitted."""
        return (self.sample or self.prepared).train

    @property
    def undrawn(self) -> Sweep:
        """The data set as it came. Axes and ticks are chosen on it, so that they hold still under the pen."""
        return Sweep(self.cache, self.asked.but(drawing=Drawing()))

    def keywords(self, prior: str) -> dict[str, Any]:
        return path_keywords(self.experiment.but(prior=prior), self.prepared)

    def remember[T](self, what: Hashable, compute: Callable[[], T], holds_rows: bool = False) -> T:
        """Cache a result that depends on the rows and the model, and otherwise only on `what`."""
        names = (*PREPARED_FIELDS, "model", "multiclass", "standardize", "fit_intercept")
        key = ("priors", what, bool(self.sample), *(getattr(self.experiment, name) for name in names))
        cells = self.train.X.size if holds_rows else 0
        return self.cache.remember(key, compute, lambda _result: cells)

    def problem(self) -> Problem:
        return prepare(*self.prepared.train, path_settings(**self.keywords("laplace")))

    @property
    def evidence(self) -> Evidence:
        return self.remember("evidence", lambda: evidence_of(self.experiment, self.prepared))

    @property
    def landmarks(self) -> tuple[Pull, Evidence]:
        """Of the data set as it came, or typical ones where that cannot be fitted."""
        undrawn = self.undrawn

        def measure() -> tuple[Pull, Evidence]:
            try:
                return pull_of(undrawn.problem()), undrawn.evidence
            except InputError:
                return Pull(), _TYPICAL

        return undrawn.remember("landmarks", measure)

    @property
    def dial(self) -> Dial:
        dial = dial_on(ladder(self.asked.hold, *self.landmarks), self.asked, self.evidence)
        return dial.including(self.extra_tick) if self.extra_tick else dial

    def path(self, prior: str) -> Path:
        strengths, keywords = self.dial.strengths(prior), self.keywords(prior)
        return self.remember(
            (prior, *strengths),
            lambda: path(*self.train, strengths=strengths, check=check, **keywords),
            holds_rows=True,
        )

    def paths(self) -> list[Path]:
        return [self.path(prior) for prior in BOTH]

    def rough_if_slow(self, work: Callable[[Sweep], object]) -> Sweep:
        """Return the sweep on a sample, if a picture would have to wait long for this work on all rows."""
        sample = self.cache.sample(self.prepared, _AT_A_GLANCE)
        if sample is self.prepared or unless_slow(partial(work, self)) is not None:
            return self
        return replace(self, sample=sample)

    def scene(
        self,
        view: str,
        top: Node,
        lead: list[str],
        *notes: str,
        warning: str = "",
        rows: PreparedData | None = None,
    ) -> Scene:
        """Assemble a scene on the dial.

        `lead` has a sentence for each tick. The fits shown are to `rows`, or to the whole sample.
        """
        dial, model = self.dial, self.experiment.model
        if model != self.asked.model:
            stand_in = _(
                "{model} has a corner in its loss, which these pictures cannot use, so they show {stand_in}.",
                model=_(MODELS[self.asked.model].label),
                stand_in=_(MODELS[model].label),
            )
            warning = sentences(stand_in, warning)
        if MODELS[model].loss.is_quadratic:
            variance = number(dial.evidence.noise_variance)
            notes += (
                _(
                    "The noise variance is {value}, estimated from the residuals with all features.",
                    value=variance,
                ),
            )
        body = Column([top, Text(sentences(*notes), "caption"), caption(self.asked, self.prepared)])
        summary = sentences(lead[dial.position], warning)
        runs = runs_at(dial, self.experiment, rows or self.prepared, BOTH)
        board = board_of(self.asked, self.prepared)
        scene = Scene(body, summary, clock_of(dial, view), board, headline(lead, warning), runs=runs)
        return as_rough(replace(scene, body=Column([top])), self.sample) if self.sample else scene


def runs_at(
    dial: Dial, experiment: Experiment, prepared: PreparedData, priors: Sequence[str]
) -> list[ShownRun]:
    """Return the exact fit under each prior, where the dial stands."""

    def at_dial(prior: str) -> ShownRun:
        strength = float(dial.strengths(prior)[dial.position])
        exact = experiment.but(prior=prior, hold="strength", strength=strength, optimizer="exact")
        return ShownRun(name_of(prior), partial(FittedExperiment, exact, prepared))

    return list(map(at_dial, priors))


def numbers(values: np.ndarray) -> list[str]:
    return [number(value) for value in values.tolist()]
