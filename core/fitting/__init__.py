"""`fit`: data and settings in, a run out."""

from typing import Any

from core import priors
from core.preparation.problem import prepare
from core.results.run import Run, assemble
from core.settings import Settings, from_keywords, one_of, resolve, whole_number
from core.solvers.trace import RECORDINGS
from core.solvers.training import train
from core.support.progress import Check, Progress


def fit(
    X: Any, y: Any, *, frames: int = 200, record: str = "spread", check: Check | None = None, **settings: Any
) -> Run:
    """Fit a linear model and record how it got there. The keywords are the fields of `Settings`.

    The history has at most `frames` frames: dense early on ("spread"), evenly spaced ("even"), or the first
    single "updates".
    Long work calls `check` with the fraction done, and `check` may raise to abandon it.
    """
    return fit_with(X, y, from_keywords(settings), frames=frames, record=record, check=check)


def fit_with(
    X: Any, y: Any, settings: Settings, frames: int = 200, record: str = "spread", check: Check | None = None
) -> Run:
    frames, record = whole_number("frames", frames, least=2), one_of("record", record, RECORDINGS)
    settings = resolve(settings)
    problem = prepare(X, y, settings)
    models, start = problem.parts(), problem.start_of(settings.start)
    penalty = priors.penalty_coefficients(settings.prior, settings.strength, settings.l1_ratio)
    objectives = [model.objective(*penalty) for model in models]
    starts = list(start) if problem.has_parts else [start]
    settings, traces = train(objectives, starts, settings, frames, record, Progress(check))
    return assemble(problem, models, traces, settings, penalty, frames, record, check)
