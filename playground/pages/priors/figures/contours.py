"""A moving contour of a surface that stands still."""

import numpy as np

from playground.stage.marks import Field, Precise


def contours_of(heights: np.ndarray) -> Field:
    """Return a surface as a field whose contours can be drawn.

    `heights` (across, up) covers the plot. Give the result a `cut`: one height, or one for each tick.

    A smooth surface is a short sum of products f(across)·g(up), which is just what a field draws. So it is
    sent once, and not as an outline for every tick.
    """
    across, sizes, up = np.linalg.svd(heights)
    kept = np.flatnonzero(sizes >= 1e-7 * sizes[0])[:24]
    terms = np.column_stack([kept, kept])
    return Field(
        Precise(across[:, kept]),
        Precise(up[kept].T),
        terms,
        Precise(sizes[None, None, kept]),
        "each",
        filled=False,
    )
