"""The address at which other devices can reach this server, if they can."""

import ipaddress
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import ifaddr

EVERYWHERE = (None, "", "0.0.0.0", "::")  # values of server.address


def public_addresses(url: str, listening_on: str | None) -> list[str]:
    """Return `url` as other devices would write it, the likeliest first. None exists if they are shut out."""
    parts = urlsplit(url)
    if not _is_this_machine(parts.hostname or ""):
        return [url]
    if listening_on not in EVERYWHERE:
        return []
    port = f":{parts.port}" if parts.port else ""
    return [parts._replace(netloc=f"{host}{port}").geturl() for host in _own_hosts()]


def command_for_a_class() -> str:
    is_clone = (Path(__file__).parents[2] / "scripts" / "start").exists()
    return f"{'scripts/start' if is_clone else 'linear-playground'} --server.address=0.0.0.0"


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback or ipaddress.ip_address(host).is_unspecified
    return host == "localhost" or host.endswith(".localhost")


def _own_hosts() -> list[str]:
    """Read the addresses off the network adapters, which asks no other machine anything."""
    found = (
        ipaddress.ip_address(str(ip.ip)) for one in ifaddr.get_adapters() for ip in one.ips if ip.is_IPv4
    )
    usable = [address for address in found if not (address.is_loopback or address.is_link_local)]
    # Containers and virtual machines usually take 172.16.0.0/12.
    return [str(one) for one in sorted(usable, key=lambda one: one in ipaddress.ip_network("172.16.0.0/12"))]
