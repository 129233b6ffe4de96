"""Along the score axis: how z = w·x + b becomes a class, a probability or a mean."""

from dataclasses import replace

import numpy as np

from core.experiment import Experiment
from core.experiment.fitted import FittedExperiment
from core.messages import InputError
from core.studies.thresholds import confusion, log_odds, odds, roc_curve
from playground.figures.curves import readouts_row
from playground.figures.picture_first import picture_first
from playground.figures.plane import LAST, board_of, caption, plane, points_of, shown_rows
from playground.figures.prediction import field, prediction
from playground.figures.timeline import timeline_of
from playground.figures.without_fit import PLANE_HEIGHT, or_points
from playground.pages.playground.views.training import colour_of, outcome_of
from playground.settings import run_name
from playground.stage.marks import Curve, Dots, Line, Mark, upright
from playground.stage.palette import ACCENT
from playground.stage.scene import (
    Axis,
    Clock,
    Column,
    Node,
    Plot,
    Readout,
    Row,
    Scene,
    Table,
    Text,
    headline,
    shown,
)
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.state.runs import recipe_of
from playground.state.threshold import THRESHOLD, at_chosen_threshold, thresholds_for
from playground.text.advice import warning
from playground.text.language import _, said
from playground.text.wording import number, percent


@or_points
@picture_first
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    fitted = cache.followed(recipe_of(experiment, options))
    if fitted.prepared.dataset.is_regression:
        return _link_scene(fitted, options)
    if fitted.run.strategy:
        raise InputError("The score axis is for two classes, which share one score. This data has more.")
    return _threshold_scene(fitted, options)


def _threshold_scene(fitted: FittedExperiment, options: Options) -> Scene:
    prepared, run, model = fitted.prepared, fitted.run, fitted.model
    scores = run.scores(prepared.all_features)
    spread = float(np.quantile(np.abs(scores - model.cut), 0.9)) or 1.0
    reach = float(np.clip(1.2 * spread, 5, 12)) if model.has_probabilities else 1.5 * spread
    percents = thresholds_for(fitted, options)
    thresholds = np.array(percents) / 100
    cuts = reach * (2 * thresholds - 1) if model.is_hard else model.link_function(thresholds)

    boundary = field(prepared, run, LAST, cut=cuts - model.cut)
    labels = [
        _("Threshold {value}", value=number(value, 3 if model.is_hard else 6))
        for value in (cuts if model.is_hard else thresholds).tolist()
    ]
    position = percents.index(THRESHOLD.of(options))
    clock = Clock(
        "threshold", _("Threshold"), labels, position=position, sets=THRESHOLD.name, values=percents
    )
    readings = {_("Score z"): cuts}
    if model.has_probabilities:
        readings = {
            _("Probability"): thresholds,
            _("Odds"): odds(thresholds),
            _("Log-odds"): log_odds(thresholds),
        } | readings
    beside: list[Node] = [
        Row(
            [Readout(name, Text([number(v) for v in values.tolist()])) for name, values in readings.items()],
            narrowest=76,
        ),
        _squash_plot(fitted, scores, cuts, reach),
        _judgement(fitted, scores, cuts),
    ]
    main = plane(prepared, [boundary], title=_("The finished model, at this threshold"), height=PLANE_HEIGHT)
    advice = _(
        "Move the threshold: a point is called {name} when its score is to the right of it.",
        name=prepared.dataset.class_names[int(run.classes[-1])],
    )
    return _assembled(
        at_chosen_threshold(fitted, options), options, Row([main, Column(beside)]), advice, advice, clock
    )


def _assembled(
    fitted: FittedExperiment, options: Options, top: Node, lead: str, summary: str, clock: Clock
) -> Scene:
    experiment, prepared = fitted.experiment, fitted.prepared
    body, words = (
        Column([top, caption(experiment, prepared)]),
        headline(lead, warning(fitted.diagnosis, options)),
    )
    runs = [shown(run_name(fitted), fitted)]
    return Scene(body, summary, clock, board_of(experiment, prepared), words, runs=runs)


def _squash_plot(fitted: FittedExperiment, scores: np.ndarray, cuts: np.ndarray, reach: float) -> Plot:
    model, dataset = fitted.model, fitted.prepared.dataset
    low, high = model.cut - reach, model.cut + reach
    step_x = np.array([low, model.cut, model.cut, high])
    marks: list[Mark] = [Line(step_x, np.array([0, 0, 1, 1]), "muted", 1.5, "dash", label=_("unit step"))]
    drawn = scores[shown_rows(fitted.prepared.dataset)]
    heights = (np.sign(drawn) + 1) / 2
    if not model.is_hard:
        z = np.linspace(low, high, 241)
        mean, heights = model.mean(z), model.mean(drawn)
        label = _(model.curve_name)
        marks.append(
            Line(z, mean, ACCENT, label=label, readings=_readings(z, mean) if model.has_probabilities else ())
        )
    marks += [Line(*upright(cuts, -9, 9), width=1.5), replace(points_of(dataset), x=drawn, y=heights)]
    positive = dataset.class_names[int(fitted.run.classes[-1])]
    title = f"P({said(positive)})" if model.has_probabilities else _("prediction")
    return Plot(
        _("From score to class"),
        Axis(_("score z"), low, high),
        Axis(title, -0.12, 1.12),
        marks,
        0.43,
        name="squash",
    )


def _readings(z: np.ndarray, probability: np.ndarray) -> list[str]:
    columns = np.column_stack([z, probability, odds(probability), log_odds(probability)])
    return [
        _("score {z}\nprobability {p}\nodds {odds}\nlog-odds {log_odds}", z=a, p=b, odds=c, log_odds=d)
        for a, b, c, d in ([number(value) for value in row] for row in columns.tolist())
    ]


def _judgement(fitted: FittedExperiment, scores: np.ndarray, cuts: np.ndarray) -> Node:
    """Return the confusion matrix and the ROC curve: on the test rows, if they have both classes."""
    dataset, classes = fitted.prepared.dataset, fitted.run.classes
    on_test = all(np.any(fitted.prepared.test.y == pen) for pen in classes)
    rows = (dataset.is_test == on_test) & np.isin(dataset.y, classes)
    scores, is_positive = scores[rows], dataset.y[rows] == classes[-1]
    counts = confusion(scores, is_positive, cuts)
    hit, false_alarm, missed, rejected = ([str(count) for count in values.tolist()] for values in counts)
    negative, positive = (dataset.class_names[int(pen)] for pen in classes)
    matrix = Table(
        ["", _("called {name}", name=negative), _("called {name}", name=positive)],
        [
            [_("is {name}", name=negative), rejected, false_alarm],
            [_("is {name}", name=positive), missed, hit],
        ],
        _("Confusion matrix, test points") if on_test else _("Confusion matrix, training points"),
    )
    accuracy = Readout(_("Accuracy"), Text([percent(share) for share in counts.accuracy.tolist()]))
    false, true, area = roc_curve(scores, is_positive)
    marks: list[Mark] = [
        Line(np.array([0, 1]), np.array([0, 1]), "muted", 1, "dot"),
        Line(false, true, ACCENT),
        Dots(counts.false_positive_rate[:, None], counts.true_positive_rate[:, None]),
    ]
    axes = Axis(_("false positive rate"), -0.04, 1.04), Axis(_("true positive rate"), -0.04, 1.04)
    roc = Plot(_("ROC curve"), *axes, marks, 0.44, aside=Text(_("area {area}", area=number(area))))
    return Row([Column([matrix, accuracy]), roc], narrowest=200)


def _link_scene(fitted: FittedExperiment, options: Options) -> Scene:
    prepared, run, model = fitted.prepared, fitted.run, fitted.model
    timeline = timeline_of([run], "training")
    at, colour, scores = timeline.at(run), colour_of(fitted), run.scores(prepared.all_features)
    margin = 0.1 * float(np.ptp(scores)) or 1.0
    z = np.linspace(scores.min() - margin, scores.max() + margin, 120)
    rows = shown_rows(fitted.prepared.dataset)
    y = prepared.dataset.y[rows]
    is_logarithmic = model.link_function is np.log
    with np.errstate(over="ignore"):
        link = Line(z, model.mean(z), colour, 2.5, label="exp(z)" if is_logarithmic else "z")
    points = replace(points_of(prepared.dataset), x=scores[rows], y=y)
    room = 0.08 * float(np.ptp(y)) or 1.0
    axes = (
        Axis(_("score z"), z[0], z[-1]),
        Axis(said(prepared.dataset.target), y.min() - room, y.max() + room),
    )
    beside: list[Node] = [
        readouts_row(fitted, at),
        Plot(_("The link, at the end of the run"), *axes, [link, points], 0.43, name="link function"),
    ]
    marks = prediction(prepared, run, at, colour)
    main = plane(prepared, marks, title=_("Fitted curve"), height=PLANE_HEIGHT)
    explanation = _("The mean is the score itself: the link is the identity.")
    if is_logarithmic:
        explanation = _("The mean is exp(z), so the score is its logarithm: the link is ln.")
    if is_logarithmic and prepared.dataset.is_drawable and np.any(y > 0):
        up = replace(main.y, low=float(y[y > 0].min()) / 2, scale="log")
        bare = [replace(mark, errors="") if isinstance(mark, Curve) else mark for mark in main.marks]
        logarithmic = replace(main, title=_("The same on a logarithmic axis"), y=up, marks=bare)
        beside.append(replace(logarithmic, height=0.44, square=False, action="", name="log plane"))
    top = Row([main, Column(beside)])
    return _assembled(fitted, options, top, explanation, outcome_of(fitted, options), timeline.clock)
