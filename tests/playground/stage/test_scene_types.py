"""The types in `scene.d.ts` are those of what Python sends. TypeScript itself checks real payloads."""

import json
import shutil
import struct
import subprocess
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

from core.experiment import Experiment
from playground import stage
from playground.pages.playground.views import own_model
from playground.stage import marks, scene
from playground.stage.payload import pack
from playground.state.cache import ResultCache
from tests.playground.pages.test_claims import VIEWS

ROOT = Path(stage.__file__).parents[2]
TYPESCRIPT = shutil.which("tsc", path=ROOT / "node_modules" / ".bin")
EXPERIMENTS = [Experiment(size=20, degree=1, epochs=2), Experiment().but(source="line", size=20, epochs=2)]
# The browser tells nodes and marks apart by `kind`, and has no use for the kind of anything else.
UNTAGGED = {
    "Axis",
    "Clock",
    "Drawing",
    "DrawingBoard",
    "Hand",
    "InverseLink",
    "Powers",
    "Scene",
    "Slide",
    "Collecting",
}


def as_received(value):
    """Return a header as TypeScript, with arrays as the browser unpacks them, and long lists cut short."""
    if isinstance(value, dict) and ("array" in value or "constants" in value):
        return "tensor"
    if isinstance(value, dict):
        entries = {k: v for k, v in value.items() if not (k == "kind" and v in UNTAGGED)}
        return "{" + ", ".join(f"{json.dumps(k)}: {as_received(v)}" for k, v in entries.items()) + "}"
    if isinstance(value, list):
        return (
            "["
            + ", ".join(map(as_received, value if value and isinstance(value[0], dict) else value[:4]))
            + "]"
        )
    return json.dumps(value)


@pytest.mark.skipif(not TYPESCRIPT, reason="TypeScript is not installed")
def test_no_field_is_missing_extra_or_of_another_type(tmp_path):
    views = [*VIEWS.values(), own_model.scene]
    payloads = [pack(view(ResultCache(), one, {})) for one in EXPERIMENTS for view in views]
    slide, collecting = scene.Slide("Title", 0, 2, [1]), scene.Collecting("compare")
    payloads.append(pack(scene.Scene(scene.Column([]), "", slide=slide, collecting=collecting)))
    headers = [payload[4 : 4 + struct.unpack_from("<I", payload)[0]].decode() for payload in payloads]
    classes = [one for module in (marks, scene) for one in vars(module).values() if is_dataclass(one)]
    sent = {one.__name__ for one in classes if fields(one)} - {"Window", "Precise", "Coefficients"}
    assert {kind for kind in sent if not any(f'"kind":"{kind}"' in header for header in headers)} == set()

    shutil.copy(ROOT / "playground/stage/web/scene.d.ts", tmp_path)
    (tmp_path / "sent.ts").write_text(
        'import type { Payload, Tensor } from "./scene.js";\ndeclare const tensor: Tensor;\n'
        + "".join(
            f"export const p{n}: Payload = {as_received(json.loads(h)['content'])};\n"
            for n, h in enumerate(headers)
        )
    )
    checked = subprocess.run(
        [TYPESCRIPT, "--noEmit", "--strict", "sent.ts"], cwd=tmp_path, capture_output=True, text=True
    )
    assert checked.returncode == 0, checked.stdout[:2000]
