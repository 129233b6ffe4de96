"""The first updates one at a time: the batch in the data, its gradient against the full one, the numbers."""

from dataclasses import replace

import numpy as np

from core.experiment import Experiment
from core.experiment.fitted import settings_for
from core.messages import InputError
from core.results.updates import Updates
from core.studies.descent.landscape import Landscape
from core.studies.descent.race import Racer, angle_between, race_from
from playground.figures.plane import plane
from playground.figures.prediction import prediction
from playground.figures.timeline import leading, timeline_of
from playground.figures.updates import SEVERAL_MODELS, batch_rings, update_table
from playground.figures.without_fit import or_points
from playground.pages.descent.figures.landscape import Entry, landscape_plot, path_marks
from playground.pages.descent.views.setup import DescentSetup, descent_setup, stepping
from playground.settings import SETTINGS, value_of
from playground.stage.marks import Line
from playground.stage.palette import ACCENT, SERIES
from playground.stage.scene import Column, Readout, Row, Scene, Text
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.state.patience import check
from playground.text import advice
from playground.text.language import _, sentences
from playground.text.wording import number

SHOWN = 40
ARROW = 0.22  # the longer arrow, as a share of the map


def racer_of(descent: DescentSetup) -> Racer:
    if descent.landscape.exact.parts:
        raise InputError(SEVERAL_MODELS)
    settings = settings_for(stepping(descent.experiment), descent.prepared)

    return descent.remember(
        settings, lambda: race_from(descent.prepared, descent.landscape, descent.start, settings, check)
    )


def stepper_of(descent: DescentSetup) -> Racer:
    """Return the first updates of that run, with a frame for each."""
    whole = racer_of(descent)
    return descent.remember(("step", whole.settings), lambda: replace(whole, run=whole.run.stretch(1, SHOWN)))


@or_points
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    descent = descent_setup(cache, experiment, options)
    racer, prepared, landscape = stepper_of(descent), descent.prepared, descent.landscape
    run, updates, whole = racer.run, racer.run.updates, racer_of(descent)
    if updates is None or len(run.history) < 2:
        raise InputError("No update can be made from this start. Choose another start or a smaller rate.")
    timeline = timeline_of([run], "step", seconds_a_tick=1)
    at = timeline.at(run)
    entry = Entry(
        SETTINGS["method"].show(value_of(stepping(experiment), "method", len(prepared.train.y))),
        ACCENT,
        racer,
    )

    batch, full = (values.reshape(len(at), -1)[1:] for values in (updates.gradient, updates.full_gradient))
    angles, lengths = angle_between(batch, full), np.linalg.norm([batch, full], axis=-1)

    def readout(name: str, values: list[str]) -> Readout:
        return Readout(name, Text(["–", *values], at=leading(at)))

    readouts = [
        readout(_("Rows in the batch"), [number(len(rows)) for rows in updates.batches[1:]]),
        readout(_("Angle to the full gradient"), [f"{angle:.0f}°" for angle in angles]),
        readout(_("Length: batch | full"), [f"{number(a, 2)} | {number(b, 2)}" for a, b in lengths.T]),
        readout(_("Change in J"), [number(change, 2) for change in np.diff(run.history.objective)]),
    ]
    data = plane(
        prepared,
        prediction(prepared, run, at),
        batch_rings(prepared, run, at),
        _("The batch in the data"),
        height=0.56,
    )
    marks = [*path_marks([entry], [at]), *_arrows(landscape, updates, at)]
    beside = Column(
        [
            Row([data, Column([*readouts])], (2, 1), narrowest=110),
            update_table(prepared, run, at, landscape.pair),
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
    top = Row([replace(landscape_plot(prepared, landscape, descent.start, marks), aside=None), beside])
    return descent.scene(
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
