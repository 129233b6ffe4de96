"""What the five views of the Priors page draw and say."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import ElasticNet, LogisticRegression

from core.data.encoding import suggest_choices
from core.data.upload import Upload
from core.datasets.drawing import Drawing, Point, to_grid
from core.datasets.sources import SQUARE
from core.experiment import Experiment
from core.studies.priors.selection import PlantedDesign, planted
from playground.pages.priors.views import geometry, path, penalty, posterior, selection
from playground.pages.priors.views.sweep import Sweep
from playground.stage.marks import Bars, Dots, Field, Line, Map
from playground.stage.payload import pack
from playground.stage.scene import Plot, Table, Text
from playground.state.cache import ResultCache

ON_POINTS = [penalty, posterior, geometry, path]
DEFAULT = Experiment()


def nodes(scene, kind):
    return [node for node in scene.nodes() if isinstance(node, kind)]


def marks(plot, kind, label=None):
    return [mark for mark in plot.marks if isinstance(mark, kind) and label in (None, mark.label)]


def words(scene):
    return " ".join([scene.summary, *(t.text for t in nodes(scene, Text) if isinstance(t.text, str))])


def drawn_on(experiment, points):
    """Points are (x, y, pen), in the data's units."""
    added = [Point(*to_grid(np.array([x, y]), SQUARE).tolist(), pen, 0) for x, y, pen in points]
    return experiment.but(drawing=Drawing(tuple(added)))


@pytest.mark.parametrize("view", [*ON_POINTS, selection])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"hold": "scale", "prior": "flat"},
        {"strength": 1e-12, "degree": 2},
        {"source": "penguins", "degree": 2, "standardize": False},
        {"source": "spiral", "classes": 3, "multiclass": "ovo", "degree": 2},
        {"source": "counts", "model": "poisson", "fit_intercept": False},
        {"source": "penguin_sizes"},
        {"size": 4},
    ],
    ids=str,
)
def test_whatever_moves_has_a_frame_for_each_tick(view, changes):
    scene = view.scene(ResultCache(), DEFAULT.but(**changes), {})
    frames = set()
    for mark in (mark for plot in nodes(scene, Plot) for mark in plot.marks):
        if isinstance(mark, Line | Dots):
            frames |= {len(values) for values in (mark.x, mark.y) if values.ndim == 2}
        elif isinstance(mark, Map | Bars) and mark.values.ndim == 2 + isinstance(mark, Map):
            frames.add(len(mark.values))
        elif isinstance(mark, Field) and mark.cut is None:
            frames.add(len(getattr(mark.weights, "values", mark.weights)))
    assert frames == {len(scene.clock.labels)}
    assert len(pack(scene)) < 1_500_000


@pytest.mark.parametrize("hold", ["strength", "scale"])
def test_the_dial_shows_the_exact_value_and_its_other_ticks_hold_still(hold):
    cache, experiment = ResultCache(), DEFAULT.but(hold=hold)
    usual, odd = (Sweep(cache, e).dial for e in (experiment, experiment.but(**{hold: 0.04321})))
    assert odd.values[odd.position] == 0.04321
    assert np.all(np.diff(odd.values) > 0)
    assert np.flatnonzero(usual.values != odd.values).tolist() == [odd.position]
    drawn = Sweep(cache, drawn_on(experiment, [(3, 3, 1)] * 300)).dial
    assert np.array_equal(drawn.values, usual.values)


def test_twice_the_points_halve_the_penalty_of_a_held_scale():
    experiment = DEFAULT.but(hold="scale", scale=0.5)
    scene = penalty.scene(ResultCache(), drawn_on(experiment, [(1, 1, 0)] * 120), {})
    tick, (density, cost, *_rest) = scene.clock.position, nodes(scene, Plot)
    before, now = marks(cost, Line)
    np.testing.assert_allclose(now.y[tick], before.y[tick] / 2)
    np.testing.assert_allclose(marks(density, Line)[-1].y[tick], stats.laplace(scale=0.5).pdf(now.x))
    np.testing.assert_allclose(240 * now.y[tick], -stats.laplace(scale=0.5).logpdf(now.x), atol=1e-12)
    table = [[cell[tick] for cell in row[1:]] for row in nodes(scene, Table)[0].rows]
    assert table == [
        ["0.5", "0", "0.5", "1", "0.00833", "2"],
        ["0.5", "0", "0.25", "0.798", "0.0167", "4"],
    ]


@pytest.mark.parametrize("hold", ["strength", "scale"])
def test_the_map_point_is_scikit_learns_fit_and_the_peak_of_the_map(hold):
    cache, experiment = ResultCache(), DEFAULT.but(hold=hold, scale=0.25, strength=1 / 30)
    scene = posterior.scene(cache, experiment, {"priors_weights": [0, 1]})
    X, y = cache.prepared(experiment).train
    tick, plots = scene.clock.position, nodes(scene, Plot)
    for plot, ratio, C in ((plots[2], 1, 0.25), (plots[6], 0, 0.25**2 if hold == "scale" else 0.25)):
        judge = LogisticRegression(alpha=1 / C, l1_ratio=ratio, solver="saga", tol=1e-10, max_iter=10_000)
        expected = judge.fit(stats.zscore(X[:, :2]), y).coef_[0]
        (star,), shades = marks(plot, Dots, "MAP"), marks(plot, Map)[0].values[tick]
        np.testing.assert_allclose([star.x[tick, 0], star.y[tick, 0]], expected, atol=1e-6)
        step = (plot.x.high - plot.x.low) / (len(shades) - 1)
        row, column = np.unravel_index(shades.argmax(), shades.shape)
        np.testing.assert_allclose([plot.x.low + column * step, plot.y.low + row * step], expected, atol=step)


def test_the_moving_contour_passes_through_the_fit_at_every_tick():
    scene = geometry.scene(ResultCache(), DEFAULT, {})
    assert "at a corner" in scene.summary
    for plot in nodes(scene, Plot)[:2]:
        (contour,), (fit,) = marks(plot, Field, "equal loss"), marks(plot, Dots, "fit")
        places = np.linspace(plot.x.low, plot.x.high, len(contour.across.values))
        across, up = (
            np.array([np.interp(at[:, 0], places, factor) for factor in table.values.T])
            for at, table in ((fit.x, contour.across), (fit.y, contour.up))
        )
        np.testing.assert_allclose(contour.weights.values[0, 0] @ (across * up), contour.cut, atol=2e-4)


@pytest.mark.parametrize("hold", ["strength", "scale"])
@pytest.mark.parametrize("prior", ["laplace", "gaussian"])
def test_an_adopted_strength_is_the_one_that_the_other_pages_fit(prior, hold):
    cache, experiment = ResultCache(), DEFAULT.but(hold=hold, source="wave")
    sweep = Sweep(cache, experiment)
    best = path.validations(sweep)[prior].best
    settings = cache.fitted(experiment.but(**path.adopted(sweep, prior, best))).settings
    assert (settings.prior, settings.strength) == (prior, pytest.approx(best))


def test_selection_is_marked_as_scikit_learn_would_be():
    scene, problem = selection.scene(ResultCache(), DEFAULT, {}), planted(PlantedDesign())
    tick, plots, rows = scene.clock.position, nodes(scene, Plot), nodes(scene, Table)[0].rows
    for index, ratio in ((0, 1.0), (2, 0.5)):
        weights = ElasticNet(0.01, l1_ratio=ratio, tol=1e-12, max_iter=10**5).fit(problem.X, problem.y).coef_
        np.testing.assert_allclose(marks(plots[index], Bars)[0].values[tick], weights, atol=1e-7)
        wrong = np.count_nonzero(weights[problem.truth == 0])
        assert [cell[tick] for cell in rows[index][1:4]] == ["5", "0", str(wrong)]
    laplace, *sharing = (marks(plot, Bars)[0].values[tick] for plot in plots[3:])
    assert np.count_nonzero(laplace) == 1
    np.testing.assert_allclose(sharing, 0.25, atol=0.02)


def test_generated_features_have_the_correlation_that_was_asked_for():
    X = planted(replace(PlantedDesign(), rows=20_000, features=4, correlation=0.6)).X
    np.testing.assert_allclose(np.cov(X.T), 0.6 + 0.4 * np.eye(4), atol=0.04)


def test_a_wide_table_has_named_weights_and_the_planes_columns_as_its_pair():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(300, 5)), columns=["age", "dose", "mass", "pulse", "sleep"])
    table["outcome"] = 3 * table.pulse - table.dose + rng.normal(size=300)
    experiment = DEFAULT.but(source="upload", upload=Upload.of(table, suggest_choices(table)))
    assert "in this order: pulse, dose" in words(path.scene(ResultCache(), experiment, {}))
    scene = posterior.scene(ResultCache(), experiment.but(columns=(2, 3)), {"priors_weights": [0, 1]})
    likelihood, _prior, _posterior, points = nodes(scene, Plot)[:4]
    assert (likelihood.x.title, likelihood.y.title) == ("weight of mass", "weight of pulse")
    assert (points.x.title, points.y.title) == ("mass", "pulse")


BLANK = DEFAULT.but(source="blank", degree=1)
APART = drawn_on(BLANK, [(-2, 0, 0), (-1, 1, 0), (1, 0, 1), (2, 2, 1)])


@pytest.mark.parametrize(
    ("views", "experiment", "sentence"),
    [
        (ON_POINTS, BLANK, "no training points"),
        (ON_POINTS, drawn_on(BLANK, [(0, 0, 0), (1, 1, 0)]), "of one class"),
        (ON_POINTS, DEFAULT.but(model="perceptron"), "so they show Logistic regression"),
        (ON_POINTS, DEFAULT.but(source="wave", model="absolute"), "so they show Linear regression"),
        (ON_POINTS, DEFAULT.but(source="wave"), "The noise variance"),
        ([posterior, geometry], APART, "has no maximum"),
        ([posterior, geometry], DEFAULT.but(source="iris"), "against the rest"),
        ([posterior, geometry], DEFAULT.but(source="line", degree=1), "needs two weights"),
        ([path], APART, "can be separated"),
        ([path], APART, "5 folds need"),
    ],
)
def test_awkward_cases_get_a_plain_sentence_and_can_still_be_drawn_on(views, experiment, sentence):
    for view in views:
        scene = view.scene(ResultCache(), experiment, {})
        assert sentence in words(scene)
        assert any(plot.action == "draw" for plot in nodes(scene, Plot))
