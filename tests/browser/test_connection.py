"""The server may forget a tab at any moment, and the connection may fail in any way."""

from functools import partial

import pytest
from playwright.sync_api import expect

from core.experiment import Experiment
from tests.browser.files import close_dialog, downloaded, give, open_dialog
from tests.browser.harness import STREAMLIT, TAB_RECORD, Server, link
from tests.browser.relay import Relay

SOON = {"timeout": 60_000}
TABLE = b"u,v,kind\n" + b"".join(b"%d.5,%d,%c\n" % (n % 7, n * n % 11, b"ab"[n % 2]) for n in range(30))


@pytest.fixture(scope="module")
def forgetful():
    """It drops a session as soon as its connection is lost."""
    with Server([*STREAMLIT, "--server.disconnectedSessionTTL=0"]) as running:
        yield running


@pytest.fixture(params=["remembers", "forgets"])
def relay(request):
    server = request.getfixturevalue("server" if request.param == "remembers" else "forgetful")
    with Relay(server.port) as running:
        yield running


def status(app):
    return app.page.locator(".lp-status")


@pytest.mark.parametrize("path", ["/", "/compare", "/priors", "/descent", "/learn?lesson=perceptron&step=4"])
def test_on_a_sound_connection_the_first_answer_to_an_edit_includes_it(visitor, path):
    """Sending again would mend a lost edit too, but only after a second."""
    app = visitor().open(path)
    # The page itself notes what it stores. The driver's own reports of the socket can arrive late.
    app.page.evaluate(f"""() => {{
        const [before, setItem] = [{TAB_RECORD}.record.run, Storage.prototype.setItem];
        window.revisions = [];
        Storage.prototype.setItem = function (key, value) {{
            const record = this === sessionStorage ? JSON.parse(value)?.record : null;
            if (record?.run > before) revisions.push(record.kept.revision);
            setItem.call(this, key, value);
        }};
    }}""")
    with app.answered():
        app.click(0.1, 0.9)
    assert set(app.page.evaluate("revisions")) == {1}


def test_after_a_restart_the_tab_carries_on_with_what_was_drawn_meanwhile(visitor):
    with Server() as server:
        app = visitor(server.url).open("/compare" + link(degree=2) + "&hide=model")
        app.select("Data", "Circles")
        app.click(0.1, 0.9)
        app.settle().select("Optimizer", "Momentum")
        server.stop()
        expect(status(app)).to_contain_text("No connection")
        expect(app.stage).not_to_have_attribute("data-outdated", "")
        app.click(0.5, 0.95, plane=3)
        expect(app.stage).to_have_attribute("data-outdated", "")
        app.page.evaluate("window.plane = document.querySelector('[data-testid=plane]')")
        server.start()
        expect(app.stage).to_have_attribute("data-fitted-points", "202", **SOON)
        expect(status(app)).to_be_hidden()
        expect(app.stage).not_to_have_attribute("data-outdated", "")
        assert app.page.evaluate("window.plane.isConnected"), "the picture was never taken away"
        expect(app.page.get_by_role("combobox", name="Model")).to_have_count(0)

        app.settle().select("Optimizer", "Adam")
        app.click(0.6, 0.95)
        experiment = app.settle().workspace().experiment
        assert (experiment.source, experiment.optimizer, app.count("fitted-points")) == (
            "circles",
            "adam",
            203,
        )
        assert b"circles" in downloaded(open_dialog(app, "Save and open"), "Save the experiment")


def test_a_control_and_a_point_count_though_the_connection_only_seemed_open(visitor, relay):
    app = visitor(relay.url).open()
    relay.go_silent()
    app.page.get_by_role("combobox", name="Optimizer").click()
    app.page.get_by_role("option", name="Stochastic gradient descent").click()
    expect(status(app)).to_contain_text("No answer")
    expect(app.stage).to_have_attribute("data-outdated", "")
    app.click(0.1, 0.9)
    relay.mend()
    expect(app.stage).to_have_attribute("data-fitted-points", "201", **SOON)
    assert app.settle().workspace().experiment.batch_size == 1


def test_a_second_change_does_not_bring_back_what_the_first_one_moved(visitor, server):
    app, held = visitor(server.url), []
    app.page.route_web_socket("**/stream", lambda socket: hold_answers(socket, held))
    app.open()
    held.append(None)
    app.page.get_by_role("combobox", name="Optimizer").click()
    app.page.get_by_role("option", name="Stochastic gradient descent").click()
    while len(held) < 10:  # until the server has moved the batch size, of which the browser does not hear
        app.page.wait_for_timeout(100)
    app.page.get_by_role("slider", name="Polynomial degree").press("ArrowLeft")
    app.page.wait_for_timeout(1000)
    for deliver in held[1:]:
        deliver()
    held.clear()
    experiment = app.settle().workspace().experiment
    assert (experiment.batch_size, experiment.degree) == (1, Experiment().degree - 1)


def hold_answers(socket, held):
    """Whatever the server sends waits in `held`, for as long as that is not empty."""

    def pass_on(message):
        if held:
            held.append(partial(socket.send, message))
        else:
            socket.send(message)

    socket.connect_to_server().on_message(pass_on)


def test_a_connection_that_stays_silent_is_given_up_and_its_dialog_never_blocks_the_pen(visitor, forgetful):
    with Relay(forgetful.port) as relay:
        app = visitor(relay.url).open()
        app.page.evaluate(
            """() => new MutationObserver(() => {
                window.hadDialog ||= document.body.textContent.includes('Connection error');
            }).observe(document.body, { subtree: true, childList: true })"""
        )
        relay.go_silent()
        app.click(0.1, 0.9)
        expect(status(app)).to_contain_text("No connection", **SOON)
        app.page.wait_for_function("window.hadDialog", **SOON)
        expect(app.page.get_by_role("dialog")).to_have_count(0)
        app.click(0.2, 0.9)
        relay.mend()
        expect(app.stage).to_have_attribute("data-fitted-points", "202", **SOON)


def test_points_and_a_dial_outlast_a_reload_with_no_server(visitor, relay):
    app = visitor(relay.url).open("/priors")
    relay.cut()
    app.click(0.1, 0.9)
    app.press("Step forward")
    app.reload_in_vain()
    relay.mend()
    app.page.reload()
    assert (app.settle().count("fitted-points"), app.workspace().experiment.strength) == (201, 0.013)


def test_points_drawn_on_a_table_with_no_server_return_with_the_table(visitor, forgetful):
    with Relay(forgetful.port) as relay:
        app = give(visitor(relay.url).open("/data", has_stage=False), "mine.csv", TABLE)
        expect(app.stage).to_have_attribute("data-fitted-points", "30", **SOON)
        app.settle().select("Prior", "Gaussian (L2)")
        relay.cut()
        app.click(0.5, 0.95)
        relay.mend()
        expect(app.page.get_by_text("You were working on mine.csv")).to_be_visible(**SOON)
        app.page.reload()
        give(app.settle(), "mine.csv", TABLE)
        expect(app.stage).to_have_attribute("data-fitted-points", "31", **SOON)
        assert app.settle().workspace().experiment.prior == "gaussian"


def test_a_lesson_goes_on_at_its_step_in_a_new_session(visitor, forgetful):
    with Relay(forgetful.port) as relay:
        app = visitor(relay.url).open("/learn?lesson=perceptron&step=2")
        app.page.get_by_role("radio", name="4", exact=True).click()
        app.settle()
        relay.cut()
        app.click(0.62, 0.66)
        relay.mend()
        expect(app.page.locator(".st-key-lesson_exercise")).to_contain_text("Done.", **SOON)
        expect(app.page.get_by_role("heading", name="When no line will do")).to_be_visible()


def test_a_click_does_not_take_back_a_change_that_has_yet_to_reach_the_controls(visitor, server):
    with Relay(server.port, is_readable=True) as relay:
        app = visitor(relay.url).open()
        relay.hold_answers()
        app.page.get_by_role("combobox", name="Optimizer").click()
        app.page.get_by_role("option", name="Stochastic gradient descent").click()
        relay.wait_for_held(b"Stochastic")
        app.click(0.1, 0.9)  # its message says that the batch size is still 16
        relay.wait_for_held(b'"fitted_points":201')
        relay.mend()
        expect(app.stage).to_have_attribute("data-fitted-points", "201", **SOON)
        assert app.settle().workspace().experiment.batch_size == 1


def test_long_work_looks_unfinished_and_can_be_stopped_and_run_again(app):
    large = {"source": "blobs", "classes": 5, "degree": 10, "noise_columns": 20, "noise": 1.0}
    app.open("/descent" + link({"descent_view": "laboratory"}, **large, epochs=10))
    app.page.get_by_role("combobox", name="Rows to measure on").click()
    app.page.get_by_role("option", name="100,000 generated rows").click()
    expect(status(app)).to_contain_text("Working…")
    expect(app.stage).to_have_attribute("data-outdated", "")
    app.press("Stop")
    expect(app.settle().stage).to_contain_text("Stopped before the result was ready")
    expect(app.page.get_by_role("progressbar")).to_have_count(0)
    close_dialog(open_dialog(app, "Link")).press("Run again")
    expect(status(app)).to_contain_text("Working…")
    app.select("Rows to measure on", "1,000 generated rows")
    expect(app.stage).to_contain_text("on 1,000 training rows")
