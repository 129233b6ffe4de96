"""Under the stage: coefficients, metrics and predictions of the model with the chosen prior."""

import numpy as np
import streamlit as st

from core.data.encoding import Encoded
from core.experiment.fitted import FittedExperiment
from core.priors import PRIORS
from core.studies import report
from playground.pages.data import new_rows
from playground.pages.data.grid import ROW_HEIGHT, show_columns
from playground.sharing.download import download_button
from playground.sharing.exports import tables
from playground.text.advice import explanation
from playground.text.language import _, listed, said, sentences
from playground.text.wording import number, plain
from playground.ui.live import with_controls

ROWS_IN_VIEW = 20


def show(fitted: FittedExperiment) -> None:
    experiment = fitted.experiment
    assert experiment.upload
    if fitted.run.has_diverged:
        return
    data = experiment.upload.encoded(experiment.test_share, experiment.data_seed)
    st.divider()
    left, right = st.columns([5, 4], gap="medium")
    with left:
        _coefficients(fitted, data)
    with right:
        _metrics(fitted)
    new_rows.show(fitted, data)


def _coefficients(fitted: FittedExperiment, data: Encoded) -> None:
    columns = tables.weights(fitted)
    with st.container(horizontal=True, vertical_alignment="center"):
        title = _("Coefficients, with the prior: {prior}", prior=_(PRIORS[fitted.settings.prior].label))
        st.subheader(plain(title), anchor=False)
        download_button(_("CSV"), "weights.csv", lambda: tables.as_csv(columns), type="tertiary")
    count = len(columns[0][1])
    if fitted.run.strategy == "softmax":  # the first class has no odds ratios, so it goes last
        columns = [(name, np.roll(values, -(count // len(fitted.run.classes)))) for name, values in columns]
    # Half a row in view shows that there are more.
    height = "content" if count <= ROWS_IN_VIEW else round(ROW_HEIGHT * (ROWS_IN_VIEW + 0.7))
    show_columns(columns, 5, height=height, alt=_("Coefficients"))
    if count > ROWS_IN_VIEW:
        st.caption(_("Scroll the table for all {count:,} rows.", count=count))
    st.caption(plain(sentences(_how_to_read(fitted), _references(data), _caution(fitted))))


def _how_to_read(fitted: FittedExperiment) -> str:
    run, names = fitted.run, fitted.prepared.dataset.class_names
    phrases = [_("A weight is the change in the score for one more unit of its feature, in your own units.")]
    if fitted.prepared.features.degree > 1:
        phrases = [_("The weights are of powers of your columns, so none can be read on its own.")]
    elif names and fitted.model.ratio_name and run.strategy is None:
        phrases.append(
            _("That unit multiplies the odds of “{label}” by the odds ratio.", label=names[run.classes[1]])
        )
    elif names and fitted.model.ratio_name:
        phrases.append(
            {
                "ovr": _("An odds ratio is of that class against the rest."),
                "ovo": _("An odds ratio is of the second class against the first."),
            }.get(run.strategy or "")
            or _("An odds ratio is of that class against “{label}”.", label=names[run.classes[0]])
        )
    elif names and run.strategy is None:
        phrases.append(_("A higher score means “{label}”.", label=names[run.classes[1]]))
    if run.settings.standardize:
        phrases.append(_("Standardised weights can be compared with one another."))
    return sentences(*phrases)


def _references(data: Encoded) -> str:
    references = [f"{coding.column} = {coding.usual}" for coding in data.codings if coding.levels]
    return _("Reference categories: {labels}.", labels=listed(references)) if references else ""


def _caution(fitted: FittedExperiment) -> str:
    if fitted.run.status == "separable":
        return _("The classes are separable, so these weights would grow for ever.")
    if fitted.diagnosis and fitted.diagnosis.cause and fitted.optimum:
        return sentences(
            _("These are not the final values."), explanation(fitted.diagnosis, with_controls({}))
        )
    if fitted.settings.strength is not None:
        return _("The prior pulls them towards zero; the flat one gives the usual estimates.")
    return ""


def _metrics(fitted: FittedExperiment) -> None:
    prepared = fitted.prepared
    splits = {_("Training"): prepared.train} | ({_("Test"): prepared.test} if len(prepared.test.y) else {})
    measured = {title: report.metrics(fitted, rows) for title, rows in splits.items()}
    names = list(measured[_("Training")])
    st.subheader(_("How well it predicts"), anchor=False)
    show_columns(
        [
            (_("Measure"), [_(name) for name in names]),
            *((title, [number(values[name]) for name in names]) for title, values in measured.items()),
        ],
        alt=_("How well it predicts"),
    )
    if prepared.dataset.is_regression:
        return
    labels = [said(name) for name in prepared.dataset.class_names]
    if fitted.run.strategy is None:
        st.caption(plain(_("Precision and recall are of “{label}”.", label=labels[fitted.run.classes[1]])))
    counts = report.confusion_matrix(fitted, list(splits.values())[-1])
    called = [
        (_("Called {label}", label=label), column) for label, column in zip(labels, counts.T, strict=True)
    ]
    title = _("True class (test)") if len(splits) == 2 else _("True class (training)")
    show_columns([(title, labels), *called], alt=_("Confusion matrix"))
