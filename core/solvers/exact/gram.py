"""`core.objective.scaled_gram` for few columns, where BLAS spends most of its time on arranging the rows."""

import numpy as np

from core.objective import scaled_gram
from core.solvers.compiling import inner, kernel

_MOST_PARAMETERS = 128
_FEWEST_CELLS = 2000
_ROWS_AT_ONCE = 480  # A power of two would make the columns of a block compete for one place in the cache.


def quick_gram(design: np.ndarray, factors: np.ndarray, precision: type = float) -> np.ndarray:
    size = design.shape[1] * len(factors)
    if size > _MOST_PARAMETERS or size * len(design) < _FEWEST_CELLS:
        return scaled_gram(design, factors, precision)
    padded, rows = size + -size % 4, min(_ROWS_AT_ONCE, len(design) + -len(design) % 32)
    total, block = np.zeros((padded, padded)), np.zeros((padded, rows), precision)
    _add_blocks(np.ascontiguousarray(design), np.ascontiguousarray(factors), block, total)
    return np.ascontiguousarray(total[:size, :size])


@kernel
def _add_blocks(design: np.ndarray, factors: np.ndarray, block: np.ndarray, total: np.ndarray) -> None:
    """Copy some rows into `block` with each column in one piece, add its products to `total`, and go on."""
    rows, width = design.shape
    for first in range(0, rows, block.shape[1]):
        count = min(block.shape[1], rows - first)
        for c in range(len(factors)):
            some, scale, columns = design[first:], factors[c, first:], block[c * width :]
            for i in range(count):
                for j in range(width):
                    columns[j, i] = some[i, j] * scale[i]
        for j in range(0, len(block), 4):
            for k in range(0, j + 4, 2):
                _add_tile(block, count, j, k, total)
    for j in range(len(total)):
        for k in range(j):
            total[k, j] = total[j, k]


@inner
def _add_tile(block: np.ndarray, count: int, j: int, k: int, total: np.ndarray) -> None:
    """Add the products of four columns with two. Eight sums at once need only six reads for each row."""
    a, b, c, d, u, v = block[j], block[j + 1], block[j + 2], block[j + 3], block[k], block[k + 1]
    au = bu = cu = du = av = bv = cv = dv = block.dtype.type(0)
    for i in range(count):
        au, bu, cu, du = au + a[i] * u[i], bu + b[i] * u[i], cu + c[i] * u[i], du + d[i] * u[i]
        av, bv, cv, dv = av + a[i] * v[i], bv + b[i] * v[i], cv + c[i] * v[i], dv + d[i] * v[i]
    for offset, (with_u, with_v) in enumerate(((au, av), (bu, bv), (cu, cv), (du, dv))):
        total[j + offset, k] += with_u
        total[j + offset, k + 1] += with_v
