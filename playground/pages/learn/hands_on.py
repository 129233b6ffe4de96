"""A step's controls and its live picture."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from core.data.drawing import Drawing
from core.experiment import Experiment
from core.messages import N_, InputError
from playground import live
from playground.controls import controls
from playground.figures.parts import PART, part_name, sides_of
from playground.lab import Lab
from playground.language import _
from playground.lessons.course import Step
from playground.lessons.pictures import restricted
from playground.lessons.progress import Progress
from playground.lessons.trial import Trial
from playground.options import Options
from playground.pages.learn.state import attempt, change, progress, shown_trial
from playground.settings import strategy_of
from playground.stage.scene import Scene
from playground.views.descent.ground import picked
from playground.views.lessons.logistic_distribution import LOCATION, LOCATIONS, SCALE, SCALES
from playground.views.lessons.squared_sigmoid import STARTS, WRONGNESS
from playground.views.priors.sweep import Sweep
from playground.visit import current, sent_drawing
from playground.widgets import widget
from playground.wording import number

SLIDERS = {
    LOCATION.name: (LOCATION, LOCATIONS, N_("Location μ"), N_("Where the curve passes one half.")),
    SCALE.name: (SCALE, SCALES, N_("Scale γ"), N_("How wide the curve is. A smaller scale is steeper.")),
    WRONGNESS.name: (
        WRONGNESS,
        STARTS,
        N_("How wrong the start is"),
        N_("Both runs start from the best fit turned round. This is the mean size of its scores."),
    ),
}


def step_controls(step: Step, trial: Trial) -> None:
    for name in step.controls:
        if name in SLIDERS:
            slider(name, trial.options)
        elif name == PART.name:
            part_list(trial)
        else:
            controls([name], trial.experiment, trial.sample, change)


def part_list(trial: Trial) -> None:
    sample, part = trial.sample, PART.of(trial.options)
    parts = [[], *sides_of(sample.classes, strategy_of(trial.experiment, sample))]
    widget(
        "list",
        PART.name,
        _("Two-class model"),
        part if part in parts else [],
        parts,
        lambda new: change(part=new),
        lambda sides: part_name(sample, sides) if sides else _("All two-class models together"),
        help=_("Look at one of the models alone."),
    )


def picture(now: Progress, trial: Trial) -> None:
    step, is_answered = now.step, now.attempt.answer is not None

    def view(lab: Lab, experiment: Experiment, options: Options) -> Scene:
        scene = now.attempt.picture(step).scene(lab, experiment, options)
        # With keys of its own, a step plays from its start and shares no undo with another.
        return replace(
            scene,
            body=restricted(scene.body, pen=step.draw and now.is_unlocked, warnings=now.is_unlocked),
            clock=scene.clock and replace(scene.clock, key=f"{step.key} {is_answered} {scene.clock.key}"),
            sheet=scene.sheet and replace(scene.sheet, key=step.key),
        )

    live.show(view, trial.experiment, trial.options, {"drawing": take_drawing, "pick": pick, "dial": dial})


def slider(name: str, options: Options) -> None:
    option, choices, label, about = SLIDERS[name]
    value = option.of(options)
    widget("slider", name, _(label), value, choices, lambda new: change(**{name: new}), number, help=_(about))


def take_drawing(message: dict[str, Any]) -> None:
    current().revision = str(message["revision"])
    if message["sheet"] == progress().step.key:
        experiment = shown_trial().experiment
        drawing = sent_drawing({**message, "sheet": experiment.sheet}, experiment)
        attempt(drawing=None if drawing == Drawing() else drawing)  # Reset brings the preset's points back


def pick(place: list[float]) -> None:
    trial = shown_trial()
    with suppress(InputError):  # the map has gone since it was clicked
        change(**picked(trial.lab, trial.experiment, trial.options, place))


def dial(tick: int) -> None:
    now, trial = progress(), shown_trial()
    if now.attempt.picture(now.step).page != "priors":
        change(threshold=tick + 1)
        return
    rungs = Sweep(trial.lab, trial.experiment).dial
    if tick in range(len(rungs.values)):
        change(**{rungs.hold: float(rungs.values[int(tick)])})
