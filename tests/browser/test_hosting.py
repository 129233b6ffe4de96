"""The documented nginx configuration, in front of two replicas under a sub-path."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from tests.browser.harness import ROOT, Server, free_port

NGINX = shutil.which("nginx", path=f"{ROOT}/.venv/nginx/usr/sbin:{os.environ['PATH']}:/usr/sbin")
pytestmark = pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="nginx is not installed")


class Proxy:
    def __init__(self, folder, replicas):
        self.port, self.folder = free_port(), folder
        site = (ROOT / "docs/nginx.conf").read_text().replace("listen 80;", f"listen 127.0.0.1:{self.port};")
        site = site.replace("listen [::]:80;", "").replace(
            "server 127.0.0.1:8501;", "".join(f"server 127.0.0.1:{r.port};" for r in replicas)
        )
        # Debian's default site answers for every name that no other site claims.
        site += f"server {{ listen 127.0.0.1:{self.port} default_server; server_name _; return 404; }}"
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        main = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {paths} {site} }}")

    def start(self):
        self.process = subprocess.Popen([NGINX, "-c", self.folder / "nginx.conf", "-e", "stderr"])
        for _ in range(200):
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.05)
        raise RuntimeError("nginx did not start")

    def stop(self):
        self.process.kill()
        self.process.wait()


def test_behind_nginx_a_dropped_connection_and_a_lost_replica_lose_nothing(visitor, tmp_path):
    with Server(base="/playground") as first, Server(base="/playground") as second:
        proxy = Proxy(tmp_path, [first, second])
        proxy.start()
        try:
            app = visitor(f"http://127.0.0.1:{proxy.port}/playground").open("/compare")
            app.click(0.2, 0.8)
            assert app.settle().count("fitted-points") == 201

            proxy.stop()
            app.click(0.3, 0.8)
            proxy.start()
            expect(app.stage).to_have_attribute("data-fitted-points", "202", timeout=90_000)

            for points, (lost, other) in enumerate([(first, second), (second, first)], start=203):
                if other.process.poll() is not None:
                    other.start()
                    proxy.stop()  # or nginx would shun that replica for a while
                    proxy.start()
                lost.stop()
                app.click(0.4, points / 300)
                expect(app.stage).to_have_attribute("data-fitted-points", str(points), timeout=90_000)

            app.settle().page.reload()
            assert app.settle().count("fitted-points") == 204
        finally:
            proxy.stop()
