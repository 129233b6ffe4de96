"""Runs behind the visitor's own, the moments at which a run changed course, and what tells runs apart."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from core.experiment.fitted import FittedExperiment
from core.experiment.recipe import Recipe
from core.messages import N_
from core.optimizers import OPTIMIZERS
from core.settings import Settings, inapplicable, phases_of
from core.studies.own_model import training_errors
from playground.figures.curves import trail
from playground.figures.plane import LAST
from playground.figures.prediction import outline
from playground.figures.timeline import Timeline
from playground.settings import title_of
from playground.stage.marks import Dots, Line, Mark, upright
from playground.stage.scene import Plot, Text
from playground.text.language import _, listed, sentences
from playground.text.wording import number

Traits = dict[str, str]  # each setting that applies, in words
_TOLD = (
    *("model", "multiclass", "prior", "strength", "l1_ratio", "batch_size", "learning_rate", "schedule"),
    *("epochs", "seed", "shuffle", "standardize", "fit_intercept"),
)
_MOST_TIMED = 20_000_000  # cells × epochs of a run that is repeated, to time its arrival


@dataclass(frozen=True, eq=False)
class OtherRun:
    fitted: FittedExperiment
    name: str
    colour: str
    opacity: float

    def shares_clock(self, own: FittedExperiment) -> bool:
        """Return whether the two can be watched together. Different models have different losses."""
        return self.fitted.model is own.model and own.run.settings.optimizer != "exact"

    def on_plane(self, own: FittedExperiment, timeline: Timeline) -> list[Mark]:
        prepared, run = self.fitted.prepared, self.fitted.run
        frames, at = (slice(None), timeline.at(run)) if self.shares_clock(own) else (LAST, None)
        return outline(prepared, run, frames, at=at, colour=self.colour, opacity=self.opacity, width=2)

    def loss(self, timeline: Timeline) -> Line:
        style = {"colour": self.colour, "opacity": self.opacity, "width": 1.5}
        return replace(trail(self.fitted, self.fitted.train.loss, timeline, **style), reads_as=self.name)


def traits_of(fitted: FittedExperiment) -> Traits:
    settings = fitted.settings
    traits = _traits(settings, len(fitted.prepared.train.y))
    traits["degree"] = title_of("degree", fitted.prepared.features.degree)
    if fitted.run.strategy:
        traits["multiclass"] = title_of("multiclass", fitted.run.strategy)
    if settings.optimizer != "exact":
        traits["start"] = _("From your model") if settings.start else _("From zero")
    if settings.before:
        epochs = listed([str(epoch) for epoch, _own in settings.before])
        traits["before"] = _("A change of course at epoch {epochs}", epochs=epochs)
    return traits


def _traits(settings: Settings, rows: int) -> Traits:
    if (settings.batch_size or rows) >= rows:
        settings = replace(settings, batch_size=None)
    unused = {*inapplicable(settings), "multiclass"}
    traits = {name: title_of(name, getattr(settings, name)) for name in _TOLD if name not in unused}
    if settings.is_mistake_driven:
        return traits
    return {"model": "", "optimizer": _(OPTIMIZERS[settings.optimizer or "exact"].label)} | traits


def telling_apart(runs: Sequence[Traits]) -> list[str]:
    """Name each run by what differs between them, which is nothing if they are all alike."""
    differing = {name for own in runs for name in own if len({one[name] for one in runs if name in one}) > 1}
    # A setting that only some runs have goes without saying, unless it is news in itself.
    news = {"before", *(["strength"] if "prior" in differing and "model" not in differing else [])}
    if "model" in differing:
        differing.discard("optimizer")
    return [listed([text for name, text in own.items() if name in differing | news]) for own in runs]


def course_changes(fitted: FittedExperiment) -> list[tuple[int, str, str]]:
    """Return the epoch of each change that the run lived to see, with what held before it and after it."""
    phases, rows = phases_of(fitted.settings)[: len(fitted.run.phases)], len(fitted.prepared.train.y)
    changes = []
    for (epoch, earlier), (_end, later) in pairwise(phases):
        before, after = telling_apart([_traits(earlier, rows), _traits(later, rows)])
        changes += [(epoch, before, after)] if before or after else []
    return changes


def with_changes(plot: Plot, fitted: FittedExperiment) -> Plot:
    """Mark each change of course on a plot against the epochs."""
    low, high, marks = plot.y.low, plot.y.high, list(plot.marks)
    for index, (epoch, _before, after) in enumerate(course_changes(fitted)):
        share = 0.92 - 0.13 * (index % 4)
        height = low * (high / low) ** share if plot.y.scale == "log" else low + share * (high - low)
        marks.append(Line(*upright(epoch, low, high), width=1, dash="dash", opacity=0.7))
        marks.append(Dots(np.array([epoch]), np.array([height]), shape="diamond", size=3, text=[after]))
    return replace(plot, marks=marks)


def rate_in_use(recipe: Recipe, fitted: FittedExperiment, at: np.ndarray) -> Text:
    """Say, frame by frame, which learning rate the run has."""
    run, texts = fitted.run, []
    asked = [*(own for _epoch, own in recipe.earlier), recipe.experiment]
    for experiment, phase in zip(asked, run.phases or (run,), strict=False):
        rate = phase.settings.learning_rate
        if rate is None:
            texts.append("")
        elif experiment.learning_rate:
            texts.append(_("rate {rate}", rate=number(rate)))
        else:
            texts.append(_("automatic rate {rate}", rate=number(rate)))
    firsts = [phase.first_epoch for phase in run.phases[1:]]
    return Text([texts[index] for index in np.searchsorted(firsts, run.history.epoch)], at=at)


def comparison(own: FittedExperiment, other: FittedExperiment) -> str:
    """Say what came of the difference between two runs, with the figures of `own` first."""
    if own.run.has_diverged or other.run.has_diverged:
        return ""
    if own.model is not other.model:
        return _errors_compared(own, other)
    if own.model.is_mistake_driven:
        ours, theirs = (int(one.run.history.mistakes[-1]) for one in (own, other))
        return _("Mistakes on the way: {ours:,} against {theirs:,}.", ours=ours, theirs=theirs)
    phrases = []
    ours, theirs = own.run.updates_total, other.run.updates_total
    if ours != theirs and "exact" not in (own.run.settings.optimizer, other.run.settings.optimizer):
        phrases.append(_("Updates: {ours:,} against {theirs:,}.", ours=ours, theirs=theirs))
    times = [one.stopwatch.arrival(0.1) for one in (own, other)] if _is_a_race(own, other) else []
    if epochs := [time.epochs for time in times if time]:
        first, second = (number(time.epochs, 2, epochs) if time else _("never") for time in times)
        sentence = N_("Epochs to get 90% of the way to the optimum: {first} against {second}.")
    else:
        losses = [float(one.train.loss[-1]) for one in (own, other)]
        first, second = (number(loss, 3, losses) for loss in losses)
        sentence = N_("Training loss: {first} against {second}.")
    phrases.append(_(sentence, first=first, second=second))
    if (ours := int(own.nonzero[-1])) != (theirs := int(other.nonzero[-1])):
        phrases.append(_("Nonzero weights: {ours:,} against {theirs:,}.", ours=ours, theirs=theirs))
    return sentences(*phrases)


def _errors_compared(*fits: FittedExperiment) -> str:
    """Compare different models by their errors, since their losses have nothing in common."""
    if not fits[0].prepared.dataset.is_regression:
        ours, theirs = (int(training_errors(fitted).sum()) for fitted in fits)
        return _("Training points that end wrong: {ours:,} against {theirs:,}.", ours=ours, theirs=theirs)
    medians = [float(np.median(training_errors(fitted))) for fitted in fits]
    first, second = (number(median, 2, medians) for median in medians)
    return _("Median error on the training points: {first} against {second}.", first=first, second=second)


def _is_a_race(*fits: FittedExperiment) -> bool:
    """Return whether the runs share their start and their optimum, and can be timed at little cost."""

    def course(fitted: FittedExperiment) -> tuple[object, ...]:
        ran = fitted.run.settings
        return ran.penalty, ran.start, ran.standardize, ran.fit_intercept, ran.multiclass, fitted.weight_count

    return len(set(map(course, fits))) == 1 and all(
        fitted.optimum not in (None, fitted.run)
        and not fitted.run.phases
        and fitted.prepared.train.X.size * (fitted.settings.epochs or 0) <= _MOST_TIMED
        for fitted in fits
    )
