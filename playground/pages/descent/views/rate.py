"""The learning rate: crawling, converging, oscillating and diverging, and what a schedule adds."""

from dataclasses import replace

import numpy as np

from core.experiment import Experiment
from core.messages import N_
from core.schedules import SCHEDULES
from core.studies.descent.race import lowest
from core.studies.descent.rate_sweep import UPDATES, RateSweep, at_rate, sweep_rates, under_schedules
from playground.figures.without_fit import or_points
from playground.pages.descent.figures.landscape import Entry, distance_plot, landscape_plot, path_marks
from playground.pages.descent.views.setup import DescentSetup, descent_setup
from playground.stage.marks import Dots, Line, Mark, upright
from playground.stage.palette import SERIES
from playground.stage.scene import Axis, Clock, Column, Plot, Row, Scene, Text
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.state.patience import check
from playground.text import advice
from playground.text.language import _, listed, sentences
from playground.text.wording import number

LOOKS = {
    "crawling": (N_("crawling"), SERIES[3]),
    "converging": (N_("converging"), SERIES[2]),
    "oscillating": (N_("oscillating"), SERIES[0]),
    "diverging": (N_("diverging"), SERIES[1]),
}
MOST_WORK = 700_000  # multiplications in one pass over the rows, of which this view takes two thousand
OWN = SERIES[4]
_LEAST, _MOST = 1e-8, 30.0  # shares of the first distance that the sweep's plot holds


def sweep_of(descent: DescentSetup) -> RateSweep:
    schedule = descent.experiment.schedule
    return descent.remember(
        ("rates", schedule),
        lambda: sweep_rates(descent.prepared, descent.landscape, descent.start, schedule, check),
        len(LOOKS),
    )


@or_points
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    descent = descent_setup(cache, experiment, options, MOST_WORK)
    sweep, prepared, landscape = sweep_of(descent), descent.prepared, descent.landscape
    entries = [
        Entry(f"η = {number(racer.run.settings.learning_rate or 0)}", LOOKS[regime][1], racer)
        for regime, racer in sweep.examples.items()
    ]
    own = None
    if rate := experiment.learning_rate:
        racer = at_rate(prepared, landscape, descent.start, rate, experiment.schedule, check)
        entries.append(own := Entry(_("yours, {rate}", rate=number(rate)), OWN, racer))
    ats = [entry.racer.spent("epochs") for entry in entries]
    epochs = Axis(_("epoch: one update on all rows"), 0, UPDATES)
    distances = replace(distance_plot(entries, ats, ats, epochs, height=0.5), title="J − J*")
    paths = landscape_plot(prepared, landscape, descent.start, path_marks(entries, ats))
    clock = Clock(
        "rate", _("Training time"), [_("Epoch {epoch}", epoch=epoch) for epoch in range(UPDATES + 1)]
    )
    top = Row([paths, Column([_sweep_plot(sweep, own), distances])])
    scheduled = _scheduled(descent)
    lead = outcome(sweep, experiment.schedule) if sweep.works else _no_rate_works(descent)
    # Where no rate works, or there is no optimum, the rows are to blame and not the rate.
    rate_matters = sweep.works and landscape.has_optimum
    fault = ""
    if rate_matters and own and advice.is_fault(own.racer.diagnosis):
        fault = advice.explanation(own.racer.diagnosis, options)
    return descent.scene([*entries, *scheduled], top, lead, clock, _schedules(scheduled), warning=fault)


def _no_rate_works(descent: DescentSetup) -> str:
    experiment = descent.experiment
    found = _("No rate works here: from this start, none gets near the optimum.")
    if experiment.standardize or "standardize" not in advice.adjustable(descent.options):
        return found
    standardised = sweep_of(descent_setup(descent.cache, experiment.but(standardize=True), descent.options))
    return sentences(found, _("Standardise the features, and some do.") if standardised.works else "")


def _sweep_plot(sweep: RateSweep, own: Entry | None) -> Plot:
    low = float(np.clip(sweep.left.min() / 3, _LEAST, 0.01))
    x = Axis(_("learning rate η (log scale)"), sweep.rates[0] / 1.2, sweep.rates[-1] * 1.2, "log")
    left, regimes = np.clip(sweep.left, 1.5 * low, _MOST / 1.5), np.array(sweep.regimes)
    readings = [
        f"η = {number(rate)}: {_(LOOKS[regime][0])}\n{number(share, 2)}"
        for rate, regime, share in zip(sweep.rates, sweep.regimes, sweep.left, strict=True)
    ]
    marks: list[Mark] = [Line(sweep.rates, left, "muted", 1, readings=readings)]
    if sweep.limit:
        name = f"2/L = {number(sweep.limit)}"
        marks.append(Line(*upright(sweep.limit, low, _MOST), width=1.5, dash="dash", opacity=0.6))
        marks.append(
            Dots(np.array([sweep.limit]), np.array([low * (_MOST / low) ** 0.1]), size=0, text=[name])
        )
    for regime, (name, colour) in LOOKS.items():
        if (members := regimes == regime).any():
            marks.append(Dots(sweep.rates[members], left[members], colour, size=3.5, label=_(name)))
    if own:
        rate = own.racer.run.settings.learning_rate or 0
        marks.append(Line(*upright(rate, low, _MOST), own.colour, 1.5))
    up = Axis(_("share of J − J* left"), low, _MOST, "log")
    return Plot(_("After {count} updates", count=UPDATES), x, up, marks, 0.5, name="rates")


def outcome(sweep: RateSweep, schedule: str | None) -> str:
    diverging = sweep.rates[np.array(sweep.regimes) == "diverging"]
    phrases = [_("Batch descent does best at a rate of {rate}.", rate=number(sweep.best))]
    if len(diverging) and sweep.is_sharp:
        phrases.append(_("It first diverges at {rate}.", rate=number(diverging[0])))
    elif len(diverging):
        phrases.append(_("At {rate} it first ends above its start.", rate=number(diverging[0])))
    if sweep.limit is None:
        phrases.append(_("This loss has no bound on its curvature, so theory gives no safe rate."))
    elif not sweep.is_sharp:
        phrases.append(
            _(
                "For this objective 2/L = {limit} is only a guarantee: larger rates can work.",
                limit=number(sweep.limit),
            )
        )
    elif schedule in (None, "constant"):
        phrases.append(
            _(
                "Theory puts the limit at 2/L = {limit}, where L is the largest curvature.",
                limit=number(sweep.limit),
            )
        )
    else:
        phrases.append(
            _("A falling rate can start above 2/L = {limit} and still recover.", limit=number(sweep.limit))
        )
    return sentences(*phrases)


def _scheduled(descent: DescentSetup) -> list[Entry]:
    racers = descent.remember(
        "schedules",
        lambda: under_schedules(descent.prepared, descent.landscape, descent.start, check),
        len(SCHEDULES),
    )
    return [Entry(_(SCHEDULES[name].label), SERIES[i], racers[name]) for i, name in enumerate(SCHEDULES)]


def _schedules(entries: list[Entry]) -> Column:
    first, done = entries[0].racer.run.settings.learning_rate or 1, np.arange(UPDATES)
    lines = [
        Line(done, first * SCHEDULES[name].factor(done, UPDATES), entry.colour, label=entry.name, trail=True)
        for name, entry in zip(SCHEDULES, entries, strict=True)
    ]
    epochs, ats = Axis(_("epoch"), 0, UPDATES), [entry.racer.spent("epochs") for entry in entries]
    plots = [
        Plot(_("Schedules"), epochs, Axis(_("Learning rate η"), 0, 1.1 * first), lines, 0.45),
        distance_plot(entries, ats, ats, epochs, height=0.45, legend=False),
    ]
    best = [entries[position].name for position in lowest([entry.racer for entry in entries])]
    note = _(
        "Stochastic descent from the same start, at a first rate of {rate}. A falling rate lets its noise "
        "settle, but also slows it down. Lowest at the end: {schedules}.",
        rate=number(first),
        schedules=listed(best) or "–",
    )
    return Column([Row(plots), Text(note)])
