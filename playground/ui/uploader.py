"""A place to drop a file, which hands the file over once and is then empty again."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from playground.host.internals import release_upload


def uploader(name: str, label: str, on_file: Callable[[str, bytes], None], **looks: Any) -> None:
    """Show a place to drop a file. `on_file` gets each file's name and its content."""
    serial = st.session_state.setdefault(f"{name}_serial", 0)
    key = f"{name}_{serial}"

    def arrived() -> None:
        given = st.session_state[key] or []
        for file in given if isinstance(given, list) else [given]:
            st.session_state[f"{name}_serial"] = serial + 1
            release_upload(file.file_id)
            on_file(file.name, file.getvalue())

    st.file_uploader(label, key=key, on_change=arrived, **looks)
