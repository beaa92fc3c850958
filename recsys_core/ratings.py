"""The table of who rated what. Most of its cells are blank."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self, TypeVar

import numpy as np

from .sparse.arrays import Floats, Ints, Mask, reuse_freed_memory
from .sparse.inputs import as_numbers, as_table, distinct_labels, listed, numbered
from .sparse.rows import Place, Rows
from .working.numbers import counted, shown
from .working.refusal import RefusalError, refuses_unknown_options

Side = Literal["users", "items"]
Scale = tuple[float, float]
T = TypeVar("T")

LARGEST_RATING = 1e9
HAND_SIZED = 50  # with fewer ratings, a table is an exercise, and is meant to be fitted closely
REAL_DATA = 1_000  # from this many ratings on, a table is real data and not a lecture's example


def middle_of(scale: Scale) -> float:
    """Where dislike turns to like. On a scale of one value, such as clicks, all are likes."""
    low, high = scale
    return (low + high) / 2 if low < high else low - 1


@dataclass(frozen=True, eq=False, repr=False)
class Ratings:
    """Who rated what. Build one with `from_matrix` or `from_triples`; it never changes."""

    by_user: Rows
    items: tuple[str, ...]
    stated_scale: Scale | None = None
    duplicates: int = 0
    genres: tuple[tuple[str, ...], ...] | None = None
    implicit: bool = False  # counts or clicks, where even the lowest shows interest
    _memory: dict[Hashable, Any] = field(default_factory=dict, init=False)
    _item_memory: dict[Hashable, Any] = field(default_factory=dict)  # derived tables share it

    @classmethod
    @refuses_unknown_options
    def from_matrix(
        cls,
        rows: Any,
        users: Iterable[object] | None = None,
        items: Iterable[object] | None = None,
        scale: Scale | None = (1, 5),
    ) -> Self:
        """One row for each user: lists, an array, a DataFrame, or a dict with users as its keys.

        None, NaN, pandas' NA and a masked entry all mean not rated.
        """
        matrix, own_users, own_items = as_table(rows)
        user_labels = distinct_labels(users, own_users, "user", "U", matrix.shape[0])
        item_labels = distinct_labels(items, own_items, "item", "M", matrix.shape[1])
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
        implicit: bool = False,
    ) -> Self:
        """One rating for each (user, item, value). Labels keep their order of first appearance.

        `implicit` says that the values are counts, such as plays, and not opinions. Then
        duplicates add up, and 0 is no interest.
        """
        user_labels, user_of = numbered(users, "user")
        item_labels, item_of = numbered(items, "item")
        numbers = as_numbers(
            values if getattr(values, "ndim", 0) == 1 else listed(values, "values")
        )
        if not len(user_of) == len(item_of) == len(numbers):
            raise RefusalError(
                f"There are {len(user_of)} users, {len(item_of)} items and {len(numbers)} "
                "values. Each rating needs one of each."
            )
        cells = user_of, item_of, numbers
        return cls.from_indices(user_labels, item_labels, *cells, scale, implicit=bool(implicit))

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
        implicit: bool = False,
    ) -> Self:
        """Ratings that point into lists of distinct labels.

        Of duplicate ratings, the last one counts. Duplicate counts add up.
        """
        cells = user_of.astype(np.intp) * len(items) + item_of
        order = np.flatnonzero(~np.isnan(values) & ((values != 0) | (not implicit)))
        order = order[np.argsort(cells[order], kind="stable")]
        last = order[np.diff(cells[order], append=-1) != 0]
        user_of, item_of = np.divmod(cells[last], max(len(items), 1))
        if implicit:
            kept = np.bincount(np.searchsorted(cells[last], cells[order]), values[order])
        else:
            kept = values[last]
        ratings = cls(
            Rows("user", tuple(users), user_of, item_of, kept.astype(float, copy=False)),
            tuple(items),
            None if scale is None else (float(scale[0]), float(scale[1])),
            len(order) - len(last),
            None if genres is None else tuple(map(tuple, genres)),
            implicit,
        )
        ratings._check_scale()
        _ = ratings.scale, ratings.mean  # worked out now, so that the first question is quick too
        for side in ratings.sides("users"):
            _ = side.counts, side.row_of_label
        return ratings

    def __post_init__(self) -> None:
        if len(self) >= REAL_DATA:
            reuse_freed_memory()

    def __len__(self) -> int:
        return len(self.by_user.values)

    def __repr__(self) -> str:
        return f"<Ratings: {self.summary}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # What is remembered holds closures, which cannot travel to another process.
        rows = self.by_user.keeping(slice(None))
        stated = self.stated_scale, self.duplicates, self.genres, self.implicit
        return Ratings, (rows, self.items, *stated)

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
        moved = rows.keeping(np.argsort(short, kind="stable"))
        return Rows("item", self.items, moved.column_of, moved.row_of, moved.values)

    @cached_property
    def scale(self) -> Scale:
        values = self.by_user.values
        if self.stated_scale or not len(values):
            return self.stated_scale or (1.0, 5.0)
        return float(values.min()), float(values.max())

    @cached_property
    def mean(self) -> float:
        return float(self.by_user.values.mean()) if len(self) else np.nan

    def likes(self, values: Floats) -> Mask:
        """Which of these ratings are likes. The word has this one meaning everywhere."""
        middle = 0 if self.implicit else middle_of(self.scale)
        return np.greater(values - middle, 1e-11 * np.abs(values))

    @property
    def like_means(self) -> str:
        if self.implicit or self.scale[0] == self.scale[1]:
            return "These are counts or clicks, so anything that was used at all counts as a like."
        return f"Above {shown(middle_of(self.scale))}, the middle of this scale, counts as a like."

    def sides(self, side: Side) -> tuple[Rows, Rows]:
        """(rows, columns). Item-based methods are user-based ones with these two swapped."""
        if side not in ("users", "items"):
            raise RefusalError(f'Choose "users" or "items", not "{side}".')
        return (self.by_user, self.by_item) if side == "users" else (self.by_item, self.by_user)

    def get(self, user: object, item: object) -> float:
        """The rating, or NaN if there is none."""
        return self.by_user.get(self.by_user.number(user), self.by_item.number(item))

    def cells(self, users: Iterable[object], items: Iterable[object]) -> tuple[Ints, Ints]:
        """From labels to positions, for each user and item in turn."""
        user_of, item_of = self.by_user.numbers(users), self.by_item.numbers(items)
        if len(user_of) != len(item_of):
            raise RefusalError(f"There are {len(user_of)} users but {len(item_of)} items.")
        return user_of, item_of

    def cell_name(self, user: Place, item: Place) -> str:
        return f"{self.by_user.name(user)} on {self.by_item.name(item)}"

    def block(self, users: Ints, items: Ints) -> Floats:
        """A small dense piece of the table, with NaN where nothing is rated."""
        return self.by_user.filled_in(users, len(self.items))[:, items]

    def keeping(self, keep: Any) -> "Ratings":
        """The same users and items, with only the ratings that a mask or an index picks."""
        return replace(self, by_user=self.by_user.keeping(keep))

    def without(self, user: int, item: int) -> "Ratings":
        """The table with one cell cleared."""
        if not self.by_user.has(user, item):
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
