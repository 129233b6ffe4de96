"""Marking the files that students have handed in. Every solution is fitted and judged again."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from core.messages import InputError, Message
from core.support.progress import Progress
from playground.lessons.attempt import Attempt
from playground.lessons.course import Goals, Step, all_steps, lessons
from playground.lessons.hand_in import HandIn
from playground.pages.learn.judging import passes
from playground.state.cache import ResultCache
from playground.state.options import DAMAGE
from playground.text.language import _, listed

MOST_FILES = 1000


@dataclass
class Marking:
    files: list[tuple[str, HandIn]] = field(default_factory=list)  # each with the name of its file
    refused: list[tuple[str, Message]] = field(default_factory=list)
    _judged: dict[tuple[str, str], bool] = field(default_factory=dict)  # Interrupted work goes on from here.

    def add(self, file_name: str, content: bytes) -> None:
        """Take a file in, or note why not."""
        try:
            if len(self.files) >= MOST_FILES:
                raise InputError("At most {most:,} files are marked at once.", most=MOST_FILES)
            hand_in = HandIn.from_file(content)
            if same := next((name for name, other in self.files if other == hand_in), None):
                raise InputError("It repeats “{file}”.", file=same)
        except InputError as error:
            self.refused.append((file_name, error.message))
        else:
            self.files = sorted([*self.files, (file_name, hand_in)], key=lambda file: file[1].name.casefold())

    @property
    def steps(self) -> list[Step]:
        """The tasks, and then the lessons' steps, that anyone has tried."""
        tasks = {step.key: step for _name, one in self.files for step in one.task_steps}
        tried = {key for _name, one in self.files for key in one.solutions}
        return [step for step in (*tasks.values(), *all_steps()) if step.key in tried]

    def attempt(self, row: int, step: Step) -> Attempt | None:
        """Return as much of a solution as the step allows, or None if it was not tried."""
        if (record := self.files[row][1].solutions.get(step.key)) is None:
            return None
        try:
            return Attempt.from_record(record).within(step)
        except DAMAGE:
            return Attempt()

    def marks(self, progress: Progress) -> dict[str, list[bool | None]]:
        """Return for each step whether each student passed it; None for one who did not try."""
        cache, steps, marks = ResultCache(), self.steps, defaultdict(list)
        # Step by step, so that the fits of a step's preset stay in the cache.
        for column, step in enumerate(steps):
            for row, (_name, hand_in) in enumerate(self.files):
                progress.report((column + row / len(self.files)) / len(steps))
                key = step.key, json.dumps(hand_in.solutions.get(step.key))
                if key not in self._judged and (attempt := self.attempt(row, step)):
                    self._judged[key] = passes(step, attempt, cache)
                marks[step.key].append(self._judged.get(key))
        return marks

    def twins(self, step: Step) -> list[tuple[list[int], int]]:
        """Return each group of students who drew the very same points, with the number of those points."""
        if not step.draw:
            return []
        given, groups = set(Attempt().setup(ResultCache(), step).experiment.drawing.added), defaultdict(list)
        for row in range(len(self.files)):
            attempt = self.attempt(row, step)
            if attempt and attempt.drawing and (drawn := frozenset(attempt.drawing.added) - given):
                groups[drawn].append(row)
        return [(rows, len(drawn)) for drawn, rows in groups.items() if len(rows) > 1]

    def remarks(self) -> Iterator[str]:
        """Say what a teacher should look at before trusting the table."""
        by_name, by_title = defaultdict(list), defaultdict(list)
        for file_name, hand_in in self.files:
            by_name[hand_in.name.casefold()].append(file_name)
        for file_names in (names for names in by_name.values() if len(names) > 1):
            yield _(
                "These differing files have the same name in them, and each has a row: {files}.",
                files=listed(file_names),
            )
        for step in self.steps:
            if isinstance(step.exercise, Goals):
                by_title[step.title].append(heading_of(step))
            for rows, count in self.twins(step):
                names = listed([self.files[row][1].name for row in rows])
                yield _(
                    "{step}: identical drawings of {count} points, by {names}.",
                    step=heading_of(step),
                    count=count,
                    names=names,
                )
        for headings in (headings for headings in by_title.values() if len(headings) > 1):
            yield _(
                "These tasks share a title but differ, so check which one you set: {tasks}.",
                tasks=listed(headings),
            )


def heading_of(step: Step) -> str:
    if isinstance(step.exercise, Goals):
        return f"{step.title or _('Task')} ({step.lesson.removeprefix('task-')[:4]})"
    return f"{list(lessons()).index(step.lesson) + 1}.{step.number} {_(step.title)}"
