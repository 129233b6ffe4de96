"""A user's table as plain values, for files and for the links that their owners put it in."""

from dataclasses import asdict, replace
from typing import Any, cast

import numpy as np
import pandas as pd

from core.data.columns import TableChoices, is_numeric
from core.data.reading import limits
from core.data.upload import Upload
from playground.storage.record import corrections_from

_CELL_TYPES: dict[str, set[type]] = {"number": {int, float, type(None)}, "text": {str, type(None)}}


def cells_of(column: pd.Series) -> list[Any]:
    return cast(list[Any], column.to_numpy(dtype=object, na_value=None).tolist())


def table_record(upload: Upload) -> dict[str, Any]:
    return {
        "name": upload.name,
        "corrections": upload.corrections,
        "choices": asdict(upload.choices),
        "columns": [
            {"name": name, "type": "number" if is_numeric(column) else "text", "cells": cells_of(column)}
            for name, column in upload.table.items()
        ],
    }


def upload_from(record: dict[str, Any]) -> Upload:
    columns, choices = record["columns"], TableChoices(**record["choices"])
    limits.check_cells(len(columns), sum(len(column["cells"]) for column in columns))
    names = [column["name"] for column in columns]
    "".join([record["name"], *names]).encode()  # raises unless each is proper text
    if len(set(names)) < len(names):
        raise ValueError("names that repeat")
    if not {choices.target, *choices.features, *dict(choices.kinds), *dict(choices.references)} <= set(names):
        raise ValueError("a choice of a column that is not there")
    "".join([choices.positive or "", *dict(choices.references).values()])  # raises unless each is text
    table = pd.DataFrame(
        {column["name"]: _column_from(column["type"], column["cells"]) for column in columns}
    )
    corrections = corrections_from(record.get("corrections", {}))
    return replace(Upload.of(table, choices, record["name"]), corrections=corrections)


def _column_from(kind: str, cells: list[Any]) -> Any:
    limits.check_rows(len(cells))
    types = set(map(type, cells))
    if not types <= _CELL_TYPES[kind]:
        raise ValueError("a cell of the wrong type")
    if kind == "text":
        return pd.array(cells, dtype="str")
    return np.array(cells, dtype=np.int64 if types == {int} else float)
