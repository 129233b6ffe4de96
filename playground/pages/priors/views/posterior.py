"""Likelihood × prior = posterior, for two weights, and boundaries drawn from that posterior."""

import numpy as np

from core.experiment import Experiment
from core.priors import penalty_coefficients
from core.studies.priors.posterior import Posterior, log_likelihood, log_prior, posterior_of, relative
from core.studies.priors.two_weights import LossSurface
from playground.figures.plane import plane
from playground.figures.without_fit import or_points
from playground.pages.priors.views.pair import Pair, pair_of, written
from playground.pages.priors.views.sweep import BOTH, Sweep, name_of
from playground.stage.marks import Dots, Line, Map, Mark, level, upright
from playground.stage.palette import prior_colour
from playground.stage.scene import Column, Plot, Row, Scene
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.text.language import _, sentences

DRAWS = 16
HEIGHT = 0.465
_CELLS = 56
_LEVELS = (255 * np.exp(-0.5 * np.array([0.5, 1, 1.5, 2]) ** 2)).tolist()  # a normal's ½ to 2 deviations


@or_points
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    sweep = Sweep(cache, experiment).rough_if_slow(lambda whole: pair_of(whole, options))
    pair, dial = pair_of(sweep, options), sweep.dial

    def summarise() -> dict[str, Posterior]:
        return {
            p: posterior_of(pair.surface, pair.modes(p), *penalty_coefficients(p, dial.strengths(p)), DRAWS)
            for p in BOTH
        }

    posteriors = sweep.remember(("posterior", pair.columns, *pair.sides, dial.hold, *dial.values), summarise)
    across, up = _grid(pair.surface)
    rows = [_row(pair, prior, posteriors[prior], across, up) for prior in BOTH]
    method = _("Each map is shaded relative to its own peak.")
    return sweep.scene(
        "posterior",
        Column(rows),
        _lead(pair, posteriors),
        pair.treatment,
        method,
        warning=pair.warning,
        rows=pair.rows,
    )


def _grid(surface: LossSurface) -> tuple[np.ndarray, np.ndarray]:
    """Return a square round zero and the likelihood.

    Zero is a node, so that even the narrowest prior shows.
    """
    margin = np.maximum(surface.spread, 0.3 * np.abs(surface.centre).max())
    low, high = np.minimum(surface.centre, 0) - margin, np.maximum(surface.centre, 0) + margin
    step = (high - low).max() / _CELLS
    across, up = (
        step * (np.arange(_CELLS + 1) + round(mid / step) - _CELLS // 2) for mid in (low + high) / 2
    )
    return across, up


def _shades(log_density: np.ndarray, colour: str) -> Map:
    values = np.round(255 * relative(log_density)).astype(np.uint8).swapaxes(-2, -1)
    return Map(np.ascontiguousarray(values), colour, 0.45, _LEVELS)


def _row(pair: Pair, prior: str, posterior: Posterior, across: np.ndarray, up: np.ndarray) -> Row:
    surface, colour, modes = pair.surface, prior_colour(prior), pair.modes(prior)
    penalties = zip(*penalty_coefficients(prior, pair.sweep.dial.strengths(prior)), strict=True)
    likelihood = log_likelihood(surface, across, up)
    priors = np.array([log_prior(surface, across, up, *penalty) for penalty in penalties])
    zero_lines = [
        Line(*upright(0.0, up[0], up[-1]), "muted", 1),
        Line(*level(0.0, across[0], across[-1]), "muted", 1),
    ]

    def weight_map(name: str, title: str, shades: Map, marks: list[Mark], dot: str = "") -> Plot:
        marks = [shades, *zero_lines, *marks]
        return Plot(title, *pair.axes(across, up), marks, HEIGHT, True, dot, name=name)

    def peak(label: str) -> list[Mark]:
        exists = surface.status == "converged"
        return (
            [Dots(surface.centre[:1], surface.centre[1:], "ink", "cross", 4, label=label)] if exists else []
        )

    summaries: list[Mark] = [
        Dots(posterior.draws[..., 0], posterior.draws[..., 1], "ink", size=1.5, opacity=0.55),
        *peak(""),
        Dots(posterior.mean[:, :1], posterior.mean[:, 1:], "ink", size=4, hollow=True, label=_("mean")),
        Dots(modes[:, :1], modes[:, 1:], "ink", "star", 5.5, label=_("MAP")),
    ]
    fits = [
        pair.lines(
            posterior.draws, posterior.intercepts, colour=colour, width=1, opacity=0.5, label=_("draws")
        ),
        pair.fit_line(prior, width=2, label=_("MAP")),
    ]
    plots = [
        weight_map("likelihood", _("Likelihood"), _shades(likelihood, "muted"), peak(_("maximum"))),
        weight_map("prior", _("× {prior} prior", prior=name_of(prior)), _shades(priors, colour), []),
        weight_map("posterior", _("= Posterior"), _shades(likelihood + priors, colour), summaries),
        plane(pair.sweep.prepared, fits, title=_("On the points"), height=HEIGHT),
    ]
    return Row(plots, narrowest=160)


def _lead(pair: Pair, posteriors: dict[str, Posterior]) -> list[str]:
    laplace, modes = posteriors["laplace"], pair.modes("laplace")
    spills = np.isnan(laplace.mean[:, 0]) | np.isnan(posteriors["gaussian"].mean[:, 0])
    columns = zip(written(modes), written(laplace.mean), written(pair.modes("gaussian")), strict=True)
    lead = []
    for tick, (mode, mean, gaussian) in enumerate(columns):
        if spills[tick]:
            about = _(
                "Laplace's MAP is {mode}. So weak a prior lets a posterior run far off the map, and its "
                "mean and draws are left out.",
                mode=mode,
            )
        elif modes[tick].all():
            about = _(
                "The prior is too weak for a zero: Laplace's MAP is {mode}, and its mean {mean}.",
                mode=mode,
                mean=mean,
            )
        else:
            about = _(
                "Only the mode is sparse: Laplace's MAP {mode} has an exact zero, but its mean {mean} and "
                "its draws have none.",
                mode=mode,
                mean=mean,
            )
        lead.append(sentences(about, _("Gaussian's MAP is {mode}.", mode=gaussian)))
    return lead
