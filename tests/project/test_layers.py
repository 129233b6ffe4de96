"""Imports run one way: pages, then views and figures, then core."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
JUDGES = {"sklearn", "statsmodels", "glum", "skglm", "tests", "benchmarks"}


def module_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


IMPORTS = {
    module_of(p): set(imports_of(p)) for top in ("core", "playground") for p in (ROOT / top).rglob("*.py")
}


def reached_from(package):
    reached = {name for name in IMPORTS if f"{name}.".startswith(f"{package}.")}
    assert reached
    while new := {name for module in reached for name in IMPORTS.get(module, ())} - reached:
        reached |= new
    return {name.partition(".")[0] for name in reached}


@pytest.mark.parametrize(
    ("package", "forbidden"),
    [
        ("core", {"streamlit", "plotly", "playground"}),
        ("playground.figures", {"streamlit"}),
        ("playground.views", {"streamlit"}),
        ("playground.storage", {"streamlit", "pickle"}),
        ("playground", JUDGES),
    ],
)
def test_import_direction(package, forbidden):
    assert reached_from(package) & forbidden == set()
