from types import SimpleNamespace

import ifaddr
import pytest

from playground.host.reach import public_addresses


@pytest.fixture(autouse=True)
def adapters(monkeypatch):
    addresses = ["127.0.0.1", "172.17.0.1", "169.254.3.4", "192.168.1.20", ("fe80::1", 0, 2)]
    ips = [ifaddr.IP(address, 24, "adapter") for address in addresses]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [SimpleNamespace(ips=ips)])


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"])
def test_a_server_for_the_room_gives_its_address_on_the_network(host):
    assert public_addresses(f"http://{host}:8501/a/learn", "0.0.0.0") == [
        "http://192.168.1.20:8501/a/learn",
        "http://172.17.0.1:8501/a/learn",
    ]


@pytest.mark.parametrize("listening_on", ["localhost", "127.0.0.1", "::1"])
def test_a_server_on_localhost_is_reached_only_through_a_proxy(listening_on):
    assert public_addresses("http://localhost:8501/", listening_on) == []
    assert public_addresses("https://example.org/learn", listening_on) == ["https://example.org/learn"]
