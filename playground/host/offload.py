"""Slow work that holds Python's lock runs in a process of its own, so that no other visitor waits for it."""

import multiprocessing
import os
import pickle
import selectors
import socket
import sys
from collections.abc import Callable
from typing import Any

from playground.state.patience import check

# Below these sizes, starting a process takes longer than the work.
MANY_BYTES = 200_000
MANY_CELLS = 20_000

# A fork server has the large libraries loaded already. Forking is safe on Linux only.
_CONTEXT: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
_CONTEXT.set_forkserver_preload(["numba", "pandas", "scipy.optimize", "streamlit.web.cli"])


def offloaded[T](task: Callable[[], T], is_large: bool = True) -> T:
    """Run `task`, which must be picklable, and return its result.

    The process ends when nobody waits for it.
    """
    if not is_large:
        return task()
    own_end, other_end = socket.socketpair()
    process = _CONTEXT.Process(target=_serve, args=(other_end,), daemon=True)
    with own_end, selectors.DefaultSelector() as answers:
        with other_end:
            process.start()
        try:
            _send(own_end, task)
            answers.register(own_end, selectors.EVENT_READ)
            while not answers.select(0.1):
                check(0)
            result, error = _receive(own_end)
        finally:
            process.kill()
            process.join()
    if error:
        raise error
    return result


def _serve(connection: socket.socket) -> None:
    if sys.platform != "win32":
        os.nice(10)  # Visitors who draw go first.
    try:
        _send(connection, (_receive(connection)(), None))
    except Exception as error:
        _send(connection, (None, error))


def _send(connection: socket.socket, value: object) -> None:
    """Pickle a value straight into the socket, since copying a large table would hold Python's lock."""
    with connection.makefile("wb") as stream:
        pickle.dump(value, stream, protocol=5)


def _receive(connection: socket.socket) -> Any:
    with connection.makefile("rb") as stream:
        return pickle.load(stream)


def prepare() -> None:
    """Have the fork server load its libraries while the visitor is still choosing a file."""
    if _CONTEXT.get_start_method() == "forkserver":
        from multiprocessing import forkserver

        forkserver.ensure_running()
