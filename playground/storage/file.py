"""Work as one JSON file, which may hold the user's table. docs/sharing.md describes the format."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from core.data import limits
from core.data.columns import TableChoices, is_numeric
from core.data.drawing import Drawing
from core.data.upload import Upload
from core.experiment import UPLOAD
from core.messages import InputError
from playground.storage.link import Opened, from_link, to_kept
from playground.storage.record import (
    DAMAGE,
    VERSION,
    check_version,
    experiment_from,
    settings_of,
    without_table,
)
from playground.work import Work

FORMAT = "linear-playground"
_MOST_LISTS = 1_000_000  # each takes far more memory than its two brackets
_LONGEST_OPTIONS = 4000
_CELL_TYPES: dict[str, set[type]] = {"number": {int, float, type(None)}, "text": {str, type(None)}}


def to_file(work: Work, with_table: bool = False) -> bytes:
    """Raises InputError rather than write a file that is too large to be opened again."""
    experiment = work.experiment
    upload = experiment.upload if with_table else None
    left_out = "table" if experiment.source == UPLOAD and not upload else ""
    if left_out:
        experiment = without_table(experiment)
    shelf = work.all_drawings()
    parts = {
        "format": FORMAT,
        "version": VERSION,
        "settings": settings_of(experiment),
        "options": dict(work.options),
        "left_out": left_out,
        "drawing": vars(shelf.pop(experiment.sheet, Drawing())),
        "shelf": {sheet: vars(drawing) for sheet, drawing in shelf.items()},
        "table": upload and _table_record(upload),
    }
    lines = [
        f'"{name}":{json.dumps(part, separators=(",", ":"), ensure_ascii=name != "table")}'
        for name, part in parts.items()
    ]
    content = ("{\n" + ",\n".join(lines) + "\n}\n").encode()
    _check_size(content)
    return content


def from_file(content: bytes) -> Opened:
    _check_size(content)
    try:
        record = json.loads(content)
        if record["format"] != FORMAT:
            raise ValueError("another program's file")
        check_version(record["version"])
        upload = _upload_from(record["table"]) if record["table"] else None
        experiment = experiment_from(record["settings"], Drawing.checked(**record["drawing"]), upload)
        if upload:
            upload.encoded(experiment.test_share, experiment.data_seed)  # refuses choices that do not suit it
        shelf = {sheet: Drawing.checked(**drawing) for sheet, drawing in record["shelf"].items()}
        work = Work(experiment, {**record["options"]}, shelf)
        if len(json.dumps(work.options)) > _LONGEST_OPTIONS:
            raise ValueError("more options than the pages have")
        from_link(to_kept(work))  # Work that the tab could not take back would be lost at the next reload.
        return Opened(work, record["left_out"])
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError("It is damaged, or is not an experiment saved by Linear Playground.") from error


def _check_size(content: bytes) -> None:
    if (
        len(content) > limits.MAX_FILE_BYTES
        or content.count(b",") > limits.MAX_CELLS + _MOST_LISTS
        or content.count(b"[") + content.count(b"{") > _MOST_LISTS
    ):
        raise InputError(
            "An experiment's file holds at most {size} MB and {cells:,} cells.",
            size=limits.MAX_FILE_BYTES // 2**20,
            cells=limits.MAX_CELLS,
        )


def _table_record(upload: Upload) -> dict[str, Any]:
    columns = []
    for name, column in upload.table.items():
        cells = column.to_numpy(dtype=object, na_value=None).tolist()
        columns.append({"name": name, "type": "number" if is_numeric(column) else "text", "cells": cells})
    return {"name": upload.name, "choices": asdict(upload.choices), "columns": columns}


def _upload_from(record: dict[str, Any]) -> Upload:
    columns, choices = record["columns"], TableChoices(**record["choices"])
    limits.check_cells(len(columns), sum(len(column["cells"]) for column in columns))
    names = [column["name"] for column in columns]
    "".join([record["name"], *names]).encode()  # raises unless each is proper text
    if len(set(names)) < len(names):
        raise ValueError("names that repeat")
    if not {choices.target, *choices.features} <= set(names):
        raise ValueError("a choice of a column that is not there")
    table = pd.DataFrame(
        {column["name"]: _column_from(column["type"], column["cells"]) for column in columns}
    )
    return Upload.of(table, choices, record["name"])


def _column_from(kind: str, cells: list[Any]) -> Any:
    limits.check_rows(len(cells))
    types = set(map(type, cells))
    if not types <= _CELL_TYPES[kind]:
        raise ValueError("a cell of the wrong type")
    if kind == "text":
        return pd.array(cells, dtype="str")
    return np.array(cells, dtype=np.int64 if types == {int} else float)
