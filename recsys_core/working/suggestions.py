"""What a list is made of: every item's score, and the few suggestions, each with its working."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ..sparse.arrays import Floats
from .notation import escape_markdown
from .numbers import shown
from .steps import Step, Worked


@dataclass
class Scores:
    """A score for each item, NaN where there is none. `reason` is for when all are NaN."""

    values: Floats
    why: Callable[[int], str]
    explain: Callable[[int], Worked]
    reason: str = ""
    tie_break: Floats | None = None


@dataclass
class Suggestion:
    item: str
    score: float
    column: int = field(repr=False)
    scores: Scores = field(repr=False, compare=False)
    note: str = ""

    @property
    def why(self) -> str:
        return self.note + self.scores.why(self.column)

    @property
    def working(self) -> Worked:
        return self.scores.explain(self.column)

    @property
    def steps(self) -> list[Step]:
        return self.working.steps

    def _repr_markdown_(self) -> str:
        return self.working._repr_markdown_()


class Suggestions(list[Suggestion]):
    """The best first. If there are none, `reason` says why."""

    def __init__(self, suggestions: Iterable[Suggestion], reason: str) -> None:
        super().__init__(suggestions)
        self.reason = "" if self else reason

    def _repr_markdown_(self) -> str:
        lines = [
            f"1. **{escape_markdown(s.item)}** ({shown(s.score, 2)}). {escape_markdown(s.why)}"
            for s in self
        ]
        return "\n".join(lines) or escape_markdown(self.reason)
