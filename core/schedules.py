"""How the learning rate changes. It is set once an epoch, from the epochs done (e) and planned (E)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.messages import N_


@dataclass(frozen=True)
class Schedule:
    label: str
    help: str
    latex: str
    factor: Callable[[np.ndarray, int], np.ndarray]


def constant(done: np.ndarray, planned: int) -> np.ndarray:
    return np.ones(len(done))


def cosine(done: np.ndarray, planned: int) -> np.ndarray:
    return 0.5 * (1 + np.cos(np.pi * done / planned))


def inverse_sqrt(done: np.ndarray, planned: int) -> np.ndarray:
    return 1 / np.sqrt(1 + done)


SCHEDULES = {
    "constant": Schedule(
        N_("Constant"),
        N_("The rate never changes, so small batches keep jittering around the optimum."),
        r"\eta = \eta_0",
        constant,
    ),
    "cosine": Schedule(
        N_("Cosine"),
        N_("The rate eases down to zero by the last epoch, which lets the noise settle."),
        r"\eta = \eta_0 \cdot \tfrac12 \big(1 + \cos(\pi e / E)\big)",
        cosine,
    ),
    "inverse_sqrt": Schedule(
        N_("Inverse square root"),
        N_("The rate falls quickly at first, then ever more slowly."),
        r"\eta = \eta_0 / \sqrt{1 + e}",
        inverse_sqrt,
    ),
}
