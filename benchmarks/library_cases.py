"""The work that `benchmarks.library` times: for each kind, our call, the peers' calls, and one judge.

Every call returns weights followed by the intercept, and the judge turns those into objectives with plain
NumPy. A peer is a function of its tolerance, so that it can be run as loosely as the answer allows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from glum import GeneralizedLinearRegressor
from scipy.special import expit, logsumexp
from skglm import datafits, penalties, solvers
from sklearn import linear_model as sk
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier

import core

STRENGTH = 0.001
CLASSES = 4
Peer = Callable[[float], np.ndarray]


@dataclass(frozen=True)
class Case:
    ours: Callable[[], np.ndarray]
    peers: dict[str, Peer]
    judge: Callable[[np.ndarray], Any]  # lower is better
    tunable: bool = True  # whether the peers take a tolerance


def make_data(rows: int, columns: int, kind: str) -> tuple[np.ndarray, np.ndarray]:
    """Unit-variance columns, each correlated 0.5 with the last, of which a fifth matter."""
    random = np.random.default_rng(0)
    lags = np.abs(np.subtract.outer(np.arange(columns), np.arange(columns)))
    X = random.normal(size=(rows, columns)) @ np.linalg.cholesky(0.5**lags).T
    weights = random.normal(size=(columns, CLASSES)) * (np.arange(columns) % 5 == 0)[:, None]
    scores = X @ (2 * weights / np.linalg.norm(weights, axis=0))
    if kind == "classes":
        return X, (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    if kind == "poisson":
        return X, random.poisson(np.exp(scores[:, 0] / 4 + 0.5)).astype(float)
    if kind == "linear":
        return X, scores[:, 0] + random.normal(size=rows)
    return X, (random.random(rows) < expit(scores[:, 0])).astype(int)


def objective(kind: str, X: np.ndarray, y: np.ndarray, l1: float, l2: float, found: np.ndarray) -> float:
    weights = found[..., :-1]
    z = X @ weights.T + found[..., -1]
    if kind == "classes":
        loss = logsumexp(z, axis=1) - z[np.arange(len(y)), y]
    elif kind == "poisson":
        loss = np.exp(z) - y * z
    elif kind == "perceptron":
        loss = (z > 0) != y
    else:
        loss = 0.5 * (y - z) ** 2 if kind == "linear" else np.logaddexp(0, z) - y * z
    return loss.mean() + l1 * np.abs(weights).sum() + 0.5 * l2 * np.square(weights).sum()


def of_run(run: Any) -> np.ndarray:
    return np.concatenate([run.weights, np.asarray(run.intercept)[..., None]], axis=-1)


def of_peer(fitted: Any) -> np.ndarray:
    if hasattr(fitted, "estimators_"):
        return np.array([of_peer(part) for part in fitted.estimators_])
    return np.column_stack([np.atleast_2d(fitted.coef_), np.atleast_1d(fitted.intercept_)]).squeeze()


def stochastic(kind: str, rows: int, columns: int, curves: bool = False) -> Case:
    """The same number of epochs, each library at its own default rate."""
    X, y = make_data(rows, columns, kind)
    epochs, l2 = 200 if rows <= 2000 else 5, 0.0 if kind == "perceptron" else STRENGTH
    ours: dict[str, Any] = {"optimizer": "gd", "batch_size": 1, "prior": "gaussian", "strength": l2}
    make = partial(sk.SGDRegressor if kind == "linear" else partial(sk.SGDClassifier, "log_loss"), alpha=l2)
    if kind == "perceptron":  # Rows in order, because where a perceptron ends is otherwise a matter of luck.
        ours, make = {"shuffle": False}, partial(sk.Perceptron, shuffle=False)

    def fit() -> np.ndarray:
        run = core.fit(X, y, model=kind, epochs=epochs, **ours)
        assert len(run.history.loss if curves else run.history.weights) > 100
        return of_run(run)

    def whole(_: float) -> np.ndarray:
        return of_peer(make(max_iter=epochs, tol=None, random_state=0).fit(X, y))

    def by_epoch(_: float) -> np.ndarray:
        peer, curve = make(random_state=np.random.RandomState(0)), []
        for _epoch in range(epochs):
            peer.partial_fit(X, y, **({} if kind == "linear" else {"classes": [0, 1]}))
            curve.append(objective(kind, X, y, 0, 0, of_peer(peer)))
        return of_peer(peer)

    peers: dict[str, Peer] = {"partial_fit": by_epoch} if curves else {type(make()).__name__: whole}
    return Case(fit, peers, partial(objective, kind, X, y, 0, l2), tunable=False)


def _logistic(solver: str, C: float, tolerance: float, **more: Any) -> Any:
    return sk.LogisticRegression(solver=solver, C=C, tol=tolerance, max_iter=1000, random_state=0, **more)


def exact(kind: str, rows: int, columns: int) -> Case:
    X, y = make_data(rows, columns, kind)

    def scikit(solver: str, tolerance: float) -> np.ndarray:
        if kind == "poisson":
            return of_peer(sk.PoissonRegressor(alpha=STRENGTH, solver=solver, tol=tolerance).fit(X, y))
        return of_peer(_logistic(solver, 1 / (rows * STRENGTH), tolerance).fit(X, y))

    def glum(tolerance: float) -> np.ndarray:
        family = "poisson" if kind == "poisson" else "binomial"
        return of_peer(
            GeneralizedLinearRegressor(alpha=STRENGTH, family=family, gradient_tol=tolerance).fit(X, y)
        )

    names = ["lbfgs", "newton-cholesky"] + ([] if kind == "poisson" else ["newton-cg", "sag"])
    peers: dict[str, Peer] = {name: partial(scikit, name) for name in names}
    model = "poisson" if kind == "poisson" else "logistic"
    return Case(
        lambda: of_run(core.fit(X, y, model=model, prior="gaussian", strength=STRENGTH)),
        peers if kind == "classes" else {**peers, "glum": glum},
        partial(objective, kind, X, y, 0, STRENGTH),
    )


def binary_models(strategy: str, rows: int, columns: int) -> Case:
    X, y = make_data(rows, columns, "classes")
    groups = [(y == a) | (y == b) for a in range(CLASSES) for b in range(a + 1, CLASSES)]
    tasks = [(X[group], y[group] == y[group].max()) for group in groups]
    tasks = [(X, y == c) for c in range(CLASSES)] if strategy == "ovr" else tasks

    class SameStrength(sk.LogisticRegression):
        """C depends on the number of rows, which differs from pair to pair."""

        def fit(self, X: np.ndarray, y: np.ndarray) -> Any:
            self.C = 1 / (len(y) * STRENGTH)
            return super().fit(X, y)

    def scikit(solver: str, tolerance: float) -> np.ndarray:
        wrapper = OneVsRestClassifier if strategy == "ovr" else OneVsOneClassifier
        return of_peer(wrapper(SameStrength(solver=solver, tol=tolerance)).fit(X, y))

    return Case(
        lambda: of_run(core.fit(X, y, multiclass=strategy, prior="gaussian", strength=STRENGTH)),
        {solver: partial(scikit, solver) for solver in ("lbfgs", "newton-cholesky")},
        lambda found: [
            objective("logistic", *task, 0, STRENGTH, w) for task, w in zip(tasks, found, strict=True)
        ],
    )


def least_squares(l2: float, rows: int, columns: int) -> Case:
    X, y = make_data(rows, columns, "linear")
    prior: dict[str, Any] = {"prior": "gaussian", "strength": l2} if l2 else {}
    peer = sk.Ridge(alpha=rows * l2) if l2 else sk.LinearRegression()
    return Case(
        lambda: of_run(core.fit(X, y, model="linear", **prior)),
        {type(peer).__name__: lambda _: of_peer(peer.fit(X, y))},
        partial(objective, "linear", X, y, 0, l2),
        tunable=False,
    )


def _path_peers(kind: str, ratio: float, strengths: np.ndarray) -> dict[str, Callable[..., np.ndarray]]:
    """Each gives the weights at every strength. There is no intercept, since liblinear would penalise it."""

    def glum(X: np.ndarray, y: np.ndarray, tolerance: float) -> np.ndarray:
        family = "normal" if kind == "linear" else "binomial"
        peer = GeneralizedLinearRegressor(
            family=family,
            l1_ratio=ratio,
            alpha_search=True,
            alphas=strengths,
            gradient_tol=tolerance,
            fit_intercept=False,
        )
        return peer.fit(X, y).coef_path_

    def skglm(X: np.ndarray, y: np.ndarray, tolerance: float) -> np.ndarray:
        X, y = np.asfortranarray(X), y if kind == "linear" else 2.0 * y - 1
        loss, method = datafits.Quadratic(), solvers.AndersonCD
        if kind != "linear":
            loss, method = datafits.Logistic(), solvers.ProxNewton
        solver, found = method(tol=tolerance, fit_intercept=False), [np.zeros(X.shape[1])]
        for strength in strengths:
            penalty = penalties.L1_plus_L2(strength, ratio)
            found.append(solver.solve(X, y, loss, penalty, found[-1].copy(), X @ found[-1])[0])
        return np.array(found[1:])

    def scikit(X: np.ndarray, y: np.ndarray, tolerance: float) -> np.ndarray:
        if kind == "linear":
            return sk.enet_path(X, y, l1_ratio=ratio, alphas=strengths, tol=tolerance)[1].T
        solver = "liblinear" if ratio == 1 else "saga"
        peer = _logistic(solver, 1.0, tolerance, l1_ratio=ratio, fit_intercept=False, warm_start=True)
        return np.array([peer.set_params(C=1 / (len(y) * s)).fit(X, y).coef_[0].copy() for s in strengths])

    return {"glum": glum, "skglm": skglm, "scikit-learn": scikit}


def path(kind: str, ratio: float, rows: int, columns: int, count: int = 50) -> Case:
    X, y = make_data(rows, columns, kind)
    keywords: dict[str, Any] = {
        "model": kind,
        "prior": "elastic_net",
        "l1_ratio": ratio,
        "fit_intercept": False,
    }
    ours: Any = partial(core.path, X, y, count=count, **keywords)
    strengths = ours().strengths

    def judge(found: np.ndarray) -> list[float]:
        points = zip(strengths, found, strict=True)
        return [objective(kind, X, y, s * ratio, s * (1 - ratio), np.append(w, 0)) for s, w in points]

    peers = _path_peers(kind, ratio, strengths)
    return Case(lambda: ours().weights, {name: partial(peer, X, y) for name, peer in peers.items()}, judge)


def cross_validation(rows: int, columns: int, count: int, folds: int) -> Case:
    """Every peer's path on our folds. Held-out loss is not minimised, so its distance from ours is judged."""
    X, y = make_data(rows, columns, "logistic")
    ours: Any = partial(core.cross_validate, X, y, folds, count=count, fit_intercept=False)
    result = ours()

    def validate(peer: Callable[..., np.ndarray], tolerance: float) -> np.ndarray:
        losses = []
        for fold in range(folds):
            held = result.fold_of_row == fold
            z = peer(X[~held], y[~held], tolerance) @ X[held].T
            losses.append((np.logaddexp(0, z) - y[held] * z).mean(axis=1))
        return np.mean(losses, axis=0)

    peers = _path_peers("logistic", 1.0, result.strengths)
    return Case(
        lambda: ours().loss,
        {name: partial(validate, peer) for name, peer in peers.items()},
        # An objective within 1e-6 leaves the weights, and with them this loss, uncertain to about 1e-3.
        lambda loss: 1 + 1e-3 * np.abs(loss / result.loss - 1),
    )
