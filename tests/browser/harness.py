"""A running app and a browser to use it with, for the tests, the benchmarks and the screenshots."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from core.experiment import Experiment
from playground.state.workspace import Workspace
from playground.storage.link import from_link, to_link

ROOT = Path(__file__).resolve().parents[2]
STREAMLIT = (sys.executable, "-m", "streamlit", "run", "playground/app.py")
LAPTOP: dict[str, Any] = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
TABLET = {"viewport": {"width": 820, "height": 1100}, "has_touch": True, "is_mobile": True}

# The body of a function for any browser's driver. It looks after each picture that the browser draws, since
# Streamlit sends a change, and builds a widget, only after the event that causes it.
SETTLE = """
const deadline = Date.now() + 90_000;
const isCalm = () => {
    const stage = document.querySelector('.st-key-stage');
    return ['idle', 'stopped'].includes(document.documentElement.dataset.status)
        && !document.querySelector('[data-testid=stSkeleton], [data-stale=true]')
        && (!stage || stage.querySelector('[aria-busy=false]'));
};
for (let calm = 0; calm < 3; calm = isCalm() ? calm + 1 : 0) {
    if (Date.now() > deadline) throw new Error(`Still ${document.documentElement.dataset.status}`);
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}
"""
TAB_RECORD = "JSON.parse(sessionStorage[`linear-playground / ${history.state.workId}`])"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Process:
    """A server on loopback, which has started once its `health` address answers."""

    def __init__(self, command: Sequence[str], health: str, **popen: Any) -> None:
        self.command, self.health = command, health
        self.popen = {"cwd": ROOT, "stdout": subprocess.DEVNULL, **popen}

    def start(self) -> Self:
        self.process = subprocess.Popen(self.command, start_new_session=True, **self.popen)
        deadline = time.monotonic() + 300
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), urllib.request.urlopen(self.health, timeout=5):
                return self
            time.sleep(0.05)
        self.stop()
        raise RuntimeError(f"It did not start: {self.command}")

    def stop(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *error: object) -> None:
        self.stop()


class Server(Process):
    def __init__(self, command: Sequence[str] = STREAMLIT, base: str = "", **popen: Any) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}{base}"
        flags = {
            "address": "127.0.0.1",
            "port": self.port,
            "headless": "true",
            "baseUrlPath": base.strip("/"),
        }
        command = [*command, *(f"--server.{name}={value}" for name, value in flags.items())]
        super().__init__(command, f"{self.url}/_stcore/health", **popen)


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chromium if there is one, else Playwright's own."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser
        browser.close()


def link(options: dict[str, Any] | None = None, **settings: Any) -> str:
    """The query that opens the default experiment with these changes."""
    return "?e=" + to_link(Workspace(Experiment().but(**settings), options or {}))[0]


class App:
    """One tab."""

    def __init__(self, page: Page, url: str) -> None:
        self.page, self.url = page, url
        self.stage = page.get_by_test_id("stage")
        self.errors: list[str] = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def new_tab(self) -> App:
        """In the same browser profile. Its errors count as this tab's."""
        other = App(self.page.context.new_page(), self.url)
        other.page.on("pageerror", lambda error: self.errors.append(str(error)))
        return other

    def open(self, path: str = "/", has_stage: bool = True) -> App:
        self.page.goto(self.url + path)
        if has_stage:
            self.page.wait_for_selector("[data-testid=stage][data-frame]", timeout=60_000)
        return self.settle()

    def settle(self) -> App:
        """Wait until Python has answered everything, and the answer is drawn."""
        self.page.evaluate(f"async () => {{ {SETTLE} }}")
        return self

    @contextmanager
    def answered(self) -> Iterator[None]:
        """For an action that Streamlit sends only after a delay: wait for the run that it causes."""
        before = self.page.evaluate(f"{TAB_RECORD}.record.run")
        yield
        self.page.wait_for_function(f"{TAB_RECORD}.record.run > {before}")
        self.settle()

    def reload_in_vain(self) -> None:
        """With no server, which leaves the browser's own page about the connection."""
        with self.page.expect_event("load"):
            self.page.evaluate("setTimeout(() => location.reload())")
        assert self.stage.count() == 0

    def count(self, name: str = "points") -> float:
        """`name` is points, fitted-points or frame."""
        return float(self.stage.get_attribute(f"data-{name}") or "nan")

    def workspace(self) -> Workspace:
        """What the address says now."""
        query = parse_qs(urlsplit(self.page.evaluate("location.href")).query)
        return from_link(query["e"][0]).workspace if "e" in query else Workspace()

    def stored_work(self) -> Workspace:
        """What the tab has stored, which must include every edit."""
        record = self.page.evaluate(TAB_RECORD)
        assert record["edits"] == []
        return from_link(record["record"]["kept"]["work"]).workspace

    def plane(self, index: int = 0) -> Locator:
        return self.page.get_by_test_id("plane").nth(index)

    def spot(self, across: float, up: float, plane: int = 0) -> tuple[float, float]:
        """The page position of a place on a plane, given as shares of its width and height."""
        # A plane that is replaced just as it is measured has no box, so wait for its successor.
        while not (box := self.plane(plane).bounding_box()):
            self.plane(plane).wait_for()
        return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]

    def click(self, across: float, up: float, plane: int = 0) -> None:
        self.page.mouse.click(*self.spot(across, up, plane))

    def drag(
        self,
        start: tuple[float, float],
        across: float,
        down: float,
        by_touch: bool = False,
        rest: float = 0.4,
    ) -> None:
        """Drag from a page position by so many pixels. A finger first rests there for so many seconds."""
        end = start[0] + across, start[1] + down
        if by_touch:
            send = self.page.context.new_cdp_session(self.page).send
            for step in range(9):
                finger = {"x": start[0] + across * step / 8, "y": start[1] + down * step / 8}
                send(
                    "Input.dispatchTouchEvent",
                    {"type": "touchMove" if step else "touchStart", "touchPoints": [finger]},
                )
                time.sleep(0.02 if step else rest)
            send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        else:
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.mouse.move(*end, steps=8)
            self.page.mouse.up()
        self.settle()

    def press(self, name: str) -> None:
        self.page.get_by_role("button", name=name, exact=True).click()

    def select(self, label: str, choice: str) -> None:
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=choice, exact=True).click()
        self.settle()

    def finish(self) -> App:
        """Put the clock at its end."""
        self.stage.get_by_role("slider").press("End")
        return self.settle()
