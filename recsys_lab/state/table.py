"""A small matrix that can be edited and fits in a link."""

from functools import lru_cache
from itertools import chain, product
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace

from recsys_core import Ratings, RefusalError
from recsys_core.working.numbers import shown

from ..files.cells import clean_name

MOST_LINES, MOST_CELLS, LONGEST_NAME = 50, 600, 60
ANY_NUMBER = -1000, 1000  # the scale of a table that is not only ratings

Name = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]
Names = Annotated[tuple[Name, ...], Meta(min_length=1, max_length=MOST_LINES)]
Rating = Annotated[float, Meta(ge=-1000, le=1000)]


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    users: Names
    items: Names
    rows: tuple[tuple[Rating | None, ...], ...]
    low: Rating = 1
    high: Rating = 5

    def __post_init__(self) -> None:
        if [len(row) for row in self.rows] != [len(self.items)] * len(self.users):
            raise RefusalError("The matrix does not match its names.")
        if not fits(len(self.users), len(self.items)):
            raise RefusalError(
                f"An editable matrix holds {MOST_LINES} rows or columns and {MOST_CELLS} cells at "
                "most. Upload larger data as a file."
            )
        if any(len(set(names)) < len(names) for names in (self.users, self.items)):
            raise RefusalError("That name is already in use. Each needs its own.")
        if not -1000 <= self.low < self.high <= 1000:
            raise RefusalError("The scale must run from low to high, within −1000 and 1000.")
        for (user, item), value in self.cells().items():
            if value is not None and not self.low <= value <= self.high:
                rating, scale = f"{shown(value)} for {user} on {item}", map(shown, self.scale)
                raise RefusalError(f"{rating} is outside the scale, {' to '.join(scale)}.")

    def cells(self) -> dict[tuple[str, str], float | None]:
        return dict(zip(product(self.users, self.items), chain(*self.rows), strict=True))

    @property
    def scale(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def takes_any_number(self) -> bool:
        return self.scale == ANY_NUMBER

    def names(self, axis: int) -> tuple[str, ...]:
        return self.items if axis else self.users

    def rated(self, row: int, column: int, value: float | None) -> "Table":
        rows = [list(line) for line in self.rows]
        rows[row][column] = value
        return replace(self, rows=tuple(map(tuple, rows)))

    def renamed(self, axis: int, place: int, typed: str) -> "Table":
        name = clean_name(typed)
        if not 0 < len(name) <= LONGEST_NAME:
            raise RefusalError(f"A name needs 1 to {LONGEST_NAME} characters.")
        names = (*self.names(axis)[:place], name, *self.names(axis)[place + 1 :])
        return replace(self, items=names) if axis else replace(self, users=names)

    def extended(self, axis: int, stem: str) -> "Table":
        names = self.names(axis)
        fresh = (f"{stem}{len(names) + more}" for more in range(1, MOST_LINES + 2))
        names = (*names, next(name for name in fresh if name not in names))
        if axis:
            return replace(self, items=names, rows=tuple((*row, None) for row in self.rows))
        return replace(self, users=names, rows=(*self.rows, (None,) * len(self.items)))

    def shortened(self, axis: int, place: int) -> "Table":
        if len(self.names(axis)) == 1:
            raise RefusalError("The matrix needs at least one row and one column.")
        names = self.names(axis)[:place] + self.names(axis)[place + 1 :]
        if axis:
            rows = tuple(row[:place] + row[place + 1 :] for row in self.rows)
            return replace(self, items=names, rows=rows)
        return replace(self, users=names, rows=self.rows[:place] + self.rows[place + 1 :])

    def unlike(self, other: "Table") -> dict[tuple[str, str], float | None]:
        """This table's ratings where they differ from the other's; all, if the names differ."""
        same_names = (self.users, self.items) == (other.users, other.items)
        theirs = other.cells().items() if same_names else ()
        return dict(cell for cell in self.cells().items() if cell not in theirs)

    def column(self, place: int) -> list[float]:
        return [np.nan if (value := row[place]) is None else value for row in self.rows]


def fits(users: int, items: int) -> bool:
    return max(users, items) <= MOST_LINES and users * items <= MOST_CELLS


@lru_cache(maxsize=64)
def ratings_of(table: Table) -> Ratings:
    return Ratings.from_matrix(table.rows, table.users, table.items, table.scale)


def table_of(r: Ratings) -> Table | None:
    """The ratings as an editable table, if they are few and plain enough to be one."""
    plain = max(map(len, r.users + r.items)) <= LONGEST_NAME and not r.genres
    if not (fits(len(r.users), len(r.items)) and plain and -1e3 <= r.scale[0] < r.scale[1] <= 1e3):
        return None
    block = r.block(np.arange(len(r.users)), np.arange(len(r.items))).tolist()
    rows = tuple(tuple(None if value != value else value for value in row) for row in block)
    return Table(r.users, r.items, rows, *r.scale)
