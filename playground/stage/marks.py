"""What a plot can draw.

An array with one more axis than its mark needs has a row for each frame, and moves. `at` gives the clock
position of each frame; without it there is a frame for each tick. NaN leaves a gap. A colour is a hex
code, or "ink" or "muted", which follow the theme. A `label` puts the mark in the plot's legend.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

Dash = Literal["solid", "dash", "dot"]
Shape = Literal["circle", "triangle", "square", "diamond", "wedge", "plus", "star", "cross"]


@dataclass(frozen=True, eq=False)
class Line:
    x: np.ndarray
    y: np.ndarray
    colour: str = "ink"
    width: float = 2
    dash: Dash = "solid"
    opacity: float = 1
    label: str = ""
    at: np.ndarray | None = None
    trail: bool = False  # each vertex is a frame: the line grows as the clock runs
    fill: float = 0  # opacity of the enclosed area
    arrow: bool = False
    snap: bool = False  # jump from frame to frame
    readings: Sequence[str] = ()  # shown on hover, one for each vertex
    reads_as: str = ""  # or the height under the pointer is shown, under this name


@dataclass(frozen=True, eq=False)
class Dots:
    x: np.ndarray
    y: np.ndarray
    colour: str = "ink"
    shape: Shape = "circle"
    size: float = 5
    hollow: bool = False
    opacity: float = 1
    label: str = ""
    at: np.ndarray | None = None
    snap: bool = False
    text: Sequence[str] = ()  # written beside each dot


@dataclass(frozen=True, eq=False)
class Points:
    """Rows of data, in their class's colour and shape. Test rows are hollow."""

    x: np.ndarray
    y: np.ndarray
    pen: np.ndarray
    is_test: np.ndarray
    shade: np.ndarray | None = None  # 0 to 1: colour by the target's value, as a "value" field does


@dataclass(frozen=True, eq=False)
class BoardPoints:
    """The points of the scene's board, as the user is editing them."""


@dataclass(frozen=True, eq=False)
class Precise:
    """An array that is sent in double precision."""

    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Coefficients:
    """Weights and a constant, (frames, scores, terms), which travel as the bars that show them."""

    values: np.ndarray
    scale: np.ndarray  # A weight times this is its bar.


@dataclass(frozen=True, eq=False)
class Bars:
    """Bar i stands at x = i, from `base` to `base + scale * value`. An exact zero is a ring."""

    values: np.ndarray
    names: Sequence[str]
    colour: str = "ink"
    target: np.ndarray | None = None
    base: float = 0
    scale: float = 1
    label: str = ""
    at: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Pulls:
    """An arrow from the end of each of the `bars`. Lengths are in the units of the bars' values."""

    bars: Bars
    lengths: np.ndarray
    colour: str
    side: int  # −1 or 1: to the left or the right of the bar's middle
    label: str = ""
    grip: np.ndarray | None = None  # for each bar, the longest pull that it would withstand, drawn as a band


@dataclass(frozen=True, eq=False)
class Map:
    """A quantity over the whole plot: 0 to 255 (rows upwards, columns), shaded and outlined at `levels`."""

    values: np.ndarray
    colour: str = "ink"
    opacity: float = 0.7  # of the shade at 255
    levels: Sequence[float] = ()
    label: str = ""
    at: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class InverseLink:
    """A function of the score as a look-up table, evenly spaced, and straight beyond its ends."""

    low: float
    high: float
    values: np.ndarray


@dataclass(frozen=True, eq=False)
class Powers:
    """The powers 0 to `degree` of (x − `origin`), at evenly spaced places along whatever an axis shows."""

    origin: float
    degree: int
    places: int


@dataclass(frozen=True, eq=False)
class Curve:
    """For each score, a line along one input: the inverse link of Σ weights[t] · across[terms[t, 0]]."""

    across: Powers
    terms: np.ndarray
    weights: np.ndarray | Precise | Coefficients  # (frames, scores, terms)
    inverse: InverseLink
    errors: Literal["", "strokes", "squares"] = ""  # from each training point of the board to the curve
    colour: str = "ink"
    width: float = 2
    dash: Dash = "solid"
    opacity: float = 1
    label: str = ""
    reads_as: str = ""  # the name under which hovering gives its height
    at: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Field:
    """Scores over the whole plot: score = Σ weights[t] · across[:, terms[t, 0]] · up[:, terms[t, 1]].

    rule      the class is                              the link gives
    sign      1 where the score passes `cut`            the probability of class 1
    largest   that of the largest score                 log probabilities, up to a constant
    votes     the winner of the `pairs`' votes          –
    each      none: each score's zero line is drawn     –
    value     none: the prediction is a shade           the prediction; `span` is the range of shades
    """

    across: Powers | Precise
    up: Powers | Precise
    terms: np.ndarray
    weights: np.ndarray | Precise | Coefficients  # (frames, scores, terms)
    rule: Literal["sign", "largest", "votes", "each", "value"]
    pens: Sequence[int] = ()  # the pen of each class; -1 is "the rest"
    names: Sequence[str] = ()
    inverse: InverseLink | None = None  # without one, the classes are hard
    cut: np.ndarray | None = None  # for each tick of the clock; otherwise zero
    pairs: Sequence[Sequence[int]] = ()
    span: tuple[float, float] = (0, 1)
    hatched: bool = False  # mark where no model, or several, claim a place, and where votes tie
    filled: bool = True
    colour: str = "ink"
    width: float = 2
    dash: Dash = "solid"
    opacity: float = 1
    label: str = ""
    at: np.ndarray | None = None


Mark = Line | Dots | Points | BoardPoints | Curve | Bars | Pulls | Map | Field


def upright(x: float | np.ndarray, axis_low: float, axis_high: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the x and y of a vertical line; with an x for each frame, it moves."""
    return np.stack([x, x], axis=-1), np.array([axis_low, axis_high])


def level(y: float | np.ndarray, axis_low: float, axis_high: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the x and y of a horizontal line."""
    heights, ends = upright(y, axis_low, axis_high)
    return ends, heights
