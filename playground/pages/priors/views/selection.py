"""Feature selection, tested on a generated problem whose true weights are known."""

from dataclasses import replace
from typing import Any

import numpy as np

from core.datasets.dataset import measured
from core.experiment import RANGES, Experiment
from core.experiment.evidence import Evidence
from core.experiment.prepared import PreparedData, prepare_plain
from core.fitting.paths import path
from core.studies.priors.dial import Dial, Pull, dial_on, ladder
from core.studies.priors.selection import LARGEST, Planted, PlantedDesign, marked, planted, twins
from playground.pages.priors.views.sweep import clock_of, name_of, numbers, runs_at
from playground.settings import HOLDS
from playground.stage.marks import Bars, Dots, Mark
from playground.stage.palette import prior_colour
from playground.stage.scene import Axis, Column, Plot, Row, Scene, ShownRun, Table, Text, headline
from playground.state.cache import ResultCache
from playground.state.options import Option, Options, one_of
from playground.state.patience import check
from playground.text.language import _, sentences
from playground.text.wording import number

THREE = ("laplace", "gaussian", "elastic_net")
CHOICES: dict[str, tuple[Any, ...]] = {
    "rows": (10, 20, 30, 40, 60, 100, 200, 500),
    "features": (10, 20, 40, 60, 100, 150, 200),
    "useful": (1, 2, 3, 5, 8, 10),
    "correlation": (0.0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95),
    "noise": (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0),
    "seed": tuple(range(21)),
}
DESIGN = {
    name: one_of(f"selection_{name}", values, getattr(PlantedDesign, name))
    for name, values in CHOICES.items()
}
SCALE = "selection_scale"
Fits = dict[str, np.ndarray]  # each prior's weights at each tick


def design_of(options: Options) -> PlantedDesign:
    return PlantedDesign(**{name: option.of(options) for name, option in DESIGN.items()})


def hold_option(experiment: Experiment) -> Option[str]:
    return one_of("selection_hold", HOLDS, experiment.hold)


def dial_of(experiment: Experiment, options: Options) -> Dial:
    """Return the dial for the generated rows.

    A scale means another strength on these rows than on the visitor's, so this view has its own.
    """
    design, hold = design_of(options), hold_option(experiment).of(options)
    evidence = Evidence(design.rows, design.noise**2)
    scale = options.get(SCALE)
    low, high = RANGES["scale"]
    scale = scale if isinstance(scale, int | float) and low <= scale <= high else experiment.scale
    return dial_on(
        ladder(hold, Pull(LARGEST, 1.0), evidence), experiment.but(hold=hold, scale=scale), evidence
    )


def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    design, dial = design_of(options), dial_of(experiment, options)
    problem, pair = planted(design), twins(design)
    key = ("selection", design, dial.hold, dial.l1_ratio, *dial.values)
    fits, twin_fits = cache.remember(key, lambda: (_fits(problem, dial), _fits(pair, dial)))
    lead = _lead(problem, fits, twin_fits)
    beside = Column([_scores(problem, fits), _twins_plot(pair, twin_fits)])
    about = _(
        "Linear regression on {rows} generated rows, not on your points: y depends on {useful} of {features} "
        "features. The twins are a second problem, of two features with correlation {correlation}.",
        rows=design.rows,
        useful=np.count_nonzero(problem.truth),
        features=design.features,
        correlation=number(np.corrcoef(pair.X.T)[0, 1], 6),
    )
    recovered = Column([_recovered(prior, fits[prior], problem.truth) for prior in THREE])
    body = Column([Row([recovered, beside], (3, 2)), Text(about, "caption")])
    clock = replace(clock_of(dial, "selection"), sets=SCALE if dial.hold == "scale" else "strength")
    linear = Experiment(source="line", model="linear", l1_ratio=dial.l1_ratio, standardize=False)
    runs = runs_at(dial, linear, _prepare_planted(problem, _feature_names(design.features)), THREE)
    runs += [
        ShownRun(_("{prior}, on the twins", prior=name), fitted)
        for name, fitted in runs_at(dial, linear, _prepare_planted(pair, _twin_names()), THREE)
    ]
    return Scene(body, lead[dial.position], clock, headline=headline(lead), runs=runs)


def _feature_names(count: int) -> tuple[str, ...]:
    return tuple(_("feature {number}", number=place + 1) for place in range(count))


def _twin_names() -> tuple[str, ...]:
    return _("twin 1"), _("twin 2")


def _prepare_planted(problem: Planted, names: tuple[str, ...]) -> PreparedData:
    return prepare_plain(
        measured(problem.X, problem.y, np.zeros(len(problem.y), bool), names, "y", (), (0, 1))
    )


def _fits(problem: Planted, dial: Dial) -> Fits:
    def weights(prior: str) -> np.ndarray:
        ratio = dial.l1_ratio if prior == "elastic_net" else None
        strengths = dial.strengths(prior)
        fitted = path(
            problem.X,
            problem.y,
            strengths=strengths,
            check=check,
            model="linear",
            prior=prior,
            l1_ratio=ratio,
        )
        return fitted.weights[dial.path_order]

    return {prior: weights(prior) for prior in THREE}


def _recovered(prior: str, weights: np.ndarray, truth: np.ndarray) -> Plot:
    places, useful, marking = np.arange(len(truth)), np.flatnonzero(truth), marked(weights, truth)
    names = _feature_names(len(truth))
    colour, reach = prior_colour(prior), 1.35 * LARGEST
    size = 3 if len(truth) <= 60 else 1.5
    marks: list[Mark] = [
        Bars(weights, names, colour),
        Dots(useful, truth[useful], "ink", "diamond", 4, hollow=True, label=_("true weight")),
        Dots(
            useful,
            np.where(marking.missed, truth, np.nan)[:, useful],
            "ink",
            "cross",
            6,
            label=_("missed"),
            snap=True,
        ),
        Dots(
            places,
            np.where(marking.wrongly_kept, -0.92 * reach, np.nan),
            colour,
            "triangle",
            size,
            label=_("wrongly kept"),
            snap=True,
        ),
    ]
    across = Axis("", -1, len(truth), ticks=[(place, str(place + 1)) for place in useful.tolist()])
    return Plot(name_of(prior), across, Axis(_("weight"), -reach, reach), marks, 0.335, colour=colour)


def _scores(problem: Planted, fits: Fits) -> Table:
    rows = []
    for prior, weights in fits.items():
        counts = [[str(count) for count in mask.sum(axis=1)] for mask in marked(weights, problem.truth)]
        rows.append([name_of(prior), *counts, numbers(np.linalg.norm(weights - problem.truth, axis=1))])
    header = ["", _("Found"), _("Missed"), _("Wrongly kept"), "‖w − w*‖"]
    return Table(header, rows, _("Against the true weights w*"), [prior_colour(prior) for prior in fits])


def _twins_plot(pair: Planted, fits: Fits) -> Column:
    names = _twin_names()
    axes = Axis("", -0.7, 1.7, ticks=list(enumerate(names))), Axis("", -0.1 * LARGEST, 1.15 * LARGEST)
    truth = Dots(np.arange(2), pair.truth, "ink", "diamond", 4, hollow=True)
    plots = [
        Plot(name_of(prior), *axes, [Bars(weights, names, prior_colour(prior)), truth], 0.72)
        for prior, weights in fits.items()
    ]
    return Column([Text(_("Two near-duplicate features"), "heading"), Row(plots, narrowest=100)])


def _lead(problem: Planted, fits: Fits, twin_fits: Fits) -> list[str]:
    laplace, gaussian = (marked(fits[prior], problem.truth) for prior in THREE[:2])
    lead = []
    for tick in range(len(laplace.found)):
        selected = _(
            "Laplace finds {found} of the {useful} true features and wrongly keeps {wrong}; Gaussian "
            "wrongly keeps {all}.",
            found=laplace.found[tick].sum(),
            useful=np.count_nonzero(problem.truth),
            wrong=laplace.wrongly_kept[tick].sum(),
            all=gaussian.wrongly_kept[tick].sum(),
        )
        shared = _(
            "Of the twins, Laplace keeps {laplace}, Gaussian {gaussian} and the elastic net {elastic_net}.",
            **{prior: np.count_nonzero(weights[tick]) for prior, weights in twin_fits.items()},
        )
        lead.append(sentences(selected, shared))
    return lead
