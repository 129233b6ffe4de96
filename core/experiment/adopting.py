"""A run of `core.fit` as a fitted experiment, so that the app's views can show it."""

from dataclasses import replace

import numpy as np

from core.datasets.axes import ROWS_JUDGED, telling_pair
from core.datasets.dataset import Dataset, measured
from core.experiment import Experiment
from core.experiment.fitted import FittedExperiment
from core.experiment.prepared import prepare_plain
from core.preparation.problem import Problem
from core.results.display import feature_names
from core.results.run import Run
from core.settings import DEFAULTS

_LEVELS_MARGIN = 0.15  # above and below the classes' heights, on a plane of one feature


def adopted(run: Run) -> FittedExperiment:
    settings, dataset = run.settings, _dataset_of(run.problem)
    given = {name: value for name in DEFAULTS if (value := getattr(settings, name)) is not None}
    given.pop("before", None)
    source = "blank_regression" if dataset.is_regression else "blank"
    experiment = replace(Experiment(source=source, degree=1, batch_size=None), **given)
    return FittedExperiment(experiment, prepare_plain(dataset), None, settings, _numbered(run, run.classes))


def _dataset_of(problem: Problem) -> Dataset:
    """Return the training rows in the user's units. A run has kept only their design."""
    scaling, classes = problem.scaling, problem.class_count
    X = problem.design[:, : len(scaling.scale)] * scaling.scale + scaling.mean
    y = (
        problem.y.astype(int)
        if classes
        else np.exp(problem.y)
        if problem.model.target is np.log
        else problem.y
    )
    some = slice(None, None, 1 + len(y) // ROWS_JUDGED)
    axes = tuple(range(X.shape[1])) if X.shape[1] <= 2 else telling_pair(X[some], y[some], classes)
    class_names = () if problem.classes is None else tuple(map(str, problem.classes.tolist()))
    dataset = measured(X, y, np.zeros(len(y), bool), tuple(feature_names(problem)), "y", class_names, axes)
    if dataset.has_levels:
        window = dataset.window._replace(bottom=-_LEVELS_MARGIN, top=classes - 1 + _LEVELS_MARGIN)
        return replace(dataset, window=window)
    return dataset


def _numbered(run: Run, labels: np.ndarray | None, is_against_the_rest: bool = False) -> Run:
    """Return the run with each class named by its position among the labels, as a data set names it."""
    if labels is None or is_against_the_rest:
        return run
    positions = np.array([labels.tolist().index(label) for label in run.classes.tolist()])
    return replace(
        run,
        history=replace(run.history, problem=replace(run.problem, classes=positions)),
        parts=tuple(_numbered(part, labels, run.strategy == "ovr") for part in run.parts),
        phases=tuple(_numbered(phase, labels) for phase in run.phases),
    )
