"""The points with no model: while it compiles, or when the rows cannot be fitted."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from typing import Any

import numpy as np

from core.datasets.drawing import GRID, Drawing, Point
from core.experiment import Experiment
from core.experiment.prepared import PreparedData
from core.messages import InputError
from playground.figures.plane import board_of, plane
from playground.stage.marks import BoardPoints, Dots, Line, Mark
from playground.stage.scene import (
    Button,
    Column,
    Node,
    Plot,
    Readout,
    Row,
    Scene,
    Table,
    Text,
    headline,
    leaves,
)
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.text.language import _, said

View = Callable[[ResultCache, Experiment, Options], Scene]
PLANE_HEIGHT = 1.0


def points_only(cache: ResultCache, experiment: Experiment, message: str, **looks: Any) -> Scene:
    prepared = cache.prepared(experiment)
    row = Row([plane(prepared, title=_("Points"), height=PLANE_HEIGHT, **looks), Column([])])
    return Scene(Column([row]), message, board=board_of(experiment, prepared), headline=headline("", message))


def or_points(view: View) -> View:
    """Where the view refuses its input, show the points and say why.

    If drawing can mend the input, the view keeps its layout, so that the plane stays under the pen when a
    fit appears. That layout is taken from the view itself, on points that it does accept.
    """

    @wraps(view)
    def guarded(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
        try:
            return view(cache, experiment, options)
        except InputError as error:
            message, prepared = said(error.message), cache.prepared(experiment)
        for classes in (2, 3) if prepared.dataset.is_drawable else ():
            with suppress(InputError):
                fitted = view(cache, experiment.but(drawing=_acceptable_points(classes)), options)
                if any(isinstance(leaf, Plot) and _has_points(leaf) for leaf in leaves(fitted.body)):
                    board, words = board_of(experiment, prepared), headline("", message)
                    ways_back = [action for action in fitted.actions if action.is_pressed]
                    return Scene(_emptied(fitted.body, prepared), message, None, board, words, ways_back)
        return points_only(cache, experiment, message)

    return guarded


def _acceptable_points(classes: int) -> Drawing:
    """Return stand-in points that any view accepts: mixed classes, enough to cross-validate, with a positive
    target.
    """
    cells = np.random.default_rng(0).integers((0, GRID * 3 // 5), GRID, (18, 2)).tolist()
    return Drawing(tuple(Point(x, y, row % classes, 0) for row, (x, y) in enumerate(cells)), cleared=True)


def _has_points(plot: Plot) -> bool:
    return any(isinstance(mark, BoardPoints) for mark in plot.marks)


def _emptied(node: Node, prepared: PreparedData) -> Node:
    """Return the same frames in the same places, with nothing in them but the visitor's points."""
    match node:
        case Row() | Column():
            return replace(node, children=[_emptied(child, prepared) for child in node.children])
        case Plot() if _has_points(node):
            left, right, bottom, top = prepared.dataset.window
            across = replace(node.x, low=left, high=right)
            up = replace(node.y, low=bottom, high=top) if node.y.scale == "linear" else node.y
            hint = "" if len(prepared.dataset.y) else _("Click to add a point")
            marks = [*_legend(node), BoardPoints()]
            return replace(node, x=across, y=up, marks=marks, aside=None, has_handles=False, hint=hint)
        case Plot():
            across, up = (replace(axis, title="", ticks=[]) for axis in (node.x, node.y))
            return replace(node, x=across, y=up, marks=_legend(node), aside=_blank(node.aside), action="")
        case Readout():
            return replace(node, value=Text("–"))
        case Button():
            return node
        case Table():
            return replace(node, rows=[["–"] * len(node.header) for _row in node.rows], at=None)
    return Text("")


def _legend(plot: Plot) -> list[Mark]:
    """Return an invisible copy of a plot's legend.

    It takes the same room, since a legend that wraps makes its plot smaller.
    """
    nothing = np.empty(0)
    return [
        Dots(nothing, nothing, opacity=0, label=label)
        if isinstance(mark, Dots)
        else Line(nothing, nothing, width=getattr(mark, "width", 0), opacity=0, label=label)
        for mark in plot.marks
        if (label := getattr(mark, "label", ""))
    ]


def _blank(aside: Text | None) -> Text | None:
    """Return spaces that take about the room of these words, for the same reason."""
    if aside is None:
        return None
    texts = [aside.text] if isinstance(aside.text, str) else aside.text
    return Text("\u2002" * round(0.85 * max(map(len, texts))))
