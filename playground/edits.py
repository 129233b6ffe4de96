"""Edits made on the stage: a drawing, a dial, a picked start, a pin, a model, a scene for the sequence.

Each one says what a value is now, and has a rising revision. So an edit may arrive twice, late, or at a
session that never showed the picture that it was made on.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from core.datasets.drawing import Drawing
from core.experiment import checked
from playground.lessons.progress import LessonProgress
from playground.state.options import DAMAGE, Options, within
from playground.state.runs import OF_THE_MOMENT, SET_ON_STAGE
from playground.state.workspace import Workspace
from playground.storage import sequence
from playground.storage.record import SETTINGS
from playground.storage.sequence import SavedScene

SLIDE = within("slide", 0, 0, 10**6)  # the position in the sequence


@dataclass(frozen=True)
class Edit:
    revision: int
    step: str  # of the lessons; empty for the visitor's own work
    name: str  # of a setting or an option, or else of a board
    value: Any

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        name, value = str(record["name"]), record["value"]
        if name.startswith(sequence.ENTRY):
            SavedScene.of(Workspace(), value)  # raises if it is damaged
        elif name not in (*SET_ON_STAGE, SLIDE.name):
            value = Drawing.checked(value["added"], value["erased"], value["cleared"])
        elif name in SETTINGS:
            value = checked(name, value)
        return cls(int(record["revision"]), str(record["step"]), name, value)

    def applied_to(self, workspace: Workspace, lessons: Options) -> tuple[Workspace, Options]:
        if self.name == SLIDE.name:
            return workspace.noting(**{self.name: self.value}), lessons
        if self.name.startswith(sequence.ENTRY):
            return workspace, {self.name: SavedScene.of(workspace, self.value).record(), **lessons}
        if self.step:
            return workspace, self._in_lessons(LessonProgress(lessons)).entries
        if isinstance(self.value, Drawing):
            return workspace.with_drawings({self.name: self.value}), lessons
        if self.name in SETTINGS:
            return workspace.changed(**{self.name: self.value}), lessons
        keep = workspace.noting if self.name in OF_THE_MOMENT else workspace.choosing
        return keep(**{self.name: self.value}), lessons

    def _in_lessons(self, progress: LessonProgress) -> LessonProgress:
        attempt = progress.attempt_at(self.step)
        if isinstance(self.value, Drawing):
            # Reset brings the preset's points back.
            attempt = replace(attempt, drawing=None if self.value == Drawing() else self.value)
        else:
            attempt = replace(attempt, changes={**attempt.changes, self.name: self.value})
        return progress.attempted(attempt, self.step)


def edits_after(revision: int, records: Sequence[Any]) -> list[Edit]:
    """Return the edits that are newer than `revision`, oldest first. One that is damaged is passed over."""
    edits = []
    for record in records:
        with suppress(*DAMAGE):
            edits.append(Edit.from_record(record))
    return sorted((edit for edit in edits if edit.revision > revision), key=lambda edit: edit.revision)
