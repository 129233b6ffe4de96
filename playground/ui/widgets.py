"""Streamlit's widgets, each showing a value that lives in the session and reporting a change to it.

So a link, a lesson or another page can set any value, and no widget holds state of its own. A widget whose
`name` a teacher's link hides is left out.
"""

import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

import streamlit as st

from playground.session import current_session
from playground.session.keeping import last_run_seen
from playground.state.options import Option

Kind = Literal["list", "slider", "segments", "several", "switch", "number", "text", "paragraphs"]


def widget(
    kind: Kind,
    name: str,
    label: str,
    value: Any,
    choices: Sequence[Any],
    on_change: Callable[[Any], None],
    show: Callable[[Any], str] = str,
    **looks: Any,
) -> None:
    """Show a widget for a value that lives in the session.

    For "several" the value is a list of choices. `looks` are Streamlit's own keywords, such as `help`.
    """
    session = current_session()
    session.offered.setdefault(name, label)
    if session.hides(name) or (kind == "segments" and len(choices) < 2):
        return
    labels = [show(choice) for choice in choices]
    # The browser sends back a label, so a widget with other labels has to be another widget. Its key is the
    # same in every process, so that it outlives a restart of the server.
    key = f"{name} {zlib.crc32(ascii((label, *labels)).encode()):x}"
    # Widgets hold positions, because None is a choice here, and to Streamlit it is no choice.
    held: Any = value
    has_choices = kind not in ("switch", "number", "text", "paragraphs")
    if has_choices:
        held = [choices.index(one) for one in value] if kind == "several" else choices.index(value)
    if st.session_state.get(key) != held and session.missed is None:
        session.overruled[f"{key} {st.session_state.get(key)}"] = session.runs + 1
        st.session_state[key] = held

    def report(new: Any) -> None:
        if has_choices:
            new = [choices[i] for i in new] if kind == "several" else choices[new]
        on_change(new)

    def changed() -> None:
        new = st.session_state.get(key)
        if last_run_seen() < session.overruled.get(f"{key} {new}", 0):
            # Every message carries all widgets' values along, and this one is from before it was moved.
            st.session_state[key] = held
        elif new not in (None, held):  # None: a change of page has dropped the widget
            report(new)

    looks |= {"key": key, "on_change": changed}
    positions = range(len(choices))
    # The value is the default too, which is what the browser shows when it builds the widget anew.
    if has_choices:
        looks["format_func"] = labels.__getitem__
    shown: Any
    match kind:
        case "switch":
            shown = st.toggle(label, held, **looks)
        case "number":
            shown = st.number_input(label, value=held, **looks)
        case "text":
            shown = st.text_input(label, held, **looks)
        case "paragraphs":
            shown = st.text_area(label, held, **looks)
        case "list":
            shown = st.selectbox(label, positions, held, filter_mode=None, **looks)
        case "slider":
            shown = st.select_slider(label, positions, held, **looks)
        case "segments":
            shown = st.segmented_control(label, positions, default=held, required=True, **looks)
        case "several":
            shown = st.multiselect(label, positions, held, **looks)
    if session.missed is not None and shown not in (None, held):
        session.missed.append(partial(report, shown))


def option_widget[T](
    kind: Kind,
    option: Option[T],
    label: str,
    choices: Sequence[Any] = (),
    show: Callable[[Any], str] = str,
    **looks: Any,
) -> T:
    """Show a widget for one of a page's options, and return its value."""
    session = current_session()
    value = option.of(session.workspace.options)
    if kind in ("list", "slider", "segments") and value not in choices:
        value = choices[0]
    widget(
        kind,
        option.name,
        label,
        value,
        choices,
        lambda new: session.choose(**{option.name: new}),
        show,
        **looks,
    )
    return value
