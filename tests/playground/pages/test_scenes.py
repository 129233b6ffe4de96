"""Any settings give a scene that can be sent, and its sentences follow from the result."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.stats import ttest_rel

from core.datasets.drawing import GRID, Drawing, Point
from core.datasets.sources import SOURCES
from core.experiment import Experiment
from core.messages import InputError
from playground.pages.compare.examples import EXAMPLES as COMPARE_EXAMPLES
from playground.pages.compare.views import compare
from playground.pages.compare.views.panels import OPENING, panels_of
from playground.pages.descent.figures.landscape import parameter_titles
from playground.pages.descent.views.setup import descent_setup
from playground.pages.playground.examples import EXAMPLES as PLAYGROUND_EXAMPLES
from playground.pages.playground.figures import formulas
from playground.pages.playground.views import training
from playground.pages.playground.views.choice import VIEWS
from playground.settings import SETTINGS, changes_for, value_of
from playground.stage.payload import pack
from playground.stage.scene import Table, Text
from playground.state.cache import MOST_RESULTS, ResultCache
from playground.text.wording import number


def warnings_in(scene):
    return " ".join(n.text for n in scene.nodes() if isinstance(n, Text) and n.style == "warning")


@st.composite
def experiments(draw):
    """As a user would reach them: a data set, a few controls, a few points."""
    experiment = Experiment(size=30, epochs=5, degree=2).but(source=draw(st.sampled_from(list(SOURCES))))
    free = [name for name in SETTINGS if name not in ("size", "epochs", "task", "source")]
    for name in ["model", "method", *draw(st.lists(st.sampled_from(free), max_size=7))]:
        choices = SETTINGS[name].choices_for(experiment) or ([] if name == "multiclass" else [False, True])
        if choices:
            experiment = experiment.but(**changes_for(experiment, name, draw(st.sampled_from(choices))))
    cells = st.sampled_from([0, 1, 20_000, 32_768, GRID - 1])
    added = draw(st.lists(st.builds(Point, cells, cells, st.integers(0, 3), st.integers(0, 1)), max_size=6))
    return experiment.but(drawing=Drawing(tuple(added), (), draw(st.booleans())))


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=250, deadline=None, suppress_health_check=list(HealthCheck))
@given(experiments(), st.sampled_from(list(OPENING)), st.booleans(), st.sampled_from([[], [-1, 1], [0, 2]]))
def test_every_view_of_any_experiment_can_be_sent(experiment, vary, switch, part):
    cache, options = ResultCache(), {"vary": vary, "own_best": switch, "other_lines": switch, "part": part}
    for view in (*VIEWS.values(), compare.scene):
        scene = view(cache, experiment, options)
        assert b"nan" not in pack(scene).split(b'"revision"')[0].replace(b"malignant", b"")
        assert scene.summary
        assert scene.board.drawing == experiment.drawing
    for name in ("model", "method", "prior"):
        assert value_of(experiment, name) in SETTINGS[name].choices_for(experiment)
    try:
        fitted = cache.fitted(experiment)
    except InputError:
        return
    assert all([*formulas.objective(fitted), *formulas.update_rule(fitted), formulas.update_note(fitted)])


def test_the_opening_comparison_makes_its_point_with_no_warning():
    cache = ResultCache()
    scene = compare.scene(cache, Experiment(), {})
    flat, laplace, gaussian, _ = (
        cache.fitted(panel.experiment) for panel in panels_of(cache, Experiment(), {})
    )
    assert warnings_in(scene) == ""
    assert flat.train.loss[-1] < laplace.train.loss[-1]
    assert flat.test.loss[-1] > 2 * laplace.test.loss[-1]
    assert gaussian.nonzero[-1] == 27
    assert gaussian.largest_weight < flat.largest_weight / 3
    assert np.array_equal(laplace.run.weights == 0, laplace.optimum.weights == 0)
    assert ttest_rel(flat.test_losses, laplace.test_losses).pvalue > 0.05
    assert "on 80 test points that could be chance" in scene.summary
    assert f"keeps only {np.count_nonzero(laplace.optimum.weights)} of 27" in scene.summary


@pytest.mark.parametrize(
    "example", [*PLAYGROUND_EXAMPLES, *COMPARE_EXAMPLES], ids=lambda example: example.label
)
def test_every_example_has_a_fit(example):
    view = compare.scene if "vary" in example.options else VIEWS[example.options["view"]]
    assert view(ResultCache(), Experiment().but(**example.settings), example.options).clock


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"source": "blank"}, "point"),
        ({"source": "blank", "drawing": Drawing((Point(1, 1, 0, 0), Point(9, 9, 0, 0)))}, "class"),
        ({"source": "blobs", "noise": 0.0, "prior": "flat"}, "prior"),
        ({"source": "line", "optimizer": "gd", "learning_rate": 10.0}, "rate"),
        ({"source": "wave", "model": "poisson"}, "row"),
        ({"model": "perceptron", "degree": 1}, "never"),
    ],
)
def test_bad_input_gets_a_sentence(changes, words):
    assert words in warnings_in(training.scene(ResultCache(), Experiment().but(**changes), {}))


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "adam", "newton"])
def test_the_numbers_of_an_update_add_up_as_they_are_shown(optimizer):
    scene = training.updates_scene(
        ResultCache(), Experiment(optimizer=optimizer, degree=3, prior="elastic_net"), {}
    )
    (table,) = (node for node in scene.nodes() if isinstance(node, Table))
    for _name, *cells in table.rows:
        columns = [
            np.array([float(text.replace("−", "-").replace(",", "")) for text in cell[1:]]) for cell in cells
        ]
        before, (step, direction, l1_step, after) = columns[0], columns[-4:]
        assert before - step * direction + l1_step == pytest.approx(after, abs=3e-3 * np.abs(columns).max())


def test_compared_runs_share_axes_and_align_on_epochs():
    scene = compare.scene(ResultCache(), Experiment(epochs=20), {"vary": "batch_size"})
    plots = [column.children for column in scene.body.children[0].children]
    assert len({(bars.y.low, bars.y.high) for _plane, bars in plots}) == 1
    assert {plane.marks[0].at[-1] for plane, _bars in plots} == {len(scene.clock.labels) - 1}


def test_the_lab_is_bounded_and_remembers_what_was_used_last():
    cache, computed = ResultCache(), []
    for key in [0, *range(1, 3 * MOST_RESULTS)]:
        cache.remember(key, lambda key=key: computed.append(key))
        cache.remember(0, lambda: computed.append(0))
    cache.remember(1, lambda: computed.append(1))
    assert (computed.count(0), computed.count(1)) == (1, 2)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.0, "0"),
        (-0.0, "0"),
        (-0.12345, "−0.123"),
        (999.9, "1,000"),
        (12345.6, "12,346"),
        (2e-5, "2e−5"),
        (3.21e9, "3.21e9"),
        (np.nan, "–"),
    ],
)
def test_numbers_have_few_digits(value, text):
    assert number(value) == text


@pytest.mark.parametrize("fit_intercept", [False, True])
def test_the_landscape_names_every_parameter_of_several_scores(fit_intercept):
    descent = descent_setup(
        ResultCache(), Experiment().but(source="iris", degree=1, fit_intercept=fit_intercept), {}
    )
    titles = parameter_titles(descent.prepared, descent.landscape)
    assert len(titles) == descent.landscape.anchor.size
    assert sum(title.startswith("intercept") for title in titles) == 3 * fit_intercept
