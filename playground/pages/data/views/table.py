"""The user's table with no prior, L1 and L2, and the bare plane that goes beside a table of points."""

from dataclasses import replace

import numpy as np

from core.experiment import Experiment
from core.experiment.fitted import FittedExperiment
from core.fitting.validation import FOLDS
from core.messages import InputError
from core.models import MODELS
from playground.figures.parts import PART
from playground.figures.picture_first import as_rough, picture_first
from playground.figures.plane import board_of, caption, plane
from playground.figures.weights import with_largest_bars
from playground.figures.without_fit import or_points
from playground.pages.compare.views import compare
from playground.pages.compare.views.panels import OWN_BEST, VARY, panels_of, values_option, variants_of
from playground.pages.compare.views.verdict import verdict
from playground.pages.playground.views import training
from playground.settings import Variant
from playground.stage.marks import Field
from playground.stage.scene import Column, Node, Plot, Row, Scene, Text
from playground.state.cache import ResultCache
from playground.state.options import Options, one_of
from playground.state.patience import check, is_hurried
from playground.state.threshold import at_chosen_threshold
from playground.text.advice import ADJUSTABLE, adjustable
from playground.text.language import _, said, sentences
from playground.text.wording import number

BALANCED = one_of("balanced", (False, True))
MOST_NAMED = 30  # bars whose names fit under a panel
_AT_A_GLANCE = 100_000  # cells, up to which cross-validating one smooth model takes about a second
_CORNER_COST = 30  # of a loss with a corner, against a smooth one
_FEWEST_ROWS = 300  # of a first picture


def weighted(experiment: Experiment, options: Options) -> Experiment:
    return replace(experiment, is_balanced=BALANCED.of(options) and experiment.task == "classification")


def _comparing(experiment: Experiment, options: Options) -> Options:
    """Return the options that compare no prior, L1 and L2.

    The experiment's own prior joins them, since the coefficients and predictions are its.
    """
    priors = list(dict.fromkeys(["flat", "laplace", "gaussian", experiment.prior]))
    return {**options, VARY.name: "prior", values_option("prior").name: priors, PART.name: []}


def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    experiment = weighted(experiment, options)
    if "prior" in experiment.unused():
        return training.plain(training.scene(cache, experiment, {ADJUSTABLE: adjustable(options)}))
    options, prepared = _comparing(experiment, options), cache.prepared(experiment)
    # The choice among the three usual priors changes no panel.
    refined = "refined", experiment.but(prior="flat"), experiment.prior == "elastic_net", OWN_BEST.of(options)
    if _work(cache, experiment) > _AT_A_GLANCE and is_hurried() and not cache.has(refined):
        shown = _first_picture(cache, experiment, options)
    else:
        shown = _compared(cache, experiment, options)
        cache.remember(refined, lambda: True)
    body = with_largest_bars(shown.body, MOST_NAMED, len(prepared.features.names))
    return replace(shown, body=_for_a_table(body, prepared.dataset.is_slice, _cut_of(shown)))


def _work(cache: ResultCache, experiment: Experiment) -> int:
    prepared = cache.prepared(experiment)
    cells = prepared.train.X.size * prepared.free_scores**2
    return cells if MODELS[experiment.model].smooth else _CORNER_COST * cells


@or_points
@picture_first
def _compared(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    obstacle = ""
    try:
        panels = panels_of(cache, experiment, options)
    except InputError as error:
        panels = panels_of(cache, experiment, {**options, OWN_BEST.name: False})
        obstacle = sentences(
            _("The strength is the sidebar's, without cross-validation."), said(error.message)
        )
    fits = [at_chosen_threshold(cache.fitted(panel.experiment), options) for panel in panels]
    shown = compare.scene_of(panels, fits, "prior", verdict("prior", panels, fits), options)
    lead, _note, warning = shown.headline
    moved = fits[0].threshold and _(
        "The boundaries and accuracies are at a threshold of {value}.",
        value=number(fits[0].threshold or 0, 6),
    )
    return replace(shown, headline=[lead, Text(sentences(obstacle, moved or "")), warning])


@or_points
def _first_picture(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    """Take a few steps of descent on some of the rows, which is quick whatever the shape of the table."""
    prepared = cache.prepared(experiment)
    some = prepared.thinned(max(_AT_A_GLANCE // prepared.train.X.shape[1], _FEWEST_ROWS))
    panels = panels_of(cache, experiment, {**options, OWN_BEST.name: False})
    rough = {"optimizer": "adam", "batch_size": 32, "epochs": 5, "learning_rate": None, "schedule": None}
    fits = [FittedExperiment(one.experiment.but(**rough), some, check).undiagnosed() for one in panels]
    shown = compare.scene_of(panels, fits, "prior", "", options)
    assert isinstance(shown.body, Column)
    return as_rough(replace(shown, body=Column(shown.body.children[:1])), some)


def variants(cache: ResultCache, experiment: Experiment, options: Options) -> list[Variant]:
    """Return the experiments in the picture.

    The chosen prior's comes first, and the choice of prior is free.
    """
    if "prior" in experiment.unused():
        return [Variant(experiment)]
    if OWN_BEST.of(options) and not _can_validate(cache, experiment):
        options = {**options, OWN_BEST.name: False}
    shown = variants_of(cache, experiment, _comparing(experiment, options))
    shown.sort(key=lambda variant: variant.experiment.prior != experiment.prior)
    return [Variant(variant.experiment, set(variant.fixed) - {"prior"}) for variant in shown]


def _can_validate(cache: ResultCache, experiment: Experiment) -> bool:
    prepared = cache.prepared(experiment)
    sizes = [len(prepared.train.y)] if prepared.dataset.is_regression else np.bincount(prepared.train.y)
    return all(size == 0 or size >= FOLDS for size in sizes)


def _cut_of(shown: Scene) -> np.ndarray | None:
    """Return how far the threshold moves the boundary from where the model's own score would put it."""
    fitted = shown.runs[0].fitted() if shown.runs else None
    return np.array(fitted.cut - fitted.model.cut) if fitted and fitted.threshold else None


def _for_a_table(node: Node, is_slice: bool, cut: np.ndarray | None) -> Node:
    """Adapt a comparison to a table.

    A table's weights have long names, and say more than its plane, which may be only a slice.
    """
    if isinstance(node, Row | Column):
        return replace(node, children=[_for_a_table(child, is_slice, cut) for child in node.children])
    if not isinstance(node, Plot):
        return node
    if node.name == "weights":
        return replace(node, height=0.52)
    node = replace(node, marks=[replace(m, cut=cut) if isinstance(m, Field) else m for m in node.marks])
    if node.square and is_slice:
        return replace(node, height=0.5, aside=Text(_("a slice")))
    return node


def points_scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    prepared = cache.prepared(experiment.but(degree=1, noise_columns=0))
    body = Column([plane(prepared, title=_("Points"), height=0.92), caption(experiment, prepared)])
    summary = _("Points on the plane: {count:,}.", count=len(prepared.dataset.y))
    return Scene(body, summary, board=board_of(experiment, prepared))
