"""The file that a student hands in: a name and solutions, but no marks. docs/teaching.md describes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from core.messages import N_
from playground.lessons.attempt import Attempt
from playground.lessons.course import Step
from playground.lessons.progress import LessonProgress
from playground.lessons.tasks import from_task_link
from playground.storage.envelope import Envelope, checked_text

LONGEST_NAME = 80
_MOST_TASKS = 200
_FILE = Envelope("linear-playground-hand-in", 1, N_("It was not made with “Hand in”."))


@dataclass(frozen=True)
class HandIn:
    name: str
    solutions: Mapping[str, Any]  # the record of an attempt, by the key of its step
    tasks: Sequence[str]  # the links of the teachers' tasks among those steps

    @classmethod
    def of(cls, name: str, progress: LessonProgress) -> Self:
        """Gather the attempt that passed each step, or else the latest one."""
        attempts = {step.key: progress.solution(step) or progress.attempt_on(step) for step in progress.steps}
        solutions = {
            key: attempt.record()
            for key, attempt in attempts.items()
            if attempt != Attempt() or isinstance(progress.entries.get(f"passed {key}"), list)
        }
        return cls(
            name, solutions, [token for token, task in progress.tasks.items() if task.key in solutions]
        )

    @property
    def task_steps(self) -> list[Step]:
        return list(map(from_task_link, self.tasks))

    def to_file(self) -> bytes:
        return _FILE.written(name=self.name, solutions=self.solutions, tasks=self.tasks)

    @classmethod
    def from_file(cls, content: bytes) -> Self:
        with _FILE.opened(content) as record:
            name = " ".join(checked_text(record["name"], LONGEST_NAME).split())
            opened = cls(name, {**record["solutions"]}, list(record["tasks"]))
            if not name or len(opened.tasks) > _MOST_TASKS:
                raise ValueError("no name, or too many tasks")
            # Each raises if it is damaged.
            _ = opened.task_steps, list(map(Attempt.from_record, opened.solutions.values()))
            return opened
