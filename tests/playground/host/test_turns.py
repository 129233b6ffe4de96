"""Quick work goes one at a time, and neither long work nor a failure holds anybody up."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from playground.host import turns


def test_quick_work_never_overlaps(monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST_TURN", 60)
    inside = []

    def work(number):
        with turns.turn():
            inside.append(number)
            time.sleep(0.001)
            return [inside.pop(), *inside]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(40))) == [[number] for number in range(40)]


def test_long_work_is_overtaken():
    is_done = threading.Event()

    def quick():
        with turns.turn():
            is_done.set()

    with turns.turn():
        threading.Thread(target=quick).start()
        assert is_done.wait(30)


def test_a_failure_gives_up_its_turn():
    with pytest.raises(KeyError), turns.turn():
        raise KeyError
    assert not turns._queue
