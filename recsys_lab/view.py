"""What a page is handed: the lesson, the data, and somewhere to put charts and steps."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from cachetools import LRUCache

from recsys_core import Ratings
from recsys_core.steps import Step

from . import jobs, links
from .examples import EXAMPLES
from .markup import Content
from .movielens import movielens
from .table import ratings_of
from .visitor import Visitor

T = TypeVar("T")
ENOUGH_TO_BE_REAL = 200


class View:
    def __init__(self, visitor: Visitor, page: str, origin: str = "") -> None:
        self.visitor, self.lesson, self.page, self.origin = visitor, visitor.lesson, page, origin
        self.figures: dict[str, Any] = {}
        self.player: Any = None
        self.steps: Sequence[Step] = ()
        self.reveals = 0
        self.waiting = False
        self.faults_shown: set[str] = set()

    @cached_property
    def ratings(self) -> Ratings:
        if self.lesson.data == "table":
            return ratings_of(self.lesson.table)
        upload = self.visitor.upload
        return upload if self.lesson.data == "upload" and upload is not None else movielens()

    @property
    def editable(self) -> bool:
        return self.lesson.data == "table"

    @property
    def data_name(self) -> str:
        if not self.editable:
            return "MovieLens" if self.ratings is movielens() else self.visitor.upload_name
        example = EXAMPLES.get(self.lesson.example)
        if example is None:
            return "Your matrix"
        return example.title + ("" if example.table == self.lesson.table else ", edited")

    @property
    def real_data(self) -> tuple[Ratings, str]:
        """The chosen data if there is enough of it for lists and tests, or else MovieLens."""
        if len(self.ratings) >= ENOUGH_TO_BE_REAL:
            return self.ratings, self.data_name
        return movielens(), "MovieLens"

    def pace(self, steps: Sequence[Step], reveals: int | None = None) -> None:
        """Say which steps are the page's working. A projector reveals them one at a time."""
        self.steps, self.reveals = steps, len(steps) if reveals is None else reveals

    @property
    def hidden(self) -> bool:
        """Whether the class is still guessing the answer."""
        return self.lesson.projector and self.lesson.shown < self.reveals

    def spoiler(self, *content: Content) -> Content:
        return None if self.hidden else content

    def link(self, page: str, **changes: Any) -> str:
        if self.lesson.shown:
            changes.setdefault("shown", 0)
        token = links.encode(self.lesson.changed(**changes)) if changes else self.visitor.token
        return links.address(page, token)

    def worked_out(
        self,
        r: Ratings,
        work: Callable[..., T],
        *args: Hashable,
        keep: int = 6,
        light: bool = False,
    ) -> T | None:
        """`work(r, *args)` from the queue, or None for now. It is kept for as long as `r` is."""
        results: jobs.Results = r.remember(work, lambda: LRUCache(keep))
        return self.job(results, args, work, r, *args, light=light)

    def job(
        self,
        results: jobs.Results,
        key: Hashable,
        work: Callable[..., T],
        *args: Any,
        light: bool = False,
    ) -> T | None:
        value = jobs.result(self.visitor, results, key, work, *args, light=light)
        self.waiting |= value is None
        return value
