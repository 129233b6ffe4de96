"""A run's weights as a table, with their standard errors where those are valid."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from core.messages import Message
from core.preparation.problem import Problem
from core.results.display import parameter_index
from core.results.inference import Inference

if TYPE_CHECKING:
    import pandas as pd

Outcome = tuple[Inference, ...] | Message  # one for each model, or why there is none


def summary_of(problem: Problem, parameters: np.ndarray, outcome: Outcome) -> pd.DataFrame:
    """Build the table. `parameters` has each score's weights and intercept, in the user's units."""
    import pandas as pd

    index, width = parameter_index(problem), parameters.shape[-1]
    if isinstance(outcome, Message):
        table = pd.DataFrame({"weight": parameters.ravel()}, index)
        table.attrs["withheld"] = outcome
        return table
    found = np.stack([[one.estimate, one.standard_error, *one.interval, one.p_value] for one in outcome], -2)
    found = np.moveaxis(found.reshape(5, -1, found.shape[-1]), 0, -1)
    if found.shape[1] < width:  # The intercept was not fitted, so it is 0 and has no error.
        found = np.concatenate([found, np.tile([0.0, *[np.nan] * 4], (len(found), 1, 1))], axis=1)
    rows = found.reshape(-1, 5)
    table = pd.DataFrame(rows, index[-len(rows) :], ["weight", "standard_error", "low", "high", "p_value"])
    if len(outcome) == 1:
        table.attrs = {name: getattr(outcome[0], name) for name in ("deviance", "aic", "overdispersion")}
    return table


def remarks_on(problem: Problem, outcome: Outcome) -> Iterator[Message]:
    """Say what a reader of the table needs to know about its standard errors."""
    if isinstance(outcome, Message):
        yield Message("No standard errors. {reason}", reason=outcome)
        return
    if problem.strategy == "softmax" and problem.classes is not None:
        yield Message("The intervals are of each class against the first.")
    if len(outcome) > 1:
        return
    if factor := outcome[0].overdispersion:
        yield Message(
            "The counts vary {factor:.3g} times as much as Poisson's would, so the intervals are widened "
            "{widening:.3g} times. The AIC is still Poisson's.",
            factor=factor,
            widening=factor**0.5,
        )
    yield Message(
        "Deviance {deviance:,.6g}, AIC {aic:,.6g}.", deviance=outcome[0].deviance, aic=outcome[0].aic
    )
