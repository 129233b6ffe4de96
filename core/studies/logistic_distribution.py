"""The logistic distribution, whose distribution function is the S-curve of logistic regression."""

from typing import Any, NamedTuple, Self

from scipy.special import expit

from core.results.run import Run


class Logistic(NamedTuple):
    location: float = 0.0  # μ
    scale: float = 1.0  # γ, which is negative for a curve that falls

    @classmethod
    def behind(cls, run: Run) -> Self | None:
        """Return the distribution of a logistic fit on one feature, whose score w·x + b is (x − μ)/γ."""
        if run.settings.model != "logistic" or run.weights.shape != (1,) or not run.weights[0]:
            return None
        weight = float(run.weights[0])
        return cls(-run.intercept / weight, 1 / weight)

    def distribution(self, x: Any) -> Any:
        """Return F(x) = 1 / (1 + exp(−(x − μ)/γ))."""
        return expit((x - self.location) / self.scale)

    def density(self, x: Any) -> Any:
        """Return F(1 − F)/γ."""
        below = self.distribution(x)
        return below * (1 - below) / abs(self.scale)
