"""The cells of a file as text, before anything is known about their meaning."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.data.reading import limits

TEXT = pa.large_string()
ROWS_PER_BLOCK = 2_000
SPARE_ROWS = 1_000

# The line on which each of some rows starts, and an Arrow list of the cells of each.
Block = tuple[np.ndarray, pa.Array]


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows that hold something. They may differ in length, so their cells lie end to end."""

    cells: pa.Array
    lines: np.ndarray  # where each row is in the file, counting from 1
    starts: np.ndarray  # where each row is in `cells`
    lengths: np.ndarray  # how many cells it has
    extents: np.ndarray  # how many it has without the empty ones at its end

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | np.ndarray) -> Grid:
        return Grid(self.cells, self.lines[rows], self.starts[rows], self.lengths[rows], self.extents[rows])

    def row(self, index: int) -> list[str]:
        return self.cells.slice(self.starts[index], self.extents[index]).to_pylist()

    def column(self, index: int) -> pd.Series:
        """Return one cell of each row, indexed by line. A row that ends earlier gives an empty cell."""
        positions = pa.array(self.starts + index, mask=self.lengths <= index)
        return pd.Series(self.cells.take(positions).fill_null(""), index=self.lines, dtype="str")


def in_blocks(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Block]:
    """Pack numbered rows as they come: a Python string takes several times the memory of its text."""
    remaining = iter(rows)
    while block := list(islice(remaining, ROWS_PER_BLOCK)):
        lines, cells = zip(*block, strict=True)
        yield np.array(lines), pa.array(cells, pa.list_(TEXT))


def make_grid(blocks: Iterable[Block]) -> Grid:
    """Trim the cells and leave out the empty rows. Stops at the first block that is past a limit."""
    all_cells, all_rows = [pa.array([], TEXT)], [np.empty((4, 0), dtype=np.int64)]
    n_cells = n_rows = 0
    for lines, rows in blocks:
        lengths = pc.list_value_length(rows).to_numpy().astype(np.int64)
        limits.check_cells(0, n_cells + lengths.sum())
        cells = pc.utf8_trim_whitespace(rows.flatten())
        ends = np.cumsum(lengths)
        starts = ends - lengths
        filled = np.r_[-1, np.flatnonzero(pc.binary_length(cells).to_numpy())]
        extents = filled[np.searchsorted(filled, ends) - 1] + 1 - starts
        all_cells.append(cells)
        all_rows.append(np.stack([lines, starts + n_cells, lengths, extents])[:, extents > 0])
        n_cells += len(cells)
        n_rows += int(np.count_nonzero(extents > 0))
        limits.check_rows(n_rows, SPARE_ROWS)
        limits.check_cells(extents.max(), n_cells)
    return Grid(pa.concat_arrays(all_cells), *np.hstack(all_rows))
