"""The server's copy of what a visitor's browser stores. `docs/formats.md` lists the entries."""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

import msgspec

T = TypeVar("T")


def stamp(earlier: Iterable[int] = ()) -> int:
    """Milliseconds since 1970. It is after the `earlier` stamps, even if a clock has gone back."""
    return max(time.time_ns() // 1_000_000, max(earlier, default=0) + 1)


@dataclass
class Storage:
    """Each thing has a key of its own, so two tabs never overwrite each other."""

    entries: dict[str, str] = field(default_factory=dict)
    known: bool = False  # whether the browser has told this server what it holds
    changes: dict[str, str | None] = field(default_factory=dict)  # not yet confirmed; None removes
    revision: int = 0

    def hear(self, revision: int, entries: Mapping[str, str] | None) -> None:
        """Take the browser's word for the changes that it has made, and for all that it holds."""
        if revision == self.revision and self.known:
            self.changes = {}
        if entries is not None:
            merged = {**entries, **self.changes}
            self.entries = {key: text for key, text in merged.items() if text is not None}
            self.known = True

    def put(self, key: str, value: object) -> None:
        self.entries[key] = self.changes[key] = msgspec.json.encode(value).decode()
        self.revision += 1

    def remove(self, key: str) -> None:
        if self.entries.pop(key, None) is not None:
            self.changes[key] = None
            self.revision += 1

    def read(self, prefix: str, kind: type[T]) -> dict[str, T]:
        """The entries under a prefix. One that is damaged costs only itself."""
        found = {}
        for key, text in self.entries.items():
            with suppress(msgspec.DecodeError):
                if key.startswith(prefix):
                    found[key] = msgspec.json.decode(text, type=kind)
        return found
