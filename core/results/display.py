"""How a result shows itself: as a small table, in a terminal or in a notebook."""

import html
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from core.preparation.problem import Problem
from core.priors import PRIORS
from core.settings import Settings

if TYPE_CHECKING:  # pandas is slow to import, so it waits until a table is asked for.
    import pandas as pd

_SMALL: dict[str, Any] = {"max_rows": 30, "max_cols": 12, "float_format": "{:.4g}".format, "na_rep": ""}


class Card(NamedTuple):
    title: str
    table: pd.DataFrame
    notes: Sequence[str]


class Displayed(ABC):
    @abstractmethod
    def to_frame(self) -> pd.DataFrame:
        """Return the result as a pandas DataFrame."""

    @abstractmethod
    def _card(self) -> Card: ...

    def __repr__(self) -> str:
        title, table, notes = self._card()
        return "\n".join([title, table.to_string(**_SMALL), *notes])

    def _repr_html_(self) -> str:
        title, table, notes = self._card()
        remarks = "".join(f"<p>{html.escape(note)}</p>" for note in notes)
        # These classes keep a notebook from reading the dollar signs of users' names as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{html.escape(title)}</b></p>'
            f"{table.to_html(border=0, **_SMALL)}{remarks}</div>"
        )


def described(problem: Problem, settings: Settings) -> str:
    """Name a model and its prior."""
    strategy = f" ({problem.strategy})" if problem.strategy else ""
    return f"{problem.model.label}{strategy}, {PRIORS[settings.prior].label}"


def feature_names(problem: Problem) -> list[str]:
    return list(problem.names or (f"x{column}" for column in range(len(problem.scaling.scale))))


def parameter_index(problem: Problem) -> pd.Index:
    """Return a label for each weight and intercept, under its class or pair if there are several."""
    import pandas as pd

    names = [*feature_names(problem), "intercept"]
    if problem.strategy is None or problem.classes is None:
        return pd.Index(names)
    classes = problem.classes.tolist()
    scores = [f"{classes[second]} against {classes[first]}" for first, second in problem.pairs] or classes
    return pd.MultiIndex.from_arrays(
        [[score for score in scores for _name in names], names * len(scores)], names=["class", "feature"]
    )


def with_intercept(weights: np.ndarray, intercept: Any) -> np.ndarray:
    return np.concatenate([weights, np.asarray(intercept)[..., None]], axis=-1) + 0.0
