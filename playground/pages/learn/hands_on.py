"""A step's controls and its live picture."""

from dataclasses import replace
from functools import partial

from core.experiment import Experiment
from core.messages import N_
from playground.figures.parts import PART, part_name, sides_of
from playground.lessons.attempt import Attempt
from playground.lessons.course import Prediction, Step
from playground.lessons.setup import LessonSetup
from playground.pages.learn.state import change
from playground.pages.learn.views.pictures import PICTURES, apart, restricted
from playground.pages.learn.views.squared_sigmoid import STARTS, WRONGNESS
from playground.settings import SETTINGS, Variant, strategy_of
from playground.stage.scene import Scene
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.text.language import _
from playground.text.wording import number
from playground.ui import live
from playground.ui.controls import controls, offer_advice_on
from playground.ui.widgets import widget

SLIDERS = {
    WRONGNESS.name: (
        WRONGNESS,
        STARTS,
        N_("How wrong the start is"),
        N_("Both runs start from the best fit turned round. This is the mean size of its scores."),
    ),
}


def step_controls(step: Step, setup: LessonSetup) -> None:
    # In a task, advice under the picture would give the solution away.
    if isinstance(step.exercise, Prediction):
        offer_advice_on([name for name in step.controls if name in SETTINGS], [Variant(setup.experiment)])
    for name in step.controls:
        if name in SLIDERS:
            slider(step, name, setup.options)
        elif name == PART.name:
            part_list(step, setup)
        else:
            controls([name], [Variant(setup.experiment)], setup.prepared, partial(change, step))


def part_list(step: Step, setup: LessonSetup) -> None:
    prepared, part = setup.prepared, PART.of(setup.options)
    parts = [[], *sides_of(prepared.classes, strategy_of(setup.experiment, prepared))]
    widget(
        "list",
        PART.name,
        _("Two-class model"),
        part if part in parts else [],
        parts,
        lambda new: change(step, part=new),
        lambda sides: part_name(prepared, sides) if sides else _("All two-class models together"),
        help=_("Look at one of the models alone."),
    )


def picture(step: Step, attempt: Attempt, setup: LessonSetup, has_pen: bool = True) -> None:
    is_answered = attempt.answer is not None
    is_unlocked = is_answered or not isinstance(step.exercise, Prediction)

    def view(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
        scene = PICTURES[attempt.picture_name(step)].scene(cache, experiment, options)
        body = restricted(scene.body, pen=has_pen and step.draw and is_unlocked, warnings=is_unlocked)
        return apart(replace(scene, body=body), step.key, is_answered)

    live.show(view, setup.experiment, setup.options)


def slider(step: Step, name: str, options: Options) -> None:
    option, choices, label, about = SLIDERS[name]
    value = option.of(options)
    widget(
        "slider",
        name,
        _(label),
        value,
        choices,
        lambda new: change(step, **{name: new}),
        number,
        help=_(about),
    )
