"""What we change inside Streamlit and Starlette still has its effect. The browser tests cover the rest."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.web.server.server_util import is_url_from_allowed_origins

from playground.host import internals


def finished(coroutine):
    """Run it in another thread, since Playwright may have an event loop running in this one."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, coroutine).result()


def test_a_foreign_page_does_not_make_the_server_ask_for_its_own_address(monkeypatch):
    monkeypatch.setattr(net_util, "get_external_ip", net_util.get_external_ip)  # so that it is put back
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda *_, **__: pytest.fail("It asked."))
    with pytest.raises(pytest.fail.Exception):
        is_url_from_allowed_origins("http://elsewhere.invalid")
    internals.never_ask_for_own_address()
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")


def test_a_large_upload_stays_off_the_disk(monkeypatch):
    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    monkeypatch.setattr(UploadFile, "read", UploadFile.read)
    content = bytes(3_000_000)

    async def upload():
        async def stream():
            yield b'--x\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n'
            yield content + b"\r\n--x--\r\n"

        form = await MultiPartParser({"Content-Type": "multipart/form-data; boundary=x"}, stream()).parse()
        return form["f"].file.name is not None, await form["f"].read()

    assert finished(upload()) == (True, content)
    internals.keep_uploads_in_memory()
    assert finished(upload()) == (False, content)


def test_a_released_upload_is_gone(monkeypatch):
    assert {"uploaded_file_mgr", "session_id"} <= ScriptRunContext.__dataclass_fields__.keys()
    files = MemoryUploadedFileManager("/upload")
    files.add_file("tab", UploadedFileRec("file", "mine.csv", "text/csv", b"a,b"))
    context = SimpleNamespace(uploaded_file_mgr=files, session_id="tab")
    monkeypatch.setattr(internals, "get_script_run_ctx", lambda: context)
    internals.release_upload("file")
    assert files.get_files("tab", ["file"]) == []
