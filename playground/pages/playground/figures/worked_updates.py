"""The perceptron's updates, written out so that each can be checked by hand."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.experiment.fitted import FittedExperiment
from playground.figures.timeline import leading
from playground.stage.scene import Node, Table, Text
from playground.text.language import _, said
from playground.text.wording import MOST_DIGITS, number

MOST_IN_LINE = 2  # With more features than this, the numbers go in a table.


@dataclass(frozen=True, eq=False)
class Mistake:
    """One update. The intercept is the last weight, of a feature that is always 1."""

    before: np.ndarray
    x: np.ndarray
    sign: int
    rate: float
    after: np.ndarray

    @property
    def score(self) -> float:
        return float(self.before @ self.x)

    @cached_property
    def digits(self) -> int:
        """The fewest with which the written numbers give the score to half a percent, and so its sign."""
        for digits in range(3, MOST_DIGITS):
            w, x = (
                np.array([float(f"{v:.{digits}g}") for v in row.tolist()]) for row in (self.before, self.x)
            )
            if abs(w @ x - self.score) <= 0.005 * abs(self.score):
                return digits
        return MOST_DIGITS


def worked_updates(fitted: FittedExperiment, at: np.ndarray, in_full: bool) -> list[Node]:
    """Write out the update that led to each frame.

    A table of many features is made only if asked for `in_full`.
    """
    run, names = fitted.run, [said(name) for name in fitted.prepared.features.names]
    mistakes = [_mistake(fitted, frame) for frame in range(len(at))]
    is_short, has_intercept = len(names) <= MOST_IN_LINE, run.settings.fit_intercept
    idle = [_("The perceptron takes the rows in turn, and moves only when it gets one wrong.")]
    idle += [
        _("A whole pass with no mistake, so it stops.")
        if run.status == "converged"
        else _("The epochs have run out.")
    ] * len(at)
    texts = []
    for mistake, otherwise in zip(mistakes, idle, strict=False):
        lines = [otherwise] if mistake is None else [_verdict(mistake, run.settings.standardize)]
        if mistake and is_short:
            lines += _arithmetic(mistake, has_intercept)
        elif mistake:
            elsewhere = _("“One update at a time” writes out all {count} terms.", count=len(names))
            lines.append(f"w ← w + {_step(mistake)} × x" if in_full else elsewhere)
        # Each frame has as many lines, so that nothing below them jumps.
        texts.append("\n".join([*lines, " ", " ", " "][: 4 if is_short else 2]))
    text = Text(texts, "formula", leading(at))
    if is_short or not in_full:
        return [text]
    return [text, _table(mistakes, [*names, "b"] if has_intercept else names, at)]


def _mistake(fitted: FittedExperiment, frame: int) -> Mistake | None:
    run, updates = fitted.run, fitted.run.updates
    assert updates
    if not len(rows := updates.rows(frame)):
        return None
    sign = 1 if run.problem.y[rows[0]] else -1
    return Mistake(
        updates.before[frame], run.problem.design[rows[0]], sign, updates.rate[frame], updates.after[frame]
    )


def _signed(value: float, digits: int = 3) -> str:
    return f"({number(value, digits)})" if value < 0 else number(value, digits)


def _step(mistake: Mistake) -> str:
    return f"{number(mistake.rate, mistake.digits)} × {_signed(mistake.sign)}"


def _verdict(mistake: Mistake, is_standardised: bool) -> str:
    margin = f"y·z = {_signed(mistake.sign)} × {_signed(mistake.score)} ≤ 0"
    if is_standardised:
        return _("A mistake, on the standardised row: {margin}", margin=margin)
    return _("A mistake: {margin}", margin=margin)


def _arithmetic(mistake: Mistake, has_intercept: bool) -> list[str]:
    digits, count = mistake.digits, len(mistake.x) - has_intercept

    def vector(values: np.ndarray) -> str:
        return f"({', '.join(number(value, digits) for value in values[:count].tolist())})"

    pairs = zip(mistake.before[:count].tolist(), mistake.x.tolist(), strict=False)
    terms = [f"{_signed(w, digits)} × {_signed(x, digits)}" for w, x in pairs]
    lines = [
        f"w ← {vector(mistake.before)} + {_step(mistake)} × {vector(mistake.x)} = {vector(mistake.after)}"
    ]
    if has_intercept:
        before, after = mistake.before[-1], mistake.after[-1]
        terms.append(_signed(before, digits))
        lines.append(f"b ← {number(before, digits)} + {_step(mistake)} = {number(after, digits)}")
    return [f"z = {' + '.join(terms)} = {number(mistake.score)}", *lines]


def _table(mistakes: list[Mistake | None], names: list[str], at: np.ndarray) -> Table:
    def cells(mistake: Mistake | None) -> list[list[str]]:
        if mistake is None:
            return [["–"] * len(names)] * 4
        rows, digits = (mistake.before, mistake.x, mistake.before * mistake.x, mistake.after), mistake.digits
        return [[number(value, digits) for value in row.tolist()] for row in rows]

    by_frame = np.array([cells(mistake) for mistake in mistakes]).transpose(1, 2, 0).tolist()
    titles = _("w before"), "x", _("w × x, which add up to z"), _("w after")
    return Table(
        ["", *names], [[title, *row] for title, row in zip(titles, by_frame, strict=True)], at=leading(at)
    )
