"""Numbers and users' text, as they are written on a page."""

import math
import re
from collections.abc import Callable, Iterable

MOST_DIGITS = 9  # Numbers that agree this far differ only by rounding in the computation.


def number(value: float, digits: int = 3, apart_from: Iterable[float] = (), beside: float = 0.0) -> str:
    """Write a number with a few significant digits and a true minus sign.

    Whole digits are never replaced by zeros.

    More digits are written where rounding would change a claim: where the number would read as 1, or as one
    of the numbers that it is `apart_from`, without being that. A number that is only rounding error `beside`
    one of that size is written as about zero, which is not the same as exactly zero.
    """
    if not math.isfinite(value):
        return "–"
    if 0 < abs(value) < 10.0**-MOST_DIGITS * abs(beside):
        return "≈0"
    return _apart(value, (1.0, *apart_from), _written, digits).replace("-", "−")


def rounded(value: float, digits: int) -> float:
    """Return the value that `number` writes, for a grid that sorts and formats numbers itself."""
    return float(_apart(value, [1.0], _written, digits).replace(",", "")) if math.isfinite(value) else value


def percent(share: float, apart_from: Iterable[float] = ()) -> str:
    """Write a whole percentage, with decimals where it would read as all, as none, or as another share."""
    if not math.isfinite(share):
        return "–"
    return _apart(share, (0.0, 1.0, *apart_from), lambda one, decimals: f"{100 * one:.{decimals}f}%", 0)


def _apart(value: float, others: Iterable[float], write: Callable[[float, int], str], digits: int) -> str:
    unequal = [
        other
        for other in others
        if not math.isclose(value, other, rel_tol=10.0**-MOST_DIGITS, abs_tol=1e-300)
    ]
    # Only a near neighbour can be written alike, and most numbers have none.
    near = [other for other in unequal if abs(value - other) <= 0.1 * abs(other) + 0.01]
    while digits < MOST_DIGITS and any(write(value, digits) == write(other, digits) for other in near):
        digits += 1
    return write(value, digits)


def _written(value: float, digits: int) -> str:
    if value == 0 or 1e-4 <= abs(value) < 1e6:
        text = f"{value:,.0f}" if abs(value) >= 10**digits else f"{value + 0.0:,.{digits}g}"
    else:
        text = f"{value:.{digits - 1}e}"
    if "e" in text:
        mantissa, exponent = text.split("e")
        mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
        text = f"{float(text):,.0f}" if 0 < int(exponent) < 6 else f"{mantissa}e{int(exponent)}"
    return text


def latex_number(value: float, digits: int = 3) -> str:
    mantissa, _e, exponent = number(value, digits).replace("−", "-").replace(",", "{,}").partition("e")
    return mantissa + (rf"\times 10^{{{exponent}}}" if exponent else "")


def plain(text: str) -> str:
    """Escape text for a place that reads Markdown, such as a caption or a widget's label."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))
    # Streamlit looks for addresses, emoji and arrows after parsing. An invisible joiner keeps it from them.
    return re.sub(r"[:@]|www|[-<>~](?=\\[-=>])", "\\g<0>\u2060", escaped, flags=re.IGNORECASE)
