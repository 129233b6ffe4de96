"""A scene: plots and text, laid out in rows and columns, on one clock. All text is shown as plain text."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from core.datasets.dataset import Window
from core.datasets.drawing import Drawing
from core.experiment.fitted import FittedExperiment
from playground.stage.marks import Mark, Points, Precise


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
    action: Literal["", "draw", "pick", "weigh"] = ""  # to weigh is to move the bars of the scene's hand
    sets: str = ""  # the option that a picked place goes into, as shares of the width and the height
    legend: bool = True
    has_handles: bool = False  # on the straight line of the scene's hand
    hint: str = ""  # lies over the plot until the visitor first does something there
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
class Button:
    """A press gives each setting or option in `sets` its value there."""

    label: str
    sets: Mapping[str, Any]
    help: str = ""
    style: Literal["plain", "primary", "chip"] = "plain"  # A chip names a run, and a press removes that.
    is_pressed: bool | None = None  # None, unless it is a switch
    is_enabled: bool = True
    colour: str = ""  # of a chip's run


@dataclass(frozen=True, eq=False)
class Row:
    """Side by side, until a child would get less than `narrowest` pixels."""

    children: Sequence[Node]
    shares: Sequence[float] = ()
    narrowest: int = 280


@dataclass(frozen=True, eq=False)
class Column:
    children: Sequence[Node]


Node = Plot | Text | Readout | Table | Button | Row | Column


def leaves(node: Node) -> Iterator[Node]:
    if isinstance(node, Row | Column):
        for child in node.children:
            yield from leaves(child)
    else:
        yield node


@dataclass(frozen=True, eq=False)
class Clock:
    """Training time, which plays once when its `key` is new; or a dial, which starts at `position`.

    Training time may set an option too: to the value of the tick at which it is paused, or else to zero.
    """

    key: str
    name: str
    labels: Sequence[str]  # one for each tick
    seconds: float = 6
    position: int | None = None
    sets: str = ""  # the setting or option that a dial changes
    values: Sequence[float] = ()  # what it sets that to, at each tick
    paused: float = 0  # what training time has set its option to
    goes_on: bool = False  # whether a paused run stays where it is under a new key, since its past has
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
    has_levels: bool  # whether a point's height is its class
    zoom_key: str  # the board for which a pan or a zoom is stored
    zoom: Sequence[float] | None = None  # the part of the plane in view, if the visitor has moved it


@dataclass(frozen=True, eq=False)
class Hand:
    """A model that the visitor can move. The browser keeps its picture in step until Python has answered.

    Every mark whose weights are the very array `coefficients` follows it, and so do the bars to be weighed.
    """

    board: str
    parameters: Precise  # (scores, columns + 1): the weights and the intercept, in the data's units
    mean: Precise  # A bar shows weight · scale, or for the intercept, intercept + weights · mean.
    scale: Precise
    basis: Precise  # (columns + 1, terms): from the parameters to the coefficients, before the cut
    cut: float  # is taken off the last coefficient, the constant
    coefficients: Precise
    chosen: int  # the bar that the words are about, counted through all the scores


@dataclass(frozen=True, eq=False)
class Slide:
    """A scene's place in a teacher's sequence."""

    title: str
    position: int
    count: int
    plots: Sequence[int]  # those that are presented, counted with any tables and rows of numbers


@dataclass(frozen=True, eq=False)
class Collecting:
    """What it takes to add a scene to the sequence: the page that it is on, unless there is a refusal."""

    page: str
    refusal: str = ""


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
    headline: Sequence[Text] = ()  # the conclusion, with any warning beside it
    actions: Sequence[Button] = ()  # beside the clock
    hand: Hand | None = None
    waiting: bool = False  # the real scene is on its way
    step: str = ""  # of the lessons, if edits belong to that and not to the visitor's own work
    slide: Slide | None = None
    collecting: Collecting | None = None
    runs: Sequence[ShownRun] = field(default=(), metadata={"stays": True})  # for exports; not sent

    def nodes(self) -> list[Node]:
        """Return all that the scene shows, in reading order."""
        return [*self.headline, *leaves(self.body), *self.actions]


def headline(lead: str | Sequence[str], warning: str = "", note: str = "") -> list[Text]:
    return [Text(lead, "lead"), Text(note), Text(warning, "warning")]
