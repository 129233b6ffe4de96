"""Other libraries' ways to the same optima, and one judge of them all, in plain NumPy.

A peer takes (X, y, strengths, the share that is L1, a tolerance). For each strength it returns the weights
followed by the intercept. One fit goes through its library's estimator, as ours goes through `core.fit`.
A path takes the quickest way that the library has, and starts each fit from the last where it can.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import skglm
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from scipy.special import log_ndtr, logsumexp
from skglm import datafits, penalties, solvers
from sklearn import linear_model as sk
from sklearn import svm

Peer = Callable[[np.ndarray, np.ndarray, np.ndarray, float, float], np.ndarray]
MANY = 100_000  # iterations, so that only the tolerance and the clock stop a peer
# liblinear penalises the intercept, but hardly at all if its column is this large.
INTERCEPT_SCALING = 100

LOSSES: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "logistic": lambda y, z: np.logaddexp(0, z) - y * z,
    "softmax": lambda y, z: logsumexp(z, axis=1) - z[np.arange(len(y)), y],
    "probit": lambda y, z: -log_ndtr((2 * y - 1) * z),
    "poisson": lambda y, z: np.exp(z) - y * z,
    "squared": lambda y, z: 0.5 * (y - z) ** 2,
    "absolute": lambda y, z: np.abs(y - z),
    "hinge": lambda y, z: np.maximum(0, 1 - (2 * y - 1) * z),
}


def scores(X: np.ndarray, found: np.ndarray) -> np.ndarray:
    return X @ found[..., :-1].T + found[..., -1]


def objective(
    loss: str, X: np.ndarray, y: np.ndarray, strength: float, ratio: float, found: np.ndarray
) -> float:
    weights = found[..., :-1]
    penalty = ratio * np.abs(weights).sum() + (1 - ratio) * np.square(weights).sum() / 2
    return float(LOSSES[loss](y, scores(X, found)).mean() + strength * penalty)


def peers_for(loss: str, ratio: float, is_flat: bool) -> dict[str, Peer]:
    """Return every solver that has this objective, by name."""
    peers: dict[str, Peer] = {}
    newtons = (
        ["newton-cd-gram", "newton-cd"] if ratio else ["lbfgs", "newton-cholesky", "newton-cg", "newton-cd"]
    )
    if loss in ("logistic", "softmax"):
        names = [*newtons, "saga" if ratio else "sag"]
        names += ["liblinear"] * (loss == "logistic" and ratio in (0, 1) and not is_flat)
        peers = {name: partial(_logistic, name) for name in names}
    elif loss == "poisson":
        peers = {name: partial(_poisson, name) for name in newtons}
    elif loss == "squared" and ratio:
        peers = {"enet_path": _coordinate_descent, **({"lars_path": _lars} if ratio == 1 else {})}
    elif loss == "squared":
        peers = {f"Ridge, {name}": partial(_ridge, name) for name in ("cholesky", "lsqr", "sparse_cg", "svd")}
        peers |= {"LinearRegression": _least_squares} if is_flat else {}
    elif loss == "probit":
        peers = {"statsmodels": _probit}
    elif loss == "absolute" and (ratio or is_flat):
        peers = {"QuantileRegressor": _quantile, **({"statsmodels": _median} if is_flat else {})}
    elif loss in ("absolute", "hinge"):
        peers = {name: partial(_support_vectors, loss, name) for name in ("libsvm", "liblinear")}
    if loss in ("logistic", "poisson", "squared"):
        peers |= {"skglm": partial(_skglm, loss)} if ratio else {}
        peers["glum"] = partial(_glum, loss)
    return peers


def parameters_of(fitted: Any) -> np.ndarray:
    return np.column_stack([np.atleast_2d(fitted.coef_), np.atleast_1d(fitted.intercept_)]).squeeze()


def _along(estimator: Any, X: np.ndarray, y: np.ndarray, **changing: np.ndarray) -> np.ndarray:
    ((name, values),) = changing.items()
    found = []
    for value in values:
        setattr(estimator, name, value)
        found.append(parameters_of(estimator.fit(X, y)))
    return np.array(found)


def _with_intercepts(weights: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.column_stack([weights, y.mean() - weights @ X.mean(axis=0)])


def _logistic(
    solver: str, X: np.ndarray, y: np.ndarray, strengths: np.ndarray, ratio: float, tol: float
) -> np.ndarray:
    peer = sk.LogisticRegression(
        solver=solver,
        l1_ratio=ratio,
        tol=tol,
        max_iter=MANY,
        warm_start=True,
        random_state=0,
        **{"intercept_scaling": INTERCEPT_SCALING} if solver == "liblinear" else {},
    )
    return _along(peer, X, y, alpha=len(y) * strengths)


def _poisson(
    solver: str, X: np.ndarray, y: np.ndarray, strengths: np.ndarray, ratio: float, tol: float
) -> np.ndarray:
    return _along(
        sk.PoissonRegressor(solver=solver, l1_ratio=ratio, tol=tol, max_iter=MANY, warm_start=True),
        X,
        y,
        alpha=strengths,
    )


def _coordinate_descent(
    X: np.ndarray, y: np.ndarray, strengths: np.ndarray, ratio: float, tol: float
) -> np.ndarray:
    if len(strengths) == 1:
        return _along(sk.ElasticNet(l1_ratio=ratio, tol=tol, max_iter=MANY), X, y, alpha=strengths)
    keywords = {"l1_ratio": ratio, "alphas": strengths, "tol": tol, "max_iter": MANY, "copy_X": False}
    centred = np.subtract(X, X.mean(axis=0), order="F")
    weights = sk.enet_path(centred, y - y.mean(), **keywords)[1]
    return _with_intercepts(weights.T, X, y)


def _lars(X: np.ndarray, y: np.ndarray, strengths: np.ndarray, _ratio: float, _tol: float) -> np.ndarray:
    if len(strengths) == 1:
        return _along(sk.LassoLars(max_iter=MANY, fit_path=False), X, y, alpha=strengths)
    keywords = {"method": "lasso", "alpha_min": strengths[-1], "max_iter": MANY, "Gram": "auto"}
    knots, _, weights = sk.lars_path(X - X.mean(axis=0), y - y.mean(), **keywords)
    between = np.interp(-strengths, -knots, np.arange(len(knots)))
    low, share = np.floor(between).astype(int), (between % 1)[:, None]
    return _with_intercepts(
        (1 - share) * weights.T[low] + share * weights.T[np.ceil(between).astype(int)], X, y
    )


def _ridge(
    solver: str, X: np.ndarray, y: np.ndarray, strengths: np.ndarray, _: float, tol: float
) -> np.ndarray:
    """With a copy of the target for each strength, the strengths share one decomposition."""
    peer = sk.Ridge(len(y) * strengths, solver=solver, tol=tol, max_iter=MANY)
    return np.atleast_2d(parameters_of(peer.fit(X, np.repeat(y[:, None], len(strengths), axis=1))))


def _least_squares(X: np.ndarray, y: np.ndarray, *_: Any) -> np.ndarray:
    return parameters_of(sk.LinearRegression().fit(X, y))[None]


def _probit(X: np.ndarray, y: np.ndarray, strengths: np.ndarray, ratio: float, tol: float) -> np.ndarray:
    design, found = np.column_stack([X, np.ones(len(y))]), [np.zeros(X.shape[1] + 1)]
    if not strengths.any():
        return sm.Probit(y, design).fit(tol=tol, disp=0, skip_hessian=True).params[None]
    model = sm.GLM(y, design, sm.families.Binomial(sm.families.links.Probit()))
    for strength in strengths:
        alpha = np.append(np.full(X.shape[1], strength), 0)
        keywords = {"cnvrg_tol": tol, "zero_tol": 1e-14, "maxiter": MANY} if ratio else {}
        found.append(
            model.fit_regularized(alpha=alpha, L1_wt=ratio, start_params=found[-1].copy(), **keywords).params
        )
    return np.array(found[1:])


def _quantile(X: np.ndarray, y: np.ndarray, strengths: np.ndarray, *_: Any) -> np.ndarray:
    return _along(sk.QuantileRegressor(), X, y, alpha=strengths / 2)  # Its loss is half the absolute error.


def _median(X: np.ndarray, y: np.ndarray, _strengths: np.ndarray, _ratio: float, tol: float) -> np.ndarray:
    return sm.QuantReg(y, np.column_stack([X, np.ones(len(y))])).fit(p_tol=tol, max_iter=MANY).params[None]


def _support_vectors(
    loss: str, solver: str, X: np.ndarray, y: np.ndarray, strengths: np.ndarray, _: float, tol: float
) -> np.ndarray:
    if solver == "libsvm":
        make = svm.SVC if loss == "hinge" else partial(svm.SVR, epsilon=0)
        peer = make(kernel="linear", tol=tol)
    else:
        make = partial(svm.LinearSVC, loss="hinge") if loss == "hinge" else svm.LinearSVR
        peer = make(tol=tol, max_iter=MANY, intercept_scaling=INTERCEPT_SCALING, random_state=0)
    return _along(peer, X, y, C=1 / (len(y) * strengths))


def _glum(
    loss: str, X: np.ndarray, y: np.ndarray, strengths: np.ndarray, ratio: float, tol: float
) -> np.ndarray:
    family = {"squared": "normal", "logistic": "binomial"}.get(loss, loss)
    make = partial(GeneralizedLinearRegressor, family=family, l1_ratio=ratio, gradient_tol=tol)
    if len(strengths) == 1:
        return parameters_of(make(alpha=strengths[0]).fit(X, y))[None]
    peer = make(alpha_search=True, alphas=strengths).fit(X, y)
    return np.column_stack([peer.coef_path_, peer.intercept_path_])


def _skglm(
    loss: str, X: np.ndarray, y: np.ndarray, strengths: np.ndarray, ratio: float, tol: float
) -> np.ndarray:
    X, y = np.asfortranarray(X), 2.0 * y - 1 if loss == "logistic" else y.astype(float)
    datafit = {"squared": datafits.Quadratic, "logistic": datafits.Logistic, "poisson": datafits.Poisson}[
        loss
    ]()
    solver = (solvers.AndersonCD if loss == "squared" else solvers.ProxNewton)(tol=tol, fit_intercept=True)
    if len(strengths) == 1:
        penalty = penalties.L1_plus_L2(strengths[0], ratio)
        return parameters_of(skglm.GeneralizedLinearEstimator(datafit, penalty, solver).fit(X, y))[None]
    found = [np.zeros(X.shape[1] + 1)]
    for strength in strengths:
        penalty = penalties.L1_plus_L2(strength, ratio)
        found.append(solver.solve(X, y, datafit, penalty, found[-1].copy(), scores(X, found[-1]))[0])
    return np.array(found[1:])
