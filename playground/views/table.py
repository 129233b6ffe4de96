"""The user's table under L1 beside L2, and the bare plane that goes beside a table of points."""

from dataclasses import replace

from core.experiment import Experiment
from playground.figures.plane import caption, plane, sheet_of
from playground.lab import Lab
from playground.language import _
from playground.options import Options
from playground.stage.marks import Bars
from playground.stage.scene import Column, Node, Plot, Row, Scene, Text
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
    return replace(compared, body=_for_a_table(compared.body, lab.sample(experiment).dataset.is_slice))


def as_shown(lab: Lab, experiment: Experiment, options: Options) -> Experiment:
    """The experiment as its panel has it, which may be at the strength that cross-validation chose."""
    if "prior" in experiment.unused():
        return experiment
    panels = panels_of(lab, experiment, _comparing(experiment, options))
    return next(panel.experiment for panel in panels if panel.experiment.prior == experiment.prior)


def _for_a_table(node: Node, is_slice: bool) -> Node:
    """A table's weights have long names, and say more than its plane, which may be only a slice."""
    if isinstance(node, Row | Column):
        return replace(node, children=[_for_a_table(child, is_slice) for child in node.children])
    if isinstance(node, Plot) and any(isinstance(mark, Bars) for mark in node.marks):
        return replace(node, height=0.52)
    if isinstance(node, Plot) and node.square and is_slice:
        return replace(node, height=0.5, aside=Text(_("a slice, with the other features at their means")))
    return node


def points_scene(lab: Lab, experiment: Experiment, options: Options) -> Scene:
    sample = lab.sample(experiment)
    body = Column([plane(sample, title=_("Points"), height=0.92), caption(experiment, sample)])
    summary = _("Points on the plane: {count:,}.", count=len(sample.dataset.y))
    return Scene(body, summary, sheet=sheet_of(experiment, sample))
