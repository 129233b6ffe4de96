"""Opening a step's experiment in the playground, where the visitor may have a drawing of their own."""

from dataclasses import replace

from core.datasets.drawing import MOST_POINTS, Drawing
from core.experiment import Experiment
from playground.state.options import record_option
from playground.state.workspace import Workspace

LENT = record_option("lent")  # for each board, the hash of the drawing that a step left there


def with_experiment(workspace: Workspace, experiment: Experiment) -> Workspace:
    """Put a lesson's experiment into the workspace.

    The visitor's own drawing stays. One that an earlier step left gives way, unless it was changed.
    """
    board, lent = experiment.board, LENT.of(workspace.private)
    own = workspace.all_drawings().get(board, Drawing())
    workspace = workspace.moved_to(experiment).not_waiting()
    if own != Drawing() and hash(own) != lent.get(board):
        return workspace.with_drawings({board: joined(own, experiment.drawing)})
    lent = {**lent, board: hash(experiment.drawing)}
    return workspace.with_drawings({board: experiment.drawing}).noting(**{LENT.name: lent})


def joined(own: Drawing, lesson: Drawing) -> Drawing:
    """Return the visitor's own drawing, whole, with the lesson's points after it."""
    drawn = set(own.added)
    added = (*own.added, *(point for point in lesson.added if point not in drawn))
    return replace(own, added=added[:MOST_POINTS])
