"""What the server holds for one open tab. None of it has to last: the link holds the lesson."""

import secrets
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from recsys_core import Ratings
from recsys_core.refusal import RefusalError

from . import links
from .files import Choices
from .lesson import DEFAULT, WORK, Lesson
from .quiz.progress import Attempt
from .table import Table


class Fault(NamedTuple):
    """A bad entry. It stays in its box, with the reason, while the last good value stays in use."""

    typed: str
    reason: str


class Job(NamedTuple):
    """Work in the queue, and where its result belongs."""

    results: Any
    key: Any
    future: Future[Any]


@dataclass(eq=False)
class Draft:
    """Data on its way in, before the user has accepted the preview."""

    ratings: bytes = b""
    titles: bytes | None = None
    name: str = ""
    pasted: str = ""
    choices: Choices = field(default_factory=Choices)
    low: float | None = None
    high: float | None = None
    readings: dict[Any, Any] = field(default_factory=dict)


@dataclass(eq=False)
class Visitor:
    key: str = field(default_factory=secrets.token_urlsafe)
    lesson: Lesson = DEFAULT
    token: str = ""
    history: deque[dict[str, Any]] = field(default_factory=lambda: deque(maxlen=50))
    faults: dict[str, Fault] = field(default_factory=dict)
    searches: dict[str, str] = field(default_factory=dict)
    notice: str = ""
    panel: str = ""
    download: str = ""
    join: str = ""  # the classroom address that this visitor chose to hand out
    effects: list[dict[str, Any]] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)
    draft: Draft = field(default_factory=Draft)
    upload: Ratings | None = None
    upload_name: str = ""
    pasted_table: Table | None = None  # what Reset goes back to
    job: Job | None = None
    started: bool = False
    page: str | None = None
    answered: tuple[str, str] = ("", "")  # the last message dealt with, and the link it led to

    def open(self, token: str) -> None:
        """Take up the lesson in a link."""
        if token != self.token:
            try:
                self._become(links.decode(token), token, undoable=self.started)
            except RefusalError as error:
                self._become(DEFAULT, "", undoable=self.started)
                self.notice = f"{error} Here is the default lesson."
        self.started = True
        if self.lesson.data == "upload" and self.upload is None:
            self.move_to(self.lesson.changed(data="table"), undoable=False)
            self.notice = (
                "This link was made with an uploaded file. Uploads are not kept and are too large "
                "for a link, so here is the small matrix. Upload the file again to use it."
            )

    def move_to(self, lesson: Lesson, undoable: bool = True) -> None:
        token = links.encode(lesson)
        if len(token) > links.LONGEST_LINK:
            raise RefusalError("That is more than a link can hold. Shorten some names or stories.")
        self._become(lesson, token, undoable)

    def _become(self, lesson: Lesson, token: str, undoable: bool) -> None:
        before = self.lesson.unlike(lesson)
        if undoable and before.keys() & WORK:
            self.history.append(before)
        self.lesson, self.token = lesson, token

    def forget_uploads(self) -> None:
        self.draft, self.upload, self.job = Draft(), None, None
