"""Up to six optimizers from one start, on one clock."""

from dataclasses import replace

import numpy as np

from core.experiment import Experiment
from core.experiment.fitted import settings_for
from core.experiment.prepared import PreparedData
from core.messages import N_
from core.optimizers import OPTIMIZERS
from core.studies.descent.race import Racer, finish_line, lowest, race_from, winners
from playground.figures.plane import plane
from playground.figures.prediction import prediction
from playground.figures.without_fit import or_points
from playground.pages.descent.figures.batch_sweep import way_down
from playground.pages.descent.figures.landscape import Entry, distance_plot, landscape_plot, path_marks
from playground.pages.descent.figures.race_clock import RaceClock, race_clock_of
from playground.pages.descent.views.setup import DescentSetup, descent_setup
from playground.settings import SETTINGS, Variant
from playground.stage.marks import Curve, Dots, Field, Line, Mark, Powers, level
from playground.stage.palette import SERIES
from playground.stage.scene import Column, Node, Plot, Row, Scene, Table, Text
from playground.state.cache import ResultCache
from playground.state.options import Option, Options, one_of
from playground.state.patience import check
from playground.text import advice
from playground.text.language import _, listed, sentences
from playground.text.wording import number

MOST_RACERS = len(SERIES)
MEASURES = {"epochs": N_("epochs"), "updates": N_("updates"), "rows": N_("rows processed")}
_SHORT = {"batch": N_("Batch"), "stochastic": N_("Stochastic"), "minibatch": N_("Mini-batch")}

RACERS = Option[list[str]]("racers", list(_SHORT), lambda value: isinstance(value, list))
MEASURE = one_of("race_measure", MEASURES)


def racer_name(method: str) -> str:
    return _(_SHORT.get(method) or OPTIMIZERS[method].label)


def methods_for(experiment: Experiment) -> list[str]:
    return [method for method in SETTINGS["method"].choices_for(experiment) if method != "exact"]


def chosen_methods(experiment: Experiment, options: Options) -> list[str]:
    allowed = methods_for(experiment)
    return list(dict.fromkeys(method for method in RACERS.of(options) if method in allowed))[:MOST_RACERS]


def variants_of(experiment: Experiment, options: Options, rows: int) -> dict[str, Variant]:
    """Return what each racer runs, by its method. With no racer chosen, batch descent runs alone."""
    methods = chosen_methods(experiment, options) or ["batch"]
    return {method: Variant.of(experiment, "method", method, rows) for method in methods}


def entries_of(descent: DescentSetup, options: Options) -> list[Entry]:
    prepared = descent.prepared

    def racer(experiment: Experiment) -> Racer:
        settings = settings_for(experiment, prepared)
        return descent.remember(
            settings, lambda: race_from(prepared, descent.landscape, descent.start, settings, check)
        )

    variants = variants_of(descent.experiment, options, len(prepared.train.y))
    return [
        Entry(racer_name(method), colour, racer(variant.experiment))
        for (method, variant), colour in zip(variants.items(), SERIES, strict=False)
    ]


@or_points
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    descent, measure = descent_setup(cache, experiment, options), MEASURE.of(options)
    entries, prepared = entries_of(descent, options), descent.prepared
    spent, unit = [entry.racer.spent(measure) for entry in entries], _(MEASURES[measure])
    race_clock = race_clock_of(spent, unit, is_whole=measure != "epochs")
    ats = [race_clock.at(values) for values in spent]

    across = 2 if len(entries) == 4 else 3
    height = 0.34 if len(entries) <= 3 else 0.3
    planes = [_small_plane(prepared, entry, at, height) for entry, at in zip(entries, ats, strict=True)]
    rows: list[Node] = [
        Row([*planes[first : first + across], *[Column([])] * (first + across - len(planes))], narrowest=90)
        for first in range(0, len(planes), across)
    ]
    xs = [race_clock.stretched(values) for values in spent]
    distances = distance_plot(entries, ats, xs, race_clock.axis, height=1 - len(rows) * height, legend=False)
    distances = replace(distances, marks=[*distances.marks, *_finish_marks(entries, measure, race_clock)])
    paths = landscape_plot(prepared, descent.landscape, descent.start, path_marks(entries, ats))
    return descent.scene(
        entries,
        Row([paths, Column([*rows, distances])]),
        sentences(outcome(entries), _ravine_note(entries)),
        race_clock.clock,
        _results(entries),
        warning=faults(entries, options),
    )


def _finish_marks(entries: list[Entry], measure: str, race_clock: RaceClock) -> list[Mark]:
    """Draw the finish line, and a diamond where each racer passes it for good, once it does."""
    racers = [entry.racer for entry in entries]
    finish = finish_line(racers)
    height = finish * racers[0].distance[0]
    marks: list[Mark] = [Line(*level(height, 0, race_clock.axis.high), width=1, dash="dash", opacity=0.6)]
    for entry in entries:
        if arrival := entry.racer.arrival(finish):
            spent = np.array([0.0, getattr(arrival, measure)])
            x = np.array([[np.nan], race_clock.stretched(spent[1:])])
            marks.append(
                Dots(x, np.array([height]), entry.colour, "diamond", 5, at=race_clock.at(spent), snap=True)
            )
    return marks


def _small_plane(prepared: PreparedData, entry: Entry, at: np.ndarray, height: float) -> Plot:
    marks = prediction(prepared, entry.racer.run, at, entry.colour)
    fields = [_coarser(mark) for mark in marks if isinstance(mark, Field)]
    # On top, or the crowded points would hide them.
    curves = [replace(mark, errors="") for mark in marks if isinstance(mark, Curve)]
    plot = plane(prepared, fields, curves, entry.name, legend=False, colour=entry.colour, height=height)
    return replace(plot, x=replace(plot.x, title="", ticks=[]), y=replace(plot.y, title="", ticks=[]))


def _coarser(field: Field) -> Field:
    """Thin out a field's grid.

    A small plane needs few places, and six of them have to be drawn for every picture.
    """
    assert isinstance(field.across, Powers) and isinstance(field.up, Powers)
    across, up = (replace(powers, places=min(powers.places, 38)) for powers in (field.across, field.up))
    return replace(field, across=across, up=up)


def outcome(entries: list[Entry]) -> str:
    racers = [entry.racer for entry in entries]
    finish = finish_line(racers)
    by_epochs, by_updates = winners(racers, "epochs", finish), winners(racers, "updates", finish)
    if all(racer.diverged for racer in racers):
        return ""

    def named(positions: list[int]) -> str:
        names = listed([entries[position].name for position in positions])
        return names if len(positions) == 1 else _("{racers} (a tie)", racers=names)

    if not by_epochs:
        nobody = _("Nobody gets {share} of the way down and stays there.", share=way_down(finish))
        return sentences(
            nobody, _("Lowest at the end: {racers}.", racers=named(lowest(racers))) * (len(racers) > 1)
        )
    values = {
        "share": way_down(finish),
        "first": named(by_epochs),
        "second": named(by_updates),
        "epochs": _to_arrive(racers, "epochs", finish)[by_epochs[0]],
        "updates": _to_arrive(racers, "updates", finish)[by_updates[0]],
    }
    if by_epochs == by_updates:
        return _(
            "To get {share} of the way down, the fewest epochs ({epochs}) and the fewest updates ({updates}) "
            "are taken by {first}.",
            **values,
        )
    return _(
        "To get {share} of the way down, the fewest epochs ({epochs}) are taken by {first}, but the fewest "
        "updates ({updates}) by {second}.",
        **values,
    )


def _ravine_note(entries: list[Entry]) -> str:
    if not all(entry.racer.is_stranded for entry in entries):
        return ""
    return _("Yet every run ends far from the star: the floor of this valley is almost flat.")


def faults(entries: list[Entry], options: Options) -> str:
    """Say why racers end far from the optimum, where their settings are to blame."""
    finish = finish_line([entry.racer for entry in entries])
    late = [entry for entry in entries if not entry.racer.arrival(finish)]
    return "\n".join(
        _("{panel}: {note}", panel=entry.name, note=advice.explanation(entry.racer.diagnosis, options))
        for entry in late
        if advice.is_fault(entry.racer.diagnosis) and entry.racer.diagnosis.cause != "no optimum"
    )


def _to_arrive(racers: list[Racer], measure: str, finish: float) -> list[str]:
    """Return what each racer spends, with digits enough that only a tie reads alike."""
    spent = [getattr(racer.arrival(finish), measure, np.nan) for racer in racers]
    return [number(own, apart_from=spent) for own in spent]


def _results(entries: list[Entry]) -> Column:
    racers = [entry.racer for entry in entries]
    finish = finish_line(racers)
    costs = zip(*(_to_arrive(racers, measure, finish) for measure in MEASURES), strict=True)

    def cells(racer: Racer, cost: tuple[str, ...]) -> list[str]:
        settings, end = racer.run.settings, racer.distance[-1]
        return [
            number(settings.batch_size or len(racer.run.problem.y)),
            number(settings.learning_rate) if settings.learning_rate else "–",
            SETTINGS["schedule"].show(settings.schedule) if settings.schedule else "–",
            *cost,
            "–" if racer.diverged else number(end, 2, beside=racer.distance[0]),
            _why_not(racer) if not racer.arrival(finish) else "",
        ]

    header = ["", _("Batch size"), _("Learning rate η"), _("Schedule"), _("Epochs"), _("Updates")]
    table = Table(
        [*header, _("Rows read"), _("J − J* at the end"), _("If not, why")],
        [[entry.name, *cells(entry.racer, cost)] for entry, cost in zip(entries, costs, strict=True)],
        _("What it takes to get {share} of the way down, and stay", share=way_down(finish)),
        [entry.colour for entry in entries],
    )
    if all(racer.stopwatch.sees_every_update for racer in racers):
        note = _("Diamonds mark the arrivals, which are checked after every update. The curves show fewer.")
    else:
        note = _("Diamonds mark the arrivals. Long runs are checked at even steps, at least once an epoch.")
    return Column([table, Text(note, "caption")])


def _why_not(racer: Racer) -> str:
    """Say why a racer did not finish.

    A run may be close enough to count as converged, and still short of a strict finish line.
    """
    return advice.state_of(racer.diagnosis) if racer.diagnosis.cause else _("close, but not that close")
