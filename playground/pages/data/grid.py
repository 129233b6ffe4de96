"""Streamlit's grids, with columns known by position: users' names may repeat, or mean something to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from core.data.reading.numerals import as_written
from core.data.typed import Cell, Rows, laid_out, without_final_newline
from playground.sharing.exports.tables import Columns
from playground.text.wording import plain, rounded

ROW_HEIGHT = 29
LABELS_NAMED = 20


def show_columns(columns: Columns, digits: int | None = None, **looks: Any) -> None:
    frame = pd.DataFrame(
        {str(place): pd.Series(values).array for place, (_name, values) in enumerate(columns)}
    )
    for key in frame.select_dtypes(float) if digits else ():
        frame[key] = frame[key].map(rounded, digits=digits)
    config = {key: _config(name, frame[key]) for key, (name, _values) in zip(frame, columns, strict=True)}
    st.dataframe(
        frame, column_config=config, hide_index=True, row_height=ROW_HEIGHT, placeholder="–", **looks
    )


def _config(name: str, cells: pd.Series) -> Any:
    if not pd.api.types.is_numeric_dtype(cells):
        return st.column_config.TextColumn(
            name, width=_width(name, [str(cell)[:40] for cell in cells.head(100)])
        )
    pattern = "%.10g" if pd.api.types.is_float_dtype(cells) else "%d"
    texts = [pattern % cell for cell in cells.head(100).tolist()]
    return st.column_config.NumberColumn(name, width=_width(name, texts), format=pattern)


def _width(name: str, texts: Sequence[str]) -> int:
    """Return a column width that fits the texts.

    Left to itself, a grid cuts off digits, and keeps its old widths.
    """
    heading, *cells = (sum(1 if letter.isascii() else 2 for letter in text) for text in (name, *texts))
    return 26 + 7 * max(min(heading, 28), *cells, 4)


@dataclass(frozen=True)
class TypedColumn:
    """A column of an editor. It takes text, since Streamlit's own parser would read 62,5 as 625."""

    name: str
    unit: str = ""
    labels: tuple[str, ...] = ()  # none for numbers

    def config(self, texts: Sequence[str]) -> Any:
        heading = f"{self.name} ({self.unit})" if self.unit else self.name
        labels = [label[:40] for label in self.labels[:LABELS_NAMED]]
        more = ["…"] if len(self.labels) > LABELS_NAMED else []
        return st.column_config.TextColumn(
            heading,
            width=_width(heading, [*labels, *(text[:40] for text in texts)]),
            help=plain(" / ".join(labels + more)) if labels else None,
            alignment="left" if labels else "right",
        )


@dataclass
class _Editing:
    """An editor reports every change since it appeared, and would start afresh if given new rows."""

    layout: object
    opened_with: Rows
    stands_for: Rows
    key: str = ""  # none until it is shown
    latest: Rows | None = None  # what it held after the last change


def edit_rows(
    name: str,
    rows: Rows,
    columns: Sequence[TypedColumn],
    decimal: str | None,
    accept: Callable[[Rows], Rows],
    **looks: Any,
) -> None:
    """Show an editor. `accept` stores the rows, in which typed cells are text, and returns them as stored."""
    state, layout = st.session_state, (tuple(columns), decimal)
    if not (
        (editing := state.get(name))
        and (not editing.key or editing.key in state)
        and (editing.stands_for, editing.layout) == (rows, layout)
    ):
        editing = state[name] = _Editing(layout, rows, rows)
    if not editing.key:
        state[f"{name}_serial"] = serial = state.get(f"{name}_serial", 0) + 1
        editing.key = f"{name}_{serial}"
    keys = [str(place) for place in range(len(columns))]
    # A block can be pasted only where there is a cell to select.
    opened_with: Rows = editing.opened_with or [[None] * len(keys)]

    def changed() -> None:
        changes = state[editing.key]
        records = [dict(zip(keys, row, strict=True)) for row in opened_with]
        for position, cells in changes["edited_rows"].items():
            records[int(position)].update(cells)
        deleted = set(changes["deleted_rows"])
        records = [record for position, record in enumerate(records) if position not in deleted]
        typed = [list(map(record.get, keys)) for record in records + changes["added_rows"]]
        pasted = without_final_newline(editing.latest or opened_with, typed)
        meant = laid_out(pasted, [column.name for column in columns])
        editing.latest, editing.stands_for = typed, accept(meant)
        if meant != typed or not meant:
            state[name] = _Editing(layout, meant, editing.stands_for)

    texts = [[_shown(cell, decimal) for cell in row] for row in opened_with]
    st.data_editor(
        pd.DataFrame(texts, columns=keys, dtype="str"),
        column_config={
            key: column.config([row[j] for row in texts[:100]])
            for j, (key, column) in enumerate(zip(keys, columns, strict=True))
        },
        num_rows="dynamic",
        hide_index=True,
        row_height=ROW_HEIGHT,
        placeholder="",
        key=editing.key,
        on_change=changed,
        **looks,
    )


def _shown(cell: Cell, decimal: str | None) -> str:
    return cell or "" if cell is None or isinstance(cell, str) else as_written(cell, decimal or ".")
