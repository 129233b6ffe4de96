"""All that a view says of random experiments is held against an independent computation.

A sentence, tile or table with a number in it and no check fails the test.
"""

import random
import re

import pytest

from core.experiment import Experiment
from core.messages import InputError
from playground.pages.compare.views import compare
from playground.pages.compare.views.panels import OPENING
from playground.pages.descent import page as descent
from playground.pages.descent.views.surface import surface
from playground.pages.playground.views import choice as playground
from playground.pages.priors import page as priors
from playground.settings import SETTINGS, changes_for
from playground.stage.scene import Column, Plot, Readout, Scene, Table, Text
from playground.state.cache import ResultCache
from tests.playground.pages import sentence_checks
from tests.playground.pages.judge import Judged
from tests.playground.pages.reading_checks import check_step, check_table, check_tile


def surface_words(cache, experiment, options):
    try:
        drawn = surface(cache, experiment, options)
    except InputError:
        return Scene(Column([]), "")
    return Scene(Column([Text(drawn.note)]), drawn.warning, runs=drawn.runs)


VIEWS = {
    **playground.VIEWS,
    "compare": compare.scene,
    **descent.SCENES,
    "surface": surface_words,
    **{name: view for name, (_label, view) in priors.VIEWS.items()},
}
SOURCES = ["moons", "overlapping", "imbalanced", "blobs", "line", "wave", "line_with_outliers", "growth"]
NEED_OPTIMA = {
    "race",
    "nobody",
    "rises",
    "best_rate",
    "diverged",
    "schedules",
    "guarantee",
    "best_size",
    "strays",
    "furthest",
    "roughness",
}
# No second computation gives the same timings or random batches; tests/core holds those to closed forms.
# The last three state a method or a formula, and no result.
NOT_REPEATABLE = (
    r"as quick|Single rows take|with single rows|Most of the gain|random batches drawn|"
    r"° of the full gradient|it takes [\d,]+ rows|Theory gives|“Near the optimum” is|whose C is 1 /"
)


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


def at_rest(text, scene):
    """What is shown where a dial stands, or once a run has played to its end."""
    is_dial = scene.clock and scene.clock.position is not None
    return text if isinstance(text, str) else text[scene.clock.position if is_dial else -1]


def check_sentences(runs, text):
    has_optima = all(run.fitted.optimum for run in runs.values())
    checked = set()
    for start in [0, *(gap.end() for gap in re.finditer(r"\.\s", text))]:
        for expression, check in sentence_checks.CLAIMS.items():
            search = expression.search if check is sentence_checks.point else expression.match
            if found := search(text, start):
                checked |= set(range(*found.span()))
                if has_optima or check.__name__ not in NEED_OPTIMA:
                    check(runs, *found.groups())
    names = "|".join(map(re.escape, sorted(runs, key=len, reverse=True)))
    for sentence in re.finditer(r"\S.*?\.(?=\s|$)", text):
        if re.search(r"(?<![\w(²/])\d", re.sub(names, "", sentence[0])):
            assert checked & set(range(*sentence.span())) or re.search(NOT_REPEATABLE, sentence[0]), sentence[
                0
            ]


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("seed", range(40))
def test_every_claim_holds(seed, view):
    scene = VIEWS[view](ResultCache(), *experiment_from(seed))
    runs = {name: Judged(fitted()) for name, fitted in scene.runs}
    if not runs:  # It says only why it has no run.
        return
    nodes = [node.aside if isinstance(node, Plot) else node for node in scene.nodes()]
    texts = [at_rest(node.text, scene) for node in nodes if isinstance(node, Text)]
    tiles = {node.name: at_rest(node.value.text, scene) for node in nodes if isinstance(node, Readout)}
    run = sentence_checks.first(runs)
    # A stretch of updates ends before its run does.
    is_at_end = view != "updates" or run.run.updates_total <= 60
    for text in dict.fromkeys([scene.summary, *texts]):
        if is_at_end or not text.startswith("○"):
            check_sentences(runs, text)
    if run.run.status != "diverged" and view == "step":
        check_step(run, tiles)
    elif run.run.status != "diverged" and is_at_end:
        for name, text in tiles.items():
            check_tile(runs, name, text)
    for table in (node for node in nodes if isinstance(node, Table)):
        rows = [[at_rest(cell, scene) for cell in row] for row in table.rows]
        check_table(runs, table.title, table.header, rows)
