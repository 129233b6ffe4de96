"""How well the chosen model predicts: metrics beside a constant guess, confusions, and plots."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from core.experiment.fitted import FittedExperiment
from core.studies import report
from core.studies.thresholds import calibration, confusion, precision_recall
from playground.stage.marks import Dots, Line, Mark, level
from playground.stage.palette import ACCENT, GREY, PENS
from playground.stage.scene import Axis, Plot
from playground.text.language import _, said, sentences
from playground.text.wording import number, percent

if TYPE_CHECKING:
    from playground.sharing.exports.tables import Columns

_MOST_DRAWN = 2000  # points, or vertices of a curve
_UNIT = (-0.03, 1.03)


def metrics_table(fitted: FittedExperiment) -> Columns:
    prepared = fitted.prepared
    measured = {_("Training"): report.metrics(fitted, prepared.train)}
    if len(prepared.test.y):
        measured[_("Test")] = report.metrics(fitted, prepared.test)
    measured[_("A constant guess")] = report.constant_metrics(fitted, report.judged_rows(fitted))
    names = list(measured[_("Training")])
    columns = ((title, [number(values[name]) for name in names]) for title, values in measured.items())
    return [(_("Measure"), [_(name) for name in names]), *columns]


def confusion_table(fitted: FittedExperiment) -> Columns:
    labels = [said(name) for name in fitted.prepared.dataset.class_names]
    counts = report.confusion_matrix(fitted, report.judged_rows(fitted))
    called = ((_("Called {label}", label=label), own) for label, own in zip(labels, counts.T, strict=True))
    return [(_("True class (test)") if fitted.test else _("True class (training)"), labels), *called]


def finding(fitted: FittedExperiment) -> str:
    """Say how the model does on the test rows, or without any on the training rows."""
    rows, dataset = report.judged_rows(fitted), fitted.prepared.dataset
    own, guess = report.metrics(fitted, rows), report.constant_metrics(fitted, rows)
    where = _("These figures are of the {rows:,} test rows.", rows=len(rows.y))
    if not fitted.test:
        where = _("There are no test rows, so these figures are of the training rows, and flatter the model.")
    if dataset.is_regression:
        errors = [one["Root mean squared error"] for one in (own, guess)]
        ours, constant = (number(error, apart_from=errors) for error in errors)
        return sentences(
            _(
                "Its root mean squared error is {own}, against {guess} for always guessing the mean.",
                own=ours,
                guess=constant,
            ),
            where,
        )
    shares = [one["Accuracy"] for one in (own, guess)]
    ours, constant = (percent(share, shares) for share in shares)
    right = _(
        "It gets {own} right, against {guess} for always guessing the commonest class.",
        own=ours,
        guess=constant,
    )
    if fitted.run.strategy:
        return sentences(right, where)
    positive, counts = int(fitted.run.classes[1]), report.confusion_matrix(fitted, rows)
    found = _(
        "It finds {found:,} of {count:,} “{label}”. False alarms: {false:,}.",
        found=int(counts[positive, positive]),
        count=int(counts[positive].sum()),
        label=dataset.class_names[positive],
        false=int(counts[:, positive].sum() - counts[positive, positive]),
    )
    return sentences(found, right, where)


def plots(fitted: FittedExperiment) -> list[Plot]:
    if fitted.prepared.dataset.is_regression:
        return [_residuals(fitted)]
    rows, run = report.judged_rows(fitted), fitted.run
    probabilities = report.predictions(fitted, rows.X).probabilities
    if probabilities is None and run.strategy:
        return []
    scores = probabilities if probabilities is not None and run.strategy else run.scores(rows.X)[:, None]
    # Two classes have one curve, and more have one each, against all the rest.
    pens = run.classes.tolist()[-scores.shape[1] :]
    curves: list[Mark] = []
    calibrated: list[Mark] = []
    for place, pen in enumerate(pens, -len(pens)):
        if (is_positive := rows.y == pen).any():
            colour = PENS[pen % len(PENS)]["colour"]
            label = said(fitted.prepared.dataset.class_names[pen]) if run.strategy else ""
            curves += _precision_marks(fitted, scores[:, place], is_positive, colour, label)
            if probabilities is not None:
                promised, observed = calibration(probabilities[:, place], is_positive)
                calibrated += [
                    Line(promised, observed, colour, 1.5),
                    Dots(promised, observed, colour, size=3),
                ]
    found = [
        Plot(_("Precision against recall"), Axis(_("recall"), *_UNIT), Axis(_("precision"), *_UNIT), curves)
    ]
    return found * bool(curves) + ([_calibration_plot(calibrated)] if calibrated else [])


def _precision_marks(
    fitted: FittedExperiment, scores: np.ndarray, is_positive: np.ndarray, colour: str, label: str
) -> Iterator[Mark]:
    recall, precision = precision_recall(scores, is_positive)
    # Every corner at which a positive row is found is kept, as far as there is room.
    corners = np.flatnonzero(np.diff(recall, prepend=0) + np.diff(recall, append=2))
    some = corners[np.unique(np.linspace(0, len(corners) - 1, _MOST_DRAWN).astype(int))]
    yield Line(recall[some], precision[some], colour, label=label)
    if not fitted.run.strategy:
        now = confusion(scores, is_positive, np.array([fitted.cut]))
        yield Line(*level(is_positive.mean(), 0, 1), GREY, 1.5, "dot", label=_("a constant guess"))
        yield Dots(now.true_positive_rate, now.precision, ACCENT, label=_("this threshold"))


def _calibration_plot(marks: list[Mark]) -> Plot:
    top = (
        min(1.15 * max(max(mark.x.max(), mark.y.max()) for mark in marks if isinstance(mark, Dots)), 1.0)
        or 1.0
    )
    diagonal = Line(np.array([0, top]), np.array([0, top]), GREY, 1.5, "dash", label=_("perfect calibration"))
    axes = (
        Axis(title, -0.03 * top, 1.03 * top) for title in (_("predicted probability"), _("observed share"))
    )
    return Plot(_("Calibration, by tenths of the rows"), next(axes), next(axes), [diagonal, *marks])


def _residuals(fitted: FittedExperiment) -> Plot:
    X, y = report.judged_rows(fitted)
    some = np.sort(np.random.default_rng(0).permutation(len(y))[:_MOST_DRAWN])
    with np.errstate(over="ignore"):
        predicted = np.clip(fitted.predict(X[some]), -1e30, 1e30)
    residuals = y[some] - predicted
    margin, reach = 0.05 * float(np.ptp(predicted)) or 1.0, 1.08 * float(np.abs(residuals).max()) or 1.0
    across = Axis(_("predicted"), predicted.min() - margin, predicted.max() + margin)
    marks: list[Mark] = [
        Line(*level(0, across.low, across.high), GREY, 1.5),
        Dots(predicted, residuals, ACCENT, size=2.5, opacity=0.6),
    ]
    title = _("Residuals against predictions")
    if len(some) < len(y):
        title = _("{name} ({detail})", name=title, detail=_("{rows:,} of the rows", rows=len(some)))
    return Plot(title, across, Axis(_("actual − predicted"), -reach, reach), marks)
