"""Streamlit's grids, with columns known by position: users' names may repeat, or mean something to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from playground.exports.sheets import Columns

Rows = list[list[Any]]
ROW_HEIGHT = 29


def show_columns(columns: Columns, digits: int = 10, **looks: Any) -> None:
    frame = pd.DataFrame(
        {str(place): pd.Series(values).array for place, (_name, values) in enumerate(columns)}
    )
    config = {
        key: _config(name, frame[key], digits) for key, (name, _values) in zip(frame, columns, strict=True)
    }
    st.dataframe(
        frame, column_config=config, hide_index=True, row_height=ROW_HEIGHT, placeholder="–", **looks
    )


def _config(name: str, cells: pd.Series, digits: int) -> Any:
    if not pd.api.types.is_numeric_dtype(cells):
        return st.column_config.TextColumn(
            name, width=_width(name, [str(cell)[:40] for cell in cells.head(100)])
        )
    pattern = f"%.{digits}g" if pd.api.types.is_float_dtype(cells) else "%d"
    return number_column(name, [pattern % cell for cell in cells.head(100).tolist()], pattern)


def number_column(name: str, texts: Sequence[str], pattern: str) -> Any:
    return st.column_config.NumberColumn(name, width=_width(name, texts), format=pattern)


def _width(name: str, texts: Sequence[str]) -> int:
    """Wide enough for the texts. Left to itself, a grid cuts off digits, and keeps its old widths."""
    heading, *cells = (sum(1 if letter.isascii() else 2 for letter in text) for text in (name, *texts))
    return 26 + 7 * max(min(heading, 28), *cells, 4)


@dataclass
class _Editing:
    """An editor reports every change since it appeared, and would start afresh if given new rows."""

    key: str
    layout: str
    opened_with: Rows
    stands_for: Rows


def edit_rows(
    name: str,
    rows: Rows,
    columns: Sequence[tuple[Any, str]],
    accept: Callable[[Rows], Rows],
    **looks: Any,
) -> None:
    """Each column is a configuration and a dtype. `accept` stores the rows, and returns them as stored."""
    state = st.session_state
    editing: _Editing | None = state.get(name)
    if (
        not editing
        or editing.key not in state
        or (editing.stands_for, editing.layout) != (rows, repr(columns))
    ):
        state[f"{name}_serial"] = serial = state.get(f"{name}_serial", 0) + 1
        editing = state[name] = _Editing(f"{name}_{serial}", repr(columns), rows, rows)
    keys = [str(place) for place in range(len(columns))]

    def changed() -> None:
        changes = state[editing.key]
        records = [dict(zip(keys, row, strict=True)) for row in editing.opened_with]
        for position, cells in changes["edited_rows"].items():
            records[int(position)].update(cells)
        deleted = set(changes["deleted_rows"])
        records = [record for position, record in enumerate(records) if position not in deleted]
        editing.stands_for = accept(
            [list(map(record.get, keys)) for record in records + changes["added_rows"]]
        )

    frame = pd.DataFrame(editing.opened_with, columns=keys)
    st.data_editor(
        frame.astype({key: dtype for key, (_config, dtype) in zip(keys, columns, strict=True)}),
        column_config={key: config for key, (config, _dtype) in zip(keys, columns, strict=True)},
        num_rows="dynamic",
        hide_index=True,
        row_height=ROW_HEIGHT,
        placeholder="",
        key=editing.key,
        on_change=changed,
        **looks,
    )
