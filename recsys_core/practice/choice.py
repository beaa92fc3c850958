"""Choosing the neighbours: the part of a prediction that is a judgement, and not a number."""

from collections.abc import Mapping

import numpy as np

from ..prediction import Prediction, Verdict
from ..similarities import compare
from ..working.numbers import counted
from ..working.refusal import RefusalError
from ..working.steps import Step, Worked

NEIGHBOURS = "Neighbours"  # the name of this answer, beside the names of the steps
MOST_OPTIONS = 12


class NeighbourChoice:
    """`options` names every other row. `right` are the neighbours; `why_not` covers the rest."""

    def __init__(self, result: Prediction) -> None:
        self.result, rows = result, result.around.rows
        self.similarities = {
            rows.name(row): compare(result.seen, result.side, result.row, row, result.conventions)
            for row in range(len(rows))
            if row != result.row
        }
        self.options = list(self.similarities)
        self.right = [result.name_of(place) for place in result.chosen]
        self._place_of = {result.name_of(place): place for place in range(len(result.weights))}
        self.why_not = {one: self._why_not(one) for one in self.options if one not in self.right}

    @classmethod
    def of(cls, result: Worked) -> "NeighbourChoice | None":
        """None if nobody is left out, or if there are too many to go through by hand."""
        if not isinstance(result, Prediction):
            return None
        others = len(result.around.rows) - 1
        return cls(result) if len(result.chosen) < others <= MOST_OPTIONS else None

    @property
    def steps(self) -> list[Step]:
        """Every similarity that exists, then the average. So no step's name gives a neighbour."""
        weights = [one.weight.last_step for one in self.similarities.values() if not one.reason]
        own = {step.name: step for step in self.result.steps}
        roles = ("top", "bottom", "prediction", "clip")
        average = [step for step in own.values() if step.quantity.role in roles]
        return [own.get(step.name, step) for step in weights] + average

    def read(self, answer: object) -> list[str]:
        """The names in a list, or in text with one on each line."""
        given = answer if isinstance(answer, list | tuple | set) else str(answer).splitlines()
        names = {str(name).strip() for name in given} - {""}
        for name in names - {*self.options}:
            raise RefusalError(f"“{name}” is not one of {', '.join(self.options)}.")
        return [name for name in self.options if name in names]

    def fault(self, chosen: list[str]) -> str:
        """Why these are not the neighbours. Empty if they are."""
        if len(chosen) != len(self.right):
            wanted = counted(len(self.right), "neighbour")
            return f"This prediction has {wanted}, and you chose {len(chosen)}."
        return " ".join(self.why_not[name] for name in chosen if name in self.why_not)

    def best_by(self, typed: Mapping[str, float]) -> list[str]:
        """The neighbours, had the `typed` steps been right. Nobody, if that leaves a tie."""
        weights = {}
        for place in self.result.around.eligible.tolist():
            step = self.similarities[name := self.result.name_of(place)].weight.last_step
            weights[name] = typed.get(step.name, step.value)
        lowest = min(sorted(weights.values())[-len(self.right) :], default=0)
        best = [name for name, weight in weights.items() if weight >= lowest]
        return best if len(best) == len(self.right) else []

    def steps_with(self, chosen: list[str]) -> list[Step]:
        """The working from other neighbours than the right ones, if each has a rating to give."""
        if not chosen or not self.fault(chosen) or not self._place_of.keys() >= {*chosen}:
            return []
        places = np.array([self._place_of[name] for name in chosen])
        average = self.result.averaged(places, np.zeros_like(places), 1)
        return Worked(average, (0,), folded=self.result.folded).steps

    def _why_not(self, name: str) -> str:
        if name not in self._place_of:
            column = self.result.around.columns.name(self.result.column)
            user, item = (name, column) if self.result.side == "users" else (column, name)
            return f"{user} has not rated {item}, so {name} cannot be a neighbour."
        candidate = self.result.candidate(self._place_of[name])
        if candidate.verdict == Verdict.BEYOND_K:
            return f"{name} has the rating, but is not in the top {len(self.right)} by similarity."
        return f"{name} is left out. {candidate.why.rstrip('.')}."
