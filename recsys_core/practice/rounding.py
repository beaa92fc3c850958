"""How far honest rounding can move a result, found by carrying an interval through its formula."""

from collections.abc import Mapping
from functools import reduce
from itertools import product
from math import copysign, isfinite, nan
from typing import NamedTuple

import numpy as np

from ..working.expression import OPERATIONS, Term
from ..working.steps import Step
from .typed import Typed

# Rounding moves a number by half a unit. Rounding it again, as in 0.9446 → 0.945 → 0.95, can
# bring that up to 0.555… of a unit.
FURTHEST = 5 / 9


class Interval(NamedTuple):
    low: float
    exact: float
    high: float

    @classmethod
    def around(cls, exact: float, slack: float = 0) -> "Interval":
        return cls(exact - slack, exact, exact + slack)

    def rounded(self) -> "Interval":
        """Widened to hold every rounding to two or more decimals. 3 and 0.25 stay as they are."""
        nudges = {decimals: (FURTHEST - 0.5) * 10.0**-decimals for decimals in range(2, 7)}
        lows = (round(self.low - nudge, decimals) for decimals, nudge in nudges.items())
        highs = (round(self.high + nudge, decimals) for decimals, nudge in nudges.items())
        return Interval(min(self.low, *lows), self.exact, max(self.high, *highs))

    def accepts(self, number: float) -> bool:
        """Whether it is a value in here, rounded. A stray digit worth under 0.1% is let off."""
        units = (10.0**-n for n in (2, 3) if abs(number - round(number, n)) < 1e-9)
        unit = next(units, min(max(abs(number) / 1000, 0.0001), 0.001))
        return self.low - FURTHEST * unit <= number <= self.high + FURTHEST * unit


def interval_of(step: Step, carried: Mapping[Step, Interval] | None = None) -> Interval:
    """What the step can come to if any number on the way is rounded, or is not.

    `carried` stands in for the results of earlier steps.
    """
    known = dict(carried or {})

    def operand(term: Term, within: Step) -> Interval:
        source = within.sources.get(term.source)
        if source is None:
            return result(term, within).rounded()
        if source not in known:
            known[source] = operand(source.term, source)
        return known[source]

    def result(term: Term, within: Step) -> Interval:
        if term.op == "number":
            return operand(term, within) if term.source else Interval.around(term.value)
        parts = [operand(part, within) for part in term.parts]
        if term.op in ("sum", "rest"):
            return reduce(lambda a, b: _apply("add", a.rounded(), b), parts, Interval.around(0))
        return _apply(term.op, *parts)

    with np.errstate(all="ignore"):
        return result(step.term, step)


def _apply(op: str, *parts: Interval) -> Interval:
    exact = float(OPERATIONS[op](*(part.exact for part in parts)))
    if not isfinite(exact):
        return Interval.around(nan)
    # Every operation has its extremes at the ends of its operands, or where one of them is 0.
    corners = product(*({*part, min(max(0.0, part.low), part.high)} for part in parts))
    values = [value for at in corners if isfinite(value := float(OPERATIONS[op](*at)))]
    return Interval(min(values), exact, max(values))


def near_miss(typed: Typed, value: float) -> str:
    """What is wrong, if a number is the value but badly written."""
    if typed.decimals is None:
        return ""
    unit = 10.0**-typed.decimals
    if typed.decimals < 2 and abs(typed.value - value) <= unit / 2:
        return "Close, but rounded too far. Give two decimals or more."
    if typed.decimals >= 2 and 0 < (value - typed.value) * copysign(1, value) < unit - 1e-9:
        return "Close, but the digits were cut off. Round the last one."
    if 0.05 < value < 1 and abs(typed.value - 100 * value) <= max(unit / 2, 0.005):
        return "That looks like a percentage. Add the % sign, or divide by 100."
    return ""
