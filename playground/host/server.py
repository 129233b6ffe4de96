"""What the process does once: serve the stage's modules, and get ready for the first visitor."""

import asyncio
import gc
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import PurePosixPath

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from threadpoolctl import threadpool_limits

from playground.host import assets, internals
from playground.host.bundles import SmallerBundles

compiled = threading.Event()  # set once the opening scene can be computed without a wait

_PIECE = 2**20  # bytes


async def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets.modules():
        return Response(status_code=404)
    return Response(assets.modules()[name], headers=assets.FOR_GOOD, media_type="text/javascript")


def routes() -> list[Route]:
    folder = PurePosixPath("/", st.get_option("server.baseUrlPath").strip("/"), assets.folder())
    return [Route(f"{folder}/{{name:path}}", _asset)]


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
    return [
        Middleware(internals.OwnOriginUploads),
        Middleware(SmallerBundles),
        Middleware(PiecewiseBodies),
    ]


def lifespan(warm_up: Callable[[], object]) -> Callable[[object], AbstractAsyncContextManager[None]]:
    """Return what runs for as long as the server does. `warm_up` computes the opening scene, unseen."""

    def compile_kernels() -> None:
        try:
            warm_up()
        finally:
            compiled.set()
        # What has been loaded stays for good, so the collector need not look at it again.
        gc.freeze()

    @asynccontextmanager
    async def running(app: object) -> AsyncIterator[None]:
        internals.never_ask_for_own_address()
        internals.keep_uploads_in_memory()
        # Visitors share the cores, and these matrices are too small to gain from threads of their own.
        threadpool_limits(1)
        threading.Thread(target=compile_kernels, daemon=True).start()
        sweeping = asyncio.create_task(internals.free_closed_tabs())
        yield
        sweeping.cancel()

    return running
