"""Lining up the ratings of many pairs of rows, ready for a formula to add them up."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..ratings import Ratings, Side
from ..working.expression import Cell, Given
from ..working.sums import Groups
from .arrays import Floats, Ints
from .rows import Rows


@dataclass(eq=False)
class Entries:
    """Ratings that are the terms of some sums. Each group of terms comes from one row."""

    table: Rows
    values: Floats
    groups: Groups
    row_of_group: Ints
    column_of: Callable[[slice | int], Ints]  # a function, as most formulas never need it

    @classmethod
    def all_of(cls, rows: Rows, owner: str = "") -> "Entries":
        """`owner` is the letter that a formula has for the row whose ratings are added."""
        over = rf"\mathrm{{all\ of}}\ {owner}" if owner else r"\mathrm{all}"
        groups = Groups(rows.row_of, len(rows), over, in_order=True)
        return cls(rows, rows.values, groups, np.arange(len(rows)), rows.column_of.__getitem__)

    @property
    def columns(self) -> Ints:
        return self.column_of(slice(None))

    def cell(self, term: int) -> Cell:
        return self.table.cell(self.row_of_group[self.groups.of[term]], int(self.column_of(term)))

    def given(self, symbol: str, numbers: Floats | None = None) -> Given:
        """The ratings, or other numbers in their places, as an operand that knows its cells."""
        return Given(symbol, self.values if numbers is None else numbers, lambda t: [self.cell(t)])


class Pairs:
    """Pair g is row `a[g]` with row `b[g]`.

    Each request is a place in `targets` with the other row to compare. Requests that repeat
    share a pair, and `of_request` says which.
    """

    def __init__(
        self, ratings: Ratings, side: Side, targets: Ints, places: Ints, others: Ints
    ) -> None:
        self.ratings, self.side, self.targets = ratings, side, targets
        self.rows, self.columns = ratings.sides(side)
        width = len(self.rows)
        requests = places * width + others
        wanted = np.zeros(len(targets) * width, bool)
        wanted[requests] = True
        self._wanted, self._slots = wanted, np.flatnonzero(wanted)
        self.count = len(self._slots)
        self._pair_of_slot = np.empty(len(wanted), np.intp)
        self._pair_of_slot[self._slots] = np.arange(self.count)
        self.of_request: Ints = self._pair_of_slot.take(requests)

    @classmethod
    def of_row(cls, ratings: Ratings, side: Side, row: int, others: Ints) -> "Pairs":
        return cls(ratings, side, np.array([row]), np.zeros(len(others), np.intp), others)

    @cached_property
    def a(self) -> Ints:
        return self.targets[self._slots // len(self.rows)]

    @cached_property
    def b(self) -> Ints:
        return self._slots % len(self.rows)

    @cached_property
    def shared(self) -> tuple[Entries, Entries]:
        """Both rows' ratings at the positions that both have rated."""
        rows, columns = self.rows, self.columns
        # Walk from each rating of a target to all other ratings in the same column.
        own = rows.positions(self.targets)
        own_columns = rows.column_of[own]
        reach = columns.counts[own_columns]
        if self.count * len(columns) < 2 * reach.sum():
            return self._from_grids(np.logical_and)
        theirs = columns.positions(own_columns)
        first_slots = np.repeat(np.arange(len(self.targets)) * len(rows), rows.counts[self.targets])
        slots = columns.column_of.take(theirs)
        slots += np.repeat(first_slots, reach)
        keep = np.flatnonzero(self._wanted.take(slots))
        kept = theirs.take(keep)
        return self._both(
            np.repeat(rows.values[own], reach).take(keep),
            columns.values.take(kept),
            self._pair_of_slot.take(slots.take(keep)),
            lambda terms: columns.row_of[kept[terms]],
        )

    @cached_property
    def either(self) -> tuple[Entries, Entries]:
        """Both rows' ratings at the positions that either has rated, with 0 for a blank."""
        rows, width = self.rows, max(len(self.columns), 1)
        if self.count * width < 4 * (rows.counts[self.a] + rows.counts[self.b]).sum():
            return self._from_grids(np.logical_or)
        own = [rows.positions(row) for row in (self.a, self.b)]
        keys = [
            np.repeat(np.arange(self.count) * width, rows.counts[row]) + rows.column_of[positions]
            for row, positions in zip((self.a, self.b), own, strict=True)
        ]
        merged = np.sort(np.concatenate(keys), kind="stable")
        union = merged[np.diff(merged, prepend=-1) != 0]
        x, y = np.zeros((2, len(union)))
        for filled, key, positions in zip((x, y), keys, own, strict=True):
            filled[np.searchsorted(union, key)] = rows.values[positions]
        return self._both(x, y, union // width, lambda terms: union[terms] % width)

    @property
    def shared_counts(self) -> Ints:
        return self.shared[0].groups.sizes

    def _from_grids(self, wanted: np.ufunc) -> tuple[Entries, Entries]:
        """Lay the rows out in full. That is less work when they are few, or have few blanks."""
        width = len(self.columns)
        x = self.rows.filled_in(self.targets, width).take(self._slots // len(self.rows), axis=0)
        y = self.rows.filled_in(self.b, width)
        cells = np.flatnonzero(wanted(~np.isnan(x), ~np.isnan(y)))
        x, y = x.take(cells), y.take(cells)
        x[np.isnan(x)] = y[np.isnan(y)] = 0
        return self._both(x, y, cells // width, lambda terms: cells[terms] % width)

    def _both(
        self, x: Floats, y: Floats, pair_of: Ints, column_of: Callable[[slice | int], Ints]
    ) -> tuple[Entries, Entries]:
        groups = Groups(pair_of, self.count)
        return (
            Entries(self.rows, x, groups, self.a, column_of),
            Entries(self.rows, y, groups, self.b, column_of),
        )
