"""Every use of what is private to Streamlit or Starlette. None of these has a public way.

`tests/playground/host/test_internals.py` and `tests/browser/test_uploads.py` fail when one stops working.
"""

import asyncio
import gc
import secrets
import threading
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders, UploadFile
from starlette.formparsers import MultiPartParser
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import net_util
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

_SWEEP_SECONDS = 0.5
_has_garbage = threading.Event()


def never_ask_for_own_address() -> None:
    """Keep the server from looking up its own address.

    Streamlit would ask an outside service for this machine's address when a foreign page connects.
    """
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def release_upload(file_id: str) -> None:
    """Free an uploaded file. Streamlit would hold every file of a session until the tab closes."""
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def keep_uploads_in_memory() -> None:
    """Keep uploads off the disk.

    Starlette would spool any upload above 1 MB to a temporary file. Streamlit caps their size.
    """
    MultiPartParser.spool_max_size = 0  # never

    async def read_whole(upload: Any) -> bytes:
        content: bytes = upload.file._file.getvalue()
        return content

    # Its own way to read the upload makes a copy, which holds up every visitor. Streamlit reads it whole.
    UploadFile.read = read_whole  # type: ignore[assignment, method-assign]


class OwnOriginUploads:
    """Lets the app's own pages upload when they are embedded in another site.

    Streamlit guards uploads against forgery with a cookie, which browsers withhold from an embedded page.
    The Origin header, which a page cannot set, proves as much. Any other request still needs the cookie.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and "/_stcore/upload_file/" in scope["path"]:
            headers = MutableHeaders(scope=scope)
            if "origin" in headers and urlsplit(headers["origin"]).netloc == headers.get("host"):
                headers["x-xsrftoken"] = token = secrets.token_hex(16)
                headers["cookie"] = f"_streamlit_xsrf={token}"
        await self.app(scope, receive, send)


def drop_old_callbacks() -> None:
    """Call this last in a run. Streamlit would keep every callback, and any table that one refers to."""
    context: Any = get_script_run_ctx()
    widgets, in_use = (
        context.session_state._state._new_widget_state,
        context.shared.widget_ids_this_run.snapshot(),
    )
    # A component's events arrive through a second widget, whose name contains the component's.
    widgets.widget_metadata = {
        name: data for name, data in widgets.widget_metadata.items() if any(own in name for own in in_use)
    }


def collect_soon() -> None:
    """Ask for a garbage collection.

    Results refer to one another, so only the garbage collector frees those of a table that is dropped.
    """
    _has_garbage.set()


async def free_closed_tabs() -> None:
    """Streamlit drops a closed tab's session only when another closes, so a quiet server never would."""
    manager: Any = Runtime.instance()._session_mgr
    closed: dict[str, Any] = {}
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        if _has_garbage.is_set():
            _has_garbage.clear()
            gc.collect()
        manager._session_storage._cache.expire()
        closed |= {info.session.id: info.session for info in manager._session_storage.list()}
        for name in [name for name in closed if not manager._session_storage.get(name)]:
            if manager.is_active_session(name):
                del closed[name]
            else:
                _empty(closed.pop(name))


def _empty(session: Any) -> None:
    """Free all that a closed session holds.

    Streamlit's own loop still refers to the session that it served last.
    """
    session.shutdown()
    session._session_state = SessionState()
    session._fragment_storage.clear()
    collect_soon()
