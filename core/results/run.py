"""The result of `fit`: a history of weights, and everything that follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import softmax

from core import multiclass
from core.messages import InputError, Message
from core.objective import Objective, score
from core.preparation.problem import Objectives, Problem
from core.preparation.scaling import Scaling
from core.results import notes
from core.results.display import Card, Displayed, described, with_intercept
from core.results.evaluation import Evaluation, evaluate
from core.results.history import History
from core.results.inference import Inference, infer, why_not_for
from core.results.notes import Note
from core.results.summary import remarks_on, summary_of
from core.results.updates import Updates, explain_newton, one_after_another, replay_descent
from core.settings import Settings, applicable
from core.solvers.descent.checkpoint import Checkpoint
from core.solvers.descent.driver import replay_updates
from core.solvers.descent.rates import has_diverged
from core.solvers.exact.optimum import newton_steps, solve
from core.solvers.trace import WORST_FIRST, Status, Trace, merge
from core.solvers.training import train
from core.support.progress import Check, Progress

if TYPE_CHECKING:
    import pandas as pd

CLOSE = 1e-3  # A run has converged when its objective is within this share of the optimum's.


@dataclass(frozen=True, eq=False, repr=False)
class Run(Displayed):
    settings: Settings  # as they really ran
    history: History
    parts: tuple[Run, ...] = ()  # the binary models of one-vs-rest and one-vs-one
    checkpoint: Checkpoint | None = None  # where the solver started
    phases: tuple[Run, ...] = ()  # of a run that changed course; each counts its epochs and updates from 0

    @property
    def check(self) -> Check | None:
        return self.history.check

    @property
    def problem(self) -> Problem:
        return self.history.problem

    @property
    def classes(self) -> Any:
        """The sorted labels, as an array; None for regression."""
        return self.problem.classes

    @property
    def strategy(self) -> str | None:
        return self.problem.strategy

    @property
    def pairs(self) -> tuple[tuple[int, int], ...]:
        return self.problem.pairs

    @property
    def scaling(self) -> Scaling:
        return self.problem.scaling

    @property
    def weights(self) -> np.ndarray:
        return self.history.weights[-1]

    @property
    def intercept(self) -> Any:
        return self.history.intercept[-1] if self.strategy else float(self.history.intercept[-1])

    @property
    def updates_total(self) -> int:
        return int(self.history.update[-1])

    @property
    def rows_processed(self) -> int:
        return int(self.history.rows[-1])

    def scores(self, X: Any) -> np.ndarray:
        """Return the score z of each row: shape (n,), or (n, m) for m scores."""
        return score(self.history.parameters[-1], self.problem.design_of(X)).T

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's class, or for regression its fitted mean."""
        z, model = self.scores(X), self.problem.model
        if self.classes is None:
            return model.mean(z)
        return self.classes[multiclass.winner(self.strategy, len(self.classes), z.T - model.cut)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each row's probabilities, with a column for each class in the order of `classes`."""
        model = self.problem.model
        if not model.has_probabilities:
            raise InputError("model={model} gives no probabilities.", model=repr(self.settings.model))
        if self.strategy == "ovo":
            raise InputError("One-vs-one gives votes, not probabilities. Choose softmax or one-vs-rest.")
        z = self.scores(X)
        if self.strategy is None:
            return model.mean(np.column_stack([-z, z]))
        # One-vs-rest shares out its models' probabilities as logarithms, since all of them may underflow.
        return softmax(z if self.strategy == "softmax" else -model.loss.value(1.0, z), axis=1)

    def evaluate(
        self, X: Any, y: Any, frames: Any = slice(None), threshold: float | None = None
    ) -> Evaluation:
        """Measure how well the chosen frames do on these rows."""
        parameters = self.history.parameters
        chosen = parameters[frames].reshape(-1, *parameters.shape[1:])
        return evaluate(self.problem, chosen, X, y, threshold, Progress(self.check))

    @property
    def last_phase(self) -> Run:
        """The part of the run since its last change of course, or all of it."""
        return self.phases[-1] if self.phases else self

    @property
    def first_epoch(self) -> int:
        """The epoch at which a phase takes over."""
        return self._start.epoch

    @cached_property
    def objective(self) -> Objective | None:
        """What was minimised. Binary models each have their own."""
        return None if self.parts else self._objective

    @cached_property
    def objectives(self) -> Sequence[Objective]:
        """The one objective, or that of each binary model. J is their mean."""
        return Objectives([model.problem for model in self.parts or (self,)], self.settings.penalty)

    @property
    def _objective(self) -> Objective:
        return self.objectives[0]

    @property
    def optimum(self) -> Run | None:
        """The exact fit of the same objective, which `status` needs too. The perceptron has none."""
        if not self.problem.model.has_optimum:
            return None
        return self if self.settings.optimizer == "exact" else self._exact

    @cached_property
    def _exact(self) -> Run:
        if self.phases:
            return self.last_phase._exact
        if self.parts:
            exact = tuple(part._exact for part in self.parts)
            trace = merge([part.history.trace for part in exact], 2, "spread", one_clock=True)
        else:
            exact, trace = (), solve(self._objective, Progress(self.check))
        settings = applicable(replace(self.settings, optimizer="exact"))
        return Run(settings, replace(self.history, trace=trace), exact)

    @cached_property
    def status(self) -> Status:
        if self.parts:
            return min((part.status for part in self.parts), key=WORST_FIRST.index)
        if self.history.trace.status is not None:
            return self.history.trace.status
        if self.has_diverged:
            return "diverged"
        if self._exact.status != "converged":
            return self._exact.status
        return "converged" if self.has_reached(self._exact) else "unfinished"

    def has_reached(self, optimum: Run) -> bool:
        """Return whether the run ends close to the objective of this exact fit of the same problem."""
        if self.parts:
            return all(map(Run.has_reached, self.parts, optimum.parts, strict=True))
        points = np.stack([*optimum.history.parameters, self.history.parameters[-1]])
        at_zero, best, reached = self._objective.value(points) - self._objective.floor
        # Where the optimum fits perfectly, no run could come within a share of nothing.
        return bool(reached - best <= CLOSE * max(best, 1e-6 * at_zero))

    @cached_property
    def has_diverged(self) -> bool:
        """Whether the run diverged. Unlike `status`, this does not have to solve for the optimum."""
        if self.parts:
            return any(part.has_diverged for part in self.parts)
        return bool(has_diverged(self._objective, self.settings, self.last_phase.history.trace))

    def stretch(self, first: int, count: int) -> Run:
        """Replay one model's run, with a frame before update `first` and after each of the next `count`.

        The stretch ends early where the run changes course.
        """
        if self.phases:
            return self._stretch_of_phase(first, count)
        if self.settings.optimizer == "newton":
            trace = self._newton_steps.take(slice(first - 1, first + count))
        else:
            trace = replay_updates(
                self._objective, self.settings, self._start, first, count, self.history.trace
            )
        status: Status = "diverged" if self.has_diverged else self.history.trace.status or "unfinished"
        return replace(self, history=replace(self.history, trace=replace(trace, status=status)))

    def _stretch_of_phase(self, first: int, count: int) -> Run:
        ends = np.cumsum([phase.updates_total for phase in self.phases])
        phase = self.phases[index := min(int(np.searchsorted(ends, first)), len(ends) - 1)]
        earlier = self.history.trace.take(slice(sum(len(one.history) - 1 for one in self.phases[:index]) + 1))
        part = phase.stretch(first - int(earlier.update[-1]), count)
        trace = part.history.trace.after(earlier, phase.first_epoch)
        # Its updates are replayed with the phase's own counts.
        return replace(part, history=replace(part.history, trace=trace), phases=(part,))

    @property
    def _newton_steps(self) -> Trace:
        return newton_steps(self._objective, self._start.parameters, self.updates_total, Progress(self.check))

    @cached_property
    def suggested_rate(self) -> float | None:
        """After divergence, a rate that has been tried with these settings and works."""
        if self.status != "diverged":
            return None
        starts = [model.last_phase._start for model in self.parts or (self,)]
        automatic = replace(self.settings, learning_rate=None)
        return train(self.objectives, starts, automatic, 2, "spread", Progress(self.check))[0].learning_rate

    @property
    def _start(self) -> Checkpoint:
        return self.checkpoint or Checkpoint(self.problem.start_of(self.settings.start))

    @cached_property
    def obstacle(self) -> Note | None:
        """Why no run of this model on these rows can arrive anywhere, if that is so."""
        if self.optimum:
            return notes.why_no_optimum(self.problem, self.settings, self.optimum.status)
        unsettled = [part.problem for part in self.parts or (self,) if part.status == "unfinished"]
        return notes.why_never_settles(unsettled, Progress(self.check))

    @cached_property
    def column_notes(self) -> tuple[Note, ...]:
        """Why the columns leave some weights undecided."""
        return tuple(notes.about_columns(self.problem, self.settings))

    @cached_property
    def notes(self) -> tuple[Message, ...]:
        """What went wrong and what to do about it, in sentences."""
        outcome = None
        if self.status == "diverged":
            outcome = notes.about_divergence(self.settings.learning_rate, self.suggested_rate)
        elif self.obstacle:
            outcome = self.obstacle
        elif self.status == "unfinished" and not self.optimum:
            outcome = notes.NOT_YET_SETTLED
        return tuple(note.text() for note in (outcome, *self.column_notes) if note)

    @cached_property
    def updates(self) -> Updates | None:
        """The update behind each frame. None for `exact`, and for binary models see each of `parts`."""
        if self.parts or self.settings.optimizer == "exact":
            return None
        if self.phases:
            return one_after_another([phase.updates for phase in self.phases if phase.updates])
        if self.settings.optimizer == "newton":
            return explain_newton(self._objective, self._newton_steps, self.history.update)
        return replay_descent(self._objective, self.settings, self._start, self.history.trace)

    @cached_property
    def inference(self) -> tuple[Inference, ...] | Message:
        """The standard errors of the model, or of each binary model; or the reason why they are withheld."""
        if reason := why_not_for(self.problem, self.settings):
            return reason
        found = [infer(one.problem, one.history.parameters[-1], one.status) for one in self.parts or (self,)]
        inferences = tuple(one for one in found if isinstance(one, Inference))
        return next((one for one in found if isinstance(one, Message)), inferences)

    def summary(self) -> pd.DataFrame:
        """Return a table with a row for each feature and one for the intercept.

        Its column `weight` is always there. Where they are valid, it has `standard_error`, the 95% interval
        from `low` to `high`, and `p_value`, and its `attrs` have `deviance` and `aic`. Elsewhere
        `attrs["withheld"]` says why not. With standard errors, softmax is measured against its first class.
        """
        return summary_of(self.problem, with_intercept(self.weights, self.intercept), self.inference)

    def to_frame(self) -> pd.DataFrame:
        return self.summary()

    def _card(self) -> Card:
        settings, table = self.settings, self.summary()
        strength = f" at {settings.strength:g}" if settings.strength else ""
        title = f"{described(self.problem, settings)}{strength}, by {settings.optimizer}: {self.status}"
        return Card(title, table, [*self.notes, *remarks_on(self.problem, self.inference)])
