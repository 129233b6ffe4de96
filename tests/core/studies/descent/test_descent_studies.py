from itertools import combinations

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.preprocessing import StandardScaler

import core
from core.experiment import Experiment
from core.experiment.fitted import settings_for
from core.experiment.prepared import prepare_data
from core.studies.descent import batch_sweep
from core.studies.descent.batch_sweep import sweep_batches, with_generated_rows
from core.studies.descent.gradient_noise import GOOD_ANGLE, noise_at, predicted_noise
from core.studies.descent.landscape import exact_fit, landscape_of
from core.studies.descent.race import finish_line, race_from, winners
from core.studies.descent.rate_sweep import REGIMES, at_rate, sweep_rates, under_schedules
from core.support.progress import Progress

LINE = {"source": "line", "degree": 1, "prior": "flat"}
PROBLEMS = {
    "moons": {},
    "ravine": {**LINE, "standardize": False},
    "own units": {"source": "penguin_sizes", "degree": 1, "standardize": False},
    "poisson": {"source": "counts", "model": "poisson", "degree": 2},
    "absolute": {**LINE, "model": "absolute"},
    "softmax": {"source": "penguins", "degree": 1, "prior": "flat"},
    "ovr": {"source": "penguins", "degree": 1, "multiclass": "ovr"},
    "ovo": {"source": "iris", "degree": 2, "multiclass": "ovo", "prior": "elastic_net"},
}


def set_up(**changes):
    experiment = Experiment().but(**changes)
    prepared = prepare_data(experiment)
    settings = settings_for(experiment, prepared)
    return prepared, settings, exact_fit(prepared, settings)


def test_the_surface_is_the_log_loss_plus_the_penalty():
    prepared, _, exact = set_up(degree=1, fit_intercept=False, standardize=False, strength=0.1)
    landscape, (X, y) = landscape_of(exact), prepared.train
    assert not landscape.is_slice
    assert landscape.creases == [0, 1]
    assert 0.0 in landscape.across.round(12)
    for row, column in np.random.default_rng(0).integers(len(landscape.up), size=(10, 2)):
        w = np.array([landscape.across[column], landscape.up[row]])
        expected = log_loss(y, 1 / (1 + np.exp(-X @ w))) + 0.1 * np.abs(w).sum()
        assert landscape.heights[row, column] == pytest.approx(expected)


def test_the_marked_optimum_is_scikit_learns():
    prepared, _, exact = set_up(degree=3, prior="gaussian")
    landscape, (X, y) = landscape_of(exact), prepared.train
    judge = LogisticRegression(alpha=len(y) * 0.01, tol=1e-10).fit(StandardScaler().fit_transform(X), y)
    weights = judge.coef_[0]
    assert set(landscape.pair) == set(np.argsort(-np.abs(weights))[:2])
    assert landscape.project(landscape.anchor[None])[0] == pytest.approx(weights[list(landscape.pair)], 1e-4)


@pytest.mark.parametrize("pair", [None, (0, 3)])
@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_run_starts_at_the_place_and_height_that_was_chosen(problem, pair):
    prepared, settings, exact = set_up(**PROBLEMS[problem])
    landscape = landscape_of(exact, pair)
    place = np.array([landscape.across[20], landscape.up[70]])
    racer = race_from(prepared, landscape, place, settings)
    assert racer.path[0] == pytest.approx(place)
    assert racer.run.history.objective[0] == pytest.approx(landscape.heights[70, 20])
    assert landscape.heights.min() >= landscape.lowest - 1e-9
    assert landscape.holds(np.array([landscape.project(landscape.anchor[None])[0], [0, 0]])).all()


def test_separable_data_has_a_map_but_no_optimum():
    landscape = landscape_of(set_up(source="blobs", noise=0.1, degree=1, prior="flat")[2])
    assert not landscape.has_optimum
    assert np.isfinite(landscape.heights).all()
    assert np.ptp(landscape.across) < 20


def test_the_winner_depends_on_what_is_counted():
    prepared, _, exact = set_up(**LINE)
    landscape, runs = landscape_of(exact), []
    for size, rate in ((None, 0.5), (8, 0.1)):
        experiment = Experiment().but(**LINE, optimizer="gd", batch_size=size, learning_rate=rate, epochs=12)
        runs.append(
            race_from(prepared, landscape, np.array([-5.0, -2.0]), settings_for(experiment, prepared))
        )
    # On a round bowl each update at rate ½ leaves a quarter, and 4⁻⁴ is the first power below 1%.
    assert runs[0].arrival(0.01).updates == 4
    assert [winners(runs, measure, 0.01) for measure in ("updates", "epochs", "rows")] == [[0], [1], [1]]
    assert finish_line(runs[:1]) == 1e-4
    assert all(run.arrival(finish_line(runs)) for run in runs)


@pytest.mark.parametrize(
    "changes",
    [LINE, PROBLEMS["ravine"], {"source": "wave", "degree": 3, "prior": "gaussian", "strength": 1.0}],
)
def test_descent_diverges_from_two_over_the_largest_curvature(changes):
    prepared, settings, exact = set_up(**changes)
    X = StandardScaler().fit_transform(prepared.train.X) if settings.standardize else prepared.train.X
    design = np.column_stack([X, np.ones(len(X))])
    ridge = np.diag([settings.strength or 0] * X.shape[1] + [0])
    limit = 2 / np.linalg.eigvalsh(design.T @ design / len(X) + ridge).max()
    landscape = landscape_of(exact)
    start = landscape.place_of(landscape.far_side)

    sweep = sweep_rates(prepared, landscape, start)
    assert sweep.limit == pytest.approx(limit)
    assert np.array_equal(np.array(sweep.regimes) == "diverging", sweep.rates > limit)
    assert tuple(dict.fromkeys(sweep.regimes)) == tuple(sweep.examples) == REGIMES
    assert [at_rate(prepared, landscape, start, f * limit).diverged for f in (0.99, 1.01)] == [False, True]


def test_the_best_rate_on_a_round_bowl_is_one_and_a_falling_rate_calms_the_noise():
    prepared, _, exact = set_up(**LINE)
    landscape, start = landscape_of(exact), np.array([-5.0, -2.0])
    assert sweep_rates(prepared, landscape, start).best == pytest.approx(1, rel=0.1)
    racers = under_schedules(prepared, landscape, start)
    assert len({racer.run.settings.learning_rate for racer in racers.values()}) == 1
    assert racers["cosine"].distance[-1] < racers["constant"].distance[-20:].mean() / 100


@pytest.mark.parametrize("changes", [{"degree": 2}, {"source": "blobs", "classes": 3, "degree": 1}])
def test_predicted_noise_is_the_mean_over_every_possible_batch(changes):
    exact = set_up(**changes, size=9, test_share=0.0, prior="gaussian")[2]
    objective, point = exact.objective, exact.history.parameters[-1] / 2
    for size in (1, 2, 5, 9):
        batches = [objective.gradient(point, list(rows)) for rows in combinations(range(9), size)]
        variance = np.square(np.array(batches) - objective.gradient(point)).sum() / len(batches)
        assert predicted_noise(objective, point, np.array([size])) == pytest.approx(variance**0.5, abs=1e-12)


def test_measured_noise_follows_the_theory_and_not_sampling_with_replacement():
    objective = set_up(degree=2, size=1000)[2].objective
    sizes = np.array([1, 4, 16, 64, 256, 512, 600])
    noise = noise_at(objective, np.zeros(objective.shape), sizes, 0, Progress())
    assert noise.measured == pytest.approx(noise.predicted, rel=0.08)
    assert noise.measured[-2] < 0.5 * noise.measured[0] / np.sqrt(512)
    assert (np.diff(noise.angle) < 0).all()
    assert np.array_equal(noise.angle <= GOOD_ANGLE, sizes >= noise.enough)


@pytest.mark.parametrize("problem", ["moons", "ravine", "softmax", "ovo"])
def test_a_sweep_reports_what_fit_does_at_each_size(problem):
    prepared, settings, exact = set_up(**PROBLEMS[problem], epochs=20)
    sweep = sweep_batches(prepared, exact, settings)
    assert sweep.sizes[0] == 1
    assert sweep.sizes[-1] == max(len(part.problem.y) for part in exact.parts or (exact,))
    assert (sweep.seconds > 0).all()
    for index, size in enumerate(sweep.sizes.tolist()):
        run = core.fit(*prepared.train, **vars(settings) | {"batch_size": size})
        first, last = run.history.objective[[0, -1]] - exact.history.objective[-1]
        assert sweep.left[index, -1] == pytest.approx(last / first, abs=1e-9)
        assert sweep.updates[index] * 20 == run.updates_total
        X, y = prepared.test
        if prepared.dataset.is_regression:
            assert sweep.score[index] == pytest.approx(1 - np.mean((run.predict(X) - y) ** 2) / y.var())
        else:
            assert sweep.score[index] == pytest.approx(np.mean(run.predict(X) == y))


def test_a_sweep_goes_on_past_sizes_that_diverge():
    prepared, settings, exact = set_up(**LINE, optimizer="gd", learning_rate=1.5, epochs=30)
    sweep = sweep_batches(prepared, exact, settings)
    assert sweep.diverged[0] and not sweep.diverged[-1]
    # The full batch leaves (1 − 1.5)² each epoch, and never rises.
    assert (sweep.epochs_to(0.01)[-1], sweep.oscillation[-1]) == (4, 0)
    assert not sweep.diverged[sweep.best(0.01)]
    assert sweep.memory[-1] == 120 * 3 * 8


def test_an_epoch_takes_the_best_of_its_timings(monkeypatch):
    _, settings, exact = set_up(**LINE, size=100, test_share=0.0, learning_rate=0.1, schedule="constant")
    monkeypatch.setattr(batch_sweep, "perf_counter", iter([0, 9, 10, 12, 20, 25, 30, 33, 40, 44]).__next__)
    assert batch_sweep.epoch_seconds(exact.objective, settings) == 2 / (batch_sweep.TIMED_ROWS / 100)


@pytest.mark.parametrize("source", ["spiral", "iris", "blank_regression"])
def test_generated_rows_keep_the_task(source):
    experiment = Experiment().but(source=source)
    generated = with_generated_rows(experiment, 1000)
    assert generated.task == experiment.task
    assert len(prepare_data(generated).train.y) == 1000
