"""The regularization path: every weight, and the cross-validated loss, against the strength."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from core.experiment import RANGES, Experiment
from core.fitting import fit
from core.fitting.validation import CrossValidation
from core.messages import N_, InputError
from core.results.comparison import difference
from core.results.evaluation import row_errors
from core.studies.priors.dial import Dial
from playground.figures.paths import NAMED, loss_axis, validation_plot, weight_lines
from playground.figures.plane import plane
from playground.figures.prediction import curve, field, is_curve
from playground.figures.without_fit import or_points
from playground.pages.priors.views.sweep import BOTH, Sweep, name_of
from playground.stage.marks import Dots, Line, Mark, upright
from playground.stage.palette import SERIES, prior_colour
from playground.stage.scene import Axis, Column, Plot, Row, Scene
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.state.patience import check, unless_slow
from playground.text.language import _, listed, said, sentences
from playground.text.wording import number, percent

HEIGHT = 0.45
SHARES = (9, 7, 5)
_LISTED = 12


def validations(sweep: Sweep) -> dict[str, CrossValidation]:
    return {prior: sweep.cache.validation(sweep.experiment.but(prior=prior)) for prior in BOTH}


def adopted(sweep: Sweep, prior: str, strength: float) -> dict[str, Any]:
    """Return the changes that give the experiment this prior at this strength, whichever quantity it holds.

    The strength was found for the model in the picture, so a model that stands in comes with it.
    """
    hold = sweep.asked.hold
    value = float(np.clip(sweep.dial.value_at(prior, strength), *RANGES[hold]))
    return {"model": sweep.experiment.model, "prior": prior, hold: value}


@or_points
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    sweep = Sweep(cache, experiment).rough_if_slow(Sweep.paths)
    dial, order = sweep.dial, sweep.path("laplace").entry_order
    title = _("strength λ") if dial.hold == "strength" else _("prior's scale")
    across = Axis(title, dial.values[0], dial.values[-1], "log")
    warning, blank = unless_slow(partial(_separation, sweep)), Axis("", 0, 1, ticks=[])
    # An empty frame keeps the plane beside it in its place.
    judged = [Plot(_("Cross-validating…"), blank, blank, [], HEIGHT)] * len(BOTH)
    is_waiting = warning is None or bool(sweep.sample)
    try:
        if results := unless_slow(partial(validations, sweep)):
            judged = _validation_plots(results, dial, across)
        is_waiting |= not results
    except InputError as error:
        judged = [replace(plot, title=_("No cross-validation.")) for plot in judged]
        warning = sentences(warning or "", said(error.message))
    reach = 1.05 * max(float(np.abs(sweep.path(prior).scaled_weights).max()) for prior in BOTH) or 1.0
    rows = [
        Row(
            [_weights_plot(sweep, prior, order[:NAMED], across, reach), beside, _fit(sweep, prior)],
            SHARES,
            200,
        )
        for prior, beside in zip(BOTH, judged, strict=True)
    ]
    names = [said(sweep.prepared.features.names[feature]) for feature in order]
    entry = _(
        "As Laplace weakens, features enter in this order: {features}.",
        features=listed(names[:_LISTED] + [_("and so on")] * (len(names) > _LISTED)),
    )
    notes = [entry] * bool(names)
    if len(sweep.prepared.classes) > 2:
        notes.insert(
            0, _("With more than two classes, each feature has a weight, and a line, for every score.")
        )
    return replace(
        sweep.scene("path", Column(rows), _lead(sweep), *notes, warning=warning or ""), waiting=is_waiting
    )


def _separation(sweep: Sweep) -> str:
    keywords: dict[str, Any] = sweep.keywords("laplace") | {"prior": "flat"}
    if (
        sweep.remember("status", lambda: fit(*sweep.prepared.train, check=check, **keywords).status)
        != "separable"
    ):
        return ""
    return _(
        "Some or all of the points can be separated, so the path has no end: the weaker the prior, the "
        "larger the weights."
    )


def _weights_plot(sweep: Sweep, prior: str, named: tuple[int, ...], across: Axis, reach: float) -> Plot:
    dial, colour = sweep.dial, prior_colour(prior)
    weights = sweep.path(prior).scaled_weights[dial.path_order]
    weights = weights.reshape(len(weights), -1, weights.shape[-1])  # ticks, scores, features
    others = [feature for feature in range(weights.shape[-1]) if feature not in named]
    names = [said(name) if prior == "laplace" else "" for name in sweep.prepared.features.names]
    lines = weight_lines(dial.values, weights, named, names, colour)
    dots = [_riders(dial.values, weights[..., others], colour, 2)]
    dots += [
        _riders(dial.values, weights[..., [one]], own, 3.5) for one, own in zip(named, SERIES, strict=False)
    ]
    cursor = Line(*upright(dial.values, -reach, reach), width=1)
    up = _("standardised weight (√ scale)") if sweep.experiment.standardize else _("weight (√ scale)")
    marks: list[Mark] = [*lines, cursor, *dots]
    return Plot(name_of(prior), across, Axis(up, -reach, reach, "root"), marks, HEIGHT, colour=colour)


def _riders(values: np.ndarray, weights: np.ndarray, colour: str, size: float) -> Dots:
    """Draw a dot on the cursor for each weight that is not zero."""
    now = weights.reshape(len(values), -1)
    return Dots(
        np.repeat(values[:, None], now.shape[1], axis=1), np.where(now == 0, np.nan, now), colour, size=size
    )


def _validation_plots(results: dict[str, CrossValidation], dial: Dial, across: Axis) -> list[Plot]:
    up = loss_axis(results.values())
    chosen = [dial.value_at(p, s) for p, v in results.items() for s in (v.best, v.one_standard_error)]
    across = replace(across, low=min(across.low, min(chosen) / 1.5), high=max(across.high, 1.5 * max(chosen)))
    return [_validation_plot(prior, result, dial, across, up) for prior, result in results.items()]


def _validation_plot(prior: str, result: CrossValidation, dial: Dial, across: Axis, up: Axis) -> Plot:
    x = np.array([dial.value_at(prior, strength) for strength in result.strengths])
    plot = validation_plot(result, x, across, up, HEIGHT)
    return replace(plot, marks=[*plot.marks, Line(*upright(dial.values, up.low, up.high), width=1)])


def _fit(sweep: Sweep, prior: str) -> Plot:
    prepared, run, order = sweep.prepared, sweep.path(prior).as_run(), sweep.dial.path_order
    mark: Mark
    if is_curve(prepared):
        mark = curve(prepared, run, order, colour=prior_colour(prior), width=2.5)
    else:
        mark = field(prepared, run, order, hatched=False)
    return plane(prepared, [mark], title=_("The fit"), height=HEIGHT)


def _lead(sweep: Sweep) -> list[str]:
    order, prepared = sweep.dial.path_order, sweep.prepared
    paths = sweep.paths()
    count = paths[0].weights[0].size
    kept = [np.count_nonzero(p.scaled_weights[order].reshape(-1, count), axis=1).tolist() for p in paths]
    lead = [
        _(
            "Laplace keeps {laplace} of {count} weights, and Gaussian keeps {gaussian}.",
            laplace=one,
            count=count,
            gaussian=other,
        )
        for one, other in zip(*kept, strict=True)
    ]
    if sweep.sample or not len(prepared.test.y):
        return lead
    runs, rows = [p.as_run() for p in paths], prepared.test
    tests = [run.evaluate(*rows, frames=order) for run in runs]
    errors = [row_errors(run.problem, run.history.parameters[order], *rows, check) for run in runs]
    write: Callable[..., str] = percent
    sentence, scores = (
        N_("Their test accuracy is {laplace} and {gaussian}."),
        [test.accuracy for test in tests],
    )
    if prepared.dataset.is_regression:
        sentence, scores = N_("Their test R² is {laplace} and {gaussian}."), [test.r2 for test in tests]
        write, errors = partial(number, digits=2), [error**2 for error in errors]
    for tick, (one, other) in enumerate(zip(*scores, strict=True)):
        is_real = difference(errors[0][tick], errors[1][tick]).is_real
        laplace, gaussian = (
            write(score, apart_from=[one, other] if is_real else []) for score in (one, other)
        )
        doubt = "" if is_real or laplace == gaussian else _("That is no real difference.")
        lead[tick] = sentences(lead[tick], _(sentence, laplace=laplace, gaussian=gaussian), doubt)
    return lead
