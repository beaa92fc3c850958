"""The three things that a sum can run over."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from ..sparse.arrays import Floats, Ints
from .expression import Index


@dataclass(eq=False)
class Groups:
    """One total for each group. `of[t]` is the group that term t belongs to."""

    of: Ints
    count: int
    subscript: str = "i"
    in_order: bool = False  # a promise that each group's terms lie together, the groups in turn

    @cached_property
    def _used(self) -> Ints:
        return np.flatnonzero(self.sizes)

    @cached_property
    def _starts(self) -> Ints:
        starts: Ints = (np.cumsum(self.sizes) - self.sizes)[self._used]
        return starts

    @cached_property
    def sizes(self) -> Ints:
        if self.in_order:
            return np.diff(np.searchsorted(self.of, np.arange(self.count + 1)))
        return np.bincount(self.of, minlength=self.count)

    def add_up(self, terms: Floats) -> Floats:
        if terms.ndim == 0:
            return self.sizes * terms
        if self.in_order:  # several times quicker than counting into bins
            totals = np.zeros(self.count)
            totals[self._used] = np.add.reduceat(terms, self._starts)
            return totals
        return np.bincount(self.of, terms, self.count).astype(float, copy=False)

    def add_up_products(self, left: Floats, right: Floats) -> Floats:
        if right.ndim < 2:
            return self.add_up(left * right)
        return np.array([self.add_up(left * row) for row in right]).reshape(-1, self.count)

    def members(self, index: Index) -> tuple[int, Iterable[Index]]:
        terms = np.flatnonzero(self.of == index[-1])
        return len(terms), ((*index[:-1], int(term)) for term in terms)


@dataclass
class FirstAxis:
    """One total for each column, such as a sum over the factors."""

    count: int
    subscript: str = "k"

    def add_up(self, terms: Floats) -> Floats:
        total: Floats = np.add.reduce(terms, axis=0)
        return total

    def add_up_products(self, left: Floats, right: Floats) -> Floats:
        total: Floats = np.einsum("kt,kt->t", left, right)
        return total

    def members(self, index: Index) -> tuple[int, Iterable[Index]]:
        return self.count, ((row, *index[-1:]) for row in range(self.count))


@dataclass
class Everything:
    """One total of a whole array."""

    shape: tuple[int, ...]
    subscript: str = "i"

    def add_up(self, terms: Floats) -> Floats:
        total: Floats = np.add.reduce(terms, axis=None)
        return total

    def add_up_products(self, left: Floats, right: Floats) -> Floats:
        return self.add_up(left * right)

    def members(self, index: Index) -> tuple[int, Iterable[Index]]:
        return prod(self.shape), np.ndindex(self.shape)
