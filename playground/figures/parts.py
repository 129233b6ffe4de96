"""The two-class models inside one-vs-rest and one-vs-one."""

from collections.abc import Sequence

import numpy as np

from core.experiment.prepared import PreparedData
from core.models import MODELS
from core.results.run import Run
from playground.figures.margin import margin_lines
from playground.figures.prediction import field, inverse_link_table, scores_field
from playground.stage.marks import Mark
from playground.state.options import pair_option
from playground.text.language import _, said

REST = -1
Sides = list[int]  # the negative class, or REST, and the positive one

PART = pair_option("part")


def sides_of(classes: Sequence[int] | np.ndarray, strategy: str | None) -> list[Sides]:
    """Return the two sides of each binary model, in the order of the run's scores."""
    pens = [int(pen) for pen in classes]
    if strategy == "ovr":
        return [[REST, pen] for pen in pens]
    return [[one, other] for one in pens for other in pens if one < other and strategy == "ovo"]


def _names(prepared: PreparedData, sides: Sides) -> list[str]:
    return [_("the rest") if pen == REST else said(prepared.dataset.class_names[pen]) for pen in sides]


def part_name(prepared: PreparedData, sides: Sides) -> str:
    negative, positive = _names(prepared, sides)
    return _("{positive} against {negative}", positive=positive, negative=negative)


def balance(prepared: PreparedData, sides: Sides) -> str:
    y = prepared.train.y
    positives = int(np.sum(y == sides[1]))
    negatives = len(y) - positives if sides[0] == REST else int(np.sum(y == sides[0]))
    return _(
        "{part}: {positives} rows to {negatives}",
        part=part_name(prepared, sides),
        positives=positives,
        negatives=negatives,
    )


def part_marks(prepared: PreparedData, run: Run, sides: Sides, at: np.ndarray) -> list[Mark]:
    """Draw one model's own field and line, with the boundaries that all of them make together, faintly."""
    score = sides_of(run.classes, run.strategy).index(sides)
    whole = field(prepared, run, at=at, filled=False, width=1, opacity=0.35)
    own = scores_field(
        prepared,
        run.history.weights[:, score],
        run.history.intercept[:, score] - MODELS[run.settings.model].cut,
        rule="sign",
        pens=sides,
        names=_names(prepared, sides),
        inverse=inverse_link_table(run.settings.model, None),
        width=2.5,
        at=at,
    )
    margin = run.problem.model.margin
    return [own, whole, *(margin_lines(own, margin) if margin else [])]
