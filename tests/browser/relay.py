"""A network between the browser and the server that can fail, on loopback."""

import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, server_port: int, is_readable: bool = False) -> None:
        """If it `is_readable`, the server never hears that the browser offers to compress."""
        self.is_readable = is_readable
        self.server_port, self.state = server_port, "up"
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.held: list[tuple[socket.socket, bytes]] = []
        self.passing = threading.Condition()
        self.sockets: list[socket.socket] = []
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client, _address = self.listener.accept()
                try:
                    if self.state != "up":
                        raise ConnectionRefusedError
                    server = socket.create_connection(("127.0.0.1", self.server_port))
                except OSError:
                    client.close()
                    continue
                self.sockets += [client, server]
                for way in ((client, server, False), (server, client, True)):
                    way[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pass_on, args=way, daemon=True).start()

    def _pass_on(self, source: socket.socket, sink: socket.socket, is_answer: bool) -> None:
        with suppress(OSError):
            while chunk := source.recv(2**16):
                if self.is_readable:
                    chunk = chunk.replace(b"permessage-deflate", b"unknown")
                with self.passing:
                    if self.state == "holding" and is_answer:
                        self.held.append((sink, chunk))
                        self.passing.notify_all()
                        continue
                if self.state in ("up", "holding"):
                    sink.sendall(chunk)
        if self.state != "silent":
            _close(source, sink)

    def cut(self) -> None:
        """Close every connection, and refuse new ones."""
        self.state = "cut"
        _close(*self.sockets)
        self.sockets = []

    def go_silent(self) -> None:
        """Lose all that is sent while the connections seem open, as they do when a laptop wakes."""
        self.state = "silent"

    def hold_answers(self) -> None:
        """Pass requests on, but keep the answers until `mend`, as a slow network would."""
        self.state = "holding"

    def wait_for_held(self, content: bytes) -> None:
        with self.passing:
            assert self.passing.wait_for(lambda: content in b"".join(chunk for _, chunk in self.held), 60)

    def mend(self) -> None:
        if self.state == "silent":
            self.cut()
        with self.passing:
            for sink, chunk in self.held:
                sink.sendall(chunk)
            self.state, self.held = "up", []

    def __enter__(self) -> Relay:
        return self

    def __exit__(self, *error: object) -> None:
        self.cut()
        _close(self.listener)


def _close(*sockets: socket.socket) -> None:
    for one in sockets:
        with suppress(OSError):
            one.shutdown(socket.SHUT_RDWR)
        one.close()
