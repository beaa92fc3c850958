"""A lesson as the `s` of an address: the format version, a dot, and the packed changes."""

import zlib
from base64 import b64decode, urlsafe_b64encode

import msgspec

from recsys_core.refusal import RefusalError

from .lesson import DEFAULT, Lesson

VERSION = "1"
LONGEST_LINK = 7_500  # web servers commonly stop at 8 KB
_MOST_UNPACKED = 100_000
_decoder = msgspec.json.Decoder(Lesson)


def encode(lesson: Lesson) -> str:
    changes = lesson.unlike(DEFAULT)
    if not changes:
        return ""
    packed = zlib.compress(msgspec.json.encode(changes))
    return f"{VERSION}.{urlsafe_b64encode(packed).decode().rstrip('=')}"


def decode(token: str) -> Lesson:
    """zlib's checksum is what catches a link that was cut short or edited."""
    if not token:
        return DEFAULT
    if len(token) > LONGEST_LINK:
        raise RefusalError("This link is too long to be one of ours.")
    version, _, body = token.partition(".")
    if version.isdecimal() and body and int(version[:9]) > int(VERSION):
        raise RefusalError("This link was made by a newer RecSys Lab.")
    try:
        unpacker = zlib.decompressobj()
        packed = b64decode(body + "=" * (-len(body) % 4), altchars="-_", validate=True)
        text = unpacker.decompress(packed, _MOST_UNPACKED)
        if version == VERSION and unpacker.eof and not unpacker.unused_data:
            return _decoder.decode(text)
    except (ValueError, zlib.error, msgspec.DecodeError, RecursionError):
        pass
    raise RefusalError("This link is cut off or has been changed.")


def address(page: str, token: str) -> str:
    """Relative, so that it works under any host and prefix."""
    return f"./{page}?s={token}" if token else f"./{page}"
