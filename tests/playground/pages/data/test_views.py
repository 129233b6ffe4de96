import numpy as np
import pandas as pd
import pytest

from core.data.encoding import suggest_choices
from core.data.upload import Upload
from core.experiment import UPLOAD, Experiment
from core.studies import report
from playground.pages.data.views import table
from playground.sharing.exports import tables
from playground.stage.payload import pack
from playground.state.cache import ResultCache


def experiment_on(features, classes, **settings):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(50, 10, (160, features))).add_prefix("measure ")
    signal = frame.iloc[:, 0] + rng.normal(0, 3, 160)
    frame["label" if classes else "amount"] = pd.qcut(signal, classes, labels=False) if classes else signal
    upload = Upload.of(frame, suggest_choices(frame))
    opening = upload.opening_settings(0.4, 8) | {"epochs": 20}
    return Experiment().but(source=UPLOAD, upload=upload, **opening | settings)


@pytest.mark.parametrize("features", [1, 2, 12])
@pytest.mark.parametrize("classes", [0, 2, 8])
def test_every_shape_of_table_is_fitted_and_reported(features, classes):
    cache, experiment = ResultCache(), experiment_on(features, classes)
    scene, fitted = table.scene(cache, experiment, {}), cache.fitted(experiment)
    assert scene.clock
    assert scene.board.fitted_points == 160
    assert (b'"a slice"' in pack(scene)) == (features > 2)
    assert len(tables.weights(fitted)[0][1]) == (features + 1) * (classes if classes > 2 else 1)
    assert np.isfinite(list(report.metrics(fitted, fitted.prepared.test).values())).all()


@pytest.mark.parametrize(
    ("settings", "panels"),
    [({"prior": "gaussian"}, 3), ({"prior": "elastic_net"}, 4), ({"model": "perceptron"}, 1)],
)
def test_the_chosen_prior_has_a_panel_beside_no_prior_l1_and_l2(settings, panels):
    assert (
        pack(table.scene(ResultCache(), experiment_on(4, 2, **settings), {})).count(b'"BoardPoints"')
        == panels
    )


def test_the_report_follows_the_strength_that_cross_validation_chose():
    cache, experiment = ResultCache(), experiment_on(12, 0, prior="laplace")
    assert experiment in [variant.experiment for variant in table.variants(cache, experiment, {})]
    best = experiment.but(strength=cache.validation(experiment).best)
    assert best in [
        run.fitted().experiment for run in table.scene(cache, experiment, {"own_best": True}).runs
    ]


def test_a_very_wide_table_shows_its_largest_weights_by_name():
    cache, experiment = ResultCache(), experiment_on(80, 2, optimizer="exact", prior="flat")
    plot = table.scene(cache, experiment, {}).body.children[0].children[0].children[1]
    fitted = cache.fitted(experiment)
    weights = dict(zip(fitted.prepared.features.names, fitted.run.history.scaled_weights[-1], strict=True))
    names = [name for _, name in plot.x.ticks]
    assert (len(names), names[0]) == (table.MOST_NAMED, "measure 0")
    assert list(plot.marks[0].values[-1]) == [weights[name] for name in names]
