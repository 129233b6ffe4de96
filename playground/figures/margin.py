"""The margin of a model that has one, and the support rows that fail to clear it."""

from dataclasses import replace

import numpy as np

from core.experiment.prepared import PreparedData
from core.results.run import Run
from playground.stage.marks import Dots, Field, Mark
from playground.text.language import _

_MOST_MOVING = 60_000  # rows × frames. With more, the rings wait for the last frame.
_MOST_RINGS = 3000


def margin_lines(boundary: Field, margin: float) -> list[Mark]:
    """Return a line on each side of a two-class boundary, where the score is ± the margin."""
    line = replace(boundary, filled=False, width=1.25, dash="dot", opacity=0.8)
    return [replace(line, cut=np.array([-margin]), label=_("margin")), replace(line, cut=np.array([margin]))]


def support_rings(prepared: PreparedData, run: Run, at: np.ndarray | None) -> list[Mark]:
    """Return a ring round each support row of a two-class run, frame by frame."""
    across, up = prepared.dataset.plane[~prepared.dataset.is_test].T
    if len(across) > _MOST_RINGS:
        return []
    is_support, at = run.history.is_support, np.arange(len(run.history)) if at is None else at
    if is_support.size > _MOST_MOVING:
        is_support, at = (
            np.stack([np.zeros(len(across), bool), is_support[-1]]),
            at[-1] - np.array([0.001, 0]),
        )
    ringed = np.where(is_support, across, np.nan)
    return [Dots(ringed, up, size=8, hollow=True, opacity=0.55, label=_("support"), at=at, snap=True)]
