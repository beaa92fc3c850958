"""A student's attempts. Their browser keeps them; `docs/formats.md` gives the format."""

from collections.abc import Iterable
from statistics import fmean
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from recsys_core import RefusalError

from ..state.storage import Storage

FORMAT, VERSION = "recsys-lab-progress", 1
PREFIX = "attempt/1/"
SCENE = "scene:"  # before the id of a scene, as an attempt's question
SLIP = "slip:"  # before the seed of a working with a slip in it
MOST_ATTEMPTS = 10_000
RECENT = 5

Word = Annotated[str, Meta(min_length=1, max_length=100)]


class Attempt(Struct, frozen=True):
    id: Word
    at: Annotated[int, Meta(ge=0)]  # milliseconds since 1970
    topic: Word  # a problem's topic, or "concepts:" and a lesson's address
    question: Word  # a problem's seed, or a question's id
    score: Annotated[float, Meta(ge=0, le=1)]


class _Header(Struct):
    format: str
    version: int


class _File(_Header):
    attempts: list[Attempt]


class Mastery(NamedTuple):
    tries: int
    share: float


def exported(attempts: list[Attempt]) -> str:
    return msgspec.json.encode(_File(FORMAT, VERSION, attempts[-MOST_ATTEMPTS:])).decode()


def imported(text: str) -> list[Attempt]:
    try:
        header = msgspec.json.decode(text, type=_Header)
        if header.format == FORMAT and header.version == VERSION:
            attempts = msgspec.json.decode(text, type=_File).attempts
            if len(attempts) <= MOST_ATTEMPTS:
                return attempts
            reason = f"That file has {len(attempts):,} attempts, and the limit is {MOST_ATTEMPTS:,}"
        elif header.format == FORMAT and header.version > VERSION:
            reason = "That file was made by a newer RecSys Lab"
        else:
            reason = "That is not a progress file"
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        reason = f"That file is damaged, or is not a progress file ({error})"
    raise RefusalError(f"{reason}. Your stored progress is unchanged.")


def attempts_in(storage: Storage) -> list[Attempt]:
    return merged(storage.read(PREFIX, Attempt).values())


def keep(storage: Storage, attempt: Attempt) -> None:
    storage.put(PREFIX + attempt.id, attempt)


def restore(storage: Storage, file: bytes) -> int:
    """Merge an exported file into what is stored, and say how many attempts it held."""
    attempts = imported(file.decode("utf-8-sig", errors="replace"))
    for attempt in attempts:
        keep(storage, attempt)
    return len(attempts)


def erase(storage: Storage) -> None:
    for key in [key for key in storage.entries if key.startswith(PREFIX)]:
        storage.remove(key)


def merged(attempts: Iterable[Attempt]) -> list[Attempt]:
    return sorted({one.id: one for one in attempts}.values(), key=lambda one: (one.at, one.id))


def mastery(attempts: list[Attempt]) -> dict[str, Mastery]:
    """The mean of a topic's last five scores. Retrying the question just seen does not count."""
    scores: dict[str, list[float]] = {}
    last = None
    for attempt in attempts:
        if last != (attempt.topic, attempt.question):
            scores.setdefault(attempt.topic, []).append(attempt.score)
        last = attempt.topic, attempt.question
    return {topic: Mastery(len(own), fmean(own[-RECENT:])) for topic, own in scores.items()}


def weakest(attempts: list[Attempt], topics: Iterable[str]) -> str:
    """A topic not yet tried counts as 70%: after the shaky ones, and before the sound ones."""
    known = mastery(attempts)
    return min(topics, key=lambda topic: known.get(topic, Mastery(0, 0.7))[::-1])


def missed(attempts: list[Attempt]) -> list[Attempt]:
    """The questions whose latest attempt lost marks, the oldest first."""
    latest = {(attempt.topic, attempt.question): attempt for attempt in attempts}
    return [attempt for attempt in merged(latest.values()) if attempt.score < 1]
