from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets, metrics
from sklearn.preprocessing import PolynomialFeatures

from core.datasets.dataset import held_out
from core.datasets.drawing import GRID, MOST_POINTS, Drawing, Point, from_grid, to_grid
from core.datasets.sources import SOURCES, SQUARE, bundled_table
from core.experiment import Experiment
from core.experiment.evidence import noise_variance
from core.experiment.fitted import FittedExperiment
from core.experiment.prepared import prepare_data
from core.studies.slicing import slice_of
from core.studies.thresholds import confusion, roc_curve

cells = st.integers(0, GRID - 1)
points = st.builds(Point, cells, cells, st.integers(0, 5), st.integers(0, 1))


@pytest.mark.parametrize("name", SOURCES)
def test_a_source_repeats_with_its_seed_and_obeys_the_settings_that_it_claims(name):
    experiment = Experiment().but(source=name)

    def rows(**changes):
        dataset = prepare_data(experiment.but(**changes)).dataset
        return dataset.X.tolist(), dataset.y.tolist(), dataset.is_test.tolist()

    assert rows() == rows()
    for setting, value in {"size": 50, "noise": 0.1, "classes": 4, "test_share": 0.1, "data_seed": 1}.items():
        assert (rows(**{setting: value}) != rows()) == (setting in SOURCES[name].uses), setting


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_bundled_tables_are_the_published_ones(name):
    table, published = bundled_table(name), getattr(datasets, f"load_{name}")()
    assert table.values == pytest.approx(published.data, rel=1e-5)
    assert metrics.adjusted_rand_score(table.classes, published.target) == 1


def test_the_split_is_stratified_and_keeps_a_rare_class_for_training():
    classes = np.array([0] * 50 + [1] * 10 + [2])
    for seed in range(20):
        assert np.bincount(classes[held_out(61, 0.8, seed, classes)], minlength=3).tolist() == [40, 8, 0]


def test_thinned_data_keeps_every_class_and_its_rows_stay_in_step():
    whole = prepare_data(Experiment().but(source="blobs", size=2000, classes=5, degree=1))
    some = whole.thinned(50)
    assert 25 <= len(some.train.y) <= 56 and 25 <= len(some.test.y) <= 50
    assert np.array_equal(some.classes, whole.classes)
    assert np.array_equal(some.all_features, some.dataset.X)
    assert np.array_equal(some.test.y, some.dataset.y[some.dataset.is_test])


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(points, max_size=8), st.sets(st.integers(0, 199), max_size=8), points)
def test_no_edit_changes_another_row(added, erased, extra):
    experiment = Experiment(degree=2, noise_columns=2)
    drawing = Drawing(tuple(added), tuple(sorted(erased)))
    untouched = prepare_data(experiment)
    before = prepare_data(replace(experiment, drawing=drawing))
    after = prepare_data(replace(experiment, drawing=replace(drawing, added=(*added, extra))))
    for split in ("train", "test"):
        old, new = getattr(before, split).X, getattr(after, split).X
        assert np.array_equal(new[: len(old)], old)
        assert len(new) - len(old) == (extra.is_test == (split == "test"))
        kept = old[: len(old) - sum(point.is_test == (split == "test") for point in added)]
        assert set(map(bytes, kept)) <= set(map(bytes, getattr(untouched, split).X))


@settings(derandomize=True)
@given(cells, cells)
def test_the_grid_is_exact(across, up):
    window = prepare_data(Experiment().but(source="penguins")).dataset.window
    for frame in (SQUARE, window):
        assert to_grid(from_grid(np.array([across, up]), frame), frame).tolist() == [across, up]


@pytest.mark.parametrize(
    "added",
    [[[GRID, 0, 0, 0]], [[0, 0, 6, 0]], [[0.5, 0, 0, 0]], [[0, 0]], None, [[0] * 4] * (MOST_POINTS + 1)],
)
def test_a_bad_drawing_is_refused(added):
    with pytest.raises(ValueError, match="drawing"):
        Drawing.checked(added, [], False)


@pytest.mark.parametrize("degree", [1, 2, 6, 10])
def test_powers_are_those_of_scikit_learn(degree):
    prepared = prepare_data(Experiment(degree=degree, test_share=0.0))
    assert (
        pytest.approx(PolynomialFeatures(degree, include_bias=False).fit_transform(prepared.dataset.X))
        == prepared.train.X
    )
    assert prepared.features.names[:5] == ("x₁", "x₂", "x₁²", "x₁x₂", "x₂²")[: prepared.train.X.shape[1]]


def test_test_points_teach_nothing():
    experiment = Experiment().but(source="penguins", degree=3)
    drawn = replace(experiment, drawing=Drawing((Point(0, 0, 1, 1), Point(GRID - 1, 9, 0, 1))))
    assert np.array_equal(*(FittedExperiment(e, prepare_data(e)).run.weights for e in (experiment, drawn)))


def test_the_slice_gives_the_scores_with_noise_at_zero():
    experiment = Experiment().but(source="breast_cancer", degree=4, noise_columns=3, prior="gaussian")
    prepared = prepare_data(experiment)
    run, grid = FittedExperiment(experiment, prepared).run, slice_of(prepared)
    diagonal = np.linspace(*np.reshape(prepared.dataset.window, (2, 2)).T, 5)
    basis = np.prod((diagonal - grid.origin)[:, None] ** grid.terms, axis=-1)
    scores = basis @ grid.coefficients(run.weights, np.array(run.intercept))
    assert scores == pytest.approx(run.scores(prepared.features.expand(diagonal)))


def test_with_the_scale_held_more_rows_weaken_the_prior():
    for prior, per_row in (("laplace", 1 / 0.5), ("gaussian", 1 / 0.25)):
        for size in (50, 500):
            experiment = Experiment(hold="scale", scale=0.5, size=size, prior=prior, optimizer="exact")
            prepared = prepare_data(experiment)
            assert FittedExperiment(experiment, prepared).settings.strength == pytest.approx(
                per_row / len(prepared.train.y)
            )


def test_the_noise_variance_is_that_of_least_squares():
    experiment = Experiment().but(source="line", degree=1)
    X, y = (prepared := prepare_data(experiment)).train
    residual_sum = np.polyfit(X[:, 0], y, 1, full=True)[1][0]
    assert noise_variance(experiment, prepared) == pytest.approx(residual_sum / (len(y) - 2))


def test_confusion_and_roc_agree_with_scikit_learn_on_tied_scores():
    rng = np.random.default_rng(0)
    is_positive = rng.random(300) < 0.3
    scores = np.round(rng.normal(is_positive), 1)
    hit, false_alarm, missed, rejected = confusion(scores, is_positive, np.array(0.5))
    assert metrics.confusion_matrix(is_positive, scores > 0.5).tolist() == [
        [rejected, false_alarm],
        [missed, hit],
    ]
    assert roc_curve(scores, is_positive)[2] == pytest.approx(metrics.roc_auc_score(is_positive, scores))
