"""A check for each kind of sentence, which gets the runs that are shown and the sentence's values."""

import re

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from tests.playground.pages.judge import NUMBER, differ, reads_as, value_of

CLAIMS = {}


def claim(pattern):
    """In the pattern, # is a number and @ is the name of a run, or several."""
    expression = re.compile(pattern.replace("#", NUMBER).replace("@", r"((?:(?!\. ).)+?)"))
    return lambda check: CLAIMS.setdefault(expression, check)


def first(runs):
    return next(iter(runs.values()))


def named(runs, text):
    return [name for name in runs if re.search(rf"(?:^|, ){re.escape(name)}(?:$|, | \()", text)]


def subject(runs, names):
    """The first run that a warning names. One that names none is about the visitor's own run, or all."""
    own = (run for name, run in runs.items() if "yours" in name)
    return runs[names.split(" / ")[0]] if names else next(own, first(runs))


def rows_of(run, which):
    return run.test if which.lower() == "test" else run.train


@claim(r"The model ends with # of the (test|training) points right\.")
def accuracy(runs, share, which):
    assert reads_as(share, first(runs).measure("accuracy", rows_of(first(runs), which)))


@claim(r"(Test|Training) R² ends at #\.")
def r2(runs, which, value):
    assert reads_as(value, first(runs).measure("R²", rows_of(first(runs), which)))


@claim(r"@ keeps (?:only )?# of # weights(?:\.| and shrinks them: the largest from # to #\.)")
def kept(runs, name, count, total, free, shrunk):
    run = runs.get(name) or first(runs)
    assert (run.kept, run.run.weights.size) == (int(count), int(total))
    for text, one in [(free, first(runs)), (shrunk, run)] if free else []:
        assert reads_as(text, np.abs(one.run.weights * one.scale).max())


@claim(r"It settles after # mistakes?\.")
def settles(runs, count):
    run = first(runs)
    assert run.measure("accuracy", run.train) == 1
    assert reads_as(count, len(run.again(frames=100_000).run.history.update[1:-1]))


@claim(r"(?:@: )?The model never predicts @\.")
def never(runs, panel, name):
    pen = first(runs).fitted.prepared.dataset.class_names.index(name)
    # After another warning about the same panel, the sentence does not name it again.
    about = [subject(runs, panel)] if panel else runs.values()
    assert any(pen not in [*run.predictions(run.train), *run.predictions(run.test)] for run in about)


@claim(
    r"(?:@: )?(?:Its epochs run out|The noise of its batches keeps the run|A learning rate of # is too "
    r"(large|small): the run ends) # above its optimum\.(?: With @, it (?:arrives|ends # above)\.)?"
)
def diagnosis(runs, name, rate, fault, gap, advice, gap_then):
    run = subject(runs, name)
    assert reads_as(gap, run.gap)
    if fault:
        factors = (1 / 4, 1 / 32) if fault == "large" else (32, None)
        rates = [factor and factor * run.run.settings.learning_rate for factor in factors]
        assert min(run.again(learning_rate=one).gap for one in rates) < run.gap / 2
    follow(run, advice, gap_then)


@claim(
    r"(?:@: )?The run diverged: a learning rate of # overshoots\.(?: With @, it (?:arrives|ends # above)\.)?"
)
def diverged(runs, name, rate, advice, gap_then):
    run = subject(runs, name)
    assert reads_as(rate, run.run.settings.learning_rate)
    with np.errstate(all="ignore"):
        assert not run.objective(run.run.weights, run.run.intercept) < run.run.history.objective[0]
    follow(run, advice, gap_then)


@claim(r"(?:@: )?These classes can be separated, .+? mistake\. With @, it arrives\.")
def unsettled(runs, panel, advice):
    follow(subject(runs, panel), advice, None)


@claim(r"(?s).+“One update at a time” writes out all # terms\.")
def terms(runs, count):
    assert int(count) == first(runs).train.X.shape[1]


def follow(run, advice, gap_then):
    if not advice or "exact" in advice:
        return
    changes = {"learning_rate": None} if "automatic rate" in advice else {}
    if "schedule" in advice:
        changes["schedule"] = "cosine" if "cosine" in advice else None
    if epochs := re.search(r"([\d,]+) epochs", advice):
        changes["epochs"] = int(epochs[1].replace(",", ""))
    better = run.again(**changes)
    assert reads_as(gap_then, better.gap) if gap_then else better.run.status == "converged"


@claim(r"(Test|Training) (accuracy|MAE) (?:is # for all|runs from # to #(: on # test points, that is no)?)")
def no_winner(runs, which, measure, same, low, high, is_judged, rows):
    finite = [run for run in runs.values() if run.run.status != "diverged"]
    values = [run.measure(measure, rows_of(run, which)) for run in finite]
    assert reads_as(same or low, min(values)) and reads_as(same or high, max(values))
    if which == "Test":
        errors = [run.errors for run in finite]
        assert not any(differ(own, min(errors, key=np.mean)) for own in errors)
        assert not is_judged or reads_as(rows, len(errors[0]))


@claim(
    r"Test (accuracy|MAE) (?:is best for|shows no real difference among) @, "
    r"\w+ (?:is )?really worse for @\)\."
)
def winner(runs, measure, leaders, losers):
    best = min((runs[name].errors for name in named(runs, leaders)), key=np.mean)
    assert not any(differ(runs[name].errors, best) for name in named(runs, leaders))
    assert named(runs, losers)
    for name in named(runs, losers):
        assert differ(runs[name].errors, best) and runs[name].errors.mean() > best.mean()
        assert reads_as(
            re.search(rf"{re.escape(name)} \({NUMBER}", losers)[1],
            runs[name].measure(measure, runs[name].test),
        )


@claim(r"@ (overfits: it )?has the lowest training (loss|MSE), \w+ a test \w+ of # against #(?:; on # test)?")
def overfits(runs, name, is_claimed, loss, own, least, _rows):
    finite = [run for run in runs.values() if run.run.status != "diverged"]
    assert runs[name] is min(finite, key=lambda run: run.losses(run.train).mean())
    losses, best = runs[name].losses(runs[name].test), min((r.losses(r.test) for r in finite), key=np.mean)
    factor = 2 if loss == "MSE" else 1
    assert reads_as(own, factor * losses.mean()) and reads_as(least, factor * best.mean())
    assert differ(losses, best) == bool(is_claimed)


@claim(r"99% of the way to the optimum: @\.(?: |$)")
def arrivals(runs, times):
    for name, epoch in re.findall(rf"(?:^|, )(.+?) from epoch {NUMBER}(?=, |$)", times):
        assert reads_as(epoch, runs[name].arrival(0.01)[0])


@claim(
    r"To get # of the way down, the fewest epochs \(#\) (?:are taken by @, but|and) the fewest updates \(#\) "
    r"(?:are taken )?by @\.(?: |$)"
)
def race(runs, share, epochs, by_epochs, updates, by_updates):
    spent = {name: run.arrival(1 - float(share[:-1]) / 100) for name, run in runs.items()}
    for measure, (value, names) in enumerate([(epochs, by_epochs or by_updates), (updates, by_updates)]):
        least = min(costs[measure] for costs in spent.values())
        assert reads_as(value, least)
        assert named(runs, names) == [name for name, costs in spent.items() if costs[measure] == least]


@claim(r"Nobody gets # of the way down and stays there\.(?: Lowest at the end: @\.(?: |$))?")
def nobody(runs, share, names):
    gaps = {name: run.gap for name, run in runs.items() if run.run.status != "diverged"}
    assert all(runs[name].arrival(1 - float(share[:-1]) / 100)[0] == np.inf for name in gaps)
    assert not names or min(gaps, key=gaps.get) in named(runs, names)


@claim(r"@, first # updates?: a batch's gradient is on average #° off the full one, and J rises in # of them")
def rises(runs, _name, count, _angle, times):
    gaps = first(runs).updates()[1][: int(count) + 1]
    assert np.sum(np.diff(gaps) > 1e-12) <= int(times) <= np.sum(np.diff(gaps) > -1e-12)


@claim(r"Theory puts the limit at 2/L = #,")
def limit(runs, value):
    run = first(runs)
    design = np.column_stack(
        [(run.train.X - run.train.X.mean(axis=0)) / run.scale, np.ones(len(run.train.y))]
    )
    ridge = np.diag([run.run.settings.strength or 0] * run.train.X.shape[1] + [0])
    assert reads_as(value, 2 / np.linalg.eigvalsh(design.T @ design / len(design) + ridge).max())


@claim(r"Batch descent does best at a rate of #\.")
def best_rate(runs, rate):
    examples = [run for name, run in runs.items() if name.startswith("η") and run.run.status != "diverged"]
    best = examples[0].again(learning_rate=value_of(rate))
    first_gap = best.updates()[1][0]
    assert best.gap <= min(run.gap for run in examples) * 1.1 + 1e-6 * first_gap


def noise_variance(run):
    if run.model not in ("linear", "log_linear", "least_squares_classifier"):
        return 1.0
    X, y = run.train
    y, design = np.log(y) if run.model == "log_linear" else y, np.column_stack([X, np.ones(len(y))])
    if len(y) <= design.shape[1]:
        design = design[:, -1:]
    design = design / np.abs(design).max(axis=0)
    residuals = y - design @ np.linalg.lstsq(design, y)[0]
    return residuals @ residuals / (len(y) - design.shape[1])


@claim(r"On # training points, λ = # is a Laplace prior of scale #, or a Gaussian of scale #\.")
def scales(runs, rows, _strength, laplace, gaussian):
    run = first(runs)
    scale = noise_variance(run) / (len(run.train.y) * run.run.settings.strength)
    assert reads_as(rows, len(run.train.y)) and reads_as(laplace, scale) and reads_as(gaussian, scale**0.5)


@claim(r"Laplace keeps # of # weights?, and Gaussian keeps #\.")
def path(runs, laplace, _count, gaussian):
    assert [run.kept for run in runs.values()] == [int(laplace), int(gaussian)]


@claim(r"Their test (accuracy|R²) is # and #\.( That is no real difference\.)?")
def both(runs, measure, laplace, gaussian, is_doubted):
    one, other = runs.values()
    assert reads_as(laplace, one.measure(measure, one.test))
    assert reads_as(gaussian, other.measure(measure, other.test))
    assert differ(one.errors**2, other.errors**2) == (laplace != gaussian and not is_doubted)


@claim(
    r"(?:diamond on a side, at|diamond at a corner,|Laplace's MAP(?: is)?|"
    r"(is touched at|Gaussian's MAP is)) \(#, #\)"
)
def point(runs, is_gaussian, *written):
    run = list(runs.values())[bool(is_gaussian)]
    weights = run.run.weights * run.scale
    assert all(any(reads_as(text, weight) for weight in weights) for text in written)


@claim(r"Laplace finds # of the # true features? and wrongly keeps #; Gaussian wrongly keeps #\.")
def selected(runs, found, useful, wrong, by_gaussian):
    laplace, gaussian, *_ = runs.values()
    assert (laplace.kept, gaussian.kept) == (int(found) + int(wrong), int(useful) + int(by_gaussian))


@claim(r"Of the twins, Laplace keeps #, Gaussian # and the elastic net #\.")
def twins(runs, *counts):
    assert [run.kept for run in list(runs.values())[3:]] == list(map(int, counts))


@claim(r"(?:@: )?There are fewer rows \(#\) than weights to fit \(#\)")
def too_few_rows(runs, _panel, rows, weights):
    shapes = [(len(run.train.y), run.train.X.shape[1] + 1) for run in runs.values()]
    assert (int(rows), int(weights)) in shapes and int(rows) < int(weights)


@claim(r"○ # of # exactly zero")
def zeros(runs, count, total):
    shown = [(run.kept, run.run.weights.size) for run in runs.values()]
    assert (int(total) - int(count), int(total)) in shown


@claim(r"In the data's own units, the score ends as z = (.+)\.$")
def equation(runs, formula):
    run = first(runs)
    weights = dict(zip(run.fitted.prepared.features.names, run.run.weights, strict=True))
    weights[""] = run.run.intercept
    for term in formula.replace(" − ", " + −").split(" + "):
        weight, _space, name = term.partition(" ")
        assert reads_as(weight, weights[name])


@claim(r"Powers are taken about \(#(?:, #)?\)")
def origin(runs, *places):
    prepared = first(runs).fitted.prepared
    if len(runs) == 1:
        inputs = prepared.dataset.X[~prepared.dataset.is_test]
        assert np.allclose(prepared.train.X[:, 0], inputs[:, 0] - value_of(places[0]))


@claim(r"These are updates 1 to # of #\.")
def stretch(runs, last, total):
    assert value_of(last) == min(value_of(total), 60)
    assert value_of(total) == first(runs).run.updates_total


@claim(r"# two-class models read # rows in all\.")
def models(runs, count, rows):
    run = first(runs)
    assert int(count) == len(np.unique(run.train.y))
    if run.run.settings.batch_size and run.model != "perceptron":
        assert value_of(rows) == int(count) * len(run.train.y) * run.run.settings.epochs


@claim(r"(?:A slice(?: through the optimum)?: 2 of # parameters vary|Runs start on the slice but move all #)")
def parameters(runs, count, moved):
    run = first(runs).run
    assert int(count or moved) == run.weights.size + np.size(run.intercept)


@claim(r"The noise variance is #,")
def noise(runs, variance):
    if first(runs).train.X.shape[1] > 2:  # Views of two weights show fits that lack the other features.
        assert reads_as(variance, noise_variance(first(runs)))


@claim(r"(?:It first diverges at #|At # it first ends above its start)\.")
def too_large(runs, sharp, blunt):
    rate, run = value_of(sharp or blunt), first(runs)
    # Rates are a twelfth of a decade apart. Without a sharp limit, the outcome nearby is chaotic.
    for tried, is_above in [(rate, True), (rate / 10 ** (1 / 12), False)][: 2 if sharp else 1]:
        again = run.again(learning_rate=tried)
        start = again.objective(*map(np.array, run.run.settings.start))
        with np.errstate(all="ignore"):
            rises = not again.objective(again.run.weights, again.run.intercept) <= start
        assert (rises or again.run.status == "diverged") == is_above


@claim(r"For this objective 2/L = # is only a guarantee")
def guarantee(runs, limit):
    again = first(runs).again(learning_rate=0.99 * value_of(limit))
    assert again.fitted.settings.strength or np.all(np.diff(again.updates()[1]) <= 1e-12)


@claim(r"Stochastic descent from the same start, at a first rate of #\..+ Lowest at the end: (.+)\.$")
def schedules(runs, rate, names):
    noisy = {name: run for name, run in runs.items() if run.run.settings.batch_size == 1}
    assert all(reads_as(rate, run.run.settings.learning_rate) for run in noisy.values())
    gaps = {name: run.gap for name, run in noisy.items() if run.run.status != "diverged"}
    assert all(gaps[name] <= 1.01 * min(gaps.values()) + 1e-9 for name in named(noisy, names))


def batch_of(runs, size):
    return runs[f"Batch of {value_of(size):.0f}"]


def shares_left(run):
    """The share of J − J* that is left at each of the laboratory's looks, and the epochs of the looks."""
    epochs, gaps = run.updates()
    last = run.run.settings.epochs
    looks = np.union1d(np.arange(last + 1), np.minimum(2 ** np.arange(-8, 3, 0.25), last))
    return looks, gaps[np.searchsorted(epochs, looks + 1e-9) - 1] / gaps[0]


def epochs_to_99(run):
    looks, left = shares_left(run)
    return looks[np.argmax(left <= 0.01)] if left.min() <= 0.01 else np.inf


@claim(
    r"Batch size # did best here: 99% of the way down in .+? \(epochs: #\)\."
    r"(?:.+? needs # times the epochs\.)?"
)
def best_size(runs, size, epochs, factor):
    needed = epochs_to_99(batch_of(runs, size))
    assert reads_as(epochs, needed)
    assert not factor or reads_as(factor, epochs_to_99([*runs.values()][-1]) / needed)


@claim(r"But size # does not stay there")
def strays(runs, size):
    looks, left = shares_left(batch_of(runs, size))
    assert left[looks >= 0.9 * looks[-1]].max() > 0.01


@claim(r"No size got 99% of the way down in # epochs?\. Batch size # got furthest\.")
def furthest(runs, epochs, size):
    finite = [run for run in runs.values() if run.run.status != "diverged"]
    assert all(epochs_to_99(run) == np.inf and run.run.settings.epochs == int(epochs) for run in finite)
    assert batch_of(runs, size).gap <= min(run.gap for run in finite) + 1e-12


@claim(
    r"(?:(Yes\.|Not here\.|No, the opposite\.) )?"
    r"(Test|Training) (accuracy|R²): # at size #, and # at size #\."
)
def size_and_score(runs, answer, which, measure, *values):
    small, large = (batch_of(runs, size) for size in values[1::2])
    scores = [run.measure(measure, rows_of(run, which)) for run in (small, large)]
    assert all(map(reads_as, values[::2], scores, strict=True))
    if answer:
        assert differ(small.errors**2, large.errors**2) == (answer != "Not here.")
        assert answer == "Not here." or (scores[1] > scores[0]) == (answer == "Yes.")


@claim(r"As a share of the whole way down, J's rises .+? up to # at size #, and to # at size #\.")
def roughness(runs, *values):
    for rises, size in (values[:2], values[2:]):
        looks, left = shares_left(batch_of(runs, size))
        total = np.maximum(np.diff(left[looks % 1 == 0]), 0).sum()
        assert total < 1e-9 or reads_as(rises, total)


@claim(r"By arithmetic: a batch grows from # B to .+? fall from # to #\.")
def cost(runs, least, many, few):
    run = first(runs)
    models = len(run.run.parts) or 1
    assert value_of(least) == 8 * (run.train.X.shape[1] + 2)
    assert (value_of(many), value_of(few)) == (models * len(run.train.y), models)


@claim(r"[\w' ]+ on # training rows \(.+?\), for # epochs? from zero\.")
def laboratory_method(runs, rows, epochs):
    assert (value_of(rows), value_of(epochs)) == (len(first(runs).train.y), first(runs).run.settings.epochs)


@claim(r"Each size has its own automatic rate, from # to #\.")
def automatic_rates(runs, low, high):
    rates = [run.run.settings.learning_rate for run in runs.values()]
    assert reads_as(low, min(rates)) and reads_as(high, max(rates))


@claim(r"These sizes diverged: (.+?)\.")
def diverged_sizes(runs, sizes):
    names = [name for name, run in runs.items() if run.run.status == "diverged"]
    assert [f"Batch of {size}" for size in sizes.split(", ")] == names


@claim(r"(?:The prior is too weak for a zero|Only the mode is sparse): .+? its mean \(#, #\)")
def posterior_mean(runs, *written):
    """By brute force. Squared loss needs the noise variance of all features, which these runs do not have."""
    run = first(runs)
    if run.model != "logistic":
        return
    X, y = (run.train.X - run.train.X.mean(axis=0)) / run.scale, run.train.y == run.train.y.max()
    pull, mode = len(y) * run.run.settings.strength, run.run.weights * run.scale
    unit = min(1 / pull, len(y) ** -0.5)
    steps = np.linspace(-1, 1, 101) * np.arcsinh((40 + 10 / pull) / unit)
    grid = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    w, cells = mode + unit * np.sinh(grid), np.cosh(grid).prod(axis=1)
    z = w @ X.T
    low, high = -z.max(axis=1) - 10, 10 - z.min(axis=1)
    for _ in range(20):  # Bisect for the best intercept.
        middle = (low + high) / 2
        is_above = expit(z + middle[:, None]).sum(axis=1) > y.sum()
        low, high = np.where(is_above, low, middle), np.where(is_above, middle, high)
    energy = np.logaddexp(0, (1 - 2 * y) * (z + low[:, None])).sum(axis=1) + pull * np.abs(w).sum(axis=1)
    mass = cells * np.exp(energy.min() - energy)
    assert np.allclose(mass @ w / mass.sum(), list(map(value_of, written)), rtol=0.02, atol=0.02 * unit)


@claim(r"Linear regression on # generated rows, not on your points: y depends on 5 of # features\.")
def planted(runs, rows, features):
    assert first(runs).train.X.shape == (int(rows), int(features))


@claim(r"The twins are a second problem, of two features with correlation #\.")
def correlation(runs, value):
    assert reads_as(value, np.corrcoef([*runs.values()][-1].train.X.T)[0, 1])


@claim(r"5 folds need 5 training points of every class, and the smallest class has #\.")
def smallest_class(runs, count):
    assert int(count) == np.unique(first(runs).train.y, return_counts=True)[1].min()


@claim(r"area #$")
def area(runs, value):
    run = first(runs)
    assert reads_as(value, roc_auc_score(run.judged_rows.y, run.scores(run.judged_rows)))


@claim(r"Support rows, which fail to clear the margin: # of #\.")
def support(runs, count, rows):
    run = first(runs)
    margins = (2 * run.train.y - 1) * run.scores(run.train)
    assert (value_of(count), value_of(rows)) == (np.sum(margins < 1 + 1e-6), len(margins))
