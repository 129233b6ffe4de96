"""The one threshold, which the Playground's dial and a table's page both set."""

import numpy as np

from core.experiment.fitted import FittedExperiment
from core.studies.thresholds import threshold_ladder
from playground.state.options import Option, Options

THRESHOLD: Option[float] = Option(
    "threshold", 50, lambda value: type(value) in (int, float) and 0 < value < 100
)  # in percent


def thresholds_for(fitted: FittedExperiment, options: Options) -> list[float]:
    """Return the thresholds to choose among, in percent, with the present one."""
    share = float(np.mean(fitted.prepared.train.y == fitted.run.classes[-1]))
    return sorted({*threshold_ladder(share), THRESHOLD.of(options)})


def at_chosen_threshold(fitted: FittedExperiment, options: Options) -> FittedExperiment:
    return fitted.at_threshold(THRESHOLD.of(options) / 100)
