"""Firefox and WebKit, which Selenium drives. A browser that is missing is skipped, except in CI."""

import os
import shutil
import signal
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.harness import ROOT, SETTLE, link

PATH = f"{ROOT}/.venv/browsers/bin:{os.environ['PATH']}"
os.environ |= {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}  # Selenium downloads and reports nothing.
PATHS = ("/" + link(degree=2), "/data?lang=en")


def program(*names):
    found = next(filter(None, (shutil.which(name, path=PATH) for name in names)), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
    return found


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    """It has no headless mode, so it gets a display of its own."""
    driver_path, options = program("WebKitWebDriver"), webdriver.WebKitGTKOptions()
    options.binary_location = program(
        "MiniBrowser", *map(str, Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
    )
    options.add_argument("--automation")
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as display, ExitStack() as stack:
        stack.callback(display.send_signal, signal.SIGTERM)
        env = {"DISPLAY": f":{display.stdout.readline().strip()}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        service = webdriver.WebKitGTKService(driver_path, env=os.environ | env)
        yield stack.enter_context(webdriver.WebKitGTK(options, service))


class Tab:
    def __init__(self, driver):
        self.driver = driver
        driver.set_window_size(1366, 860)
        driver.set_script_timeout(100)

    def wait_for(self, selector):
        return WebDriverWait(self.driver, 60, 0.05).until(lambda d: d.find_element(By.CSS_SELECTOR, selector))

    def settle(self):
        self.wait_for("html[data-status]")
        self.driver.execute_async_script(f"(async () => {{ {SETTLE} }})().finally(arguments[0])")
        assert self.driver.find_elements(By.CSS_SELECTOR, "[data-testid=stException], .stAlert") == []

    def expect_fitted(self, count):
        self.wait_for(f"[data-points='{count}'][data-fitted-points='{count}']")

    def press(self, name):
        self.wait_for(f"button[aria-label='{name}']").click()

    def on_plane(self, across, down):
        return ActionChains(self.driver).move_to_element_with_offset(
            self.wait_for("[data-action=draw]"), across, down
        )


@pytest.fixture(scope="module", params=[firefox, webkit])
def tab(request):
    with request.param() as driver:
        yield Tab(driver)


def test_it_draws_plays_reloads_and_opens_every_page(tab, server):
    tab.driver.get(server.url + "/" + link(degree=2))
    tab.expect_fitted(200)
    tab.on_plane(-150, -150).click().perform()
    tab.expect_fitted(201)
    tab.on_plane(150, -150).click_and_hold().move_by_offset(60, 20).move_by_offset(
        300, 200
    ).release().perform()
    tab.expect_fitted(202)
    assert tab.driver.execute_script("return getSelection().toString()") == ""

    tab.press("Play")
    tab.press("Pause")
    tab.wait_for("button[aria-label=Play]")
    assert 0 <= float(tab.wait_for("[data-frame]").get_attribute("data-frame")) < 119

    tab.driver.execute_script("HTMLAnchorElement.prototype.click = function () { window.saved = this.href }")
    tab.press("Save the view as PNG")
    assert len(tab.driver.execute_script("return window.saved")) > 20_000

    tab.settle()
    tab.driver.refresh()
    tab.expect_fitted(202)
    for page in ("Compare", "Priors", "Descent", "Your data", "Learn", "Playground"):
        tab.driver.find_element(By.LINK_TEXT, page).click()
        WebDriverWait(tab.driver, 60, 0.05).until(lambda driver, page=page: driver.title.startswith(page))
        tab.wait_for("input[type=file]" if page == "Your data" else "[data-testid=stage][data-frame]")
    tab.settle()
    tab.expect_fitted(202)


def test_inside_another_site_it_keeps_its_drawing_and_takes_uploads(tab, server, tmp_path):
    frames = (
        f'<iframe src="{server.url}{path}&embed=true" width="1300" height="700"></iframe>' for path in PATHS
    )
    for name, frame in zip(("draw", "upload"), frames, strict=True):
        (tmp_path / f"{name}.html").write_text(frame)
    (tmp_path / "mine.csv").write_text("u,v\n" + "".join(f"{n}.5,{n * n % 11}.5\n" for n in range(30)))
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as course:
        threading.Thread(target=course.serve_forever, daemon=True).start()
        try:
            tab.driver.get(f"http://localhost:{course.server_port}/draw.html")  # another site than the app's
            tab.driver.switch_to.frame(0)
            tab.expect_fitted(200)
            tab.on_plane(-100, -100).click().perform()
            tab.expect_fitted(201)
            tab.driver.switch_to.default_content()
            tab.driver.refresh()
            tab.driver.switch_to.frame(0)
            tab.expect_fitted(201)

            tab.driver.get(f"http://localhost:{course.server_port}/upload.html")
            tab.driver.switch_to.frame(0)
            tab.wait_for("input[type=file]").send_keys(str(tmp_path / "mine.csv"))
            tab.expect_fitted(30)
        finally:
            course.shutdown()
