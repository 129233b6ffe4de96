"""The pictures that a step can name: a view, cut down to what fits beside the text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from core.datasets.sources import SOURCES
from core.experiment import Experiment
from playground.figures.without_fit import View
from playground.pages.compare.views import compare
from playground.pages.descent.views import laboratory, race, rate, step
from playground.pages.learn.views import squared_sigmoid, subgradient
from playground.pages.playground.views import own_model, score, training
from playground.pages.priors.views import geometry, penalty, posterior
from playground.stage.marks import Dots, Line
from playground.stage.scene import Column, Node, Plot, Readout, Row, Scene, Table, Text
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.text.language import _

_NARROWEST = 140  # pixels, so that two plots stay side by side on a phone


class SceneContents:
    """What a scene is made of. Plots go by their `name`, and those of one name come in reading order."""

    def __init__(self, scene: Scene) -> None:
        nodes = scene.nodes()
        self.plots = [node for node in nodes if isinstance(node, Plot)]
        self.tables = [node for node in nodes if isinstance(node, Table)]
        self.readouts = {node.name: node for node in nodes if isinstance(node, Readout)}
        self.texts = [node for node in nodes if isinstance(node, Text)]

    def every(self, name: str, height: float) -> list[Plot]:
        return [replace(plot, height=height) for plot in self.plots if plot.name == name]

    def plot(self, name: str, height: float) -> Plot:
        return self.every(name, height)[0]

    def row(self, height: float, *names: str) -> Row:
        return _row([self.plot(name, height) for name in names])

    def text(self, *styles: str) -> list[Node]:
        return [text for text in self.texts if text.style in styles]

    def numbers(self, *names: str, narrowest: int = 110) -> Row:
        """Return the readouts of these untranslated names, or else all that have a value."""
        chosen = [self.readouts[_(name)] for name in names]
        return Row(chosen or [one for one in self.readouts.values() if one.value.text != "–"], (), narrowest)


def _row(children: Sequence[Node]) -> Row:
    return Row(children, narrowest=_NARROWEST)


def _beside(main: Node, rest: Node) -> Row:
    return Row([main, rest], (3, 2), _NARROWEST)


def _bars(p: SceneContents, height: float) -> list[Plot]:
    """Return the plots of the weights, without their counts of zeros.

    A narrow heading has no room to count the zeros, which are rings anyway.
    """
    return [replace(plot, aside=None) for plot in p.every("weights", height)]


def _fit(p: SceneContents) -> list[Node]:
    return [p.plot("plane", 0.9), p.numbers()]


def _weights(p: SceneContents) -> list[Node]:
    return [_beside(p.plot("plane", 0.85), *_bars(p, 0.85)), p.numbers()]


def _training(p: SceneContents) -> list[Node]:
    return [_beside(p.plot("plane", 0.9), Column([*p.every("loss", 0.5), *_bars(p, 0.4)])), p.numbers()]


def _perceptron(p: SceneContents) -> list[Node]:
    # With a third class there are several models, which have a loss curve and no count of mistakes.
    curves = p.every("mistakes", 0.8) or p.every("loss", 0.8)
    return [_beside(p.plot("plane", 0.8), Column(curves)), *p.text("formula", "lead")]


def _own_model(p: SceneContents) -> list[Node]:
    beside = p.every("density", 0.45) or [replace(p.plot("weights", 0.62), legend=False)]
    beside.append(p.plot("costs", 0.28))
    return [_beside(p.plot("plane", 0.9), Column(beside))]


def _squash(p: SceneContents) -> list[Node]:
    return [p.row(0.75, "plane", "squash")]


def _threshold(p: SceneContents) -> list[Node]:
    odds = p.numbers("Probability", "Odds", "Log-odds", narrowest=90)
    return [p.row(0.66, "plane", "squash"), odds, *p.tables]


def _link_function(p: SceneContents) -> list[Node]:
    logarithmic = p.every("log plane", 0.425)
    beside = Column([p.plot("link function", 0.425 if logarithmic else 0.85), *logarithmic])
    return [_beside(p.plot("plane", 0.85), beside), p.numbers()]


def _planes(p: SceneContents) -> list[Node]:
    planes = p.every("plane", 0.9)
    if len(planes) == 2:
        return [_row(planes)]
    return [_beside(planes[0], Column(p.every("plane", 0.5)[1:]))]


def _planes_and_weights(p: SceneContents) -> list[Node]:
    bars = _bars(p, 0.36)
    panels = zip(p.every("plane", 1.3 / len(bars)), bars, strict=True)
    return [_row([Column(panel) for panel in panels]), *p.text("lead")]


def _update(p: SceneContents) -> list[Node]:
    """Arrange a step of full-batch descent.

    Every update reads all the rows, so there is no batch to point out. A dot marks each step.
    """
    landscape, points = p.plot("landscape", 0.8), p.plot("plane", 0.8)
    marks = [mark for mark in landscape.marks if not (isinstance(mark, Line) and mark.arrow)]
    steps = [Dots(m.x, m.y, m.colour, size=3) for m in marks if isinstance(m, Line) and m.trail]
    unringed = [mark for mark in points.marks if not isinstance(mark, Dots)]
    line = replace(points, title=_("Fitted curve"), marks=unringed)
    return [Row([replace(landscape, marks=[*steps, *marks]), line], (4, 3), _NARROWEST), *p.tables]


def _batch(p: SceneContents) -> list[Node]:
    return [p.row(0.8, "landscape", "plane"), p.numbers("Rows in the batch", "Angle to the full gradient")]


def _race(p: SceneContents) -> list[Node]:
    distance = replace(p.plot("distance", 0.85), title="J − J*", legend=True)
    return [_beside(p.plot("landscape", 0.85), distance)]


def _rates(p: SceneContents) -> list[Node]:
    return [
        Row([p.plot("landscape", 0.66), p.plot("distance", 0.66)], narrowest=_NARROWEST),
        p.plot("rates", 0.55),
    ]


def _batch_costs(p: SceneContents) -> list[Node]:
    noise = replace(p.plot("noise", 0.6), legend=True)
    return [p.row(0.55, "time", "updates"), _row([p.plot("memory", 0.6), noise])]


def _batch_gains(p: SceneContents) -> list[Node]:
    pairs = ("time", "memory"), ("angle", "oscillation"), ("score", "epochs to goal")
    return [p.row(0.42, *pair) for pair in pairs]


def _penalties(p: SceneContents) -> list[Node]:
    return [_row(p.every("density", 0.4)), _row(p.every("penalty", 0.4)), *p.tables]


def _geometry(p: SceneContents) -> list[Node]:
    return [Row(p.every("geometry", 0.72), narrowest=_NARROWEST), *p.text("lead")]


def _product(p: SceneContents, posterior: Plot) -> Row:
    """Arrange the likelihood, the prior and the posterior.

    The titles read as an equation, so the likelihood and the prior come first.
    """
    return Row([Column([p.plot("likelihood", 0.45), p.plot("prior", 0.45)]), posterior], (2, 3), _NARROWEST)


def _mode(p: SceneContents) -> list[Node]:
    """Show the posterior without its mean and its draws."""
    hill = p.plot("posterior", 0.9)
    marks = [mark for mark in hill.marks if not isinstance(mark, Dots) or mark.shape != "circle"]
    return [_product(p, replace(hill, marks=marks))]


def _posterior(p: SceneContents) -> list[Node]:
    return [_product(p, p.plot("posterior", 0.9)), *p.text("lead")]


@dataclass(frozen=True)
class Picture:
    view: View
    arrange: Callable[[SceneContents], list[Node]] | None
    page: str  # that has the whole view, or the nearest to it
    options: dict[str, Any] = field(default_factory=dict)  # that open it there

    def scene(self, cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
        whole = self.view(cache, experiment, options)
        contents, scene = SceneContents(whole), replace(training.plain(whole), headline=())
        if self.arrange is None or len(contents.plots) == 1:  # one plot: the points, and why they have no fit
            return replace(scene, body=Column([scene.body, *whole.headline]))
        credit = Text(_(SOURCES[experiment.source].credit), "caption")
        return replace(scene, body=Column([*self.arrange(contents), *contents.text("warning"), credit]))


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
    "link": _playground(score.scene, _link_function, "score"),
    "own_model": Picture(own_model.scene, _own_model, "playground", {"view": "training", "holding": True}),
    "squared_sigmoid": _playground(squared_sigmoid.scene, None),
    "subgradient": _playground(subgradient.scene, None, "updates"),
    "planes": Picture(compare.scene, _planes, "compare", _COMPARED),
    "planes_and_weights": Picture(compare.scene, _planes_and_weights, "compare", _COMPARED),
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
    """Remove the pen, or the run's warnings, which can give a prediction away."""
    match node:
        case Row() | Column():
            return replace(node, children=[restricted(child, pen, warnings) for child in node.children])
        case Plot(action="draw") if not pen:
            return replace(node, action="", hint=node.hint if node.has_handles else "")
        case Text(style="warning") if not warnings:
            return replace(node, text="")
    return node


def apart(scene: Scene, key: str, occasion: object = "") -> Scene:
    """Give a scene keys of its own, so that it plays from its start, and its edits and undo are its own."""
    return replace(
        scene,
        clock=scene.clock and replace(scene.clock, key=f"{key} {occasion} {scene.clock.key}"),
        board=scene.board and replace(scene.board, key=key),
        step=key,
    )
