"""Numbers and users' text, as they are written on a page."""

import math
import re

from playground.language import _


def number(value: float, digits: int = 3) -> str:
    """A few significant digits, with a true minus sign."""
    if not math.isfinite(value):
        return "–"
    if value == 0 or 1e-4 <= abs(value) < 1e6:
        text = f"{value:,.0f}" if abs(value) >= 10**digits else f"{value + 0.0:.{digits}g}"
    else:
        text = f"{value:.{digits - 1}e}"
    if "e" in text:
        mantissa, exponent = text.split("e")
        text = f"{float(text):,.0f}" if 0 < int(exponent) < 6 else f"{float(mantissa):g}e{int(exponent)}"
    return text.replace("-", "−")


def latex_number(value: float, digits: int = 3) -> str:
    mantissa, _e, exponent = number(value, digits).replace("−", "-").replace(",", "{,}").partition("e")
    return mantissa + (rf"\times 10^{{{exponent}}}" if exponent else "")


def percent(share: float) -> str:
    return f"{100 * share:.0f}%" if math.isfinite(share) else "–"


def status_word(status: str) -> str:
    return {
        "converged": _("converged"),
        "unfinished": _("unfinished"),
        "separable": _("separable"),
        "diverged": _("diverged"),
    }[status]


def plain(text: str) -> str:
    """Text for a place that reads Markdown, such as a caption or a widget's label, so that it stays text."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))
    # Streamlit looks for addresses, emoji and arrows after parsing. An invisible joiner keeps it from them.
    return re.sub(r"[:@]|www|[-<>~](?=\\[-=>])", "\\g<0>\u2060", escaped, flags=re.IGNORECASE)
