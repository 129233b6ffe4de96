"""A table on its way from a file into the experiment. A step that fails leaves the experiment as it was."""

import io
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import pandas as pd

from core.data.columns import ColumnInfo, TableChoices, describe_columns, levels_of
from core.data.encoding import suggest_choices
from core.data.new_rows import precedent_for
from core.data.positive import likely_positive
from core.data.reading import Reading, Source, read
from core.data.reading.conventions import Precedent
from core.data.reading.workbook import is_workbook
from core.data.upload import Upload
from core.experiment import UPLOAD
from core.messages import InputError, Message
from playground.host.offload import MANY_BYTES, offloaded
from playground.session import current_session
from playground.state.table_reference import TableReference
from playground.state.workspace import Workspace
from playground.storage.migration import with_first_drawing

TEST_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class TableFile:
    name: str
    content: bytes | str  # text is pasted cells

    @property
    def is_large(self) -> bool:
        """A workbook is compressed, so its size says little."""
        return len(self.content) > MANY_BYTES or (
            isinstance(self.content, bytes) and is_workbook(self.content)
        )

    def opened(self) -> Source:
        return io.StringIO(self.content) if isinstance(self.content, str) else io.BytesIO(self.content)

    def read(self, **corrections: Any) -> Reading:
        return offloaded(partial(read, self.opened(), **corrections), self.is_large)


@dataclass
class NewRowsFile:
    """Rows to predict, which are read again when the table's choices change."""

    file: TableFile
    reading: Reading | None = None
    read_for: Upload | None = None
    corrections: dict[str, Any] = field(default_factory=dict)  # keywords of `read_new_rows`

    def correct(self, **corrections: Any) -> None:
        self.corrections, self.reading = _corrected(self.corrections, corrections), None


def _corrected(corrections: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Return the corrections with these changes. None takes a correction back."""
    return {name: value for name, value in (corrections | changes).items() if value is not None}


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
    replaces: Draft | None = None  # to go back to, for as long as this one is of no use
    new_rows: NewRowsFile | None = None
    _precedent: tuple[Upload, Precedent] | None = None

    @classmethod
    def of_upload(cls, upload: Upload | None) -> Self:
        if upload is None:
            return cls()
        columns, corrections = describe_columns(upload.table), dict(upload.corrections)
        return cls(upload.name, None, corrections, None, upload.table, columns, upload.choices, upload=upload)

    @property
    def precedent(self) -> Precedent:
        """What the table in use settles for cells that are typed. It takes a pass over the table."""
        upload = self.upload
        assert upload
        if self._precedent is None or self._precedent[0] is not upload:
            choices = upload.choices
            # A drawn point of a regression has a target too.
            names = (*choices.features, *([choices.target] if choices.task == "regression" else []))
            reading = self.reading if self.reading and self.reading.table is upload.table else None
            found = precedent_for(names, reading or upload.table, replace(choices, features=names))
            self._precedent = upload, replace(found, decimal=upload.corrections.get("decimal", found.decimal))
        return self._precedent[1]

    def followed_by(self, file: TableFile) -> Draft:
        in_use = self.replaces or self
        return Draft(file.name, file, is_settled=False, upload=self.upload, replaces=in_use)

    def correct(self, **corrections: Any) -> None:
        self.corrections = _corrected(self.corrections, corrections)
        self.table, self.is_settled = None, False

    def choose(self, **changes: Any) -> None:
        assert self.choices
        self.choices, self.is_settled = replace(self.choices, **changes), False
        if changes.keys() & {"target", "task"}:
            self._suggest_positive()

    def _suggest_positive(self) -> None:
        assert self.choices and self.table is not None
        self.choices = replace(self.choices, positive=likely_positive(self.table, self.choices))

    def choose_target(self, target: str) -> None:
        """Change the target. The features that were picked stay, and the task follows the target."""
        assert self.choices and self.table is not None
        suggested = suggest_choices(self.table, target)
        kept = {*self.choices.features, *({self.choices.target} & set(suggested.features))} - {target}
        features = [column.name for column in self.columns if column.name in kept]
        self.choose(target=target, task=suggested.task, features=features)

    def settle(self, workspace: Workspace) -> Workspace:
        """Return the work with this table in it, or as it was, with `problem` saying why."""
        awaited = workspace.awaited if self.replaces else None
        self.problem = None
        try:
            if self.table is None:
                self._read(awaited)
            workspace = self._adopted(workspace, awaited)
            self.upload, self.replaces = workspace.experiment.upload, None
        except InputError as error:
            self.problem = error.message
        self.is_settled = True
        return workspace

    def _read(self, awaited: TableReference | None) -> None:
        """Read the file.

        The table that the work is waiting for gets back the corrections and the choices that it had.
        """
        assert self.file
        if awaited and awaited.corrections and not self.corrections:
            with suppress(InputError):
                reading = self.file.read(**awaited.corrections)
                if choices := awaited.choices_for(reading.table):
                    self._take(reading)
                    self.choices, self.corrections = choices, dict(awaited.corrections)
                    if "sheet" in self.corrections:
                        self.corrections["sheet"] = reading.sheet
                    return
        before = [(column.name, column.kind) for column in self.columns]
        self._take(self.file.read(**self.corrections))
        assert self.table is not None
        if awaited and (choices := awaited.choices_for(self.table)):
            self.choices = choices
        elif before != [(column.name, column.kind) for column in self.columns] or not self.choices:
            self.choices = None  # in case nothing can be suggested
            self.choices = suggest_choices(self.table)
            if not (awaited and awaited.is_for("")):  # In format 1 the last class was the positive one.
                self._suggest_positive()
        elif self.choices.positive not in (None, *levels_of(self.table[self.choices.target])):
            self._suggest_positive()  # Another reading spells the labels differently.

    def _take(self, reading: Reading) -> None:
        self.reading, self.table, self.columns = reading, reading.table, describe_columns(reading.table)

    def _adopted(self, workspace: Workspace, awaited: TableReference | None) -> Workspace:
        assert self.choices and self.table is not None
        experiment, corrections = workspace.experiment, dict(self.corrections)
        if self.reading and self.reading.sheet and "sheet" in corrections:
            corrections["sheet"] = self.reading.sheet_names.index(self.reading.sheet)
        upload = replace(Upload.of(self.table, self.choices, self.name), corrections=corrections)
        changes: dict[str, Any] = {"columns": None}
        if awaited and awaited.is_for(upload.digest):
            changes["columns"] = awaited.columns
        elif (
            not self.replaces
            and experiment.upload
            and _outcome(experiment.upload.choices) != _outcome(self.choices)
        ):
            workspace = workspace.choosing(threshold=None)  # It was chosen for another class.
        elif self.replaces:
            changes |= {"test_share": TEST_SHARE, **upload.opening_settings(TEST_SHARE, experiment.data_seed)}
            workspace = workspace.choosing(own_best=True, threshold=None, balanced=None)
        # This refuses choices that do not suit the table.
        upload.encoded(changes.get("test_share", experiment.test_share), experiment.data_seed)
        return replace(
            with_first_drawing(workspace.changed(source=UPLOAD, upload=upload, **changes)), awaited=None
        )


def _outcome(choices: TableChoices) -> tuple[str, str | None]:
    return choices.target, choices.positive


def current_draft() -> Draft:
    """Return the visitor's draft, made anew if the work's table came in a saved experiment."""
    session = current_session()
    if session.draft is None or session.draft.upload != session.experiment.upload:
        session.draft = Draft.of_upload(session.experiment.upload)
    return session.draft
