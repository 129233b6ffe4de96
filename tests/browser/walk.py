"""A seeded random walk through the app, with faults, beside a simple model of what the user has done."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from playwright.sync_api import Error, Locator, expect

from core.datasets.drawing import GRID
from core.datasets.sources import SOURCES
from core.models import MODELS
from playground.state.workspace import Workspace
from tests.browser.harness import App, Server
from tests.browser.relay import Relay

DATA = {
    "classification": ("moons", "circles", "blank"),
    "regression": ("line_with_outliers", "blank_regression"),
}
CHOSEN_MODELS = {"classification": ("logistic", "probit"), "regression": ("linear", "absolute")}
TASKS = {"classification": "Classify", "regression": "Regress"}
METHODS = {"Stochastic gradient descent": 1, "Batch gradient descent": None}  # with the batch size of each
PAGES = ("Playground", "Compare", "Priors", "Descent")

Place = tuple[float, float] | None  # as shares of the plane; None for a sprayed point


@dataclass(frozen=True)
class Sketch:
    is_cleared: bool = False
    points: tuple[tuple[Place, int], ...] = ()  # each with its pen


@dataclass
class DrawingBoard:
    now: Sketch = Sketch()
    past: list[Sketch] = field(default_factory=list)

    def edit(self, sketch: Sketch) -> None:
        self.past, self.now = [*self.past[-7:], self.now], sketch


class Walk:
    def __init__(self, app: App, server: Server, relay: Relay, seed: int) -> None:
        self.app, self.page, self.server, self.relay = app, app.page, server, relay
        self.random = random.Random(seed)
        self.taken: list[str] = []
        # What the user has done.
        self.task = "classification"
        self.sources = {task: names[0] for task, names in DATA.items()}
        self.models = {task: names[0] for task, names in CHOSEN_MODELS.items()}
        self.boards: dict[str, DrawingBoard] = defaultdict(DrawingBoard)
        self.degrees = {"classification": 6, "regression": 1}
        self.strength, self.method = "0.01", ""
        self.pages = ["Playground"]
        # What the user can see.
        self.is_cut_off = False
        self.awaits_picture = False  # of another page or data set, without which there is nothing to draw on
        self.awaits_control = False  # a control has been changed, and the server may not have heard of it

    def run(self, steps: int) -> Counter[str]:
        """Raises AssertionError, with the last steps, as soon as anything is lost."""
        moves: dict[Callable[[], None], float] = {
            self.click: 24,
            self.spray: 6,
            self.undo: 7,
            self.clear: 2,
            self.choose_data: 5,
            self.choose_task: 2,
            self.choose_model: 4,
            self.choose_method: 4,
            self.slide_degree: 5,
            self.turn_dial: 3,
            self.open_page: 7,
            self.go_back: 3,
            self.reload: 4,
            self.cut: 2,
            self.go_silent: 2,
            self.kill: 2,
            self.check: 18,
        }
        self.app.open()
        try:
            for move in [*self.random.choices(list(moves), list(moves.values()), k=steps), self.check]:
                self.taken.append(move.__name__)
                move()
        except (AssertionError, Error) as error:
            raise AssertionError(f"Step {len(self.taken)}, after {self.taken[-14:]}: {error}") from error
        return Counter(self.taken)

    @property
    def board(self) -> DrawingBoard:
        return self.boards[self.sources[self.task]]

    @property
    def degree(self) -> int:
        return self.degrees[self.task]

    def count(self) -> int:
        sketch, is_blank = self.board.now, self.sources[self.task].startswith("blank")
        return len(sketch.points) + (0 if sketch.is_cleared or is_blank else 200)

    # Drawing, which needs no server.

    def plane(self) -> Locator:
        if self.awaits_picture:
            self.check()
        return self.page.locator("[data-action=draw]").first

    def aim(self, tool: str) -> tuple[Place, int]:
        plane, pen = self.plane(), self.random.randrange(2) if self.task == "classification" else 0
        self.app.press(tool)
        if self.task == "classification":
            self.app.press(f"Class {'AB'[pen]}")
        box, place = plane.bounding_box(), (self.random.uniform(0.1, 0.9), self.random.uniform(0.1, 0.9))
        assert box
        self.page.mouse.move(box["x"] + place[0] * box["width"], box["y"] + (1 - place[1]) * box["height"])
        return place, pen

    def add(self, *points: tuple[Place, int]) -> None:
        self.board.edit(Sketch(self.board.now.is_cleared, (*self.board.now.points, *points)))
        self.expect_drawn()

    def expect_drawn(self) -> None:
        expect(self.app.stage).to_have_attribute("data-points", str(self.count()))

    def click(self) -> None:
        point = self.aim("Point")
        self.page.mouse.down()
        self.page.mouse.up()
        self.add(point)

    def spray(self) -> None:
        (_place, pen), before = self.aim("Spray"), self.count()
        self.page.mouse.down()
        self.page.wait_for_function(f"document.querySelector('[data-points]').dataset.points > {before + 2}")
        self.page.mouse.up()
        self.page.evaluate("new Promise(requestAnimationFrame)")
        self.add(*[(None, pen)] * (int(self.app.count()) - before))

    def undo(self) -> None:
        self.plane()
        if self.board.past:
            self.app.press("Undo")
            self.board.now = self.board.past.pop()
            self.expect_drawn()

    def clear(self) -> None:
        self.plane()
        if self.count():
            self.app.press("Clear")
            self.board.edit(Sketch(is_cleared=True))
            self.expect_drawn()

    def turn_dial(self) -> None:
        self.plane()
        if self.pages[-1] == "Priors" and self.app.stage.get_by_role("slider").is_visible():
            self.check()  # the ticks of the dial come with the picture
            if self.app.stage.get_by_role("slider").is_visible():
                self.app.press("Step back" if float(self.strength) > 0.01 else "Step forward")
                self.page.evaluate("new Promise(requestAnimationFrame)")
                self.strength = self.app.stage.locator(".lp-time").inner_text().split()[-1]

    # Controls. They are greyed without a connection, but not while it only fails to answer.

    def control(self, role: Literal["combobox", "radio", "slider"], name: str) -> Locator:
        if self.awaits_picture or (self.is_cut_off and self.relay.state != "silent"):
            self.check()
        self.awaits_control = True
        return self.page.get_by_test_id("stSidebar").get_by_role(role, name=name)

    def pick(self, label: str, choice: str) -> None:
        self.control("combobox", label).click()
        self.page.get_by_role("option", name=choice, exact=True).click()

    def choose_data(self) -> None:
        source = self.random.choice(DATA[self.task])
        self.pick("Data", SOURCES[source].label)
        self.sources[self.task], self.awaits_picture = source, True

    def choose_task(self) -> None:
        self.check()  # two changes that no server has heard would be applied in the sidebar's order
        task = next(task for task in TASKS if task != self.task)
        self.control("radio", TASKS[task]).click()
        self.task, self.awaits_picture = task, True

    def choose_model(self) -> None:
        model = self.random.choice(CHOSEN_MODELS[self.task])
        self.pick("Model", MODELS[model].label)
        self.models[self.task] = model

    def choose_method(self) -> None:
        if self.pages[-1] in ("Playground", "Compare"):
            method = self.random.choice(list(METHODS))
            self.pick("Optimizer", method)
            self.method = method

    def slide_degree(self) -> None:
        step = -1 if self.degree > self.random.randint(2, 6) else 1
        self.control("slider", "Polynomial degree").press("ArrowRight" if step > 0 else "ArrowLeft")
        self.degrees[self.task] += step

    # Getting about.

    def leave_page(self) -> None:
        """A control's change is safe once the server has heard of it. A drawing is safe at once."""
        if self.awaits_control or self.awaits_picture:
            self.check()

    def open_page(self) -> None:
        self.leave_page()
        if self.is_cut_off:
            self.check()
        name = self.random.choice([name for name in PAGES if name != self.pages[-1]])
        self.page.get_by_role("link", name=name, exact=True).click()
        self.pages, self.awaits_picture = [*self.pages[-5:], name], True

    def go_back(self) -> None:
        self.leave_page()
        if len(self.pages) > 1:
            if self.is_cut_off:
                self.check()
            self.page.go_back()
            self.pages.pop()
            self.awaits_picture = True

    def reload(self) -> None:
        self.leave_page()
        if self.is_cut_off:
            self.relay.cut()
            self.app.reload_in_vain()
            self.recover()
        self.page.reload()
        self.awaits_picture = True

    # Faults.

    def fail(self, how: Callable[[], None]) -> None:
        # A page that has not loaded its scripts has nothing to carry on with.
        if self.awaits_picture and not self.awaits_control:
            self.check()
        how()
        self.is_cut_off = True

    def cut(self) -> None:
        self.fail(self.relay.cut)

    def go_silent(self) -> None:
        if not self.is_cut_off:
            self.fail(self.relay.go_silent)

    def kill(self) -> None:
        self.fail(self.server.stop)

    def recover(self) -> None:
        if self.server.process.poll() is not None:
            self.server.start()
        self.relay.mend()
        self.is_cut_off = False

    def check(self) -> None:
        """Once all has settled, the controls and the points drawn, fitted and stored are the user's."""
        if self.is_cut_off:
            if self.relay.state == "silent":
                self.relay.cut()
            self.page.wait_for_selector("[data-status=offline]", state="attached")
            self.recover()
        self.page.wait_for_url(lambda url: (self.pages[-1].lower() in url) or self.pages[-1] == "Playground")
        self.app.settle()
        self.awaits_picture = self.awaits_control = False
        assert self.page.title().startswith(self.pages[-1]), self.page.title()
        assert (self.app.count(), self.app.count("fitted-points")) == (self.count(),) * 2, "points"
        stored = self.app.stored_work()
        self.check_work(stored)
        assert self.app.workspace().experiment == stored.experiment, "the address"

        sidebar = self.page.get_by_test_id("stSidebar")
        shown = {
            "Data": SOURCES[self.sources[self.task]].label,
            "Model": MODELS[self.models[self.task]].label,
        }
        if self.method and self.pages[-1] in ("Playground", "Compare"):
            shown["Optimizer"] = self.method
        for label, choice in shown.items():
            expect(sidebar.get_by_role("combobox", name=label)).to_have_value(choice)
        expect(sidebar.get_by_role("radio", name=TASKS[self.task])).to_be_checked()
        degree = sidebar.get_by_role("slider", name="Polynomial degree")
        expect(degree).to_have_attribute("aria-valuetext", str(self.degree))
        assert self.app.errors == []

    def check_work(self, workspace: Workspace) -> None:
        experiment = workspace.experiment
        chosen = self.sources[self.task], self.models[self.task], self.degree, float(self.strength)
        assert (experiment.source, experiment.model, experiment.degree, experiment.strength) == chosen, chosen
        assert not self.method or experiment.batch_size == METHODS[self.method], self.method
        drawings = workspace.all_drawings()
        assert drawings.keys() == {name for name, board in self.boards.items() if board.now != Sketch()}, (
            "boards"
        )
        for name, drawing in drawings.items():
            sketch = self.boards[name].now
            assert (drawing.cleared, len(drawing.added)) == (sketch.is_cleared, len(sketch.points)), name
            for point, (place, pen) in zip(drawing.added, sketch.points, strict=True):
                assert point.pen == pen, name
                misses = [abs(cell / GRID - share) for cell, share in zip(point, place or (), strict=False)]
                assert max(misses, default=0) < 0.02, f"{name}: {point} is not at {place}"
