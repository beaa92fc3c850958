"""Where a class can reach this machine, from its own interfaces and with no outside look-up."""

import os
import socket
from functools import lru_cache
from ipaddress import IPv4Address

import psutil
import segno

from .markup import Html

JOIN_VARIABLE = "RECSYS_LAB_JOIN"  # the launcher tells the pages the classroom's address in this
_VIRTUAL = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vbox",
    "vmnet",
    "utun",
    "tun",
    "tap",
    "tailscale",
    "wg",
)


def local_addresses() -> list[str]:
    """This machine's addresses, the one most likely to be the room's network first."""
    states = psutil.net_if_stats()
    found = [
        (name.lower().startswith(_VIRTUAL), ip.is_link_local, not ip.is_private, str(ip))
        for name, addresses in psutil.net_if_addrs().items()
        if name in states and states[name].isup
        for ip in (IPv4Address(a.address) for a in addresses if a.family == socket.AF_INET)
        if not ip.is_loopback
    ]
    return [address for *_, address in sorted(found)]


def join_address() -> str:
    return os.environ.get(JOIN_VARIABLE, "")


@lru_cache(maxsize=32)
def qr_code(address: str) -> Html | None:
    """None if the address is more than a QR code holds."""
    try:
        # A fixed mask saves scoring all eight, which takes seconds for a long link.
        code = segno.make_qr(address, error="l", mask=2)
    except segno.DataOverflowError:
        return None
    picture = code.svg_inline(omitsize=True, light="#fff", svgclass="qr")
    return Html(picture.replace("<svg", '<svg role="img" aria-label="QR code of the address"', 1))
