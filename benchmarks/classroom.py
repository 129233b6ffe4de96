"""A class on one server, over Streamlit's own protocol on loopback: python -m benchmarks.classroom [seconds]

Each visitor has other data, and adds a point every three seconds. Every answer is checked: it must hold
that visitor's rows and all of that visitor's points. A second round adds the largest job allowed.
"""

import asyncio
import json
import sys
import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.report import print_table
from core.data.drawing import GRID
from core.experiment import Experiment
from core.studies.sample import base_of
from tests.browser.harness import Server, link

VISITORS = 30
PAUSE = 3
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
    faults: list[str] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)


class Tab:
    def __init__(self, socket: ClientConnection, page: str, settings: dict[str, Any]) -> None:
        self.socket, self.page, self.query = socket, page, link(**settings)[1:]
        self.stage_id = self.fragment_id = self.page_hash = ""

    async def run(self, drawing: dict[str, Any] | None = None) -> bytes:
        """Ask for a run, as the browser does, and return the stage's payload."""
        request = BackMsg()
        rerun = request.rerun_script
        rerun.query_string, rerun.page_name, rerun.fragment_id = self.query, self.page, self.fragment_id
        rerun.page_script_hash = self.page_hash
        if drawing:
            event = json.dumps([{"event": "drawing", "value": drawing}])
            rerun.widget_states.widgets.add(
                id=f"$$STREAMLIT_INTERNAL_KEY_{self.stage_id}__events", json_trigger_value=event
            )
        await self.socket.send(request.SerializeToString())
        payload = b""
        while True:
            message = ForwardMsg.FromString(await self.socket.recv(decode=False))
            self.page_hash = message.navigation.page_script_hash or self.page_hash
            element = message.delta.new_element
            if element.WhichOneof("type") in ("exception", "alert"):
                raise RuntimeError(str(element))
            if element.bidi_component.bytes:
                payload = element.bidi_component.bytes
                self.stage_id, self.fragment_id = element.bidi_component.id, message.delta.fragment_id
            if (
                message.HasField("script_finished")
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return payload


def fault_in(payload: bytes, drawing: dict[str, Any], own_rows: np.ndarray) -> str:
    length = int.from_bytes(payload[:4], "little")
    header = json.loads(payload[4 : 4 + length])
    sheet = header["scene"]["sheet"]
    rows = np.frombuffer(payload, "<f4", len(own_rows), 4 + length + sheet["base"]["x"]["offset"])
    if not np.array_equal(rows, own_rows):
        return "another visitor's data"
    fitted = sheet["fitted_points"] == len(own_rows) + len(drawing["added"]) and header["scene"]["clock"]
    is_whole = fitted and (header["revision"], sheet["drawing"]["added"]) == (
        drawing["revision"],
        drawing["added"],
    )
    return "" if is_whole else "a lost edit"


def socket_to(server: Server) -> connect:
    url = server.url.replace("http", "ws") + "/_stcore/stream"
    return connect(url, max_size=None, compression=None, proxy=None)


async def student(server: Server, number: int, seconds: float, tally: Tally) -> None:
    rng = np.random.default_rng(number)
    settings = {"source": DATA[number % len(DATA)], "data_seed": 100 + number}
    experiment = Experiment().but(**settings)
    own_rows = base_of(experiment).X[:, 0].astype("<f4")
    await asyncio.sleep(rng.uniform(0, PAUSE))
    async with socket_to(server) as socket:
        tab = Tab(socket, "compare", settings)
        await tab.run()
        added: list[list[int]] = []
        start = time.monotonic()
        for edit in range(1, int(seconds / PAUSE) + 1):
            # Counted from when the edit was due, so that a slow answer cannot thin out the load.
            due = start + edit * PAUSE
            await asyncio.sleep(due - time.monotonic())
            added.append([*rng.integers(GRID // 4, 3 * GRID // 4, 2).tolist(), edit % 2, 0])
            drawing = {
                "sheet": experiment.sheet,
                "revision": f"{number} {edit}",
                "added": added,
                "erased": [],
                "cleared": False,
            }
            payload = await asyncio.wait_for(tab.run(drawing), 60)
            tally.waits.append(time.monotonic() - due)
            tally.faults += filter(None, [fault_in(payload, drawing, own_rows)])


async def glutton(server: Server) -> None:
    for seed in range(100):
        async with socket_to(server) as socket:
            await Tab(socket, "compare", LARGEST | {"data_seed": seed}).run()


async def lesson(server: Server, seconds: float, with_glutton: bool) -> Tally:
    tally, process = Tally(), psutil.Process(server.process.pid)
    heavy = asyncio.create_task(glutton(server) if with_glutton else asyncio.sleep(0))
    students = asyncio.gather(
        *(student(server, n, seconds, tally) for n in range(VISITORS)), return_exceptions=True
    )
    while not students.done():
        tally.memory.append(process.memory_info().rss / 1e6)
        await asyncio.sleep(1)
    heavy.cancel()
    outcomes = [*students.result(), *await asyncio.gather(heavy, return_exceptions=True)]
    tally.faults += [repr(outcome) for outcome in outcomes if isinstance(outcome, Exception)]
    return tally


def row(server: Server, label: str, seconds: float, with_glutton: bool) -> list[str]:
    tally = asyncio.run(lesson(server, seconds, with_glutton))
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
        faults,
        ", ".join(quarters),
        f"{process.cpu_percent(1):.0f}%",
    ]


def main(seconds: float = 120) -> None:
    header = (
        "on Compare",
        "edits",
        "median",
        "95th percentile",
        "slowest",
        "faults",
        "MB, by quarter",
        "CPU afterwards",
    )
    with Server() as server:
        asyncio.run(lesson(server, 0, False))  # past compiling and imports
        rounds = (
            (f"{VISITORS} visitors", seconds, False),
            ("the same, beside the largest job", seconds / 2, True),
        )
        print_table(header, (row(server, *one) for one in rounds))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
