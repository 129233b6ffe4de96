"""What a student should know about a result, in plain words, and what to do about it."""

from collections.abc import Container, Iterator, Mapping
from functools import reduce
from typing import TYPE_CHECKING, NamedTuple

from core.margin import can_be_separated
from core.messages import Message
from core.scaling import centre
from core.solvers.basis import whitening

if TYPE_CHECKING:
    from core.run import Run


class Note(NamedTuple):
    fact: Message
    # By the setting that it asks to change; "points" is the rows themselves.
    advice: Mapping[str, Message] = {}

    def text(self, adjustable: Container[str] | None = None) -> Message:
        """The fact, with the advice that can be followed by changing what is `adjustable`, or with all."""
        advice = (text for name, text in self.advice.items() if adjustable is None or name in adjustable)
        return reduce(
            lambda one, other: Message("{first} {second}", first=one, second=other), advice, self.fact
        )


def about_outcome(run: "Run") -> Iterator[Note]:
    if run.status == "diverged":
        fact = Message(
            "The run diverged: a learning rate of {rate:g} overshoots.", rate=run.settings.learning_rate
        )
        advice = Message("Try {suggested:g}, or the automatic rate.", suggested=run.suggested_rate)
        yield Note(fact, {"learning_rate": advice})
    elif note := why_no_optimum(run):
        yield note
    elif run.status == "unfinished" and run.settings.model == "perceptron":
        yield Note(NOT_YET_SETTLED, {"epochs": Message("Give it more epochs.")})


NOT_YET_SETTLED = Message(
    "These classes can be separated, but the perceptron has not yet had a pass without a mistake."
)


def why_no_optimum(run: "Run") -> Note | None:
    """Why no run of this model on these rows can arrive anywhere, if that is so."""
    if run.settings.model == "perceptron":
        unsettled = [part for part in run.parts or (run,) if part.status == "unfinished"]
        if all(can_be_separated(part.problem) for part in unsettled):
            return None
        return Note(
            Message("No boundary of this shape separates these classes, so the perceptron never settles."),
            {"model": Message("Logistic regression would settle on a compromise.")},
        )
    assert run.optimum
    hold = {"prior": Message("Choose a Gaussian or Laplace prior to hold them.")}
    if run.optimum.status == "separable" and run.classes is not None:
        fact = Message(
            "Some or all of the points can be separated perfectly, so the weights grow for ever and there is "
            "no best fit."
        )
        return Note(fact, hold)
    if run.optimum.status == "separable" and run.problem.y.any():
        fact = Message(
            "The counts of 0 can be separated from the rest, so the weights grow for ever and there is no "
            "best fit."
        )
        return Note(fact, hold)
    if run.optimum.status == "separable":
        fact = Message("Every count is 0, so the fit sinks for ever.")
        return Note(fact, {"points": Message("Add a point with a count above 0.")})
    if run.optimum.status == "unfinished" and not run.settings.standardize:
        fact = Message("The columns differ so much in size that the best fit is lost in rounding.")
        return Note(fact, {"standardize": Message("Standardise them.")})
    return None


def about_columns(run: "Run") -> Iterator[Note]:
    """Why the data leave some weights undecided. With a prior, the prior decides them."""
    if run.settings.strength or run.settings.model == "perceptron":
        return
    objective = run.problem.objective()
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
