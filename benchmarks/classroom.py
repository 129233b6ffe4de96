"""A class on one server, over Streamlit's own protocol on loopback: python -m benchmarks.classroom [seconds]

Each visitor has other data, and adds a point every five seconds. Every answer is checked: it must hold
that visitor's rows and all of that visitor's points. A second round adds the largest job allowed,
and a third has twice the visitors.
Last, one visitor draws without a pause while another uploads, saves and opens large tables in a browser.
"""

import asyncio
import json
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.report import print_table
from benchmarks.table_errands import table_errands
from core.datasets.drawing import GRID
from core.experiment import Experiment
from core.experiment.prepared import base_of
from playground.stage.payload import name_of
from tests.browser.harness import Server, link

CLASS, HALL = 60, 120  # visitors
PAUSE = 5
ARRIVAL = 30  # seconds over which they come in, before any of them draws
DATA = ("moons", "circles", "xor", "spiral", "overlapping")
LARGEST = {
    "source": "spiral",
    "size": 2000,
    "test_share": 0.0,
    "classes": 6,
    "degree": 10,
    "noise_columns": 20,
    "batch_size": 1,
    "epochs": 1000,
}


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)
    arrivals: list[float] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)


class Tab:
    def __init__(self, socket: ClientConnection, page: str, settings: dict[str, Any]) -> None:
        self.socket, self.page, self.link = socket, page, link(**settings).removeprefix("?e=")
        self.page_hash = ""
        self.components: dict[str, tuple[str, str]] = {}  # the id and the fragment of each, by name

    async def open(self) -> None:
        """Arrive by a link, as a browser that has kept nothing."""
        await self.ask()
        while "keeper" not in self.components or not self.page_hash:
            await self.hear()
        greeting = {"kept": None, "last": None, "query": {"e": self.link}, "lessons": {}, "command": ""}
        await self.run("keeper", greeting | {"edits": [], "revision": 0, "seen": 0})

    async def ask(self, component: str = "", event: dict[str, Any] | None = None) -> None:
        request = BackMsg()
        rerun = request.rerun_script
        rerun.page_name, rerun.page_script_hash = self.page, self.page_hash
        if component:
            name, rerun.fragment_id = self.components[component]
            value = json.dumps([{"event": "event", "value": event}])
            rerun.widget_states.widgets.add(
                id=f"$$STREAMLIT_INTERNAL_KEY_{name}__events", json_trigger_value=value
            )
        await self.socket.send(request.SerializeToString())

    async def hear(self) -> ForwardMsg:
        message: ForwardMsg = ForwardMsg.FromString(await self.socket.recv(decode=False))
        self.page_hash = message.navigation.page_script_hash or self.page_hash
        element = message.delta.new_element
        if element.WhichOneof("type") in ("exception", "alert"):
            raise RuntimeError(str(element))
        if name := element.bidi_component.component_name.removeprefix("linear_playground_"):
            self.components[name] = element.bidi_component.id, message.delta.fragment_id
        return message

    async def run(self, component: str, event: dict[str, Any]) -> bytes:
        """Send a component's event, as the browser does, and return the stage's payload."""
        await self.ask(component, event)
        payload = b""
        while True:
            message = await self.hear()
            payload = message.delta.new_element.bidi_component.bytes or payload
            if (
                message.HasField("script_finished")
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return payload


def fault_in(payload: bytes, added: list[list[int]], own_rows: np.ndarray) -> str:
    length = int.from_bytes(payload[:4], "little")
    header = json.loads(payload[4 : 4 + length])["content"]
    board = header["scene"]["board"]
    if board["base"]["x"]["array"] != name_of(own_rows):
        return "another visitor's data"
    is_fitted = board["fitted_points"] == len(own_rows) + len(added) and header["scene"]["clock"]
    is_whole = is_fitted and (header["revision"], board["drawing"]["added"]) == (len(added), added)
    return "" if is_whole else "a lost edit"


def socket_to(server: Server) -> connect:
    url = server.url.replace("http", "ws") + "/_stcore/stream"
    return connect(url, max_size=None, proxy=None)


async def student(server: Server, number: int, seconds: float, tally: Tally) -> None:
    rng = np.random.default_rng(number)
    settings = {"source": DATA[number % len(DATA)], "data_seed": 100 + number}
    experiment = Experiment().but(**settings)
    own_rows = base_of(experiment).X[:, 0].astype("<f4")
    arrival = ARRIVAL * bool(seconds)
    start = time.monotonic() + arrival - rng.uniform(0, PAUSE) + PAUSE
    await asyncio.sleep(rng.uniform(0, arrival))
    since = time.monotonic()
    async with socket_to(server) as socket:
        tab = Tab(socket, "compare", settings)
        await tab.open()
        tally.arrivals.append(time.monotonic() - since)
        added: list[list[int]] = []
        for edit in range(1, int(seconds / PAUSE) + 1):
            # Counted from when the edit was due, so that a slow answer cannot thin out the load.
            due = start + (edit - 1) * PAUSE
            await asyncio.sleep(due - time.monotonic())
            added.append([*rng.integers(GRID // 4, 3 * GRID // 4, 2).tolist(), edit % 2, 0])
            drawing = {"added": added, "erased": [], "cleared": False}
            edits = [{"revision": edit, "step": "", "name": experiment.board, "value": drawing}]
            event = {"edits": edits, "revision": edit, "seen": edit}
            payload = await asyncio.wait_for(tab.run("record", event), 60)
            tally.waits.append(time.monotonic() - due)
            tally.faults += filter(None, [fault_in(payload, added, own_rows)])


async def glutton(server: Server) -> None:
    for seed in range(100):
        async with socket_to(server) as socket:
            await Tab(socket, "compare", LARGEST | {"data_seed": seed}).open()


async def lesson(server: Server, seconds: float, with_glutton: bool, visitors: int) -> Tally:
    tally, process = Tally(), psutil.Process(server.process.pid)
    heavy = asyncio.create_task(glutton(server) if with_glutton else asyncio.sleep(0))
    students = asyncio.gather(
        *(student(server, n, seconds, tally) for n in range(visitors)), return_exceptions=True
    )
    while not students.done():
        tally.memory.append(process.memory_info().rss / 1e6)
        await asyncio.sleep(1)
    heavy.cancel()
    outcomes = [*students.result(), *await asyncio.gather(heavy, return_exceptions=True)]
    tally.faults += [repr(outcome) for outcome in outcomes if isinstance(outcome, Exception)]
    return tally


def row(server: Server, label: str, seconds: float, with_glutton: bool, visitors: int) -> list[str]:
    tally = asyncio.run(lesson(server, seconds, with_glutton, visitors))
    process = psutil.Process(server.process.pid)
    time.sleep(2)
    middle, high, worst = 1000 * np.percentile(tally.waits, (50, 95, 100))
    quarters = [f"{part.max():.0f}" for part in np.array_split(np.array(tally.memory), 4)]
    faults = ", ".join(sorted(set(tally.faults))) or "none"
    times = [f"{value:.0f} ms" for value in (middle, high, worst)]
    return [
        label,
        f"{len(tally.waits):,}",
        *times,
        f"{np.percentile(tally.arrivals, 95):.1f} s",
        faults,
        ", ".join(quarters),
        f"{process.cpu_percent(1):.0f}%",
    ]


async def restless(server: Server, is_over: threading.Event, waits: list[float]) -> None:
    """Move one point again and again, so that any stall of the server falls on some edit."""
    async with socket_to(server) as socket:
        tab = Tab(socket, "compare", {})
        await tab.open()
        while not is_over.is_set():
            edit, since = len(waits) + 1, time.monotonic()
            drawing = {"added": [[edit % GRID, GRID // 2, 0, 0]], "erased": [], "cleared": False}
            edits = [{"revision": edit, "step": "", "name": "moons", "value": drawing}]
            await tab.run("record", {"edits": edits, "revision": edit, "seen": edit})
            waits.append(time.monotonic() - since)
            await asyncio.sleep(0.05)


def beside_tables(server: Server) -> Iterator[list[str]]:
    is_over, waits = threading.Event(), list[float]()
    drawing = threading.Thread(target=asyncio.run, args=(restless(server, is_over, waits),))
    with closing(table_errands(server)) as errands:
        try:
            for label, errand in errands:
                if drawing.ident is None:
                    drawing.start()
                first, since = len(waits), time.monotonic()
                errand()
                middle, worst = 1000 * np.percentile(waits[first:], (50, 100))
                took, edits = f"{time.monotonic() - since:.1f} s", str(len(waits) - first)
                yield [label, took, edits, f"{middle:.0f} ms", f"{worst:.0f} ms"]
        finally:
            is_over.set()
            drawing.join()


def main(seconds: float = 40) -> None:
    header = (
        "on Compare",
        "edits",
        "median",
        "95th percentile",
        "slowest",
        "to arrive, 95th percentile",
        "faults",
        "MB, by quarter",
        "CPU afterwards",
    )
    with Server() as server:
        asyncio.run(lesson(server, 0, False, len(DATA)))  # past compiling and imports
        rounds = (
            (f"{CLASS} visitors", seconds, False, CLASS),
            ("the same, beside the largest job", seconds / 2, True, CLASS),
            (f"{HALL} visitors", seconds, False, HALL),
        )
        if seconds:
            print_table(header, (row(server, *one) for one in rounds))
        print_table(
            ("while another visitor", "which takes", "edits", "median", "slowest"), beside_tables(server)
        )


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
