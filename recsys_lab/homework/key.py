"""What a marker needs for each mark: the working, the accepted range and the likely slips."""

from collections.abc import Iterable, Iterator
from functools import cache
from math import ceil, floor, isfinite
from typing import NamedTuple

from recsys_core.practice import TOPICS, Problem
from recsys_core.practice.alternatives import with_one_change
from recsys_core.practice.diagnosis import usual_answers
from recsys_core.practice.rounding import interval_of
from recsys_core.practice.slips import SLIPS
from recsys_core.working.numbers import is_rounded, shown
from recsys_core.working.steps import Step

SLIP_LEEWAY = 0.0051  # a slip is recognised at two decimals
MOST_SLIPS, SLIPS_PRINTED = 10, 3
HOW_TO_ANSWER = "Give each number to two decimals or more."
HOW_TO_MARK = (
    "Each numbered step is one mark. The ranges allow for rounding to two decimals or more at any "
    "point. A step that follows correctly from an earlier slip earns its mark too."
)


class Line(NamedTuple):
    """One mark."""

    name: str
    working: list[Step]  # the last is the answer; the choice of neighbours has none
    remark: str  # the range that is accepted, or who the neighbours are
    slips: list[tuple[float, str]]

    @property
    def likely(self) -> list[str]:
        return [f"{shown(value, 2)}: {text}" for value, text in self.slips[:SLIPS_PRINTED]]


def accepted(step: Step) -> tuple[float, float]:
    """The least and the greatest number that the quiz marks right, to four decimals."""
    honest = interval_of(step)
    ends = floor(round(honest.low * 1e4, 6)) / 1e4, ceil(round(honest.high * 1e4, 6)) / 1e4
    near = (round(end + n / 10**d, d) for end in ends for d in (2, 3, 4) for n in range(-6, 7))
    numbers = [*ends, *filter(honest.accepts, near)]
    return min(numbers), max(numbers)


def workings(problem: Problem) -> Iterator[list[Step]]:
    """For each step that is marked: whatever leads to it and is not yet worked out, and itself."""
    seen = set(problem.steps)

    def leading_to(step: Step) -> Iterator[Step]:
        for source in step.sources.values():
            if source not in seen:
                seen.add(source)
                yield from leading_to(source)
        yield step

    return (list(leading_to(step)) for step in problem.steps)


def key_to(problem: Problem) -> list[Line]:
    methods, traps = cache(with_one_change), [SLIPS[t].text for t in TOPICS[problem.topic].traps]

    def slips(step: Step) -> Iterable[tuple[float, str]]:
        working, goal = problem.working_of(step)
        if goal is working.last_step:
            return usual_answers(working)
        steps = ((own, one.text) for one in methods(working) for own in one.result.steps)
        return ((own.value, text) for own, text in steps if own.name == goal.name)

    def line(working: list[Step]) -> Line:
        low, high = accepted(step := working[-1])
        exact = high - low < 0.002 and not is_rounded(step.value, 2)
        span = shown(step.value) if exact else f"{shown(low)} to {shown(high)}"
        likely = sorted(slips(step), key=lambda slip: slip[1] not in traps)
        return Line(step.name, working, f"Accept {span}.", _apart(likely, low, high))

    lines = {working[-1].name: line(working) for working in workings(problem)}
    chosen = problem.choice
    who = [f"{', '.join(chosen.right)}.", *chosen.why_not.values()] if chosen else []
    return [lines.get(name) or Line(name, [], " ".join(who), []) for name in problem.asked]


def slips_that_pass(problem: Problem) -> list[str]:
    """The wrong methods whose answer, at two decimals, would be marked right."""
    honest = interval_of(problem.steps[-1])
    return [
        text for value, text in usual_answers(problem.result) if honest.accepts(round(value, 2))
    ]


def _apart(slips: Iterable[tuple[float, str]], low: float, high: float) -> list[tuple[float, str]]:
    """The commonest slips that can be told from the right answer. Two may share a number."""
    kept: dict[float, list[str]] = {}
    for value, text in slips:
        if isfinite(value) and not low - 2 * SLIP_LEEWAY < value < high + 2 * SLIP_LEEWAY:
            near = (other for other in kept if abs(value - other) <= 2 * SLIP_LEEWAY)
            kept.setdefault(next(near, value), []).append(text)
    return [(value, " Or: ".join(texts[:2])) for value, texts in kept.items()][:MOST_SLIPS]
