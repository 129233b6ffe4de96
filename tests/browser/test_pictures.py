"""What is drawn is what `core` predicts."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from core.experiment import Experiment
from playground.host import assets
from playground.pages.playground.views import training
from playground.stage.palette import CLASS_COLOURS
from playground.stage.payload import pack
from playground.state.cache import ResultCache
from tests.browser.harness import link

READ_PIXELS = """(plane, places) => {
    const canvas = plane.parentElement.querySelector('.lp-live:not([hidden]), canvas:last-of-type');
    const [outer, inner] = [canvas, plane].map((element) => element.getBoundingClientRect());
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return places.map(([across, up]) => {
        const x = Math.floor(inner.left - outer.left + across * inner.width);
        const y = Math.floor(inner.top - outer.top + (1 - up) * inner.height);
        return [...data.slice(4 * (y * canvas.width + x), 4 * (y * canvas.width + x) + 4)];
    });
}"""
COLOURS = np.array([list(bytes.fromhex(colour[1:])) for colour in CLASS_COLOURS])


def columns_at(fitted, shares):
    left, right, bottom, top = fitted.prepared.dataset.window
    return fitted.prepared.features.expand([left, bottom] + shares * [right - left, top - bottom])


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"prior": "flat", "optimizer": "exact", "degree": 10, "size": 1000, "noise": 0.6},
        {"model": "least_squares_classifier", "source": "breast_cancer", "degree": 3, "noise_columns": 3},
        *({"source": "spiral", "classes": 6, "multiclass": name} for name in ("softmax", "ovr", "ovo")),
        {"source": "penguins", "degree": 2, "multiclass": "ovo", "model": "least_squares_classifier"},
    ],
    ids=lambda settings: "-".join(map(str, settings.values())),
)
def test_the_classes_on_the_plane_are_the_predictions(visitor, settings):
    app = visitor(reduced_motion="reduce").open("/" + link(**settings))
    fitted = ResultCache().fitted(Experiment().but(**settings))
    shares = np.random.default_rng(0).uniform(0.02, 0.98, (2000, 2))
    predicted = fitted.run.predict(columns_at(fitted, shares))
    around = 0.015 * np.array([[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]])
    off_the_line = np.all(
        [fitted.run.predict(columns_at(fitted, shares + step)) == predicted for step in around], axis=0
    )

    pixels = np.array(app.plane().evaluate(READ_PIXELS, shares.tolist()))
    distances = np.linalg.norm(pixels[:, None, :3] - COLOURS, axis=2)
    # These are neither too faint nor hatched.
    readable = off_the_line & (pixels[:, 3] > 10) & (distances.min(axis=1) < 35)
    assert readable.mean() > 0.55
    assert len(set(predicted[readable])) == len(fitted.run.classes)
    assert distances.argmin(axis=1)[readable].tolist() == predicted[readable].tolist()


@pytest.mark.parametrize("settings", [{}, {"source": "overlapping", "classes": 3, "multiclass": "ovr"}])
def test_hovering_gives_the_probabilities(visitor, settings):
    app = visitor(reduced_motion="reduce").open("/" + link(**settings))
    fitted = ResultCache().fitted(Experiment().but(**settings))
    app.page.mouse.move(*app.spot(0.5, 0.52))
    shown = [int(share) for share in re.findall(r"(\d+)%", app.plane().inner_text())]
    expected = 100 * fitted.run.predict_proba(columns_at(fitted, np.array([[0.5, 0.52]])))[0]
    assert shown
    assert shown == pytest.approx(expected[-len(shown) :], abs=2)


def test_the_textbook_perceptron_mistake_by_mistake(visitor):
    app = visitor(reduced_motion="reduce").open()
    app.page.get_by_role("button", name="Examples").click()
    app.page.get_by_text("The textbook perceptron").click()
    app.settle().stage.get_by_role("slider").press("Home")
    rule = app.stage.locator(".lp-formula")
    app.press("Step forward")
    expect(rule).to_contain_text("w ← (0, 0) + 1 × 1 × (3, 3) = (3, 3)")
    for _ in range(6):
        app.press("Step forward")
    expect(rule).to_contain_text("= (1, 1)")
    expect(rule).to_contain_text("= −3")
    expect(app.stage).to_contain_text("It settles after 7 mistakes.")


def test_the_threshold_drives_the_confusion_matrix_and_is_kept(app):
    app.open("/" + link({"view": "score"}, source="imbalanced", degree=1))
    cells = app.stage.locator("tbody td")
    at_a_half = [int(text) for text in cells.all_inner_texts()]
    app.stage.get_by_role("slider").press("Home")
    lowered = [int(text) for text in app.settle().stage.locator("tbody td").all_inner_texts()]
    assert sum(lowered) == sum(at_a_half) == 80
    assert lowered[1] > at_a_half[1]
    assert app.workspace().options["threshold"] == 1


def test_the_view_is_saved_as_a_picture(app):
    app.open().finish()
    with app.page.expect_download() as download:
        app.press("Save the view as PNG")
    picture = download.value.path().read_bytes()
    assert picture.startswith(b"\x89PNG")
    assert len(picture) > 40_000


def test_the_stage_outlives_the_clean_up_of_an_overtaken_call(app):
    scene = list(pack(training.scene(ResultCache(), Experiment(degree=1, epochs=1), {})))
    left = app.open("/data", has_stage=False).page.evaluate(
        """async ([address, bytes]) => {
            const render = (await import(address)).stage;
            const parentElement = document.body.appendChild(document.createElement('div'));
            parentElement.style.setProperty('--lp-paper', 'white');
            const [first, second] = [1, 2].map(() => render({ parentElement, data: Uint8Array.from(bytes) }));
            const after = async (act) => {
                act();
                await new Promise((resolve) => setTimeout(resolve, 50));
                return parentElement.childElementCount;
            };
            return [await after(first), await after(() => (parentElement.remove(), second()))];
        }""",
        [f"{app.url}/{assets.folder()}/host/web/components.js", scene],
    )
    assert left == [1, 0]


def test_a_strained_computer_still_pauses_on_the_exact_picture(app):
    live = (
        "document.querySelector('.lp-live').toDataURL() + document.querySelector('.lp-readout').textContent"
    )
    app.open().finish().stage.get_by_role("slider").press("Home")
    app.page.evaluate(
        "window.slow = setInterval(() => { for (const end = Date.now() + 40; Date.now() < end; ); })"
    )
    app.press("Play")
    app.page.wait_for_function("document.querySelector('[data-frame]').dataset.frame > 30")
    app.press("Pause")
    app.page.evaluate("clearInterval(window.slow)")
    paused = app.settle().page.evaluate(live)
    for button in ("Step forward", "Step back"):
        app.press(button)
        app.settle()
    assert app.page.evaluate(live) == paused
