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
from playground.state.cache import Lab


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
    lab, experiment = Lab(), experiment_on(features, classes)
    scene, study = table.scene(lab, experiment, {}), lab.study(experiment)
    assert scene.clock
    assert scene.sheet.fitted_points == 160
    assert (b"a slice, with" in pack(scene)) == (features > 2)
    assert len(tables.weights(study)[0][1]) == (features + 1) * (classes if classes > 2 else 1)
    assert np.isfinite(list(report.metrics(study, study.sample.test).values())).all()


@pytest.mark.parametrize(
    ("settings", "panels"), [({"prior": "gaussian"}, 2), ({"prior": "flat"}, 3), ({"model": "perceptron"}, 1)]
)
def test_the_chosen_prior_has_a_panel_beside_l1_and_l2(settings, panels):
    assert pack(table.scene(Lab(), experiment_on(4, 2, **settings), {})).count(b'"SheetPoints"') == panels


def test_the_report_follows_the_strength_that_cross_validation_chose():
    lab, experiment = Lab(), experiment_on(12, 0)
    assert experiment in [variant.experiment for variant in table.variants(lab, experiment, {})]
    best = experiment.but(strength=lab.validation(experiment).best)
    assert best in [run.study().experiment for run in table.scene(lab, experiment, {"own_best": True}).runs]


def test_a_very_wide_table_shows_its_largest_weights_by_name():
    lab, experiment = Lab(), experiment_on(80, 2, optimizer="exact")
    plot = table.scene(lab, experiment, {}).body.children[0].children[0].children[1]
    study = lab.study(experiment)
    weights = dict(zip(study.sample.features.names, study.run.history.scaled_weights[-1], strict=True))
    names = [name for _, name in plot.x.ticks]
    assert (len(names), names[0]) == (table.MOST_NAMED, "measure 0")
    assert list(plot.marks[0].values[-1]) == [weights[name] for name in names]
