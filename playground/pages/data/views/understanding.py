"""What the chosen model's weights say: how to read them, how sure they are, and how often L1 keeps them."""

from collections.abc import Hashable

import numpy as np

from core.experiment.fitted import FittedExperiment, path_keywords
from core.fitting.resampling import kept_shares
from core.messages import Message
from core.priors import PRIORS
from core.results.summary import remarks_on
from playground.figures.weights import score_names
from playground.stage.marks import Dots, Line, Mark, upright
from playground.stage.palette import ACCENT, GREY, prior_colour
from playground.stage.scene import Axis, Plot
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.state.patience import check
from playground.text.advice import explanation
from playground.text.language import _, listed, said, sentences

RESAMPLES = 100
MOST_LINES = 30  # of a plot with one for each weight
_AT_ONCE = 30_000  # cells for each score, up to which resampling takes about a second


def how_to_read(fitted: FittedExperiment, options: Options) -> str:
    experiment = fitted.experiment
    assert experiment.upload
    codings = experiment.upload.encoded(experiment.test_share, experiment.data_seed).codings
    references = [f"{coding.column} = {coding.reference}" for coding in codings if coding.levels]
    about = _("Reference categories: {labels}.", labels=listed(references)) if references else ""
    return sentences(_meaning(fitted), about, _caution(fitted, options))


def _meaning(fitted: FittedExperiment) -> str:
    run, names = fitted.run, fitted.prepared.dataset.class_names
    phrases = [_("A weight is the change in the score for one more unit of its feature, in your own units.")]
    if fitted.prepared.features.degree > 1:
        phrases = [_("The weights are of powers of your columns, so none can be read on its own.")]
    elif names and fitted.model.ratio_name and run.strategy is None:
        phrases.append(
            _("That unit multiplies the odds of “{label}” by the odds ratio.", label=names[run.classes[1]])
        )
    elif names and fitted.model.ratio_name:
        phrases.append(
            {
                "ovr": _("An odds ratio is of that class against the rest."),
                "ovo": _("An odds ratio is of the second class against the first."),
            }.get(run.strategy or "")
            or _("An odds ratio is of that class against “{label}”.", label=names[run.classes[0]])
        )
    elif names and run.strategy is None:
        phrases.append(_("A higher score means “{label}”.", label=names[run.classes[1]]))
    if run.settings.standardize:
        phrases.append(_("Standardised weights can be compared with one another."))
    return sentences(*phrases)


def _caution(fitted: FittedExperiment, options: Options) -> str:
    if fitted.run.status == "separable":
        return _("The classes are separable, so these weights would grow for ever.")
    if fitted.diagnosis and fitted.diagnosis.cause and fitted.optimum:
        return sentences(_("These are not the final values."), explanation(fitted.diagnosis, options))
    return ""


def about_intervals(fitted: FittedExperiment) -> str:
    """Say what the standard errors rest on, or why there are none."""
    run = fitted.run
    remarks = [said(remark) for remark in remarks_on(run.problem, run.inference)]
    if not isinstance(run.inference, Message):
        remarks.insert(
            0,
            _(
                "The intervals are from the {rows:,} training rows, taken as independent.",
                rows=len(run.problem.y),
            ),
        )
    return sentences(*remarks)


def intervals_plot(fitted: FittedExperiment) -> Plot | None:
    """Draw each weight with its interval, for one standard deviation of its feature, so that they compare."""
    run, features = fitted.run, [said(name) for name in fitted.prepared.features.names]
    if isinstance(run.inference, Message):
        return None
    values = run.summary()[["weight", "low", "high"]].to_numpy().reshape(-1, len(features) + 1, 3)[:, :-1]
    scores = score_names(fitted.prepared, run)[-len(values) :] if run.strategy else [""]
    names = [f"{score} · {name}" if score else name for score in scores for name in features]
    weight, low, high = (values * fitted.prepared.train.X.std(axis=0)[:, None]).reshape(-1, 3).T
    shown = np.argsort(-np.abs(weight), kind="stable")[:MOST_LINES]
    weight, low, high, places = weight[shown], low[shown], high[shown], -np.arange(len(shown))
    marks: list[Mark] = [Line(*upright(0.0, -len(shown), 1), GREY, 1)]
    is_clear = low * high > 0
    for own, colour, label in (is_clear, ACCENT, _("excludes 0")), (~is_clear, GREY, _("includes 0")):
        if own.any():
            marks.append(_strokes(low[own], high[own], places[own], colour, 2.5))
            marks.append(Dots(weight[own], places[own], colour, size=4, label=label))
    left, right = min(low.min(), 0), max(high.max(), 0)
    margin = 0.05 * (right - left)
    across = Axis(_("weight for one standard deviation of the feature"), left - margin, right + margin)
    return _by_name(_("95% intervals"), across, [names[at] for at in shown], len(names), marks)


def can_resample(fitted: FittedExperiment) -> bool:
    return PRIORS[fitted.run.settings.prior].is_sparse and bool(fitted.run.settings.strength)


def is_resampled_at_once(cache: ResultCache, fitted: FittedExperiment) -> bool:
    """Return whether resampling is done already, or so quick that nobody need ask for it."""
    work = fitted.prepared.train.X.size * fitted.prepared.free_scores
    return cache.has(_resampling_key(fitted)) or (work <= _AT_ONCE and fitted.model.smooth)


def _resampling_key(fitted: FittedExperiment) -> Hashable:
    return "resampled", fitted.experiment


def resampling_plot(cache: ResultCache, fitted: FittedExperiment) -> Plot:
    prepared, settings = fitted.prepared, fitted.settings
    keywords = path_keywords(fitted.experiment, prepared)
    keywords |= {"strength": settings.strength, "check": check}
    shares = cache.remember(
        _resampling_key(fitted), lambda: kept_shares(*prepared.train, RESAMPLES, **keywords)
    )
    shown = np.argsort(-shares, kind="stable")[:MOST_LINES]
    is_kept, places = np.atleast_2d(fitted.run.weights)[:, shown].any(axis=0), -np.arange(len(shown))
    marks: list[Mark] = []
    for own, colour, label in (
        (is_kept, prior_colour(settings.prior), _("kept by this fit")),
        (np.logical_not(is_kept), GREY, _("zero in this fit")),
    ):
        if own.any():
            ends = 100 * shares[shown][own]
            marks += [
                _strokes(0 * ends, ends, places[own], colour, 2),
                Dots(ends, places[own], colour, size=4, label=label),
            ]
    across = Axis(_("kept in so many of {count} resamples", count=RESAMPLES), -3, 103)
    names = [said(prepared.features.names[at]) for at in shown]
    return _by_name(_("How often each feature is kept"), across, names, len(shares), marks)


def about_resampling() -> str:
    return _(
        "Each resample draws the training rows again, with replacement, and is fitted at the same strength. "
        "A feature that is often dropped was partly luck, or has a rival that says the same."
    )


def _strokes(left: np.ndarray, right: np.ndarray, places: np.ndarray, colour: str, width: float) -> Line:
    return Line(np.column_stack([left, right, left * np.nan]).ravel(), np.repeat(places, 3), colour, width)


def _by_name(title: str, across: Axis, names: list[str], count: int, marks: list[Mark]) -> Plot:
    if len(names) < count:
        title = _(
            "{name} ({detail})",
            name=title,
            detail=_("the first {shown} of {count}", shown=len(names), count=count),
        )
    up = Axis("", 0.3 - len(names), 0.7, ticks=[(-place, name) for place, name in enumerate(names)])
    return Plot(title, across, up, marks)
