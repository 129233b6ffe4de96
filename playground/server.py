"""What the process does once: serve the stage's modules, and get ready for the first visitor."""

import asyncio
import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import PurePosixPath

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import net_util
from threadpoolctl import threadpool_limits

from core.experiment import Experiment
from playground import uploads
from playground.lab import Lab
from playground.stage import assets
from playground.views import compare

compiled = threading.Event()  # set once the opening scene can be computed without a wait

_PIECE = 2**20  # bytes
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}


async def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets.files():
        return Response(status_code=404)
    # The address holds a digest of the files, so a browser need never ask again.
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return Response(
        assets.files()[name], headers=headers, media_type=_MEDIA_TYPES[PurePosixPath(name).suffix]
    )


def routes() -> list[Route]:
    folder = PurePosixPath("/", st.get_option("server.baseUrlPath").strip("/"), assets.folder())
    return [Route(f"{folder}/{{name}}", _asset)]


class PiecewiseBodies:
    """Sends a large download a piece at a time. In one piece, copying it would hold up every visitor."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def in_pieces(message: Message) -> None:
            body, start = message.get("body", b""), 0
            while len(body) - start > _PIECE:
                await send({**message, "body": body[start : start + _PIECE], "more_body": True})
                await asyncio.sleep(0)
                start += _PIECE
            await send({**message, "body": body[start:]} if start else message)

        await self.app(scope, receive, in_pieces if scope["type"] == "http" else send)


def middleware() -> list[Middleware]:
    return [Middleware(uploads.OwnOriginUploads), Middleware(PiecewiseBodies)]


def _warm_up() -> None:
    try:
        compare.scene(Lab(), Experiment(), {})
    finally:
        compiled.set()
    # What has been loaded stays for good, so the collector need not look at it again.
    gc.freeze()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # Streamlit would ask an outside service for this machine's address when a foreign page connects.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    # Visitors share the cores, and these matrices are too small to gain from threads of their own.
    threadpool_limits(1)
    uploads.keep_in_memory()
    threading.Thread(target=_warm_up, daemon=True).start()
    sweeping = asyncio.create_task(uploads.free_closed_tabs())
    yield
    sweeping.cancel()
