"""The server takes uploads from its own pages alone, and lets them go when it says that it does."""

import os
import time
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from tests.browser.files import close_dialog, give, open_dialog
from tests.browser.harness import ROOT, STREAMLIT, Server

TABLE = b"secret,v,kind\n" + b"".join(b"%d.5,%d,%c\n" % (n % 7, n * n % 11, b"ab"[n % 2]) for n in range(30))


@pytest.fixture(scope="module")
def counting():
    command = [*STREAMLIT[:-1], "tests/browser/counting_app.py", "--server.disconnectedSessionTTL=1"]
    with Server(command, env=os.environ | {"PYTHONPATH": str(ROOT)}) as running:
        yield running


def tables_in(server):
    with urllib.request.urlopen(f"{server.url}/tables") as answer:
        return int(answer.read())


def close_the_tab(app):
    app.page.goto("about:blank")


def remove_the_table(app):
    app.page.get_by_role("button", name="Remove the table").click()
    app.settle().press("Dismiss")


def forget_everything(app):
    app.page.get_by_role("button", name="Forget my work").click()
    app.press("Forget everything")


@pytest.mark.parametrize("ending", [close_the_tab, remove_the_table, forget_everything])
def test_a_quiet_server_lets_a_table_go(visitor, counting, ending):
    app = give(visitor(counting.url).open("/data", has_stage=False), "mine.csv", TABLE)
    expect(app.stage).to_have_attribute("data-fitted-points", "30", timeout=30_000)
    close_dialog(open_dialog(app.settle(), "Export"))
    assert tables_in(counting) > 0
    ending(app)
    deadline = time.monotonic() + 30
    while tables_in(counting):
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.mark.parametrize(("origin", "code"), [(None, 403), ("http://localhost:1", 403), ("own", 400)])
def test_only_the_apps_own_pages_get_past_the_guard_against_forgery(server, origin, code):
    headers = {"Origin": server.url if origin == "own" else origin} if origin else {}
    request = urllib.request.Request(f"{server.url}/_stcore/upload_file/a/b", b"", headers, method="PUT")
    with pytest.raises(urllib.error.HTTPError) as refusal:
        urllib.request.urlopen(request)
    assert refusal.value.code == code  # 400: there is no such session
