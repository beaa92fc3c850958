"""With one side held still, a user's or an item's best factors solve a few linear equations."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from .sparse.arrays import Floats
from .working.expression import Expr, Quantity, Sum
from .working.steps import Step, Worked, as_markdown


class LeastSquares:
    """The unknowns w with the least Σ (w·f − y)² + Σ λ w². They solve A w = v.

    Each unknown has a feature f, with one number for each rating; a λ; a symbol; and a name.
    λ pulls those that have `anchors` towards them, and the rest towards 0.
    `solved` is what the run found. The working of three or more unknowns checks it.
    """

    def __init__(
        self,
        features: Sequence[Expr],
        targets: Expr,
        penalties: Sequence[Expr],
        solved: Sequence[Expr],
        names: Sequence[tuple[str, str]],
        over: str,
        anchors: Mapping[int, Expr],
    ) -> None:
        self.names, self.solved, size = names, solved, len(features)
        self.features: Floats = np.array([f.value for f in features]).T  # ratings × unknowns
        self.targets = targets.value
        self.a: dict[tuple[int, int], Quantity] = {}
        for k, m in combinations_with_replacement(range(size), 2):
            f, g = features[k], features[m]
            entry = Sum(f**2, over) + penalties[k] if k == m else Sum(f * g, over)
            meaning = (
                "Square the numbers that are held still, add them up, and add λ."
                if k == m
                else "Multiply two columns of the numbers that are held still, and add."
            )
            name = f"Equation {k + 1}, unknown {m + 1}"
            self.a[k, m] = self.a[m, k] = entry.named(f"A_{{{k + 1},{m + 1}}}", name, meaning, "a")
        meaning = "Multiply one column by the ratings that it must explain, and add."
        sums: list[Expr] = [Sum(f * targets, over) for f in features]
        for k, anchor in anchors.items():
            sums[k] += penalties[k] * anchor
        self.v = [
            total.named(f"v_{{{k}}}", f"Equation {k}, right side", meaning, "v")
            for k, total in enumerate(sums, 1)
        ]
        self.matrix = np.array([[self.a[k, m].value for m in range(size)] for k in range(size)])
        self.right = np.array([v.value for v in self.v])
        self.solution = np.array([w.value for w in solved])

    def unknown(self, k: int) -> Worked:
        a, v, others = self.a, self.v, [m for m in range(len(self.v)) if m != k]
        if len(others) == 1 and np.linalg.cond(self.matrix) < 1e8:
            [m], meaning = others, "Two equations in two unknowns, solved by Cramer's rule."
            formula = (v[k] * a[m, m] - a[k, m] * v[m]) / (a[k, k] * a[m, m] - a[k, m] ** 2)
        else:
            rest: Expr = v[k]
            for m in others:
                rest = rest - a[k, m] * self.solved[m]
            formula, meaning = rest / a[k, k], "One equation in one unknown: divide."
            if others:
                meaning = "The computer solves the equations together. Put the others in to check."
        symbol, name = self.names[k]
        return Worked(
            formula.named(r"\text{new }" + symbol, f"New value of {name}", meaning, "update"),
            reason="Any value fits equally well, so 0 is used.",
        )

    @cached_property
    def steps(self) -> list[Step]:
        """The entries of A, those of v, then the unknowns."""
        found = {s.quantity: s for k in range(len(self.v)) for s in self.unknown(k).steps}
        return sorted(found.values(), key=lambda s: ("a", "v", "update").index(s.quantity.role))

    def _repr_markdown_(self) -> str:
        return as_markdown(self.steps)
