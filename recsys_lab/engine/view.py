"""What a page is handed: the settings, the data, and somewhere to put charts and steps."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

from cachetools import LRUCache

from recsys_core import Ratings
from recsys_core.working.numbers import DECIMALS
from recsys_core.working.steps import Step, Worked

from ..exports import Line
from ..movielens import ENOUGH_TO_BE_REAL, movielens
from ..state import links
from ..state.examples import EXAMPLES
from ..state.settings import DEFAULT, UNDOABLE, defaults
from ..state.table import ratings_of
from ..state.visitor import Visitor
from ..widgets.markup import Content
from ..widgets.spelling import Spelling
from . import jobs

T = TypeVar("T")
# Changing one of these asks "what if" of the same question, so what is revealed stays so.
_KNOBS = {"shelf", "exponent", "catalogue", "p", "at_step", "rate", "reg", "held_out", "damping"}
_WHAT_IF = _KNOBS | {*UNDOABLE} - {"data"}
_OF_ONE_QUESTION = ("clicks", "own_answer", "headline")
_DISPLAY = {*_OF_ONE_QUESTION, "theme", "opened", "log_axes", "window", "genre", "chart"}


class View:
    decimals = DECIMALS  # of a number that the steps do not lengthen or shorten

    def __init__(self, visitor: Visitor, page: str, origin: str = "") -> None:
        self.visitor, self.page, self.origin = visitor, page, origin
        self.settings = visitor.settings
        self.figures: dict[str, Any] = {}
        self.player: Any = None
        self.steps: Sequence[Step] = ()
        self.spelling = Spelling(())
        self.reveals = self._answer_at = 0
        self.tables: dict[str, Ratings | Sequence[Line]] = {}  # on screen, for Share to download
        self.needs_browser = False  # whether to ask what is stored even if that is nothing
        self.waiting = False
        self.live = False  # whether a class is changing what is on screen
        # For asking a class: the result and its headline, unless the page has its own question.
        self.result: Worked | None = None
        self.headline = ""
        self.leading: Step | None = None  # a step that the link puts in place of the answer
        self.question: Callable[[], Any] | None = None
        self.unanswered = False
        self.faults_shown: set[str] = set()

    @cached_property
    def ratings(self) -> Ratings:
        if self.editable:
            return ratings_of(self.settings.source.table)
        return upload.ratings if (upload := self.visitor.upload) else movielens()

    @property
    def projector(self) -> bool:
        return self.settings.display.projector

    @property
    def editable(self) -> bool:
        return self.settings.source.data == "table"

    @property
    def table_name(self) -> str:
        """The setting that holds the ratings, if they can be edited."""
        return "table" if self.editable else ""

    @property
    def data_name(self) -> str:
        if not self.editable:
            return upload.name if (upload := self.visitor.upload) else "MovieLens"
        example = EXAMPLES.get(self.settings.source.example)
        if example is None:
            return "Your matrix"
        return example.title + ("" if example.table == self.settings.source.table else ", edited")

    @property
    def real_data(self) -> tuple[Ratings, str]:
        """The chosen data if there is enough of it for lists and tests, or else MovieLens."""
        if len(self.ratings) >= ENOUGH_TO_BE_REAL:
            return self.ratings, self.data_name
        return movielens(), "MovieLens"

    def pace(
        self,
        result: Worked | None,
        steps: Sequence[Step] | None = None,
        reveals: int | None = None,
        answer_at: int | None = None,
        about: Hashable = None,
        decimals: int = DECIMALS,
        others: Mapping[float, int] | None = None,
    ) -> None:
        """Say what the page works out. A projector reveals its steps one click at a time.

        The last of the `reveals` shows all that is left, and the answer too unless `answer_at` is
        sooner. `about` is whatever else, besides the settings, says which question this is.
        The answer has these `decimals`, in the headline and in its step. So may `others`.
        """
        if steps is None:
            steps = result.steps if result is not None and not result.reason else []
        self.steps, self.reveals = steps, max(min(reveals or len(steps), len(steps) + 1), 1)
        self._turn_to(about)
        self.leading = next((s for s in steps if s.name == self.settings.display.headline), None)
        if self.leading:
            result = Worked(self.leading.quantity, self.leading.index)
            answer_at, decimals = steps.index(self.leading) + 1, DECIMALS
        self._answer_at = answer_at or self.reveals
        answers = [step.value for step in steps[self._answer_at - 1 : self._answer_at]]
        self.spelling = Spelling(steps, {**(others or {}), **dict.fromkeys(answers, decimals)})
        self.result, self.unanswered = result, self.hidden

    def _turn_to(self, about: Hashable) -> None:
        """What was revealed, or typed as one's own answer, belongs to one question."""
        visitor, changes = self.visitor, dict[str, Any]()
        settings = [s for s in self.settings.unlike(DEFAULT).items() if s[0] not in _DISPLAY]
        question = hash((self.page, about, *(s for s in settings if s[0] not in _WHAT_IF)))
        with_numbers = hash((question, *settings))
        if visitor.question and visitor.question[0] != question:
            changes["clicks"] = 0
            if visitor.question[2] == self.settings.display.headline:
                changes["headline"] = ""
        if visitor.question and visitor.question[1] != with_numbers:
            changes["own_answer"] = visitor.own_answers.get(with_numbers, "")
        if any(self.settings[name] != value for name, value in changes.items()):
            visitor.move_to(self.settings.changed(**changes))
        self.settings = visitor.settings
        visitor.question = question, with_numbers, self.settings.display.headline
        if self.settings.prediction.own_answer or with_numbers in visitor.own_answers:
            visitor.own_answers[with_numbers] = self.settings.prediction.own_answer

    @property
    def clicks(self) -> int:
        return self.settings.display.revealed(self.reveals)

    @property
    def steps_shown(self) -> Sequence[Step]:
        pacing = self.projector and self.clicks < self.reveals
        return self.steps[: self.clicks] if pacing else self.steps

    @property
    def hidden(self) -> bool:
        """Whether the class is still guessing the answer."""
        return self.projector and self.clicks < self._answer_at

    def spoiler(self, *content: Content) -> Content:
        return None if self.hidden else content

    def link(self, page: str, **changes: Any) -> str:
        if page == "data" != self.page:
            changes["back_to"] = self.page
        if any(self.settings[name] for name in _OF_ONE_QUESTION):
            changes = defaults(*_OF_ONE_QUESTION) | changes
        token = links.encode(self.settings.changed(**changes)) if changes else self.visitor.token
        return links.address(page, token)

    def worked_out(
        self, r: Ratings, work: Callable[..., T], *args: Any, keep: int = 6, light: bool = False
    ) -> T | None:
        """`work(r, *args)` from the queue, or None for now. It is kept for as long as `r` is."""
        results: jobs.Results = r.remember(work, lambda: LRUCache(keep))
        value = jobs.result(self.visitor, results, args, partial(work, r, *args), light)
        self.waiting |= value is None
        return value
