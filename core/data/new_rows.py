"""Read rows to predict in the light of the training table: a few rows cannot settle much on their own."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from core.data.columns import IDENTIFIER, TableChoices, describe_columns, is_numeric
from core.data.reading import Reading, Source, read_arranged
from core.data.reading.conventions import Conventions, Precedent
from core.data.reading.grid import Grid
from core.data.reading.labels import as_labels, label_key, name_key
from core.data.reading.layout import SAMPLE_ROWS, Layout, find_layout, unnamed
from core.data.reading.numerals import find_numerals
from core.messages import InputError, Message


def read_new_rows(
    source: Source,
    training: Reading | pd.DataFrame,
    choices: TableChoices,
    *,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Reading:
    """Read the rows to predict, by the conventions of the training table.

    A bare table gives its columns and labels. Its reading also gives the decimal mark and the units.

    `decimal` and `encoding` are those of the new rows, as in `read`.
    """
    table = training.table if isinstance(training, Reading) else training

    def arrange(grid: Grid, separator: str | None) -> tuple[Layout, Precedent]:
        layout = _layout(grid, separator, table, choices)
        return layout, precedent_for((str(cells.name) for cells in layout.columns), training, choices)

    reading = read_arranged(source, arrange, Conventions(decimal=decimal), encoding=encoding)
    doubts = _percent_warnings(reading, training, choices) if isinstance(training, Reading) else []
    return replace(reading, notes=(*doubts, *reading.notes), warnings=(*doubts, *reading.warnings))


def precedent_for(names: Iterable[str], training: Reading | pd.DataFrame, choices: TableChoices) -> Precedent:
    """Collect what the training table has settled for the new columns of these names."""
    table, reading = (training.table, training) if isinstance(training, Reading) else (training, None)
    precedent = Precedent(reading.decimal if reading and reading.is_decimal_known else None)
    trained = {name_key(name): name for name in table.columns}
    for name in names:
        if (own := name if name in table.columns else trained.get(name_key(name))) is None:
            continue
        if not is_numeric(column := table[own]):
            precedent.labels[name] = tuple(as_labels(column).dropna().unique().tolist())
        elif own in choices.features:
            precedent.numbers.add(name)
            if reading:
                precedent.units[name] = reading.units.get(own, "")
                precedent.sizes[name] = float(column[column != 0].abs().median())
    return precedent


def _layout(grid: Grid, separator: str | None, table: pd.DataFrame, choices: TableChoices) -> Layout:
    wanted = {name_key(name) for name in choices.features}
    for i in range(min(len(grid), SAMPLE_ROWS)):
        if wanted <= set(map(name_key, grid.row(i))):
            return find_layout(grid, True, int(grid.lines[i]) - 1, separator)
    is_unnamed = list(table.columns) == list(map(unnamed, range(table.shape[1])))
    layout = find_layout(grid, False if is_unnamed else None, None, separator)
    if layout.header:
        return layout
    names = _names_by_position(layout.columns, table, choices)
    note = Message(
        "The rows have no header. Their columns are taken in the table's order, from “{first}” to “{last}”.",
        first=names[0],
        last=names[-1],
    )
    columns = [cells.rename(name) for cells, name in zip(layout.columns, names, strict=True)]
    return replace(layout, columns=columns, notes=[*layout.notes, note])


def _names_by_position(
    columns: list[pd.Series], table: pd.DataFrame, choices: TableChoices
) -> tuple[str, ...]:
    """Return the names that columns without a header may have: all of the table's, or only its features."""
    orders = {
        tuple(name for name in table.columns if name in kept and name != without)
        for kept in (table.columns, {*choices.features, choices.target})
        for without in (None, choices.target)
    }
    possible = [names for names in orders if len(names) == len(columns)]
    if not possible:
        raise InputError(
            "The rows have no header and {count} columns. Give all {width} columns of the table or only its "
            "{features} features, or add a header.",
            count=len(columns),
            width=table.shape[1],
            features=len(choices.features),
        )
    if len(possible) > 1:
        possible = [
            names
            for names in possible
            if all(_fits(cells, table[name]) for cells, name in zip(columns, names, strict=True))
        ]
    if len(possible) != 1:
        raise InputError(
            "The rows have no header, and the column that they leave out could be “{target}” or another. "
            "Give only the {features} features, or add a header.",
            target=choices.target,
            features=len(choices.features),
        )
    return possible[0]


def _fits(cells: pd.Series, trained: pd.Series) -> bool:
    """Return whether the cells are like those of a training column.

    New identifiers are new words, or count on.
    """
    present = as_labels(cells.iloc[:SAMPLE_ROWS]).dropna()
    if present.empty:
        return True
    is_identifier = describe_columns(trained.to_frame())[0].kind == IDENTIFIER
    if not is_numeric(trained):
        known = set(map(label_key, as_labels(trained).dropna().unique()))
        return is_identifier or any(label_key(label) in known for label in present)
    middle = find_numerals(present).values.median()
    return bool(trained.min() <= middle and (is_identifier or middle <= trained.max()))


def _percent_warnings(new: Reading, training: Reading, choices: TableChoices) -> list[Message]:
    """Warn of percent signs that are left out.

    A currency sign may be left out. Without a percent sign, 0.12 could be 0.12% or 12%.
    """
    features = {name_key(name): name for name in choices.features}
    warnings = []
    for name, column in new.table.items():
        if name_key(name) not in features or not is_numeric(column) or column.isna().all():
            continue
        unit, usual = new.units.get(str(name)), training.units.get(features[name_key(name)])
        if unit != usual and "%" in (unit, usual):
            warnings.append(
                Message(
                    "“{column}” has percent signs in only one of the training table and the new rows. "
                    "{number:g} and {number:g}% count as the same.",
                    column=name,
                    number=float(column.dropna().iloc[0]),
                )
            )
    return warnings
