"""A table of ratings, stored as sorted index arrays."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self, TypeVar

import numpy as np

from .sparse.arrays import Floats, Ints, ranges
from .working.expression import Cell
from .working.numbers import counted
from .working.refusal import RefusalError, refuses_unknown_options

Side = Literal["users", "items"]
Scale = tuple[float, float]
Place = Any  # a Python or a NumPy integer
T = TypeVar("T")

LARGEST_RATING = 1e9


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
    def _numbers(self) -> dict[str, int]:
        return {label: row for row, label in enumerate(self.labels)}

    def number(self, label: object) -> int:
        """The row with this label. Labels are text, so 1 finds "1" and never the second row."""
        try:
            return self._numbers[as_label(label)]
        except KeyError:
            raise UnknownLabelError(f'There is no {self.noun} called "{label}".') from None

    def name(self, row: Place) -> str:
        """The label as a sentence would use it: a bare id reads as "user 15"."""
        label = self.labels[row]
        return f"{self.noun} {label}" if label.isdigit() else label

    def span(self, row: Place) -> slice:
        return slice(self.starts[row], self.starts[row + 1])

    def positions(self, rows: Ints) -> Ints:
        return ranges(self.starts[rows], self.counts[rows])

    def find(self, row: int, column: int) -> int | None:
        """Where this cell's rating is stored, or None if it has none."""
        span = self.span(row)
        position = int(span.start + np.searchsorted(self.column_of[span], column))
        return position if position < span.stop and self.column_of[position] == column else None

    def cell(self, row: Place, column: Place) -> Cell:
        user, item = (row, column) if self.noun == "user" else (column, row)
        return Cell("ratings", int(user), int(item))

    def leading_cells(self, row: int) -> list[Cell]:
        """The row's rated cells, or as many as a screen could show."""
        return [self.cell(row, column) for column in self.column_of[self.span(row)][:30]]

    def keeping(self, keep: Any) -> "Rows":
        return Rows(
            self.noun, self.labels, self.row_of[keep], self.column_of[keep], self.values[keep]
        )


class UnknownLabelError(KeyError, RefusalError):
    """A user or an item that the table does not have."""

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True, eq=False, repr=False)
class Ratings:
    """Who rated what. Build one with `from_matrix` or `from_triples`; it never changes."""

    by_user: Rows
    items: tuple[str, ...]
    stated_scale: Scale | None = None
    duplicates: int = 0
    genres: tuple[tuple[str, ...], ...] | None = None
    _memory: dict[Hashable, Any] = field(default_factory=dict, init=False)
    _item_memory: dict[Hashable, Any] = field(default_factory=dict)  # derived tables share it

    @classmethod
    @refuses_unknown_options
    def from_matrix(
        cls,
        rows: Iterable[Iterable[float | None]],
        users: Iterable[object] | None = None,
        items: Iterable[object] | None = None,
        scale: Scale | None = (1, 5),
    ) -> Self:
        """One row for each user. None or NaN means not rated."""
        grid = [list(row) for row in (np.asarray(rows) if hasattr(rows, "shape") else rows)]
        if len({len(row) for row in grid}) != 1:
            raise RefusalError(
                "The matrix needs at least one row, and all rows of the same length."
            )
        matrix = _numbers(grid)
        user_labels = _matrix_labels(users, "user", "U", matrix.shape[0])
        item_labels = _matrix_labels(items, "item", "M", matrix.shape[1])
        user_of, item_of = np.nonzero(~np.isnan(matrix))
        values = matrix[user_of, item_of]
        return cls.from_indices(user_labels, item_labels, user_of, item_of, values, scale)

    @classmethod
    @refuses_unknown_options
    def from_triples(
        cls,
        users: Iterable[object],
        items: Iterable[object],
        values: Iterable[float | None],
        scale: Scale | None = None,
    ) -> Self:
        """One rating for each (user, item, value). Labels keep their order of first appearance."""
        (user_labels, user_of), (item_labels, item_of) = _numbered(users), _numbered(items)
        numbers = _numbers(values if hasattr(values, "shape") else list(values))
        if not len(user_of) == len(item_of) == len(numbers):
            raise RefusalError(
                f"There are {len(user_of)} users, {len(item_of)} items and {len(numbers)} "
                "values. Each rating needs one of each."
            )
        return cls.from_indices(user_labels, item_labels, user_of, item_of, numbers, scale)

    @classmethod
    def from_indices(
        cls,
        users: Sequence[str],
        items: Sequence[str],
        user_of: Ints,
        item_of: Ints,
        values: Floats,
        scale: Scale | None = None,
        genres: Sequence[Sequence[str]] | None = None,
    ) -> Self:
        """Ratings that point into lists of distinct labels. Of duplicates, the last one counts."""
        cells = user_of.astype(np.intp) * len(items) + item_of
        order = np.flatnonzero(~np.isnan(values))
        order = order[np.argsort(cells[order], kind="stable")]
        last = order[np.diff(cells[order], append=-1) != 0]
        user_of, item_of = np.divmod(cells[last], max(len(items), 1))
        ratings = cls(
            Rows("user", tuple(users), user_of, item_of, values[last].astype(float, copy=False)),
            tuple(items),
            None if scale is None else (float(scale[0]), float(scale[1])),
            len(order) - len(last),
            None if genres is None else tuple(map(tuple, genres)),
        )
        ratings._check_scale()
        for side in ratings.sides("users"):  # indexed now, so that the first question is quick too
            _ = side.counts, side._numbers
        return ratings

    def __len__(self) -> int:
        return len(self.by_user.values)

    def __repr__(self) -> str:
        return f"<Ratings: {self.summary}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # What is remembered holds closures, which cannot travel to another process.
        rows = self.by_user.keeping(slice(None))
        return Ratings, (rows, self.items, self.stated_scale, self.duplicates, self.genres)

    @property
    def users(self) -> tuple[str, ...]:
        return self.by_user.labels

    @property
    def summary(self) -> str:
        users, items = counted(len(self.users), "user"), counted(len(self.items), "item")
        return f"{counted(len(self), 'rating')} by {users} of {items}"

    @cached_property
    def by_item(self) -> Rows:
        rows = self.by_user
        # NumPy sorts short integers by radix, which is several times faster.
        short = rows.column_of.astype(np.min_scalar_type(len(self.items)))
        order = np.argsort(short, kind="stable")
        return Rows(
            "item", self.items, rows.column_of[order], rows.row_of[order], rows.values[order]
        )

    @cached_property
    def scale(self) -> Scale:
        values = self.by_user.values
        if self.stated_scale or not len(values):
            return self.stated_scale or (1.0, 5.0)
        return float(values.min()), float(values.max())

    def sides(self, side: Side) -> tuple[Rows, Rows]:
        """(rows, columns). Item-based methods are user-based ones with these two swapped."""
        if side not in ("users", "items"):
            raise RefusalError(f'Choose "users" or "items", not "{side}".')
        return (self.by_user, self.by_item) if side == "users" else (self.by_item, self.by_user)

    def get(self, user: object, item: object) -> float:
        """The rating, or NaN if there is none."""
        position = self.by_user.find(self.by_user.number(user), self.by_item.number(item))
        return np.nan if position is None else float(self.by_user.values[position])

    def block(self, users: Ints, items: Ints) -> Floats:
        """A small dense piece of the table, with NaN where nothing is rated."""
        rows = self.by_user
        place = np.full(len(self.items), len(items))  # one spare column takes all other items
        place[items] = np.arange(len(items))
        block = np.full((len(users), len(items) + 1), np.nan)
        positions = rows.positions(users)
        lines = np.repeat(np.arange(len(users)), rows.counts[users])
        block[lines, place[rows.column_of[positions]]] = rows.values[positions]
        return block[:, :-1]

    def keeping(self, keep: Any) -> "Ratings":
        """The same users and items, with only the ratings that a mask or an index picks."""
        return replace(self, by_user=self.by_user.keeping(keep))

    def without(self, user: int, item: int) -> "Ratings":
        """The table with one cell cleared."""
        if self.by_user.find(user, item) is None:
            return self
        rows, columns = self.by_user, self.by_item
        hidden = self.keeping((rows.row_of != user) | (rows.column_of != item))
        # Filling the cached property saves sorting the whole table again.
        vars(hidden)["by_item"] = columns.keeping(
            (columns.row_of != item) | (columns.column_of != user)
        )
        return hidden

    def with_user(self, user: str, rated: dict[str, float]) -> "Ratings":
        """The table with one more user, who has rated these items."""
        if user in self.users:
            raise RefusalError(f'There is already a user called "{user}".')
        rows = self.by_user
        new = sorted((self.by_item.number(item), value) for item, value in rated.items())
        longer = Rows(
            "user",
            (*self.users, user),
            np.append(rows.row_of, np.full(len(new), len(rows))),
            np.append(rows.column_of, np.array([item for item, _ in new], np.intp)),
            np.append(rows.values, [value for _, value in new]),
        )
        joined = replace(self, by_user=longer, stated_scale=self.scale)
        joined._check_scale()
        return joined

    def remember(self, key: Hashable, make: Callable[[], T], about_items: bool = False) -> T:
        """Work out something about the table, or about its items alone, only once."""
        memory = self._item_memory if about_items else self._memory
        if key not in memory:
            memory[key] = make()
        remembered: T = memory[key]
        return remembered

    def _check_scale(self) -> None:
        low, high = self.stated_scale or (-LARGEST_RATING, LARGEST_RATING)
        if not -LARGEST_RATING <= low <= high <= LARGEST_RATING:
            raise RefusalError(
                f"The scale must run from low to high, not from {low:g} to {high:g}."
            )
        rows = self.by_user
        for at in np.flatnonzero((rows.values < low) | (rows.values > high))[:1]:
            raise RefusalError(
                f"{rows.name(rows.row_of[at])} rates {self.items[rows.column_of[at]]} "
                f"{rows.values[at]:g}, outside the scale {low:g} to {high:g}."
            )


def as_label(label: object) -> str:
    # A table of numbers turns the id 7 into 7.0.
    return str(int(label)) if isinstance(label, float) and label.is_integer() else str(label)


def _numbers(values: Any) -> Floats:
    try:
        return np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise RefusalError(f"Ratings must be numbers, or None for not rated: {error}") from None


def _numbered(labels: Any) -> tuple[list[str], Ints]:
    raw = labels.tolist() if hasattr(labels, "tolist") else list(labels)
    numbers: dict[str, int] = {}
    number_of = {one: numbers.setdefault(as_label(one), len(numbers)) for one in dict.fromkeys(raw)}
    return list(numbers), np.fromiter(map(number_of.__getitem__, raw), np.intp, len(raw))


def _matrix_labels(given: Iterable[object] | None, noun: str, letter: str, n: int) -> list[str]:
    if given is None:
        return [f"{letter}{number + 1}" for number in range(n)]
    labels = [as_label(label) for label in given]
    if len(labels) != n:
        raise RefusalError(f"The matrix has {n} {noun}s but {len(labels)} {noun} names.")
    if len(set(labels)) != n:
        twice = next(label for label in labels if labels.count(label) > 1)
        raise RefusalError(f'Two {noun}s are called "{twice}". Give each its own name.')
    return labels
