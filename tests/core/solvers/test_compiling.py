"""The compile cache, on a copy of `core` in processes of its own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import core

PROGRAM = """
import json, sys
from concurrent.futures import ThreadPoolExecutor
from numba.core import event

with event.install_recorder("numba:compile") as compilations:
    import core
    at_import = len(compilations.buffer)
    def fit(_):
        run = core.fit([0, 1, 2, 3], [0, 1, 0, 1], prior="laplace", optimizer="gd", epochs=3)
        return float(run.weights[0]), run.status
    with ThreadPoolExecutor(4) as pool:
        (weight, _), = set(pool.map(fit, range(4)))
print(json.dumps([at_import, len(compilations.buffer), weight, "pandas" in sys.modules, core.__file__]))
"""


@pytest.fixture
def install(tmp_path):
    shutil.copytree(
        Path(core.__file__).parent, tmp_path / "core", ignore=shutil.ignore_patterns("__pycache__")
    )
    return tmp_path


def fit_in_new_process(install, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | variables
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=install, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    at_import, compilations, weight, has_pandas, source = json.loads(done.stdout)
    assert not at_import and not has_pandas and Path(source).is_relative_to(install.resolve())
    return compilations, weight


def test_a_second_process_compiles_nothing_until_a_kernel_is_edited(install):
    compilations, weight = fit_in_new_process(install)
    assert compilations and fit_in_new_process(install) == (0, weight)
    # The loop's own file stays as it is, and it is a function that the loop calls that changes.
    source = install / "core" / "optimizers.py"
    source.write_text(
        source.read_text("utf-8").replace("pull = step_size", "pull = 1e9 * step_size"), "utf-8"
    )
    assert weight != 0 and fit_in_new_process(install)[1] == 0


def test_an_install_that_cannot_be_written_to_works(install):
    # A file in the way stops even the superuser, whom permissions would not.
    for package in (install / "core").rglob("__init__.py"):
        package.with_name("__pycache__").touch()
    (install / "no_home").touch()
    home = {"HOME": str(install / "home"), "XDG_CACHE_HOME": str(install / "home")}
    _, weight = fit_in_new_process(install, **home)
    assert fit_in_new_process(install, **home) == (0, weight)
    assert fit_in_new_process(install, **dict.fromkeys(home, str(install / "no_home")))[1] == weight
