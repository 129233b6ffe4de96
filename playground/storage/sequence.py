"""A teacher's sequence of scenes, in the browser and as a file. docs/teaching.md describes the format."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any, Self

from core.messages import N_, InputError
from playground.state.options import DAMAGE
from playground.state.workspace import Workspace
from playground.storage.envelope import Envelope, checked_text
from playground.storage.link import from_link, to_link

ENTRY = "scene "  # and then a number, by which the scenes are in order
PAGES = ("playground", "compare", "priors", "descent", "data")
LONGEST_TITLE = 120
MOST_SCENES = 100
_FILE = Envelope("linear-playground-sequence", 1, N_("It is not a sequence saved by Linear Playground."))


@dataclass(frozen=True)
class SavedScene:
    title: str
    page: str
    plots: tuple[int, ...]  # those that are presented; none for the usual ones
    link: str

    @classmethod
    def of(cls, workspace: Workspace, choices: Mapping[str, Any]) -> Self:
        return cls.from_record({**choices, "link": to_link(workspace, math.inf)[0]})

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        plots = tuple(record["plots"])
        if record["page"] not in PAGES or not all(type(plot) is int and 0 <= plot < 100 for plot in plots):
            raise ValueError("no such page or plot")
        _opened(record["link"])
        return cls(checked_text(record["title"], LONGEST_TITLE), record["page"], plots, record["link"])

    @property
    def workspace(self) -> Workspace:
        return _opened(self.link)

    def record(self) -> dict[str, Any]:
        return asdict(self)


@lru_cache(maxsize=2 * MOST_SCENES)
def _opened(link: str) -> Workspace:
    return from_link(link).workspace


def scenes_in(entries: Mapping[str, Any]) -> dict[str, SavedScene]:
    """Return the scenes among the browser's entries, in order, by the names of their entries."""
    scenes = {}
    for name in sorted(name for name in entries if name.startswith(ENTRY)):
        with suppress(*DAMAGE):  # as of one that was removed, whose entry is None
            scenes[name] = SavedScene.from_record(entries[name])
    return scenes


def to_sequence_file(scenes: Sequence[SavedScene]) -> bytes:
    return _FILE.written(scenes=[scene.record() for scene in scenes])


def from_sequence_file(content: bytes) -> list[SavedScene]:
    with _FILE.opened(content) as record:
        check_scene_count(len(record["scenes"]))
        return list(map(SavedScene.from_record, record["scenes"]))


def check_scene_count(count: int) -> None:
    if count > MOST_SCENES:
        raise InputError("A sequence holds at most {most} scenes.", most=MOST_SCENES)
