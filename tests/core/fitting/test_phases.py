"""Runs that change course."""

import pickle

import numpy as np
import pytest

import core
from core.fitting import fit_with
from core.messages import InputError

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(60, 6))
Y = (2 * X[:, 0] - X[:, 1] + RANDOM.logistic(size=60) > 0).astype(int)
THREE = np.digitize(X[:, 0] + RANDOM.normal(size=60), [-0.5, 0.5])


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam", "newton"])
@pytest.mark.parametrize(("y", "multiclass"), [(Y, None), (THREE, "softmax"), (THREE, "ovo")])
def test_a_change_of_nothing_changes_nothing(optimizer, y, multiclass):
    settings = {"optimizer": optimizer, "prior": "gaussian", "multiclass": multiclass, "epochs": 9}
    if optimizer != "newton":
        settings |= {"batch_size": 7, "prior": "elastic_net" if multiclass != "softmax" else "gaussian"}
    plain, changed = core.fit(X, y, **settings), core.fit(X, y, before={2: {}, 3: {}}, **settings)
    assert len(changed.phases) == 3
    assert changed.weights == pytest.approx(plain.weights, abs=1e-6 if optimizer == "newton" else 1e-12)
    if optimizer != "newton":
        assert (changed.updates_total, changed.rows_processed) == (plain.updates_total, plain.rows_processed)


def test_descent_by_hand_agrees():
    run = core.fit(
        X,
        Y,
        optimizer="gd",
        prior="laplace",
        strength=0.05,
        learning_rate=0.2,
        epochs=30,
        before={10: {"prior": "flat", "learning_rate": 1.0}},
    )
    w, b = np.zeros(6), 0.0
    for epoch in range(30):
        rate, l1 = (1.0, 0) if epoch < 10 else (0.2, 0.05)
        error = 1 / (1 + np.exp(-(X @ w + b))) - Y
        w, b = w - rate * X.T @ error / 60, b - rate * error.mean()
        w = np.sign(w) * np.maximum(np.abs(w) - rate * l1, 0)
        z = X @ w + b
        assert run.history.weights[epoch + 1] == pytest.approx(w)
        assert run.history.objective[epoch + 1] == pytest.approx(
            np.mean(np.logaddexp(0, z) - Y * z) + l1 * np.abs(w).sum()
        )
    assert run.history.epoch.tolist() == list(range(31))


def test_the_past_stays_and_l1_then_removes_weights():
    adam = {"optimizer": "adam", "batch_size": 8}
    free = core.fit(X, Y, **adam)
    run = core.fit(X, Y, prior="laplace", strength=0.05, before={50: {"prior": "flat"}}, **adam)
    past = free.history.epoch <= 50
    assert np.array_equal(run.history.weights[: past.sum()], free.history.weights[past])
    assert run.history.weights[run.history.epoch.tolist().index(50)].all()
    assert np.all(np.diff(run.history.epoch) > 0)
    assert run.status == "converged"
    assert np.array_equal(run.weights != 0, core.fit(X, Y, prior="laplace", strength=0.05).weights != 0)
    assert not run.weights.all()


@pytest.mark.parametrize("first", [{"optimizer": "newton"}, {"batch_size": 1, "optimizer": "gd"}, {}])
@pytest.mark.parametrize("last", [{"optimizer": "newton"}, {"optimizer": "adam", "batch_size": 16}])
def test_every_update_can_be_replayed_across_a_change(first, last):
    run = core.fit(
        X, Y, prior="gaussian", epochs=5, before={2: first | {"strength": 1.0}}, frames=999, **last
    )
    step = run.updates
    assert step.after == pytest.approx(run.history.parameters)
    assert step.before[1:] == pytest.approx(run.history.parameters[:-1])
    assert step.after == pytest.approx(step.before - step.step_size * step.direction + step.l1_step)
    for update in (1, run.phases[0].updates_total, run.phases[0].updates_total + 1):
        part = run.stretch(update, 1)
        assert part.history.update.tolist() == [update - 1, update]
        assert part.updates.after[1] == pytest.approx(run.history.parameters[update])
    assert np.array_equal(fit_with(X, Y, run.settings).weights, run.weights)
    assert np.array_equal(pickle.loads(pickle.dumps(run)).weights, run.weights)


def test_a_run_that_is_over_before_the_change_ends_there():
    blown = core.fit(X, X[:, 0], model="linear", optimizer="gd", before={150: {"learning_rate": 50}})
    assert (blown.status, blown.settings.learning_rate, blown.phases) == ("diverged", 50, ())
    settled = core.fit(X, X[:, 0] > 0, model="perceptron", before={190: {"learning_rate": 2}})
    assert (settled.status, settled.phases) == ("converged", ())


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"before": {5: {}}, "optimizer": "exact"}, "takes no steps"),
        ({"before": {200: {}}}, "over by epoch 200"),
        ({"before": {5: {"optimizer": "exact"}}}, "over by epoch 5"),
        ({"before": {0: {}}}, "whole number"),
        ({"before": {5: {"model": "probit"}}}, "must be one of"),
        ({"before": {5: {"strength": 1}}}, "flat prior has no strength"),
        ({"before": [5]}, "must map epochs"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        core.fit(X, Y, **{"optimizer": "gd"} | settings)
