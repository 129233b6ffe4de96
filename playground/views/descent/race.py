"""Up to six optimizers from one start, on one clock."""

from dataclasses import replace

import numpy as np

from core.experiment import Experiment
from core.messages import N_
from core.optimizers import OPTIMIZERS
from core.studies.race import Racer, finish_line, race_from, winner
from core.studies.sample import Sample
from core.studies.study import settings_for
from playground.figures.batch_sweep import way_down
from playground.figures.course import course_of
from playground.figures.landscape import Entry, distance_plot, landscape_plot, path_marks
from playground.figures.plane import plane, prediction
from playground.lab import Lab, check
from playground.language import _, sentences
from playground.options import Option, Options, one_of
from playground.palette import SERIES
from playground.settings import SETTINGS, changes_for
from playground.stage.marks import Field, Line, Precise
from playground.stage.scene import Column, Node, Plot, Row, Scene, Table, Text
from playground.views.descent.ground import Ground, ground_of
from playground.views.waiting import or_points
from playground.wording import number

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


def entries_of(ground: Ground, options: Options) -> list[Entry]:
    """With no racer chosen, batch descent runs alone."""
    experiment, sample = ground.experiment, ground.sample

    def racer(method: str) -> Racer:
        settings = settings_for(experiment.but(**changes_for(experiment, "method", method)), sample)
        return ground.remember(
            settings, lambda: race_from(sample, ground.landscape, ground.start, settings, check)
        )

    methods = chosen_methods(experiment, options) or ["batch"]
    return [Entry(racer_name(method), SERIES[i], racer(method)) for i, method in enumerate(methods)]


@or_points
def scene(lab: Lab, experiment: Experiment, options: Options) -> Scene:
    ground, measure = ground_of(lab, experiment, options), MEASURE.of(options)
    entries, sample = entries_of(ground, options), ground.sample
    spent, unit = [entry.racer.spent(measure) for entry in entries], _(MEASURES[measure])
    course = course_of(spent, unit, is_whole=measure != "epochs")
    ats = [course.at(values) for values in spent]

    across = 2 if len(entries) == 4 else 3
    height = 0.34 if len(entries) <= 3 else 0.3
    planes = [_small_plane(sample, entry, at, height) for entry, at in zip(entries, ats, strict=True)]
    rows: list[Node] = [
        Row([*planes[first : first + across], *[Column([])] * (first + across - len(planes))], narrowest=90)
        for first in range(0, len(planes), across)
    ]
    xs = [course.stretched(values) for values in spent]
    distances = distance_plot(entries, ats, xs, course.axis, height=1 - len(rows) * height, legend=False)
    paths = landscape_plot(sample, ground.landscape, ground.start, path_marks(entries, ats))
    return ground.scene(
        Row([paths, Column([*rows, distances])]),
        sentences(outcome(entries), _ravine_note(entries)),
        course.clock,
        _results(entries),
        warning=divergence_note(entries),
    )


def _small_plane(sample: Sample, entry: Entry, at: np.ndarray, height: float) -> Plot:
    marks = prediction(sample, entry.racer.run, at, entry.colour)
    fields = [_coarser(mark) for mark in marks if isinstance(mark, Field)]
    curves = [mark for mark in marks if isinstance(mark, Line)]  # on top, or the crowded points would hide it
    plot = plane(sample, fields, curves, entry.name, colour=entry.colour, height=height)
    return replace(plot, x=replace(plot.x, title="", ticks=[]), y=replace(plot.y, title="", ticks=[]))


def _coarser(field: Field) -> Field:
    """A small plane needs few places, and six of them have to be drawn for every picture."""
    across, up = (
        table.values[:: 3 if len(table.values) % 3 == 1 else 1] for table in (field.across, field.up)
    )
    return replace(field, across=Precise(across), up=Precise(up))


def outcome(entries: list[Entry]) -> str:
    racers = [entry.racer for entry in entries]
    finish = finish_line(racers)
    by_epochs, by_updates = winner(racers, "epochs", finish), winner(racers, "updates", finish)
    if all(racer.diverged for racer in racers):
        return ""
    if by_epochs is None or by_updates is None:
        closest = min(entries, key=lambda entry: (entry.racer.diverged, entry.racer.distance[-1]))
        return _(
            "Nobody gets {share} of the way down and stays there. {racer} ends lowest.",
            share=way_down(finish),
            racer=closest.name,
        )
    values = {
        "share": way_down(finish),
        "first": entries[by_epochs].name,
        "epochs": _to_arrive(racers[by_epochs], "epochs", finish),
        "updates": _to_arrive(racers[by_updates], "updates", finish),
    }
    if by_epochs == by_updates:
        return _(
            "{first} gets {share} of the way down in the fewest epochs ({epochs}) and the fewest updates "
            "({updates}).",
            **values,
        )
    return _(
        "{first} gets {share} of the way down in the fewest epochs ({epochs}), but {second} in the fewest "
        "updates ({updates}).",
        second=entries[by_updates].name,
        **values,
    )


def _ravine_note(entries: list[Entry]) -> str:
    if not all(entry.racer.is_stranded for entry in entries):
        return ""
    return _("Yet every run ends far from the star: the floor of this valley is almost flat.")


def divergence_note(entries: list[Entry]) -> str:
    return sentences(
        *(
            _(
                "{racer} diverged: a learning rate of {rate} overshoots.",
                racer=entry.name,
                rate=number(entry.racer.run.settings.learning_rate or 1),
            )
            for entry in entries
            if entry.racer.diverged
        )
    )


def _to_arrive(racer: Racer, measure: str, finish: float) -> str:
    frame = racer.arrival(finish)
    return number(racer.spent(measure)[frame]) if frame else "–"


def _results(entries: list[Entry]) -> Column:
    finish = finish_line([entry.racer for entry in entries])

    def cells(racer: Racer) -> list[str]:
        settings = racer.run.settings
        return [
            number(settings.batch_size or len(racer.run.problem.y)),
            number(settings.learning_rate) if settings.learning_rate else "–",
            SETTINGS["schedule"].show(settings.schedule) if settings.schedule else "–",
            *(_to_arrive(racer, measure, finish) for measure in MEASURES),
            _("diverged") if racer.diverged else number(racer.distance[-1], 2),
        ]

    header = ["", _("Batch size"), _("Learning rate η"), _("Schedule"), _("Epochs"), _("Updates")]
    table = Table(
        [*header, _("Rows read"), _("J − J* at the end")],
        [[entry.name, *cells(entry.racer)] for entry in entries],
        _("What it takes to get {share} of the way down, and stay", share=way_down(finish)),
        [entry.colour for entry in entries],
    )
    note = _("Paths and counts come from recorded frames: every update at first, then fewer and fewer.")
    return Column([table, Text(note, "caption")])
