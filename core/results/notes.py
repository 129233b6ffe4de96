"""What a student should know about a result, in plain words, and what to do about it."""

from collections.abc import Container, Iterator, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from core.margin import can_be_separated
from core.messages import Message
from core.preparation.problem import Problem
from core.preparation.scaling import centre
from core.settings import Settings
from core.solvers.exact.basis import whitening
from core.solvers.trace import Status
from core.support.progress import Progress


class Note(NamedTuple):
    fact: Message
    # By the setting that it asks to change; "points" is the rows themselves.
    advice: Mapping[str, Message] = {}

    def text(self, adjustable: Container[str] | None = None) -> Message:
        """Return the fact, with the advice that can be followed by changing what is `adjustable`, or with
        all.
        """
        advice = (text for name, text in self.advice.items() if adjustable is None or name in adjustable)
        return reduce(
            lambda one, other: Message("{first} {second}", first=one, second=other), advice, self.fact
        )


NOT_YET_SETTLED = Note(
    Message("These classes can be separated, but the perceptron has not yet had a pass without a mistake."),
    {"epochs": Message("Give it more epochs.")},
)


def about_divergence(rate: float | None, working_rate: float | None) -> Note:
    fact = Message("The run diverged: a learning rate of {rate:g} overshoots.", rate=rate)
    advice = Message("Try {suggested:g}, or the automatic rate.", suggested=working_rate)
    return Note(fact, {"learning_rate": advice})


def why_never_settles(unsettled: Sequence[Problem], progress: Progress) -> Note | None:
    """Say why the perceptron will never settle on one of these two-class problems, if that is so."""
    if all(can_be_separated(problem, progress) for problem in unsettled):
        return None
    return Note(
        Message("No boundary of this shape separates these classes, so the perceptron never settles."),
        {"model": Message("Logistic regression would settle on a compromise.")},
    )


def why_no_optimum(problem: Problem, settings: Settings, status: Status) -> Note | None:
    """Say why the exact solver, which ended with this status, found no optimum."""
    hold = {"prior": Message("Choose a Gaussian or Laplace prior to hold them.")}
    if status == "separable" and problem.classes is not None:
        fact = Message(
            "Some or all of the points can be separated perfectly, so the weights grow for ever and there is "
            "no best fit."
        )
        return Note(fact, hold)
    if status == "separable" and problem.y.any():
        fact = Message(
            "The counts of 0 can be separated from the rest, so the weights grow for ever and there is no "
            "best fit."
        )
        return Note(fact, hold)
    if status == "separable":
        fact = Message("Every count is 0, so the fit sinks for ever.")
        return Note(fact, {"points": Message("Add a point with a count above 0.")})
    if status == "unfinished" and not settings.standardize:
        fact = Message("The columns differ so much in size that the best fit is lost in rounding.")
        return Note(fact, {"standardize": Message("Standardise them.")})
    return None


def about_columns(problem: Problem, settings: Settings) -> Iterator[Note]:
    """Say why the data leave some weights undecided. With a prior, the prior decides them."""
    if settings.strength or not problem.model.has_optimum:
        return
    objective = problem.objective()
    rows, width = objective.design.shape
    mean, centred, spread = centre(objective.features, objective.fit_intercept)
    decide = {"prior": Message("A Gaussian prior would decide among them.")}
    if rows < width:
        fact = Message(
            "There are fewer rows ({rows}) than weights to fit ({weights}), so many fits are equally good. "
            "The exact one has the smallest weights.",
            rows=rows,
            weights=width,
        )
        yield Note(fact, decide)
        return
    if not spread.all():
        yield Note(Message("A column is constant, so it tells the model nothing."))
    if whitening(centred, mean + objective.origin, spread).shape[1] < (spread > 0).sum():
        fact = Message(
            "Some columns are collinear: one can be made from the others, so many fits are equally good. "
            "The exact one has the smallest weights."
        )
        yield Note(fact, decide)
