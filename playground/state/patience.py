"""How long work tells the page of its progress, and how a picture gets ahead of work that can follow it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic, thread_time

from core.support.progress import Progress

_QUIET_SECONDS = 0.25  # Work that is over sooner shows no progress.
_BETWEEN_REPORTS = 0.1  # seconds. Each report is also a chance to stop.
# Of this thread's own computing, so that a busy server does not put off what is quick and then do it twice.
_PATIENCE_SECONDS = 0.08


class _TooSlow(Exception):
    pass


@dataclass
class _Deadline:
    at: float


_report: ContextVar[Callable[[float], None] | None] = ContextVar("report", default=None)
_is_hurried: ContextVar[bool] = ContextVar("is_hurried", default=False)
_deadline: ContextVar[_Deadline | None] = ContextVar("deadline", default=None)


@contextmanager
def _setting[T](variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


@contextmanager
def watched(report: Callable[[float], object], is_hurried: bool = False) -> Iterator[None]:
    """Let long work tell `report` what share of it is done, ten times a second.

    If a picture `is_hurried`, work under `unless_slow` may be given up.
    """
    progress = Progress(
        report, _BETWEEN_REPORTS, last_report=[monotonic() + _QUIET_SECONDS - _BETWEEN_REPORTS]
    )
    with _setting(_report, progress.report), _setting(_is_hurried, is_hurried):
        yield


def check(done: float) -> None:
    """Pass on a report of progress from `core`. This raises if the visitor has moved on."""
    if (deadline := _deadline.get()) and thread_time() > deadline.at:
        raise _TooSlow
    if report := _report.get():
        report(done)


def is_hurried() -> bool:
    return _is_hurried.get()


def unless_slow[T](compute: Callable[[], T]) -> T | None:
    """Return the result, or None if a hurried picture would have to wait for it."""
    if not _is_hurried.get():
        return compute()
    try:
        with _setting(_deadline, _Deadline(thread_time() + _PATIENCE_SECONDS)):
            return compute()
    except _TooSlow:
        return None


def patiently[T](compute: Callable[[], T]) -> T:
    """Return a result that no picture can do without. Its time does not count against `unless_slow`."""
    began, deadline = thread_time(), _deadline.get()
    with _setting(_deadline, None):
        result = compute()
    if deadline:
        deadline.at += thread_time() - began
    return result
