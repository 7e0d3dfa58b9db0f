"""The addresses at which people reach the hub."""

import ipaddress
import socket
from contextlib import suppress

EVERYWHERE = ("0.0.0.0", "::", "")
_ANYWHERE_ELSE = ("192.0.2.1", 9)  # reserved for documentation


def lan_ip() -> str | None:
    """This computer's address on the home network or its own hotspot."""
    # Connecting a datagram socket sends nothing: it only asks the kernel for a route.
    # A hotspot has no default route, so ask also for NetworkManager's shared network.
    for target in (_ANYWHERE_ELSE, ("10.42.0.2", 9)):
        with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(target)
            return str(probe.getsockname()[0])
    return None


def url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def lan_urls(port: int) -> list[str]:
    """By number first, since some phones cannot look up a .local name."""
    name = socket.gethostname().split(".")[0] + ".local"
    return [url(host, port) for host in (lan_ip(), name) if host]


def is_local(host: str) -> bool:
    """Whether the name or number leads only to this computer."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def phone_urls(host: str, port: int) -> list[str]:
    """Where phones find a hub that listens on `host`: nowhere, if that is loopback."""
    if host in EVERYWHERE:
        return lan_urls(port)
    return [] if is_local(host) else [url(host, port)]


def pair_link(base_url: str, token: str) -> str:
    """After the #, the token stays out of requests and logs; the page posts it."""
    return f"{base_url}/score#{token}"
