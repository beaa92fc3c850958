"""What an instructor's browser keeps: their secrets, and the recipes of their own problems."""

import secrets
from hashlib import sha256

from msgspec import Struct

from ..state.storage import Storage, stamp

SECRETS, PROBLEMS = "secret/1/", "problem/1/"


class Entry(Struct):
    at: int  # milliseconds since 1970
    text: str


def name_of(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def keep(storage: Storage, prefix: str, text: str) -> None:
    """Each text has its own key, so a new secret never overwrites the one behind an old sheet."""
    entry = Entry(stamp(one.at for one in kept(storage, prefix).values()), text)
    storage.put(prefix + name_of(text), entry)


def kept(storage: Storage, prefix: str) -> dict[str, Entry]:
    """By key, the oldest first."""
    return dict(sorted(storage.read(prefix, Entry).items(), key=lambda pair: pair[1].at))


def secret_in(storage: Storage) -> str:
    """The latest. A browser that has none is given a random one."""
    if not kept(storage, SECRETS):
        keep(storage, SECRETS, secrets.token_hex(12))
    return [*kept(storage, SECRETS).values()][-1].text
