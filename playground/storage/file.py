"""A workspace as one JSON file, which may hold the user's table. docs/sharing.md describes the format."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from core.data.reading import limits
from core.data.upload import Upload
from core.datasets.drawing import Drawing
from core.experiment import UPLOAD
from core.messages import InputError
from playground.state.options import DAMAGE
from playground.state.workspace import NEW_ROWS, Workspace
from playground.storage.link import from_link, to_kept
from playground.storage.migration import format_1_board, upgraded, with_first_drawing
from playground.storage.record import (
    VERSION,
    experiment_from,
    reference_from,
    reference_record,
    settings_of,
)
from playground.storage.table import cells_of, table_record, upload_from

FORMAT = "linear-playground"
_MOST_LISTS = 1_000_000  # each takes far more memory than its two brackets
_LONGEST_OPTIONS = 200_000
_SAMPLED_CELLS = 20_000


class Saved(NamedTuple):
    workspace: Workspace
    passed: frozenset[str] = frozenset()  # steps of the lessons


def to_file(workspace: Workspace, with_table: bool = False, passed: Collection[str] = ()) -> bytes:
    """Write an experiment file.

    Raise InputError rather than write one that is too large to be opened again.
    """
    workspace = workspace if with_table else workspace.without_table()
    upload = workspace.experiment.upload
    parts = {
        "format": FORMAT,
        "version": VERSION,
        "settings": settings_of(workspace.experiment),
        "options": dict(workspace.options),
        "drawing": vars(workspace.experiment.drawing),
        "shelf": {board: vars(drawing) for board, drawing in workspace.shelf.items()},
        "passed": sorted(passed),
        "awaited": reference_record(workspace.awaited),
        # Typed rows hold the table's labels, so they go only where the table goes.
        "new_rows": upload and NEW_ROWS.of(workspace.private),
        "table": upload and table_record(upload),
    }
    lines = [f'"{name}":{_as_json(part, name != "table")}' for name, part in parts.items()]
    content = ("{\n" + ",\n".join(lines) + "\n}\n").encode()
    _check_size(content)
    return content


def check_table_fits(upload: Upload) -> None:
    """Refuse a table that is too large for a file, judging by evenly spaced rows, without writing it."""
    table = upload.table
    prepared = table.iloc[:: max(table.size // _SAMPLED_CELLS, 1)]
    size = sum(len(_as_json(cells_of(column), False).encode()) for _name, column in prepared.items())
    if size * len(table) / len(prepared) > limits.MAX_FILE_BYTES:
        raise _too_large()


def from_file(content: bytes) -> Saved:
    _check_size(content)
    try:
        record = json.loads(content)
        if record["format"] != FORMAT:
            raise ValueError("another program's file")
        record = upgraded(record, record["version"])
        upload = upload_from(record["table"]) if record["table"] else None
        experiment = experiment_from(record["settings"], Drawing.checked(**record["drawing"]), upload)
        shelf = {board: Drawing.checked(**drawing) for board, drawing in record["shelf"].items()}
        private = {NEW_ROWS.name: record["new_rows"]} if record["new_rows"] else {}
        workspace = Workspace(
            experiment, {**record["options"]}, shelf, reference_from(record["awaited"]), private
        )
        if upload and experiment.source == UPLOAD and record["version"] == 1:
            shelved = {format_1_board(upload): experiment.drawing, experiment.board: Drawing()}
            workspace = with_first_drawing(workspace.with_drawings(shelved))
        if len(json.dumps(workspace.options)) > _LONGEST_OPTIONS:
            raise ValueError("more options than the pages have")
        # Work that the tab could not take back would be lost at the next reload.
        from_link(to_kept(workspace))
        return Saved(workspace, frozenset(map(str, record["passed"])))
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError("It is damaged, or is not an experiment saved by Linear Playground.") from error


def merged(own: Workspace, opened: Workspace) -> Workspace:
    """Combine an opened file with the present work.

    What the file does not replace stays: the visitor's table, and drawings on other data sets.
    """
    experiment, upload = opened.experiment, opened.experiment.upload or own.experiment.upload
    drawings = {**own.all_drawings(), **opened.shelf}
    awaited = opened.awaited if opened.awaited or upload else own.not_waiting().awaited
    if opened.lacks_table and awaited:
        drawings[awaited.board] = opened.shelf.get(awaited.board, Drawing())
    if not opened.lacks_table or experiment.drawing != Drawing():
        drawings[experiment.board] = experiment.drawing
    private = {**own.private, **opened.private}
    workspace = Workspace(
        replace(experiment, upload=upload), opened.options, {}, awaited, private
    ).with_drawings(drawings)
    if upload and awaited and awaited.is_in_use and (choices := awaited.choices_for(upload.table)):
        # The table that the file was saved without is at hand.
        at_hand = replace(upload, choices=choices)
        return replace(
            workspace.changed(source=UPLOAD, upload=at_hand, columns=awaited.columns), awaited=None
        )
    return workspace


def _as_json(value: object, ensure_ascii: bool) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=ensure_ascii)


def _check_size(content: bytes) -> None:
    if (
        len(content) > limits.MAX_FILE_BYTES
        or content.count(b",") > limits.MAX_CELLS + _MOST_LISTS
        or content.count(b"[") + content.count(b"{") > _MOST_LISTS
    ):
        raise _too_large()


def _too_large() -> InputError:
    return InputError(
        "An experiment's file holds at most {size} MB and {cells:,} cells.",
        size=limits.MAX_FILE_BYTES // 2**20,
        cells=limits.MAX_CELLS,
    )
