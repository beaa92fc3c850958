"""Marking each step, with an early slip carried forward."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..working.refusal import RefusalError, refuses_unknown_options
from ..working.steps import Step
from .choice import NEIGHBOURS, NeighbourChoice
from .problems import Problem
from .rounding import Interval, interval_of, near_miss
from .typed import Typed, read_number


@dataclass(frozen=True)
class Mark:
    verdict: Literal["right", "follows", "wrong", "unreadable"]
    text: str

    @property
    def is_earned(self) -> bool:
        return self.verdict in ("right", "follows")


RIGHT = Mark("right", "Right.")
FOLLOWS = Mark("follows", "This follows correctly from your earlier answer, so it earns its mark.")


@refuses_unknown_options
def mark(problem: Problem, answers: Mapping[str, object]) -> dict[str, Mark]:
    """A mark for each answer given. Steps may be left out, down to the final value alone."""
    for name in answers.keys() - {*problem.asked}:
        raise RefusalError(f'This problem has no step called "{name}".')
    ours = theirs = {step.name: step for step in problem.steps}
    marks: dict[str, Mark] = {}
    carried: dict[Step, Interval] = {}
    for name in problem.asked:
        try:
            if problem.choice and name == NEIGHBOURS:
                chosen = _mark_choice(problem.choice, answers.get(name), carried, marks)
                theirs = ours | {step.name: step for step in problem.choice.steps_with(chosen)}
                carried = {theirs[step.name]: given for step, given in carried.items()}
            if name == NEIGHBOURS or name not in answers:
                continue
            typed = read_number(answers[name])
        except RefusalError as error:
            marks[name] = Mark("unreadable", str(error))
            continue
        step, honest = theirs[name], interval_of(ours[name])
        if honest.accepts(typed.value):
            marks[name], carried[step] = RIGHT, honest.rounded()
            continue
        used = _answers_used(step, carried)
        slips = {one for one in used if marks[one.name] != RIGHT}
        repeated = {one for one in used if carried[one].exact == typed.value}
        astray = slips or step is not ours[name]
        if not astray or not interval_of(step, carried).accepts(typed.value):
            marks[name] = Mark("wrong", near_miss(typed, ours[name].value) or "Not right.")
        elif repeated and used == slips | repeated:  # such as √1 = 1, with no other right number
            marks[name] = Mark("wrong", "Not right. Repeating a number shows no method.")
        else:
            marks[name] = FOLLOWS
        carried[step] = _as_used_later(typed)
    return marks


def _mark_choice(
    choice: NeighbourChoice, answer: object, given: Mapping[Step, Interval], marks: dict[str, Mark]
) -> list[str]:
    """Add any mark for the choice, and say whom the student goes on to use."""
    implied = choice.best_by({step.name: interval.exact for step, interval in given.items()})
    if answer is None:
        return implied if len(given) == len(choice.options) else choice.right
    fault = choice.fault(chosen := choice.read(answer))
    wrong = FOLLOWS if chosen and chosen == implied else Mark("wrong", fault)
    marks[NEIGHBOURS] = wrong if fault else RIGHT
    return chosen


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


def score(problem: Problem, marks: Mapping[str, Mark], asked: Sequence[str] = ()) -> float:
    """The share earned, of all or of those `asked`. A right final value earns what was left out."""
    total = len(asked or problem.asked)
    left_out = total - len(marks) if marks.get(problem.asked[-1]) == RIGHT else 0
    return (sum(one.is_earned for one in marks.values()) + left_out) / total
