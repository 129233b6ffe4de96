"""What the training view remembers: the run before this one, pinned runs, and changes of course."""

import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from core.experiment import Experiment
from core.experiment.fitted import FittedExperiment
from core.experiment.recipe import MOST_CHANGES, Recipe
from core.messages import InputError
from playground.figures.timeline import Timeline, extended, timeline_of
from playground.pages.playground.figures.other_runs import (
    OtherRun,
    comparison,
    course_changes,
    telling_apart,
    traits_of,
)
from playground.settings import run_name
from playground.stage.palette import SERIES
from playground.stage.scene import Button, Row, ShownRun, shown
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.state.runs import (
    MOST_PINS,
    OWN_START,
    PAUSED,
    PINS,
    PREVIOUS,
    pause_epoch,
    pins_of,
    previous_of,
    recipe_of,
)
from playground.text.language import _, sentences

_PIN_COLOURS = SERIES[3], SERIES[4], SERIES[2]  # The green comes last, since it is near the colour of L2.


@dataclass(frozen=True, eq=False)
class Memory:
    recipe: Recipe
    own: FittedExperiment
    options: Options
    others: list[OtherRun]  # the pins, and then the previous run
    chips: list[Button]

    @classmethod
    def of(cls, cache: ResultCache, experiment: Experiment, options: Options) -> Self:
        recipe = recipe_of(experiment, options)
        own, stored = cache.followed(recipe), PINS.of(options)
        pinned = {}
        for record, pin in pins_of(experiment, options):
            with suppress(InputError):  # These rows may not suit a pinned model.
                pinned[cache.followed(pin)] = {PINS.name: [other for other in stored if other != record]}
        removals, previous = dict(pinned), previous_of(experiment, options)
        with suppress(InputError):
            if previous and not any(_is_same(cache.followed(previous), one) for one in (own, *pinned)):
                removals[cache.followed(previous)] = {PREVIOUS.name: []}

        others, chips = [], []
        names = telling_apart([traits_of(fitted) for fitted in (own, *removals)])[1:]
        for index, (fitted, name) in enumerate(zip(removals, names, strict=True)):
            if fitted in pinned:
                other = OtherRun(fitted, name or run_name(fitted), _PIN_COLOURS[index], 0.8)
            else:
                other = OtherRun(
                    fitted, _("Before: {settings}", settings=name or run_name(fitted)), "muted", 0.5
                )
            others.append(other)
            chips.append(Button(other.name, removals[fitted], style="chip", colour=other.colour))
        if own.settings.start and OWN_START.of(options, experiment.board):
            chips.append(Button(_("Starts at your model"), {OWN_START.name: None}, style="chip"))
        return cls(recipe, own, options, others, chips)

    @property
    def moving(self) -> list[OtherRun]:
        return [other for other in self.others if other.shares_clock(self.own)]

    @property
    def timeline(self) -> Timeline:
        """The clock plays whenever the settings are new, and tells where it is paused."""
        own = self.own
        key = zlib.crc32(ascii(self.recipe.record()).encode())
        timeline = extended(
            timeline_of([own.run], f"training {key}"), [one.fitted.run for one in self.moving]
        )
        if timeline.is_still:
            return timeline
        epochs, paused = timeline.epochs.round(6), PAUSED.of(self.options)
        # Nothing is left to change once the last epoch has begun.
        values = (epochs * (epochs <= own.run.history.epoch[-1] - 1)).tolist()
        clock = replace(timeline.clock, sets=PAUSED.name, values=values, paused=paused, goes_on=paused > 0)
        return replace(timeline, clock=clock)

    @property
    def chip_row(self) -> Row:
        return Row(self.chips, narrowest=0)

    @property
    def pin_button(self) -> Button:
        pins = [recipe for _record, recipe in pins_of(self.recipe.experiment, self.options)]
        about = _("Keep this run in the picture, to compare later ones with it.")
        if self.recipe in pins:
            about = _("This run is pinned.")
        elif len(pins) == MOST_PINS:
            about = _("Three runs are pinned. Remove one to pin another.")
        sets = {PINS.name: [*PINS.of(self.options), self.recipe.record()]}
        return Button(_("Pin"), sets, about, is_enabled=self.recipe not in pins and len(pins) < MOST_PINS)

    @property
    def runs(self) -> list[ShownRun]:
        others = (shown(other.name, other.fitted) for other in self.others if other.fitted is not self.own)
        return [shown(run_name(self.own), self.own), *others]

    @property
    def note(self) -> str:
        """Say how this run differs from the last, or what a change would do while it is paused."""
        changes, epoch = course_changes(self.own), pause_epoch(self.options)
        if epoch and epoch not in [at for at, _before, _after in changes]:
            if sum(at < epoch for at, _own in self.recipe.earlier) == MOST_CHANGES:
                return _(
                    "This run has changed course {most} times, so a change starts afresh.", most=MOST_CHANGES
                )
            return _(
                "Paused. Change the rate, batch size, optimizer or prior, and it goes on from epoch {epoch}.",
                epoch=epoch,
            )
        if changes:
            at, before, after = changes[-1]
            told = _(
                "From epoch {epoch}: {after}, in place of {before}.", epoch=at, after=after, before=before
            )
            return sentences(told, _("Play goes on from here.") if epoch else "")
        rivals = [other.fitted for other in self.others if not _is_same(other.fitted, self.own)]
        if not rivals:
            return ""
        ours, theirs = telling_apart([traits_of(self.own), traits_of(rivals[-1])])
        if not (ours and theirs):
            return ""
        told = _("This run: {ours}. The other: {theirs}.", ours=ours, theirs=theirs)
        return sentences(told, comparison(self.own, rivals[-1]))


def _is_same(one: FittedExperiment, other: FittedExperiment) -> bool:
    return one.run.settings == other.run.settings and one.weight_count == other.weight_count
