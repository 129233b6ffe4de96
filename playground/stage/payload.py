"""A scene as bytes: the length of a JSON header, the header, then the arrays that it points to."""

import json
import struct
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from core.datasets.drawing import GRID, MOST_POINTS
from playground.stage import palette
from playground.stage.marks import Precise
from playground.stage.scene import Scene
from playground.text.language import _, language

_LARGEST = 1e30  # a diverging run must stay finite in float32


def pack(scene: Scene, revision: int = 0) -> bytes:
    """Turn a scene into bytes.

    `revision` is that of the browser's last edit that the scene takes into account.
    """
    blocks: list[bytes] = []
    sent: dict[int, Any] = {}  # panels share arrays, which go once
    size = 0

    def describe(value: Any) -> Any:
        nonlocal size
        if isinstance(value, np.ndarray | Precise):
            if id(value) not in sent:
                array = _narrowed(value)
                sent[id(value)] = {"offset": size, "type": array.dtype.name, "shape": array.shape}
                blocks.append(array.tobytes() + bytes(-array.nbytes % 8))
                size += len(blocks[-1])
            return sent[id(value)]
        if is_dataclass(value):
            names = (field.name for field in fields(value) if not field.metadata.get("stays"))
            return {"kind": type(value).__name__} | {name: getattr(value, name) for name in names}
        return value.item()  # a NumPy scalar

    header = {
        "scene": scene,
        "revision": revision,
        "language": language(),
        "words": _words(),
        "pens": palette.PENS,
        "shades": palette.SHADES,
        "grid": GRID,
        "mostPoints": MOST_POINTS,
    }
    text = json.dumps(header, default=describe, allow_nan=False, ensure_ascii=False).encode()
    return b"".join([struct.pack("<I", len(text)), text, *blocks])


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
