"""The user's table under L1 beside L2, and the bare plane that goes beside a table of points."""

from dataclasses import replace

import numpy as np

from core.experiment import Experiment
from playground.figures.parts import PART
from playground.figures.plane import board_of, caption, plane
from playground.pages.compare.views import compare
from playground.pages.compare.views.panels import VARY, values_option, variants_of
from playground.pages.playground.views import training
from playground.settings import Variant
from playground.stage.marks import Bars
from playground.stage.scene import Column, Node, Plot, Row, Scene, Text, leaves
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.text.advice import ADJUSTABLE, adjustable
from playground.text.language import _

MOST_NAMED = 30  # bars whose names fit under a panel


def _comparing(experiment: Experiment, options: Options) -> Options:
    """Return the options that compare L1 with L2.

    The experiment's own prior joins the two, since the coefficients and predictions are its.
    """
    priors = list(dict.fromkeys(["laplace", "gaussian", experiment.prior]))
    return {**options, VARY.name: "prior", values_option("prior").name: priors, PART.name: []}


def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    if "prior" in experiment.unused():
        return training.plain(training.scene(cache, experiment, {ADJUSTABLE: adjustable(options)}))
    compared = compare.scene(cache, experiment, _comparing(experiment, options))
    is_slice, named = cache.prepared(experiment).dataset.is_slice, _largest(compared.body)
    return replace(compared, body=_for_a_table(compared.body, is_slice, named))


def variants(cache: ResultCache, experiment: Experiment, options: Options) -> list[Variant]:
    """Return the experiments in the picture.

    The chosen prior's comes first, and the choice of prior is free.
    """
    if "prior" in experiment.unused():
        return [Variant(experiment)]
    shown = variants_of(cache, experiment, _comparing(experiment, options))
    shown.sort(key=lambda variant: variant.experiment.prior != experiment.prior)
    return [Variant(variant.experiment, set(variant.fixed) - {"prior"}) for variant in shown]


def _for_a_table(node: Node, is_slice: bool, named: list[int]) -> Node:
    """Adapt a comparison to a table.

    A table's weights have long names, and say more than its plane, which may be only a slice.
    """
    if isinstance(node, Row | Column):
        return replace(node, children=[_for_a_table(child, is_slice, named) for child in node.children])
    if isinstance(node, Plot) and _bars_in(node):
        return replace(_narrowed(node, named), height=0.52)
    if isinstance(node, Plot) and node.square and is_slice:
        return replace(node, height=0.5, aside=Text(_("a slice, with the other features at their means")))
    return node


def _bars_in(node: Node) -> list[Bars]:
    plots = (leaf for leaf in leaves(node) if isinstance(leaf, Plot))
    return [mark for plot in plots for mark in plot.marks if isinstance(mark, Bars)]


def _largest(node: Node) -> list[int]:
    """Return the features that end with the largest weights in any panel, in the table's order."""
    sizes = [np.abs(bars.values[-1]) for bars in _bars_in(node)]
    return sorted(np.argsort(-np.max(sizes, axis=0), kind="stable")[:MOST_NAMED].tolist()) if sizes else []


def _narrowed(plot: Plot, named: list[int]) -> Plot:
    ticks = plot.x.ticks or ()
    if len(ticks) <= len(named):
        return plot
    marks = [
        replace(
            bars,
            values=bars.values[:, named],
            names=[bars.names[at] for at in named],
            target=None if bars.target is None else bars.target[named],
        )
        for bars in _bars_in(plot)
    ]
    across = replace(
        plot.x,
        title=_(
            "the {shown} features with the largest weights, of {count}", shown=len(named), count=len(ticks)
        ),
        high=plot.x.high - len(ticks) + len(named),
        ticks=list(enumerate(ticks[at][1] for at in named)),
    )
    return replace(plot, x=across, marks=marks)


def points_scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    prepared = cache.prepared(experiment.but(degree=1, noise_columns=0))
    body = Column([plane(prepared, title=_("Points"), height=0.92), caption(experiment, prepared)])
    summary = _("Points on the plane: {count:,}.", count=len(prepared.dataset.y))
    return Scene(body, summary, board=board_of(experiment, prepared))
