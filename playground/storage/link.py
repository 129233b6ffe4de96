"""Work as text for an address: "<version>." and then, deflated and in URL-safe base 64,

    JSON header, newline, each added point's `across` then each `up` (2 bytes), each 2·pen + is_test (1 byte)

A browser tab keeps more than a link does, in the same form.
"""

import base64
import json
import zlib
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from core.data.drawing import Drawing
from core.experiment import UPLOAD
from core.messages import InputError
from playground.storage.record import (
    DAMAGE,
    VERSION,
    check_version,
    experiment_from,
    settings_of,
    without_table,
)
from playground.work import Work

LONGEST_LINK = 7500  # with the address and the hidden controls, under the 8 KB that web servers accept
_MOST_UNPACKED = 2_000_000


class Opened(NamedTuple):
    work: Work
    left_out: str  # "table", "drawing" or nothing


def _pack(header: dict[str, Any], drawing: Drawing) -> str:
    across, up, pen, is_test = np.array(drawing.added, dtype="<u2").reshape(-1, 4).T
    gaps = np.diff(drawing.erased, prepend=0).astype(int).tolist()  # small numbers deflate well
    text = json.dumps({**header, "erased": gaps, "cleared": drawing.cleared}, separators=(",", ":"))
    kinds = (2 * pen + is_test).astype(np.uint8).tobytes()
    # A block each: places are incompressible, and in one block they would spoil the codes of the rest.
    deflater, parts = zlib.compressobj(), (text.encode() + b"\n", across.tobytes() + up.tobytes(), kinds)
    packed = (
        b"".join(deflater.compress(part) + deflater.flush(zlib.Z_BLOCK) for part in parts) + deflater.flush()
    )
    return f"{VERSION}.{base64.urlsafe_b64encode(packed).decode().rstrip('=')}"


def _unpack(token: str) -> tuple[dict[str, Any], Drawing]:
    version, _, body = token.partition(".")
    check_version(int(version))
    inflater = zlib.decompressobj()
    content = inflater.decompress(base64.urlsafe_b64decode(body + "=="), _MOST_UNPACKED)
    if not inflater.eof:
        raise ValueError("cut short, or too large")
    text, _, points = content.partition(b"\n")
    header, count = json.loads(text), len(points) // 5
    across, up = np.frombuffer(points, "<u2", 2 * count).reshape(2, count)
    pen, is_test = divmod(np.frombuffer(points[4 * count :], np.uint8), 2)
    added = np.column_stack([across, up, pen, is_test]).tolist()
    erased = np.cumsum(header["erased"], dtype=int).tolist()
    return header, Drawing.checked(added, erased, header["cleared"])


def _header(work: Work) -> tuple[dict[str, Any], Drawing]:
    experiment, left_out = work.experiment, ""
    if experiment.source == UPLOAD:
        experiment, left_out = without_table(experiment), "table"
    header = {"settings": settings_of(experiment), "options": dict(work.options), "left_out": left_out}
    return header, experiment.drawing


def to_link(work: Work) -> tuple[str, str]:
    """The link's text, and what it had to leave out."""
    header, drawing = _header(work)
    token = _pack(header, drawing)
    if len(token) <= LONGEST_LINK:
        return token, header["left_out"]
    return _pack(header | {"left_out": "drawing"}, Drawing()), "drawing"


@lru_cache(maxsize=64)
def _shelved(drawing: Drawing) -> str:
    return _pack({}, drawing)


def to_kept(work: Work) -> str:
    """All of the work but an uploaded table, for the browser tab to keep."""
    header, drawing = _header(work)
    drawings = work.all_drawings() if header["left_out"] else work.shelf
    shelf = {sheet: _shelved(other) for sheet, other in drawings.items()}
    # The stand-in has no use for the table's columns on the plane, so they wait with its other choices.
    plane = {"plane": work.experiment.columns} if header["left_out"] else {}
    return _pack(header | {"shelf": shelf, "private": {**work.private, **plane}}, drawing)


def from_link(token: str) -> Opened:
    """Open what `to_link` or `to_kept` wrote."""
    try:
        header, drawing = _unpack(token)
        experiment = experiment_from(header["settings"], drawing)
        shelf = {sheet: _unpack(text)[1] for sheet, text in header.get("shelf", {}).items()}
        experiment = replace(experiment, drawing=shelf.pop(experiment.sheet, drawing))
        work = Work(experiment, dict(header["options"]), shelf, dict(header.get("private", {})))
        return Opened(work, header["left_out"])
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError("It is damaged or cut short. Ask for it again, and copy all of it.") from error
