"""Where a student is and what they have done, apart from their own work."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from playground.lessons.attempt import Attempt
from playground.lessons.course import Prediction, Step, all_steps
from playground.lessons.tasks import code_of, from_task_link
from playground.state.options import DAMAGE


@dataclass(frozen=True)
class LessonProgress:
    """The browser stores each entry by itself, so that two tabs can add to them without overwriting.

    They may come back damaged, or from older lessons. What no longer fits is passed over.
    """

    entries: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def tasks(self) -> dict[str, Step]:
        """The teachers' tasks that have been opened, by their links."""
        tasks = {}
        for token in (token for name, token in self.entries.items() if name.startswith("task ")):
            with suppress(*DAMAGE):
                tasks[token] = from_task_link(token)
        return tasks

    @property
    def steps(self) -> list[Step]:
        return [*all_steps(), *self.tasks.values()]

    @cached_property
    def step(self) -> Step:
        return next((step for step in self.steps if step.key == self.entries.get("step")), all_steps()[0])

    @cached_property
    def passed(self) -> frozenset[str]:
        return frozenset(step.key for step in self.steps if self.entries.get(f"passed {step.key}"))

    @cached_property
    def attempt(self) -> Attempt:
        return self.attempt_on(self.step)

    @property
    def is_unlocked(self) -> bool:
        """The controls, the pen and the slips would give a prediction away, so they wait for it."""
        return not isinstance(self.step.exercise, Prediction) or self.attempt.answer is not None

    def attempt_at(self, key: str) -> Attempt:
        """Return an attempt as it is stored. The key may be of anything that is shown like a step."""
        with suppress(*DAMAGE):
            return Attempt.from_record(self.entries[f"attempt {key}"])
        return Attempt()

    def attempt_on(self, step: Step) -> Attempt:
        with suppress(*DAMAGE):
            return self.attempt_at(step.key).within(step)
        return Attempt()

    def solution(self, step: Step) -> Attempt | None:
        """Return the attempt that passed, which outlasts whatever is tried after it."""
        with suppress(*DAMAGE):
            return Attempt.from_record(self.entries[f"passed {step.key}"])
        return None

    def at(self, step: Step) -> Self:
        return self._with({"step": step.key})

    def at_task(self, token: str) -> Self:
        """Go to a teacher's task. Raise InputError if its link cannot be opened."""
        return self.at(from_task_link(token))._with({f"task {code_of(token)}": token})

    def solved(self) -> Self:
        """Return the progress with the present attempt as the present step's solution."""
        return self._with({f"passed {self.step.key}": self.attempt.record()})

    def passing(self, *keys: str) -> Self:
        """Tick steps whose solutions are not known."""
        return self._with({f"passed {key}": self.entries.get(f"passed {key}") or True for key in keys})

    def attempted(self, attempt: Attempt, key: str = "") -> Self:
        """Return the progress with this attempt at the step `key`, or at the present one."""
        return self._with({f"attempt {key or self.step.key}": attempt.record()})

    def _with(self, entries: Mapping[str, Any]) -> Self:
        return replace(self, entries={**self.entries, **entries})
