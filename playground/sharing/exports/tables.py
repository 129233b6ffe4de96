"""Results as tables, for the screen and for CSV files."""

import csv
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from core.data.columns import IDENTIFIER, describe_columns
from core.experiment import UPLOAD
from core.experiment.fitted import FittedExperiment
from core.experiment.prepared import PreparedData
from core.messages import Message
from core.studies import report
from playground.figures.weights import score_names
from playground.host.offload import MANY_CELLS, offloaded
from playground.text.language import _, said

Columns = Sequence[tuple[str, Any]]  # not a dict, since a user's column may be named like one of ours

_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")


def as_csv(columns: Columns) -> bytes:
    """Write columns as CSV, with the byte order mark that Excel needs to see UTF-8.

    Quotes keep text in one cell in any locale.
    """
    return offloaded(partial(_csv, columns), len(columns) * len(columns[0][1]) > MANY_CELLS)


def _csv(columns: Columns) -> bytes:
    cells = pd.DataFrame({place: _inert_column(values) for place, (_name, values) in enumerate(columns)})
    header = [_inert(name) for name, _values in columns]
    return str(cells.to_csv(index=False, header=header, quoting=csv.QUOTE_NONNUMERIC)).encode("utf-8-sig")


def _inert(cell: object) -> object:
    """Keep a cell from being run as a formula.

    A spreadsheet would run text that starts like a formula. An apostrophe keeps it text.
    """
    is_live = isinstance(cell, str) and _FORMULA_START.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_live else cell


def _inert_column(values: Any) -> pd.Series:
    column = pd.Series(values).reset_index(drop=True)
    return column if pd.api.types.is_numeric_dtype(column) else column.map(_inert)


def stacked(tables: Sequence[tuple[str, Columns]]) -> Columns:
    """Return the tables of several runs, one under another, with each run's name in the first column.

    A run that lacks a column of another has empty cells there.
    """
    if len(tables) == 1:
        return tables[0][1]
    frames = []
    for _name, columns in tables:
        titles = [title for title, _values in columns]
        # A user's column may be named like one of ours, so each also goes by how often its name has come.
        keys = [(title, titles[:place].count(title)) for place, title in enumerate(titles)]
        frames.append(
            pd.DataFrame({key: values for key, (_title, values) in zip(keys, columns, strict=True)})
        )
    joined = pd.concat(frames, ignore_index=True, sort=False)
    names = np.repeat([name for name, _columns in tables], [len(frame) for frame in frames])
    return [(_("Run"), names), *((title, values) for (title, _count), values in joined.items())]


def _labelled(prepared: PreparedData, y: np.ndarray) -> np.ndarray:
    names = prepared.dataset.class_names
    return np.array([str(said(name)) for name in names], dtype=object)[y] if names else y


def points(prepared: PreparedData) -> Columns:
    dataset = prepared.dataset
    return [
        *zip(map(said, dataset.names), dataset.X.T, strict=True),
        (said(dataset.target), _labelled(prepared, dataset.y)),
        (_("Used for"), np.where(dataset.is_test, _("test"), _("training"))),
    ]


def weights(fitted: FittedExperiment) -> Columns:
    """Return a row for each weight, and one for each intercept."""
    run, history = fitted.run, fitted.run.history
    features = [said(name) for name in fitted.prepared.features.names]
    scores = score_names(fitted.prepared, run) if run.strategy else [""]

    def column(per_feature: np.ndarray, intercept: Any = np.nan) -> np.ndarray:
        rows = np.column_stack([np.atleast_2d(per_feature), np.broadcast_to(intercept, len(scores))])
        return rows[:, : len(features) + run.settings.fit_intercept].ravel() + 0.0

    names = [*features, _("(intercept)")] if run.settings.fit_intercept else features
    columns: list[tuple[str, Any]] = [
        (_("Feature"), names * len(scores)),
        (_("Weight"), column(run.weights, run.intercept)),
    ]
    if run.strategy:
        title = _("Pair of classes") if run.strategy == "ovo" else _("Class")
        columns.insert(0, (title, [score for score in scores for _name in names]))
    if not isinstance(run.inference, Message):
        summary = run.summary().drop(columns="weight").to_numpy().reshape(-1, len(features) + 1, 4)
        # Softmax's first class is what the others are measured against.
        summary = np.pad(summary, ((len(scores) - len(summary), 0), (0, 0), (0, 0)), constant_values=np.nan)
        if run.strategy == "softmax":
            against = column(run.weights - run.weights[0], run.intercept - run.intercept[0])
            columns.append((_("Weight against {label}", label=scores[0]), against))
        titles = _("Standard error"), _("95% from"), _("95% to"), _("p-value")
        columns += [
            (title, column(summary[:, :-1, at], summary[:, -1, at])) for at, title in enumerate(titles)
        ]
    if (ratios := report.ratios(fitted)) is not None:
        title = _(fitted.model.ratio_name)
        if run.strategy == "softmax":
            title = _("Odds ratio against {label}", label=scores[0])
        columns.append((title, column(ratios)))
    if run.settings.standardize:
        columns.append((_("Standardised weight"), column(history.scaled_weights[-1])))
    return columns


def history(fitted: FittedExperiment) -> Columns:
    """Return a row for each frame, with the weights in the data's own units."""
    run, frames = fitted.run, fitted.run.history
    columns: list[tuple[str, Any]] = [
        (_("Epoch"), frames.epoch),
        (_("Update"), frames.update),
        (_("Objective"), frames.objective),
        (_("Training loss"), fitted.train.loss),
    ]
    if fitted.test:
        columns.append((_("Test loss"), fitted.test.loss))
    if not fitted.prepared.dataset.is_regression:
        columns.append((_("Training accuracy"), fitted.train.accuracy))
        columns += [(_("Test accuracy"), fitted.test.accuracy)] if fitted.test else []
    names = [*map(said, fitted.prepared.features.names), _("(intercept)")]
    if run.strategy:
        names = [f"{score} · {name}" for score in score_names(fitted.prepared, run) for name in names]
    values = np.concatenate([frames.weights, frames.intercept[..., None]], axis=-1).reshape(len(frames), -1)
    return [*columns, *zip(names, values.T, strict=True)]


def predicted(fitted: FittedExperiment, X: np.ndarray) -> Columns:
    """Return the prediction for rows of features, and each class's probability where the model has them."""
    prepared, result = fitted.prepared, report.predictions(fitted, X)
    target = prepared.dataset.target
    title = _("Predicted {target}", target=target)
    if fitted.threshold:
        title = _(
            "{name} ({detail})", name=title, detail=_("Threshold {value}", value=f"{fitted.threshold:g}")
        )
    columns = [(title, _labelled(prepared, result.predicted))]
    if result.probabilities is not None:
        labels = _labelled(prepared, fitted.run.classes)
        columns += zip((f"P({label})" for label in labels), result.probabilities.T, strict=True)
    return columns


def predictions(fitted: FittedExperiment) -> Columns:
    columns = [*points(fitted.prepared), *predicted(fitted, fitted.prepared.all_features)]
    return _by_table_row(fitted, columns) if fitted.experiment.source == UPLOAD else columns


def _by_table_row(fitted: FittedExperiment, columns: Columns) -> Columns:
    """Give every row of the user's table a line, with its number and identifiers. Drawn points follow."""
    experiment, prepared = fitted.experiment, fitted.prepared
    assert experiment.upload
    table, choices, base = experiment.upload.table, experiment.upload.choices, prepared.base
    kept = base.row_numbers[experiment.drawing.kept_rows(base)] if base.is_drawable else base.row_numbers
    lines = pd.RangeIndex(len(table) + len(prepared.dataset.y) - len(kept))
    places = np.append(kept, lines[len(table) :])

    def spread(values: Any, at: Any = places) -> pd.Series:
        column = pd.Series(np.asarray(values), at)
        return (column.astype("Int64") if column.dtype.kind in "iu" else column).reindex(lines)

    own = [(title, spread(values)) for title, values in columns]
    used_for = own[len(prepared.dataset.names) + 1][1]
    used_for[used_for.isna() & lines.isin(base.row_numbers)] = _("erased")
    used_for[used_for.isna()] = _("dropped")
    filled = np.full(len(table), "", dtype=object)
    for coding in experiment.upload.encoded(experiment.test_share, experiment.data_seed).codings:
        gaps = kept[coding.values(table).isna().to_numpy()[kept]] if choices.missing == "fill" else kept[:0]
        filled[gaps] += np.where(filled[gaps] == "", "", "; ") + np.array(coding.column, dtype=object)
    every = lines[: len(table)]
    identifiers = [one.name for one in describe_columns(table) if one.kind == IDENTIFIER]
    return [
        (_("Row"), spread(every + 1, every)),
        *(
            (name, spread(table[name], every))
            for name in identifiers
            if name not in (*choices.features, choices.target)
        ),
        *own,
        (_("Filled in"), spread(filled, every)),
    ]
