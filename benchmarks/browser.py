"""The app as a visitor feels it, in headless Chromium.

python -m benchmarks.browser [table start answers school playback]
"""

import math
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import psutil
from playwright.sync_api import Browser

from benchmarks.report import print_table
from benchmarks.slow_network import SlowNetwork
from core.experiment import Experiment
from core.experiment.recipe import Recipe
from tests.browser.harness import LAPTOP, ROOT, STREAMLIT, App, Server, chromium, link

Rows = Iterator[tuple[str, str]]
HERE = Path(__file__).parent
REPEATS = 12
SIX_CLASSES = "/compare" + link({"vary": "multiclass"}, source="overlapping", classes=6)
SIX_RACERS = {"racers": ["batch", "stochastic", "minibatch", "momentum", "rmsprop", "adam"]}
THREE_PINS = {
    "pins": [
        Recipe(Experiment(**own)).record()
        for own in ({"prior": "flat"}, {"batch_size": 1}, {"batch_size": None})
    ]
}
PRIORS_VIEWS = ("penalty", "posterior", "geometry", "path")


def new_tab(browser: Browser, server: Server | SlowNetwork) -> App:
    page = browser.new_context(**LAPTOP).new_page()
    page.add_init_script(path=HERE / "probes.js")
    return App(page, server.url)


def places(count: int) -> list[tuple[float, float]]:
    """Away from the middle, where a press might take hold of a point."""
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, count)
    return [(0.5 + 0.46 * math.cos(angle), 0.5 + 0.46 * math.sin(angle)) for angle in angles]


def timed(app: App, probes: list[str], act: Callable[[], Any]) -> list[float]:
    app.page.evaluate(f"() => {{ window.timings = Promise.all([{', '.join(probes)}]) }}")
    act()
    result: list[float] = app.page.evaluate("window.timings")
    app.page.wait_for_timeout(350)
    return result


def next_scene(app: App, event: str) -> str:
    scene = app.stage.get_attribute("data-scene")
    return f"probes.armStage('{event}', () => probes.stage().dataset.scene !== '{scene}')"


def click_times(app: App) -> tuple[float, float]:
    """Milliseconds until the point is drawn, and until the fits to it are."""
    times = []
    for place in places(REPEATS):
        wanted = app.count() + 1
        probes = [
            f"probes.armStage('pointerdown', () => probes.stage().dataset.{name} == {wanted})"
            for name in ("points", "fittedPoints")
        ]
        times.append(timed(app, probes, partial(app.click, *place)))
    point, fit = np.median(times, axis=0)
    return float(point), float(fit)


def control_time(app: App, label: str) -> float:
    """From letting go of a slider at a value that has not been computed before."""
    track = app.page.get_by_test_id("stSlider").filter(has_text=label).bounding_box()
    assert track
    times = []
    for share in (0.15, 0.85, 0.25, 0.75, 0.35, 0.65):
        spot = (track["x"] + share * track["width"], track["y"] + track["height"] - 17)
        times += timed(app, [next_scene(app, "pointerup")], partial(app.page.mouse.click, *spot))
    return median(times)


def weighing(app: App) -> tuple[float, float]:
    """Milliseconds from a move of a bar until its costs are shown, and frames a second during a drag."""
    bars, mouse = app.page.get_by_test_id("bars"), app.page.mouse
    bars.focus()
    step = partial(app.page.keyboard.press, "ArrowUp")
    times = [timed(app, [next_scene(app, "keydown")], step) for _ in range(REPEATS)]
    box = bars.bounding_box()
    assert box
    across, middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.move(across, middle)
    mouse.down()
    app.page.evaluate("() => { window.rate = probes.rate(4, () => performance.now()) }")
    for turn in range(240):
        mouse.move(across, middle + 40 * math.sin(turn / 10))
    mouse.up()
    return float(np.median(times)), app.page.evaluate("window.rate")


def ordinary_click_time(browser: Browser) -> float:
    command = [*STREAMLIT[:-1], str(HERE / "ordinary_app.py"), "--browser.gatherUsageStats=false"]
    # From another folder, so that it has Streamlit's own defaults.
    with Server(command, cwd=HERE, env=os.environ | {"PYTHONPATH": str(ROOT)}) as server:
        app = new_tab(browser, server)
        app.page.goto(server.url)
        drawn = "[...document.querySelectorAll('.js-plotly-plot')]"
        drawn += ".filter(p => p._fullLayout?.meta == {}).length == 4"
        app.page.wait_for_function(drawn.format(0))
        app.page.wait_for_timeout(1500)
        times = []
        for count, (across, up) in enumerate(places(REPEATS), start=1):
            box = app.page.locator(".nsewdrag").first.bounding_box()
            assert box
            app.page.mouse.move(
                box["x"] + (0.1 + 0.8 * across) * box["width"], box["y"] + (0.1 + 0.8 * up) * box["height"]
            )
            app.page.wait_for_timeout(400)
            app.page.mouse.down()
            times += timed(app, [f"probes.arm('pointerup', () => {drawn.format(count)})"], app.page.mouse.up)
        app.page.context.close()
    return median(times)


def start(browser: Browser, server: Server) -> Rows:
    def seconds_to(app: App, moment: str, since: float) -> float:
        app.page.wait_for_function(f"window.{moment}", timeout=120_000)
        return float(app.page.evaluate(f"window.{moment}") / 1000 - since)

    def visit(app: App) -> float:
        app.page.goto("about:blank")
        since = time.time()
        app.page.goto(app.url)
        return seconds_to(app, "firstFit", since)

    with tempfile.TemporaryDirectory() as kernels:
        for label in ("the very first launch, which compiles", "a later launch"):
            since = time.time()
            with Server(env=os.environ | {"NUMBA_CACHE_DIR": kernels}) as fresh:
                app = new_tab(browser, fresh)
                app.page.goto(fresh.url)
                points, fit = (seconds_to(app, moment, since) for moment in ("firstPoints", "firstFit"))
                app.page.context.close()
            yield f"From {label}: points, then the fit", f"{points:.1f} s, {fit:.1f} s"

    visits = []
    for _ in range(5):
        app = new_tab(browser, server)
        visits.append((visit(app), visit(app)))
        app.page.context.close()
    new, again = np.median(visits, axis=0)
    yield "First picture in a new browser", f"{new:.2f} s"
    yield "First picture on return", f"{again:.2f} s"


def answers(browser: Browser, server: Server) -> Rows:
    ordinary = ordinary_click_time(browser)
    app = new_tab(browser, server)
    point, fit = click_times(app.open("/compare").finish())
    yield "Compare: a clicked point appears", f"{point:.0f} ms"
    yield "Compare: four new boundaries", f"{fit:.0f} ms"
    yield "The same in an ordinary Streamlit app", f"{ordinary:.0f} ms, {ordinary / fit:.1f}× as long"
    yield "Compare: a control is changed", f"{control_time(app, 'Strength'):.0f} ms"

    before, spots, since = app.count(), [app.spot(*place) for place in places(90)], time.monotonic()
    for index, spot in enumerate(spots):
        time.sleep(max(0, since + index / 30 - time.monotonic()))
        app.page.mouse.click(*spot)
    pace = len(spots) / (time.monotonic() - since)
    yield (
        f"Clicks kept, at {pace:.0f} a second",
        f"{app.settle().count('fitted-points') - before:.0f} of {len(spots)}",
    )

    clicked = {
        "Playground": "/",
        "Compare, 2,000 points": "/compare" + link(size=2000),
        "Six classes at degree 6, three strategies": SIX_CLASSES,
    }
    clicked |= {f"Priors, {view}": "/priors" + link({"priors_view": view}) for view in PRIORS_VIEWS}
    for label, path in clicked.items():
        yield f"{label}: a click", f"{click_times(app.open(path))[1]:.0f} ms"

    for label, size in {"Your model": 200, "Your model, 2,000 points": 2000}.items():
        costs, rate = weighing(app.open("/" + link({"holding": True}, size=size)))
        yield f"{label}: the costs of a move; while dragging", f"{costs:.0f} ms; {rate:.0f} frames/s"

    app.open("/descent" + link(SIX_RACERS))
    starts = [
        timed(app, [next_scene(app, "pointerdown")], partial(app.click, *place)) for place in places(REPEATS)
    ]
    yield "Six racers: a new start (the slowest)", f"{np.median(starts):.0f} ms ({np.max(starts):.0f} ms)"
    sweep = app.page.get_by_role("radio", name="Batch size")
    yield (
        "The default batch-size sweep",
        f"{timed(app, [next_scene(app, 'pointerup')], sweep.click)[0]:.0f} ms",
    )
    app.page.context.close()


def school(browser: Browser, server: Server) -> Rows:
    """Measure a class's shared network, and a slow laptop."""
    network, visits = SlowNetwork(server.port), []
    for _ in range(3):
        app, since, before = new_tab(browser, network), time.time(), network.carried["down"]
        app.page.goto(app.url, wait_until="commit")
        app.page.wait_for_function("window.firstFit")
        app.settle().page.wait_for_load_state("networkidle")
        visits.append((network.carried["down"] - before, app.page.evaluate("window.firstFit") / 1000 - since))
        app.page.context.close()
    size, seconds = np.median(visits, axis=0)
    yield (
        "At 5 Mbit/s and 60 ms: a first visit, and its first picture",
        f"{size / 1e6:.2f} MB, {seconds:.1f} s",
    )

    app = new_tab(browser, network).open("/compare").finish()
    app.page.wait_for_load_state("networkidle")
    before, (_point, fit) = network.carried["down"], click_times(app)
    size = (network.carried["down"] - before) / REPEATS
    yield "At 5 Mbit/s and 60 ms: a click on Compare", f"{size / 1e3:.0f} KB, {fit:.0f} ms"
    app.page.context.close()

    app = new_tab(browser, server)
    app.page.context.new_cdp_session(app.page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    for label, path in {
        "Playground": "/",
        "Compare": "/compare",
        "Six racers": "/descent" + link(SIX_RACERS),
    }.items():
        yield (
            f"{label}: playback, with the processor four times slower",
            f"{frame_rate(app, path):.0f} frames/s",
        )
    app.page.context.close()


def frame_rate(app: App, path: str) -> float:
    app.open(path).finish().stage.get_by_role("slider").press("Home")
    app.settle().press("Play")
    return float(app.page.evaluate("probes.rate(4, () => probes.stage().dataset.frame)"))


def playback(browser: Browser, server: Server) -> Rows:
    app = new_tab(browser, server)
    played = {
        "Compare": "/compare",
        "Six classes at degree 6, three strategies": SIX_CLASSES,
        "Playground, 2,000 points": "/" + link(size=2000),
        "Three pinned runs": "/" + link(THREE_PINS),
        "Three pinned runs, 2,000 points": "/" + link(THREE_PINS, size=2000),
        "Three pinned runs, six classes": "/" + link(THREE_PINS, source="spiral", classes=6),
        "Regression, 2,000 points": "/" + link(size=2000, source="wave"),
        "Compare, 2,000 points": "/compare" + link(size=2000),
        "Six racers": "/descent" + link(SIX_RACERS),
        "Six racers, 2,000 points": "/descent" + link(SIX_RACERS, size=2000),
        "Six racers, regression, 2,000 points": "/descent" + link(SIX_RACERS, size=2000, source="wave"),
        "One update at a time, 2,000 points": "/" + link({"view": "updates"}, size=2000),
        "Threshold, 2,000 points": "/" + link({"view": "score"}, size=2000),
    }
    for view in PRIORS_VIEWS:
        played[f"Priors, {view}, 2,000 points"] = "/priors" + link({"priors_view": view}, size=2000)
    for label, path in played.items():
        yield f"{label}: playback", f"{frame_rate(app, path):.0f} frames/s"

    for label, path in {"Playground": "/", "Compare": "/compare"}.items():
        app.open(path + link(size=2000)).finish().press("Spray")
        spots = [
            app.spot(0.5 + 0.4 * np.cos(turn / 20), 0.5 + 0.4 * np.sin(turn / 20)) for turn in range(240)
        ]
        app.page.mouse.move(*spots[0])
        app.page.mouse.down()
        app.page.evaluate("() => { window.rate = probes.rate(4, () => performance.now()) }")
        for spot in spots:
            app.page.mouse.move(*spot)
        rate = app.page.evaluate("window.rate")
        app.page.mouse.up()
        yield f"{label}, 2,000 points: while spraying", f"{rate:.0f} frames/s"
    app.page.context.close()


def table(browser: Browser, server: Server) -> Rows:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100_000, 50))
    y = X[:, :5].sum(axis=1) + rng.logistic(size=len(X)) > 0
    with tempfile.TemporaryDirectory() as folder, Server() as fresh:
        path, header = Path(folder, "table.csv"), ",".join([*(f"x{j}" for j in range(50)), "label"])
        np.savetxt(path, np.column_stack([X, y]), "%.6g", ",", header=header, comments="")
        app = new_tab(browser, fresh).open().open("/data", has_stage=False)
        process, since, peak = psutil.Process(fresh.process.pid), time.time(), 0
        app.page.locator("input[type=file]").set_input_files(path)
        while not app.page.evaluate("window.firstFit"):
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        seconds = app.page.evaluate("window.firstFit") / 1000 - since
        app.page.context.close()
    yield "100,000×50 uploaded and read, to its first picture", f"{seconds:.1f} s, {peak / 1e6:.0f} MB"


PARTS = {"table": table, "start": start, "answers": answers, "school": school, "playback": playback}


def main(names: list[str]) -> None:
    with Server() as server, chromium() as browser:
        new_tab(browser, server).open("/compare").page.context.close()
        print_table(
            ("in the browser", "measured"),
            (row for name in names or PARTS for row in PARTS[name](browser, server)),
        )


if __name__ == "__main__":
    main(sys.argv[1:])
