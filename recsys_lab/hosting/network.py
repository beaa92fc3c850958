"""Where a class can reach this machine, from its own interfaces and with no outside look-up."""

import os
import re
import socket
from functools import lru_cache
from ipaddress import IPv4Address
from urllib.parse import urljoin

import psutil
import segno

from ..widgets.markup import Html, tag

JOIN_VARIABLE = "RECSYS_LAB_JOIN"  # the launcher tells the pages the classroom's addresses in this
_WIRELESS = re.compile(r"^wl|wi-?fi|wireless|^en0$", re.IGNORECASE)
_VIRTUAL = re.compile(
    r"^(br-|veth|virbr|vnic|u?tun|tap|wg|zt|ppp)"
    r"|bridge|docker|vbox|virtual|vmnet|vmware|vpn|tailscale|zerotier",
    re.IGNORECASE,
)


def local_addresses() -> list[str]:
    """This machine's addresses, the one most likely to be the room's network first."""
    states = psutil.net_if_stats()
    found = [
        (_doubts(name, ip), str(ip))
        for name, addresses in psutil.net_if_addrs().items()
        if name in states and states[name].isup
        for ip in (IPv4Address(a.address) for a in addresses if a.family == socket.AF_INET)
        if not ip.is_loopback
    ]
    return [address for _, address in sorted(found)]


def _doubts(name: str, ip: IPv4Address) -> tuple[bool, ...]:
    """Reasons to think that the class is not on this network, the strongest first."""
    # Whatever an adapter is called, a machine takes .1 on a network that it made itself.
    virtual, its_own = bool(_VIRTUAL.search(name)), ip.packed[-1] == 1
    return ip.is_link_local, virtual, not _WIRELESS.search(name), its_own, not ip.is_private


def join_addresses() -> list[str]:
    """Where students might join, the best first. Empty unless this is a classroom."""
    return os.environ.get(JOIN_VARIABLE, "").split()


def join_address(*wishes: str) -> str:
    """The address of the first wish that is a link to one of ours, or else the best."""
    ours = join_addresses()
    wished = (one for wish in wishes for one in ours if f"{wish}/".startswith(f"{one}/"))
    return next(wished, ours[0] if ours else "")


def home_address(wish: str, origin: str, page: str) -> str:
    """The start page as others can reach it, from this visitor's address on some page."""
    join = join_address(wish, origin)
    # The start page's address has no last part to take off, even under a prefix.
    return f"{(join or origin).rstrip('/')}/" if join or not page else urljoin(origin, ".")


@lru_cache(maxsize=32)
def qr_code(address: str) -> Html | None:
    """None if the address is more than a QR code holds."""
    try:
        # A fixed mask saves scoring all eight, which takes seconds for a long link.
        code = segno.make_qr(address, error="l", mask=2)
    except segno.DataOverflowError:
        return None
    picture = code.svg_data_uri(omitsize=True, light="#fff")
    return tag("img.qr", src=picture, alt="QR code of the address", width="100%")
