"""Any linear scores as lines on the plane, with no shading, so that many can share it."""

from typing import Any

import numpy as np

from core.experiment.prepared import PreparedData
from core.models import Model
from core.studies.slicing import slice_of
from playground.figures.plane import scores_field
from playground.stage.marks import Line, Mark


def score_lines(
    prepared: PreparedData, model: Model, weights: np.ndarray, intercepts: np.ndarray, **style: Any
) -> Mark:
    """Draw linear models as lines.

    Weights are (frames, lines, columns), in the data's units. NaN leaves a line out.

    A classifier's line is its boundary. A regression's is its curve, or on a plane of two inputs, the places
    where it predicts the typical target.
    """
    dataset = prepared.dataset
    if dataset.is_regression and len(dataset.axes) == 1:
        grid = slice_of(prepared, 160 if weights.shape[1] == 1 else 56)
        with np.errstate(over="ignore"):
            heights = model.mean(grid.along(weights, intercepts))
        gapped = np.pad(heights, ((0, 0), (0, 0), (0, 1)), constant_values=np.nan)
        return Line(
            np.tile(np.append(grid.x, np.nan), weights.shape[1]), gapped.reshape(len(weights), -1), **style
        )
    cut = model.link_function(prepared.train.y.mean()) if dataset.is_regression else model.cut
    # A constant score has no zero line.
    weights, intercepts = np.nan_to_num(weights), np.nan_to_num(intercepts - cut, nan=1.0)
    return scores_field(prepared, weights, intercepts, rule="each", filled=False, **style)
