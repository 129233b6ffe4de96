"""A script that gets the same optimum from scikit-learn or statsmodels.

Ours minimises  mean loss + L1·Σ|w| + L2·½Σw².  Each call says the same in the other library's terms.
"""

import textwrap
from typing import NamedTuple

import numpy as np

from core.experiment.fitted import FittedExperiment
from core.messages import N_, InputError
from playground.sharing.exports.script import NamedFits, script

_NO_PEER = N_("Neither scikit-learn nor statsmodels has this model with these settings.")
# Where softmax has many optima.
_FREEDOM = {
    "flat": "\nweights = weights - weights.mean(axis=0)",
    "laplace": "\n# With an even number of classes, L1 may leave such a shift of the weights free.",
}


class PeerCall(NamedTuple):
    imports: str
    body: str  # from X, y and n to the weights and the intercept


def _sklearn(name: str, arguments: str, note: str = "") -> PeerCall:
    comment = "".join(f"# {line}\n" for line in note.splitlines())
    return PeerCall(
        f"from sklearn.linear_model import {name}",
        f"{comment}model = {name}({arguments}, fit_intercept=INTERCEPT)\nmodel.fit(X, y)\n"
        "return np.ravel(model.coef_), np.squeeze(model.intercept_)",
    )


def _newton(l1: float, without_l1: str) -> str:
    solver = 'l1_ratio=L1 / (L1 + L2), solver="newton-cd-gram"' if l1 else f'solver="{without_l1}"'
    return f"{solver},\n    tol=1e-10, max_iter=1000"


def _logistic(l1: float) -> PeerCall:
    note = "Its alpha weighs the penalty against the summed loss, where we take the mean."
    return _sklearn("LogisticRegression", f"alpha=n * (L1 + L2), {_newton(l1, 'newton-cg')}", note)


def _squared(l1: float, l2: float) -> PeerCall:
    if l1:
        return _sklearn("ElasticNet", "alpha=L1 + L2, l1_ratio=L1 / (L1 + L2), tol=1e-12, max_iter=1_000_000")
    if l2:
        return _sklearn("Ridge", "alpha=n * L2", "Ridge sums the squared errors, where we take their mean.")
    return _sklearn("LinearRegression", "tol=1e-13")


def _absolute(l1: float, l2: float, has_intercept: bool) -> PeerCall:
    if not l2:
        note = "The loss of the median is half the absolute error."
        return _sklearn("QuantileRegressor", "quantile=0.5, alpha=L1 / 2", note)
    note = "With no margin, the loss of a support vector regression is the absolute error."
    return _support_vectors("SVR", "epsilon=0, ", note, l1, l2, has_intercept)


def _support_vectors(name: str, more: str, note: str, l1: float, l2: float, has_intercept: bool) -> PeerCall:
    if l1 or not l2 or not has_intercept:
        raise InputError(_NO_PEER)
    return PeerCall(
        f"from sklearn.svm import {name}",
        f"# {note}\n"
        f'model = {name}(kernel="linear", {more}C=1 / (n * L2), tol=1e-7).fit(X, y)\n'
        "return model.coef_[0], model.intercept_[0]",
    )


def _probit(l1: float, l2: float) -> PeerCall:
    fit = "found = model.fit(tol=1e-12, maxiter=1000).params"
    if l1 or l2:
        fit = (
            "alpha = np.append(np.full(p, L1 + L2), np.zeros(int(INTERCEPT)))  # the intercept is free\n"
            "found = np.zeros(len(alpha))\n"
            "# Within one call, a weight that has reached zero cannot leave it. So call until none moves.\n"
            "for _ in range(50):\n"
            "    before, found = found, model.fit_regularized(\n"
            "        alpha=alpha, L1_wt=L1 / (L1 + L2), start_params=found, maxiter=1000, cnvrg_tol=1e-10\n"
            "    ).params\n"
            "    if np.abs(found - before).max() < 1e-8:\n"
            "        break\n"
            "else:\n"
            '    print("statsmodels has not converged.")'
        )
    return PeerCall(
        "import statsmodels.api as sm",
        "p = X.shape[1]\n"
        "design = np.column_stack([X, np.ones(n)]) if INTERCEPT else X\n"
        f"model = sm.GLM(y, design, sm.families.Binomial(sm.families.links.Probit()))\n{fit}\n"
        "return found[:p], found[p:].sum()",
    )


def _call(fitted: FittedExperiment, l1: float, l2: float) -> PeerCall:
    match fitted.settings.model:
        case "logistic":
            return _logistic(l1)
        case "probit":
            return _probit(l1, l2)
        case "poisson":
            return _sklearn("PoissonRegressor", f"alpha=L1 + L2, {_newton(l1, 'newton-cholesky')}")
        case "hinge":
            note = "A support vector classifier minimises the hinge loss under a Gaussian prior."
            return _support_vectors("SVC", "", note, l1, l2, fitted.settings.fit_intercept)
        case "absolute":
            return _absolute(l1, l2, fitted.settings.fit_intercept)
        case "linear" | "log_linear" | "least_squares_classifier":
            return _squared(l1, l2)
    if not fitted.model.has_optimum:
        raise InputError("The perceptron has no optimum for another library to find.")
    raise InputError(_NO_PEER)


def _solving(fitted: FittedExperiment) -> str:
    """Write the code that solves for `weights` and `intercept` from the scaled rows Z."""
    match fitted.run.strategy:
        case "softmax":
            return (
                "weights, intercept = solve(Z, y)\n"
                "weights = weights.reshape(-1, Z.shape[1])  # a row for each class\n"
                "# Adding one number to every class's score changes no probability."
                f"{_FREEDOM.get(fitted.settings.prior, '')}\n"
                "intercept = intercept - np.mean(intercept - (weights / scale) @ mean)"
            )
        case "ovr":
            models = "[solve(Z, 1.0 * (y == c)) for c in np.unique(y)]"
        case "ovo":
            models = (
                "[\n    solve(Z[(y == a) | (y == b)], 1.0 * (y[(y == a) | (y == b)] == b))\n"
                "    for a in np.unique(y) for b in np.unique(y) if a < b\n]"
            )
        case _:
            target = "np.log(y)" if fitted.model.target is np.log else "y"
            target = target if fitted.prepared.dataset.is_regression else "1.0 * (y == y.max())"
            return f"weights, intercept = solve(Z, {target})"
    return f"models = {models}\nweights, intercept = map(np.array, zip(*models))"


def _scaling(fitted: FittedExperiment) -> str:
    mean = "X.mean(axis=0)" if fitted.settings.fit_intercept else "np.zeros(X.shape[1])  # no intercept"
    if not fitted.settings.standardize:
        return f"mean = {mean}\nscale = 1  # Centring alone changes no weight, and helps the solver."
    return (
        "# The penalty is on the weights of standardised features.\n"
        f"mean = {mean}\n"
        "scale = np.sqrt(np.mean((X - mean) ** 2, axis=0))\n"
        "scale[scale <= 1e-14 * np.abs(mean)] = 1  # a constant column"
    )


def peer_call(fitted: FittedExperiment) -> PeerCall:
    """Return the other library's call. Raise InputError, with the reason, where there is none."""
    settings = fitted.settings
    if fitted.experiment.is_balanced:
        raise InputError("It is written for classes without weights.")
    call = _call(fitted, *settings.penalty)
    if fitted.optimum is None:
        raise InputError("These rows have no optimum without a prior.")
    return call


def peer_script(runs: NamedFits) -> str:
    """Write the script. Raise InputError if the other libraries lack any of the runs."""
    imports = [peer_call(fitted).imports for _name, fitted in runs]
    libraries = {"statsmodels" if "statsmodels" in line else "scikit-learn 1.10 or later" for line in imports}
    purpose = f"Finds the optimum that Linear Playground aims for. Needs {' and '.join(sorted(libraries))}."
    return script(runs, purpose, imports, _peer_fitting)


def _peer_fitting(fitted: FittedExperiment) -> str:
    settings, call = fitted.settings, peer_call(fitted)
    l1, l2 = settings.penalty
    fit = (
        f"{_scaling(fitted)}\nZ = (X - mean) / scale\n{_solving(fitted)}\n"
        "weights = weights / scale\nreturn weights, intercept - weights @ mean"
    )
    solve = f"n = len(y)\n{call.body}"
    return (
        "# Minimises  mean loss + L1 * sum(|w|) + L2 * sum(w**2) / 2.\n"
        f"L1, L2, INTERCEPT = {float(l1)!r}, {float(l2)!r}, {settings.fit_intercept}\n\n\n"
        f"def solve(X, y):\n{textwrap.indent(solve, '    ')}\n\n\n"
        f"def fit(X, y):\n{textwrap.indent(fit, '    ')}"
    )
