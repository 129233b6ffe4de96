"""Widgets above the stage that more than one page uses."""

from collections.abc import Sequence

from core.studies.sample import Sample
from playground.figures.parts import PART, part_name, sides_of
from playground.language import _
from playground.widgets import option_widget


def part_picker(sample: Sample, strategies: Sequence[str | None]) -> None:
    """Pick out one of the two-class models, if there are any."""
    parts = [sides for strategy in strategies for sides in sides_of(sample.classes, strategy)]
    if parts:
        option_widget(
            "list",
            PART,
            _("Two-class model"),
            [[], *parts],
            lambda sides: part_name(sample, sides) if sides else _("All two-class models together"),
            label_visibility="collapsed",
            width=230,
        )
