"""The user's own table with what is to be predicted from it, as one value that is quick to compare."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from core.data.columns import TableChoices, levels_of
from core.data.encoding import Encoded, encode
from core.datasets.axes import ROWS_JUDGED, telling_pair
from core.datasets.dataset import Dataset, measured, places, window_around
from core.fitting import fit
from core.messages import InputError, Message

# Rows × features × scores × epochs that a run gets through in about half a second.
_STEPS_AT_A_GLANCE = 60_000_000
_TRIED_AT_A_GLANCE = 500_000  # cells × scores of an exact fit
_ROWS_FOR_A_WEIGHT = 3


def digest_of(table: pd.DataFrame) -> str:
    rows = pd.util.hash_pandas_object(table, index=False).to_numpy()
    return hashlib.sha256(ascii(list(table.columns)).encode() + rows.tobytes()).hexdigest()


@dataclass(frozen=True)
class Upload:
    """Make one with `Upload.of`. The table is hashed once, and must not be changed afterwards."""

    table: pd.DataFrame = field(compare=False, repr=False)
    digest: str
    choices: TableChoices
    name: str = field(default="", compare=False)  # of the file
    corrections: Mapping[str, Any] = field(default_factory=dict, compare=False)  # keywords it was read with
    _latest: dict[tuple[float, int], Encoded] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    @classmethod
    def of(cls, table: pd.DataFrame, choices: TableChoices, name: str = "") -> Self:
        return cls(table, digest_of(table), choices, name)

    @cached_property
    def board(self) -> str:
        """A name for the plane that changes when drawn points would lose their meaning.

        It gives away no name or value of the table.
        """
        choices = replace(self.choices, missing="fill") if self._with_gaps_filled else self.choices
        # Stored drawings go by this name, so a choice that is not made adds nothing to it.
        made = (*astuple(choices)[:4], *filter(None, astuple(choices)[4:]))
        return "table " + hashlib.sha256(ascii((self.digest, made)).encode()).hexdigest()[:16]

    @cached_property
    def label_places(self) -> tuple[int | None, tuple[tuple[int, int], ...]]:
        """The positive class and the references as positions, which give away no text of the table."""
        table, choices = self.table, self.choices

        def place(name: str, label: str | None) -> int | None:
            labels = [] if label is None else levels_of(table[name])
            return labels.index(label) if label in labels else None

        found = ((table.columns.get_loc(name), place(name, level)) for name, level in choices.references)
        return place(choices.target, choices.positive), tuple(
            (at, own) for at, own in found if own is not None
        )

    @cached_property
    def _with_gaps_filled(self) -> Encoded | None:
        """All rows, with gaps filled. They set the plane, whether or not rows with gaps are dropped.

        None if the features are too many to draw on, or if dropping rows changes the features or the classes.
        """
        if len(self.choices.features) <= 2:
            with suppress(InputError):
                dropped = encode(self.table, replace(self.choices, missing="drop"), 0.0, 0)
                filled = encode(self.table, replace(self.choices, missing="fill"), 0.0, 0)
                if (dropped.feature_names, dropped.class_names) == (filled.feature_names, filled.class_names):
                    return filled
        return None

    def encoded(self, test_share: float, seed: int) -> Encoded:
        """Return the table as numbers.

        Choices that do not suit it raise InputError, but the split alone never does.
        """
        encoded = self._latest.get((test_share, seed))
        if encoded is None:
            try:
                encoded = encode(self.table, self.choices, test_share, seed)
            except InputError as error:
                whole = encode(self.table, self.choices, 0.0, seed)
                note = Message("No rows are held out, since this split fails. {cause}", cause=error.message)
                encoded = replace(whole, notes=(*whole.notes, note))
            self._latest.clear()
            self._latest[test_share, seed] = encoded
        return encoded

    def dataset(self, columns: tuple[int, int] | None, test_share: float, seed: int) -> Dataset:
        """Return the data set with all of the features.

        Of more than two, `columns` are the two on the plane.
        """
        data = self.encoded(test_share, seed)
        count = len(data.feature_names)
        axes: tuple[int, ...]
        if count <= 2:
            axes = tuple(range(count))
        elif columns and columns[0] != columns[1] and max(columns) < count:
            axes = columns
        else:
            rows = np.flatnonzero(~data.is_test)[:ROWS_JUDGED]
            axes = telling_pair(data.X[rows], data.y[rows], len(data.class_names))
        target = self.choices.target
        dataset = measured(data.X, data.y, data.is_test, data.feature_names, target, data.class_names, axes)
        if (filled := self._with_gaps_filled) and filled.X.shape[1] == count:
            dataset = replace(dataset, window=window_around(places(filled.X, filled.y, axes)))
        return replace(dataset, table_rows=data.rows)

    def opening_settings(self, test_share: float, seed: int) -> dict[str, Any]:
        """Return fields of an experiment that suit a table of this size, so that its first run is quick.

        It opens on the exact fit. The batches and the epochs are for watching an optimizer.
        """
        data = self.encoded(test_share, seed)
        rows = int((~data.is_test).sum())
        scores = len(data.class_names) if len(data.class_names) > 2 else 1
        affordable = _STEPS_AT_A_GLANCE / (rows * (data.X.shape[1] + 10) * scores)
        return {
            "degree": 1,
            "noise_columns": 0,
            "optimizer": "exact",
            "prior": _opening_prior(data, scores),
            "learning_rate": None,
            "schedule": None,
            "standardize": True,
            "batch_size": next((size for size in (16, 32, 64, 128) if rows <= 128 * size), 256),
            "epochs": next((epochs for epochs in (200, 100, 50, 20, 10) if epochs <= affordable), 5),
        }


def _opening_prior(data: Encoded, scores: int) -> str:
    """Return no prior, whose weights have standard errors, unless the rows are too few to decide them."""
    X, y = data.X[~data.is_test], data.y[~data.is_test]
    if len(y) < _ROWS_FOR_A_WEIGHT * X.shape[1] * scores:
        return "gaussian"
    if X.size * scores > _TRIED_AT_A_GLANCE:
        return "flat"
    with suppress(InputError):  # The page will say what these rows lack.
        if fit(X, y, model="logistic" if data.class_names else "linear", standardize=True).notes:
            return "gaussian"
    return "flat"
