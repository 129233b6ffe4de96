"""Whether 1,234 is a little over one or over a thousand."""

import pandas as pd

from core.data.reading.conventions import Conventions
from core.data.reading.numerals import Numerals
from core.messages import InputError, Message


class AmbiguousNumber(InputError):
    """A number such as 1,234 that nothing settles."""


def decimal_mark(
    numerals: Numerals,
    cells: pd.Series,
    conventions: Conventions,
    table_marks: frozenset[str],
    trained: str | None,
    notes: list[Message],
) -> str:
    """Decide a column's decimal mark from its own cells, the user's choice, the other columns or the training
    table.
    """
    if numerals.doubtful.empty:
        return "."
    if len(numerals.marks) == 1:
        return min(numerals.marks)
    if conventions.decimal:
        return conventions.decimal
    commas = numerals.doubtful[numerals.doubtful.str.contains(",", regex=False)]
    line = int((numerals.doubtful if commas.empty else commas).index[0])
    where = {"line": line, "column": cells.name, "value": cells[line]}
    has_only_points = commas.empty and not numerals.marks
    # Semicolons are the habit of countries where 1.234 is over a thousand, and cells that are copied from a
    # spreadsheet keep their thousands separators.
    is_point_usual = conventions.separator == "," or not (table_marks or conventions.separator in (";", "\t"))
    if len(table_marks) == 1:
        mark, source = min(table_marks), Message("the other columns")
    elif trained:
        mark, source = trained, Message("the training table")
    elif has_only_points and is_point_usual and not numerals.look_grouped:
        return "."
    else:
        raise AmbiguousNumber(
            Message(
                "Line {line}, column “{column}”: “{value}” could have a decimal mark or a thousands "
                "separator. Choose the decimal mark.",
                **where,
            )
        )
    if mark == "," or not has_only_points or numerals.look_grouped:
        notes.append(
            Message(
                "Line {line}, column “{column}”: “{value}” is read as {number:g}, "
                "going by the decimal mark of {source}.",
                number=float(numerals.read_with(mark)[line]),
                source=source,
                **where,
            )
        )
    return mark
