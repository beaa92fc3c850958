"""Why is my answer different? Find the methods that give the student's number."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import isclose, isfinite, isnan
from typing import Literal, NamedTuple

from ..working.estimate import Estimate
from ..working.notation import escape_markdown
from ..working.numbers import shown
from ..working.refusal import refuses_unknown_options
from ..working.steps import Step, Worked, as_markdown
from .alternatives import Alternative, combined, is_small, with_one_change
from .rounding import interval_of, near_miss
from .typed import Typed, read_number


@dataclass(frozen=True)
class Diagnosis:
    """One way to the student's number. `theirs` is its first step that differs from `ours`."""

    kind: str
    text: str
    steps: list[Step]
    theirs: Step | None = None
    ours: Step | None = None
    alike: dict[str, str] = field(default_factory=dict)  # other kinds with this working, and texts

    @property
    def value(self) -> float:
        return self.steps[-1].value

    def _repr_markdown_(self) -> str:
        return f"{escape_markdown(self.text)}\n\n{as_markdown(self.steps)}"


class Judgement(NamedTuple):
    verdict: Literal["right", "near_miss", "no_number", "explained", "unknown"]
    text: str
    causes: list[Diagnosis]


@refuses_unknown_options
def diagnose(result: Worked, number: object, step: Step | None = None) -> list[Diagnosis]:
    """The likely ways to `number`, the likeliest first. Empty if it is right, or if none fits.

    The number is taken as the final answer, or as the answer to `step` if that is given.
    """
    return judge(result, number, step).causes


def judge(result: Worked, number: object, step: Step | None = None) -> Judgement:
    """The one verdict on a number. It is right here only if the quiz would mark it right."""
    typed, goal = read_number(number), step or result.last_step
    if isnan(goal.value):
        text = f"No number exists here. {result.reason}".strip()
        return Judgement("no_number", text, _causes(result, goal, typed))
    if typed.matches(goal.value):
        return Judgement("right", "That is our answer too.", [])
    if interval_of(goal).accepts(typed.value):
        # Another method can end this close to ours. An exact match then says more than rounding.
        if typed.is_precise and not _fits(typed, goal, result, rounding=True):
            text = "Rounding could explain that, but it is exactly what another method gives."
            if causes := _search(with_one_change(result), result, goal, typed):
                return Judgement("explained", text, causes)
        text = f"That counts as right. Ours is {shown(goal.value)}, and rounding explains the gap."
        return Judgement("right", text, [])
    if text := near_miss(typed, goal.value):
        return Judgement("near_miss", text, [])
    if causes := _causes(result, goal, typed):
        return Judgement("explained", "", causes)
    return Judgement("unknown", "None of the usual conventions or slips gives that number.", [])


def usual_answers(result: Worked) -> list[tuple[float, str]]:
    """What each usual slip or other convention gives, the commonest first. For marking a class."""
    singles = with_one_change(result)
    ends = (
        (float(end), text)
        for _, text, other in (*singles, *combined(result, singles, thorough=False))
        for end in {other.value, other.raw if isinstance(other, Estimate) else other.value}
    )
    return [(end, text) for end, text in ends if isfinite(end) and not isclose(end, result.value)]


def _causes(result: Worked, goal: Step, typed: Typed) -> list[Diagnosis]:
    """The simplest explanations that fit. Each further guess would also fit more by chance."""
    stopped = [
        Diagnosis(
            "stopped_early",
            f"It stops too soon: this is the step “{earlier.name}”.",
            _up_to(result, earlier),
            ours=goal,
        )
        for earlier in goal.sources.values()
        if earlier in result.steps
        and goal.quantity.role != "clip"  # that has a slip of its own
        and any(_fits(typed, earlier, result, rounding) for rounding in (False, True))
    ]
    singles, small = with_one_change(result), is_small(result)
    return (
        _search(singles, result, goal, typed) + stopped
        or _search(singles if small else [], result, goal, typed, rounding=True)
        or _search(combined(result, singles, small and typed.is_precise), result, goal, typed)
    )


def _search(
    methods: Iterable[Alternative], result: Worked, goal: Step, typed: Typed, rounding: bool = False
) -> list[Diagnosis]:
    """The methods that give the number. Those with the same working become one diagnosis."""
    found: dict[object, Diagnosis] = {}
    for kind, text, other in methods:
        for reached in _counterparts(other, result, goal, typed):
            if not _same(reached, goal) and _fits(typed, reached, other, rounding):
                steps = _up_to(other, reached)
                theirs, ours = _parting(steps, result)
                working = theirs.name, round(theirs.value, 9), round(reached.value, 9)
                if working in found:
                    found[working].alike[kind] = text
                else:
                    remark = " Earlier steps were rounded too." * rounding
                    found[working] = Diagnosis(kind, text + remark, steps, theirs, ours)
                break
    return list(found.values())


def _fits(typed: Typed, step: Step, working: Worked, rounding: bool) -> bool:
    """With `rounding`, each step shown is rounded alike. A whole interval would fit too much."""
    if not rounding:
        return typed.matches(step.value)
    decimals = (2, 3) if typed.is_precise else (2,)
    return any(typed.matches(step.with_steps_rounded(n, working.steps)) for n in decimals)


def _counterparts(other: Worked, result: Worked, goal: Step, typed: Typed) -> list[Step]:
    """The other method's steps that answer the same question as `goal`."""
    if goal is not result.last_step:
        return [step for step in other.steps if step.name == goal.name]
    raw = other.raw if isinstance(other, Estimate) else other.value
    # Our own result before clipping is no sign of any other change.
    if isinstance(result, Estimate) and isclose(raw, result.raw):
        return other.steps[-1:] if other.quantity is result.unclipped else []
    # Writing out a working is the slow part, so pass over those that end far away.
    if not any(isclose(typed.value, end, rel_tol=0.05, abs_tol=0.02) for end in (other.value, raw)):
        return []
    # By hand, people often stop before clipping.
    return [other.last_step] if raw == other.value else [other.last_step, other.steps[-2]]


def _up_to(working: Worked, last: Step) -> list[Step]:
    return working.steps[: working.steps.index(last) + 1]


def _same(one: Step, other: Step) -> bool:
    return isclose(one.value, other.value, abs_tol=1e-9)


def _parting(steps: list[Step], result: Worked) -> tuple[Step, Step | None]:
    ours = {step.name: step for step in result.steps}
    differing = (s for s in steps if s.name not in ours or not _same(s, ours[s.name]))
    theirs = next(differing, steps[-1])
    return theirs, ours.get(theirs.name)
