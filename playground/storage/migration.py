"""From format 1 to format 2."""

import hashlib
from dataclasses import astuple, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from core.datasets.dataset import window_around
from core.datasets.drawing import MOST_POINTS, Drawing, Point, from_grid, to_grid
from playground.state.table_reference import TableReference
from playground.state.workspace import Workspace
from playground.storage.record import check_version, reference_record

if TYPE_CHECKING:
    from core.data.upload import Upload


def upgraded(record: dict[str, Any], version: int) -> dict[str, Any]:
    """Return the header of a link, or the whole of a file, in the present format."""
    check_version(version)
    if version > 1:
        return record
    # Format 1 said that a table was left out, but not which one.
    awaited = reference_record(TableReference()) if record["left_out"] == "table" else None
    return {"shelf": {}, **record, "awaited": awaited, "passed": [], "new_rows": None}


def format_1_board(upload: Upload) -> str:
    """Return the name that format 1 gave to the plane of a table."""
    from core.data.upload import digest_of  # It needs pandas, which the first page should not wait for.

    # Codes with leading zeros were numbers then. One that is now a category would make another plane.
    table, choices = upload.table.copy(deep=False), upload.choices
    for name, cells in table.select_dtypes("str").items():
        is_category = name in choices.features and (name, "number") not in choices.kinds
        if (
            not is_category
            and cells.dropna().str.fullmatch("[0-9]{1,15}").all()
            and cells.str.match("0.").any()
        ):
            table[name] = cells.astype(float if cells.hasnans else "int64")
    return (
        "upload " + hashlib.sha256(ascii((digest_of(table), astuple(choices)[:4])).encode()).hexdigest()[:16]
    )


def with_first_drawing(workspace: Workspace) -> Workspace:
    """Move a drawing of format 1 from the shelf onto the table in view. That takes the table's rows.

    In format 1 the plane spanned only the rows that were not dropped, and only those rows were numbered.
    """
    experiment = workspace.experiment
    assert experiment.upload
    has_old_drawing = any(name.startswith("upload ") for name in workspace.shelf)
    if not has_old_drawing or (board := format_1_board(experiment.upload)) not in workspace.shelf:
        return workspace
    old, own = workspace.shelf[board], experiment.drawing
    base = experiment.upload.dataset(experiment.columns, experiment.test_share, experiment.data_seed)
    added = np.array(old.added, dtype=int).reshape(-1, 4)
    added[:, :2] = to_grid(from_grid(added[:, :2], window_around(base.plane)), base.window)
    if experiment.upload.label_places[0] == 0:  # Format 1 numbered the classes in sorted order.
        added[:, 2] = 1 - added[:, 2]
    erased = base.row_numbers[[row for row in old.erased if row < len(base.y)]].tolist()
    joined = replace(
        own,
        added=(*own.added, *map(Point._make, added.tolist()))[:MOST_POINTS],
        erased=tuple(sorted({*own.erased, *erased})),
        cleared=own.cleared or old.cleared,
    )
    return workspace.with_drawings({board: Drawing(), experiment.board: joined})
