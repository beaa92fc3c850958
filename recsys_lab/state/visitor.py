"""What the server holds for one open tab. None of it has to last: the browser holds that."""

import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from recsys_core import RefusalError

from ..lessons import text_of
from . import links, uploads, work
from .settings import DEFAULT, SELECTIONS, UNDOABLE, Settings, defaults
from .storage import Storage
from .table import Table


class Fault(NamedTuple):
    """A bad entry. It stays in its box, with the reason, while the last good value stays in use."""

    typed: str
    reason: str
    do: str
    args: list[Any]


class Undo(NamedTuple):
    changes: dict[str, Any]
    correction: bool


class Job(NamedTuple):
    """Work in the queue, and where its result belongs."""

    results: Any
    key: Any
    future: Future[Any]
    began: float


@dataclass(eq=False)
class Visitor:
    arrived_by: str = ""  # the link that opened the tab
    browser: str = field(default_factory=uploads.secret)  # whose uploads it may use
    settings: Settings = DEFAULT
    token: str = ""
    history: deque[Undo] = field(default_factory=lambda: deque(maxlen=50))
    faults: dict[str, Fault] = field(default_factory=dict)
    searches: dict[str, str] = field(default_factory=dict)
    notice: str = ""
    panel: str = ""
    storage: Storage = field(default_factory=Storage)
    brought: set[str | None] = field(default_factory=set)  # work that came in the first link
    discarded: work.Piece | None = None
    question: tuple[int, int, str] | None = None  # see `View.pace`
    own_answers: dict[int, str] = field(default_factory=dict)
    join: str = ""  # the classroom address that this visitor chose to hand out
    items_to_rate: list[str] = field(default_factory=list)  # as the instructor typed them
    pasted_table: Table | None = None  # what Reset goes back to
    job: Job | None = None
    awaited: list[Future[Any]] = field(default_factory=list)  # by downloads and uploads
    stand_in: "Visitor | None" = None  # see `learn.moment.stand_in`
    page: str | None = None
    going: str | None = None  # the page that a followed link leads to
    leaving: tuple[str, str] | None = None  # a link and page for the browser to follow
    heard: deque[str] = field(default_factory=lambda: deque(maxlen=20))  # the latest messages' ids
    tab: str = field(default_factory=uploads.secret)
    serials: Iterator[int] = field(default_factory=count)
    lock: threading.Lock = field(default_factory=threading.Lock)  # held while a message is answered

    def __post_init__(self) -> None:
        self.open(self.arrived_by, arriving=True)

    @property
    def answered(self) -> str | None:
        return self.heard[-1] if self.heard else None

    @property
    def upload(self) -> uploads.Upload | None:
        source = self.settings.source
        return uploads.upload(self.browser, source.upload) if source.data == "upload" else None

    def turn_to(self, page: str) -> None:
        if page != self.page:
            back_to = (self.page or self.settings.display.back_to) if page == "data" else None
            with suppress(RefusalError):  # the link is full
                self.move_to(self.settings.changed(back_to=back_to))
            self.page, self.panel = page, ""
            self.faults.clear()

    def open(self, token: str, arriving: bool = False) -> None:
        """Take up the settings in a link. `arriving` starts the visit there."""
        if token != self.token:
            try:
                settings, set_aside = links.decode(token)
            except RefusalError as error:
                settings, set_aside = links.decode("")
                self.notice = f"{error} Here is the default lesson."
            for table in set_aside:
                work.keep(self.storage, "table", DEFAULT.changed(table=table, example="own"))
            if arriving:
                self.settings, self.question = settings, None
                self.brought = {work.key_of(kind, settings) for kind in work.KINDS}
            self.move_to(settings)
        if self.settings.source.data == "upload" and self.upload is None:
            small = self.settings.changed(data="table", **defaults(*SELECTIONS, "upload"))
            self.move_to(small, undo=False)
            self.notice = text_of("notices")["no_upload"]

    def forget(self, key: str | None) -> None:
        """Stop keeping a piece of work, even if it came in the link."""
        self.brought.discard(key)
        self.storage.remove(key or "")

    def move_to(
        self, settings: Settings, typed: bool = False, correction: bool = False, undo: bool = True
    ) -> None:
        """`typed` makes what is new the user's work. A `correction` replaces its last version."""
        token = links.encode(settings)
        if len(token) > links.LONGEST_LINK:
            raise RefusalError("That is more than a link can hold. Shorten some names or stories.")
        before = self.settings.unlike(settings)
        for kind in work.changed_kinds(set(before)):
            old, new = work.key_of(kind, self.settings), work.key_of(kind, settings)
            if old != new and old and correction:
                self.storage.remove(old)
            elif old != new and old in self.brought and old not in self.storage.entries:
                work.keep(self.storage, kind, self.settings)
            if typed if old != new else new in self.storage.entries:
                work.keep(self.storage, kind, settings)
        if undo and before.keys() & UNDOABLE:
            self.history.append(Undo(before, correction))
        self.settings, self.token = settings, token
