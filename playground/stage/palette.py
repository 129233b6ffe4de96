"""Colours and shapes. Each reads on a light and on a dark page, and classes differ in shape as well."""

CLASS_COLOURS = ("#2f7ed8", "#f08519", "#17a673", "#d95fa6", "#b39b00", "#8266e6")
_SHAPES = ("circle", "triangle", "square", "diamond", "wedge", "plus")
# A table may have more than six classes. The colours then come round again, with other shapes.
PENS = tuple({"colour": CLASS_COLOURS[pen % 6], "shape": _SHAPES[(pen + pen // 6) % 6]} for pen in range(24))
SHADES = CLASS_COLOURS[:2]  # low and high values of a target
_PRIOR_COLOURS = {"flat": "#7d8694", "laplace": "#e23d6d", "gaussian": "#0aa5c2", "elastic_net": "#9a6bf2"}
SERIES = ("#5b6cf0", "#e6532e", "#12a383", "#c39400", "#c455cf", "#7d8694")  # anything else that is compared
ACCENT, GREY = SERIES[0], SERIES[-1]


def prior_colour(prior: str) -> str:
    return _PRIOR_COLOURS.get(prior, ACCENT)


def pens_for(classes: int) -> tuple[dict[str, str], ...]:
    """Return a colour and a shape for each of at least so many classes."""
    return PENS * (1 + classes // len(PENS))
