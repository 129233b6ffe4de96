"""Opening a step's experiment in the playground, where the visitor may have a drawing of their own."""

from dataclasses import replace

from core.datasets.drawing import MOST_POINTS, Drawing
from core.experiment import Experiment
from playground.state.options import record_option
from playground.state.workspace import Work

LENT = record_option("lent")  # for each sheet, the hash of the drawing that a step left there


def with_experiment(work: Work, experiment: Experiment) -> Work:
    """The visitor's own drawing stays. One that an earlier step left gives way, unless it was changed."""
    sheet, lent = experiment.sheet, LENT.of(work.private)
    own = work.all_drawings().get(sheet, Drawing())
    work = work.moved_to(experiment).not_waiting()
    if own != Drawing() and hash(own) != lent.get(sheet):
        return work.with_drawings({sheet: joined(own, experiment.drawing)})
    lent = {**lent, sheet: hash(experiment.drawing)}
    return work.with_drawings({sheet: experiment.drawing}).noting(**{LENT.name: lent})


def joined(own: Drawing, lesson: Drawing) -> Drawing:
    """The visitor's own drawing, whole, with the lesson's points after it."""
    drawn = set(own.added)
    added = (*own.added, *(point for point in lesson.added if point not in drawn))
    return replace(own, added=added[:MOST_POINTS])
