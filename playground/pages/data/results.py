"""Under the stage: judging the model with the chosen prior, understanding it, and taking it away."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.experiment.fitted import FittedExperiment
from core.priors import PRIORS
from playground.pages.data import new_rows
from playground.pages.data.grid import ROW_HEIGHT, show_columns
from playground.pages.data.report import Report
from playground.pages.data.views import judging, understanding
from playground.pages.data.views.table import BALANCED
from playground.session import current_session
from playground.sharing.download import download_button
from playground.sharing.exports import tables
from playground.state.threshold import THRESHOLD, thresholds_for
from playground.text.language import _, sentences
from playground.text.wording import number, plain
from playground.ui.charts import plot_chart
from playground.ui.live import progress, with_controls
from playground.ui.widgets import option_widget, widget

ROWS_IN_VIEW = 20


def show(fitted: FittedExperiment) -> None:
    experiment = fitted.experiment
    assert experiment.upload
    if fitted.run.has_diverged:
        return
    _judge(fitted)
    resampling = _understand(fitted)
    _take_away(fitted)
    new_rows.show(fitted, experiment.upload.encoded(experiment.test_share, experiment.data_seed))
    with resampling:  # It may take long, so all else is on the page first.
        _resample(fitted)


def _judge(fitted: FittedExperiment) -> None:
    session, has_classes = current_session(), not fitted.prepared.dataset.is_regression
    st.header(_("3. Judge"), anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        if "prior" not in session.experiment.unused() and not session.hides("prior"):
            priors = list(dict.fromkeys(["flat", "laplace", "gaussian", fitted.experiment.prior]))
            widget(
                "segments",
                "table_prior",
                _("Go on with"),
                fitted.experiment.prior,
                priors,
                _go_on_with,
                lambda name: _(PRIORS[name].label),
            )
        if fitted.takes_threshold:
            positive = fitted.prepared.dataset.class_names[int(fitted.run.classes[1])]
            option_widget(
                "slider",
                THRESHOLD,
                _("Threshold"),
                thresholds_for(fitted, session.workspace.options),
                lambda percent: number(percent / 100, 6),
                help=plain(
                    _("A row is called “{label}” when the model's output is above this.", label=positive)
                ),
            )
        if has_classes:
            about = _(
                "On this page, every class counts alike in the fit, however few its rows. The probabilities "
                "then overstate a rare class."
            )
            option_widget("switch", BALANCED, _("Balance the classes"), help=about)
    st.markdown(plain(judging.finding(fitted)))
    plots, (left, right) = judging.plots(fitted), st.columns(2, gap="medium")
    with left:
        show_columns(judging.metrics_table(fitted), alt=_("How well it predicts"))
    places = [right]
    if has_classes:
        with right if fitted.run.strategy is None else st.container():  # Many classes need the whole width.
            show_columns(judging.confusion_table(fitted), alt=_("Confusion matrix"))
        places = list(st.columns(2, gap="medium"))
    for index, plot in enumerate(plots):
        with places[index]:
            plot_chart(plot, f"judged {index}")


def _go_on_with(prior: str) -> None:
    current_session().change(prior=prior)
    st.rerun()  # The sidebar shows it too.


def _understand(fitted: FittedExperiment) -> DeltaGenerator:
    """Show the coefficients and any intervals, and return the place for resampling."""
    columns = tables.weights(fitted)
    st.header(_("4. Understand"), anchor=False)
    count = len(columns[0][1])
    if fitted.run.strategy == "softmax":  # the first class has no odds ratios, so it goes last
        columns = [(name, np.roll(values, -(count // len(fitted.run.classes)))) for name, values in columns]
    # Half a row in view shows that there are more.
    height = "content" if count <= ROWS_IN_VIEW else round(ROW_HEIGHT * (ROWS_IN_VIEW + 0.7))
    show_columns(columns, 4, height=height, alt=_("Coefficients"))
    more = _("Scroll the table for all {count:,} rows.", count=count) if count > ROWS_IN_VIEW else ""
    st.caption(plain(sentences(more, understanding.how_to_read(fitted, with_controls({})))))
    st.markdown(plain(understanding.about_intervals(fitted)))
    with (place := st.container()):
        if plot := understanding.intervals_plot(fitted):
            plot_chart(plot, "intervals")
    return place


def _resample(fitted: FittedExperiment) -> None:
    cache = current_session().cache
    if not understanding.can_resample(fitted):
        return
    # A press counts for one run only, so Stop, or any other change, abandons the work.
    if understanding.is_resampled_at_once(cache, fitted) or st.button(
        _("Did it pick the right features? Resample to see")
    ):
        with progress(st.empty()):
            plot = understanding.resampling_plot(cache, fitted)
        plot_chart(plot, "resampled")
        st.caption(understanding.about_resampling())


def _take_away(fitted: FittedExperiment) -> None:
    session = current_session()
    assert session.draft
    report = Report(session.cache, fitted, session.workspace.options, session.draft.reading)
    st.header(_("5. Take away"), anchor=False)
    with st.container(horizontal=True):
        download_button(_("Report (HTML)"), "report.html", report.page, type="primary")
        for label, name, make in (
            (_("Your table with predictions (CSV)"), "predictions.csv", tables.predictions),
            (_("Coefficients (CSV)"), "weights.csv", tables.weights),
        ):
            download_button(label, name, partial(_as_csv, make, fitted))
    st.caption(
        _(
            "The report opens offline and prints. The predictions have a line for every row of your table, "
            "with its number and identifiers."
        )
    )


def _as_csv(make: Callable[[FittedExperiment], tables.Columns], fitted: FittedExperiment) -> bytes:
    return tables.as_csv(make(fitted))
