"""A scene: plots and text, laid out in rows and columns, on one clock. All text is shown as plain text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from core.datasets.dataset import Window
from core.datasets.drawing import Drawing
from core.experiment.fitted import FittedExperiment
from playground.stage.marks import Mark, Points


@dataclass(frozen=True, eq=False)
class Axis:
    title: str
    low: float  # at the left or the bottom; it may be the larger end
    high: float
    scale: Literal["linear", "log", "root"] = "linear"
    ticks: Sequence[tuple[float, str]] | None = None  # None: round numbers


@dataclass(frozen=True, eq=False)
class Text:
    """One string, or one for each frame."""

    text: str | Sequence[str]
    style: Literal["body", "lead", "caption", "warning", "heading", "formula"] = "body"
    at: np.ndarray | None = None
    sticky: bool = False  # stays in sight, wherever on the stage it stands


@dataclass(frozen=True, eq=False)
class Plot:
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    height: float = 0.5  # as a share of the room that the screen leaves for plots
    square: bool = False
    colour: str = ""  # of a dot before the title
    aside: Text | None = None  # beside the title
    action: Literal["", "draw", "pick"] = ""
    sets: str = ""  # the option that a picked place goes into, as shares of the width and the height
    legend: bool = True
    name: str = field(default="", metadata={"stays": True})  # by which a lesson picks it; not sent


@dataclass(frozen=True, eq=False)
class Readout:
    """A number to read at a glance, with its name."""

    name: str
    value: Text


@dataclass(frozen=True, eq=False)
class Table:
    """Each cell is a string, or one for each frame. The first column names the rows."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | Sequence[str]]]
    title: str = ""
    colours: Sequence[str] = ()  # of a dot before each row
    at: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Row:
    """Side by side, until a child would get less than `narrowest` pixels."""

    children: Sequence["Node"]
    shares: Sequence[float] = ()
    narrowest: int = 280


@dataclass(frozen=True, eq=False)
class Column:
    children: Sequence["Node"]


Node = Plot | Text | Readout | Table | Row | Column


def leaves(node: Node) -> Iterator[Node]:
    if isinstance(node, Row | Column):
        for child in node.children:
            yield from leaves(child)
    else:
        yield node


@dataclass(frozen=True, eq=False)
class Clock:
    """Training time, which plays once when its `key` is new; or a dial, which starts at `position`."""

    key: str
    name: str
    labels: Sequence[str]  # one for each tick
    seconds: float = 6
    position: int | None = None
    sets: str = ""  # the setting or option that a dial changes
    values: Sequence[float] = ()  # what it sets that to, at each tick
    locked: bool = False  # a teacher's link hides what the dial sets


@dataclass(frozen=True, eq=False)
class DrawingBoard:
    """What the user draws on: the rows underneath, and the drawing as Python has it."""

    key: str
    window: Window
    base: Points
    rows: np.ndarray  # the row number of each of those points
    drawing: Drawing
    class_names: Sequence[str]  # one for each pen; empty for regression
    classes: int  # how many of them are in use
    fitted_points: int


class ShownRun(NamedTuple):
    """A run in the picture. A view that draws it from a sweep fits it only when that is asked for."""

    name: str
    fitted: Callable[[], FittedExperiment]


def shown(name: str, fitted: FittedExperiment) -> ShownRun:
    return ShownRun(name, lambda: fitted)


@dataclass(frozen=True, eq=False)
class Scene:
    body: Node
    summary: str  # for those who cannot see it
    clock: Clock | None = None
    board: DrawingBoard | None = None
    waiting: bool = False  # the real scene is on its way
    step: str = ""  # of the lessons, if edits belong to that and not to the visitor's own work
    runs: Sequence[ShownRun] = field(default=(), metadata={"stays": True})  # for exports; not sent
