"""A model that is set by hand: what it costs, and what pulls on each of its parameters."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from core.experiment.fitted import FittedExperiment
from core.results.evaluation import row_errors
from core.solvers.trace import trace_of_passes


class Pulls(NamedTuple):
    """Minus the slope of each part of J, so that descent would move a parameter along the sum of the two."""

    data: np.ndarray
    prior: np.ndarray
    grip: np.ndarray  # the largest pull against which L1 holds a weight at zero; 0 for any other parameter


def parameters_of(fitted: FittedExperiment, frame: int = -1) -> np.ndarray:
    """Return a row for each score: the weights in the data's units, and then the intercept."""
    history = fitted.run.history
    return np.column_stack([np.atleast_2d(history.weights[frame]), np.atleast_1d(history.intercept[frame])])


def first_guess(fitted: FittedExperiment) -> np.ndarray:
    """Return parameters that give nothing away: a level line through the middle of the rows."""
    (X, y), model, axes = fitted.prepared.train, fitted.model, fitted.prepared.dataset.axes
    parameters = np.zeros_like(parameters_of(fitted))
    if model.task == "regression":
        parameters[0, -1] = model.link_function(y.mean()) if y.any() else 0.0
    elif not fitted.run.strategy:
        # On one input, a curve that rises gently.
        column, steepness = X[:, axes[-1]], 1.0 if len(axes) == 2 else 0.25
        parameters[0, axes[-1]] = weight = steepness / (column.std() or 1)
        parameters[0, -1] = model.cut - weight * column.mean()
    return parameters


def as_start(fitted: FittedExperiment, parameters: np.ndarray) -> tuple[Any, Any]:
    """Return the parameters as the `start` of a fit."""
    own = parameters if fitted.run.strategy else parameters[0]
    return own[..., :-1].tolist(), (own[..., -1] * fitted.settings.fit_intercept).tolist()


def with_parameters(fitted: FittedExperiment, parameters: np.ndarray) -> FittedExperiment:
    """Return the fit as if its run had one frame, with these parameters."""
    run = fitted.run.last_phase
    trace = trace_of_passes([run.problem.start_of(as_start(fitted, parameters))], 0, "unfinished")
    held = replace(run, history=replace(run.history, trace=trace))
    return FittedExperiment(fitted.experiment, fitted.prepared, fitted.check, fitted.settings, held)


def pulls_on(fitted: FittedExperiment) -> Pulls:
    """Return the pulls on the last parameters of a run, with a row for each score."""
    run, rows = fitted.run, []
    parameters = run.history.parameters[-1]
    for objective, own in zip(run.objectives, parameters if run.parts else [parameters], strict=True):
        with np.errstate(over="ignore", invalid="ignore"):
            data = -objective.loss_and_gradient(own)[1]
        l1, l2 = objective.l1 * objective.penalised, objective.l2 * objective.penalised
        # At zero, Σ|w| has every slope from −1 to 1, and takes the one that cancels the data's pull.
        prior = -l2 * own - np.where(own == 0, np.clip(data, -l1, l1), l1 * np.sign(own))
        rows.append(np.reshape([data, prior, l1 * (own == 0)], (3, -1, own.shape[-1])))
    return Pulls(*np.concatenate(rows, axis=1))


def training_errors(fitted: FittedExperiment) -> np.ndarray:
    """Return, for each training row, 1 for a wrong class, or the absolute error of a number."""
    return row_errors(fitted.run.problem, fitted.run.history.parameters[-1:], *fitted.prepared.train)[0]
