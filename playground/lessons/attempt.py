"""What a student has done to one step, and how much of that the step lets them do."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from core.datasets.drawing import Drawing
from core.experiment import check_whole, checked
from playground.lessons.course import Changes, Prediction, Step, Task
from playground.lessons.setup import PLAIN, LessonSetup
from playground.state.cache import ResultCache
from playground.state.runs import SET_ON_STAGE
from playground.storage.link import pack_drawing, unpack_drawing
from playground.storage.record import SETTINGS

_FIELDS = {
    "method": ("optimizer", "batch_size"),
    "strength": ("strength", "hold"),
    "scale": ("scale", "hold"),
}


@dataclass(frozen=True)
class Attempt:
    changes: Changes = field(default_factory=dict)
    drawing: Drawing | None = None  # None: the preset's own
    answer: int | None = None

    def record(self) -> list[Any]:
        return [dict(self.changes), self.drawing and pack_drawing(self.drawing), self.answer]

    @classmethod
    def from_record(cls, record: Any) -> Self:
        changes, drawing, answer = record
        for name in changes.keys() & SETTINGS:
            checked(name, changes[name])
        if not (answer is None or type(answer) is int):
            raise ValueError("no such choice")
        return cls(changes, unpack_drawing(drawing) if drawing else None, answer)

    def within(self, step: Step) -> Self:
        """Return the attempt without what the step's controls, pen and picture cannot have done.

        Raise ValueError if the rest does not suit the step.
        """
        choices = step.exercise.choices if isinstance(step.exercise, Prediction) else ()
        if self.answer is not None and not 0 <= self.answer < len(choices):
            raise ValueError("no such choice")
        changes = {name: value for name, value in self.changes.items() if name in _changeable(step)}
        settings = {name: value for name, value in {**step.preset, **changes}.items() if name in SETTINGS}
        check_whole((step.start or PLAIN).but(**{name: checked(name, v) for name, v in settings.items()}))
        return replace(self, changes=changes, drawing=self.drawing if step.draw else None)

    def setup(self, cache: ResultCache, step: Step) -> LessonSetup:
        setup = LessonSetup(cache, step.start or PLAIN).but(step.preset)
        if isinstance(step.exercise, Prediction) and self.answer is not None:
            setup = setup.but(step.exercise.then)
        return self.applied_to(setup)

    def applied_to(self, setup: LessonSetup) -> LessonSetup:
        setup = setup.but(self.changes)
        return setup.drawn(self.drawing) if self.drawing else setup

    def picture_name(self, step: Step) -> str:
        revealed = isinstance(step.exercise, Prediction) and self.answer is not None and step.exercise.picture
        return revealed or step.picture


def _changeable(step: Step) -> set[str]:
    names = {name for control in step.controls for name in _FIELDS.get(control, (control,))}
    # A picture's dial may set the strength. That counts in a task only if its solution needs it.
    if isinstance(step.exercise, Prediction):
        return names | set(SET_ON_STAGE)
    needed = step.exercise.solution if isinstance(step.exercise, Task) else {}
    return names | {name for name in SET_ON_STAGE if name not in SETTINGS or name in needed}
