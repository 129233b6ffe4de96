"""The weights of the visitor's own model, with what pulls on each, in a picture and in words."""

from dataclasses import replace

import numpy as np

from core.experiment.fitted import FittedExperiment
from core.studies.own_model import Pulls as Forces
from playground.figures.updates import parameter_names
from playground.figures.weights import weights_plot
from playground.stage.marks import Bars, Mark, Pulls
from playground.stage.palette import ACCENT, prior_colour
from playground.stage.scene import Plot
from playground.text.language import _, sentences
from playground.text.wording import number

_LONGEST = 0.55  # of an arrow, as a share of the axis's reach


def pulls_plot(
    own: FittedExperiment, forces: Forces, goal: np.ndarray | None, reach: float, height: float
) -> Plot:
    """Draw bars to be weighed. Of two arrows the longer wins, though weak pulls are magnified."""
    run = own.run
    plot = weights_plot(own.prepared, run, None, ACCENT, reach, goal, height=height, has_intercept=True)
    # A pull as strong as L1's gets a third of the greatest length.
    yardstick = 2 * (run.settings.penalty[0] or 0.02 * _typical_pull(own))

    @np.errstate(invalid="ignore")  # A model made by hand may overflow.
    def lengths(pulls: np.ndarray) -> np.ndarray:
        return np.nan_to_num(_LONGEST * reach * pulls / (np.abs(pulls) + yardstick))

    marks: list[Mark] = []
    for lane, moving in enumerate(mark for mark in plot.marks if isinstance(mark, Bars)):
        bars = replace(moving, values=moving.values[-1])
        marks += [bars, Pulls(bars, lengths(forces.data[lane]), "ink", -1, "" if lane else _("data's pull"))]
        if run.settings.strength:
            colour, label = prior_colour(run.settings.prior), "" if lane else _("prior's pull")
            marks.append(
                Pulls(bars, lengths(forces.prior[lane]), colour, 1, label, lengths(forces.grip[lane]))
            )
    ticks = plot.y.ticks or [(share * reach, number(share * reach)) for share in (-1, -0.5, 0, 0.5, 1)]
    return replace(plot, y=replace(plot.y, ticks=ticks), marks=marks, aside=None, action="weigh")


def _typical_pull(own: FittedExperiment) -> float:
    """Return the size of an ordinary pull. Where the slope of the loss is the error, it is in y's units."""
    has_units = own.model.task == "regression" and own.model.smooth
    return (has_units and float(np.std(own.run.problem.y))) or 1.0


def about_weight(own: FittedExperiment, forces: Forces, chosen: int) -> str:
    """Say what pulls on one parameter, and for a weight at zero, whether L1 holds it there."""
    name = parameter_names(own.prepared, own.run)[chosen]
    if chosen % forces.data.shape[1] < len(own.prepared.features.names):
        name = f"w({name})"
    data, prior, grip = (float(values.flat[chosen]) for values in forces)
    size = number(abs(data), 2, [grip or abs(prior)])
    if abs(data) < 1e-7 * _typical_pull(own):
        pull = _("The data pull {name} neither way.", name=name)
    elif data > 0:
        pull = _("The data pull {name} up by {size}.", name=name, size=size)
    else:
        pull = _("The data pull {name} down by {size}.", name=name, size=size)
    if not grip:
        if not prior:
            return sentences(pull, _("No prior pulls back."))
        return sentences(
            pull, _("The prior pulls it towards zero by {size}.", size=number(abs(prior), 2, [abs(data)]))
        )
    most = number(grip, 2, [abs(data)])
    if abs(data) <= grip:
        return sentences(pull, _("L1 holds against any pull up to {most}, so it stays at zero.", most=most))
    return sentences(pull, _("That is more than the {most} against which L1 can hold it at zero.", most=most))
