"""What a view says of random experiments is held against an independent computation.

Each kind of sentence has a check here. A sentence with a number in it and no check fails the test.
"""

import random
import re

import numpy as np
import pytest

from core.experiment import Experiment
from playground.lab import Lab
from playground.pages import descent, playground, priors
from playground.settings import SETTINGS, changes_for
from playground.views import compare
from playground.views.panels import OPENING
from tests.views.judge import NUMBER, Judged, differ, reads_as

VIEWS = {
    **playground.VIEWS,
    "compare": compare.scene,
    **descent.SCENES,
    **{name: view for name, (_label, view) in priors.VIEWS.items()},
}
SOURCES = ["moons", "overlapping", "imbalanced", "blobs", "line", "wave", "line_with_outliers", "growth"]
CLAIMS = {}


def claim(pattern):
    """In the pattern, # is a number and @ is the name of a run, or several."""
    expression = re.compile(pattern.replace("#", NUMBER).replace("@", r"((?:(?!\. ).)+?)"))
    return lambda check: CLAIMS.setdefault(expression, check)


def experiment_from(seed):
    chance = random.Random(seed)
    experiment = Experiment().but(source=chance.choice(SOURCES))
    choices = {
        "size": [30, 100, 300],
        "degree": [1, 1, 2, 4],
        "noise_columns": [0, 0, 10],
        "test_share": [0.0, 0.4, 0.8],
        "strength": [0.001, 0.02, 0.5],
        "epochs": [5, 20],
        "learning_rate": [None, None, 0.001, 0.1, 1.0, 10.0],
        "data_seed": range(20),
    }
    for name in ("model", "prior", "method"):
        allowed = SETTINGS[name].choices_for(experiment)
        experiment = experiment.but(**changes_for(experiment, name, chance.choice(allowed)))
    options = {
        "vary": chance.choice([name for name in OPENING if name != "multiclass"]),
        "racers": chance.sample(["batch", "stochastic", "minibatch", "momentum", "adam"], 3),
        "selection_seed": chance.randrange(20),
    }
    return experiment.but(**{name: chance.choice(values) for name, values in choices.items()}), options


def first(runs):
    return next(iter(runs.values()))


def named(runs, text):
    return [name for name in runs if re.search(rf"(?:^|, ){re.escape(name)}(?:$|, | \()", text)]


def rows_of(run, which):
    return run.test if which.lower() == "test" else run.train


@claim(r"It ends with # of the (test|training) points right\.")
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


@claim(r"It settles after # mistakes\.")
def settles(runs, count):
    run = first(runs)
    assert run.measure("accuracy", run.train) == 1
    assert reads_as(count, len(run.again(frames=100_000).run.history.update[1:-1]))


@claim(r"(?:@: )?The model never predicts @\.")
def never(runs, _panel, name):
    run = first(runs)
    pen = run.study.sample.dataset.class_names.index(name)
    assert pen not in [*run.predictions(run.train), *run.predictions(run.test)]


@claim(
    r"(?:@: )?(?:Its epochs run out|The noise of its batches keeps the run|A learning rate of # is too "
    r"(large|small): the run ends) # above its optimum\.(?: With @, it (?:arrives|ends # above)\.)?"
)
def diagnosis(runs, name, rate, fault, gap, advice, gap_then):
    run = runs[name] if name else next(one for own, one in runs.items() if len(runs) == 1 or "yours" in own)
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
    run = runs[name] if name else next(one for own, one in runs.items() if len(runs) == 1 or "yours" in own)
    assert reads_as(rate, run.run.settings.learning_rate)
    with np.errstate(all="ignore"):
        assert not run.objective(run.run.weights, run.run.intercept) < run.run.history.objective[0]
    follow(run, advice, gap_then)


@claim(r"These classes can be separated, .+? mistake\. With @, it arrives\.")
def unsettled(runs, advice):
    follow(first(runs), advice, None)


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


@claim(
    r"@ (overfits: it )?has the lowest training (loss|MSE), \w+ a test \w+ of # against #(?:; but on # test)?"
)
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


@claim(r"Nobody gets # of the way down and stays there\. Lowest at the end: @\.(?: |$)")
def nobody(runs, share, names):
    gaps = {name: run.gap for name, run in runs.items() if run.run.status != "diverged"}
    assert all(runs[name].arrival(1 - float(share[:-1]) / 100)[0] == np.inf for name in gaps)
    assert min(gaps, key=gaps.get) in named(runs, names)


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
    best = examples[0].again(learning_rate=float(rate.replace("−", "-").replace(",", "")))
    first_gap = best.updates()[1][0]
    assert best.gap <= min(run.gap for run in examples) * 1.1 + 1e-6 * first_gap


@claim(r"On # training points, λ = # is a Laplace prior of scale #, or a Gaussian of scale #\.")
def scales(runs, rows, _strength, laplace, gaussian):
    run = first(runs)
    (X, y), variance = run.train, 1.0
    if run.model in ("linear", "log_linear", "least_squares_classifier"):
        y, design = np.log(y) if run.model == "log_linear" else y, np.column_stack([X, np.ones(len(y))])
        if len(y) <= design.shape[1]:
            design = design[:, -1:]
        design = design / np.abs(design).max(axis=0)
        residuals = y - design @ np.linalg.lstsq(design, y)[0]
        variance = residuals @ residuals / (len(y) - design.shape[1])
    scale = variance / (len(y) * run.run.settings.strength)
    assert reads_as(rows, len(y)) and reads_as(laplace, scale) and reads_as(gaussian, scale**0.5)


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


# Timings, sweeps and posterior means have judges of their own, in tests/core.
JUDGED_ELSEWHERE = (
    r"Batch size [\d,]+ (did best|got furthest)|No size got|as quick|Single rows take|times the epochs|"
    r"does not stay there|first diverges at|first ends above|is only a guarantee|folds need|"
    r"Lowest at the end|Nobody gets"
)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("seed", range(40))
def test_every_claim_holds(seed, view):
    experiment, options = experiment_from(seed)
    scene = VIEWS[view](Lab(), experiment, options)
    runs = {name: Judged(study()) for name, study in scene.runs}
    has_optima = all(run.study.optimum for run in runs.values())
    checked = set()
    for sentence_start in [0, *(gap.end() for gap in re.finditer(r"\.\s", scene.summary))]:
        for expression, check in CLAIMS.items():
            search = expression.search if check is point else expression.match
            if found := search(scene.summary, sentence_start):
                checked |= set(range(*found.span()))
                if has_optima or check not in (race, nobody, rises, best_rate, diverged):
                    check(runs, *found.groups())
    for sentence in re.finditer(r"\S.*?\.(?=\s|$)", scene.summary):
        has_number = re.search(
            r"(?<![\w(²/])\d",
            re.sub("|".join(map(re.escape, sorted(runs, key=len, reverse=True))), "", sentence[0]),
        )
        is_checked = checked & set(range(*sentence.span())) or re.search(JUDGED_ELSEWHERE, sentence[0])
        # A view with no run says only why it has none.
        assert is_checked or not has_number or not runs, sentence[0]
