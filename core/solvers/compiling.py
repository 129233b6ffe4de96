"""How per-row loops are compiled: on first use, without the GIL, and cached on disk between processes."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.extending import intrinsic, register_jitable

# Sums may be reordered, so that they vectorise, but NaN and infinity keep their meaning. Kernels allocate
# nothing, so they do without reference counts (_nrt), which would cost more than a row's arithmetic.
OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy", "_nrt": False}
INLINED: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


@cache
def _source_digest() -> str:
    solvers = Path(__file__).parent
    paths = [*sorted(solvers.rglob("*.py")), solvers.parent / "losses.py", solvers.parent / "optimizers.py"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]


def _compile(decorator: Callable[..., Any], function: Any, *signature: str, **options: bool) -> Any:
    # Numba notices an edit to a kernel's own file, but not to a file that it calls into. It names the cache
    # after the function, so the name carries a digest of every file that a kernel can come from.
    renamed = FunctionType(function.__code__, function.__globals__, function.__name__)
    renamed.__qualname__ = f"{function.__name__}_{_source_digest()}"
    with suppress(RuntimeError):  # Numba found no folder that it may write to.
        return decorator(*signature, cache=True, **options, **OPTIONS)(renamed)
    return decorator(*signature, **options, **OPTIONS)(renamed)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls."""
    return _compile(numba.njit, function, nogil=True, no_cfunc_wrapper=True)


def inner(function: Callable[..., Any]) -> Any:
    """Compile a function that only other compiled functions call."""
    return numba.njit(**OPTIONS, **INLINED)(function)


def also_compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Let compiled functions call an ordinary function too."""
    return register_jitable(**OPTIONS, **INLINED)(function)


@cache
def pointer(function: Callable[..., Any], signature: str) -> Any:
    """Compile a formula as an argument for a kernel, so that one kernel serves every formula."""
    return _compile(numba.cfunc, function, signature)


def _prefetch(_typing: Any, matrix: Any, offset: Any) -> Any:
    """Ask the processor to start loading `matrix.flat[offset]`."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        address = builder.gep(context.make_array(matrix)(context, builder, arguments[0]).data, arguments[1:])
        flag = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        call = builder.module.declare_intrinsic("llvm.prefetch", [address.type], shape)
        builder.call(call, [address, flag(0), flag(3), flag(1)])  # to read, in every cache, as data

    return numba.void(matrix, offset), generate


prefetch: Any = intrinsic(_prefetch)
