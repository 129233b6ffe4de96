"""The stage and the keeper as Streamlit components."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from playground.host import assets
from playground.stage.assets import styles

Name = Literal["stage", "keeper", "record", "forgetting"]  # the functions of web/components.js
Event = dict[str, Any]

# Streamlit runs this from a blob, which cannot import by a relative address. It has no top-level await,
# since WebKit fails a second import of a module that is still waiting.
_LOADER = """
const address = (name) => new URL(`{folder}/${{name}}`, document.baseURI).href;
// After an upgrade the tab has the old modules. It has kept its work, so it can load the new ones.
if ((window.linearPlaygroundFolder ??= "{folder}") !== "{folder}") location.reload();
for (const name of {preloaded}) {{
  const link = document.createElement("link");
  document.head.append(Object.assign(link, {{ rel: "modulepreload", href: address(name) }}));
}}
const loaded = import(address("host/web/components.js"));
export default async (component) => (await loaded).{name}(component);
"""


@cache
def _component(name: Name) -> ComponentRenderer:
    # The keeper comes first, and asks for all modules at once, not one level of imports after another.
    preloaded = list(assets.modules()) if name == "keeper" else []
    loader = _LOADER.format(folder=assets.folder(), preloaded=preloaded, name=name)
    # The style goes with it too, since the stage itself is sent again after every edit.
    css = styles() if name == "keeper" else None
    return st.components.v2.component(f"linear_playground_{name}", js=loader, css=css, isolate_styles=False)


def mount(name: Name, data: bytes | Event, on_event: Callable[[Event], None] | None = None) -> Event | None:
    """Show a component, and return what it has sent. `on_event` gets that sooner, before the page is run."""

    def dispatch() -> None:
        # An event can arrive with a change of page, which has dropped the component. It is sent again.
        if on_event and (event := st.session_state.get(name, {}).get("event")):
            on_event(event)

    event: Event | None = _component(name)(key=name, data=data, on_event_change=dispatch).get("event")
    return event
