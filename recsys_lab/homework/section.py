"""What a bank is made of."""

from collections.abc import Sequence
from typing import NamedTuple

from recsys_core.practice import Problem

from ..quiz.bank import Concept

HOW_TO_TYPE = "Type each number as a decimal, to two places or more, and not as a fraction."


class Section(NamedTuple):
    """The questions from which a platform draws one for each student."""

    title: str
    questions: Sequence[Problem | Concept]

    def named(self) -> list[tuple[str, Problem | Concept]]:
        if len(self.questions) == 1:
            return [(self.title, self.questions[0])]
        return [(f"{self.title} {n}", one) for n, one in enumerate(self.questions, 1)]
