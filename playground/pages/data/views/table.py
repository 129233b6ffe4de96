"""The user's table under L1 beside L2, and the bare plane that goes beside a table of points."""

from dataclasses import replace

from core.experiment import Experiment
from playground.figures.parts import PART
from playground.figures.plane import board_of, caption, plane
from playground.figures.weights import with_largest_bars
from playground.pages.compare.views import compare
from playground.pages.compare.views.panels import VARY, values_option, variants_of
from playground.pages.playground.views import training
from playground.settings import Variant
from playground.stage.scene import Column, Node, Plot, Row, Scene, Text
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
    body = with_largest_bars(compared.body, MOST_NAMED, len(cache.prepared(experiment).features.names))
    return replace(compared, body=_for_a_table(body, cache.prepared(experiment).dataset.is_slice))


def variants(cache: ResultCache, experiment: Experiment, options: Options) -> list[Variant]:
    """Return the experiments in the picture.

    The chosen prior's comes first, and the choice of prior is free.
    """
    if "prior" in experiment.unused():
        return [Variant(experiment)]
    shown = variants_of(cache, experiment, _comparing(experiment, options))
    shown.sort(key=lambda variant: variant.experiment.prior != experiment.prior)
    return [Variant(variant.experiment, set(variant.fixed) - {"prior"}) for variant in shown]


def _for_a_table(node: Node, is_slice: bool) -> Node:
    """Adapt a comparison to a table.

    A table's weights have long names, and say more than its plane, which may be only a slice.
    """
    if isinstance(node, Row | Column):
        return replace(node, children=[_for_a_table(child, is_slice) for child in node.children])
    if isinstance(node, Plot) and node.name == "weights":
        return replace(node, height=0.52)
    if isinstance(node, Plot) and node.square and is_slice:
        return replace(node, height=0.5, aside=Text(_("a slice, with the other features at their means")))
    return node


def points_scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    prepared = cache.prepared(experiment.but(degree=1, noise_columns=0))
    body = Column([plane(prepared, title=_("Points"), height=0.92), caption(experiment, prepared)])
    summary = _("Points on the plane: {count:,}.", count=len(prepared.dataset.y))
    return Scene(body, summary, board=board_of(experiment, prepared))
