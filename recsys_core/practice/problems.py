"""Drawing questions until one is worth setting."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import isfinite
from random import Random

import numpy as np

from ..prediction import Prediction
from ..working.estimate import Estimate
from ..working.notation import escape_markdown
from ..working.numbers import digits_of, shown
from ..working.refusal import check_choice, refuses_unknown_options
from ..working.steps import Step, Worked
from .choice import NEIGHBOURS, NeighbourChoice
from .rounding import interval_of
from .slips import SLIPS
from .topics import TOPICS, WIDER, Figures, Question

CLEAR_GAP = 0.015  # between a trap and the answer; three times the leeway of two decimals


@dataclass(frozen=True)
class Problem(Question):
    topic: str = ""
    seed: int = 0
    title: str = ""

    @cached_property
    def choice(self) -> NeighbourChoice | None:
        return NeighbourChoice.of(self.result)

    @cached_property
    def steps(self) -> list[Step]:
        """The numbers to give. The last is the final value, and their names give nothing away."""
        return self.choice.steps if self.choice else self.result.steps

    @cached_property
    def asked(self) -> list[str]:
        """The names of all that is marked, in order: the steps, and any choice of neighbours."""
        names, roles = [s.name for s in self.steps], [s.quantity.role for s in self.steps]
        if self.choice:
            names.insert(roles.index("top"), NEIGHBOURS)
        return names

    def working_of(self, step: Step) -> tuple[Worked, Step]:
        """Where to diagnose a step. A similarity stands alone, whether or not it is chosen."""
        for one in self.choice.similarities.values() if self.choice else ():
            if (weight := one.weight).last_step.name == step.name:
                return weight, weight.last_step
        return self.result, step

    @property
    def value(self) -> float:
        return self.result.value

    def _repr_markdown_(self) -> str:
        words = escape_markdown(f"{self.text} {self.convention}")
        return "\n\n".join([words, *map(_markdown_table, self.tables)])


@lru_cache(maxsize=64)
@refuses_unknown_options
def generate(topic: str, seed: int, wider: bool = False) -> Problem:
    """A topic and a seed always give the same problem. `wider` ones have more possible answers."""
    check_choice("topic", topic, TOPICS)
    random = Random(f"{topic} {int(seed)}")
    draw = WIDER[topic] if wider and topic in WIDER else TOPICS[topic].draw
    while True:
        question = draw(random)
        if _is_sound(question) and _avoids(question, TOPICS[topic].traps):
            return Problem(**vars(question), topic=topic, seed=int(seed), title=TOPICS[topic].title)


def _is_sound(question: Question) -> bool:
    result = question.result
    if not isfinite(result.value) or (isinstance(result, Estimate) and result.raw != result.value):
        return False
    if isinstance(result, Prediction):
        # Rounding a similarity to two decimals must not change who the neighbours are.
        gaps = np.diff(np.sort(result.weights))
        return len(result.chosen) > 1 and bool(np.all(gaps > 0.02))
    is_similarity = result.quantity.role == "similarity"
    return abs(result.value) > 0.05 and not (is_similarity and abs(result.value) > 0.99)


def _avoids(question: Question, traps: tuple[str, ...]) -> bool:
    """Which draws pass decides each problem's numbers, so this test must stay as it is."""
    last = question.result.last_step
    ends = [last.value, *filter(isfinite, map(last.with_steps_rounded, (2, 3, 4)))]
    low, high = min(ends), max(ends)
    for trap in traps:
        other = SLIPS[trap].rework(question.result)
        if other and low - CLEAR_GAP <= other.value <= high + CLEAR_GAP:
            return False
    return True


def is_fair(problem: Problem) -> bool:
    """Whether every trap fails, even at two decimals, and so does an answer 3% off."""
    wrong = [0.97 * problem.value, 1.03 * problem.value]
    for other in filter(
        None, (SLIPS[t].rework(problem.result) for t in TOPICS[problem.topic].traps)
    ):
        for value in filter(isfinite, (other.value, other.last_step.with_steps_rounded(2))):
            wrong += [value, float(digits_of(value, 2))]
    return not any(map(interval_of(problem.result.last_step).accepts, wrong))


def cell_text(cell: float | str | None) -> str:
    return "?" if cell is None else cell if isinstance(cell, str) else shown(cell)


def _markdown_table(table: Figures) -> str:
    lines = [[table.title, *table.columns], ["---"] * (len(table.columns) + 1)]
    lines += [[n, *map(cell_text, row)] for n, row in zip(table.rows, table.cells, strict=True)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
