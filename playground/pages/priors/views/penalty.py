"""From prior to penalty: the two densities, their negative logarithms, and the fits that they give."""

from dataclasses import replace

import numpy as np

from core.experiment import Experiment
from core.messages import N_
from core.models import MODELS
from core.priors import PRIORS, penalty, penalty_coefficients
from core.studies.priors.dial import Dial
from playground.figures.peer_strength import alpha_per_strength
from playground.figures.plane import plane
from playground.figures.prediction import field
from playground.figures.without_fit import or_points
from playground.pages.priors.figures.linear import score_lines
from playground.pages.priors.views.sweep import BOTH, Sweep, name_of, numbers
from playground.stage.marks import Line, Mark
from playground.stage.palette import prior_colour
from playground.stage.scene import Axis, Column, Plot, Row, Scene, Table, Text
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.text.language import _

HEIGHT, PLANE_HEIGHT = 0.39, 0.8
SHARES = (8, 5)
_SHAPE = np.sinh(np.linspace(-6, 6, 161)) / np.sinh(6)  # crowded at zero, where a strong prior is a spike
_PEER_NOTES = {
    "logistic": N_("alpha is n·λ for LogisticRegression, whose C is 1 / alpha."),
    "squared": N_("alpha is λ for Lasso, and n·λ for Ridge."),
    "poisson": N_("alpha is λ for PoissonRegressor."),
}
_FORMULAS = {"laplace": "λ·|w|", "gaussian": "λ·½w²"}


@or_points
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    sweep = Sweep(cache, experiment).rough_if_slow(Sweep.paths)
    dial, (pull, first) = sweep.dial, sweep.landmarks
    # The axes suit a moderate prior, and hold still while the dial moves.
    moderate = pull.curvature / 25
    unit = first.scale("gaussian", moderate)
    w = 3.5 * unit * _SHAPE
    is_drawn_on = sweep.undrawn.prepared.train.y.size not in (0, dial.evidence.rows)
    before = replace(dial, evidence=first) if is_drawn_on else None
    columns = [
        Column(
            [
                _density(prior, w, dial, before, (1.05 if experiment.hold == "strength" else 2.1) / unit),
                _penalty(prior, w, dial, before, moderate * 5 * unit**2),
            ]
        )
        for prior in BOTH
    ]
    fits = plane(sweep.prepared, _fits(sweep), title=_("The two fits"), height=PLANE_HEIGHT)
    top = Column([Row([Row(columns, narrowest=150), fits], SHARES), _table(sweep)])
    return sweep.scene(
        "penalty",
        top,
        _lead(dial),
        _(
            "The penalty is −ln(density / peak), divided by the number of points n because the loss is a "
            "mean. For squared loss it is also multiplied by the noise variance."
        ),
        _(
            _PEER_NOTES.get(
                _peer_name(sweep.experiment),
                N_("scikit-learn has no alpha for this model under both priors."),
            )
        ),
    )


def _lines(prior: str, w: np.ndarray, now: np.ndarray, before: np.ndarray | None, fill: float) -> list[Mark]:
    colour, marks = prior_colour(prior), list[Mark]()
    if fill:
        ends = np.concatenate([w[:1], w, w[-1:]])
        marks.append(Line(ends, np.pad(now, ((0, 0), (1, 1))), colour, 0, fill=fill))
    if before is not None and not np.array_equal(before, now):
        marks.append(Line(w, before, "muted", 1.5, "dash", label=_("before your drawing")))
    return [*marks, Line(w, now, colour, 2.5, reads_as=name_of(prior))]


def _density(prior: str, w: np.ndarray, dial: Dial, before: Dial | None, top: float) -> Plot:
    density = PRIORS[prior].density
    assert density

    def heights(of: Dial) -> np.ndarray:
        return np.array([density(w, scale) for scale in of.scales(prior)])

    marks = _lines(prior, w, heights(dial), heights(before) if before else None, 0.15)
    axes = Axis(_("weight w"), w[0], w[-1]), Axis(_("density"), 0, top)
    return Plot(name_of(prior), *axes, marks, HEIGHT, colour=prior_colour(prior), name="density")


def _penalty(prior: str, w: np.ndarray, dial: Dial, before: Dial | None, top: float) -> Plot:
    def heights(of: Dial) -> np.ndarray:
        return penalty(w[:, None], *penalty_coefficients(prior, of.strengths(prior)[:, None]))

    marks = _lines(prior, w, heights(dial), heights(before) if before else None, 0)
    axes = Axis(_("weight w"), w[0], w[-1]), Axis(_("penalty"), -0.03 * top, top)
    return Plot(
        _("Its negative logarithm"), *axes, marks, HEIGHT, aside=Text(_FORMULAS[prior]), name="penalty"
    )


def _fits(sweep: Sweep) -> list[Mark]:
    prepared, order, marks = sweep.prepared, sweep.dial.path_order, list[Mark]()
    for prior in BOTH:
        run = sweep.path(prior).as_run()
        style = {"colour": prior_colour(prior), "width": 2.5, "label": name_of(prior)}
        if run.strategy:
            marks.append(field(prepared, run, order, filled=False, **style))
        else:
            weights, intercepts = run.history.weights[order, None], run.history.intercept[order, None]
            marks.append(score_lines(prepared, run.problem.model, weights, intercepts, **style))
    return marks


def _peer_name(experiment: Experiment) -> str:
    """Return the name under which scikit-learn's parameter for this model is looked up."""
    return "squared" if MODELS[experiment.model].loss.is_quadratic else experiment.model


def _table(sweep: Sweep) -> Table:
    dial, rows = sweep.dial, []
    for prior in BOTH:
        scales, strengths, record = dial.scales(prior), dial.strengths(prior), PRIORS[prior]
        assert record.density and record.variance
        columns = (
            scales,
            np.zeros_like(scales),
            np.vectorize(record.variance)(scales),
            np.vectorize(record.density)(0.0, scales),
            strengths,
            strengths * alpha_per_strength(sweep.experiment, sweep.prepared, prior),
        )
        rows.append([name_of(prior), *map(numbers, columns)])
    header = ["", _("Scale"), _("Mean"), _("Variance"), _("Peak"), _("Strength λ"), _("scikit-learn's alpha")]
    return Table(header, rows, colours=[prior_colour(prior) for prior in BOTH])


def _lead(dial: Dial) -> list[str]:
    held, rows = numbers(dial.values), dial.evidence.rows
    if dial.hold == "scale":
        return [
            _(
                "On {rows:,} training points, scale {scale} means λ = {laplace} for Laplace and "
                "{gaussian} for Gaussian. Add points, and the same prior counts for less.",
                rows=rows,
                scale=scale,
                laplace=laplace,
                gaussian=gaussian,
            )
            for scale, laplace, gaussian in zip(
                held, *(numbers(dial.strengths(p)) for p in BOTH), strict=True
            )
        ]
    return [
        _(
            "On {rows:,} training points, λ = {strength} is a Laplace prior of scale {laplace}, or a "
            "Gaussian of scale {gaussian}. Near zero the parabola's pull fades, and the V's does not.",
            rows=rows,
            strength=strength,
            laplace=laplace,
            gaussian=gaussian,
        )
        for strength, laplace, gaussian in zip(held, *(numbers(dial.scales(p)) for p in BOTH), strict=True)
    ]
