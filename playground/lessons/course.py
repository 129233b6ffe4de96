"""The lessons as they are written in `content`, one file each. docs/lessons.md describes the format."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from core.experiment import Experiment

CONTENT = Path(__file__).parent / "content"

Changes = Mapping[str, Any]  # settings of the experiment, options of the view, and `points`, by name


class Hint(NamedTuple):
    """Takes the place of a task's `not_yet`, for one way of going wrong."""

    when: str
    say: str
    after: Changes  # an attempt that goes wrong in that way


@dataclass(frozen=True)
class Task:
    """Something to do. It is done when every condition in `check` holds."""

    ask: str
    check: Sequence[str]
    not_yet: str
    done: str
    shows: Sequence[str]  # what `done` says, as conditions that hold at the solution
    solution: Changes
    miss: Changes  # an honest attempt that fails
    hints: Sequence[Hint] = ()


@dataclass(frozen=True)
class Prediction:
    """A question. Answering makes the changes in `then`, and the choice whose condition holds is right."""

    ask: str
    choices: Sequence[tuple[str, str]]  # the words, and the condition
    because: str
    shows: Sequence[str]  # what `because` says, as conditions
    then: Changes = field(default_factory=dict)
    picture: str = ""  # takes the place of the step's own, which would give the answer away


class Goal(NamedTuple):
    measure: str
    side: Literal["least", "most"]  # whether the bound is the least or the most that passes
    bound: float


@dataclass(frozen=True)
class Goals:
    """A teacher's task. It is done when every goal is met. Its words are the teacher's, and only text."""

    ask: str
    goals: Sequence[Goal]


@dataclass(frozen=True)
class Step:
    lesson: str
    number: int
    title: str
    text: str
    formula: str
    picture: str
    preset: Changes
    claims: Sequence[str]  # what the words say about the preset, as conditions for the tests
    exercise: Task | Prediction | Goals
    code: Sequence[str] = ()  # the functions that compute the formula, if it is one that is computed
    controls: Sequence[str] = ()
    draw: bool = False
    variants: Mapping[str, Changes] = field(default_factory=dict)
    slips: Sequence[str] = ()
    derivation: Sequence[tuple[str, str]] = ()  # a reason, and the line that follows from it
    start: Experiment | None = None  # what the preset changes, if that is not the plainest model

    @property
    def key(self) -> str:
        return f"{self.lesson} {self.number}"

    def texts(self) -> Iterator[str]:
        """Return all that is to be translated."""
        yield from (self.title, self.text, *self.slips)
        yield from (reason for reason, _line in self.derivation)
        match self.exercise:
            case Task(ask, _, not_yet, done, hints=hints):
                yield from (ask, not_yet, done, *(hint.say for hint in hints))
            case Prediction(ask, choices, because):
                yield from (ask, *(words for words, _condition in choices), because)


@dataclass(frozen=True)
class Lesson:
    name: str
    file: str
    title: str
    steps: Sequence[Step]


@cache
def lessons() -> dict[str, Lesson]:
    """Return the lessons by name, in the order of their files."""
    return {lesson.name: lesson for lesson in map(_read, sorted(CONTENT.glob("*.toml")))}


def all_steps() -> list[Step]:
    return [step for lesson in lessons().values() for step in lesson.steps]


def step_at(lesson: str, number: object) -> Step | None:
    return next((step for step in all_steps() if step.key == f"{lesson} {number}"), None)


def _task(hint: Sequence[Mapping[str, Any]] = (), **task: Any) -> Task:
    return Task(**task, hints=[Hint(**one) for one in hint])


def _read(path: Path) -> Lesson:
    name, content = path.stem.partition("-")[2], tomllib.loads(path.read_text(encoding="utf-8"))
    steps = []
    for number, step in enumerate(content["step"], start=1):
        exercise = _task(**step.pop("task")) if "task" in step else Prediction(**step.pop("prediction"))
        preset = content["preset"] | step.pop("preset", {})
        steps.append(Step(name, number, preset=preset, exercise=exercise, **step))
    return Lesson(name, path.name, content["title"], steps)
