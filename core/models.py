"""A model is a loss, and a link between the score z = w·x + b and the mean of y."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from core import losses
from core.messages import N_


def identity(z: Any) -> Any:
    return z


@dataclass(frozen=True)
class Model:
    label: str
    help: str
    task: Literal["classification", "regression"]
    latex: str
    loss: losses.Loss
    mean: Callable[[Any], Any] = identity  # the inverse link
    link_function: Callable[[Any], Any] = identity
    has_probabilities: bool = False
    cut: float = 0.0  # the score at which two classes part
    target: Callable[[Any], Any] = identity  # what the loss is given in place of y

    @property
    def smooth(self) -> bool:
        return self.loss.curvature is not None


MODELS = {
    "logistic": Model(
        N_("Logistic regression"),
        N_("Turns the score into a probability with the sigmoid, and makes the labels as likely as it can."),
        "classification",
        r"\ln(1 + e^{z}) - y\,z",
        losses.LOGISTIC,
        mean=expit,
        link_function=logit,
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
        has_probabilities=True,
    ),
    "perceptron": Model(
        N_("Perceptron"),
        N_("Moves the line at each mistake, and stops after a pass with none."),
        "classification",
        r"\max(0,\, -y\,z)",
        losses.PERCEPTRON,
    ),
    "least_squares_classifier": Model(
        N_("Least-squares classifier"),
        N_("Fits the labels 0 and 1 as numbers, so even far, correct points drag the boundary."),
        "classification",
        r"\tfrac12 (y - z)^2",
        losses.SQUARED,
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
    ),
    "poisson": Model(
        N_("Poisson regression"),
        N_("Models counts, whose mean is the exponential of the score."),
        "regression",
        r"e^{z} - y\,z",
        losses.POISSON,
        mean=np.exp,
        link_function=np.log,
    ),
}
