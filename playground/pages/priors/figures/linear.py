"""Any linear scores as lines on the plane, with no shading, so that many can share it."""

from typing import Any

import numpy as np

from core.experiment.prepared import PreparedData
from core.models import Model
from playground.figures.prediction import is_curve, scores_curve, scores_field
from playground.stage.marks import Mark


def score_lines(
    prepared: PreparedData, model: Model, weights: np.ndarray, intercepts: np.ndarray, **style: Any
) -> Mark:
    """Draw linear models as lines.

    Weights are (frames, lines, columns), in the data's units. NaN leaves a line out.

    A classifier's line is its boundary. A regression's is its curve, or on a plane of two inputs, the places
    where it predicts the typical target.
    """
    dataset = prepared.dataset
    if is_curve(prepared):
        return scores_curve(prepared, model, weights, intercepts, **style)
    cut = model.link_function(prepared.train.y.mean()) if dataset.is_regression else model.cut
    # A constant score has no zero line.
    weights, intercepts = np.nan_to_num(weights), np.nan_to_num(intercepts - cut, nan=1.0)
    return scores_field(prepared, weights, intercepts, rule="each", filled=False, **style)
