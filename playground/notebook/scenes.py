"""Runs from a notebook, in the app's own views."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core.experiment.adopting import adopted
from core.experiment.fitted import FittedExperiment
from core.experiment.recipe import Recipe
from core.messages import InputError
from core.results.run import Run
from playground.figures.plane import points_of
from playground.pages.compare.views import compare
from playground.pages.compare.views.panels import Panel
from playground.pages.compare.views.verdict import verdict
from playground.pages.playground.figures.other_runs import telling_apart, traits_of
from playground.pages.playground.views import training
from playground.pages.playground.views.memory import Memory
from playground.stage.marks import BoardPoints
from playground.stage.palette import SERIES, prior_colour
from playground.stage.scene import Column, Node, Plot, Row, Scene
from playground.text.language import _


def fitted_of(result: Any) -> FittedExperiment:
    """Take a run, a fitted estimator or a board."""
    if isinstance(own := getattr(result, "fitted", None), FittedExperiment):
        return own
    run = getattr(result, "run_", result)
    # A path's run has a frame for each strength, which is no training to play.
    if not isinstance(run, Run) or np.ndim(run.history.l1) > len(run.phases):
        raise InputError(
            "This takes a run of core.fit, a fitted estimator or a Board that has a fit, and was given: "
            "{kind}. "
            "For a path or a cross-validation, use figure().",
            kind=type(result).__name__,
        )
    return adopted(run)


def scene_of(fits: Sequence[FittedExperiment], titles: Sequence[str] = ()) -> Scene:
    if not 1 <= len(fits) <= len(SERIES) or len(titles) not in (0, len(fits)):
        raise InputError("Give one to {most} runs, with a title for each or for none.", most=len(SERIES))
    if len({fitted.model.task for fitted in fits}) > 1:
        raise InputError("Runs side by side must all be classifiers, or all be regressions.")
    if len(fits) > 1:
        return _compared(list(fits), titles or _titles(fits))
    (fitted,) = fits
    earlier = tuple((epoch, fitted.experiment) for epoch, _own in fitted.settings.before or ())
    return training.plain(training.scene_of(Memory(Recipe(fitted.experiment, earlier), fitted, {}, [], [])))


def _titles(fits: Sequence[FittedExperiment]) -> list[str]:
    names = telling_apart([traits_of(fitted) for fitted in fits])
    if all(names) and len(set(names)) == len(names):
        return names
    return [_("Run {number}", number=place + 1) for place in range(len(fits))]


def _compared(fits: list[FittedExperiment], titles: Sequence[str]) -> Scene:
    def differ(*names: str) -> bool:
        return len({tuple(getattr(fitted.run.settings, name) for name in names) for fitted in fits}) > 1

    priors = [fitted.settings.prior for fitted in fits]
    colours = map(prior_colour, priors) if len(set(priors)) == len(fits) else SERIES
    panels = [
        Panel(str(title), colour, one.experiment)
        for title, colour, one in zip(titles, colours, fits, strict=False)
    ]
    vary = "model" if differ("model", "multiclass") else "prior" if differ("prior", "strength") else "method"
    if all(_has_same_rows(fits[0], fitted) for fitted in fits):
        return compare.scene_of(panels, fits, vary, verdict(vary, panels, fits), {})
    doubt = _("These runs were fitted on different rows, so their figures cannot be compared.")
    scene, own_rows = compare.scene_of(panels, fits, vary, doubt, {}), iter(fits)

    def with_own_points(node: Node) -> Node:
        if isinstance(node, Row | Column):
            return replace(node, children=list(map(with_own_points, node.children)))
        if not (isinstance(node, Plot) and node.name == "plane"):
            return node
        points = points_of(next(own_rows).prepared.dataset)
        return replace(node, marks=[points if isinstance(mark, BoardPoints) else mark for mark in node.marks])

    return replace(scene, body=with_own_points(scene.body))


def _has_same_rows(one: FittedExperiment, other: FittedExperiment) -> bool:
    ours, theirs = one.prepared.dataset, other.prepared.dataset
    if (ours.X.shape, ours.class_names) != (theirs.X.shape, theirs.class_names):
        return False
    # A run's rows come back from its design, and so only to rounding.
    size = np.abs(ours.X).max(axis=0)
    return bool((np.abs(ours.X - theirs.X) <= 1e-9 * size).all() and np.allclose(ours.y, theirs.y, atol=0))
