"""A formula, with the names of the functions that compute it."""

from collections.abc import Sequence

import streamlit as st

from playground.text.language import _, listed


def formula(latex: str, functions: Sequence[str]) -> None:
    st.latex(latex)
    if functions:
        names = _("In the code: {functions}", functions=listed([f"`{name}`" for name in functions]))
        st.markdown(f":small[{names}]")
