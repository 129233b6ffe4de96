"""An experiment's rows, ready to fit: the data set, the drawing on it, and its features."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.datasets.dataset import Dataset
from core.datasets.drawing import with_drawing
from core.datasets.features import Features, features_of
from core.datasets.sources import SOURCES, from_generator, from_table
from core.experiment import UPLOAD, Experiment

BASE_FIELDS = ("source", "size", "noise", "classes", "columns", "test_share", "data_seed", "upload")
PREPARED_FIELDS = (*BASE_FIELDS, "drawing", "degree", "noise_columns")


class Split(NamedTuple):
    X: np.ndarray
    y: np.ndarray


@dataclass(frozen=True, eq=False)
class PreparedData:
    base: Dataset  # before the drawing
    dataset: Dataset
    features: Features
    train: Split
    test: Split

    @cached_property
    def classes(self) -> np.ndarray:
        """The class indices that have training rows."""
        return np.unique([] if self.dataset.is_regression else self.train.y).astype(int)

    @property
    def free_scores(self) -> int:
        """How many scores a row needs, by which the cost of a pass over the rows grows."""
        return max(len(self.classes) - 1, 1)

    @property
    def all_features(self) -> np.ndarray:
        """The training and test rows, back in the order of the data set."""
        is_test = self.dataset.is_test
        X = np.empty((len(is_test), len(self.features.names)))
        X[~is_test], X[is_test] = self.train.X, self.test.X
        return X

    def thinned(self, count: int) -> PreparedData:
        """Return about `count` training rows, spread evenly over the target's values, and no more to test."""
        y, dataset = self.train.y, self.dataset
        if len(y) <= count:
            return self
        chosen = np.argsort(y, kind="stable")[np.linspace(0, len(y) - 1, count).astype(int)]
        chosen = np.union1d(
            chosen, [] if dataset.is_regression else np.unique(y, return_index=True)[1]
        ).astype(int)
        tested = slice(None, None, 1 + len(self.test.y) // count)
        kept = np.union1d(np.flatnonzero(~dataset.is_test)[chosen], np.flatnonzero(dataset.is_test)[tested])
        rows = {name: getattr(dataset, name)[kept] for name in ("X", "y", "is_test")}
        fewer = replace(dataset, **rows, table_rows=dataset.row_numbers[kept])
        train, test = Split(self.train.X[chosen], y[chosen]), Split(self.test.X[tested], self.test.y[tested])
        return replace(self, dataset=fewer, train=train, test=test)


def base_of(experiment: Experiment) -> Dataset:
    e = experiment
    if e.source == UPLOAD:
        assert e.upload
        return e.upload.dataset(e.columns, e.test_share, e.data_seed)
    source = SOURCES[e.source]
    if source.table:
        return from_table(source, e.columns or source.columns, e.test_share, e.data_seed)
    return from_generator(source, e.size, e.noise, e.classes, e.test_share, e.data_seed)


def prepare_data(experiment: Experiment, base: Dataset | None = None) -> PreparedData:
    base = base or base_of(experiment)
    dataset = with_drawing(base, experiment.drawing)
    # A slice cannot show products of the inputs that it leaves out.
    features = features_of(dataset, 1 if dataset.is_slice else experiment.degree, experiment.noise_columns)
    X = features.expand(dataset.X, _noise(experiment, base))
    train, test = (Split(X[rows], dataset.y[rows]) for rows in (~dataset.is_test, dataset.is_test))
    return PreparedData(base, dataset, features, train, test)


def prepare_plain(dataset: Dataset) -> PreparedData:
    """Return a data set whose inputs are its features."""
    return prepare_data(Experiment(degree=1), dataset)


def _noise(experiment: Experiment, base: Dataset) -> np.ndarray:
    """Return standard normal columns. A row keeps its noise when points are added."""

    def draw(stream: int, rows: int) -> np.ndarray:
        rng = np.random.default_rng([experiment.data_seed, stream])
        return rng.standard_normal((rows, experiment.noise_columns))

    noise, drawing = draw(2, len(base.y)), experiment.drawing
    if not base.is_drawable:
        return noise
    return np.concatenate([noise[drawing.kept_rows(base)], draw(3, len(drawing.added))])
