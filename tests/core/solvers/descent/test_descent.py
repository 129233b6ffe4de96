"""Every optimizer gets there, records how, and says honestly whether it did."""

import numpy as np
import pytest
from scipy.special import expit

import core
from core.models import MODELS
from core.optimizers import OPTIMIZERS
from core.schedules import SCHEDULES
from core.solvers.descent import driver
from core.support import progress

RULES = [name for name, optimizer in OPTIMIZERS.items() if optimizer.rule]
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(300, 20))
Z = X[:, :5] @ [2, -1.5, 1, 0.8, -0.6]
Y = RANDOM.random(300) < expit(Z)
CLASSES = np.digitize(Z + RANDOM.normal(size=300), [-2, 0, 1])
COUNTS = RANDOM.poisson(np.exp(Z / 4 + 1)) + 1


def gap(run):
    return run.history.objective[-1] - run.optimum.history.objective[-1]


@pytest.mark.parametrize("prior", ["flat", "laplace", "gaussian", "elastic_net"])
@pytest.mark.parametrize("batch_size", [1, 16, 300])
@pytest.mark.parametrize("optimizer", RULES)
def test_default_rates_reach_the_optimum_and_its_zeros(optimizer, batch_size, prior):
    strength = None if prior == "flat" else 0.04
    settings = {"prior": prior, "strength": strength, "optimizer": optimizer, "batch_size": batch_size}
    run = core.fit(X, Y, epochs=300, frames=2, **settings)
    assert -1e-12 < gap(run) < 1e-3
    assert ((run.weights == 0) != (run.optimum.weights == 0)).sum() <= 1
    assert prior != "laplace" or (run.weights == 0).sum() >= 13


@pytest.mark.parametrize("batch_size", [1, 16, 300])
@pytest.mark.parametrize("optimizer", RULES)
@pytest.mark.parametrize(
    "name", ["softmax", *(name for name in MODELS if name not in ("perceptron", "logistic"))]
)
def test_so_do_the_other_models(name, optimizer, batch_size):
    y = CLASSES if name == "softmax" else Y if MODELS[name].task == "classification" else COUNTS
    y = np.log(y) if name == "linear" else y  # Skewed noise biases RMSprop on single rows, whatever the rate.
    settings = {
        "model": name.replace("softmax", "logistic"),
        "optimizer": optimizer,
        "batch_size": batch_size,
    }
    assert -1e-9 < gap(core.fit(X[:, :8], y, prior="laplace", epochs=300, frames=2, **settings)) < 1e-3


def by_the_book(optimizer, gradients, rate):
    """The displayed formulas, written out again."""
    m = v = total = 0
    for t, g in enumerate(gradients, start=1):
        m, total = 0.9 * m + 0.1 * g, total + g**2
        v = 0.99 * v + 0.01 * g**2 if optimizer == "rmsprop" else 0.999 * v + 0.001 * g**2
        yield (
            rate
            * {
                "gd": g,
                "momentum": m,
                "nesterov": 0.9 * m + 0.1 * g,
                "adagrad": g / (np.sqrt(total) + 1e-8),
                "rmsprop": g / (np.sqrt(v) + 1e-8),
                "adam": m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8),
            }[optimizer]
        )


@pytest.mark.parametrize("batch_size", [1, 64])
@pytest.mark.parametrize("optimizer", RULES)
def test_the_rule_that_runs_is_the_formula(optimizer, batch_size):
    settings = {"optimizer": optimizer, "batch_size": batch_size, "learning_rate": 0.05}
    run = core.fit(X, Y, prior="gaussian", epochs=10, frames=30, record="updates", **settings)
    w, design = run.history.parameters[:-1], np.column_stack([X, np.ones(300)])
    batches = [run.updates.rows(k) for k in range(1, len(w))]
    gradients = [
        (expit(design[rows] @ at) - Y[rows]) @ design[rows] / len(rows) + 0.01 * np.append(at[:-1], 0)
        for rows, at in zip(batches, w, strict=False)
    ]
    assert -np.diff(w, axis=0) == pytest.approx(
        np.array(list(by_the_book(optimizer, gradients, 0.05))), abs=1e-9
    )


@pytest.mark.parametrize("y", [Y, CLASSES])
@pytest.mark.parametrize("prior", ["gaussian", "elastic_net"])
@pytest.mark.parametrize(
    ("optimizer", "batch_size"), [("gd", 1), ("gd", None), ("adam", 7), ("newton", None)]
)
def test_each_shown_update_is_the_one_that_ran(optimizer, batch_size, prior, y):
    run = core.fit(X, y, prior=prior, optimizer=optimizer, batch_size=batch_size, epochs=9, standardize=True)
    shown = run.updates
    assert shown.after == pytest.approx(
        shown.before - shown.step_size * shown.direction + shown.l1_step, abs=1e-12
    )
    assert run.objective.centred(shown.after) == pytest.approx(run.history.parameters, abs=1e-12)
    assert shown.l1_step.any() == (prior == "elastic_net")
    assert not shown.gradient[0].any()
    for k in (1, 3, len(run.history) - 1):
        assert shown.gradient[k] == pytest.approx(
            run.objective.gradient(shown.before[k], shown.rows(k)), abs=1e-12
        )
        assert shown.full_gradient[k] == pytest.approx(run.objective.gradient(shown.before[k]))


def test_an_epoch_visits_every_row_once_in_a_new_order():
    run = core.fit(X, Y, optimizer="gd", batch_size=64, epochs=2)
    first, second = (np.concatenate([run.updates.rows(k) for k in ks]) for ks in (range(1, 6), range(6, 11)))
    assert sorted(first) == sorted(second) == list(range(300))
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.2
    assert run.history.rows.tolist()[:7] == [0, 64, 128, 192, 256, 300, 364]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("constant", [1, 1, 1]), ("cosine", [1, 0.75, 0.25]), ("inverse_sqrt", [1, 2**-0.5, 3**-0.5])],
)
def test_schedules(name, expected):
    assert name in SCHEDULES
    run = core.fit(X, Y, optimizer="gd", learning_rate=0.1, schedule=name, epochs=3)
    assert run.updates.rate[1:] == pytest.approx(0.1 * np.array(expected))


def test_history_is_bounded_and_dense_early():
    history = core.fit(X, Y, optimizer="adam", batch_size=4, frames=50).history
    assert history.weights.shape == (50, 20) and not history.weights[0].any()
    assert (history.epoch[-1], history.update[-1]) == (200, 15_000)
    assert np.diff(history.update).min() >= 1 and history.update[1] <= 3 and history.epoch[25] < 50
    single = core.fit(X, Y, optimizer="adam", batch_size=4, frames=50, record="updates").history
    assert single.update.tolist() == [*range(49), 15_000]
    assert np.array_equal(single.weights[-1], history.weights[-1])


def test_the_seed_decides_and_the_resolved_settings_repeat_the_run():
    run = core.fit(X, CLASSES, multiclass="ovo", prior="laplace", optimizer="adam", batch_size=16, seed=3)
    assert np.array_equal(
        core.fitting.fit_with(X, CLASSES, run.settings).history.weights, run.history.weights
    )
    other = core.fit(X, CLASSES, multiclass="ovo", prior="laplace", optimizer="adam", batch_size=16, seed=4)
    assert not np.array_equal(other.history.weights, run.history.weights)


def test_progress_reports_change_nothing_and_can_abandon(monkeypatch):
    settings = {"prior": "laplace", "optimizer": "adam", "batch_size": 7, "epochs": 20, "multiclass": "ovr"}
    whole, reports = core.fit(X, CLASSES, **settings), []
    monkeypatch.setattr(driver, "WORK_PER_PIECE", 5000)
    monkeypatch.setattr(progress, "INTERVAL", 0)
    pieces = core.fit(X, CLASSES, check=reports.append, **settings)
    assert np.array_equal(pieces.history.weights, whole.history.weights)
    assert len(reports) > 50 and reports == sorted(reports) and 0.9 < reports[-1] <= 1

    def abandon(fraction):
        raise TimeoutError

    for work in (core.fit, core.path, core.cross_validate):
        with pytest.raises(TimeoutError):
            work(X, Y, check=abandon)


@pytest.mark.parametrize("optimizer", ["adam", "newton"])
@pytest.mark.parametrize("prior", ["flat", "laplace"])
def test_start_is_in_the_users_units(optimizer, prior):
    raw, start = X[:, :2] * [10, 0.1] + [100, 5], ([0.02, -3.0], 12.0)
    for standardize in (True, optimizer != "newton"):
        run = core.fit(raw, Y, prior=prior, optimizer=optimizer, start=start, standardize=standardize)
        assert run.history.weights[0] == pytest.approx(start[0])
        assert run.history.intercept[0] == pytest.approx(start[1])
        assert run.status == "converged"


@pytest.mark.parametrize("model", ["logistic", "probit", "poisson"])
def test_newton_recovers_from_a_wild_start(model):
    run = core.fit(X[:, :2], Y, model=model, optimizer="newton", start=([-40, 40], 30))
    assert run.status == "converged"


def test_newton_descends_and_stops_by_itself():
    run = core.fit(X, Y, optimizer="newton")
    assert 4 < len(run.history) < 12 and (np.diff(run.history.objective) < 1e-15).all()
    first_step = np.linalg.solve(run.objective.hessian(np.zeros(21)), run.objective.gradient(np.zeros(21)))
    assert run.history.parameters[1] == pytest.approx(-first_step)
    assert core.fit(X, Y, optimizer="newton", epochs=2).status == "unfinished"


def test_a_run_that_has_stalled_is_not_called_converged():
    assert core.fit(X, Y, optimizer="gd", learning_rate=1e-9).status == "unfinished"
    assert core.fit(X * np.geomspace(1e-4, 1, 20), Y, optimizer="gd").status == "unfinished"
    assert core.fit(X, Y, optimizer="gd").status == "converged"


@pytest.mark.parametrize("prior", ["flat", "gaussian"])
def test_squared_loss_diverges_exactly_beyond_two_over_l(prior):
    settings = {"model": "linear", "prior": prior, "optimizer": "gd", "epochs": 3000}
    limit = 2 / core.fit(X, Z + 1, **settings).objective.smoothness
    assert core.fit(X, Z + 1, learning_rate=0.995 * limit, **settings).status == "converged"
    assert core.fit(X, Z + 1, learning_rate=1.001 * limit, **settings).status == "diverged"


@pytest.mark.parametrize("frames", [2, 5, 200])
def test_the_status_does_not_depend_on_the_frames_that_are_kept(frames):
    x, settings = [1, 2, 3, 4, 5], {"model": "linear", "optimizer": "gd", "epochs": 30, "standardize": True}
    X = np.column_stack([x, [1, 2, 3, 5, 4]])
    rate = 1.02 * 2 / core.fit(X, x, **settings).objective.smoothness
    run = core.fit(X, [11, 9, 10, 7, 13], learning_rate=rate, frames=frames, **settings)
    assert run.history.objective[-1] < run.history.objective[0]
    assert run.status == "diverged"
