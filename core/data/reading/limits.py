"""How large a table may be. Each limit is checked before the work that it guards."""

from core.messages import InputError

MAX_FILE_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 300 * 2**20
MAX_ROWS = 200_000
MAX_COLUMNS = 2_000
MAX_CELLS = 20_000_000
MAX_FEATURES = 500
MAX_VALUES = 10_000_000
MAX_CLASSES = 20


def check_file_size(n_bytes: int) -> None:
    if n_bytes > MAX_FILE_BYTES:
        raise InputError(
            "The file is larger than {limit} MB. Keep fewer rows or columns.", limit=MAX_FILE_BYTES // 2**20
        )


def check_unpacked_size(n_bytes: int) -> None:
    if n_bytes > MAX_UNPACKED_BYTES:
        raise InputError(
            "The workbook unpacks to more than {limit} MB. Save the sheet that you need as CSV.",
            limit=MAX_UNPACKED_BYTES // 2**20,
        )


def check_rows(n_rows: int, spare: int = 0) -> None:
    """Refuse too many rows.

    `spare` allows for titles, notes and empty lines in a count that still includes them.
    """
    if n_rows > MAX_ROWS + spare:
        raise InputError("The table has more than {limit:,} rows. Keep a sample of them.", limit=MAX_ROWS)


def check_cells(n_columns: int, n_cells: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise InputError("The table has more than {limit:,} columns. Keep fewer of them.", limit=MAX_COLUMNS)
    if n_cells > MAX_CELLS:
        raise InputError(
            "The table spans more than {limit:,} cells. Keep fewer rows or columns.", limit=MAX_CELLS
        )


def feature_budget(n_rows: int) -> int:
    """Return the most features that a table of this many rows may be encoded to."""
    return min(MAX_FEATURES, MAX_VALUES // max(n_rows, 1))


def check_features(n_rows: int, widths: dict[str, int]) -> None:
    """Refuse too many features. `widths` holds the number of features that each column becomes."""
    n_features, limit = sum(widths.values()), feature_budget(n_rows)
    if n_features <= limit:
        return
    widest = max(widths, key=widths.__getitem__)
    if widths[widest] > 1:
        raise InputError(
            "These columns make {count:,} features, and the limit for {rows:,} rows is {limit}. "
            "Leave some out: “{column}” alone makes {width:,}.",
            count=n_features,
            rows=n_rows,
            limit=limit,
            column=widest,
            width=widths[widest],
        )
    raise InputError(
        "There are {count:,} features, and the limit for {rows:,} rows is {limit}. Leave some out.",
        count=n_features,
        rows=n_rows,
        limit=limit,
    )
