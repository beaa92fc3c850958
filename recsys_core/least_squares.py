"""With one side held still, a user's or an item's best factors solve a few linear equations."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from .factors.setup import ANCHOR, KINDS, OTHER, SYMBOLS, Parameters, Setup
from .ratings import Side
from .sparse.arrays import Floats
from .sparse.ridge import blocks_of, ridge_rows
from .sparse.rows import Rows
from .working.expression import Cell, Expr, Given, Quantity, Sum
from .working.steps import Step, Worked, as_markdown
from .working.sums import Index


def best_biases(setup: Setup, rows: Rows, others: Floats) -> Floats:
    """With no factors, a row's best bias is the damped mean of what the other side's leave over."""
    left_over = rows.values - (setup.mean + others).take(rows.column_of)
    best: Floats = rows.totals(left_over) / np.maximum(rows.counts + setup.bias_reg, 1)
    return best


def solve_side(setup: Setup, parameters: Parameters, side: Side) -> Parameters:
    """Half a sweep of alternating least squares: one side's best numbers, given the other's."""
    (own, own_bias), (held, held_bias) = KINDS[side], KINDS[OTHER[side]]
    r, features = setup.ratings, parameters[held]
    rows = r.sides(side)[0]
    if not len(features):
        return {**parameters, own_bias: best_biases(setup, rows, parameters[held_bias])}
    offsets = np.zeros(features.shape[1])
    penalties = [setup.reg] * len(features) + [setup.bias_reg] * setup.biases
    if setup.biases:  # a bias is one more factor, on which the other side always has 1
        features, offsets = np.vstack([features, offsets + 1]), setup.mean + parameters[held_bias]
    blocks, anchor = r.remember(("blocks", side), lambda: blocks_of(rows)), setup.anchor_of(side)
    best = ridge_rows(blocks, len(rows), features, offsets, np.array(penalties), anchor)
    return {**parameters, **({own: best[:-1], own_bias: best[-1]} if setup.biases else {own: best})}


class LeastSquares:
    """The unknowns w with the least Σ (w·f − y)² + Σ λ w². They solve A w = v.

    Each unknown has a feature f, with one number for each rating; a λ; a symbol; and a name.
    λ pulls the first of them towards their `anchors`, if they have any, and the rest towards 0.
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
        anchors: Sequence[Expr] = (),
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
        for k, anchor in enumerate(anchors):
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


def equations_for(setup: Setup, parameters: Parameters, side: Side, row: int) -> LeastSquares:
    """What `solve_side` solves for one row, with its working."""
    (own, own_bias), (held, held_bias) = KINDS[side], KINDS[OTHER[side]]
    rows = setup.ratings.sides(side)[0]
    (columns, ratings), letter = rows.rated(row), "ji"[side == "users"]
    best, anchor = solve_side(setup, parameters, side), setup.anchor_of(side)

    def feature(kind: str, k: int) -> Given:
        numbers = np.atleast_2d(parameters[kind])[k, columns]
        symbol = SYMBOLS[kind].replace("_k", f"_{{{k + 1}}}")
        return Given(symbol, numbers, lambda t: [Cell(kind, int(columns[t]), k)])

    targets: Expr = Given("y_{ij}", ratings, lambda t: [rows.cell(row, columns[t])])
    places: list[tuple[str, Index]] = [(own, (k, row)) for k in range(len(best[own]))]
    features = [feature(held, k) for k in range(len(places))]
    if setup.biases:
        targets = targets - Given(r"\mu", setup.mean) - feature(held_bias, 0)
        places, features = [*places, (own_bias, (row,))], [*features, Given("1", ratings**0)]
    symbols = [SYMBOLS[kind].replace("_k", f"_{{{at[0] + 1}}}") for kind, at in places]
    return LeastSquares(
        features,
        targets,
        [setup.reg_of(kind) for kind, _ in places],
        [Given(s, best[kind][at]) for s, (kind, at) in zip(symbols, places, strict=True)],
        [(s, setup.parameter_name(*place)) for s, place in zip(symbols, places, strict=True)],
        f"{letter}:r(i,j)=1",
        [Given(ANCHOR, a) for a in anchor[:, row]] if anchor is not None else [],
    )
