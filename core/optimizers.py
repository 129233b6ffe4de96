"""Update rules. A rule sees a gradient and its own memory, and never the data.

Every rule has the form w ← w − step_size · direction, and fills in those two vectors. `m` and `v` start at
zero and t counts updates from 1. Momentum is an average of gradients: as a plain sum it would outweigh the
L1 step tenfold, and end at the wrong optimum.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from numpy import ndarray as Vector

from core.messages import N_

EPSILON = 1e-8


@dataclass(frozen=True)
class Optimizer:
    label: str
    help: str
    latex: tuple[str, ...]  # a line each
    rule: Callable[..., None] | None = None  # None for those that need more than a gradient
    adaptive: bool = False  # whether it divides by the gradient's size, so that the rate is a distance
    boldness: float = 1.0  # a factor in its automatic rate


def gd(g: Vector, m: Vector, v: Vector, rate: float, t: float, direction: Vector, step_size: Vector) -> None:
    for j in range(len(g)):
        direction[j] = g[j]
        step_size[j] = rate


def momentum(
    g: Vector, m: Vector, v: Vector, rate: float, t: float, direction: Vector, step_size: Vector
) -> None:
    for j in range(len(g)):
        m[j] = moving_average(m[j], g[j], 0.9)
        direction[j] = m[j]
        step_size[j] = rate


def nesterov(
    g: Vector, m: Vector, v: Vector, rate: float, t: float, direction: Vector, step_size: Vector
) -> None:
    for j in range(len(g)):
        m[j] = moving_average(m[j], g[j], 0.9)
        direction[j] = moving_average(m[j], g[j], 0.9)
        step_size[j] = rate


def adagrad(
    g: Vector, m: Vector, v: Vector, rate: float, t: float, direction: Vector, step_size: Vector
) -> None:
    for j in range(len(g)):
        v[j] += g[j] * g[j]
        direction[j] = g[j]
        step_size[j] = rate / (math.sqrt(v[j]) + EPSILON)


def rmsprop(
    g: Vector, m: Vector, v: Vector, rate: float, t: float, direction: Vector, step_size: Vector
) -> None:
    for j in range(len(g)):
        # With a decay of 0.9, single rows would leave the weights a third too large.
        v[j] = moving_average(v[j], g[j] * g[j], 0.99)
        direction[j] = g[j]
        step_size[j] = rate / (math.sqrt(v[j]) + EPSILON)


def adam(
    g: Vector, m: Vector, v: Vector, rate: float, t: float, direction: Vector, step_size: Vector
) -> None:
    m_correction, v_correction = bias_correction(0.9, t), bias_correction(0.999, t)
    for j in range(len(g)):
        m[j] = moving_average(m[j], g[j], 0.9)
        v[j] = moving_average(v[j], g[j] * g[j], 0.999)
        direction[j] = m[j] * m_correction
        step_size[j] = rate / (math.sqrt(v[j] * v_correction) + EPSILON)


def moving_average(old: float, new: float, decay: float) -> float:
    average = decay * old + (1 - decay) * new
    return 0.0 if abs(average) < 1e-290 else average  # Arithmetic on subnormal numbers is very slow.


def bias_correction(decay: float, t: float) -> float:
    """Return Adam's factor 1 / (1 − decay^t), which corrects an average that started at zero."""
    exponent = t * math.log(decay)
    return 1 / (1 - math.exp(exponent)) if exponent > -40 else 1.0


L1_STEP_LATEX = (
    r"c_j^{\pm} \leftarrow \min(c_j^{\pm} + \eta_j \lambda_1,\; K \eta_j \lambda_1)",
    r"\Delta_j = -\operatorname{clip}(w_j,\, -c_j^{-},\, c_j^{+})",
    r"w_j \leftarrow w_j + \Delta_j,\quad c_j^{\pm} \leftarrow c_j^{\pm} \pm \Delta_j",
)
L1_MEMORY_EPOCHS = 10


def l1_memory(rows: int, batch_size: int) -> int:
    """Return K for `l1_step`. A batch of all rows has no noise to absorb, and needs no memory."""
    return L1_MEMORY_EPOCHS * math.ceil(rows / batch_size) if batch_size < rows else 1


def l1_step(w: Vector, step_size: Vector, l1: Vector, memory: float, down: Vector, up: Vector) -> None:
    """Pull each weight towards zero, never past it, by the penalty that it is still owed.

    This is the cumulative penalty of Tsuruoka, Tsujii and Ananiadou (2009). A weight at zero saves up the
    pull that it did not need (`down` and `up`, c⁺ and c⁻), which then absorbs the noise of small batches.
    Savings stop at `memory` (K) updates' worth, so that a weight zeroed by mistake soon comes back. At
    K = 1 this is soft thresholding.
    """
    for j in range(len(w)):
        pull = step_size[j] * l1[j]
        most = memory * pull
        may_fall = down[j] + pull if down[j] + pull < most else most
        may_rise = up[j] + pull if up[j] + pull < most else most
        change = -may_fall if w[j] > may_fall else may_rise if w[j] < -may_rise else -w[j]
        w[j] += change
        down[j], up[j] = may_fall + change, may_rise - change


OPTIMIZERS = {
    "exact": Optimizer(
        N_("Exact"),
        N_("Goes straight to the optimum, with no steps to watch."),
        (r"w \leftarrow \operatorname*{arg\,min}_w J(w)",),
    ),
    "gd": Optimizer(
        N_("Gradient descent"),
        N_("Steps down the steepest slope, measured on one batch of rows."),
        (r"w \leftarrow w - \eta\, g",),
        gd,
    ),
    "momentum": Optimizer(
        N_("Momentum"),
        N_("Follows a running average of gradients, which smooths out zigzags."),
        (r"m \leftarrow 0.9\, m + 0.1\, g", r"w \leftarrow w - \eta\, m"),
        momentum,
        boldness=5.0,
    ),
    "nesterov": Optimizer(
        N_("Nesterov"),
        N_("Momentum that looks one step ahead, and so overshoots less."),
        (r"m \leftarrow 0.9\, m + 0.1\, g", r"w \leftarrow w - \eta\,(0.9\, m + 0.1\, g)"),
        nesterov,
        boldness=5.0,
    ),
    "adagrad": Optimizer(
        N_("AdaGrad"),
        N_("Gives each weight its own step, which shrinks as its gradients add up."),
        (r"v \leftarrow v + g^2", r"w \leftarrow w - \frac{\eta}{\sqrt{v} + 10^{-8}}\, g"),
        adagrad,
        adaptive=True,
    ),
    "rmsprop": Optimizer(
        N_("RMSprop"),
        N_("Divides each weight's step by the recent size of its gradient."),
        (r"v \leftarrow 0.99\, v + 0.01\, g^2", r"w \leftarrow w - \frac{\eta}{\sqrt{v} + 10^{-8}}\, g"),
        rmsprop,
        adaptive=True,
        boldness=0.1,
    ),
    "adam": Optimizer(
        N_("Adam"),
        N_("Combines momentum with a step size for each weight."),
        (
            r"m \leftarrow 0.9\, m + 0.1\, g,\quad v \leftarrow 0.999\, v + 0.001\, g^2",
            r"w \leftarrow w - \frac{\eta}{\sqrt{v / (1 - 0.999^t)} + 10^{-8}}\, \frac{m}{1 - 0.9^t}",
        ),
        adam,
        adaptive=True,
        boldness=0.2,
    ),
    "newton": Optimizer(
        N_("Newton's method"),
        N_("Uses the curvature as well as the slope, and arrives in a few costly steps."),
        (r"w \leftarrow w - \eta\, H^{-1} g",),
    ),
}
