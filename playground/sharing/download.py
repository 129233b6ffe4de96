"""A button whose file is made only when it is pressed."""

import mimetypes
from collections.abc import Callable
from contextvars import copy_context
from typing import Any

import streamlit as st

from playground.stage.page import Colours


def download_button(label: str, file_name: str, make: Callable[[], bytes | str], **looks: Any) -> None:
    context = copy_context()  # `make` runs on another thread, which would not know the visitor's language
    st.download_button(
        label,
        lambda: context.copy().run(make),
        file_name,
        mimetypes.guess_type(file_name)[0],
        on_click="ignore",
        icon=":material/download:",
        **looks,
    )


def theme_colours() -> Colours:
    theme = st.context.theme.type or "light"
    return Colours(
        *(st.get_option(f"theme.{theme}.{part}Color") for part in ("background", "text", "primary"))
    )
