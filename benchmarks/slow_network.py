"""A school's network on loopback: all of one visitor's connections share a narrow line with a delay."""

import asyncio
import socket
import threading
import time
from contextlib import suppress

BYTES_A_SECOND = 5_000_000 / 8  # each way
ROUND_TRIP = 0.06  # seconds
_PACKET = 4096


class SlowNetwork:
    def __init__(self, server_port: int) -> None:
        self.server_port, self.listener = server_port, socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.carried = {"up": 0, "down": 0}  # bytes
        self._free_at = {"up": 0.0, "down": 0.0}
        threading.Thread(target=asyncio.run, args=(self._serve(),), daemon=True).start()

    async def _serve(self) -> None:
        await (await asyncio.start_server(self._connect, sock=self.listener)).serve_forever()

    async def _connect(self, from_browser: asyncio.StreamReader, to_browser: asyncio.StreamWriter) -> None:
        await asyncio.sleep(ROUND_TRIP)  # the handshake of TCP
        to_browser.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.server_port)
        await asyncio.gather(
            self._carry(from_browser, to_server, "up"), self._carry(from_server, to_browser, "down")
        )

    async def _carry(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter, way: str) -> None:
        loop = asyncio.get_running_loop()
        with suppress(OSError):
            while packet := await source.read(_PACKET):
                self.carried[way] += len(packet)
                self._free_at[way] = sent = (
                    max(self._free_at[way], time.monotonic()) + len(packet) / BYTES_A_SECOND
                )
                loop.call_at(sent + ROUND_TRIP / 2, sink.write, packet)
                await asyncio.sleep(sent - time.monotonic() - 0.02)  # The other connections get their turn.
        loop.call_later(ROUND_TRIP, sink.close)
