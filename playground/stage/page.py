"""The stage as one HTML page that needs no server and no network: for an export, or a notebook's frame."""

import base64
import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from playground.stage import assets
from playground.stage.payload import pack
from playground.stage.scene import Scene
from playground.text.language import language


class Colours(NamedTuple):
    paper: str = "#ffffff"
    ink: str = "#1d2330"
    accent: str = "#4353d9"


# Users' text is only ever inside the scenes, which are in base 64, so none of it can become markup.
_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline' data:;
  style-src 'unsafe-inline'; img-src data: blob:">
<title>Linear Playground</title>
<style>
html {{ font-size: clamp(14px, 1vw, 20px); }}
body {{
  --st-background-color: {colours.paper};
  --st-text-color: {colours.ink};
  --st-primary-color: {colours.accent};
  --st-font: "Source Sans 3", system-ui, sans-serif;
  --lp-reserved: 9.3rem;
  margin: 0;
  padding: 12px 20px;
  background: var(--st-background-color);
}}
* {{ box-sizing: border-box; }}
{style}
</style>
<script type="importmap">{modules}</script>
<main></main>
<script type="module">
import {{ start }} from "stage/page.js";
start(document.querySelector("main"), {scenes});
</script>
</html>
"""


def offline_page(scenes: Iterable[Scene], colours: Colours) -> bytes:
    """Return a page that plays these scenes. With none, it waits for those of a widget around it."""
    # A module at a data: address has no folder, so its imports go through the import map by name.
    modules = {
        f"stage/{name}": "data:text/javascript;base64,"
        + _base64(re.sub(r'from "\./', 'from "stage/', code).encode())
        for name, code in assets.files().items()
        if name.endswith(".js")
    }
    return _PAGE.format(
        language=language(),
        colours=colours,
        style=assets.styles(),
        modules=json.dumps({"imports": modules}),
        scenes=json.dumps([_base64(pack(scene)) for scene in scenes]),
    ).encode()


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
