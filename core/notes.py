"""What a student should know about a result, in plain words, and what to do about it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from core.margin import can_be_separated
from core.messages import Message
from core.scaling import centre
from core.solvers.basis import whitening

if TYPE_CHECKING:
    from core.run import Run


def about_outcome(run: "Run") -> Iterator[Message]:
    if run.status == "diverged":
        yield Message(
            "The run diverged: a learning rate of {rate:g} overshoots. "
            "Try {suggested:g}, or the automatic rate.",
            rate=run.settings.learning_rate,
            suggested=run.suggested_rate,
        )
    elif run.status == "separable" and run.classes is not None:
        yield Message(
            "Some or all of the points can be separated perfectly, so the weights grow for ever and there is "
            "no best fit. Choose a Gaussian or Laplace prior to hold them."
        )
    elif run.status == "separable" and run.problem.y.any():
        yield Message(
            "The counts of 0 can be separated from the rest, so the weights grow for ever and there is no "
            "best fit. Choose a Gaussian or Laplace prior to hold them."
        )
    elif run.status == "separable":
        yield Message("Every count is 0, so the fit sinks for ever. Add a point with a count above 0.")
    elif run.optimum and run.optimum.status == "unfinished" and not run.settings.standardize:
        yield Message(
            "The columns differ so much in size that the best fit is lost in rounding. Standardise them."
        )
    elif run.status == "unfinished" and run.settings.model == "perceptron":
        unsettled = [part for part in run.parts or (run,) if part.status == "unfinished"]
        if all(can_be_separated(part.problem) for part in unsettled):
            yield Message(
                "These classes can be separated, but the perceptron has not yet had a pass without a "
                "mistake. Give it more epochs."
            )
        else:
            yield Message(
                "No boundary of this shape separates these classes, so the perceptron never settles. "
                "Add features, or choose logistic regression."
            )


def about_columns(run: "Run") -> Iterator[Message]:
    """Why the data leave some weights undecided. With a prior, the prior decides them."""
    if run.settings.strength or run.settings.model == "perceptron":
        return
    objective = run.problem.objective()
    rows, width = objective.design.shape
    mean, centred, spread = centre(objective.features, objective.fit_intercept)
    if rows < width:
        yield Message(
            "There are fewer rows ({rows}) than weights to fit ({weights}), so many fits are equally good. "
            "The exact one has the smallest weights. Add points, or choose a prior.",
            rows=rows,
            weights=width,
        )
        return
    if not spread.all():
        yield Message("A column is constant, so it tells the model nothing. It can be left out.")
    if whitening(centred, mean + objective.origin, spread).shape[1] < (spread > 0).sum():
        yield Message(
            "Some columns are collinear: one can be made from the others, so many fits are equally good. "
            "The exact one has the smallest weights. Leave a column out, or choose a prior."
        )
