"""What is sent once, compressed or in two steps still arrives whole."""

import gzip
import urllib.request

import numpy as np
import pytest
from playwright.sync_api import expect

from core.experiment import Experiment
from playground.host import assets
from playground.host.bundles import ICONS, STATIC
from playground.pages.playground.views import training
from playground.stage.marks import Bars, Field
from playground.stage.payload import pack
from playground.stage.scene import Plot
from playground.state.cache import ResultCache
from tests.browser.harness import link

UNPACK = """async ([address, payloads]) => {
    const { unpack } = await import(address);
    const marks = (node) => node.children?.flatMap(marks) ?? node.marks ?? [];
    return payloads.map((bytes) => {
        const payload = unpack(Uint8Array.from(bytes));
        const all = payload && marks(payload.scene.body);
        const [bars, field] = ['Bars', 'Field'].map((kind) => all?.find((mark) => mark.kind === kind));
        return payload && [[...bars.values.data], [...field.weights.data]];
    });
}"""


@pytest.mark.parametrize("source", ["moons", "iris"])
def test_arrays_come_back_exactly_and_are_not_sent_twice(app, source):
    scene, held = training.scene(ResultCache(), Experiment(degree=3).but(source=source), {}), set()
    first, again = pack(scene, 0, held), pack(scene, 0, held)
    assert b'"arrays":[]' in again
    address = f"{app.url}/{assets.folder()}/stage/web/payload.js"
    missed, whole, repeated = app.open("/data", has_stage=False).page.evaluate(
        UNPACK, [address, list(map(list, (again, first, again)))]
    )
    assert missed is None and whole == repeated

    marks = [mark for node in scene.nodes() if isinstance(node, Plot) for mark in node.marks]
    bars, field = (next(mark for mark in marks if isinstance(mark, kind)) for kind in (Bars, Field))
    assert whole[0] == bars.values.astype(np.float32).ravel().tolist()
    assert whole[1] == pytest.approx(field.weights.values.ravel(), rel=1e-7, abs=0)


def test_a_tab_that_lacks_an_array_asks_for_all_of_them(app):
    app.open().finish()
    other = list(pack(training.scene(ResultCache(), Experiment(source="xor", size=20, epochs=1), {})))
    address = f"{app.url}/{assets.folder()}/stage/web/payload.js"
    app.page.evaluate(
        "async ([at, bytes]) => void (await import(at)).unpack(Uint8Array.from(bytes))", [address, other]
    )
    app.click(0.1, 0.1)
    assert app.settle().count("fitted-points") == 201


def test_streamlits_scripts_are_compressed_for_those_who_ask(server):
    path = next(STATIC.glob("static/js/index.*.js"))
    for encoding, restore in (("gzip", gzip.decompress), ("identity", bytes)):
        request = urllib.request.Request(
            f"{server.url}/static/js/{path.name}", headers={"Accept-Encoding": encoding}
        )
        with urllib.request.urlopen(request) as answer:
            assert restore(answer.read()) == path.read_bytes()


def test_the_icons_in_use_stand_in_for_all_and_are_drawn(app):
    with app.page.expect_response("**/MaterialSymbols*") as font:
        app.open()
    assert (font.value.body(), font.value.headers["cache-control"]) == (ICONS.read_bytes(), "no-store")
    app.page.evaluate("document.fonts.ready")
    widths = app.page.get_by_test_id("stIconMaterial").evaluate_all(
        "icons => icons.map((one) => one.scrollWidth)"
    )
    assert 0 < max(widths) < 30  # An icon that is missing would be spelled out.


def test_a_picture_goes_ahead_of_a_slow_diagnosis_and_the_pen_overtakes_that(app):
    slow = link(
        source="overlapping",
        classes=6,
        size=2000,
        degree=10,
        noise_columns=20,
        prior="flat",
        test_share=0.0,
        epochs=20,
    )
    app.page.goto(f"{app.url}/{slow}")
    app.page.wait_for_function("document.body.textContent.includes('Checking the run against its optimum')")
    app.click(0.05, 0.05)
    expect(app.stage).to_have_attribute("data-fitted-points", "2001", timeout=60_000)
    expect(app.settle().stage.locator(".lp-lead")).to_contain_text("of the training points right")
