"""A table on its way from a file into the experiment. A step that fails leaves the experiment as it was."""

import hashlib
import io
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

import pandas as pd

from core.data.columns import ColumnInfo, TableChoices, describe_columns, suggest_choices
from core.data.reading import Reading, Source, read
from core.data.upload import Upload
from core.experiment import UPLOAD, checked
from core.lazy import lazy
from core.messages import InputError, Message
from playground.options import Option, Options
from playground.storage.record import DAMAGE
from playground.work import Work

TEST_SHARE = 0.2
MEMORY: Option[Options] = Option("table", {}, lambda value: isinstance(value, dict))  # in `Work.private`


@dataclass(frozen=True, eq=False)
class TableFile:
    name: str
    content: bytes | str  # text is pasted cells

    @lazy
    def digest(self) -> str:
        content = self.content.encode() if isinstance(self.content, str) else self.content
        return hashlib.sha256(content).hexdigest()[:16]

    def opened(self) -> Source:
        return io.StringIO(self.content) if isinstance(self.content, str) else io.BytesIO(self.content)

    def read(self, **corrections: Any) -> Reading:
        return read(self.opened(), **corrections)


@dataclass
class Draft:
    """Widgets only say what they want. `settle` does the slow part, while the page shows that it is busy."""

    name: str = ""
    file: TableFile | None = None  # None for a table out of a saved experiment
    corrections: dict[str, Any] = field(default_factory=dict)  # keywords of `read`
    reading: Reading | None = None
    table: pd.DataFrame | None = None
    columns: tuple[ColumnInfo, ...] = ()
    choices: TableChoices | None = None
    problem: Message | None = None
    is_settled: bool = True
    upload: Upload | None = None  # what the experiment held when this was last settled
    replaces: "Draft | None" = None  # to go back to, for as long as this one is of no use

    @classmethod
    def of_upload(cls, upload: Upload | None) -> Self:
        if upload is None:
            return cls()
        table = upload.table
        return cls(
            upload.name, table=table, columns=describe_columns(table), choices=upload.choices, upload=upload
        )

    def followed_by(self, file: TableFile) -> "Draft":
        in_use = self.replaces or self
        return Draft(file.name, file, is_settled=False, upload=self.upload, replaces=in_use)

    def correct(self, **corrections: Any) -> None:
        """None takes a correction back."""
        merged = self.corrections | corrections
        self.corrections = {name: value for name, value in merged.items() if value is not None}
        self.table, self.is_settled = None, False

    def choose(self, **changes: Any) -> None:
        assert self.choices
        self.choices, self.is_settled = replace(self.choices, **changes), False

    def choose_target(self, target: str) -> None:
        """The features that were picked stay, and the task follows the target."""
        assert self.choices and self.table is not None
        suggested = suggest_choices(self.table, target)
        kept = {*self.choices.features, *({self.choices.target} & set(suggested.features))} - {target}
        features = [column.name for column in self.columns if column.name in kept]
        self.choose(target=target, task=suggested.task, features=features)

    def settle(self, work: Work) -> Work:
        """The work with this table in it, or as it was, with `problem` saying why."""
        remembered = MEMORY.of(work.private)
        is_back = bool(self.file and self.replaces and remembered.get("file") == self.file.digest)
        self.problem = None
        try:
            if self.table is None:
                self._read(remembered if is_back and not self.corrections else {})
            work = self._adopted(work, is_back)
            self.upload, self.replaces = work.experiment.upload, None
        except InputError as error:
            self.problem = error.message
        self.is_settled = True
        return work

    def _read(self, remembered: Options) -> None:
        assert self.file
        if remembered:
            with suppress(IndexError, *DAMAGE):  # it has been through the browser
                self._take(self.file.read(**remembered["corrections"]))
                names = [column.name for column in self.columns]
                target, features, task, missing = remembered["choices"]
                self.choices = TableChoices(names[target], tuple(names[at] for at in features), task, missing)
                self.corrections = dict(remembered["corrections"])
                return
        before = [(column.name, column.kind) for column in self.columns]
        self._take(self.file.read(**self.corrections))
        assert self.table is not None
        if before != [(column.name, column.kind) for column in self.columns] or not self.choices:
            self.choices = None  # in case nothing can be suggested
            self.choices = suggest_choices(self.table)

    def _take(self, reading: Reading) -> None:
        self.reading, self.table, self.columns = reading, reading.table, describe_columns(reading.table)

    def _adopted(self, work: Work, is_back: bool) -> Work:
        assert self.choices and self.table is not None
        experiment = work.experiment
        upload = Upload.of(self.table, self.choices, self.name)
        changes: dict[str, Any] = {"columns": None}
        if self.replaces and not is_back:
            changes |= {"test_share": TEST_SHARE, **upload.opening_settings(TEST_SHARE, experiment.data_seed)}
        else:
            upload.encoded(experiment.test_share, experiment.data_seed)  # refuses choices that do not suit it
        if is_back:
            with suppress(InputError):
                changes["columns"] = checked("columns", work.private.get("plane"))
        moved = work.moved_to(experiment.but(source=UPLOAD, upload=upload, **changes))
        return replace(moved, private={**work.private, MEMORY.name: self._remembered()})

    def _remembered(self) -> Options:
        """For the tab to keep, with columns by position."""
        assert self.choices
        if not self.file:
            return {}
        position = {column.name: at for at, column in enumerate(self.columns)}
        choices = self.choices
        return {
            "file": self.file.digest,
            "name": self.name,
            "corrections": self.corrections,
            "choices": [
                position[choices.target],
                [position[name] for name in choices.features],
                choices.task,
                choices.missing,
            ],
        }
