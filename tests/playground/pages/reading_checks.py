"""Checks of the numbers in tiles and tables. One with a name that is not known here fails."""

import re

import numpy as np
from scipy import stats
from sklearn.metrics import confusion_matrix

from tests.playground.pages.judge import reads_as, value_of
from tests.playground.pages.sentence_checks import first, noise_variance, rows_of


def of_run(run, name):
    """The value that goes by this name, for a finished run."""
    if measure := re.fullmatch("(Training|Test) (.+)", name):
        return run.measure(measure[2], rows_of(run, measure[1]))
    if name in ("MSE", "MAE", "R²"):
        return run.measure(name, run.train)
    settings = run.run.settings
    return {
        "Accuracy": lambda: run.measure("accuracy", run.judged_rows),
        "Largest weight": lambda: np.abs(run.run.weights * run.scale).max(),
        "Updates": lambda: run.again().run.updates_total,
        "Rows read": lambda: run.again().run.rows_processed,
        "Models": lambda: len(np.unique(run.train.y)) if run.run.parts else 1,
        "Strength λ": lambda: settings.strength,
        "Learning rate η": lambda: settings.learning_rate,
        "Batch size": lambda: settings.batch_size or len(run.train.y),
        "J − J* at the end": lambda: max(run.gap, 0),
    }[name]()


def check_tile(runs, name, text):
    run = first(runs)
    if pair := re.fullmatch("(.+): training \\| test", name):
        for which, own in zip(("Training", "Test"), text.split(" | "), strict=True):
            check_tile(runs, f"{which} {pair[1]}", own)
    elif weight := re.fullmatch("L([12]): weight of (.+)", name):
        run = list(runs.values())[int(weight[1]) - 1]
        value = (run.run.weights * run.scale)[run.fitted.prepared.features.names.index(weight[2])]
        assert reads_as(text.removeprefix("exactly "), value)
    elif name in ("Probability", "Odds", "Log-odds", "Score z"):  # at the threshold that the view opens on
        cut = 0.5 if run.model == "least_squares_classifier" else 0
        assert value_of(text) == {"Probability": 0.5, "Odds": 1, "Log-odds": 0, "Score z": cut}[name]
    elif text != "–":
        assert reads_as(text, of_run(run, name)), name


def check_step(run, tiles):
    """The tiles of the last update that Descent steps through."""
    stepped = run.again(frames=42)
    history, frame = stepped.run.history, min(40, stepped.run.updates_total)
    rows = stepped.run.updates.rows(frame)
    before, after = (run.objective(history.weights[k], history.intercept[k]) for k in (frame - 1, frame))
    assert value_of(tiles["Rows in the batch"]) == len(rows)
    assert abs(after - before) < 1e-9 or reads_as(tiles["Change in J"], after - before)
    batch, full = (run.gradient(history.parameters[frame - 1], own) for own in (rows, slice(None)))
    lengths = np.linalg.norm([batch, full], axis=1)
    if lengths.min() > 1e-4:  # Below this, differences of the objective say too little.
        assert np.allclose(
            [value_of(text) for text in tiles["Length: batch | full"].split(" | ")], lengths, rtol=0.051
        )
        angle = np.degrees(np.arccos(np.clip(batch @ full / lengths.prod(), -1, 1)))
        assert abs(value_of(tiles["Angle to the full gradient"][:-1]) - angle) < 0.6


def check_table(runs, title, header, rows):
    if title.startswith("Confusion matrix"):
        run = first(runs)
        judged = run.judged_rows
        assert ("test" in title) == (judged is run.test)
        counts = [[int(cell) for cell in row[1:]] for row in rows]
        assert counts == confusion_matrix(judged.y, run.predictions(judged)).tolist()
        return
    for name, *cells in rows:
        row = dict(zip(header[1:], cells, strict=True))
        if "= after" in row:
            _check_update(row)
        elif "w × x, which add up to z" in [row[0] for row in rows]:
            _check_products(rows)
        elif "Peak" in row:
            _check_prior(runs[name], row)
        elif "Found" in row:
            assert int(row["Found"]) + int(row["Missed"]) == 5
            assert int(row["Found"]) + int(row["Wrongly kept"]) == runs[name].kept
        elif runs[name].run.status != "diverged":
            _check_result(runs[name], row, title)


def _check_update(row):
    if row["before"] == "–":
        return
    values = {name: value_of(text) for name, text in row.items()}
    step = values["− step size"] * values.get("× direction", values.get("× gradient"))
    terms = np.array([values["before"], -step, values.get("+ L1 step", 0), -values["= after"]])
    assert abs(terms.sum()) <= 1e-3 * np.abs(terms).sum() + 1e-12


def _check_products(rows):
    if rows[0][1] != "–":
        weights, x, products = (np.array([value_of(cell) for cell in row[1:]]) for row in rows[:3])
        assert np.allclose(weights * x, products, rtol=0.016)


def _check_prior(run, row):
    prior, strength, rows = run.run.settings.prior, run.run.settings.strength, len(run.train.y)
    scale = noise_variance(run) / (rows * strength)
    law = stats.laplace(scale=scale) if prior == "laplace" else stats.norm(scale=scale**0.5)
    alpha = strength * (
        rows if run.model == "logistic" or (prior == "gaussian" and run.model != "poisson") else 1
    )
    values = {
        "Scale": law.kwds["scale"],
        "Mean": 0,
        "Variance": law.var(),
        "Peak": law.pdf(0),
        "Strength λ": strength,
        "scikit-learn's alpha": alpha,
    }
    assert all(text == "–" or reads_as(text, values[name]) for name, text in row.items())


def _check_result(run, row, title):
    if goal := re.search(r"get ([\d.]+)% of the way", title):
        costs = [row.pop(name) for name in ("Epochs", "Updates", "Rows read")]
        if not run.fitted.optimum:
            return
        if not run.run.parts:  # Several models are checked together, at even steps.
            epochs, updates = run.arrival(1 - float(goal[1]) / 100)
            spent = epochs, updates, epochs * len(run.train.y)
            assert costs == ["–"] * 3 if epochs == np.inf else all(map(reads_as, costs, spent, strict=True))
    assert row.pop("Nonzero weights", None) in (None, f"{run.kept} / {run.run.weights.size}")
    assert (row.pop("Status", None) == "converged") <= (run.run.status == "converged")
    for name, text in row.items():
        is_count = run.model == "perceptron" and name.endswith("loss")
        if re.search(r"\d", text) and not is_count:
            assert reads_as(text, of_run(run, name)), name
