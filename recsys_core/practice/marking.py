"""Marking each step, with an early slip carried forward."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ..diagnosis import leeway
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
        raise ValueError(f'This problem has no step called "{name}".')
    marks: dict[str, Mark] = {}
    own: dict[Step, float] = {}
    sound: dict[Step, float] = {}
    for step in (step for step in problem.steps if step.name in answers):
        try:
            typed = read_number(answers[step.name])
        except ValueError as error:
            marks[step.name] = Mark("unreadable", str(error))
            continue
        if _fits(typed, step, {}) or _fits(typed, step, sound):
            marks[step.name], sound[step] = Mark("right", "Right."), typed.value
        elif _fits(typed, step, own):
            text = "This follows correctly from your earlier number, so it earns its mark."
            marks[step.name] = Mark("follows", text)
        elif typed.decimals in (0, 1) and typed.value == round(step.value, typed.decimals or 0):
            marks[step.name] = Mark(
                "wrong", "Close, but rounded too far. Give two decimals or more."
            )
        else:
            marks[step.name] = Mark("wrong", "Not right.")
        own[step] = typed.value
    return marks


def score(problem: "Problem", marks: Mapping[str, Mark]) -> float:
    """The share of the marks earned. A right final value earns the steps that were left out."""
    last = marks.get(problem.steps[-1].name)
    left_out = len(problem.steps) - len(marks) if last and last.verdict == "right" else 0
    earned = sum(one.verdict in ("right", "follows") for one in marks.values())
    return (earned + left_out) / len(problem.steps)


def _fits(typed: Typed, step: Step, answers: Mapping[Step, float]) -> bool:
    low, high = step.range(answers)
    slack = max(leeway(typed), 5.1e-4)  # three right decimals are always enough
    return low - slack <= typed.value <= high + slack
