"""What the user says about a file, and what the reader shows and asks in return."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from recsys_core import Ratings, RefusalError
from recsys_core.ratings import Scale

Role = Literal["user", "item", "rating", "keep", "skip"]  # each is also the name of a choice


class Choices(NamedTuple):
    """None leaves it to the reader. A column goes by its heading, or as "column 3"."""

    scale: Scale | None = None
    user: str | None = None
    item: str | None = None
    rating: str | None = None
    skip: Sequence[str] = ()
    keep: Sequence[str] = ()  # columns that each hold one item's ratings, whatever they look like
    values: Mapping[Any, float | None] = {}
    sheet: str | None = None
    header: bool | int | None = None  # whether there is one, or its line
    layout: Literal["long", "wide"] | None = None
    swap: bool = False
    zero_is_unrated: bool | None = None
    implicit: bool | None = None
    separator: str | None = None
    multiline: bool | None = None  # whether a quoted cell may run over several lines
    skip_broken: bool = False
    anyway: bool = False  # accept a reading that seems to make no sense


Answers = dict[str, dict[str, Any]]  # what a button says, and the choices that it makes


class UnsettledError(RefusalError):
    """The page puts the question with its answers as buttons. Python names them as options."""

    def __init__(self, question: str, answers: Answers) -> None:
        super().__init__(question, answers)
        self.question, self.answers = question, answers

    def __str__(self) -> str:
        calls = (
            ", ".join(f"{name}={value!r}" for name, value in changes.items())
            for changes in self.answers.values()
        )
        return f"{self.question} Pass {' or '.join(calls)}."


class Odd(NamedTuple):
    """A value that may not be a rating."""

    text: str
    times: int
    where: str  # it first appears
    number: float | None  # what it would be as a rating
    settled: bool


@dataclass
class Reading:
    """As far as the reader got. It has either ratings or an obstacle."""

    ratings: Ratings | None = None
    obstacle: RefusalError | None = None
    notes: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)  # what may not be as the user meant
    sheets: list[str] = field(default_factory=list)
    sheet: str = ""
    opening: dict[int, list[str]] = field(default_factory=dict)  # the first rows, by line
    header: int = 0
    top: int = 0  # the line where the table starts
    roles: dict[str, Role] = field(default_factory=dict)
    odd: list[Odd] = field(default_factory=list)
    zeros: int = 0
    scale: Scale = (1, 5)  # that an odd value is likely to belong on
