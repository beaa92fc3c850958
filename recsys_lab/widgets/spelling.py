"""How many decimals each value has on one screen."""

from collections.abc import Mapping, Sequence

import numpy as np

from recsys_core.working.expression import Term, evaluate
from recsys_core.working.numbers import DECIMALS, digits_of, is_rounded, shown
from recsys_core.working.steps import MOST_DECIMALS, Step


class Spelling:
    """A value is printed one way wherever it appears, and every step adds up as printed.

    So a value gets more than the usual decimals only if a step that uses it would otherwise miss
    its own last digit. `start` gives some values other decimals to start from.
    """

    def __init__(self, steps: Sequence[Step], start: Mapping[float, int] | None = None) -> None:
        self.steps = steps
        self.decimals = {_key(value): count for value, count in (start or {}).items()}
        with np.errstate(all="ignore"):
            # A longer value can unsettle a step that was done, so go round until none changes.
            while sum(map(self._lengthen_for, reversed(steps))):
                pass

    def decimals_of(self, value: float, usual: int = DECIMALS) -> int:
        return self.decimals.get(_key(value), usual)

    def shown(self, value: float, usual: int = DECIMALS) -> str:
        return shown(value, self.decimals_of(value, usual))

    def is_rounded(self, value: float) -> bool:
        return is_rounded(value, self.decimals_of(value))

    def _as_printed(self, number: Term) -> float:
        return float(digits_of(number.value, self.decimals_of(number.value)))

    def _lengthen_for(self, step: Step) -> int:
        """Add decimals to the step's shortest numbers until it adds up. Returns how many times."""
        wanted = self.decimals_of(step.value)
        for added in range(MOST_DECIMALS):
            rough = {n.value: self.decimals_of(n.value) for n in step.numbers}
            rough = {value: count for value, count in rough.items() if is_rounded(value, count)}
            fewest = min(rough.values(), default=MOST_DECIMALS)
            if fewest == MOST_DECIMALS or not np.isfinite(step.value):
                return added
            again = evaluate(step.term, self._as_printed)
            again = 0 if abs(again) < step.quantity.noise else again
            if digits_of(again, wanted) == digits_of(step.value, wanted):
                return added
            if not step.value and fewest > DECIMALS + 2:  # thirds never quite cancel
                return added
            self.decimals |= {_key(v): fewest + 1 for v, count in rough.items() if count == fewest}
        return MOST_DECIMALS


def _key(value: float) -> float:
    """The same for a number and its negative, and for one number reached by two routes."""
    return float(f"{abs(value):.11g}")
