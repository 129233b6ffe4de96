"""Choices about what a page shows. They travel in links and files, beside the experiment."""

import zlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

Options = Mapping[str, Any]  # plain JSON values
# What taking apart a stored form raises when that is not as we wrote it.
DAMAGE = (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError, zlib.error)


@dataclass(frozen=True)
class Option[T]:
    name: str
    default: T
    accepts: Callable[[Any], bool]

    def of(self, options: Options) -> T:
        value = options.get(self.name, self.default)
        return value if self.accepts(value) else self.default


def one_of[T](name: str, choices: Collection[T], default: T | None = None) -> Option[T]:
    """Return an option with fixed choices. The default is the first choice, unless one is named."""
    allowed = list(choices)
    return Option(
        name,
        allowed[0] if default is None else default,
        lambda value: any(value == choice and type(value) is type(choice) for choice in allowed),
    )


def within[Number: (int, float)](name: str, default: Number, low: float, high: float) -> Option[Number]:
    return Option(name, default, lambda value: type(value) is type(default) and low <= value <= high)


def record_option(name: str) -> Option[Options]:
    """Return an option that holds values by name. Whoever reads one of them checks it."""
    return Option(name, {}, lambda value: isinstance(value, dict))


def pair_option(
    name: str, accepts: Callable[[Any], bool] = lambda part: type(part) is int
) -> Option[list[Any]]:
    """Return an option that holds two values, whole numbers by default, or none until they are chosen."""
    return Option(
        name, [], lambda value: isinstance(value, list) and len(value) == 2 and all(map(accepts, value))
    )


@dataclass(frozen=True)
class BoardOption:
    """An option that holds for one board only. It is stored as [board, value], and is None on any other."""

    name: str
    accepts: Callable[[Any], bool] = lambda _value: True

    def of(self, options: Options, board: str) -> Any:
        match options.get(self.name):
            case [own, value] if own == board and self.accepts(value):
                return value
        return None

    def holding(self, value: Any, board: str) -> dict[str, Any]:
        return {self.name: None if value is None else [board, value]}


def _is_window(value: Any) -> bool:
    match value:
        case [left, right, bottom, top] if all(type(end) in (int, float) for end in value):
            return all(
                max(abs(low), abs(high)) < 1e15 and high - low > 1e-10 * max(abs(low), abs(high), 1e-6)
                for low, high in ((left, right), (bottom, top))
            )
    return False


ZOOM = BoardOption("zoom", _is_window)  # the part of the plane that the visitor has moved to
