"""Colours and shapes. Each reads on a light and on a dark page, and classes differ in shape as well."""

PENS = (
    {"colour": "#2f7ed8", "shape": "circle"},
    {"colour": "#f08519", "shape": "triangle"},
    {"colour": "#17a673", "shape": "square"},
    {"colour": "#d95fa6", "shape": "diamond"},
    {"colour": "#b39b00", "shape": "wedge"},
    {"colour": "#8266e6", "shape": "plus"},
)
CLASS_COLOURS = tuple(pen["colour"] for pen in PENS)
SHADES = CLASS_COLOURS[:2]  # low and high values of a target
PRIOR_COLOURS = {"flat": "#7d8694", "laplace": "#e23d6d", "gaussian": "#0aa5c2", "elastic_net": "#9a6bf2"}
SERIES = ("#5b6cf0", "#e6532e", "#12a383", "#c39400", "#c455cf", "#7d8694")  # anything else that is compared
ACCENT = SERIES[0]
