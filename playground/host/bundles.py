"""Streamlit's own files, made smaller: scripts and styles compressed once, and only the icons in use."""

import gzip
from functools import cache
from pathlib import Path

import streamlit
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import FileResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from playground.host import assets

STATIC = Path(streamlit.__file__).parent / "static"
(ALL_ICONS,) = STATIC.glob("static/media/MaterialSymbols-Rounded.*.woff2")
ICONS = Path(__file__).parent / "styles/icons.woff2"  # cut from those by scripts/icon_font.py
_TYPES = {".js": "text/javascript", ".css": "text/css"}


@cache
def _bundles() -> dict[str, Path]:
    """Return each file by the end of its address."""
    paths = (path for path in STATIC.glob("static/*/*") if path.suffix in _TYPES or path == ALL_ICONS)
    return {path.relative_to(STATIC).as_posix(): path for path in paths}


@cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes())


class SmallerBundles:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("method") == "GET" and _bundles().get("/".join(scope["path"].split("/")[-3:]))
        answer: ASGIApp = self.app
        if path == ALL_ICONS:
            # No browser may keep it, since another Streamlit app may come to the same address.
            answer = FileResponse(ICONS, headers={"Cache-Control": "no-store"})
        elif path and "gzip" in Headers(scope=scope).get("accept-encoding", ""):
            headers = {**assets.FOR_GOOD, "Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
            answer = Response(await run_in_threadpool(_compressed, path), 200, headers, _TYPES[path.suffix])
        await answer(scope, receive, send)
