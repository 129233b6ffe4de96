"""From inputs to the columns that a model sees: powers, which bend its boundary, and pure noise."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.datasets.dataset import Dataset

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True, eq=False)
class Features:
    """Columns in this order: the powers of the inputs by total degree, then the noise columns."""

    input_names: tuple[str, ...]
    degree: int
    origin: np.ndarray
    noise_columns: int

    @cached_property
    def powers(self) -> np.ndarray:
        """The exponent of each input in each column that is not noise."""
        if self.degree == 1:
            return np.eye(len(self.input_names), dtype=np.int8)
        degrees = range(1, self.degree + 1)
        if len(self.input_names) == 1:
            return np.array([[total] for total in degrees])
        return np.array([[total - second, second] for total in degrees for second in range(total + 1)])

    @property
    def symbols(self) -> tuple[str, ...]:
        """What the inputs are called in the names of their powers."""
        return ("x",) if len(self.input_names) == 1 else ("x₁", "x₂")

    @cached_property
    def names(self) -> tuple[str, ...]:
        noise = tuple(f"ε{column + 1}".translate(_LOWERED) for column in range(self.noise_columns))
        if self.degree == 1:
            return self.input_names + noise
        return tuple(_monomial(self.symbols, exponents) for exponents in self.powers) + noise

    def power_table(self, values: np.ndarray, input_: int) -> np.ndarray:
        """Return one input's values to the powers 0 to degree, a row for each value."""
        return np.vander(values - self.origin[input_], self.degree + 1, increasing=True)

    def expand(self, X: np.ndarray, noise: np.ndarray | None = None) -> np.ndarray:
        """Expand rows of inputs into features. Without `noise`, the noise columns hold their mean, zero."""
        if self.degree > 1:
            X = np.prod([self.power_table(x, i)[:, self.powers[:, i]] for i, x in enumerate(X.T)], axis=0)
        if not self.noise_columns:
            return X
        return np.hstack([X, np.zeros((len(X), self.noise_columns)) if noise is None else noise])


def features_of(dataset: Dataset, degree: int, noise_columns: int) -> Features:
    # Powers of numbers far from zero are nearly collinear, so they are taken about a central point.
    origin = dataset.origin if degree > 1 else np.zeros(len(dataset.names))
    return Features(dataset.names, degree, origin, noise_columns)


def _monomial(symbols: tuple[str, ...], exponents: np.ndarray) -> str:
    return "".join(
        symbol + (str(exponent).translate(_RAISED) if exponent > 1 else "")
        for symbol, exponent in zip(symbols, exponents, strict=True)
        if exponent
    )
