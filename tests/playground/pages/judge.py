"""A run's figures, worked out afresh from its weights, with none of `core`'s evaluation."""

import numpy as np
from scipy.special import log_ndtr, log_softmax
from scipy.stats import binomtest, ttest_rel
from sklearn.metrics import accuracy_score, mean_absolute_error, mean_squared_error, r2_score

import core

METRICS = {"accuracy": accuracy_score, "MAE": mean_absolute_error, "MSE": mean_squared_error, "R²": r2_score}
NUMBER = r"(≈0|−?\d+(?:,\d{3})*(?:\.\d+)?(?:e−?\d+)?%?)"


def value_of(text):
    return float(text.replace("−", "-").replace(",", ""))


def reads_as(text, value):
    """Whether the value, rounded to the digits that are written, is the number that is written."""
    if text == "≈0":
        return abs(value) < 1e-6
    mantissa, _, exponent = text.replace("−", "-").replace(",", "").rstrip("%").partition("e")
    unit = 10.0 ** int(exponent or 0) / (100 if text.endswith("%") else 1)
    last_digit = 10.0 ** -len(mantissa.partition(".")[2])
    if float(mantissa) * unit in (0, 1):
        return value == float(mantissa) * unit or abs(value - 1) < 1e-8
    return abs(float(mantissa) - value / unit) <= 0.5001 * last_digit


def differ(errors, others):
    if len(errors) < 2 or np.allclose(errors, others, rtol=0, atol=1e-8):
        return False
    is_right_or_wrong = {*errors, *others} <= {0, 1}
    if is_right_or_wrong and binomtest(sum(errors > others), sum(errors != others)).pvalue >= 0.05:
        return False
    test = ttest_rel(errors, others)
    return bool(test.pvalue < 0.05 and abs(test.statistic) > 2)


class Judged:
    def __init__(self, fitted, run=None):
        self.fitted, self.run, self.model = fitted, run or fitted.run, fitted.settings.model
        self.train, self.test = fitted.prepared.train, fitted.prepared.test
        self.scale = self.train.X.std(axis=0) if self.run.settings.standardize else 1.0

    def scores(self, rows):
        return rows.X @ np.transpose(self.run.weights) + self.run.intercept

    def predictions(self, rows):
        z = self.scores(rows)
        if self.fitted.prepared.dataset.is_regression:
            return np.exp(z) if self.model in ("poisson", "log_linear") else z
        cut = 0.5 if self.model == "least_squares_classifier" else 0
        return np.unique(self.train.y)[z.argmax(axis=1) if z.ndim > 1 else (z > cut).astype(int)]

    def measure(self, name, rows):
        if name == "loss":
            return self.losses(rows).mean()
        return METRICS[name](rows.y, self.predictions(rows))

    @property
    def judged_rows(self):
        """The test rows if they have both classes, and otherwise the training rows."""
        return self.test if len(set(self.test.y)) == 2 else self.train

    @property
    def errors(self):
        predicted, y = self.predictions(self.test), self.test.y
        return np.abs(predicted - y) if self.fitted.prepared.dataset.is_regression else 1.0 * (predicted != y)

    def losses(self, rows, z=None):
        z, y = self.scores(rows) if z is None else z, rows.y
        if self.run.strategy == "softmax":
            return -log_softmax(z, axis=1)[np.arange(len(y)), y.astype(int)]
        if self.run.strategy:  # One-vs-rest takes the mean of its models.
            y = 1.0 * (y[:, None] == np.unique(self.train.y))
        formulas = {
            "linear": lambda: (z - y) ** 2 / 2,
            "least_squares_classifier": lambda: (z - y) ** 2 / 2,
            "log_linear": lambda: (z - np.log(y)) ** 2 / 2,
            "absolute": lambda: np.abs(z - y),
            "hinge": lambda: np.maximum(0, 1 - (2 * y - 1) * z),
            "poisson": lambda: np.exp(z) - y * z,
            "logistic": lambda: np.logaddexp(0, (1 - 2 * y) * z),
            "probit": lambda: -log_ndtr((2 * y - 1) * z),
        }
        return formulas[self.model]().reshape(len(y), -1).mean(axis=1)

    def objective(self, weights, intercept):
        settings, scaled = self.run.settings, weights * self.scale
        share = {"laplace": 1, "elastic_net": settings.l1_ratio}.get(settings.prior, 0)
        penalty = share * np.abs(scaled).sum() + (1 - share) * (scaled**2).sum() / 2
        z = self.train.X @ np.transpose(weights) + intercept
        return self.losses(self.train, z).mean() + (settings.strength or 0) * penalty / (
            len(self.run.parts) or 1
        )

    def gradient(self, parameters, rows):
        """Of the mean loss on these rows plus the Gaussian part, by central differences."""
        settings, X, y = self.run.settings, self.train.X, self.train.y
        design = np.column_stack([(X - X.mean(axis=0)) / self.scale, np.ones(len(y))])[rows]
        l2 = (settings.strength or 0) * {"gaussian": 1, "elastic_net": 0.5}.get(settings.prior, 0)

        def value(point):
            loss = self.losses(self.train._replace(y=y[rows]), design @ point.T).mean()
            return loss + l2 * (point[..., :-1] ** 2).sum() / 2

        steps = 1e-7 * np.eye(parameters.size).reshape(-1, *parameters.shape)
        return np.array([value(parameters + step) - value(parameters - step) for step in steps]) / 2e-7

    @property
    def lowest(self):
        return self.objective(self.fitted.optimum.weights, self.fitted.optimum.intercept)

    @property
    def gap(self):
        return self.objective(self.run.weights, self.run.intercept) - self.lowest

    @property
    def kept(self):
        return np.count_nonzero(self.run.weights)

    def again(self, frames=2, **changes):
        settings = {name: value for name, value in vars(self.fitted.settings).items() if value is not None}
        return Judged(
            self.fitted, core.fit(*self.train, frames=frames, record="updates", **settings | changes)
        )

    def updates(self):
        """The epochs spent, and J − J*, before the first update and after each."""
        history = self.again(frames=int(self.run.updates_total) + 2).run.history
        values = map(self.objective, history.weights, history.intercept, strict=True)
        return history.epoch, np.array(list(values)) - self.lowest

    def arrival(self, share_left):
        """The epochs and the updates after which the run stays within this share of its first distance."""
        epochs, gaps = self.updates()
        update = np.flatnonzero(gaps > share_left * gaps[0]).max(initial=-1) + 1
        return (epochs[update], update) if update < len(gaps) else (np.inf, np.inf)
