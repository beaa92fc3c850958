"""The settings as the `s` of an address: the format version, a dot, and the packed changes."""

import zlib
from base64 import b64decode, urlsafe_b64encode
from typing import Any, NamedTuple

import msgspec

from recsys_core import RefusalError

from ..movielens import ENOUGH_TO_BE_REAL, movielens
from .settings import DEFAULT, Settings
from .table import Table, ratings_of

VERSION = "2"
LONGEST_LINK = 7_500  # web servers commonly stop at 8 KB
_MOST_UNPACKED = 100_000
_RENAMED_IN_2 = {
    "shown": "clicks",
    "peek": "see_known",
    "held": "held_out",
    "at": "at_step",
    "wanted": "blank_item",
    "naive": "rank_by_prediction",
    "helped": "centre_and_biases",
}


class Opened(NamedTuple):
    settings: Settings
    set_aside: tuple[Table, ...] = ()  # version 1 carried these, which now belong in storage


def encode(settings: Settings) -> str:
    changes = settings.unlike(DEFAULT)
    if not changes:
        return ""
    packed = zlib.compress(msgspec.json.encode(changes))
    return f"{VERSION}.{urlsafe_b64encode(packed).decode().rstrip('=')}"


def decode(token: str) -> Opened:
    """zlib's checksum is what catches a link that was cut short or edited."""
    if not token:
        return Opened(DEFAULT)
    if len(token) > LONGEST_LINK:
        raise RefusalError("This link is too long to be one of ours.")
    version, _, body = token.partition(".")
    if version.isdecimal() and body and int(version[:9]) > int(VERSION):
        raise RefusalError("This link was made by a newer RecSys Lab.")
    try:
        unpacker = zlib.decompressobj()
        packed = b64decode(body + "=" * (-len(body) % 4), altchars="-_", validate=True)
        text = unpacker.decompress(packed, _MOST_UNPACKED)
        if version in ("1", VERSION) and unpacker.eof and not unpacker.unused_data:
            saved = msgspec.json.decode(text, type=dict[str, Any])
            return _from_version_1(saved) if version == "1" else Opened(DEFAULT.changed(**saved))
    except (ValueError, KeyError, zlib.error, msgspec.DecodeError, RecursionError):
        pass
    raise RefusalError("This link is cut off or has been changed.")


def _from_version_1(saved: dict[str, Any]) -> Opened:
    saved = {_RENAMED_IN_2.get(name, name): v for name, v in saved.items() if name != "edited"}
    set_aside = msgspec.convert(saved.pop("kept", ()), tuple[Table, ...])
    by_position = msgspec.convert(saved.pop("my_ratings", ()), list[tuple[int, float]])
    if (choice := saved.pop("choice", None)) is not None:
        saved["picks"] = [(saved.get("question", ""), choice)]
    settings = DEFAULT.changed(**saved)
    # Positions in an upload mean nothing without the file, which no link has.
    if by_position and settings.source.data != "upload":
        own = ratings_of(settings.source.table)
        real = settings.source.data == "table" and len(own) >= ENOUGH_TO_BE_REAL
        items = (own if real else movielens()).items
        stars = [(items[place], n) for place, n in by_position if 0 <= place < len(items)]
        settings = settings.changed(stars=stars)
    return Opened(settings, set_aside)


def address(page: str, token: str) -> str:
    """Relative, so that it works under any host and prefix."""
    return f"./{page}?s={token}" if token else f"./{page}"
