"""Marking each step, with an early slip carried forward."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import copysign, isfinite
from typing import TYPE_CHECKING, Literal

from ..diagnosis import leeway, rounds_to
from ..refusal import RefusalError
from ..steps import Step
from ..typed import Typed, read_number

if TYPE_CHECKING:
    from .problems import Problem


@dataclass(frozen=True)
class Mark:
    verdict: Literal["right", "follows", "wrong", "unreadable"]
    text: str


def mark(problem: "Problem", answers: Mapping[str, object]) -> dict[str, Mark]:
    """A mark for each answer given. Steps may be left out, down to the final value alone."""
    for name in answers.keys() - {step.name for step in problem.steps}:
        raise RefusalError(f'This problem has no step called "{name}".')
    marks: dict[str, Mark] = {}
    given: dict[Step, Typed] = {}
    sound: dict[Step, float] = {}
    for step in (step for step in problem.steps if step.name in answers):
        try:
            typed = read_number(answers[step.name])
        except RefusalError as error:
            marks[step.name] = Mark("unreadable", str(error))
            continue
        if _within(typed, *step.range({}), *step.range(sound)):
            marks[step.name], sound[step] = Mark("right", "Right."), typed.value
        elif len(sound) < len(given) and _follows(typed, step, given):
            text = "This follows correctly from your earlier number, so it earns its mark."
            marks[step.name] = Mark("follows", text)
        else:
            marks[step.name] = Mark("wrong", _near_miss(typed, step.value) or "Not right.")
        given[step] = typed
    return marks


def _follows(typed: Typed, step: Step, given: dict[Step, Typed]) -> bool:
    own = {earlier: answer.value for earlier, answer in given.items()}
    reached = step.replay(own)
    # Zeros lead only to zeros, which shows no method. Nor can a step follow a slip it doesn't use.
    if not typed.value or not isfinite(reached) or reached == step.replay({}):
        return False
    # A calculator holds more digits than were typed: each answer stands for all that round to it.
    unseen = sum(
        abs(step.replay(own | {earlier: answer.value + leeway(answer)}) - reached)
        for earlier, answer in given.items()
        if answer.decimals
    )
    return _within(typed, reached - unseen, reached + unseen, *step.range(own))


def _near_miss(typed: Typed, value: float) -> str:
    if typed.decimals is None:
        return ""
    if typed.decimals < 2 and rounds_to(value, typed):
        return "Close, but rounded too far. Give two decimals or more."
    if typed.decimals >= 2 and 0 < (value - typed.value) * copysign(1, value) < 10**-typed.decimals:
        return "Close, but the digits were cut off. Round the last one."
    if 0 < value < 1 and abs(typed.value - 100 * value) <= 0.5:
        return "That looks like a percentage. Add the % sign, or divide by 100."
    return ""


def score(problem: "Problem", marks: Mapping[str, Mark]) -> float:
    """The share of the marks earned. A right final value earns the steps that were left out."""
    last = marks.get(problem.steps[-1].name)
    left_out = len(problem.steps) - len(marks) if last and last.verdict == "right" else 0
    earned = sum(one.verdict in ("right", "follows") for one in marks.values())
    return (earned + left_out) / len(problem.steps)


def _within(typed: Typed, *values: float) -> bool:
    ends = [value for value in values if isfinite(value)]
    slack = max(leeway(typed), 5.1e-4)  # three right decimals are always enough
    return bool(ends) and min(ends) - slack <= typed.value <= max(ends) + slack
