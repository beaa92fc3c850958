"""Marking each step, with an early slip carried forward."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ..working.refusal import RefusalError, refuses_unknown_options
from ..working.steps import Step
from .problems import Problem
from .rounding import Interval, interval_of, near_miss
from .typed import Typed, read_number


@dataclass(frozen=True)
class Mark:
    verdict: Literal["right", "follows", "wrong", "unreadable"]
    text: str


@refuses_unknown_options
def mark(problem: Problem, answers: Mapping[str, object]) -> dict[str, Mark]:
    """A mark for each answer given. Steps may be left out, down to the final value alone."""
    for name in answers.keys() - {step.name for step in problem.steps}:
        raise RefusalError(f'This problem has no step called "{name}".')
    marks: dict[str, Mark] = {}
    carried: dict[Step, Interval] = {}
    for step in (step for step in problem.steps if step.name in answers):
        try:
            typed = read_number(answers[step.name])
        except RefusalError as error:
            marks[step.name] = Mark("unreadable", str(error))
            continue
        honest = interval_of(step)
        if honest.accepts(typed.value):
            marks[step.name], carried[step] = Mark("right", "Right."), honest.rounded()
            continue
        used = _answers_used(step, carried)
        slips = {one for one in used if marks[one.name].verdict != "right"}
        repeated = {one for one in used if carried[one].exact == typed.value}
        if not slips or not interval_of(step, carried).accepts(typed.value):
            marks[step.name] = Mark("wrong", near_miss(typed, step.value) or "Not right.")
        elif repeated and used == slips | repeated:  # such as √1 = 1, with no other right number
            marks[step.name] = Mark("wrong", "Not right. Repeating a number shows no method.")
        else:
            text = "This follows correctly from your earlier number, so it earns its mark."
            marks[step.name] = Mark("follows", text)
        carried[step] = _as_used_later(typed)
    return marks


def _answers_used(step: Step, answered: Mapping[Step, Interval]) -> set[Step]:
    """The answers that go into a step, directly or through steps that were left out."""
    return {
        used
        for source in step.sources.values()
        for used in ({source} if source in answered else _answers_used(source, answered))
    }


def _as_used_later(typed: Typed) -> Interval:
    """A typed number may be rounded further, or a calculator may hold more of its digits."""
    low, exact, high = Interval.around(typed.value).rounded()
    unseen = typed.leeway if typed.decimals else 0
    return Interval(min(low, exact - unseen), exact, max(high, exact + unseen))


def score(problem: Problem, marks: Mapping[str, Mark]) -> float:
    """The share of the marks earned. A right final value earns the steps that were left out."""
    last = marks.get(problem.steps[-1].name)
    left_out = len(problem.steps) - len(marks) if last and last.verdict == "right" else 0
    earned = sum(one.verdict in ("right", "follows") for one in marks.values())
    return (earned + left_out) / len(problem.steps)
