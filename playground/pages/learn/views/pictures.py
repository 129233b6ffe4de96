"""The pictures that a step can name: a view, cut down to what fits beside the text."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from core.datasets.sources import SOURCES
from core.experiment import Experiment
from playground.figures.without_fit import View
from playground.pages.compare.views import compare
from playground.pages.descent.views import laboratory, race, rate, step
from playground.pages.learn.views import by_hand, logistic_distribution, squared_sigmoid, subgradient
from playground.pages.playground.views import score, training
from playground.pages.priors.views import geometry, penalty, posterior
from playground.stage.marks import Dots, Line
from playground.stage.scene import Column, Node, Plot, Readout, Row, Scene, Table, Text, leaves
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.text.language import _


class SceneContents:
    """What a scene is made of, each kind in reading order."""

    def __init__(self, scene: Scene) -> None:
        nodes = list(leaves(scene.body))
        self.plots = [node for node in nodes if isinstance(node, Plot)]
        self.tables = [node for node in nodes if isinstance(node, Table)]
        self.readouts = [node for node in nodes if isinstance(node, Readout)]
        self.texts = [node for node in nodes if isinstance(node, Text)]

    def plot(self, index: int, height: float) -> Plot:
        return replace(self.plots[index], height=height)

    def row(self, height: float, *indices: int) -> Row:
        return Row([self.plot(index, height) for index in indices], narrowest=170)

    def stack(self, height: float, *indices: int) -> Column:
        return Column([self.plot(index, height) for index in indices])

    def text(self, *styles: str) -> list[Node]:
        return [text for text in self.texts if text.style in styles]

    @property
    def numbers(self) -> Row:
        return Row([readout for readout in self.readouts if readout.value.text != "–"], narrowest=110)


def _beside(main: Node, rest: Node) -> Row:
    return Row([main, rest], (3, 2), 210)


def _bars(p: SceneContents, height: float, index: int = -1) -> Plot:
    """A narrow heading has no room to count the zeros, which are rings anyway."""
    return replace(p.plot(index, height), aside=None)


def _fit(p: SceneContents) -> list[Node]:
    return [p.plot(0, 0.9), p.numbers]


def _weights(p: SceneContents) -> list[Node]:
    return [_beside(p.plot(0, 0.85), _bars(p, 0.85)), p.numbers]


def _training(p: SceneContents) -> list[Node]:
    return [_beside(p.plot(0, 0.9), Column([p.plot(1, 0.5), _bars(p, 0.4)])), p.numbers]


def _perceptron(p: SceneContents) -> list[Node]:
    return [_beside(p.plot(0, 0.8), p.plot(1, 0.8)), *p.text("formula", "lead")]


def _squash(p: SceneContents) -> list[Node]:
    return [p.row(0.75, 0, 1)]


def _threshold(p: SceneContents) -> list[Node]:
    return [p.row(0.66, 0, 1), Row(p.readouts[:3], narrowest=90), p.tables[0]]


def _link(p: SceneContents) -> list[Node]:
    return [_beside(p.plot(0, 0.85), p.stack(0.85 / (len(p.plots) - 1), *range(1, len(p.plots)))), p.numbers]


def _panels(p: SceneContents) -> list[int]:
    """The planes of a comparison. Each is followed by its weights."""
    return list(range(0, 2 * len(p.tables[0].rows), 2))


def _planes(p: SceneContents) -> list[Node]:
    first, *others = _panels(p)
    if len(others) == 1:
        return [p.row(0.9, first, *others)]
    return [_beside(p.plot(first, 0.9), p.stack(0.5, *others))]


def _planes_and_weights(p: SceneContents) -> list[Node]:
    height = 1.3 / len(_panels(p))
    columns = [Column([p.plot(i, height), _bars(p, 0.36, i + 1)]) for i in _panels(p)]
    return [Row(columns, narrowest=170), *p.text("lead")]


def _update(p: SceneContents) -> list[Node]:
    """Every update reads all the rows, so there is no batch to point out. A dot marks each step."""
    descent, points = p.plot(0, 0.8), p.plot(1, 0.8)
    marks = [mark for mark in descent.marks if not (isinstance(mark, Line) and mark.arrow)]
    steps = [Dots(m.x, m.y, m.colour, size=3) for m in marks if isinstance(m, Line) and m.trail]
    unringed = [mark for mark in points.marks if not isinstance(mark, Dots)]
    line = replace(points, title=_("Fitted curve"), marks=unringed)
    return [Row([replace(descent, marks=[*steps, *marks]), line], (4, 3), 220), p.tables[0]]


def _batch(p: SceneContents) -> list[Node]:
    return [p.row(0.8, 0, 1), Row(p.readouts[:2], narrowest=110)]


def _race(p: SceneContents) -> list[Node]:
    return [_beside(p.plot(0, 0.85), replace(p.plot(-1, 0.85), title="J − J*", legend=True))]


def _rates(p: SceneContents) -> list[Node]:
    return [Row([p.plot(0, 0.66), p.plot(2, 0.66)], narrowest=260), p.plot(1, 0.55)]


def _batch_costs(p: SceneContents) -> list[Node]:
    return [p.row(0.55, 0, 1), Row([p.plot(2, 0.6), replace(p.plot(3, 0.6), legend=True)], narrowest=170)]


def _batch_gains(p: SceneContents) -> list[Node]:
    return [p.row(0.42, 0, 2), p.row(0.42, 4, 5), p.row(0.42, 6, 7)]


def _penalties(p: SceneContents) -> list[Node]:
    return [p.row(0.4, 0, 2), p.row(0.4, 1, 3), p.tables[0]]


def _geometry(p: SceneContents) -> list[Node]:
    return [Row([p.plot(0, 0.72), p.plot(1, 0.72)], narrowest=260), *p.text("lead")]


def _product(p: SceneContents, posterior: Plot) -> Row:
    """The titles read as an equation, so the likelihood and the prior come first."""
    return Row([p.stack(0.45, 0, 1), posterior], (2, 3), 210)


def _mode(p: SceneContents) -> list[Node]:
    """The posterior without its mean and its draws."""
    hill = p.plot(2, 0.9)
    marks = [mark for mark in hill.marks if not isinstance(mark, Dots) or mark.shape != "circle"]
    return [_product(p, replace(hill, marks=marks))]


def _posterior(p: SceneContents) -> list[Node]:
    return [_product(p, p.plot(2, 0.9)), *p.text("lead")]


@dataclass(frozen=True)
class Picture:
    view: View
    arrange: Callable[[SceneContents], list[Node]] | None
    page: str  # that has the whole view, or the nearest to it
    options: dict[str, Any] = field(default_factory=dict)  # that open it there

    def scene(self, cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
        scene = self.view(cache, experiment, options)
        parts = SceneContents(scene)
        if self.arrange is None or len(parts.plots) == 1:  # one plot: the points, and why they have no fit
            return scene
        credit = Text(_(SOURCES[experiment.source].credit), "caption")
        return replace(scene, body=Column([*self.arrange(parts), *parts.text("warning"), credit]))


def _playground(
    view: View, arrange: Callable[[SceneContents], list[Node]] | None, name: str = "training"
) -> Picture:
    return Picture(view, arrange, "playground", {"view": name, "part": [], "other_lines": False})


def _descent(view: View, arrange: Callable[[SceneContents], list[Node]] | None, name: str) -> Picture:
    return Picture(view, arrange, "descent", {"descent_view": name, "descent_start": [], "descent_axes": []})


def _priors(view: View, arrange: Callable[[SceneContents], list[Node]], name: str) -> Picture:
    return Picture(view, arrange, "priors", {"priors_view": name, "priors_weights": []})


_COMPARED = {"own_best": False, "part": []}

PICTURES = {
    "fit": _playground(training.scene, _fit),
    "weights": _playground(training.scene, _weights),
    "training": _playground(training.scene, _training),
    "perceptron": _playground(training.scene, _perceptron),
    "perceptron_updates": _playground(training.updates_scene, _perceptron, "updates"),
    "squash": _playground(score.scene, _squash, "score"),
    "threshold": _playground(score.scene, _threshold, "score"),
    "link": _playground(score.scene, _link, "score"),
    "logistic_distribution": _playground(logistic_distribution.scene, None, "score"),
    "squared_sigmoid": _playground(squared_sigmoid.scene, None),
    "subgradient": _playground(subgradient.scene, None, "updates"),
    "planes": Picture(compare.scene, _planes, "compare", _COMPARED),
    "planes_and_weights": Picture(compare.scene, _planes_and_weights, "compare", _COMPARED),
    "by_hand": _descent(by_hand.scene, None, "race"),
    "update": _descent(step.scene, _update, "step"),
    "batch": _descent(step.scene, _batch, "step"),
    "race": _descent(race.scene, _race, "race"),
    "rates": _descent(rate.scene, _rates, "rate"),
    "batch_costs": _descent(laboratory.scene, _batch_costs, "laboratory"),
    "batch_gains": _descent(laboratory.scene, _batch_gains, "laboratory"),
    "penalties": _priors(penalty.scene, _penalties, "penalty"),
    "geometry": _priors(geometry.scene, _geometry, "geometry"),
    "mode": _priors(posterior.scene, _mode, "posterior"),
    "posterior": _priors(posterior.scene, _posterior, "posterior"),
}


def restricted(node: Node, pen: bool, warnings: bool) -> Node:
    """Without the pen, or without the run's warnings, which can give a prediction away."""
    match node:
        case Row() | Column():
            return replace(node, children=[restricted(child, pen, warnings) for child in node.children])
        case Plot(action="draw") if not pen:
            return replace(node, action="")
        case Text(style="warning") if not warnings:
            return replace(node, text="")
    return node
