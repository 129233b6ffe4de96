"""Earlier work that the visitor can go back to, because something replaced it or a visit ended."""

from dataclasses import dataclass, field
from typing import Any, Self

from core.datasets.drawing import Drawing
from core.messages import N_
from playground.state.options import Options
from playground.state.workspace import Work
from playground.storage.link import from_link, to_kept

REASONS = {
    "visit": N_("This browser has your work from last time."),
    "example": N_("The example has replaced what you had."),
    "file": N_("The file has replaced what you had."),
    "lesson": N_("The lesson's experiment has replaced what you had."),
    "table": N_("The new table has replaced what you had."),
    "removal": N_("The table is removed. The server holds it for Undo until you dismiss this."),
    "restart": N_("The step has started again."),
    "return": N_("Your earlier work is back."),
}


@dataclass(frozen=True)
class Offer:
    reason: str  # a key of REASONS
    work: Work | None = None
    sheets: tuple[str, ...] = ()  # whose drawings go back; what has been drawn elsewhere since then stays
    lessons: Options = field(default_factory=dict)  # entries of the progress that go back
    draft: Any = None  # the reading of the work's table, which only the server holds

    def applied_to(self, work: Work) -> Work:
        if self.work is None:
            return work
        earlier = self.work.all_drawings()
        back = {sheet: earlier.get(sheet, Drawing()) for sheet in self.sheets}
        return self.work.with_drawings({**work.all_drawings(), **back})

    def record(self) -> dict[str, Any]:
        """As plain values, for the browser to keep."""
        work = self.work and to_kept(self.work)
        return {"reason": self.reason, "work": work, "sheets": self.sheets, "lessons": self.lessons}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        if record["reason"] not in REASONS:
            raise ValueError("no such reason")
        work = from_link(record["work"]).work if record["work"] else None
        return cls(record["reason"], work, tuple(map(str, record["sheets"])), dict(record["lessons"]))
