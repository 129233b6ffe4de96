"""Work for the library's benchmark, drawn from a seed: a shape, a kind of column, a model and a prior."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter
from sklearn import datasets
from statsmodels.datasets import anes96, fair, randhie

MOST_CELLS = {"fit": 10_000_000, "descent": 10_000_000, "path": 2_000_000, "cross-validation": 500_000}
MOST_CELLS_WITH_A_CORNER = 500_000  # Beyond this, no peer ends within minutes.
SMOOTH = {"flat": 0.0, "gaussian": 0.0, "laplace": 1.0, "elastic_net": 0.5}  # with the share that is L1
# The priors under which some peer has the same objective.
PRIORS = {
    **dict.fromkeys(("logistic", "softmax", "ovr", "ovo", "probit", "poisson"), tuple(SMOOTH)),
    **dict.fromkeys(("linear", "log_linear", "least_squares_classifier"), tuple(SMOOTH)),
    "absolute": ("flat", "gaussian", "laplace"),
    "hinge": ("gaussian",),
}
SHARES = {"logistic": 5, "softmax": 4, "linear": 4, "poisson": 2}  # how often each is drawn; the rest have 1
MANY_CLASSES = ("softmax", "ovr", "ovo")


@dataclass(frozen=True, eq=False)
class Work:
    kind: str  # a key of MOST_CELLS
    model: str  # or a multiclass strategy of logistic regression
    prior: str
    columns: str
    X: np.ndarray
    y: np.ndarray
    strength: float

    @property
    def l1_ratio(self) -> float:
        return SMOOTH[self.prior]

    @property
    def description(self) -> list[str]:
        classes = f", {int(self.y.max()) + 1} classes" if self.model in MANY_CLASSES else ""
        return [
            f"{self.kind}: {self.model}, {self.prior}",
            "{:,}×{:,}".format(*self.X.shape) + classes,
            self.columns,
        ]


def work_from(seed: int) -> Work:
    """Draw 50 to 200,000 rows, 2 to 5,000 features and 2 to 20 classes, evenly in their logarithms."""
    rng = np.random.default_rng(seed)

    def between(low: float, high: float) -> float:
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    kind = str(rng.choice(list(MOST_CELLS), p=[0.64, 0.08, 0.18, 0.1]))
    models = [name for name in PRIORS for _ in range(SHARES.get(name, 1))]
    model = str(rng.choice(["logistic", "linear", "perceptron"] if kind == "descent" else models))
    if kind == "descent":
        prior = "flat" if model == "perceptron" else "gaussian"
    else:
        prior = str(rng.choice([name for name in PRIORS[model] if kind == "fit" or name != "flat"]))
    columns = str(
        rng.choice(["independent", "correlated", "one-hot", "raw units", "real"], p=[0.23] * 4 + [0.08])
    )
    if kind == "descent":  # A peer's default rate is for unit columns.
        columns = str(rng.choice(["independent", "correlated"]))

    if columns == "real":
        columns, X, y = _real_table(rng, model)
    else:
        most = MOST_CELLS[kind] // (5 if model in MANY_CLASSES else 1)
        most = (
            most * MOST_CELLS_WITH_A_CORNER // MOST_CELLS["fit"] if model in ("absolute", "hinge") else most
        )
        rows = width = most
        while rows * width > most:
            rows, width = round(between(50, 200_000)), round(between(2, 5000))
        classes = min(round(between(3, 20)), rows // 12) if model in MANY_CLASSES else 2
        X = _columns(rng, columns, rows, width)
        y = _target(rng, model, X, classes)
    strength = between(0.01, 0.3) * _largest_pull(model, X, y) if SMOOTH[prior] else between(1e-4, 0.1)
    return Work(kind, model, prior, columns, X, y, strength * (prior != "flat"))


def _columns(rng: np.random.Generator, kind: str, rows: int, width: int) -> np.ndarray:
    if kind == "one-hot":
        X, first = np.zeros((rows, width)), 0
        while first < width:  # A category's most common level has no column.
            levels = min(int(rng.integers(1, 20)), width - first)
            level = rng.choice(levels + 1, rows, p=np.sort(rng.dirichlet(np.full(levels + 1, 2.0))))
            X[:, first : first + levels] = level[:, None] == np.arange(levels)
            first += levels
        return X
    X = rng.normal(size=(rows, width))
    if kind == "independent":
        return X
    neighbours = rng.uniform(0.5, 0.95) if kind == "correlated" else 0.5  # the correlation of two columns
    X = np.ascontiguousarray(lfilter([np.sqrt(1 - neighbours**2)], [1, -neighbours], X))
    return X if kind == "correlated" else (X + rng.uniform(0, 6, width)) * 10 ** rng.uniform(-1, 3, width)


def _target(rng: np.random.Generator, model: str, X: np.ndarray, classes: int) -> np.ndarray:
    """Return a target that depends on a fifth of the columns, with noise."""
    rows, width = X.shape
    weights = rng.normal(size=(width, classes)) * (np.arange(width) % 5 == 0)[:, None]
    scores = X @ (weights / (X.std(axis=0)[:, None] + 1e-3))
    scores = 1.5 * (scores - scores.mean(axis=0)) / (scores.std(axis=0) + 1e-12)
    if model == "poisson":
        return rng.poisson(np.exp(scores[:, 0] / 3 + 0.5)).astype(float)
    if model in ("linear", "absolute", "log_linear"):
        y = scores[:, 0] + rng.normal(size=rows)
        return np.exp(y) if model == "log_linear" else y
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    y[: 5 * classes] = np.arange(5 * classes) % classes  # Each of five folds needs every class.
    return y


def _real_table(rng: np.random.Generator, model: str) -> tuple[str, np.ndarray, np.ndarray]:
    """Return a table that scikit-learn or statsmodels ships, in its own units."""
    if model in MANY_CLASSES:
        names = ["digits", "wine", "anes96"]
    elif model in ("linear", "log_linear", "absolute"):
        names = ["diabetes"]
    else:
        names = ["randhie"] if model == "poisson" else ["breast_cancer", "fair"]
    name = str(rng.choice(names))
    if source := {"anes96": anes96, "fair": fair, "randhie": randhie}.get(name):
        table = source.load_pandas()
        X, y = table.exog.to_numpy(float), table.endog.to_numpy(float)
        y = y if name == "randhie" else (y > 0 if name == "fair" else y).astype(int)
    else:
        X, y = getattr(datasets, f"load_{name}")(
            return_X_y=True, **{"scaled": False} if name == "diabetes" else {}
        )
    return name, np.ascontiguousarray(X), y


def _largest_pull(model: str, X: np.ndarray, y: np.ndarray) -> float:
    """Return about the least strength of L1 that leaves no weight."""
    target = np.log(y) if model == "log_linear" else np.sign(y - np.median(y)) if model == "absolute" else y
    target = y[:, None] == np.unique(y) if model in MANY_CLASSES else target[:, None]
    return float(np.abs((target - target.mean(axis=0)).T @ X).max() / len(y))
