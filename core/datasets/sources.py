"""The built-in data sets: one row of SOURCES each."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from core.datasets import generators
from core.datasets.dataset import Dataset, Window, held_out, measured
from core.messages import N_, Message

PEN_NAMES = ("A", "B", "C", "D", "E", "F")
TABLES = Path(__file__).parent / "tables"

SQUARE = Window(-4.0, 4.0, -4.0, 4.0)
QUADRANT = Window(0.0, 10.0, 0.0, 10.0)


@dataclass(frozen=True)
class Source:
    label: str
    task: str
    uses: tuple[str, ...]  # the settings that change its rows
    generate: Callable[[np.random.Generator, int, float, int], generators.Rows] | None = None
    window: Window = SQUARE
    table: str = ""
    columns: tuple[int, int] = (0, 1)  # the pair that a table opens on
    credit: str = ""
    names: tuple[str, ...] = ()  # of the inputs and the target, if they are not x and y
    class_names: tuple[str, ...] = PEN_NAMES


_DRAWN = ("size", "test_share", "data_seed")
_NOISY = (*_DRAWN, "noise")
_MANY = (*_NOISY, "classes")
_PENGUINS = N_("Palmer penguins: Kristen Gorman and Palmer Station LTER; Horst, Hill and Gorman (CC0).")


def _table(label: str, task: str, table: str, columns: tuple[int, int], credit: str) -> Source:
    return Source(label, task, ("columns", "test_share", "data_seed"), None, SQUARE, table, columns, credit)


def _gate(label: str, generate: Callable[..., generators.Rows]) -> Source:
    return Source(label, "classification", (), generate, Window(-0.5, 1.5, -0.5, 1.5), class_names=("0", "1"))


SOURCES = {
    "moons": Source(N_("Moons"), "classification", _NOISY, generators.moons),
    "blobs": Source(N_("Blobs"), "classification", _MANY, generators.blobs),
    "overlapping": Source(N_("Overlapping blobs"), "classification", _MANY, generators.overlapping),
    "circles": Source(N_("Circles"), "classification", _MANY, generators.circles),
    "xor": Source(N_("XOR"), "classification", _NOISY, generators.xor),
    "spiral": Source(N_("Spiral"), "classification", _MANY, generators.spiral),
    "imbalanced": Source(N_("Imbalanced classes"), "classification", _NOISY, generators.imbalanced),
    "outliers": Source(N_("Outliers"), "classification", _NOISY, generators.outliers),
    "three_points": Source(
        N_("Three textbook points"),
        "classification",
        (),
        generators.three_points,
        Window(-2.0, 6.0, -2.0, 6.0),
    ),
    "and_gate": _gate(N_("AND, four points"), generators.and_gate),
    "xor_gate": _gate(N_("XOR, four points"), generators.xor_gate),
    "hours": Source(
        N_("Hours studied"),
        "classification",
        _NOISY,
        generators.hours_studied,
        Window(0.0, 10.0, -0.15, 1.15),
        names=(Message("hours studied"), Message("exam")),
        class_names=(Message("fail"), Message("pass")),
    ),
    "blank": Source(N_("Blank sheet"), "classification", (), generators.blank),
    "penguins": _table(N_("Palmer penguins"), "classification", "penguins", (0, 1), _PENGUINS),
    "iris": _table(N_("Iris"), "classification", "iris", (2, 3), N_("Iris: R. A. Fisher; UCI (CC BY 4.0).")),
    "wine": _table(
        N_("Wine"), "classification", "wine", (0, 6), N_("Wine: M. Forina and others; UCI (CC BY 4.0).")
    ),
    "breast_cancer": _table(
        N_("Breast cancer"),
        "classification",
        "breast_cancer",
        (0, 1),
        N_("Breast cancer: Wolberg, Street and Mangasarian; UCI (CC BY 4.0)."),
    ),
    "line": Source(N_("Line"), "regression", _NOISY, generators.line, QUADRANT),
    "wave": Source(N_("Wave"), "regression", _NOISY, generators.wave, Window(-3.2, 3.2, -3.2, 3.2)),
    "line_with_outliers": Source(
        N_("Line with outliers"), "regression", _NOISY, generators.line_with_outliers, QUADRANT
    ),
    "growth": Source(
        N_("Exponential growth"), "regression", _NOISY, generators.growth, Window(0.0, 10.0, 0.0, 48.0)
    ),
    "counts": Source(N_("Counts"), "regression", _DRAWN, generators.counts, Window(0.0, 10.0, 0.0, 24.0)),
    "blank_regression": Source(N_("Blank sheet"), "regression", (), generators.blank_regression, QUADRANT),
    "penguin_sizes": _table(N_("Palmer penguins"), "regression", "penguins", (2, 3), _PENGUINS),
}
FIRST_SOURCES = {"classification": "moons", "regression": "wave"}  # what each task opens on


@dataclass(frozen=True, eq=False)
class BundledTable:
    names: tuple[Message, ...]
    values: np.ndarray
    target: Message
    class_names: tuple[Message, ...]
    classes: np.ndarray


@cache
def bundled_table(name: str) -> BundledTable:
    header, *rows = csv.reader((TABLES / f"{name}.csv").read_text(encoding="utf-8").splitlines())
    *names, target = map(Message, header)
    labels, classes = np.unique([row[-1] for row in rows], return_inverse=True)
    values = np.array([row[:-1] for row in rows], dtype=float)
    return BundledTable(tuple(names), values, target, tuple(map(Message, labels.tolist())), classes)


def from_table(source: Source, columns: tuple[int, int], test_share: float, seed: int) -> Dataset:
    """Return two columns of a bundled table: both are inputs, or for regression the second is the target."""
    table = bundled_table(source.table)
    across, up = (table.names[column] for column in columns)
    values = table.values[:, columns]
    if source.task == "regression":
        is_test = held_out(len(values), test_share, seed)
        return measured(values[:, :1], values[:, 1], is_test, (across,), up, (), (0,))
    is_test = held_out(len(values), test_share, seed, table.classes)
    return measured(values, table.classes, is_test, (across, up), table.target, table.class_names, (0, 1))


def from_generator(
    source: Source, size: int, noise: float, classes: int, test_share: float, seed: int
) -> Dataset:
    assert source.generate
    X, y = source.generate(np.random.default_rng(seed), size, noise, classes)
    share = test_share if "test_share" in source.uses else 0.0
    left, right, bottom, top = window = source.window
    centre = np.array([left + right, bottom + top]) / 2
    axes, is_regression = tuple(range(X.shape[1])), source.task == "regression"
    *names, target = source.names or (("x₁", "x₂", "y") if len(axes) == 2 else ("x", "y"))
    class_names = () if is_regression else source.class_names[: int(y.max(initial=1)) + 1]
    is_test = held_out(len(y), share, seed, None if is_regression else y)
    return Dataset(X, y, is_test, tuple(names), target, class_names, axes, window, centre[: len(axes)])
