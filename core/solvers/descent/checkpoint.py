"""Where a solver starts: at the beginning of a run, or where an earlier phase of it stopped."""

from dataclasses import dataclass

import numpy as np

from core.solvers.descent.loop import State


@dataclass(frozen=True, eq=False)
class Checkpoint:
    parameters: np.ndarray
    epoch: int = 0
    initial: np.ndarray | None = None  # the parameters at epoch 0, once that is past
    # What descent remembers: its state, the optimizer that made it, and how many updates that one has made.
    state: State | None = None
    optimizer: str | None = None
    updates: int = 0

    @property
    def origin(self) -> np.ndarray:
        return self.parameters if self.initial is None else self.initial
