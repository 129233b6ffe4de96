"""Visitors' quick computations take turns.

Python runs one thread at a time anyway. Many at once only hand it back and forth, which on a busy server
wastes much of its time, and makes each of them wait for nearly all the others.
"""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_TURN = 0.06  # seconds. Longer work goes on, but no longer holds anybody up.

_changed = threading.Condition()
_queue: deque[list[float]] = deque()  # Each entry has the time at which its turn ends, once that has begun.


@contextmanager
def turn() -> Iterator[None]:
    own: list[float] = []
    with _changed:
        _queue.append(own)
        while (first := _queue[0]) is not own:
            if first and first[0] <= time.monotonic():
                _queue.popleft()
                _changed.notify_all()
            else:
                _changed.wait(first[0] - time.monotonic() if first else _LONGEST_TURN)
        own.append(time.monotonic() + _LONGEST_TURN)
    try:
        yield
    finally:
        with _changed:
            if _queue and _queue[0] is own:
                _queue.popleft()
                _changed.notify_all()
