"""One model learning: the plane, the loss and the weights, on one clock."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core.datasets.drawing import Drawing
from core.experiment import Experiment
from core.experiment.fitted import FittedExperiment
from core.messages import InputError
from core.priors import PRIORS
from core.studies.logistic_distribution import Logistic
from playground.figures.curves import loss_plot, readouts_row
from playground.figures.parts import PART, balance, part_marks, part_name, sides_of
from playground.figures.picture_first import picture_first
from playground.figures.plane import board_of, caption, plane
from playground.figures.prediction import prediction, target
from playground.figures.timeline import Timeline, timeline_of
from playground.figures.updates import SEVERAL_MODELS, batch_rings, update_table
from playground.figures.weights import MOST_BARS, equation, reach_of, weights_plot, with_largest_bars
from playground.figures.without_fit import PLANE_HEIGHT, or_points
from playground.pages.playground.figures import perceptron
from playground.pages.playground.figures.other_runs import rate_in_use, with_changes
from playground.pages.playground.figures.worked_updates import worked_updates
from playground.pages.playground.views.memory import Memory
from playground.pages.playground.views.own_model import take_hold_button
from playground.settings import run_name
from playground.stage.marks import BoardPoints, Line, Mark
from playground.stage.palette import ACCENT, prior_colour
from playground.stage.scene import Column, Node, Plot, Row, Scene, Text, headline, shown
from playground.state.cache import ResultCache
from playground.state.options import Options, one_of, within
from playground.state.runs import PAUSED, recipe_of
from playground.text import advice
from playground.text.language import _, listed, said, sentences
from playground.text.wording import number, percent

OTHER_LINES = one_of("other_lines", (False, True))
FIRST_UPDATE = within("first_update", 1, 1, 10**9)
UPDATES_AT_ONCE = 60
_MOST_NUMBERS = 4000  # features × updates, so that a wide table gets fewer updates at once


def picked_part(fitted: FittedExperiment, options: Options) -> int | None:
    """Return the position of the two-class model that is picked out, if the run has it."""
    phrases = sides_of(fitted.run.classes, fitted.run.strategy) if fitted.run.parts else []
    return phrases.index(PART.of(options)) if PART.of(options) in phrases else None


def model_plane(
    fitted: FittedExperiment, at: np.ndarray, options: Options, colour: str, label: str = "", /, **looks: Any
) -> Plot:
    """Return the model over the points, with its optimum; or the one of its two-class models that is picked
    out.
    """
    prepared, run, sides = fitted.prepared, fitted.run, PART.of(options)
    if picked_part(fitted, options) is not None:
        looks["aside"] = Text(balance(prepared, sides))
        return plane(prepared, part_marks(prepared, run, sides, at), **looks)
    goal = None if fitted.optimum is run else fitted.optimum
    return plane(prepared, [*prediction(prepared, run, at, colour), *target(prepared, goal, label)], **looks)


def colour_of(fitted: FittedExperiment) -> str:
    return ACCENT if fitted.model.is_mistake_driven else prior_colour(fitted.run.settings.prior)


@or_points
@picture_first
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    memory, rivals = Memory.of(cache, experiment, options), []
    if memory.own.model.margin and not memory.own.run.strategy and OTHER_LINES.of(options):
        rivals = perceptron.other_lines(cache.fitted(experiment.but(model="perceptron")), _("perceptrons"))
    return scene_of(memory, rivals)


def scene_of(memory: Memory, rivals: Sequence[Mark] = ()) -> Scene:
    """Show a run that has been fitted, with the lines of any `rivals` over its plane."""
    fitted, timeline, options = memory.own, memory.timeline, memory.options
    if fitted.model.is_mistake_driven and fitted.run.strategy is None:
        return _remembering(_perceptron_scene(fitted, fitted, timeline, options, memory=memory), memory)

    part = picked_part(fitted, options)
    told = fitted if part is None else fitted.binary_model(part)
    at, many, room = timeline.at(told.run), told.run.strategy is not None, _room_beside(memory)
    beside: list[Node] = [readouts_row(told, at), memory.chip_row]
    if timeline.is_still:
        no_curve = _("The exact optimizer takes no steps, so there is no loss curve.")
        beside += [_weights(told, at, 0.8 * room), Text(no_curve, "caption")]
    else:
        others = _losses_behind(memory, timeline) if part is None else []
        rate = rate_in_use(memory.recipe, fitted, timeline.at(fitted.run))
        loss = loss_plot(
            told, timeline, colour_of(fitted), others, height=(0.35 if many else 0.46) * room, aside=rate
        )
        beside += [with_changes(loss, fitted), _weights(told, at, (0.52 if many else 0.41) * room)]
    main = _over_others(_main_plane(fitted, timeline.at(fitted.run), options, over=rivals), memory, timeline)
    note = "" if timeline.is_still else _below_optimum(fitted)
    if part is not None:
        note = _(
            "The figures, the loss and the weights are of {part} alone.",
            part=part_name(fitted.prepared, PART.of(options)),
        )
    return _remembering(_assembled(fitted, timeline, options, main, beside, note), memory)


def plain(shown_here: Scene) -> Scene:
    """Return the scene for another page, where a run can be neither pinned, held nor changed on its way."""
    clock = shown_here.clock
    if clock and clock.sets == PAUSED.name:
        clock = replace(clock, sets="", values=())
    return replace(shown_here, clock=clock, actions=())


def _room_beside(memory: Memory | None) -> float:
    """Return the share of their usual height that the chips leave to the plots under them."""
    letters = sum(min(len(chip.label), 44) + 9 for chip in memory.chips) if memory else 0
    return 1 - 0.06 * math.ceil(letters / 68)


def _losses_behind(memory: Memory, timeline: Timeline) -> list[Line]:
    return [other.loss(timeline) for other in memory.moving]


def _over_others(main: Plot, memory: Memory, timeline: Timeline) -> Plot:
    """Return the plane with the other runs' lines on it, under the points."""
    lines = [mark for other in memory.others for mark in other.on_plane(memory.own, timeline)]
    points = next(index for index, mark in enumerate(main.marks) if isinstance(mark, BoardPoints))
    is_untouched = memory.own.experiment.drawing == Drawing() and main.action == "draw"
    hint = _("Click to add a point") if is_untouched else ""
    return replace(main, marks=[*main.marks[:points], *lines, *main.marks[points:]], hint=hint)


def _remembering(plain: Scene, memory: Memory) -> Scene:
    lead, _note, warning = plain.headline
    actions = [memory.pin_button, take_hold_button(memory.own, memory.options)]
    return replace(plain, headline=[lead, Text(memory.note), warning], actions=actions, runs=memory.runs)


@or_points
@picture_first
def updates_scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    """Show some updates in a row, each with its batch and its numbers."""
    whole = cache.followed(recipe_of(experiment, options))
    if whole.run.parts:
        raise InputError(SEVERAL_MODELS)
    total, prepared = whole.run.updates_total, whole.prepared
    if whole.run.settings.optimizer == "exact" or not total:
        return scene(cache, experiment, options)
    count = int(np.clip(_MOST_NUMBERS // len(prepared.features.names), 1, UPDATES_AT_ONCE))
    first = min(FIRST_UPDATE.of(options), total)
    fitted = cache.remember((whole, first, count), lambda: whole.stretch(first, count))
    run = fitted.run
    timeline = timeline_of([run], f"updates {first}", seconds_a_tick=1)
    which = _(
        "These are updates {first:,} to {last:,} of {total:,}.",
        first=first,
        last=run.updates_total,
        total=total,
    )
    if experiment.is_mistake_driven:
        return _perceptron_scene(whole, fitted, timeline, options, which)
    at = timeline.at(run)
    main = _main_plane(fitted, at, options, over=batch_rings(prepared, run, at))
    beside: list[Node] = [
        readouts_row(fitted, at),
        update_table(prepared, run, at),
        _weights(fitted, at, 0.42),
    ]
    return _assembled(whole, timeline, options, main, beside, which)


def _perceptron_scene(
    whole: FittedExperiment,
    fitted: FittedExperiment,
    timeline: Timeline,
    options: Options,
    note: str = "",
    memory: Memory | None = None,
) -> Scene:
    """Show the perceptron.

    `fitted` has the frames that are shown, which may be a stretch of the `whole` run.
    """
    prepared, run, at = fitted.prepared, fitted.run, timeline.at(fitted.run)
    others = perceptron.other_lines(whole, _("other starts and orders")) if OTHER_LINES.of(options) else []
    marks = [*others, *prediction(prepared, run, at)]
    over = [*perceptron.weight_arrow(fitted, at), *batch_rings(prepared, run, at)]
    main = plane(prepared, marks, over, _("Decision boundary"), height=PLANE_HEIGHT)
    height, behind = 0.31 * _room_beside(memory), _losses_behind(memory, timeline) if memory else []
    main = _over_others(main, memory, timeline) if memory else main
    wrong = loss_plot(fitted, timeline, ACCENT, behind, height=height, legend=False)
    beside: list[Node] = [
        readouts_row(fitted, at),
        memory.chip_row if memory else Row([]),
        *worked_updates(fitted, at, in_full=fitted is not whole),
        with_changes(perceptron.mistakes_plot(fitted, timeline, height), fitted),
        Row([wrong, _weights(fitted, at, height)], narrowest=200),
    ]
    return _assembled(whole, timeline, options, main, beside, note)


def _main_plane(fitted: FittedExperiment, at: np.ndarray, options: Options, **looks: Any) -> Plot:
    title = _("Fitted curve") if len(fitted.prepared.dataset.axes) == 1 else _("Decision boundary")
    if fitted.prepared.dataset.is_slice:
        title = _("A slice through the model")
    return model_plane(
        fitted, at, options, colour_of(fitted), _("optimum"), title=title, height=PLANE_HEIGHT, **looks
    )


def _weights(fitted: FittedExperiment, at: np.ndarray, height: float) -> Plot:
    reach = reach_of([fitted.run])
    if fitted.optimum:
        # Far-off targets are left off the axis, so that the bars stay readable.
        reach = min(max(reach, reach_of([fitted.optimum])), 3 * reach)
    return weights_plot(
        fitted.prepared, fitted.run, at, colour_of(fitted), reach, fitted.target_weights, height=height
    )


def _assembled(
    fitted: FittedExperiment, timeline: Timeline, options: Options, main: Plot, beside: list[Node], note: str
) -> Scene:
    outcome, warning = outcome_of(fitted, options), warning_for(fitted, options)
    under = Text(sentences(note, strategy_note([fitted]) or equation(fitted.prepared, fitted.run)), "caption")
    plots = with_largest_bars(Column(beside), MOST_BARS, len(fitted.prepared.features.names))
    body = Column([Row([main, plots]), under, caption(fitted.experiment, fitted.prepared)])
    board, runs = board_of(fitted.experiment, fitted.prepared), [shown(run_name(fitted), fitted)]
    return Scene(
        body, sentences(outcome, warning), timeline.clock, board, headline(outcome, warning), runs=runs
    )


def _below_optimum(fitted: FittedExperiment) -> str:
    if not (fitted.optimum and fitted.run.settings.strength):
        return ""
    if fitted.train.loss.min() >= fitted.optimum.history.loss[-1]:
        return ""
    return _("The optimum is of the loss plus the penalty, so the loss alone can dip below its dashed line.")


def warning_for(fitted: FittedExperiment, options: Options) -> str:
    names = [said(fitted.prepared.dataset.class_names[pen]) for pen in fitted.never_predicted]
    never = _("The model never predicts {classes}.", classes=listed(names)) if names else ""
    return sentences(advice.warning(fitted.diagnosis, options), never)


def strategy_note(fits: list[FittedExperiment]) -> str:
    strategies = {fitted.run.strategy for fitted in fits}
    notes = {
        "ovr": _(
            "One-vs-rest is hatched where no model, or several, claim a place; the most confident one "
            "decides."
        ),
        "ovo": _("One-vs-one is hatched where the votes tie; the larger summed confidence decides."),
    }
    return sentences(*(note for strategy, note in notes.items() if strategy in strategies))


def _about_support(fitted: FittedExperiment) -> str:
    is_support = fitted.run.history.is_support[-1]
    count = _(
        "Support rows, which fail to clear the margin: {count:,} of {rows:,}.",
        count=int(is_support.sum()),
        rows=len(is_support),
    )
    optimum = fitted.optimum
    if not optimum or optimum.settings.strength or optimum.history.loss[-1] > 1e-9:
        return count
    many = _(
        "Without a prior, all boundaries with a clear margin are equally good. The exact one has the widest."
    )
    return sentences(count, many)


def _about_s_curve(fitted: FittedExperiment, distribution: Logistic) -> str:
    dataset = fitted.prepared.dataset
    if abs(distribution.scale) < 0.05:  # The factor would be too large to mean anything.
        return ""
    return _(
        "“{label}” has even odds where {name} is {place}, and each unit more multiplies them by {factor}.",
        label=dataset.class_names[int(fitted.run.classes[-1])],
        name=dataset.names[0],
        place=number(distribution.location),
        factor=number(math.exp(1 / distribution.scale)),
    )


def outcome_of(fitted: FittedExperiment, options: Options) -> str:
    """Say how the run ended, in a sentence or three."""
    run, judged = fitted.run, fitted.test or fitted.train
    if run.has_diverged:
        return ""
    phrases = []
    if fitted.prepared.dataset.is_regression:
        score = number(judged.r2[-1], 2)
        phrases.append(
            _("Test R² ends at {r2}.", r2=score) if fitted.test else _("Training R² ends at {r2}.", r2=score)
        )
    elif fitted.test:
        phrases.append(
            _("The model ends with {share} of the test points right.", share=percent(judged.accuracy[-1]))
        )
    else:
        phrases.append(
            _("The model ends with {share} of the training points right.", share=percent(judged.accuracy[-1]))
        )
    if PRIORS[run.settings.prior].has_strength and fitted.weight_count > 1:
        prior, kept = _(PRIORS[run.settings.prior].label), int(fitted.nonzero[-1])
        phrases.append(
            _("{prior} keeps {kept} of {count} weights.", prior=prior, kept=kept, count=fitted.weight_count)
        )
    if fitted.optimum and (distribution := Logistic.behind(run)):
        phrases.append(_about_s_curve(fitted, distribution))
    if fitted.model.margin and not run.strategy:
        phrases.append(_about_support(fitted))
    if run.parts:
        phrases.append(
            _(
                "{count} two-class models read {rows:,} rows in all.",
                count=len(run.parts),
                rows=int(run.rows_processed),
            )
        )
    if run.settings.is_mistake_driven:
        if run.status == "converged":
            phrases.append(_("It settles after {count:,} mistakes.", count=int(run.history.mistakes[-1])))
        elif not run.weights.any():
            phrases.append(_("Its weights are back at zero, so it has no line."))
    elif fitted.diagnosis and not advice.is_fault(fitted.diagnosis):
        phrases.append(advice.explanation(fitted.diagnosis, options))
    if (
        fitted.nonzero[-1] == 0
        and fitted.optimum
        and not fitted.optimum.weights.any()
        and run.settings.strength
    ):
        phrases.append(_("The prior is so strong that no weight is left."))
    return sentences(*phrases)
