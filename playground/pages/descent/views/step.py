"""The first updates one at a time: the batch in the data, its gradient against the full one, the numbers."""

from dataclasses import replace

import numpy as np

from core.experiment import Experiment
from core.experiment.fitted import settings_for
from core.messages import InputError
from core.results.updates import Updates
from core.studies.descent.landscape import Landscape
from core.studies.descent.race import Racer, angle_between, race_from
from playground.figures.plane import plane, prediction
from playground.figures.timeline import leading, timeline_of
from playground.figures.updates import SEVERAL_MODELS, batch_rings, update_table
from playground.figures.without_fit import or_points
from playground.pages.descent.figures.landscape import Entry, landscape_plot, path_marks
from playground.pages.descent.views.setup import Ground, ground_of, stepping
from playground.settings import SETTINGS, value_of
from playground.stage.marks import Line
from playground.stage.palette import ACCENT, SERIES
from playground.stage.scene import Column, Figure, Row, Scene, Text
from playground.state.cache import Lab, check
from playground.state.options import Options
from playground.text import advice
from playground.text.language import _, sentences
from playground.text.wording import number

SHOWN = 40
ARROW = 0.22  # the longer arrow, as a share of the map


def racer_of(ground: Ground) -> Racer:
    if ground.landscape.exact.parts:
        raise InputError(SEVERAL_MODELS)
    settings = settings_for(stepping(ground.experiment), ground.sample)

    return ground.remember(
        settings, lambda: race_from(ground.sample, ground.landscape, ground.start, settings, check)
    )


def stepper_of(ground: Ground) -> Racer:
    """The first updates of that run, with a frame for each."""
    whole = racer_of(ground)
    return ground.remember(("step", whole.settings), lambda: replace(whole, run=whole.run.stretch(1, SHOWN)))


@or_points
def scene(lab: Lab, experiment: Experiment, options: Options) -> Scene:
    ground = ground_of(lab, experiment, options)
    racer, sample, landscape = stepper_of(ground), ground.sample, ground.landscape
    run, updates, whole = racer.run, racer.run.updates, racer_of(ground)
    if updates is None or len(run.history) < 2:
        raise InputError("No update can be made from this start. Choose another start or a smaller rate.")
    timeline = timeline_of([run], "step", seconds_a_tick=1)
    at = timeline.at(run)
    entry = Entry(
        SETTINGS["method"].show(value_of(stepping(experiment), "method", len(sample.train.y))), ACCENT, racer
    )

    batch, full = (values.reshape(len(at), -1)[1:] for values in (updates.gradient, updates.full_gradient))
    angles, lengths = angle_between(batch, full), np.linalg.norm([batch, full], axis=-1)

    def figure(name: str, values: list[str]) -> Figure:
        return Figure(name, Text(["–", *values], at=leading(at)))

    figures = [
        figure(_("Rows in the batch"), [number(len(rows)) for rows in updates.batches[1:]]),
        figure(_("Angle to the full gradient"), [f"{angle:.0f}°" for angle in angles]),
        figure(_("Length: batch | full"), [f"{number(a, 2)} | {number(b, 2)}" for a, b in lengths.T]),
        figure(_("Change in J"), [number(change, 2) for change in np.diff(run.history.objective)]),
    ]
    data = plane(
        sample,
        prediction(sample, run, at),
        batch_rings(sample, run, at),
        _("The batch in the data"),
        height=0.56,
    )
    marks = [*path_marks([entry], [at]), *_arrows(landscape, updates, at)]
    beside = Column(
        [
            Row([data, Column([*figures])], (2, 1), narrowest=110),
            update_table(sample, run, at, landscape.pair),
        ]
    )
    lead = _(
        "{racer}, first {count} updates: a batch's gradient is on average {angle}° off the full one, "
        "and J rises in {rises} of them.",
        racer=entry.name,
        count=len(angles),
        angle=f"{angles.mean():.0f}",
        rises=int(np.sum(np.diff(run.history.objective) > 0)),
    )
    note = sentences(
        _("The arrows point against the two gradients, and are enlarged by one factor to be seen."),
        _("The angle and the lengths count all parameters.") if landscape.is_slice else "",
        _("L1 is not in either gradient: it takes a step of its own.") if landscape.creases else "",
    )
    fault = advice.explanation(whole.diagnosis, options) if whole.diverged else ""
    # The legend needs the heading's room.
    top = Row([replace(landscape_plot(sample, landscape, ground.start, marks), aside=None), beside])
    return ground.scene(
        [replace(entry, racer=whole)], top, lead, timeline.clock, Text(note, "caption"), warning=fault
    )


def _arrows(landscape: Landscape, updates: Updates, at: np.ndarray) -> list[Line]:
    tails = landscape.project(updates.before)
    downhill = -np.stack([landscape.project(updates.full_gradient), landscape.project(updates.gradient)])
    size = np.ptp([landscape.across, landscape.up], axis=1)
    longer = np.linalg.norm(downhill / size, axis=-1, keepdims=True).max(axis=0)
    heads = tails + ARROW * downhill / np.where(longer > 0, longer, np.nan)
    heads[1, 0] = np.nan  # no batch has been drawn yet
    arrows = [np.stack([tails, head], axis=-1) for head in heads]
    looks = ("ink", _("all rows")), (SERIES[1], _("this batch"))
    return [
        Line(ends[:, 0], ends[:, 1], colour, label=label, at=leading(at), arrow=True, snap=True)
        for ends, (colour, label) in zip(arrows, looks, strict=True)
    ]
