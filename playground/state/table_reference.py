"""What it takes to get a model back when its table is given again."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Self

from core.experiment import UPLOAD, Experiment
from playground.state.options import Options

if TYPE_CHECKING:  # These need pandas, which the first page should not wait for.
    import pandas as pd

    from core.data.columns import TableChoices


@dataclass(frozen=True)
class TableReference:
    """Columns go by position, so that it holds none of the table's names or cells."""

    digest: str = ""  # of the cells; empty where format 1 did not store it
    corrections: Options = field(default_factory=dict)  # the keywords that the file was read with
    target: int = 0
    features: tuple[int, ...] = ()
    task: Literal["classification", "regression"] = "classification"
    missing: Literal["drop", "fill"] = "drop"
    columns: tuple[int, int] | None = None  # the pair on the plane
    board: str = ""  # of the points that are drawn on it
    is_in_use: bool = True  # whether the settings are the table's, with built-in data standing in for it
    name: str = ""  # of the file; only the visitor's own browser stores it
    # A label goes by its place among the sorted labels of its column.
    positive: int | None = None
    kinds: tuple[tuple[int, str], ...] = ()
    references: tuple[tuple[int, int], ...] = ()

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        upload, is_in_use = experiment.upload, experiment.source == UPLOAD
        assert upload
        names, choices = list(upload.table.columns), upload.choices
        positive, references = upload.label_places
        return cls(
            upload.digest,
            upload.corrections,
            names.index(choices.target),
            tuple(map(names.index, choices.features)),
            choices.task,
            choices.missing,
            experiment.columns if is_in_use else None,
            upload.board,
            is_in_use,
            upload.name,
            positive,
            tuple((names.index(name), kind) for name, kind in choices.kinds),
            references,
        )

    def is_for(self, digest: str) -> bool:
        """Return whether this refers to the table with this digest.

        Format 1 does not say which table it was, so there the next one that is given counts.
        """
        return self.digest == digest or (self.is_in_use and not self.digest)

    def choices_for(self, table: pd.DataFrame) -> TableChoices | None:
        """Return the choices that were made, or None if this is another table."""
        from core.data.columns import TableChoices, levels_of
        from core.data.upload import digest_of

        names = list(table.columns)
        if digest_of(table) != self.digest:
            return None

        def label(column: int, place: int) -> str:
            return levels_of(table.iloc[:, column])[place]

        try:
            return TableChoices(
                names[self.target],
                tuple(names[position] for position in self.features),
                self.task,
                self.missing,
                None if self.positive is None else label(self.target, self.positive),
                tuple((names[column], kind) for column, kind in self.kinds),
                tuple((names[column], label(column, place)) for column, place in self.references),
            )
        except IndexError:
            return None
