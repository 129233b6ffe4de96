"""Conditions such as "mse < 2 * start.mse", and the numbers that feedback quotes, from the real fit."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from core.messages import InputError
from core.results.comparison import difference
from playground.lessons.attempt import Attempt
from playground.lessons.course import Goal, Goals, Prediction, Step, Task
from playground.lessons.setup import LessonSetup
from playground.lessons.tasks import AIMS
from playground.pages.learn.measures import MEASURES
from playground.state.cache import ResultCache
from playground.text.language import _, said, sentences, singular
from playground.text.wording import MOST_DIGITS, number, percent, plain

QUOTED = re.compile(r"\[\[(.+?)\]\]")
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


@dataclass(frozen=True)
class Judge:
    """A bare name is a measure of `setup`, `start.name` of the preset, and `variant.name` of a variant."""

    step: Step
    setup: LessonSetup

    def value(self, expression: str) -> Any:
        return self._value(ast.parse(expression, mode="eval").body)

    def quote(self, text: str, check: Sequence[str] = ()) -> str:
        """Translate the text, and replace each [[expression]] with its number.

        Rounding never makes a number read like another of them, or like a bound that `check` sets for it.
        """
        values = {expression: self.value(expression) for expression in QUOTED.findall(text)}

        def written(match: re.Match[str]) -> str:
            write = percent if match[1].endswith("accuracy") else number
            return write(values[match[1]], apart_from=[*values.values(), *self._bounds(match[1], check)])

        text = _(text)
        for expression in (expression for expression, value in values.items() if value == 1):
            text = singular(text, re.escape(f"[[{expression}]]"))
        return QUOTED.sub(written, text)

    def _bounds(self, expression: str, check: Sequence[str]) -> Iterator[float]:
        for condition in check:
            node = ast.parse(condition, mode="eval").body
            sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) else []
            if expression in map(ast.unparse, sides):
                yield from map(self._value, sides)

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(measure):
                return MEASURES[measure](self.setup)
            case ast.Attribute(ast.Name("start"), measure):
                return MEASURES[measure](LessonSetup(self.setup.cache).but(self.step.preset))
            case ast.Attribute(ast.Name(variant), measure):
                return MEASURES[measure](self.setup.but(self.step.variants[variant]))
            case ast.Call(ast.Name("abs"), [inner]):
                return abs(self._value(inner))
            case ast.Call(ast.Name("real_gap"), [errors, others]):
                found = difference(self._value(errors), self._value(others))
                return found.mean if found.is_real else 0.0
            case ast.UnaryOp(ast.USub(), inner):
                return -self._value(inner)
            case ast.BinOp(left, sign, right):
                return _OPERATORS[type(sign)](self._value(left), self._value(right))
            case ast.Compare(first, signs, rest):
                pairs = zip(signs, pairwise(map(self._value, [first, *rest])), strict=True)
                return all(_OPERATORS[type(sign)](*pair) for sign, pair in pairs)
        raise ValueError(f"A lesson cannot say {ast.unparse(node)}")


class Verdict(NamedTuple):
    passed: bool
    feedback: str  # Markdown


def passes(step: Step, attempt: Attempt, cache: ResultCache) -> bool:
    """Return whether the attempt does what the step asks, on the real fit."""
    try:
        match step.exercise:
            case Task(check=conditions):
                return all(map(Judge(step, attempt.setup(cache, step)).value, conditions))
            case Prediction(choices=choices) if attempt.answer is not None:
                return bool(_as_asked(step, cache).value(choices[attempt.answer][1]))
            case Goals(goals=goals):
                return all(_is_met(goal, _measured(goal, attempt.setup(cache, step))) for goal in goals)
    except InputError:
        pass  # Points that cannot be fitted solve nothing.
    return False


def verdict_on(step: Step, attempt: Attempt, cache: ResultCache) -> Verdict | None:
    """Judge the student's attempt, and say why. Return None while a prediction is still to be made."""
    passed, judge = passes(step, attempt, cache), Judge(step, attempt.setup(cache, step))
    try:
        match step.exercise:
            case Task() as task if passed:
                return Verdict(passed, judge.quote(task.done, task.check))
            case Task() as task:
                words = next((hint.say for hint in task.hints if judge.value(hint.when)), task.not_yet)
                return Verdict(passed, judge.quote(words, task.check))
            case Prediction(because=because) if attempt.answer is not None:
                return Verdict(passed, _as_asked(step, cache).quote(because))
            case Goals(goals=goals):
                return Verdict(passed, "".join(f"  \n{_about(goal, judge.setup)}" for goal in goals))
    except InputError as error:
        return Verdict(False, plain(said(error.message)))
    return None


def _as_asked(step: Step, cache: ResultCache) -> Judge:
    """Judge a prediction on the experiment that was asked about, whatever the student has done since."""
    return Judge(step, Attempt(answer=0).setup(cache, step))


def _measured(goal: Goal, setup: LessonSetup) -> float:
    return math.nan if setup.fitted.run.has_diverged else float(MEASURES[goal.measure](setup))


def _is_met(goal: Goal, value: float) -> bool:
    is_on_bound = math.isclose(value, goal.bound, rel_tol=10.0**-MOST_DIGITS)
    return is_on_bound or (value > goal.bound if goal.side == "least" else value < goal.bound)


def _about(goal: Goal, setup: LessonSetup) -> str:
    aim, value = AIMS[goal.measure], _measured(goal, setup)
    bound = f"{number(100 * goal.bound, 6)}%" if aim.is_share else number(goal.bound, 6)
    wanted = _("at least {bound}", bound=bound) if goal.side == "least" else _("at most {bound}", bound=bound)
    now = _("Now {value}.", value=(percent if aim.is_share else number)(value, apart_from=[goal.bound]))
    if math.isnan(value):
        now = _("The run diverges.") if setup.fitted.run.has_diverged else _("There are no test points.")
    line = _("{measure}: {wanted}.", measure=_(aim.label), wanted=wanted)
    return f"{'✓' if _is_met(goal, value) else '✗'} {sentences(line, now)}"
