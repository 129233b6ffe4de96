"""A place to drop a file, which hands the file over once and is then empty again."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx


def uploader(name: str, label: str, on_file: Callable[[str, bytes], None], **looks: Any) -> None:
    """`on_file` gets the file's name and its content."""
    serial = st.session_state.setdefault(f"{name}_serial", 0)
    key = f"{name}_{serial}"

    def arrived() -> None:
        file, context = st.session_state[key], get_script_run_ctx()
        if file and context:
            st.session_state[f"{name}_serial"] = serial + 1
            # Streamlit would hold every file of a session until the tab closes.
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
            on_file(file.name, file.getvalue())

    st.file_uploader(label, key=key, on_change=arrived, **looks)
