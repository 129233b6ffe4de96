"""Standard errors, intervals and p-values of an exact fit with no prior, and the reasons to withhold them.

The covariance of the estimates is the inverse of the summed Hessian of the loss, times the dispersion.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special
from scipy.linalg import lapack

from core import losses
from core.messages import Message
from core.objective import Objective, mean_hessian, score
from core.preparation.problem import Problem
from core.preparation.scaling import ROUNDING
from core.settings import Settings
from core.solvers.exact.basis import whitened
from core.solvers.trace import Status

LEVEL = 0.05  # of the intervals, and of the test for overdispersion
MOST_PARAMETERS = 2000  # The Hessian has their square.


@dataclass(frozen=True, eq=False)
class Inference:
    """Arrays have the weights in the user's units, and then any intercept.

    Softmax has a row for each class but the first, against which they are measured.
    """

    estimate: np.ndarray
    standard_error: np.ndarray
    freedom: float  # the degrees of freedom of Student's t; infinite for the normal distribution
    deviance: float
    aic: float
    overdispersion: float | None  # the factor by which Poisson's variance is widened, if it is

    @property
    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        margin = special.stdtrit(self.freedom, 1 - LEVEL / 2) * self.standard_error
        return self.estimate - margin, self.estimate + margin

    @property
    def p_value(self) -> np.ndarray:
        return 2 * special.stdtr(self.freedom, -np.abs(self.estimate / self.standard_error))


def why_not_for(problem: Problem, settings: Settings) -> Message | None:
    """Say why this kind of fit has no honest standard errors. That takes no computation."""
    model, parameters = problem.model, problem.design.shape[1] * max(problem.class_count - 1, 1)
    if not model.smooth or (model.task == "classification" and not model.has_probabilities):
        return Message("This model's loss is no smooth likelihood, which standard errors are read from.")
    if settings.strength:
        return Message("A prior pulls the weights towards zero, so the usual intervals would mislead.")
    if problem.row_weights is not None or problem.kept is not None:
        return Message(
            "Weighted rows or classes are not the sample that was drawn, so intervals would mislead."
        )
    if settings.optimizer != "exact":
        return Message("Standard errors are those of the exact fit, which an optimizer only approaches.")
    if parameters > MOST_PARAMETERS:
        return Message("Standard errors are computed for at most {most:,} weights.", most=MOST_PARAMETERS)
    return None


def infer(problem: Problem, parameters: np.ndarray, status: Status) -> Inference | Message:
    """Return the inference for one model's exact fit, or else what these rows lack for it."""
    if status == "separable":
        return Message("With separation there is no best fit, so there is nothing to put intervals around.")
    objective = problem.objective()
    basis, (rows, width) = whitened(objective), objective.design.shape
    if basis.design.shape[1] < width:
        return Message("Some columns are constant or collinear, so their weights cannot be told apart.")
    z, count = score(parameters, objective.design), width * max(objective.score_count - 1, 1)
    assert objective.row_loss.curvature
    # Without its first class, softmax has no free shift, and its Hessian can be inverted.
    hessian = (
        rows * mean_hessian(basis.design, objective.row_loss.curvature(objective.y, z))[-count:, -count:]
    )
    factor, has_failed = lapack.dpotrf(hessian)
    if has_failed or status != "converged":
        return Message("The best fit is lost in rounding, so its standard errors would be too.")
    deviance = 2 * rows * (objective.loss(parameters) - objective.floor)
    is_gaussian = objective.row_loss.is_quadratic
    if is_gaussian and (rows <= count or deviance <= (8 * ROUNDING) ** 2 * (objective.y @ objective.y)):
        return Message("The fit is perfect, so there are no errors to estimate the noise from.")

    def in_units(values: np.ndarray) -> np.ndarray:
        weights, intercept = problem.scaling.to_units(values)
        return np.concatenate([weights, np.asarray(intercept)[..., None]], axis=-1)[..., :width]

    estimate = in_units(parameters if parameters.ndim == 1 else parameters[1:] - parameters[0])
    # The covariance is RRᵀ, and a change of units is linear, so it applies to each column of R.
    root = in_units(basis.restore(lapack.dtrtri(factor)[0].T.reshape(count, *estimate.shape)))
    overdispersion = _overdispersion(objective, z, rows - count)
    dispersion = deviance / (rows - count) if is_gaussian else overdispersion or 1.0
    error = np.sqrt(dispersion * np.square(root).sum(axis=0))
    aic = 2 * count - 2 * _log_likelihood(objective, deviance)
    return Inference(estimate, error, rows - count if is_gaussian else np.inf, deviance, aic, overdispersion)


def _overdispersion(objective: Objective, z: np.ndarray, freedom: int) -> float | None:
    """Return Pearson's χ² for each degree of freedom, if counts vary significantly more than Poisson's."""
    if objective.row_loss is not losses.POISSON or freedom < 1:
        return None
    pearson = float(np.sum((objective.y - np.exp(z)) ** 2 / np.exp(z)))
    return pearson / freedom if special.chdtrc(freedom, pearson) < LEVEL else None


def _log_likelihood(objective: Objective, deviance: float) -> float:
    rows = len(objective.y)
    if objective.row_loss.is_quadratic:
        return float(-rows / 2 * (np.log(2 * np.pi * deviance / rows) + 1))
    # Poisson's loss leaves out ln y!, which no weight changes.
    left_out = special.gammaln(objective.y + 1).sum() if objective.row_loss is losses.POISSON else 0.0
    return float(-deviance / 2 - rows * objective.floor - left_out)
