import pickle

import numpy as np
import pandas as pd
import pytest

import core


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adagrad", "rmsprop", "adam"])
def test_poisson_on_many_features_survives_its_first_step(optimizer, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, 20))
    y = rng.poisson(np.exp(0.75 * X[:, 0] - 0.5 * X[:, 1]))
    run = core.fit(X, y, model="poisson", optimizer=optimizer, epochs=300)
    assert run.history.objective[-1] - run.optimum.history.objective[-1] < 1e-3


def test_masked_cells_are_refused():
    with pytest.raises(ValueError, match="row 2, column 0"):
        core.fit(np.ma.masked_greater([[0], [1], [5]], 2), [0, 1, 0])


def test_a_column_of_tuples_holds_labels():
    run = core.fit([1, 2, 3, 4], pd.Series([(0, 1), (0, 1), (1, 2), (1, 2)]), prior="gaussian")
    assert run.predict([0, 5]).tolist() == [(0, 1), (1, 2)]


def test_a_run_with_a_callback_can_be_pickled():
    run = core.fit([1, 2, 3, 4], [0, 1, 0, 1], check=lambda done: None)
    assert pickle.loads(pickle.dumps(run)).weights == run.weights
