"""A workspace as text for an address: "<version>." and then, deflated and in URL-safe base 64,

    JSON header, newline, each added point's `across` then each `up` (2 bytes), each 2·pen + is_test (1 byte)

Points that are off the grid are in the header. A browser tab keeps more than a link does, in the same form.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from core.datasets.drawing import MOST_POINTS, Drawing, Point
from core.experiment import UPLOAD
from core.messages import InputError
from playground.state.options import DAMAGE
from playground.state.workspace import Workspace
from playground.storage.compression import deflated, inflated
from playground.storage.migration import upgraded
from playground.storage.record import (
    VERSION,
    check_version,
    experiment_from,
    reference_from,
    reference_record,
    settings_of,
)

LONGEST_LINK = 7500  # with the address and the hidden controls, under the 8 KB that web servers accept
_MOST_CELLS = 20_000  # A larger table is not even tried.
SHARED_TABLE = "shared_table"  # the option with the digest of the table that may go in links


class Opened(NamedTuple):
    workspace: Workspace
    lacks_drawing: bool  # it was too large for the link


def _pack(header: dict[str, Any], drawing: Drawing) -> str:
    on_grid = [point for point in drawing.added if isinstance(point, Point)]
    across, up, pen, is_test = np.array(on_grid, dtype="<u2").reshape(-1, 4).T
    if exact := [[at, *point[:4]] for at, point in enumerate(drawing.added) if not isinstance(point, Point)]:
        header = {**header, "exact": exact}
    gaps = np.diff(drawing.erased, prepend=0).astype(int).tolist()  # small numbers deflate well
    text = json.dumps({**header, "erased": gaps, "cleared": drawing.cleared}, separators=(",", ":"))
    kinds = (2 * pen + is_test).astype(np.uint8).tobytes()
    return f"{VERSION}." + deflated(text.encode() + b"\n", across.tobytes() + up.tobytes(), kinds)


def _unpack(token: str) -> tuple[int, dict[str, Any], Drawing]:
    version, _, body = token.partition(".")
    check_version(int(version))
    text, _, points = inflated(body).partition(b"\n")
    header, count = json.loads(text), len(points) // 5
    across, up = np.frombuffer(points, "<u2", 2 * count).reshape(2, count)
    pen, is_test = divmod(np.frombuffer(points[4 * count :], np.uint8), 2)
    added = np.column_stack([across, up, pen, is_test]).tolist()
    for at, *point in header.get("exact", [])[: MOST_POINTS + 1]:
        added.insert(at, [*point, 1])
    erased = np.cumsum(header["erased"], dtype=int).tolist()
    return int(version), header, Drawing.checked(added, erased, header["cleared"])


@lru_cache(maxsize=64)
def pack_drawing(drawing: Drawing) -> str:
    return _pack({}, drawing)


@lru_cache(maxsize=64)
def unpack_drawing(token: str) -> Drawing:
    return _unpack(token)[2]


def _header(workspace: Workspace, shelf: Mapping[str, Drawing]) -> dict[str, Any]:
    return {
        "settings": settings_of(workspace.experiment),
        "options": dict(workspace.options),
        "left_out": "",
        "shelf": {board: pack_drawing(drawing) for board, drawing in shelf.items()},
    }


def holds_table(workspace: Workspace) -> bool:
    """Return whether the link holds the table, which takes its owner's choice and enough room."""
    return _with_table(workspace, {}) is not None


def leaves_out_table(workspace: Workspace) -> bool:
    """Return whether a link would show built-in data in place of the table that the work is on."""
    return workspace.lacks_table or (workspace.experiment.source == UPLOAD and not holds_table(workspace))


def _with_table(workspace: Workspace, more: dict[str, Any]) -> str | None:
    experiment, upload = workspace.experiment, workspace.experiment.upload
    if not upload or experiment.source != UPLOAD or upload.table.size > _MOST_CELLS:
        return None
    if workspace.options.get(SHARED_TABLE) != upload.digest:
        return None
    from playground.storage.table import table_record  # This needs pandas, which a table has loaded.

    header = _header(workspace, {}) | {"awaited": None, "table": table_record(upload) | {"name": ""}}
    if len(token := _pack(header, experiment.drawing)) > LONGEST_LINK:
        return None
    return _pack(header | more, experiment.drawing) if more else token


def to_link(workspace: Workspace, longest: float = LONGEST_LINK) -> tuple[str, bool]:
    """Return the link's text, and whether it had to leave out the drawing."""
    if token := _with_table(workspace, {}):
        return token, False
    stored = workspace.without_table()
    drawing = Drawing() if workspace.experiment.source == UPLOAD else stored.experiment.drawing
    awaited = stored.awaited if stored.lacks_table else None
    on_table = {board: other for board, other in stored.shelf.items() if awaited and board == awaited.board}
    header = _header(stored, on_table) | {"awaited": reference_record(awaited)}
    token = _pack(header, drawing)
    if len(token) <= longest:
        return token, False
    return _pack(header | {"left_out": "drawing", "shelf": {}}, Drawing()), True


def to_kept(workspace: Workspace) -> str:
    """Return all of the work for the browser to keep, but an uploaded table only if its link holds it too."""
    if holds_table(workspace):
        shelf = _header(workspace, workspace.shelf)["shelf"]
        return _with_table(workspace, {"shelf": shelf, "private": workspace.private}) or ""
    workspace = workspace.without_table()
    rest = {"awaited": workspace.awaited and asdict(workspace.awaited), "private": workspace.private}
    return _pack(_header(workspace, workspace.shelf) | rest, workspace.experiment.drawing)


def from_link(token: str) -> Opened:
    """Open what `to_link` or `to_kept` wrote."""
    try:
        version, header, drawing = _unpack(token)
        header = upgraded(header, version)
        upload = None
        if header.get("table"):
            from playground.storage.table import upload_from  # Other links should not wait for pandas.

            upload = upload_from(header["table"])
        workspace = Workspace(
            experiment_from(header["settings"], drawing, upload),
            dict(header["options"]),
            {board: unpack_drawing(text) for board, text in header["shelf"].items()},
            reference_from(header["awaited"]),
            dict(header.get("private", {})),
        )
        return Opened(workspace, header["left_out"] == "drawing")
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError("It is damaged or cut short. Ask for it again, and copy all of it.") from error
