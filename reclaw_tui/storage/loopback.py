"""Telling this host's own addresses from others, and reaching them without a proxy."""

from ipaddress import ip_address
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import httpx


def is_loopback(host: str) -> bool:
    """0.0.0.0 counts: servers announce it as their address, and it leads to this host."""
    try:
        address = ip_address(host)
    except ValueError:
        return host.removesuffix(".").rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def direct_transport(url: "httpx.URL") -> "httpx.HTTPTransport | None":
    """For a client of this host. A client that is given a transport reads no proxy variable."""
    import ssl

    import httpx

    if not is_loopback(url.host):
        return None
    if url.scheme == "https":
        return httpx.HTTPTransport()
    # Loading the certificates takes longer than the request. This context trusts none.
    return httpx.HTTPTransport(verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
