"""A scene as bytes: the length of a JSON header, the header, then the arrays that the browser lacks.

An array is named by a digest of its content, so that equal ones go once, and unchanged ones not again.
"""

import hashlib
import json
import struct
from dataclasses import fields
from functools import cache
from typing import Any

import numpy as np

from core.datasets.drawing import GRID, MOST_POINTS
from playground.stage import palette
from playground.stage.marks import Coefficients, Precise
from playground.stage.scene import Scene
from playground.text.language import _, language

_LARGEST = 1e30  # a diverging run must stay finite in float32


def pack(scene: Scene, revision: int = 0, held: set[str] | None = None) -> bytes:
    """Turn a scene into bytes.

    `revision` is that of the browser's last edit that the scene takes into account. The arrays that the
    browser has `held` since the last scene are left out, and that set becomes this scene's.
    """
    arrays: dict[str, np.ndarray] = {}
    described: dict[int, tuple[Any, Any]] = {}  # Holding each value keeps its id from being reused.

    def describe(value: Any) -> Any:
        if isinstance(value, np.ndarray | Precise):
            if id(value) not in described:
                array = _narrowed(value)
                arrays[name := name_of(array)] = array
                # What is one array here is one in the browser, which may change it.
                described[id(value)] = value, {"array": name, "slot": len(described)}
            return described[id(value)][1]
        if isinstance(value, Coefficients):
            standardised = value.values[..., :-1] * value.scale
            weights = list(standardised.swapaxes(0, 1))
            return {"weights": weights, "scale": Precise(value.scale), "constants": value.values[..., -1]}
        if isinstance(value, np.generic):
            return value.item()
        kind: Any = type(value)
        return {"kind": kind.__name__} | {name: getattr(value, name) for name in _sent(kind)}

    content = {
        "scene": scene,
        "revision": revision,
        "language": language(),
        "words": _words(),
        "pens": palette.pens_for(scene.board.classes if scene.board else 0),
        "shades": palette.SHADES,
        "grid": GRID,
        "mostPoints": MOST_POINTS,
    }
    text = json.dumps(content, default=describe, allow_nan=False, ensure_ascii=False, separators=(",", ":"))
    new = {name: array for name, array in arrays.items() if name not in (held or ())}
    if held is not None:
        held.clear()
        held.update(arrays)
    listed = json.dumps([(name, array.dtype.name, array.shape) for name, array in new.items()])
    header = f'{{"arrays":{listed},"content":{text}}}'.encode()
    return b"".join([struct.pack("<I", len(header)), header, *map(_compressible, new.values())])


def name_of(array: np.ndarray) -> str:
    return hashlib.sha1(array.tobytes() + str((array.itemsize, array.shape)).encode()).hexdigest()[:10]


@cache
def _sent(kind: Any) -> list[str]:
    return [field.name for field in fields(kind) if not field.metadata.get("stays")]


def _compressible(array: np.ndarray) -> bytes:
    """Rearrange an array's bytes, with nothing lost, so that the connection's compression finds long runs.

    Each row gives way to its XOR with the row before. All first bytes then come first, and so on.
    """
    rows = np.atleast_1d(array).view(f"<u{array.itemsize}")
    changes = np.concatenate([rows[:1], rows[1:] ^ rows[:-1]])
    return changes.ravel().view(np.uint8).reshape(-1, array.itemsize).T.tobytes()


def _narrowed(value: np.ndarray | Precise) -> np.ndarray:
    if isinstance(value, Precise):
        return value.values.astype("<f8")
    if value.dtype == np.uint8:
        return value
    return np.clip(value.astype(float, copy=False), -_LARGEST, _LARGEST).astype("<f4")


def _words() -> dict[str, str]:
    return {
        "play": _("Play"),
        "pause": _("Pause"),
        "back": _("Step back"),
        "forward": _("Step forward"),
        "speed": _("Speed"),
        "picture": _("Save the view as PNG"),
        "present": _("Present"),
        "enlarge": _("Enlarge: {name}"),
        "choose": _("Choose plots"),
        "numbers": _("Numbers"),
        "table": _("Table"),
        "collect": _("Add to the sequence"),
        "sceneTitle": _("Title of the scene"),
        "add": _("Add"),
        "collected": _("Added. The sequence is under Teach."),
        "previousScene": _("Previous scene"),
        "nextScene": _("Next scene"),
        "close": _("Close"),
        "tools": _("Drawing tools"),
        "point": _("Point"),
        "pointHelp": _("Click to add a point. Drag a point to move it."),
        "spray": _("Spray"),
        "sprayHelp": _("Hold and move to spray points."),
        "erase": _("Erase"),
        "eraseHelp": _("Click or drag over points to erase them."),
        "move": _("Move"),
        "moveHelp": _("Drag to pan the plane, and pinch or scroll to zoom it."),
        "zoomIn": _("Zoom in"),
        "zoomOut": _("Zoom out"),
        "fit": _("Fit"),
        "fitHelp": _("Fit the plane to the points."),
        "test": _("Test pen"),
        "testHelp": _("New points are kept out of training, and only test the model."),
        "undo": _("Undo"),
        "redo": _("Redo"),
        "clear": _("Clear"),
        "clearHelp": _("Remove every point."),
        "reset": _("Reset"),
        "resetHelp": _("Go back to the data set as it came."),
        "class": _("Class {name}"),
        "newClass": _("Add class {name}"),
        "training": _("training"),
        "testing": _("test"),
        "drawHelp": _(
            "Arrow keys move the cursor and Enter draws there. Keys 1 to 6 choose the class. "
            "M picks up the nearest point, and puts it down. Plus and minus zoom."
        ),
        "weighHelp": _("Left and right choose a weight, up and down change it, and 0 sets it to zero."),
        "handle": _("Handle {number} of your line. Drag it, or use the arrow keys."),
        "value": _("Value of {name}"),
        "remove": _("Remove {name}"),
        "pickHelp": _("Arrow keys move the cursor and Enter chooses that place."),
        "full": _("A drawing holds at most {most:,} points.", most=MOST_POINTS),
        "preview": _("{label} (preview)"),
        "stack": _("{count} points lie here"),
        "zero": _("exactly 0"),
        "optimum": _("optimum"),
        "ambiguous": _("claimed by no model, or by several"),
        "tied": _("the votes tie"),
        "votes": _("votes"),
    }
