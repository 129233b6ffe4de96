"""Linear models that record how they learn: a loss plus a prior, turned into a history of weights."""

from typing import Any

from core.fitting import fit
from core.fitting.paths import path
from core.fitting.resampling import kept_shares
from core.fitting.validation import cross_validate

__all__ = ["cross_validate", "fit", "kept_shares", "path", "read_table"]


def __getattr__(name: str) -> Any:
    if name == "read_table":  # It needs pandas, which is slow to import.
        from core.data.reading import read_table

        return read_table
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
