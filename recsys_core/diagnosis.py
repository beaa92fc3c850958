"""Why is my answer different? Find the methods that give the student's number."""

from dataclasses import dataclass
from math import isclose, isnan

from .notation import escape_markdown
from .slips import SLIPS
from .steps import EARLY_ROUNDINGS, Step, Worked
from .typed import Typed, read_number


@dataclass(frozen=True)
class Diagnosis:
    """One way to the student's number. `theirs` is its first step that differs from `ours`."""

    kind: str
    text: str
    steps: list[Step]
    theirs: Step | None = None
    ours: Step | None = None

    @property
    def value(self) -> float:
        return self.steps[-1].value

    def _repr_markdown_(self) -> str:
        return "\n\n".join([escape_markdown(self.text), *(s._repr_markdown_() for s in self.steps)])


def leeway(typed: Typed) -> float:
    """Half a unit of the last decimal typed. Under two decimals, "0.9" would match too much."""
    return 0.5 * 10.0 ** -min(max(typed.decimals if typed.decimals is not None else 4, 2), 4) + 1e-9


def rounds_to(value: float, typed: Typed) -> bool:
    """Whether the value, rounded as far as the typed number was, is that number."""
    coarse = 0.5 * 10.0**-typed.decimals if typed.decimals is not None else 0
    return abs(typed.value - value) <= max(coarse, leeway(typed))


def diagnose(result: Worked, number: object, step: Step | None = None) -> list[Diagnosis]:
    """The likely ways to `number`, the likeliest first. Empty if it is right, or if none fits.

    The number is taken as the final answer, or as the answer to `step` if that is given.
    """
    typed, goal = read_number(number), step or result.last_step

    def near(value: float) -> bool:
        return abs(typed.value - value) <= leeway(typed)

    def near_if_rounded(reached: Step) -> bool:
        return any(near(reached.replay({}, decimals)) for decimals in EARLY_ROUNDINGS)

    def within_rounding(reached: Step) -> bool:
        low, high = reached.range({})
        return near(min(max(typed.value, low), high))

    if near(goal.value):
        return []
    exact, rounded = [], []
    if within_rounding(goal):
        text = "The method is right, but earlier steps were rounded. Round only at the end."
        exact.append(Diagnosis("rounded_early", text, _up_to(result.steps, goal)))
    for kind, slip in SLIPS.items():
        other = slip.rework(result)
        reached = other and _counterpart(other, result, goal)
        if not other or not reached:
            continue
        if reached.quantity.role == "clip" and not near(reached.value):
            reached = other.steps[-2]  # by hand, people often stop before clipping
        if isnan(reached.value) or _same(reached, goal):
            continue
        if near(reached.value):
            exact.append(_diagnosis(kind, slip.text, _up_to(other.steps, reached), result))
        elif near_if_rounded(reached):
            text = f"{slip.text} Earlier steps were rounded too."
            rounded.append(_diagnosis(kind, text, _up_to(other.steps, reached), result))
    for earlier in goal.sources.values():
        if earlier in result.steps and (near(earlier.value) or near_if_rounded(earlier)):
            text = f"It stops too soon: this is the step “{earlier.name}”."
            exact.append(Diagnosis("stopped_early", text, _up_to(result.steps, earlier), ours=goal))
    return exact or rounded


def _counterpart(other: Worked, result: Worked, goal: Step) -> Step | None:
    if goal is result.last_step:
        return other.last_step
    return next((step for step in other.steps if step.name == goal.name), None)


def _up_to(steps: list[Step], last: Step) -> list[Step]:
    return steps[: steps.index(last) + 1]


def _same(one: Step, other: Step) -> bool:
    return isclose(one.value, other.value, abs_tol=1e-9)


def _diagnosis(kind: str, text: str, steps: list[Step], result: Worked) -> Diagnosis:
    ours = {step.name: step for step in result.steps}
    differing = (s for s in steps if s.name not in ours or not _same(s, ours[s.name]))
    theirs = next(differing, steps[-1])
    return Diagnosis(kind, text, steps, theirs, ours.get(theirs.name))
