"""The three things that a sum can run over. Each can add up, and say where a total's terms are."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..sparse.arrays import BLOCK_TERMS, Floats, Ints, rectangles

Index = tuple[int, ...]
Members = tuple[int, Iterable[Index]]  # how many terms one total has, and where they are


class Picked(NamedTuple):
    """`table[positions].T`, too large to lay out whole. A sum picks a block of it at a time."""

    table: Floats
    positions: Ints

    def at(self, terms: slice | Ints) -> Floats:
        return self.table.take(self.positions[terms], axis=0)


@dataclass
class Everything:
    """One total of a whole array."""

    subscript: str

    def add_up(self, terms: Floats) -> Any:
        return np.add.reduce(terms, axis=None)

    def add_up_products(self, left: Floats, right: Floats) -> Any:
        return self.add_up(left * right)

    def members(self, index: Index, term: Any) -> Members:
        terms = term.value
        return terms.size, np.ndindex(terms.shape)


@dataclass
class FirstAxis:
    """One total for each column, such as a sum over the factors."""

    count: int
    subscript: str = "k"

    def add_up(self, terms: Floats) -> Any:
        return np.add.reduce(terms, axis=0)

    def add_up_products(self, left: Any, right: Any) -> Any:
        if isinstance(left, Picked):
            blocks = (slice(t, t + BLOCK_TERMS) for t in range(0, len(left.positions), BLOCK_TERMS))
            return np.concatenate([np.einsum("tk,tk->t", left.at(b), right.at(b)) for b in blocks])
        return np.einsum("kt,kt->t", left, right)  # never holds all the products

    def members(self, index: Index, term: Any) -> Members:
        return self.count, ((row, *index[-1:]) for row in range(self.count))


@dataclass(eq=False)
class Groups:
    """One total for each group. `of[t]` is the group that term t belongs to."""

    of: Ints
    count: int
    subscript: str = "i"
    in_order: bool = False  # a promise that each group's terms lie together, the groups in turn

    @cached_property
    def sizes(self) -> Ints:
        if self.in_order:
            return np.diff(np.searchsorted(self.of, np.arange(self.count + 1)))
        return np.bincount(self.of, minlength=self.count)

    @cached_property
    def _blocks(self) -> list[tuple[Ints, Ints]]:
        short = self.of.astype(np.min_scalar_type(self.count))  # sorted by radix, which is quicker
        order = np.append(np.argsort(short, kind="stable"), -1)
        return [(groups, order.take(at)) for groups, at in rectangles(self.sizes)]

    def add_up(self, terms: Floats) -> Floats:
        if not self.in_order:
            return np.bincount(self.of, terms, self.count).astype(float, copy=False)
        totals, used = np.zeros(self.count), self.sizes > 0  # several times quicker than bins
        totals[used] = np.add.reduceat(terms, (np.cumsum(self.sizes) - self.sizes)[used])
        return totals

    def add_up_products(self, left: Floats, right: Any) -> Floats:
        if isinstance(right, Picked):
            totals, padded = np.zeros((self.count, right.table.shape[1])), np.append(left, 0)
            for groups, terms in self._blocks:
                totals[groups] = (padded.take(terms)[:, None] @ right.at(terms))[:, 0]
            return totals.T
        if right.ndim < 2:
            return self.add_up(left * right)
        return np.array([self.add_up(left * row) for row in right]).reshape(-1, self.count)

    def members(self, index: Index, term: Any) -> Members:
        terms = np.flatnonzero(self.of == index[-1])
        return len(terms), ((*index[:-1], int(term)) for term in terms)
