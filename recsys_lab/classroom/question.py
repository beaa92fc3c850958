"""A question as a room stores it. It holds its own verdicts, so any server can mark it at once."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from recsys_core.practice.diagnosis import usual_answers
from recsys_core.practice.rounding import Interval, interval_of, near_miss
from recsys_core.practice.typed import read_number
from recsys_core.ratings import Scale
from recsys_core.working.numbers import percent, shown
from recsys_core.working.steps import Worked

from ..quiz.bank import Choice
from ..widgets.markup import Content, tag

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Verdict(NamedTuple):
    right: bool
    cause: str  # the slip or the choice, for counting; empty if none is known
    text: str  # for the student


class Question(Struct, frozen=True):
    title: str
    statement: str = ""  # our own HTML, which gives nothing away
    choices: tuple[Choice, ...] = ()
    accepted: tuple[float, float, float] = (0, 0, 0)  # the least, the exact and the most
    slips: tuple[tuple[float, str], ...] = ()
    scale: Scale = (0, 1)
    is_share: bool = False

    @property
    def value(self) -> float:
        return self.accepted[1]

    def written(self, value: float) -> str:
        return percent(value) if self.is_share else shown(value, 4 if abs(value) < 1 else 2)

    def read(self, typed: str) -> float:
        """For a share, 55 means 55%."""
        value = read_number(typed).value
        return value / 100 if self.is_share and value > 1 else value

    def verdict(self, typed: str) -> Verdict:
        if self.choices:
            choice = self.choices[LETTERS.index(typed)]
            return Verdict(choice.right, f"{typed}. {choice.text}", choice.why)
        number = read_number(typed)
        if self.read(typed) != number.value:
            number = read_number(f"{number.value:g}%")
        if Interval(*self.accepted).accepts(number.value):
            return Verdict(True, "", "")
        if close := near_miss(number, self.value):
            return Verdict(False, "Close, but not to two decimals.", close)
        # A guess such as 4 or 3.5 is a guess, even if some slip happens to give it.
        worked_out = number.decimals is None or number.decimals >= 2
        cause = next(
            (text for value, text in self.slips if worked_out and number.matches(value)), ""
        )
        return Verdict(False, cause, cause and f"Here is how that can come about. {cause}")


def about_number(
    title: str,
    statement: Content,
    answer: Worked | float,
    scale: Scale | None = None,
    is_share: bool = False,
) -> Question:
    if isinstance(answer, Worked):
        accepted, slips = interval_of(answer.last_step), tuple(usual_answers(answer))
    else:
        accepted, slips = Interval.around(answer).rounded(), ()
    value = accepted.exact
    low, high = scale or (
        (-1, 1) if -1 <= value < 0 else (0, 1) if 0 <= value <= 1 else sorted((0, 2 * value))
    )
    ends = float(min(low, value)), float(max(high, value))
    least, exact, most = map(float, accepted)
    return Question(
        title, tag("div.stack", statement)[:], (), (least, exact, most), slips, ends, is_share
    )


def about_choices(title: str, statement: Content, choices: Sequence[Choice]) -> Question:
    return Question(title, tag("div.stack", statement)[:], tuple(choices[: len(LETTERS)]))
