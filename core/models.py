"""A model is a loss, and a link function between the score z = w·x + b and the mean of y.

Its row in `MODELS` says what the solvers and the pictures need to know, so they need not ask for its name.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from core import losses
from core.messages import N_


def identity(z: Any) -> Any:
    return z


class Domain(NamedTuple):
    """The targets that a regression model accepts, and the message for one that it does not."""

    accepts: Callable[[Any], Any]
    refusal: str


@dataclass(frozen=True)
class Model:
    label: str
    help: str
    task: Literal["classification", "regression"]
    latex: str
    loss: losses.Loss
    mean: Callable[[Any], Any] = identity  # the inverse of the link function
    link_function: Callable[[Any], Any] = identity
    target: Callable[[Any], Any] = identity  # what the loss is given in place of y
    domain: Domain | None = None
    curve_name: str = ""  # of a classifier's output from 0 to 1; a hard classifier has none
    ratio_name: str = ""  # of exp(weight), where that means something
    has_probabilities: bool = False
    has_softmax: bool = False  # whether softmax extends it to many classes
    cut: float = 0.0  # the score at which two classes part
    margin: float = 0.0  # how far past the cut a score has to be before its row costs nothing

    def __post_init__(self) -> None:
        if self.has_optimum and not (self.loss.curvature or self.loss.corner):
            raise ValueError(f"The loss of {self.label} needs a `curvature` or a `corner` to be solved.")

    @property
    def smooth(self) -> bool:
        return self.loss.curvature is not None

    @property
    def is_mistake_driven(self) -> bool:
        return self.loss.is_mistake_driven

    @property
    def has_optimum(self) -> bool:
        """Whether there is a best fit to aim for. A mistake-driven loss is already 0 at w = 0."""
        return not self.is_mistake_driven

    @property
    def is_hard(self) -> bool:
        """Whether it gives only a class, by the sign of the score."""
        return self.task == "classification" and not self.curve_name

    @property
    def is_half_mse(self) -> bool:
        return self.task == "regression" and self.loss.is_quadratic and self.target is identity


MODELS = {
    "logistic": Model(
        N_("Logistic regression"),
        N_("Turns the score into a probability with the sigmoid, and makes the labels as likely as it can."),
        "classification",
        r"\ln(1 + e^{z}) - y\,z",
        losses.LOGISTIC,
        mean=expit,
        link_function=logit,
        curve_name=N_("sigmoid"),
        ratio_name=N_("Odds ratio"),
        has_softmax=True,
        has_probabilities=True,
    ),
    "probit": Model(
        N_("Probit regression"),
        N_("Like logistic regression, with the normal distribution function in place of the sigmoid."),
        "classification",
        r"-\ln \Phi\big((2y - 1)\,z\big)",
        losses.PROBIT,
        mean=ndtr,
        link_function=ndtri,
        curve_name=N_("normal distribution function"),
        has_probabilities=True,
    ),
    "perceptron": Model(
        N_("Perceptron"),
        N_("Moves the line at each mistake, and stops after a pass with none."),
        "classification",
        r"\max(0,\, -y\,z)",
        losses.PERCEPTRON,
    ),
    "hinge": Model(
        N_("Hinge loss (SVM)"),
        N_("Keeps the points outside a margin. With a Gaussian prior, it is a support vector machine."),
        "classification",
        r"\max(0,\, 1 - y\,z), \quad y = \pm 1",
        losses.HINGE,
        margin=1.0,
    ),
    "least_squares_classifier": Model(
        N_("Least-squares classifier"),
        N_("Fits the labels 0 and 1 as numbers, so even far, correct points drag the boundary."),
        "classification",
        r"\tfrac12 (y - z)^2",
        losses.SQUARED,
        curve_name=N_("the score itself"),
        cut=0.5,
    ),
    "linear": Model(
        N_("Linear regression"),
        N_("Makes the squared errors as small as it can."),
        "regression",
        r"\tfrac12 (y - z)^2",
        losses.SQUARED,
    ),
    "absolute": Model(
        N_("Absolute-error regression"),
        N_("Follows the median rather than the mean, so an outlier barely moves it."),
        "regression",
        r"\lvert y - z \rvert",
        losses.ABSOLUTE,
    ),
    "log_linear": Model(
        N_("Log-linear regression"),
        N_("Fits a straight line to ln y, which is a curve in y."),
        "regression",
        r"\tfrac12 (\ln y - z)^2",
        losses.SQUARED,
        mean=np.exp,
        link_function=np.log,
        target=np.log,
        domain=Domain(
            lambda y: y > 0, N_("Log-linear regression needs y above 0, but y is {value:g} in row {row}.")
        ),
        ratio_name=N_("Factor on the prediction"),
    ),
    "poisson": Model(
        N_("Poisson regression"),
        N_("Models counts, whose mean is the exponential of the score."),
        "regression",
        r"e^{z} - y\,z",
        losses.POISSON,
        mean=np.exp,
        link_function=np.log,
        domain=Domain(
            lambda y: y >= 0,
            N_("Poisson regression needs counts of 0 or more, but y is {value:g} in row {row}."),
        ),
        ratio_name=N_("Factor on the prediction"),
    ),
}
