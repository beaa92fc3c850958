"""Files and large ratings, in memory. Each belongs to one browser, known by a secret cookie.

Sessions hold no upload themselves, so one that is dropped here is gone.
"""

import gc
import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from recsys_core import Ratings, RefusalError

from ..files import Choices, Reading

HOURS = 2  # after its last use, an upload is dropped
SWEEP_SECONDS = 60
MOST_BYTES = 1_500_000_000
MOST_EACH = 3  # for one browser; the one unused for longest makes way
COOKIE, DRAFT = "recsys_lab_uploads", "draft"


def _size(r: Ratings | None) -> int:
    """With the indexes and results that the lessons add to it."""
    return 0 if r is None else 100 * len(r) + sum(200 + len(name) for name in r.users + r.items)


class Upload(NamedTuple):
    name: str
    ratings: Ratings


@dataclass
class Draft:
    """A file that is being looked over."""

    name: str
    data: bytes
    titles: bytes | None = None
    choices: Choices = field(default_factory=Choices)
    sheets: dict[str, Choices] = field(default_factory=dict)  # the choices for the other sheets
    reading: Reading | None = None  # of these choices
    shown: bool = True


@dataclass
class _Held:
    thing: Upload | Draft
    size: int
    used: float


_held: dict[tuple[str, str], _Held] = {}
_lock = threading.RLock()
_dropped = threading.Event()


def secret() -> str:
    return secrets.token_urlsafe(24)


def keep(browser: str, key: str, thing: Upload | Draft) -> None:
    if isinstance(thing, Draft):
        size = len(thing.data) + len(thing.titles or b"")
        size += _size(thing.reading.ratings if thing.reading else None)
    else:
        size = _size(thing.ratings)
    with _lock:
        oldest = [] if key == DRAFT else list(of(browser))[MOST_EACH - 1 :]
        going = {(browser, one) for one in (key, DRAFT, *oldest)}
        if size + sum(held.size for at, held in _held.items() if at not in going) > MOST_BYTES:
            raise RefusalError(
                "The server has no room for this just now. Remove one of your uploads, use a "
                "smaller file, or try again later."
            )
        for at in going:
            drop(*at)
        _held[browser, key] = _Held(thing, size, time.time())


def _use(browser: str, key: str) -> Upload | Draft | None:
    if held := _held.get((browser, key)):
        held.used = time.time()
    return held.thing if held else None


def upload(browser: str, key: str) -> Upload | None:
    return found if isinstance(found := _use(browser, key), Upload) else None


def draft(browser: str) -> Draft | None:
    return found if isinstance(found := _use(browser, DRAFT), Draft) else None


def of(browser: str) -> dict[str, Upload]:
    """The latest used first."""
    with _lock:
        latest = sorted(_held.items(), key=lambda entry: entry[1].used)[::-1]
    own = {key: held.thing for (owner, key), held in latest if owner == browser}
    return {key: thing for key, thing in own.items() if isinstance(thing, Upload)}


def drop(browser: str, key: str) -> None:
    with _lock:
        if _held.pop((browser, key), None):
            _dropped.set()


def sweep(now: float) -> None:
    with _lock:
        for at in [at for at, held in _held.items() if now - held.used > HOURS * 3600]:
            drop(*at)
    if _dropped.is_set():  # ratings and what they remember refer to each other
        _dropped.clear()
        gc.collect()
