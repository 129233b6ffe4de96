"""Widgets that more than one page uses."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.experiment.prepared import PreparedData
from playground.figures.parts import PART, part_name, sides_of
from playground.state.options import Option
from playground.text.language import _
from playground.ui.widgets import option_widget, widget


def part_picker(prepared: PreparedData, strategies: Sequence[str | None]) -> None:
    """Pick out one of the two-class models, if there are any."""
    parts = [sides for strategy in strategies for sides in sides_of(prepared.classes, strategy)]
    if parts and len(prepared.classes) > 2:
        option_widget(
            "list",
            PART,
            _("Two-class model"),
            [[], *parts],
            lambda sides: part_name(prepared, sides) if sides else _("All two-class models together"),
            help=_("Look at one of the models alone."),
        )


def view_picker(option: Option[str], names: Mapping[str, str]) -> str:
    """Offer the page's views, by their untranslated names."""
    return option_widget(
        "segments",
        option,
        _("View"),
        list(names),
        lambda view: _(names[view]),
        label_visibility="collapsed",
        wrap=True,
    )


def pair_picker(
    name: str,
    labels: tuple[str, str],
    pair: Sequence[int],
    titles: Sequence[str],
    on_change: Callable[[tuple[int, int]], None],
    **looks: Any,
) -> None:
    """Offer a choice of which two of `titles` go across and up. Choosing the same one twice swaps them."""

    def choose(axis: int, new: int) -> None:
        across, up = (new, pair[1]) if axis == 0 else (pair[0], new)
        on_change((pair[1], pair[0]) if across == up else (across, up))

    for axis, label in enumerate(labels):
        shown = [f"{'→↑'[axis]} {title}" for title in titles]
        widget(
            "list",
            name,
            label,
            pair[axis],
            range(len(titles)),
            partial(choose, axis),
            shown.__getitem__,
            **looks,
        )


def above_stage() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", key="above_stage")
