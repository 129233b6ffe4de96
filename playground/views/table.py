"""The user's table under L1 beside L2, and the bare plane that goes beside a table of points."""

from dataclasses import replace

from core.experiment import Experiment
from playground.figures.plane import caption, plane, sheet_of
from playground.lab import Lab
from playground.language import _
from playground.options import Options
from playground.stage.marks import Bars
from playground.stage.scene import Column, Node, Plot, Row, Scene
from playground.views import compare, training
from playground.views.panels import OWN_BEST, VARY, panels_of, values_option


def _comparing(experiment: Experiment, options: Options) -> Options:
    """The experiment's own prior joins the two, since the coefficients and predictions are its."""
    priors = list(dict.fromkeys(["laplace", "gaussian", experiment.prior]))
    return {VARY.name: "prior", values_option("prior").name: priors, OWN_BEST.name: OWN_BEST.of(options)}


def scene(lab: Lab, experiment: Experiment, options: Options) -> Scene:
    if "prior" in experiment.unused():
        return training.scene(lab, experiment, {})
    compared = compare.scene(lab, experiment, _comparing(experiment, options))
    return replace(compared, body=_with_room_for_names(compared.body))


def as_shown(lab: Lab, experiment: Experiment, options: Options) -> Experiment:
    """The experiment as its panel has it, which may be at the strength that cross-validation chose."""
    if "prior" in experiment.unused():
        return experiment
    panels = panels_of(lab, experiment, _comparing(experiment, options))
    return next(panel.experiment for panel in panels if panel.experiment.prior == experiment.prior)


def _with_room_for_names(node: Node) -> Node:
    """A table's weights have long names, and say more than a slice can."""
    if isinstance(node, Row | Column):
        return replace(node, children=[_with_room_for_names(child) for child in node.children])
    if isinstance(node, Plot) and any(isinstance(mark, Bars) for mark in node.marks):
        return replace(node, height=0.52)
    return node


def points_scene(lab: Lab, experiment: Experiment, options: Options) -> Scene:
    sample = lab.sample(experiment)
    body = Column([plane(sample, title=_("Points"), height=0.95), caption(experiment, sample)])
    summary = _("Points on the plane: {count:,}.", count=len(sample.dataset.y))
    return Scene(body, summary, sheet=sheet_of(experiment, sample))
