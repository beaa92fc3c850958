"""The words that a measure is written in: x and y, `mean`, `dot`, `length`, `total` and the sets.

A measure reads as if x and y were two lists. In fact each holds many pairs' lists end to end, and
a sum gives one total a pair. Blanks are dealt with here, so that no measure has to mention them.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..ratings import Ratings
from ..working.expression import (
    Expr,
    Given,
    Quantity,
    Sum,
    Unwritten,
    Wording,
    nodes_of,
    rewritten,
    sqrt,
)
from ..working.notation import Latex
from ..working.sums import Groups
from .arrays import Floats
from .pairs import Entries, Pairs
from .rows import Rows


class Lists(NamedTuple):
    """Which pairs x and y stand for, and how their blanks and their means are taken."""

    pairs: Pairs
    blanks_are_zero: bool
    shared_means: bool

    @property
    def entries(self) -> tuple[Entries, Entries]:
        return self.pairs.either if self.blanks_are_zero else self.pairs.shared

    def vectors(self) -> tuple["Vector", "Vector"]:
        return Vector(self, 0, lambda at: at.given("x_i")), Vector(
            self, 1, lambda at: at.given("y_i")
        )


class Vector(Unwritten):
    """x (`which` is 0) or y (1), at the shared positions. `at` gives it at any other positions."""

    def __init__(self, lists: Lists, which: int, at: Callable[[Entries], Expr]) -> None:
        super().__init__(at(lists.pairs.shared[which]))
        self.lists, self.which, self.at = lists, which, at


class Gap(Expr):
    """x − mean, without rounding error: 0.7 minus the mean of three 0.7s is not quite 0."""

    def __init__(self, x: Expr | float, centre: Expr) -> None:
        super().__init__("subtract", x, centre)

    @property
    def value(self) -> Floats:
        x = self.args[0].value
        gaps: Floats = x - self.args[1].value
        return gaps * (np.abs(gaps) > 1e-11 * np.abs(x))


class Mean(Vector):
    def __rsub__(self, x: Expr | float) -> Expr:
        return Gap(x, self)


def mean(x: Vector) -> Mean:
    """The list's mean: over the shared ratings or over all of its own, as the conventions say."""
    pairs, letter = x.lists.pairs, "xy"[x.which]
    bar = rf"\bar{{{letter}}}"
    if x.lists.shared_means:
        meaning = "The average of its ratings, counting shared positions only."
        means = mean_of(pairs.shared[x.which], f"{letter}_i", bar, meaning)
        return Mean(x.lists, x.which, lambda at: means[at.groups.of])
    means = own_mean(pairs.ratings, pairs.rows, bar)
    return Mean(x.lists, x.which, lambda at: means[at.row_of_group[at.groups.of]])


def column_mean(x: Vector) -> Mean:
    """At each position, the other side's mean: each user's, when items are compared."""
    means = own_mean(x.lists.pairs.ratings, x.lists.pairs.columns, r"\bar{r}_i")
    return Mean(x.lists, x.which, lambda at: means[at.columns])


def total(terms: Expr) -> Expr:
    """Σ over the positions compared. It is undefined if there are none."""
    lists = _vector_in(terms).lists
    groups = lists.entries[0].groups
    terms = _moved(terms, lists.entries) if lists.blanks_are_zero else terms
    return Sum(terms, groups).tidied(lambda sums: np.where(groups.sizes > 0, sums, np.nan))


def dot(x: Expr, y: Expr) -> Quantity:
    meaning = (
        "Take the means off, multiply the matching gaps, and add them up."
        if isinstance(x, Gap)
        else "Multiply the matching ratings and add them up."
    )
    # A blank that counts as 0 adds nothing to a product, so the shared positions always do.
    return dot_over(x, y, _vector_in(x).lists.pairs.shared[0].groups, meaning)


def length(x: Expr) -> Expr:
    vector = _vector_in(x)
    pairs, shared = vector.lists.pairs, vector.lists.pairs.shared[vector.which]

    def lengths(x: Expr, at: Entries) -> Quantity:
        return length_over(x, at.groups, lambda g: f"Length of {at.table.name(at.row_of_group[g])}")

    def own_lengths() -> Quantity:
        own = Entries.all_of(pairs.rows)
        return lengths(_moved(x, (own, own)), own)

    if not vector.lists.blanks_are_zero:
        return lengths(x, shared)
    # With blanks as 0, a row has the same length in every pair.
    constants = [float(n.value) for n in nodes_of(x) if isinstance(n, Given) and not n.value.ndim]
    key = pairs.side, _whole(x), *constants
    return pairs.ratings.remember(key, own_lengths)[shared.row_of_group]


def size(x: Vector) -> Expr:
    """|X|: how many ratings it has."""
    rows, row_of = x.lists.pairs.rows, x.lists.pairs.shared[x.which].row_of_group
    symbol = rf"\lvert {'XY'[x.which]} \rvert"
    return Given(symbol, rows.counts[row_of], lambda pair: rows.leading_cells(row_of[pair]))


def in_both(x: Vector, y: Vector) -> Quantity:
    """|X ∩ Y|: how many positions both have rated."""
    mine, theirs = x.lists.pairs.shared
    one = Given("1", np.ones(len(mine.values)), lambda t: [mine.cell(t), theirs.cell(t)])
    meaning = f"Count 1 for each {y.lists.pairs.columns.noun} where both have a rating."
    count = Sum(one, replace(mine.groups, subscript=r"i \in X \cap Y"))
    return count.named(r"\lvert X \cap Y \rvert", "In both sets", meaning, "both")


def dot_over(x: Expr, y: Expr, over: Groups, meaning: str) -> Quantity:
    symbol = r" \cdot ".join(f"({name})" if " " in name else name for name in map(_whole, (x, y)))
    return Sum(x * y, over).named(symbol, "Dot product", meaning, "dot")


def length_over(x: Expr, over: Groups | str, name: Wording) -> Quantity:
    meaning = "Square each number, add them up, and take the square root."
    return sqrt(Sum(x**2, over)).named(rf"\lVert {_whole(x)} \rVert", name, meaning, "length")


def mean_of(entries: Entries, term: str, symbol: str, meaning: str) -> Quantity:
    rows, groups, row_of = entries.table, entries.groups, entries.row_of_group
    average = Sum(entries.given(term), groups) / Given("n", groups.sizes)
    return average.named(symbol, lambda g: f"Mean of {rows.name(row_of[g])}", meaning, "mean")


def own_mean(r: Ratings, rows: Rows, symbol: str) -> Quantity:
    """Each row's mean over all of its ratings."""
    meaning = f"The average of all the ratings of this {rows.noun}."
    key, owner = ("mean", rows.noun, symbol), symbol.rstrip("}")[-1]  # the u of r̄ᵤ, or the x of x̄
    return r.remember(key, lambda: mean_of(Entries.all_of(rows, owner), "r", symbol, meaning))


def _vector_in(formula: Expr) -> Vector:
    return next(node for node in nodes_of(formula) if isinstance(node, Vector))


def _moved(formula: Expr, to: tuple[Entries, Entries]) -> Expr:
    """The same formula of x and y, at other positions."""
    return rewritten(formula, lambda v: v.at(to[v.which]) if isinstance(v, Vector) else None, False)


def _whole(entry: Expr) -> str:
    """The symbol of a whole list, from the formula of one entry: xᵢ − m gives x − m."""
    return re.sub("_[if]", "", Latex(symbolic=True).write(entry.written(None)))
