"""Building a run from what the solvers recorded."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from core.preparation.problem import Problem
from core.results.history import History
from core.results.run import Run
from core.settings import CHANGEABLE, Settings
from core.solvers.descent.checkpoint import Checkpoint
from core.solvers.trace import Trace, concatenate, merge
from core.support.progress import Check


def assemble(
    problem: Problem,
    models: list[Problem],
    traces: list[Trace],
    settings: Settings,
    penalty: tuple[Any, Any],
    frames: int,
    record: str = "spread",
    check: Check | None = None,
    starts: Sequence[Checkpoint | None] = (),
) -> Run:
    """Build the run of a problem, from the trace of each of its models."""
    settings, starts = replace(settings, multiclass=problem.strategy), starts or [None] * len(models)
    if not problem.has_parts:
        return Run(settings, History(problem, traces[0], *penalty, check), (), starts[0])
    parts = []
    for index, (model, trace) in enumerate(zip(models, traces, strict=True)):
        start = settings.start and (
            settings.start[0][index],
            np.resize(settings.start[1], len(models))[index],
        )
        own_settings = replace(settings, multiclass=None, start=start)
        parts.append(Run(own_settings, History(model, trace, *penalty, check), (), starts[index]))
    one_clock = not problem.model.is_mistake_driven and settings.optimizer != "newton"
    history = History(problem, merge(traces, frames, record, one_clock), *penalty, check)
    return Run(settings, history, tuple(parts), starts[0])


def joined(phases: Sequence[Run]) -> Run:
    """Build the run that has these phases. Its settings are those of the last, and say what came before."""
    trace, penalties = phases[0].history.trace, [phases[0].settings.penalty] * len(phases[0].history)
    for phase in phases[1:]:
        later = phase.history.trace.after(trace, phase.first_epoch).take(slice(1, None))
        trace, penalties = (
            concatenate([trace, later]),
            penalties + [phase.settings.penalty] * len(later.epoch),
        )
    before = tuple(
        (following.first_epoch, tuple((name, getattr(phase.settings, name)) for name in CHANGEABLE))
        for phase, following in pairwise(phases)
    )
    last, (l1, l2) = phases[-1], np.transpose(penalties)
    parts = tuple(map(joined, zip(*(phase.parts for phase in phases), strict=True)))
    history = History(last.problem, trace, l1, l2, last.check)
    return Run(replace(last.settings, before=before), history, parts, phases=tuple(phases))
