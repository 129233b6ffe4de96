"""Earlier work that the visitor can go back to, because something replaced it or a visit ended."""

from dataclasses import dataclass, field
from typing import Any, Self

from core.datasets.drawing import Drawing
from core.messages import N_
from playground.state.options import Options
from playground.state.workspace import Workspace
from playground.storage.link import from_link, to_kept

REASONS = {
    "visit": N_("This browser has your work from last time."),
    "example": N_("The example has replaced what you had."),
    "file": N_("The file has replaced what you had."),
    "lesson": N_("The lesson's experiment has replaced what you had."),
    "table": N_("The new table has replaced what you had."),
    "removal": N_("The table is removed. The server holds it for Undo until you dismiss this."),
    "restart": N_("The step has started again."),
    "scene": N_("The scene is removed."),
    "return": N_("Your earlier work is back."),
}


@dataclass(frozen=True)
class Offer:
    reason: str  # a key of REASONS
    workspace: Workspace | None = None
    boards: tuple[str, ...] = ()  # whose drawings go back; what has been drawn elsewhere since then stays
    lessons: Options = field(default_factory=dict)  # entries of the progress that go back
    draft: Any = None  # the reading of the work's table, which only the server holds

    def applied_to(self, workspace: Workspace) -> Workspace:
        if self.workspace is None:
            return workspace
        earlier = self.workspace.all_drawings()
        back = {board: earlier.get(board, Drawing()) for board in self.boards}
        return self.workspace.with_drawings({**workspace.all_drawings(), **back})

    def record(self) -> dict[str, Any]:
        """Return the offer as plain values, for the browser to keep."""
        workspace = self.workspace and to_kept(self.workspace)
        return {"reason": self.reason, "work": workspace, "boards": self.boards, "lessons": self.lessons}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        if record["reason"] not in REASONS:
            raise ValueError("no such reason")
        workspace = from_link(record["work"]).workspace if record["work"] else None
        return cls(record["reason"], workspace, tuple(map(str, record["boards"])), dict(record["lessons"]))
