"""The batch-size laboratory: nine measurements against the batch size, and what they show."""

from dataclasses import replace
from functools import partial

from core.experiment import Experiment
from core.experiment.fitted import FittedExperiment, settings_for
from core.experiment.prepared import PreparedData
from core.studies.descent.batch_sweep import BatchSweep, sweep_batches, with_generated_rows
from playground.figures.without_fit import or_points
from playground.pages.descent.figures.batch_sweep import sweep_plots
from playground.pages.descent.views.findings import findings, method_note, verdict
from playground.pages.descent.views.setup import exact_of, note_on_sample, stepping
from playground.stage.scene import Column, Node, Row, Scene, ShownRun, Text, headline
from playground.state.cache import ResultCache
from playground.state.options import Options, one_of
from playground.state.patience import check
from playground.text.advice import warning_about_rows
from playground.text.language import _, sentences

MOST_WORK = 1_000_000  # multiplications in one pass over the rows
OWN_ROWS = 0
ROW_COUNTS = (OWN_ROWS, 1000, 10_000, 100_000)
GOALS = (0.1, 0.01, 0.001)
ROWS = one_of("sweep_rows", ROW_COUNTS)
GOAL = one_of("sweep_goal", GOALS, 0.01)


def swept(experiment: Experiment, options: Options) -> Experiment:
    """Return the experiment whose batch size is varied."""
    rows = ROWS.of(options)
    experiment = experiment if rows == OWN_ROWS else with_generated_rows(experiment, rows)
    return stepping(experiment, "newton").but(batch_size=1)


def _rows_of(cache: ResultCache, experiment: Experiment, options: Options) -> PreparedData:
    """Return as many rows as were asked for, or else no more of the data's own than are quick to sweep."""
    whole = cache.prepared(swept(experiment, options))
    return cache.sample(whole, MOST_WORK) if ROWS.of(options) == OWN_ROWS else whole


def sweep_of(cache: ResultCache, experiment: Experiment, options: Options) -> BatchSweep:
    def sweep() -> BatchSweep:
        prepared = _rows_of(cache, experiment, options)
        return sweep_batches(
            prepared, exact_of(cache, varied, prepared), settings_for(varied, prepared), check
        )

    varied = swept(experiment, options)
    return cache.remember(("batches", varied, ROWS.of(options)), sweep)


@or_points
def scene(cache: ResultCache, experiment: Experiment, options: Options) -> Scene:
    sweep, goal = sweep_of(cache, experiment, options), GOAL.of(options)
    prepared, experiment = _rows_of(cache, experiment, options), swept(experiment, options)
    exact = exact_of(cache, experiment, prepared)
    is_tested, is_regression = len(prepared.test.y) > 0, prepared.dataset.is_regression
    if is_regression:
        score = _("Test R²") if is_tested else _("Training R²")
    else:
        score = _("Test accuracy") if is_tested else _("Training accuracy")
    plots = sweep_plots(sweep, goal, score, is_regression)
    lead = sentences(verdict(sweep, goal), note_on_sample(prepared, cache.prepared(experiment)))
    body: list[Node] = [Row(plots[first : first + 3], narrowest=240) for first in range(0, len(plots), 3)]
    claims = [
        Column([Text(claim, "heading"), Text(finding)]) for claim, finding in findings(sweep, prepared, score)
    ]
    body += [Row(claims[:3], narrowest=240), Row(claims[3:], narrowest=240)]
    body.append(Text(method_note(sweep, experiment, exact), "caption"))
    runs = [
        ShownRun(
            _("Batch of {value}", value=size),
            partial(FittedExperiment, experiment, prepared, None, replace(sweep.settings, batch_size=size)),
        )
        for size in sweep.sizes.tolist()
    ]
    return Scene(Column(body), lead, headline=headline(lead, warning_about_rows(exact, options)), runs=runs)
