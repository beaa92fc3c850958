"""Ratings as sorted index arrays, which take no room for a blank."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ..working.expression import Cell
from ..working.refusal import RefusalError
from .arrays import Floats, Ints, ranges
from .inputs import article_first, as_label, numbered

Place = Any  # a Python or a NumPy integer
SHORT_ROW = 8  # shorter rows add up quicker by bins, and longer ones as slices


@dataclass(frozen=True, eq=False)
class Rows:
    """The ratings seen from one side: a row is a user, or a row is an item."""

    noun: Literal["user", "item"]
    labels: tuple[str, ...]
    row_of: Ints
    column_of: Ints
    values: Floats

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def starts(self) -> Ints:
        return np.searchsorted(self.row_of, np.arange(len(self) + 1))

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def most_rated_first(self) -> Ints:
        return np.argsort(-self.counts, kind="stable")

    @cached_property
    def row_of_label(self) -> dict[str, int]:
        return {label: row for row, label in enumerate(self.labels)}

    def find(self, label: str) -> int | None:
        """Unless a row has that very label, "Matrix, The (1999)" finds "The Matrix (1999)"."""
        rows = self.row_of_label
        return rows[label] if label in rows else rows.get(article_first(label))

    def number(self, label: object) -> int:
        """The row with this label. Labels are text, so 1 finds "1" and never the second row."""
        if (row := self.find(as_label(label))) is None:
            raise UnknownLabelError(f'There is no {self.noun} called "{label}".')
        return row

    def numbers(self, labels: Any) -> Ints:
        distinct, places = numbered(labels, self.noun)
        return np.fromiter(map(self.number, distinct), np.intp)[places]

    def name(self, row: Place) -> str:
        """The label as a sentence would use it: a bare id reads as "user 15"."""
        label = self.labels[row]
        return f"{self.noun} {label}" if label.isdigit() else label

    def rated(self, row: Place) -> tuple[Ints, Floats]:
        """The columns that a row has a rating in, and those ratings."""
        span = slice(self.starts[row], self.starts[row + 1])
        return self.column_of[span], self.values[span]

    def positions(self, rows: Ints) -> Ints:
        return ranges(self.starts[rows], self.counts[rows])

    def totals(self, terms: Floats) -> Floats:
        """For each row, the sum of a number that is given for each rating."""
        if len(terms) < SHORT_ROW * len(self):
            return np.bincount(self.row_of, terms, len(self)).astype(float, copy=False)
        totals, used = np.zeros(len(self)), self.counts > 0
        totals[used] = np.add.reduceat(terms, self.starts[:-1][used])
        return totals

    def has(self, row: Place, column: Place) -> bool:
        return column in self.rated(row)[0]

    def get(self, row: Place, column: Place) -> float:
        columns, values = self.rated(row)
        return float(next(iter(values[columns == column]), np.nan))

    def filled_in(self, chosen: Ints, width: int, blank: float = np.nan) -> Floats:
        """Some rows laid out in full."""
        grid, positions = np.full(len(chosen) * width, blank, float), self.positions(chosen)
        cells = np.repeat(np.arange(len(chosen)) * width, self.counts[chosen])
        cells += self.column_of.take(positions)
        grid[cells] = self.values.take(positions)
        return grid.reshape(len(chosen), width)

    def cell(self, row: Place, column: Place) -> Cell:
        user, item = (row, column) if self.noun == "user" else (column, row)
        return Cell("ratings", int(user), int(item))

    def leading_cells(self, row: Place) -> list[Cell]:
        """The row's rated cells, or as many as a screen could show."""
        return [self.cell(row, column) for column in self.rated(row)[0][:30]]

    def keeping(self, keep: Any) -> "Rows":
        kept = self.row_of[keep], self.column_of[keep], self.values[keep]
        return Rows(self.noun, self.labels, *kept)


class UnknownLabelError(KeyError, RefusalError):
    """A user or an item that the table does not have."""

    def __str__(self) -> str:
        return str(self.args[0])
