"""The geometry: a contour of the loss touches the diamond at a corner, and the circle off the axes."""

from dataclasses import replace

import numpy as np

from core.experiment import Experiment
from core.studies.priors.geometry import equal_penalty, shrink
from core.textbook import soft_threshold
from playground.figures.plane import plane
from playground.figures.without_fit import or_points
from playground.pages.priors.figures.contours import contours_of
from playground.pages.priors.views.pair import Pair, with_corner, written
from playground.pages.priors.views.sweep import BOTH, Sweep, name_of, numbers
from playground.stage.marks import Dots, Line, Mark, level, upright
from playground.stage.palette import prior_colour
from playground.stage.scene import Axis, Column, Plot, Readout, Row, Scene, Text
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.text.language import _, sentences

HEIGHT, HEIGHT_BESIDE = 0.8, 0.46
SMALLEST = 0.15  # of the half axis, for the diamond or the circle
SHARES = (10, 3)
_SHORT = {"laplace": "L1", "gaussian": "L2"}


@or_points
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    sweep = Sweep(cache, experiment).rough_if_slow(lambda whole: with_corner(whole, options))
    pair = with_corner(sweep, options)
    sweep = pair.sweep
    fits = [pair.fit_line(p, colour=prior_colour(p), width=2.5) for p in BOTH]
    points = plane(sweep.prepared, fits, title=_("On the points"), height=HEIGHT_BESIDE)
    beside = Column([points, _one_weight(pair, HEIGHT_BESIDE)])
    panels = Row(
        [Column([_panel(pair, prior), _readings(pair, prior)]) for prior in BOTH],
        narrowest=240,
    )
    reading = _(
        "Every point of the coloured outline pays the same penalty, and the fit has the least loss of them."
    )
    top = Row([panels, beside], SHARES, narrowest=230)
    return sweep.scene(
        "geometry", top, _lead(pair), reading, pair.treatment, warning=pair.warning, rows=pair.rows
    )


def _zoom(outlines: np.ndarray, position: int, reach: float) -> int:
    """Return a power of 4 at which the outline, or the last one before it vanished, is easy to see."""
    radii = outlines.max(axis=(1, 2))
    radius = radii[position] or radii[radii > 0].min(initial=reach)
    return int(4 ** np.clip(np.ceil(np.log(SMALLEST * reach / radius) / np.log(4)), 0, 8))


def _panel(pair: Pair, prior: str) -> Plot:
    surface, colour, modes = pair.surface, prior_colour(prior), pair.modes(prior)
    outlines = equal_penalty(modes, prior)
    reach = max(1.1 * np.abs(surface.centre).sum(), surface.spread.max())
    zoom = _zoom(outlines, pair.sweep.dial.position, reach)
    places = np.linspace(-reach, reach, 141) / zoom
    ends, losses = places[[0, -1]], surface.loss(places, places)
    contours = contours_of(losses)
    heights = float(surface.loss.ev(0, 0)) * (np.arange(1, 9) / 4) ** 2
    if zoom > 1:
        heights = np.linspace(losses.min(), losses.max(), 10)[1:-1]
    marks: list[Mark] = [
        *(
            replace(contours, cut=np.array([height]), colour="muted", width=1, opacity=0.4)
            for height in heights
        ),
        Line(*upright(0.0, *ends), "muted", 1, opacity=0.5),
        Line(*level(0.0, *ends), "muted", 1, opacity=0.5),
    ]
    if surface.status == "converged":
        marks.append(Dots(surface.centre[:1], surface.centre[1:], "ink", "cross", label=_("no prior")))
    marks += [
        Line(outlines[..., 0], outlines[..., 1], colour, 2, fill=0.16),
        replace(contours, cut=surface.loss.ev(*modes.T), width=1.75, label=_("equal loss")),
        Line(modes[:, 0], modes[:, 1], colour, 3, "dot", label=_("path")),
        Dots(modes[:, :1], modes[:, 1:], "ink", "star", 7, label=_("fit")),
    ]
    title = _("{prior}, enlarged {zoom:,}×", prior=name_of(prior), zoom=zoom) if zoom > 1 else name_of(prior)
    return Plot(title, *pair.axes(ends, ends), marks, HEIGHT, True, colour, name="geometry")


def _readings(pair: Pair, prior: str) -> Row:
    readouts = []
    for name, weights in zip(pair.names, pair.modes(prior).T, strict=True):
        texts = [
            text if weight else _("exactly 0") for weight, text in zip(weights, numbers(weights), strict=True)
        ]
        readouts.append(
            Readout(_("{prior}: weight of {feature}", prior=_SHORT[prior], feature=name), Text(texts))
        )
    return Row(readouts, narrowest=100)


def _one_weight(pair: Pair, height: float) -> Plot:
    """Plot what each prior does to a lone weight whose loss is a parabola, with the fit's two weights on its
    line.

    A weight's place across is where such a parabola, with the loss's slope at the fit, has its bottom.
    """
    loss, dial = pair.surface.loss, pair.sweep.dial
    curvature = max(float(loss.ev(0, 0, dx=2)), float(loss.ev(0, 0, dy=2)), 1e-12)
    fits = {prior: pair.modes(prior) for prior in BOTH}
    unheld = {
        prior: w - np.column_stack([loss.ev(*w.T, dx=1), loss.ev(*w.T, dy=1)]) / curvature
        for prior, w in fits.items()
    }
    reach = 2.0 ** np.ceil(np.log2(1.2 * max(np.abs(u[dial.position]).max() for u in unheld.values()) or 1))
    ends = np.array([-reach, reach])
    l1, l2 = (dial.strengths(prior)[:, None] for prior in BOTH)
    dead_zone = np.minimum(l1 / curvature, reach) * np.array([-1, 1])
    corners = np.insert(dead_zone, [0, 2], ends, axis=1)
    marks: list[Mark] = [
        Line(ends, ends, "muted", 1, "dash"),
        Line(ends, shrink(ends, l2, curvature), prior_colour("gaussian"), 2.5, label=_("L2 shrinks")),
        Line(
            corners,
            soft_threshold(corners, l1 / curvature),
            prior_colour("laplace"),
            2.5,
            label=_("L1 cuts"),
        ),
        *(Dots(unheld[prior], fits[prior], prior_colour(prior), size=4) for prior in BOTH),
    ]
    return Plot(
        _("Each weight"), Axis(_("without the prior"), *ends), Axis(_("with the prior"), *ends), marks, height
    )


def _lead(pair: Pair) -> list[str]:
    modes, lead = pair.modes("laplace"), []
    strengths = pair.sweep.dial.strengths("laplace")
    last_corner = strengths[np.count_nonzero(modes, axis=1) == 1].max(initial=0)
    for weights, strength, laplace, gaussian in zip(
        modes, strengths, written(modes), written(pair.modes("gaussian")), strict=True
    ):
        if weights.all():
            diamond = sentences(
                _("The loss touches the diamond on a side, at {point}.", point=laplace),
                _("A stronger prior finds a corner.") if strength < last_corner else "",
            )
        elif weights.any():
            diamond = _(
                "The loss touches the diamond at a corner, {point}, so the weight of {feature} is exactly "
                "zero.",
                point=laplace,
                feature=pair.names[int(np.argmin(np.abs(weights)))],
            )
        else:
            diamond = _("The diamond has shrunk to a point: both weights are exactly zero.")
        lead.append(
            sentences(diamond, _("The circle has no corners, and is touched at {point}.", point=gaussian))
        )
    return lead
