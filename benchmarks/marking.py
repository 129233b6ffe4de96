"""Mark a lecture hall's files: python -m benchmarks.marking

Every student has done the whole course and a teacher's task, each with drawings of their own.
"""

import time
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.report import print_table
from core.datasets.drawing import GRID, Drawing, Point
from core.support.progress import Progress
from playground.lessons.attempt import Attempt
from playground.lessons.course import Step, Task
from playground.lessons.hand_in import HandIn
from playground.lessons.progress import LessonProgress
from playground.lessons.tasks import to_task_link
from playground.pages.teach.marking import Marking
from playground.state.cache import ResultCache
from playground.state.workspace import Workspace
from playground.storage.link import to_link

STUDENTS = 120
GOALS = [("test_accuracy", "least", 0.9), ("nonzero", "most", 4)]
TASK = {"title": "Sparse", "question": "", "controls": ["strength"], "draw": True, "goals": GOALS}


def attempt_by(rng: np.random.Generator, step: Step, cache: ResultCache) -> Attempt:
    """Return a step's solution, with a point more and any typed value a little off."""
    solution = step.exercise.solution if isinstance(step.exercise, Task) else {"strength": 0.03}
    if choices := getattr(step.exercise, "choices", ()):
        return Attempt(answer=int(rng.integers(len(choices))))
    typed = {
        name: solution[name] * rng.uniform(0.9, 1.1)
        for name in ("strength", "learning_rate")
        if solution.get(name)
    }
    drawing = Attempt(solution).setup(cache, step).experiment.drawing
    across, up = rng.integers(GRID // 4, 3 * GRID // 4, 2).tolist()
    own: Drawing = replace(drawing, added=(*drawing.added, Point(across, up, 0, 0)))
    return Attempt({**solution, **typed}, own)


def file_of(student: int, cache: ResultCache) -> bytes:
    rng = np.random.default_rng(student)
    progress = LessonProgress().at_task(to_task_link(TASK, to_link(Workspace())[0]))
    for step in progress.steps:
        progress = progress.attempted(attempt_by(rng, step, cache), step.key)
    return HandIn.of(f"Student {student}", progress).to_file()


def main() -> None:
    threadpool_limits(1)
    cache = ResultCache()
    files, rows = [file_of(student, cache) for student in range(STUDENTS)], []
    for count in (1, STUDENTS // 10, STUDENTS):  # The first is only to get past compiling.
        began, marking = time.perf_counter(), Marking()
        for student, content in enumerate(files[:count]):
            marking.add(f"{student}.json", content)
        steps = len(marking.marks(Progress()))
        list(marking.remarks())
        rows.append(
            [
                str(count),
                str(steps),
                f"{max(map(len, files)) / 1e3:.0f} KB",
                f"{time.perf_counter() - began:.1f} s",
            ]
        )
    print_table(["files", "steps in each", "the largest file", "marked in"], rows[1:])


if __name__ == "__main__":
    main()
