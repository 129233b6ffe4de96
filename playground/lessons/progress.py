"""Where a student is and what they have done, kept in the tab apart from their own work."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from core.data.drawing import MOST_POINTS, Drawing
from core.experiment import Experiment
from playground.lab import Lab
from playground.lessons.course import Changes, Prediction, Step, all_steps
from playground.lessons.pictures import PICTURES, Picture
from playground.lessons.trial import Trial
from playground.storage.record import DAMAGE
from playground.work import Work

MOST_ATTEMPTS = 8  # the latest steps, whose changes and drawings are remembered


@dataclass(frozen=True)
class Attempt:
    """What the student has done to one step's preset."""

    changes: Changes = field(default_factory=dict)
    drawing: Drawing | None = None  # None: the preset's own
    answer: int | None = None

    def trial(self, lab: Lab, step: Step) -> Trial:
        trial = Trial(lab).but(step.preset)
        if isinstance(step.exercise, Prediction) and self.answer is not None:
            trial = trial.but(step.exercise.then)
        trial = trial.but(self.changes)
        return trial.drawn(self.drawing) if self.drawing else trial

    def picture(self, step: Step) -> Picture:
        revealed = isinstance(step.exercise, Prediction) and self.answer is not None and step.exercise.picture
        return PICTURES[revealed or step.picture]


@dataclass(frozen=True)
class Progress:
    step: Step
    passed: frozenset[str] = frozenset()
    attempts: Mapping[str, Attempt] = field(default_factory=dict)
    lent: Mapping[str, int] = field(default_factory=dict)  # by sheet, the hash of the drawing opened there

    @property
    def attempt(self) -> Attempt:
        return self.attempts.get(self.step.key, Attempt())

    @property
    def is_unlocked(self) -> bool:
        """The controls, the pen and the slips would give a prediction away, so they wait for it."""
        return not isinstance(self.step.exercise, Prediction) or self.attempt.answer is not None

    def attempted(self, attempt: Attempt) -> Self:
        others = [(key, other) for key, other in self.attempts.items() if key != self.step.key]
        return replace(self, attempts=dict([*others, (self.step.key, attempt)][-MOST_ATTEMPTS:]))

    def lending(self, experiment: Experiment, work: Work) -> tuple[Experiment, Work]:
        """The step's experiment for the playground, and the work made ready for it.

        A drawing that an earlier step left there gives way, unless the visitor has changed it since.
        """
        sheet = experiment.sheet
        own = work.all_drawings().get(sheet, Drawing())
        if own != Drawing() and hash(own) != self.lent.get(sheet):
            return experiment.but(drawing=joined(own, experiment.drawing)), work
        work = work.moved_to(experiment)
        lent = {**self.lent, sheet: hash(experiment.drawing)}
        return experiment, replace(self, lent=lent).kept_in(replace(work, experiment=experiment))

    def kept_in(self, work: Work) -> Work:
        def drawn(drawing: Drawing | None) -> Any:
            return drawing and [list(map(list, drawing.added)), list(drawing.erased), drawing.cleared]

        attempts = {key: [dict(a.changes), drawn(a.drawing), a.answer] for key, a in self.attempts.items()}
        kept = {
            "step": self.step.key,
            "passed": sorted(self.passed),
            "attempts": attempts,
            "lent": dict(self.lent),
        }
        return replace(work, private={**work.private, "lessons": kept})


def progress_in(work: Work, lab: Lab) -> Progress:
    """It comes back from the browser, perhaps from older lessons. What no longer fits is left out."""
    steps = {step.key: step for step in all_steps()}
    progress = Progress(all_steps()[0])
    with suppress(*DAMAGE):
        kept = work.private["lessons"]
        progress = replace(progress, passed=frozenset(kept["passed"]).intersection(steps))
        progress = replace(progress, step=steps[kept["step"]], lent=dict(kept["lent"]))
        attempts = {key: _attempt(steps[key], lab, *parts) for key, parts in kept["attempts"].items()}
        progress = replace(progress, attempts=attempts)
    return progress


def _attempt(step: Step, lab: Lab, changes: Any, drawing: Any, answer: Any) -> Attempt:
    choices = step.exercise.choices if isinstance(step.exercise, Prediction) else ()
    if not (answer is None or (type(answer) is int and 0 <= answer < len(choices))):
        raise ValueError("no such choice")
    if changes.keys() & {"source", "points", "erased", "cleared"}:
        raise ValueError("no control of a lesson changes these")
    Trial(lab).but({name: value for name, value in step.preset.items() if name != "points"}).but(changes)
    return Attempt(changes, Drawing.checked(*drawing) if drawing else None, answer)


def joined(own: Drawing, lesson: Drawing) -> Drawing:
    """The visitor's own drawing, whole, with the lesson's points after it."""
    drawn = set(own.added)
    added = (*own.added, *(point for point in lesson.added if point not in drawn))
    return replace(own, added=added[:MOST_POINTS])
