"""Still figures draw what the stage does: every kind of mark, in every view, at the model's own values."""

import json
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

from core.experiment import Experiment
from playground.pages.playground.views import own_model, training
from playground.sharing.exports.captions import caption_of
from playground.stage.marks import Dots, Mark
from playground.stage.scene import Axis, Plot, leaves
from playground.stage.still import still
from playground.stage.still.moment import Moment
from playground.stage.still.traces import TRANSLATIONS
from playground.state.cache import ResultCache
from tests.playground.pages.test_claims import VIEWS

SMALL = Experiment(size=30, degree=2, epochs=5)


def plots_of(scene):
    return [node for node in leaves(scene.body) if isinstance(node, Plot)]


def test_every_kind_of_mark_in_every_view_becomes_traces():
    seen = set()
    for experiment in SMALL, SMALL.but(source="line"):
        for view in [*VIEWS.values(), own_model.scene]:
            scene = view(ResultCache(), experiment, {})
            for plot in plots_of(scene):
                assert (
                    "range"
                    in json.loads(still([plot], scene, caption=caption_of(scene, 0)).to_json())["layout"][
                        "xaxis"
                    ]
                )
                for mark in plot.marks:
                    if list(TRANSLATIONS[type(mark)](mark, Moment(plot, scene, 0))):
                        seen.add(type(mark))
    assert seen == set(get_args(Mark))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"model": "hinge"},
        *({"source": "spiral", "classes": 4, "multiclass": s} for s in ("softmax", "ovr", "ovo")),
    ],
)
def test_the_outlines_part_the_classes_where_the_run_does(settings):
    cache, experiment = ResultCache(), SMALL.but(**settings)
    scene, fitted = training.scene(cache, experiment, {}), cache.fitted(experiment)
    plane = plots_of(scene)[0]
    traces = still([replace(plane, marks=plane.marks[:1])], scene).select_traces({"type": "contour"})
    leads = list(traces)
    across, up = np.meshgrid(leads[0].x, leads[0].y)
    predicted = fitted.run.predict(
        fitted.prepared.features.expand(np.column_stack([across.ravel(), up.ravel()]))
    )
    drawn = leads[0].z > 0 if len(leads) == 1 else np.argmax([lead.z for lead in leads], axis=0)
    assert np.array_equal(drawn.ravel(), predicted)


@pytest.mark.parametrize("model", ["linear", "poisson"])
def test_a_curve_and_its_bars_are_those_of_the_frame(model):
    cache, experiment = ResultCache(), SMALL.but(source="counts", model=model)
    scene, fitted = training.scene(cache, experiment, {}), cache.fitted(experiment)
    figure, history = still(plots_of(scene), scene, 3), fitted.run.history
    curve = next(trace for trace in figure.data if trace.type == "scatter" and trace.line.width == 2.5)
    scores = fitted.prepared.features.expand(curve.x[:, None]) @ history.weights[3] + history.intercept[3]
    assert curve.y == pytest.approx(fitted.model.mean(scores), rel=1e-4)
    assert next(figure.select_traces({"type": "bar"})).y == pytest.approx(history.scaled_weights[3])


def test_users_text_stays_text():
    text, zero = '<a href="https://example.org">$x$</a>', np.zeros(1)
    axis = Axis(text, 0, 1, ticks=[(0, text)])
    figure = still([Plot(text, axis, axis, [Dots(zero, zero, label=text, text=[text])])], caption=text)
    written = json.dumps(json.loads(figure.to_json()), ensure_ascii=False)
    assert ("<a " in written, "$" in written, written.count("&lt;a ")) == (False, False, 8)


def test_the_caption_has_the_data_the_model_the_prior_the_settings_and_the_moment():
    caption = caption_of(training.scene(ResultCache(), SMALL, {}), 0)
    for words in (
        "Moons: 18 training rows",
        "Logistic regression, Laplace (L1), Adam",
        "λ = 0.01",
        "Epoch 0",
    ):
        assert words in caption
