"""Runs the unit tests of the stage's JavaScript, which are in `web`."""

import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
@pytest.mark.parametrize(
    "path", sorted(Path(__file__).parent.glob("web/*.test.js")), ids=lambda path: path.name
)
def test_with_node(path):
    done = subprocess.run(["node", "--test", path], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
