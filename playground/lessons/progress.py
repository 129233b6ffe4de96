"""Where a student is and what they have done, apart from their own work."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from core.datasets.drawing import Drawing
from playground.lessons.course import Changes, Prediction, Step, all_steps
from playground.lessons.setup import LessonSetup
from playground.state.cache import ResultCache
from playground.state.options import DAMAGE
from playground.storage.link import pack_drawing, unpack_drawing


@dataclass(frozen=True)
class Attempt:
    """What the student has done to one step's preset."""

    changes: Changes = field(default_factory=dict)
    drawing: Drawing | None = None  # None: the preset's own
    answer: int | None = None

    def setup(self, cache: ResultCache, step: Step) -> LessonSetup:
        setup = LessonSetup(cache).but(step.preset)
        if isinstance(step.exercise, Prediction) and self.answer is not None:
            setup = setup.but(step.exercise.then)
        setup = setup.but(self.changes)
        return setup.drawn(self.drawing) if self.drawing else setup

    def picture_name(self, step: Step) -> str:
        revealed = isinstance(step.exercise, Prediction) and self.answer is not None and step.exercise.picture
        return revealed or step.picture


@dataclass(frozen=True)
class LessonProgress:
    """The browser stores each entry by itself, so that two tabs can add to them without overwriting.

    They may come back damaged, or from older lessons. What no longer fits is passed over.
    """

    entries: Mapping[str, Any] = field(default_factory=dict)

    @property
    def step(self) -> Step:
        return next((step for step in all_steps() if step.key == self.entries.get("step")), all_steps()[0])

    @property
    def passed(self) -> frozenset[str]:
        return frozenset(step.key for step in all_steps() if self.entries.get(f"passed {step.key}"))

    @property
    def attempt(self) -> Attempt:
        return self.attempt_at(self.step.key)

    @property
    def is_unlocked(self) -> bool:
        """The controls, the pen and the slips would give a prediction away, so they wait for it."""
        return not isinstance(self.step.exercise, Prediction) or self.attempt.answer is not None

    def attempt_at(self, key: str) -> Attempt:
        with suppress(*DAMAGE):
            steps = {step.key: step for step in all_steps()}
            return _checked_attempt(steps[key], *self.entries[f"attempt {key}"])
        return Attempt()

    def at(self, step: Step) -> Self:
        return self._with({"step": step.key})

    def passing(self, *keys: str) -> Self:
        return self._with({f"passed {key}": True for key in keys})

    def attempted(self, attempt: Attempt, key: str = "") -> Self:
        """Return the progress with this attempt at the step `key`, or at the present one."""
        entry = [dict(attempt.changes), attempt.drawing and pack_drawing(attempt.drawing), attempt.answer]
        return self._with({f"attempt {key or self.step.key}": entry})

    def _with(self, entries: Mapping[str, Any]) -> Self:
        return replace(self, entries={**self.entries, **entries})


def _checked_attempt(step: Step, changes: Any, drawing: Any, answer: Any) -> Attempt:
    choices = step.exercise.choices if isinstance(step.exercise, Prediction) else ()
    if not (answer is None or (type(answer) is int and 0 <= answer < len(choices))):
        raise ValueError("no such choice")
    if changes.keys() & {"source", "points", "erased", "cleared"}:
        raise ValueError("no control of a lesson changes these")
    LessonSetup(ResultCache()).but(
        {name: value for name, value in step.preset.items() if name != "points"}
    ).but(changes)
    return Attempt(changes, unpack_drawing(drawing) if drawing else None, answer)
