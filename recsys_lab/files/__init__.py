"""Reading ratings from the files that people really have. `docs/data.md` lists the forms."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import Any, Literal, NamedTuple

from recsys_core.ratings import Ratings, Scale
from recsys_core.working.refusal import RefusalError, check_choice, refuses_unknown_options

File = str | PathLike[str]
_FLAGS = "swap", "zero_is_unrated", "implicit", "multiline", "fill_down", "skip_broken", "anyway"


class Choices(NamedTuple):
    """None leaves it to the reader. A column goes by its heading, or as "column 3"."""

    scale: Scale | None = None
    user: str | None = None
    item: str | None = None
    rating: str | None = None
    skip: Sequence[str] = ()
    keep: Sequence[str] = ()  # columns that each hold one item's ratings, whatever they look like
    skip_lines: Sequence[int] = ()
    keep_lines: Sequence[int] = ()  # rows of a matrix that hold ratings, whatever they look like
    values: Mapping[Any, float | None] = {}
    sheet: str | None = None
    header: bool | int | None = None  # whether there is one, or its line
    layout: Literal["long", "wide"] | None = None
    swap: bool = False
    zero_is_unrated: bool | None = None
    implicit: bool | None = None
    separator: str | None = None
    multiline: bool | None = None  # whether a quoted cell may run over several lines
    fill_down: bool = False  # in a long table, a blank name is the one above it
    skip_broken: bool = False
    anyway: bool = False  # accept a reading that seems to make no sense


class UnsettledError(RefusalError):
    """A question about some lines. Each option maps a button's label to a value that settles it."""

    def __init__(self, question: str, *lines: int, **options: Mapping[str, Any]) -> None:
        super().__init__(question)
        self.question, self.lines, self.options = question, lines, options

    def __str__(self) -> str:
        ways = (f"{name}={to!r}" for name, own in self.options.items() for to in own.values())
        return f"{self.question} Pass {' or '.join(ways)}."


@dataclass
class Reading:
    """As far as the reader got. It has either ratings or an obstacle."""

    ratings: Ratings | None = None
    obstacle: RefusalError | None = None
    note: str = ""
    cautions: list[str] = field(default_factory=list)  # what may not be as the user meant
    sheets: list[str] = field(default_factory=list)
    sheet: str = ""
    opening: dict[int, list[str]] = field(default_factory=dict)  # the first rows, by line
    doubted: dict[int, list[str]] = field(default_factory=dict)  # the first that are asked about
    header: int = 0  # its line
    top: int = 0  # the line where the table starts
    totals: list[int] = field(default_factory=list)  # their lines, which are skipped unasked
    roles: dict[str, str | None] = field(default_factory=dict)  # None is still to be settled
    odd: dict[str, tuple[int, int, int]] = field(default_factory=dict)  # times, first line, column


def read_ratings(
    path: File, titles: File | None = None, scale: Scale | None = None, **choices: Any
) -> Ratings:
    """Where the Data page would ask, a ValueError names which of the `Choices` settles it."""
    from .reading import bytes_of, understand  # background jobs should not wait for pandas

    for name in ("skip", "keep", "skip_lines", "keep_lines"):
        if isinstance(choices.get(name), str | int):
            choices[name] = [choices[name]]
    chosen = refuses_unknown_options(Choices)(scale, **choices)
    for name in _FLAGS:
        check_choice(name, choices.get(name), (True, False, None))
    check_choice("layout", chosen.layout, ("long", "wide", None))
    reading = understand(bytes_of(path), None if titles is None else bytes_of(titles), chosen)
    if reading.ratings is None:
        raise reading.obstacle or RefusalError
    for caution in reading.cautions:
        warnings.warn(caution, stacklevel=2)
    return reading.ratings
