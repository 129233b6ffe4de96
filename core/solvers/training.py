"""Hands each of a problem's models to the solver that the settings name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.objective import Objective
from core.settings import DEFAULT_EPOCHS, Settings
from core.solvers.descent.checkpoint import Checkpoint
from core.solvers.descent.driver import descend, descend_until
from core.solvers.descent.rates import has_diverged, two_digits, with_rate
from core.solvers.exact.basis import Bases
from core.solvers.exact.optimum import newton_steps, solve
from core.solvers.trace import Trace, concatenate, frame_marks
from core.support.progress import Progress

RETRIES = 30


def train(
    objectives: Sequence[Objective],
    starts: list[Checkpoint],
    settings: Settings,
    frames: int,
    record: str,
    progress: Progress,
) -> tuple[Settings, list[Trace]]:
    """Run the solver on each objective. Return the settings that really ran, and the traces."""

    def jobs() -> Iterator[tuple[Objective, Checkpoint, Progress]]:
        for index, start in enumerate(starts):
            share = progress.share(index, len(starts))
            share.report(0.0)
            yield objectives[index], start, share

    if settings.optimizer == "exact":
        bases = Bases()
        return settings, [solve(objective, share, bases) for objective, _, share in jobs()]
    if settings.optimizer == "newton":
        iterations = (settings.epochs or DEFAULT_EPOCHS) - starts[0].epoch
        traces = [
            newton_steps(objective, start.parameters, iterations, share) for objective, start, share in jobs()
        ]
        return settings, [trace.take(frame_marks(len(trace.epoch) - 1, frames, record)) for trace in traces]

    automatic = settings.learning_rate is None
    settings = with_rate(settings, objectives, [start.origin for start in starts])
    rows = max(len(objective.y) for objective in objectives)
    for retries_left in reversed(range(RETRIES)):
        traces = [
            descend(objective, settings, start, frames, record, share, rows)
            for objective, start, share in jobs()
        ]
        # No formula can promise a safe rate for every loss, so the automatic one is held to its result.
        outcomes = (
            has_diverged(objective, settings, trace)
            for objective, trace in zip(objectives, traces, strict=True)
        )
        if not (automatic and retries_left and any(outcomes)):
            break
        assert settings.learning_rate
        settings = replace(settings, learning_rate=two_digits(settings.learning_rate / 4))
    return settings, traces


def ends_by(traces: list[Trace], epoch: int) -> bool:
    """Return whether a run is over by this epoch: one of its models has blown up, or all have settled."""
    statuses = [trace.status if trace.epoch[-1] <= epoch else None for trace in traces]
    return "diverged" in statuses or set(statuses) == {"converged"}


def interrupt(
    objective: Objective, settings: Settings, start: Checkpoint, whole: Trace, epoch: int, progress: Progress
) -> tuple[Trace, Checkpoint]:
    """Cut a model's `whole` trace short at an epoch. Return what is left of it, and where to go on from."""
    span = epoch - start.epoch
    if settings.optimizer == "newton":
        end = newton_steps(objective, start.parameters, span, progress).take([-1])
        checkpoint = Checkpoint(end.parameters[0], epoch, start.origin)
    else:
        end, checkpoint = descend_until(objective, settings, start, epoch)
    return concatenate([whole.take(whole.epoch < end.epoch[0]), end]), checkpoint
