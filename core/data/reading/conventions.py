"""What the user, the file or the training table has settled about how cells are written."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Conventions:
    """How the cells are written, as far as the user or the file has said."""

    separator: str | None = None
    decimal: str | None = None
    keep_na: bool | None = None
    keep_case: bool | None = None


@dataclass(frozen=True)
class Precedent:
    """What the training table has settled for new rows."""

    decimal: str | None = None
    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # of each text column
    units: dict[str, str] = field(default_factory=dict)  # of each number column whose unit, or "", is known
    sizes: dict[str, float] = field(default_factory=dict)  # the median magnitude of each number column
    numbers: set[str] = field(default_factory=set)  # the columns in which 00123 is a number, and no code
