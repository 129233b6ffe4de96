"""Compile the formulas of `core.losses` and `core.optimizers`, which are plain Python, for the loop."""

import math
from collections.abc import Callable
from typing import Any

from numba.extending import overload
from scipy.special import erfcx

from core import losses, optimizers
from core.solvers.compiling import also_compiled, pointer

# A function that a slope or a rule calls has to be listed here.
also_compiled(losses.probit_slope)
also_compiled(optimizers.moving_average)
also_compiled(optimizers.bias_correction)
softmax_slope = also_compiled(losses.softmax_slope)
l1_step = also_compiled(optimizers.l1_step)


def compiled_slope(slope: losses.Formula) -> Any:
    return pointer(slope, "f8(f8, f8)")


def compiled_rule(rule: Callable[..., None] | None) -> Any:
    return pointer(rule, "void(f8[::1], f8[::1], f8[::1], f8, f8, f8[::1], f8[::1])")


@overload(erfcx)
def _compiled_erfcx(x):  # type: ignore[no-untyped-def]  # Numba wants the two signatures identical.
    def scaled_erfc(x):  # type: ignore[no-untyped-def]
        if x < 25:
            return math.exp(x * x) * math.erfc(x)
        u = 0.5 / (x * x)  # erfc is about to underflow, and its asymptotic series has become accurate.
        return (1 - u * (1 - 3 * u * (1 - 5 * u * (1 - 7 * u)))) / (x * math.sqrt(math.pi))

    return scaled_erfc
