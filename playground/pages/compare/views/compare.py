"""Two to four runs side by side, on the same points, clock and axes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from core.experiment import Experiment
from core.experiment.fitted import FittedExperiment
from playground.figures.curves import axis_for, trail
from playground.figures.picture_first import picture_first
from playground.figures.plane import board_of, caption
from playground.figures.timeline import Timeline, timeline_of
from playground.figures.weights import MOST_BARS, reach_of, weights_plot, with_largest_bars
from playground.figures.without_fit import or_points
from playground.pages.compare.views.panels import VARY, Panel, panels_of
from playground.pages.compare.views.verdict import verdict
from playground.pages.playground.views.training import model_plane, picked_part, strategy_note, warning_for
from playground.settings import SETTINGS
from playground.stage.scene import Axis, Column, Node, Plot, Row, Scene, Table, Text, headline, shown
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.text.advice import state_of
from playground.text.language import _, sentences
from playground.text.wording import number, percent


@or_points
@picture_first
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    panels, vary = panels_of(cache, experiment, options), VARY.of(options)
    fits = [cache.fitted(panel.experiment) for panel in panels]
    return scene_of(panels, fits, vary, verdict(vary, panels, fits), options)


def scene_of(
    panels: list[Panel], fits: list[FittedExperiment], vary: str, sentence: str, options: Options
) -> Scene:
    """Show runs that have been fitted, under a sentence about them. `vary` is the setting that differs."""
    experiment, prepared = fits[0].experiment, fits[0].prepared
    timeline = timeline_of([fitted.run for fitted in fits], "compare")
    same_loss = vary not in ("model", "multiclass")
    units = (
        _("The weights are those of the standardised features.")
        if all(fitted.settings.standardize for fitted in fits)
        else ""
    )
    has_target = any(fitted.optimum not in (None, fitted.run) for fitted in fits)
    dashes = _("A dashed line is the exact optimum that the run is heading for.") if has_target else ""
    is_picked = any(picked_part(fitted, options) is not None for fitted in fits)
    picked = (
        _("The planes show one two-class model, and all else is of the models together.") if is_picked else ""
    )
    body: list[Node] = [
        with_largest_bars(
            _side_by_side(panels, fits, timeline, options), MOST_BARS, len(prepared.features.names)
        ),
        Row([] if timeline.is_still else _curves(panels, fits, timeline, same_loss), narrowest=220),
        _results(panels, fits, same_loss),
        Text(sentences(picked, dashes, units, strategy_note(fits)), "caption"),
        caption(experiment, prepared),
    ]
    runs = [shown(panel.title, fitted) for panel, fitted in zip(panels, fits, strict=True)]
    words = headline(sentence, _warnings(panels, fits, options))
    return Scene(Column(body), sentence, timeline.clock, board_of(experiment, prepared), words, runs=runs)


def _side_by_side(
    panels: list[Panel], fits: list[FittedExperiment], timeline: Timeline, options: Options
) -> Row:
    reaches = sorted(reach_of([fitted.run]) for fitted in fits)
    # One panel's enormous weights run off the axis, rather than flatten all the others.
    reach = min(reaches[-1], 10 * reaches[-2])
    has_lanes = any(fitted.run.strategy for fitted in fits)
    heights = (0.6 if timeline.is_still else 0.48, 0.34 if timeline.is_still or has_lanes else 0.2)
    columns = []
    for panel, fitted in zip(panels, fits, strict=True):
        at, run = timeline.at(fitted.run), fitted.run
        looks = {"title": panel.title, "colour": panel.colour, "height": heights[0]}
        bars = weights_plot(
            fitted.prepared, run, at, panel.colour, reach, None, reach > 4 * reaches[0], heights[1]
        )
        if len(panels) >= 4:  # narrow, so the caption says that they are standardised
            bars = replace(bars, title=_("Weights"))
        columns.append(Column([model_plane(fitted, at, options, panel.colour, **looks), bars]))
    return Row(columns, narrowest=150)


def _curves(
    panels: list[Panel], fits: list[FittedExperiment], timeline: Timeline, same_loss: bool
) -> list[Node]:
    def overlay(title: str, series: list[np.ndarray], up: Axis) -> Plot:
        marks = [
            trail(fitted, values, timeline, colour=panel.colour, label=panel.title)
            for panel, fitted, values in zip(panels, fits, series, strict=True)
        ]
        # The panels above are the legend.
        return Plot(title, timeline.axis, up, marks, 0.3, legend=False)

    splits = [[fitted.train for fitted in fits], [fitted.test for fitted in fits if fitted.test]]
    if same_loss:
        titles = _("Training loss, without the penalty"), _("Test loss")
        measured = [[evaluation.loss for evaluation in split] for split in splits]
    elif fits[0].prepared.dataset.is_regression:  # different losses cannot share an axis
        titles = _("Training MAE"), _("Test MAE")
        measured = [[evaluation.mae for evaluation in split] for split in splits]
    else:
        titles = _("Training error rate"), _("Test error rate")
        measured = [[1 - evaluation.accuracy for evaluation in split] for split in splits]
    up = axis_for("", [*measured[0], *measured[1]])
    plots: list[Node] = [
        overlay(title, series, up) for title, series in zip(titles, measured, strict=True) if series
    ]
    count = max(fitted.weight_count for fitted in fits)
    return [
        *plots,
        overlay(_("Nonzero weights"), [fitted.nonzero for fitted in fits], Axis("", 0, 1.1 * count)),
    ]


def _warnings(panels: list[Panel], fits: list[FittedExperiment], options: Options) -> str:
    """Return each note once, with the panels that it is about."""
    about: dict[str, list[str]] = {}
    for panel, fitted in zip(panels, fits, strict=True):
        if note := warning_for(fitted, options):
            about.setdefault(note, []).append(panel.title)
    return "\n".join(
        note if len(titles) == len(panels) else _("{panel}: {note}", panel=" / ".join(titles), note=note)
        for note, titles in about.items()
    )


def _results(panels: list[Panel], fits: list[FittedExperiment], same_loss: bool) -> Table:
    first = fits[0]
    columns: dict[str, Callable[[FittedExperiment], str]] = {}
    for name in ("strength", "batch_size", "learning_rate"):
        # What the panels really ran with, wherever that is not one value in the sidebar.
        if len({getattr(fitted.run.settings, name) for fitted in fits} - {None}) > 1:
            columns[_(SETTINGS[name].label)] = partial(_setting, name)
    if first.prepared.dataset.is_regression:
        columns[_("Training MSE")] = lambda s: number(s.train.mse[-1], beside=s.train.mse[0])
        if not first.test:
            columns[_("Training MAE")] = lambda s: number(s.train.mae[-1], beside=s.train.mae[0])
        columns[_("Test MSE")] = lambda s: number(s.test.mse[-1]) if s.test else "–"
        columns[_("Test MAE")] = lambda s: number(s.test.mae[-1]) if s.test else "–"
        columns[_("Test R²")] = lambda s: number(s.test.r2[-1]) if s.test else "–"
    else:
        columns[_("Training accuracy")] = lambda s: percent(s.train.accuracy[-1])
        columns[_("Test accuracy")] = lambda s: percent(s.test.accuracy[-1]) if s.test else "–"
    if same_loss and not first.prepared.dataset.is_regression:
        columns[_("Training loss")] = lambda s: number(s.train.loss[-1])
        columns[_("Test loss")] = lambda s: number(s.test.loss[-1]) if s.test else "–"
    columns[_("Nonzero weights")] = lambda s: f"{s.nonzero[-1]} / {s.weight_count}"
    columns[_("Largest weight")] = lambda s: number(s.largest_weight)
    if first.run.strategy:
        columns[_("Models")] = lambda s: str(len(s.run.parts) or 1)
        columns[_("Rows read")] = lambda s: f"{int(s.run.rows_processed):,}"
    columns[_("Updates")] = lambda s: f"{int(s.run.updates_total):,}"
    columns[_("Status")] = lambda s: state_of(s.diagnosis)
    rows = [
        [panel.title, *(cell(s) for cell in columns.values())] for panel, s in zip(panels, fits, strict=True)
    ]
    return Table(["", *columns], rows, _("At the end of the run"), [panel.colour for panel in panels])


def _setting(name: str, fitted: FittedExperiment) -> str:
    value = getattr(fitted.run.settings, name)
    return "–" if value is None else number(value)
