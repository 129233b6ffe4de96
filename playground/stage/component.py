"""The stage and the keeper as Streamlit components."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from playground.stage import assets

Handlers = Mapping[str, Callable[[Any], None]]

# Streamlit runs this from a blob, which cannot import by a relative address. All modules are asked for
# at once, not one level of imports after another.
_LOADER = """
const address = (name) => new URL(`{folder}/${{name}}`, document.baseURI).href;
for (const name of {preloaded}) {{
  const link = document.createElement("link");
  document.head.append(Object.assign(link, {{ rel: "modulepreload", href: address(name) }}));
}}
export default (await import(address("{entry}"))).default;
"""


@cache
def _component(name: str) -> ComponentRenderer:
    is_stage = name == "stage"
    preloaded = [file for file in assets.files() if file.endswith(".js") and is_stage]
    loader = _LOADER.format(folder=assets.folder(), preloaded=preloaded, entry=f"{name}.js")
    css = assets.files()["stage.css"] if is_stage else None
    return st.components.v2.component(f"linear_playground_{name}", js=loader, css=css, isolate_styles=False)


def mount(name: str, data: bytes | dict[str, Any], handlers: Handlers) -> None:
    """Show the component `name`. Each handler gets the value of its event, before the page is run."""

    def dispatch(event: str) -> None:
        # An event can arrive with a change of page, which has dropped the component. It is sent again.
        value = st.session_state.get(name, {}).get(event)
        if value is not None:
            handlers[event](value)

    callbacks: dict[str, Any] = {f"on_{event}_change": partial(dispatch, event) for event in handlers}
    _component(name)(key=name, data=data, **callbacks)
