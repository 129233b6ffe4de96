"""A formula, with the names of the functions that compute it."""

from collections.abc import Sequence

import streamlit as st

from playground.text.language import _, listed


def latex(source: str) -> None:
    """Show a formula, with its words in the visitor's language."""
    for english, word in {"loss": _("loss"), "const": _("const")}.items():
        source = source.replace(rf"\text{{{english}}}", rf"\text{{{word}}}")
    st.latex(source)


def formula(source: str, functions: Sequence[str]) -> None:
    latex(source)
    if functions:
        names = _("In the code: {functions}", functions=listed([f"`{name}`" for name in functions]))
        st.markdown(f":small[{names}]")
