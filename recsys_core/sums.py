"""The three things that a sum can run over."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from .arrays import Floats, Ints
from .expression import Index


@dataclass(eq=False)
class Groups:
    """One total for each group. `of[t]` is the group that term t belongs to."""

    of: Ints
    count: int
    subscript: str = "i"

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.of, minlength=self.count)

    def add_up(self, terms: Floats) -> Floats:
        if terms.ndim == 0:
            return self.sizes * terms
        if terms.ndim == 2:
            return np.array([self.add_up(row) for row in terms]).reshape(-1, self.count)
        return np.bincount(self.of, terms, self.count).astype(float, copy=False)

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

    def members(self, index: Index) -> tuple[int, Iterable[Index]]:
        return prod(self.shape), np.ndindex(self.shape)
