"""Why a run has not arrived, in words, with advice that names only controls that the page has."""

from collections.abc import Container

from core.fitting.diagnosis import Diagnosis, Remedy
from core.messages import N_
from core.results.notes import NOT_YET_SETTLED
from core.results.run import Run
from playground.state.options import Options
from playground.text.language import _, said, sentences
from playground.text.wording import number

# The option in which a page lists the settings that it offers, each with whether it is folded away.
ADJUSTABLE = "adjustable"
_USUAL = ("learning_rate", "schedule", "epochs", "optimizer", "prior", "model", "standardize", "points")

CAUSES = {
    "rate too large": N_("rate too large"),
    "rate too small": N_("rate too small"),
    "batch noise": N_("batch noise"),
    "too few epochs": N_("out of epochs"),
    "no optimum": N_("no optimum"),
    "unknown": N_("unfinished"),
}


def adjustable(options: Options) -> dict[str, bool]:
    return dict(options.get(ADJUSTABLE, dict.fromkeys(_USUAL, False)))


def state_of(diagnosis: Diagnosis | None) -> str:
    """Return the outcome of a run in a word or two, for a cell of a table."""
    if diagnosis is None:
        return "…"
    if diagnosis.run.has_diverged:
        return _("diverged")
    return _(CAUSES[diagnosis.cause]) if diagnosis.cause else _("converged")


def is_fault(diagnosis: Diagnosis) -> bool:
    """Return whether the outcome deserves a warning.

    Running out of epochs on the way down is ordinary, and is no reason for a warning.
    """
    return diagnosis.optimum is None or diagnosis.cause not in (None, "too few epochs", "unknown")


def explanation(diagnosis: Diagnosis, options: Options) -> str:
    """Say why the run has not arrived, and what to change. Nothing if it has arrived."""
    controls = adjustable(options)
    if diagnosis.cause is None:
        return ""
    if diagnosis.cause == "no optimum" and diagnosis.obstacle:
        return said(diagnosis.obstacle.text(controls))
    remedy = diagnosis.remedy(controls)
    return sentences(_cause(diagnosis), _advice(remedy, controls) if remedy else "")


def warning(diagnosis: Diagnosis | None, options: Options) -> str:
    """Say all that is wrong with a run or with its rows."""
    if diagnosis is None:
        return ""
    fault = explanation(diagnosis, options) if is_fault(diagnosis) else ""
    return sentences(fault, _about_columns(diagnosis.run, adjustable(options)))


def warning_about_rows(exact: Run, options: Options) -> str:
    """Say what is wrong whatever the optimizer, for a view that explains its own runs."""
    note, controls = exact.obstacle, adjustable(options)
    return sentences(said(note.text(controls)) if note else "", _about_columns(exact, controls))


def _about_columns(run: Run, controls: Container[str]) -> str:
    return sentences(*(said(note.text(controls)) for note in run.column_notes))


def _cause(diagnosis: Diagnosis) -> str:
    rate, gap = number(diagnosis.run.settings.learning_rate or 1), number(diagnosis.distance, 2)
    if diagnosis.run.has_diverged:
        return _("The run diverged: a learning rate of {rate} overshoots.", rate=rate)
    if diagnosis.optimum is None:
        return said(NOT_YET_SETTLED.fact)
    sentence = {
        "rate too large": N_("A learning rate of {rate} is too large: the run ends {gap} above its optimum."),
        "rate too small": N_("A learning rate of {rate} is too small: the run ends {gap} above its optimum."),
        "batch noise": N_("The noise of its batches keeps the run {gap} above its optimum."),
        "too few epochs": N_("Its epochs run out {gap} above its optimum."),
    }.get(diagnosis.cause or "", N_("It ends {gap} above its optimum."))
    return _(sentence, rate=rate, gap=gap)


def _advice(remedy: Remedy, controls: dict[str, bool]) -> str:
    words = {
        "learning_rate": _("the automatic rate"),
        "schedule": _("the cosine schedule")
        if remedy.changes.get("schedule")
        else _("the automatic schedule"),
        "epochs": _("{epochs:,} epochs", epochs=remedy.changes.get("epochs", 0)),
        "optimizer": _("the exact optimizer"),
    }
    changes = _(" and ").join(words[name] for name in remedy.changes)
    if any(controls[name] for name in remedy.changes):
        changes = _("{changes} (under “More about training”)", changes=changes)
    if remedy.arrives:
        return _("With {changes}, it arrives.", changes=changes)
    return _("With {changes}, it ends {gap} above.", changes=changes, gap=number(remedy.distance, 2))
