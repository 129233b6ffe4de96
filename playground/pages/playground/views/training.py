"""One model learning: the plane, the loss and the weights, on one clock."""

from typing import Any

import numpy as np

from core.experiment import Experiment
from core.experiment.fitted import Study
from core.messages import InputError
from core.priors import PRIORS
from playground.figures.curves import figures_row, loss_plot
from playground.figures.parts import PART, balance, part_marks, part_name, sides_of
from playground.figures.plane import LAST, caption, plane, prediction, sheet_of, target
from playground.figures.timeline import Timeline, timeline_of
from playground.figures.updates import SEVERAL_MODELS, batch_rings, update_table
from playground.figures.weights import equation, reach_of, weights_plot
from playground.figures.without_fit import PLANE_HEIGHT, or_points
from playground.pages.playground.figures import perceptron
from playground.pages.playground.figures.worked_updates import worked_updates
from playground.settings import run_name
from playground.stage.palette import ACCENT, PRIOR_COLOURS
from playground.stage.scene import Column, Node, Plot, Row, Scene, Text, shown
from playground.state.cache import Lab
from playground.state.options import Options, one_of, within
from playground.text import advice
from playground.text.language import _, listed, said, sentences
from playground.text.wording import number, percent

OTHER_LINES = one_of("other_lines", (False, True))
FIRST_UPDATE = within("first_update", 1, 1, 10**9)
UPDATES_AT_ONCE = 60
_MOST_NUMBERS = 4000  # features × updates, so that a wide table gets fewer updates at once


def picked_part(study: Study, options: Options) -> int | None:
    """The position of the two-class model that is picked out, if the run has it."""
    parts = sides_of(study.run.classes, study.run.strategy) if study.run.parts else []
    return parts.index(PART.of(options)) if PART.of(options) in parts else None


def model_plane(
    study: Study, at: np.ndarray, options: Options, colour: str, label: str = "", /, **looks: Any
) -> Plot:
    """The model over the points, with its optimum; or the one of its two-class models that is picked out."""
    sample, run, sides = study.sample, study.run, PART.of(options)
    if picked_part(study, options) is not None:
        looks["aside"] = Text(balance(sample, sides))
        return plane(sample, part_marks(sample, run, sides, at), **looks)
    goal = None if study.optimum is run else study.optimum
    return plane(sample, [*prediction(sample, run, at, colour), *target(sample, goal, label)], **looks)


def colour_of(study: Study) -> str:
    return ACCENT if study.experiment.model == "perceptron" else PRIOR_COLOURS[study.run.settings.prior]


@or_points
def scene(lab: Lab, experiment: Experiment, options: Options) -> Scene:
    study = lab.study(experiment)
    timeline = timeline_of([study.run], "training")
    if experiment.model == "perceptron" and study.run.strategy is None:
        return _perceptron_scene(study, study, timeline, options)
    part = picked_part(study, options)
    told = study if part is None else study.binary_model(part)
    at, many = timeline.at(told.run), told.run.strategy is not None
    beside: list[Node] = [
        figures_row(told, at),
        loss_plot(told, timeline, colour_of(study), height=0.33 if many else 0.44),
        _weights(told, at, 0.54 if many else 0.43),
    ]
    if timeline.is_still:
        no_curve = _("The exact optimizer takes no steps, so there is no loss curve.")
        beside[1:] = [_weights(told, at, 0.8), Text(no_curve, "caption")]
    main = _main_plane(study, timeline.at(study.run), options)
    if part is None:
        return _assembled(
            study, timeline, options, main, beside, "" if timeline.is_still else _below_optimum(study)
        )
    about = _(
        "The figures, the loss and the weights are of {part} alone.",
        part=part_name(study.sample, PART.of(options)),
    )
    return _assembled(study, timeline, options, main, beside, about)


@or_points
def updates_scene(lab: Lab, experiment: Experiment, options: Options) -> Scene:
    """Some updates in a row, each with its batch and its numbers."""
    whole = lab.study(experiment)
    if whole.run.parts:
        raise InputError(SEVERAL_MODELS)
    total, sample = whole.run.updates_total, whole.sample
    if whole.run.settings.optimizer == "exact" or not total:
        return scene(lab, experiment, options)
    count = int(np.clip(_MOST_NUMBERS // len(sample.features.names), 1, UPDATES_AT_ONCE))
    first = min(FIRST_UPDATE.of(options), total)
    study = lab.remember((whole, first, count), lambda: whole.stretch(first, count))
    run = study.run
    timeline = timeline_of([run], f"updates {first}", seconds_a_tick=1)
    which = _(
        "These are updates {first:,} to {last:,} of {total:,}.",
        first=first,
        last=run.updates_total,
        total=total,
    )
    if experiment.model == "perceptron":
        return _perceptron_scene(whole, study, timeline, options, which)
    at = timeline.at(run)
    main = _main_plane(study, at, options, over=batch_rings(sample, run, at))
    beside: list[Node] = [figures_row(study, at), update_table(sample, run, at), _weights(study, at, 0.42)]
    return _assembled(whole, timeline, options, main, beside, which)


def _perceptron_scene(
    whole: Study, study: Study, timeline: Timeline, options: Options, note: str = ""
) -> Scene:
    """`study` has the frames that are shown, which may be a stretch of the `whole` run."""
    sample, run, at = study.sample, study.run, timeline.at(study.run)
    others = perceptron.other_lines(whole) if OTHER_LINES.of(options) else []
    marks = [*others, *prediction(sample, run, at)]
    over = [*perceptron.weight_arrow(study, at), *batch_rings(sample, run, at)]
    main = plane(sample, marks, over, _("Decision boundary"), height=PLANE_HEIGHT)
    beside: list[Node] = [
        figures_row(study, at),
        *worked_updates(study, at, in_full=study is not whole),
        perceptron.mistakes_plot(study, timeline, 0.32),
        Row(
            [loss_plot(study, timeline, ACCENT, height=0.32, legend=False), _weights(study, at, 0.32)],
            narrowest=200,
        ),
    ]
    return _assembled(whole, timeline, options, main, beside, note)


def _main_plane(study: Study, at: np.ndarray, options: Options, **looks: Any) -> Plot:
    title = _("Fitted curve") if study.sample.dataset.is_regression else _("Decision boundary")
    if study.sample.dataset.is_slice:
        title = _("A slice through the model")
    return model_plane(
        study, at, options, colour_of(study), _("optimum"), title=title, height=PLANE_HEIGHT, **looks
    )


def _weights(study: Study, at: np.ndarray, height: float) -> Plot:
    reach = reach_of([study.run])
    if study.optimum:
        # Far-off targets are left off the axis, so that the bars stay readable.
        reach = min(max(reach, reach_of([study.optimum])), 3 * reach)
    return weights_plot(
        study.sample, study.run, at, colour_of(study), reach, study.target_weights, height=height
    )


def _assembled(
    study: Study, timeline: Timeline, options: Options, main: Plot, beside: list[Node], note: str
) -> Scene:
    outcome, warning = outcome_of(study, options), warning_for(study, options)
    under: list[Node] = [
        Text(warning, "warning"),
        Text(outcome, "lead"),
        Text(sentences(note, strategy_note([study]) or equation(study.sample, study.run)), "caption"),
    ]
    body = Column([Row([main, Column(beside)]), *under, caption(study.experiment, study.sample)])
    sheet, runs = sheet_of(study.experiment, study.sample), [shown(run_name(study), study)]
    return Scene(body, sentences(outcome, warning), timeline.clock, sheet, runs=runs)


def _below_optimum(study: Study) -> str:
    if not (study.optimum and study.run.settings.strength):
        return ""
    if study.train.loss.min() >= study.optimum.evaluate(*study.sample.train, frames=LAST).loss[0]:
        return ""
    return _("The optimum is of the loss plus the penalty, so the loss alone can dip below its dashed line.")


def warning_for(study: Study, options: Options) -> str:
    names = [said(study.sample.dataset.class_names[pen]) for pen in study.never_predicted]
    never = _("The model never predicts {classes}.", classes=listed(names)) if names else ""
    return sentences(advice.warning(study.diagnosis, options), never)


def strategy_note(studies: list[Study]) -> str:
    strategies = {study.run.strategy for study in studies}
    notes = {
        "ovr": _(
            "One-vs-rest is hatched where no model, or several, claim a place; the most confident one "
            "decides."
        ),
        "ovo": _("One-vs-one is hatched where the votes tie; the larger summed confidence decides."),
    }
    return sentences(*(note for strategy, note in notes.items() if strategy in strategies))


def outcome_of(study: Study, options: Options) -> str:
    """How the run ended, in a sentence or three."""
    run, judged = study.run, study.test or study.train
    if run.status == "diverged":
        return ""
    parts = []
    if study.sample.dataset.is_regression:
        score = number(judged.r2[-1], 2)
        parts.append(
            _("Test R² ends at {r2}.", r2=score) if study.test else _("Training R² ends at {r2}.", r2=score)
        )
    elif study.test:
        parts.append(_("It ends with {share} of the test points right.", share=percent(judged.accuracy[-1])))
    else:
        parts.append(
            _("It ends with {share} of the training points right.", share=percent(judged.accuracy[-1]))
        )
    if run.settings.prior != "flat" and study.weight_count > 1:
        prior, kept = _(PRIORS[run.settings.prior].label), int(study.nonzero[-1])
        parts.append(
            _("{prior} keeps {kept} of {count} weights.", prior=prior, kept=kept, count=study.weight_count)
        )
    if run.parts:
        parts.append(
            _(
                "{count} two-class models read {rows:,} rows in all.",
                count=len(run.parts),
                rows=int(run.rows_processed),
            )
        )
    if run.settings.model == "perceptron":
        if run.status == "converged":
            parts.append(_("It settles after {count:,} mistakes.", count=int(run.history.mistakes[-1])))
    elif not advice.is_fault(study.diagnosis):
        parts.append(advice.explanation(study.diagnosis, options))
    if study.nonzero[-1] == 0 and study.optimum and not study.optimum.weights.any() and run.settings.strength:
        parts.append(_("The prior is so strong that no weight is left."))
    return sentences(*parts)
