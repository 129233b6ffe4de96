"""Conditions such as "mse < 2 * start.mse", and the numbers that feedback quotes, from the real fit."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from core.messages import InputError
from core.results.comparison import difference
from playground.lessons.course import Prediction, Step, Task
from playground.lessons.progress import LessonProgress
from playground.lessons.setup import LessonSetup
from playground.pages.learn.measures import MEASURES
from playground.state.cache import ResultCache
from playground.text.language import _, said, singular
from playground.text.wording import number, percent, plain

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


def verdict_on(progress: LessonProgress, cache: ResultCache) -> Verdict | None:
    """Judge the student's attempt. Return None while a prediction is still to be made."""
    step, attempt = progress.step, progress.attempt
    if isinstance(step.exercise, Task):
        return task_verdict(step, step.exercise, attempt.setup(cache, step))
    if attempt.answer is None:
        return None
    return prediction_verdict(step, step.exercise, LessonSetup(cache).but(step.preset), attempt.answer)


def task_verdict(step: Step, task: Task, setup: LessonSetup) -> Verdict:
    judge = Judge(step, setup)
    try:
        if all(map(judge.value, task.check)):
            return Verdict(True, judge.quote(task.done, task.check))
        words = next((hint.say for hint in task.hints if judge.value(hint.when)), task.not_yet)
        return Verdict(False, judge.quote(words, task.check))
    except InputError as error:
        return Verdict(False, plain(said(error.message)))


def prediction_verdict(step: Step, prediction: Prediction, preset: LessonSetup, answer: int) -> Verdict:
    """Judge a prediction on the experiment that was asked about, whatever the student has done since."""
    judge = Judge(step, preset.but(prediction.then))
    return Verdict(bool(judge.value(prediction.choices[answer][1])), judge.quote(prediction.because))
