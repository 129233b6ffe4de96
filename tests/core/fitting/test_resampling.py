import numpy as np
import pytest
from sklearn import datasets
from sklearn.linear_model import Lasso
from sklearn.preprocessing import StandardScaler

import core
from core.messages import InputError
from core.support import progress

X, Y = datasets.load_diabetes(return_X_y=True, scaled=False)


def test_the_shares_are_those_of_scikit_learns_lasso_on_the_same_resamples():
    rng, kept = np.random.default_rng(3), []
    for rows in (rng.choice(np.arange(len(Y)), len(Y)) for _ in range(40)):
        kept.append(
            Lasso(2.0, tol=1e-12, max_iter=10**5).fit(StandardScaler().fit_transform(X[rows]), Y[rows]).coef_
            != 0
        )
    shares = core.kept_shares(X, Y, 40, 3, model="linear", strength=2.0, standardize=True)
    assert shares.tolist() == np.mean(kept, axis=0).tolist()
    assert (shares.min() < 0.5, shares[2]) == (True, 1)


def test_a_rare_class_is_in_every_resample():
    labels = np.where(np.arange(len(Y)) == 7, "rare", "common")
    assert core.kept_shares(X, labels, 20, class_weight="balanced", standardize=True).max() == 1


def test_it_reports_progress_and_can_be_abandoned(monkeypatch):
    monkeypatch.setattr(progress, "INTERVAL", 0.0)
    seen = []

    def check(done):
        seen.append(done)
        if done > 0.3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        core.kept_shares(X, Y, model="linear", check=check)
    assert seen == sorted(seen)
    assert seen[-1] < 0.35
    with pytest.raises(InputError, match="keeps every feature"):
        core.kept_shares(X, Y, model="linear", prior="gaussian")
