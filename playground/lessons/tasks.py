"""A task that a teacher has set: a step like the lessons', which travels in a link.

Its text is "<version>.<the task, deflated>~<the link of the experiment that it starts from>".
"""

import hashlib
import json
import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from core.experiment import Experiment
from core.messages import N_, InputError
from playground.lessons.course import Goal, Goals, Step
from playground.settings import SETTINGS
from playground.state.options import DAMAGE
from playground.storage.compression import deflated, inflated
from playground.storage.envelope import checked_text
from playground.storage.link import from_link
from playground.storage.record import check_version

VERSION = 1
LONGEST_TITLE, LONGEST_QUESTION = 80, 1000
# With another data set, a goal would no longer be the one that was set.
CONTROLS = tuple(name for name in SETTINGS if name not in ("task", "source", "hold"))


class Aim(NamedTuple):
    """A measure of the lessons that a goal can be set on, and the goal that the menu begins with."""

    label: str
    side: Literal["least", "most"]
    bound: float
    task: str = ""  # the only one that has this measure
    is_share: bool = False


AIMS = {
    "test_accuracy": Aim(N_("Test accuracy"), "least", 0.9, "classification", is_share=True),
    "accuracy": Aim(N_("Training accuracy"), "least", 0.9, "classification", is_share=True),
    "errors": Aim(N_("Training points wrong"), "most", 0, "classification"),
    "test_mse": Aim(N_("Test MSE"), "most", 1, "regression"),
    "mse": Aim(N_("Training MSE"), "most", 1, "regression"),
    "test_loss": Aim(N_("Test loss"), "most", 0.3),
    "loss": Aim(N_("Training loss"), "most", 0.3),
    "nonzero": Aim(N_("Nonzero weights"), "most", 4),
    "largest_weight": Aim(N_("Largest weight"), "most", 2),
    "degree": Aim(N_("Polynomial degree"), "most", 3),
    "drawn": Aim(N_("Points drawn"), "most", 5),
    "kept": Aim(N_("Points of the data set left"), "least", 100),
}


def aims_for(experiment: Experiment) -> list[str]:
    return [name for name, aim in AIMS.items() if aim.task in ("", experiment.task)]


def to_task_link(record: Mapping[str, Any], experiment_link: str) -> str:
    """Write a task. `record` has its title, question, controls, draw and goals."""
    text = json.dumps(record, separators=(",", ":"), ensure_ascii=False)
    return f"{VERSION}.{deflated(text.encode())}~{experiment_link}"


def code_of(token: str) -> str:
    """Return a name for a task, which changes with anything in it."""
    return hashlib.sha256(token.encode()).hexdigest()[:12]


@lru_cache(maxsize=64)
def from_task_link(token: str) -> Step:
    try:
        own, experiment_link = token.split("~")
        version, body = own.split(".")
        check_version(int(version), VERSION)
        start = from_link(experiment_link).workspace.experiment
        step = task_step(f"task-{code_of(token)}", json.loads(inflated(body)), start)
        if not (isinstance(step.exercise, Goals) and step.exercise.goals):
            raise ValueError("no goal")
        return step
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError("It is damaged or cut short. Ask for it again, and copy all of it.") from error


def task_step(name: str, record: Mapping[str, Any], start: Experiment) -> Step:
    """Check a task's record, and make it a step. A goal is only ever looked up and compared."""
    goals, controls = [Goal(*goal) for goal in record["goals"]], tuple(dict.fromkeys(record["controls"]))
    if len(goals) > len(AIMS) or not set(controls) <= set(CONTROLS) or type(record["draw"]) is not bool:
        raise ValueError("no such task")
    for measure, side, bound in goals:
        if measure not in aims_for(start) or side not in ("least", "most") or not math.isfinite(bound):
            raise ValueError("no such goal")
    exercise = Goals(checked_text(record["question"], LONGEST_QUESTION), goals)
    title = checked_text(record["title"], LONGEST_TITLE)
    return Step(
        name,
        1,
        title,
        "",
        "",
        "training",
        {},
        (),
        exercise,
        controls=controls,
        draw=record["draw"],
        start=start,
    )
