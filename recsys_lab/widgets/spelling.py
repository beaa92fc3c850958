"""How many decimals each value has on one screen."""

from collections.abc import Mapping, Sequence

import numpy as np

from recsys_core.working.expression import Term, evaluate
from recsys_core.working.numbers import DECIMALS, digits_of, is_rounded, shown
from recsys_core.working.steps import MOST_DECIMALS, Step


class Spelling:
    """A value is printed one way wherever it appears, and every step adds up as printed.

    A step that would miss its last digit gives up that digit, if no later step needs it. Otherwise
    the numbers that it puts in get more. `start` gives some values other decimals to start from.
    """

    def __init__(self, steps: Sequence[Step], start: Mapping[float, int] | None = None) -> None:
        self.steps = steps
        self.decimals = {_key(value): count for value, count in (start or {}).items()}
        with np.errstate(all="ignore"):
            # A change can unsettle a step that was done, so go round until none changes.
            while sum(map(self._mend, reversed(steps))):
                pass

    def decimals_of(self, value: float, usual: int = DECIMALS) -> int:
        return self.decimals.get(_key(value), usual)

    def shown(self, value: float, usual: int = DECIMALS) -> str:
        return shown(value, self.decimals_of(value, usual))

    def is_rounded(self, value: float) -> bool:
        return is_rounded(value, self.decimals_of(value))

    def _as_printed(self, number: Term) -> float:
        return float(digits_of(number.value, self.decimals_of(number.value)))

    def _rough(self, step: Step) -> dict[float, int]:
        """The numbers that a step puts in rounded, and could still put in longer."""
        counts = {number.value: self.decimals_of(number.value) for number in step.numbers}
        return {v: n for v, n in counts.items() if n < MOST_DECIMALS and is_rounded(v, n)}

    def _adds_up(self, step: Step) -> bool:
        if not (self._rough(step) and np.isfinite(step.value)):
            return True
        again, wanted = evaluate(step.term, self._as_printed), self.decimals_of(step.value)
        if not step.value:  # thirds never quite cancel
            return abs(again) < 0.5 * 10.0**-wanted
        return digits_of(again, wanted) == digits_of(step.value, wanted)

    def _mend(self, step: Step) -> bool:
        """Make one step add up, and say whether that changed anything."""
        if self._adds_up(step):
            return False
        key = _key(step.value)
        later = [one for one in self.steps if step in one.sources.values()]
        if later and key >= 1 and key not in self.decimals:
            self.decimals[key] = DECIMALS - 1
            if all(map(self._adds_up, [step, *later])):
                return True
            self.decimals[key] = DECIMALS
        while not self._adds_up(step):
            fewest = min((rough := self._rough(step)).values())
            self.decimals |= {_key(v): fewest + 1 for v, count in rough.items() if count == fewest}
        return True


def _key(value: float) -> float:
    """The same for a number and its negative, and for one number reached by two routes."""
    return float(f"{abs(value):.11g}")
