"""One model learning: the plane, the loss and the weights, on one clock."""

from typing import Any

import numpy as np

from core.experiment import Experiment
from core.messages import InputError
from core.priors import PRIORS
from core.studies.study import Study
from playground.figures import perceptron
from playground.figures.curves import figures_row, loss_plot
from playground.figures.parts import PART, balance, part_marks, sides_of
from playground.figures.plane import caption, plane, prediction, sheet_of, target
from playground.figures.timeline import Timeline, timeline_of
from playground.figures.updates import SEVERAL_MODELS, batch_rings, update_table
from playground.figures.weights import equation, reach_of, weights_plot
from playground.lab import Lab
from playground.language import _, said, sentences
from playground.options import Options, one_of
from playground.palette import ACCENT, PRIOR_COLOURS
from playground.stage.scene import Column, Node, Plot, Row, Scene, Text
from playground.views.waiting import PLANE_HEIGHT, or_points
from playground.wording import number, percent

OTHER_LINES = one_of("other_lines", (False, True))


def model_plane(
    study: Study, at: np.ndarray, options: Options, colour: str, label: str = "", /, **looks: Any
) -> Plot:
    """The model over the points, with its optimum; or the one of its two-class models that is picked out."""
    sample, run, sides = study.sample, study.run, PART.of(options)
    if run.parts and sides in sides_of(run.classes, run.strategy):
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
        return _perceptron_scene(study, timeline, options)
    at, colour = timeline.at(study.run), colour_of(study)
    many = study.run.strategy is not None
    beside: list[Node] = [
        figures_row(study, at),
        loss_plot(study, timeline, colour, height=0.33 if many else 0.44),
        _weights(study, at, 0.54 if many else 0.43),
    ]
    if timeline.is_still:
        no_curve = _(
            "The exact optimizer takes no steps, so there is no loss curve. Choose another to watch one."
        )
        beside[1:] = [_weights(study, at, 0.8), Text(no_curve, "caption")]
    return _assembled(study, timeline, _main_plane(study, at, options), beside)


@or_points
def updates_scene(lab: Lab, experiment: Experiment, options: Options) -> Scene:
    """The first updates one at a time, each with its batch and its numbers."""
    study = lab.study(experiment, "updates")
    run, sample = study.run, study.sample
    if run.parts:
        raise InputError(SEVERAL_MODELS)
    if run.updates is None:
        return scene(lab, experiment, options)
    timeline = timeline_of([run], "updates", seconds_a_tick=1)
    if experiment.model == "perceptron":
        return _perceptron_scene(study, timeline, options)
    at = timeline.at(run)
    main = _main_plane(study, at, options, over=batch_rings(sample, run, at))
    beside: list[Node] = [figures_row(study, at), update_table(sample, run, at), _weights(study, at, 0.42)]
    return _assembled(study, timeline, main, beside)


def _perceptron_scene(study: Study, timeline: Timeline, options: Options) -> Scene:
    sample, run, at = study.sample, study.run, timeline.at(study.run)
    others = perceptron.other_lines(study) if OTHER_LINES.of(options) else []
    marks = [*others, *prediction(sample, run, at)]
    over = [*perceptron.weight_arrow(study, at), *batch_rings(sample, run, at)]
    main = plane(sample, marks, over, _("Decision boundary"), height=PLANE_HEIGHT)
    beside: list[Node] = [
        perceptron.rule_text(study, at),
        perceptron.mistakes_plot(study, timeline, 0.34),
        Row(
            [loss_plot(study, timeline, ACCENT, height=0.35, legend=False), _weights(study, at, 0.35)],
            narrowest=200,
        ),
    ]
    return _assembled(study, timeline, main, [figures_row(study, at), *beside])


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


def _assembled(study: Study, timeline: Timeline, main: Plot, beside: list[Node]) -> Scene:
    outcome, warning = outcome_of(study), sentences(*map(said, study.run.notes))
    under: list[Node] = [
        Text(warning, "warning"),
        Text(outcome, "lead"),
        Text(strategy_note([study]) or equation(study.sample, study.run), "caption"),
    ]
    body = Column([Row([main, Column(beside)]), *under, caption(study.experiment, study.sample)])
    return Scene(body, sentences(outcome, warning), timeline.clock, sheet_of(study.experiment, study.sample))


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


def outcome_of(study: Study) -> str:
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
            count = int(run.history.mistakes[-1])
            once = _("It settles after one mistake.")
            parts.append(once if count == 1 else _("It settles after {count:,} mistakes.", count=count))
    elif run.status == "unfinished" and study.optimum:
        gap = number(run.history.objective[-1] - study.optimum.history.objective[-1], 2)
        parts.append(_("The objective is still {gap} above its optimum.", gap=gap))
        if study.oscillates:
            parts.append(_("It keeps jumping about: lower the rate, or choose the cosine schedule."))
    if study.nonzero[-1] == 0 and run.settings.strength:
        parts.append(_("The prior is so strong that no weight is left: lower its strength."))
    return sentences(*parts)
