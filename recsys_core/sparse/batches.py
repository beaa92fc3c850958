"""Many predictions or similarities at once, in batches that each fit the processor's cache."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..prediction import Neighbourhoods
from ..ratings import Ratings, Side
from ..similarities import Comparison, Conventions, Similarity, compare
from ..working.refusal import refuses_unknown_options
from .arrays import Floats, Ints, Mask, best_first
from .pairs import Pairs
from .rows import Rows

BATCH_TERMS = 150_000  # large enough to hide Python


def predict_many(
    r: Ratings, users: Iterable[object], items: Iterable[object], by: Side = "users", **options: Any
) -> Floats:
    """`predict(r, user, item, ...).value` for each user and item in turn, as an array."""
    conventions = refuses_unknown_options(Conventions)(**options)
    return predict_for_each_k(r, *r.cells(users, items), by, conventions, [conventions.k])[0]


def predict_for_each_k(
    r: Ratings, users: Ints, items: Ints, side: Side, rules: Conventions, ks: Sequence[int | None]
) -> list[Floats]:
    """One array of predictions for each k, smallest first. Similarities are worked out once."""
    width = max(len(r.items), 1)
    distinct, place_of = np.unique(users * width + items, return_inverse=True)
    users, items = np.divmod(distinct, width)
    row_of, column_of = (users, items) if side == "users" else (items, users)
    values = np.full((len(ks), len(row_of)), np.nan)

    def fill(seen: Ratings, cells: Ints) -> None:
        around = Neighbourhoods(seen, side, row_of[cells], column_of[cells], rules)
        for line, k in zip(values[::-1], ks[::-1], strict=True):
            around.eligible = chosen = around.chosen(k)  # a smaller k chooses among these
            raw = around.average(chosen, around.cell_of.take(chosen), np.arange(len(cells)))
            line[cells] = raw.value.clip(*seen.scale)

    hidden = is_rated(r.by_user, width, users, items) & rules.hide_known
    # Each hidden rating makes a different table, so these cells cannot share any work.
    for cell in np.flatnonzero(hidden):
        fill(r.without(users[cell], items[cell]), np.array([cell]))
    whole_rows = rules.blanks_are_zero and (rules.declared.is_distance or callable(rules.measure))
    for cells in batched(*r.sides(side), row_of, column_of, np.flatnonzero(~hidden), whole_rows):
        fill(r, cells)
    return list(values[:, place_of])


def is_rated(rows: Rows, width: int, row_of: Ints, column_of: Ints) -> Mask:
    rated = np.append(rows.row_of * width + rows.column_of, len(rows) * width)
    asked = row_of * width + column_of
    found: Mask = rated[np.searchsorted(rated, asked)] == asked
    return found


def batched(
    rows: Rows, columns: Rows, row_of: Ints, column_of: Ints, cells: Ints, whole_rows: bool
) -> list[Ints]:
    """The cells in batches of like cost. Cells of one row stay together and share its pairs.

    `whole_rows` says that the measure lines up all ratings of a pair, not only the shared ones.
    """
    cells = cells[np.argsort(row_of[cells], kind="stable")]
    row_of, column_of = row_of[cells], column_of[cells]
    first = np.diff(row_of, prepend=-1) != 0
    reach = np.bincount(rows.row_of, columns.counts[rows.column_of], len(rows))
    candidates = columns.counts[column_of]
    cost = candidates + first * (reach[row_of] + len(rows) / 8)
    if whole_rows:
        theirs = np.bincount(rows.column_of, rows.counts[rows.row_of], len(columns))
        cost += candidates * rows.counts[row_of] + theirs[column_of]
    spent = np.cumsum(cost) - cost
    row_start = np.maximum.accumulate(np.where(first, spent, 0))
    within_row = spent - row_start - ~first * reach[row_of]
    # A row is cut only when its candidates alone would fill several batches.
    cuts = np.diff(row_start // BATCH_TERMS) + np.abs(np.diff(within_row // (8 * BATCH_TERMS)))
    return [batch for batch in np.split(cells, np.flatnonzero(cuts) + 1) if len(batch)]


def most_alike(r: Ratings, side: Side, row: int, conventions: Conventions) -> Similarity | None:
    """The row's comparison with its nearest other, among those that share enough ratings."""
    others = np.delete(np.arange(len(r.sides(side)[0])), row)
    comparison = Comparison(Pairs.of_row(r, side, row, others), conventions)
    enough = comparison.pairs.shared_counts >= conventions.min_shared
    best = best_first(np.where(enough, comparison.weight.value, np.nan), 1)
    return compare(r, side, row, int(others[best[0]]), conventions) if len(best) else None


def all_pairs(r: Ratings, side: Side, rows: Sequence[int], conventions: Conventions) -> Floats:
    """The measure for every pair of a few distinct rows, as a square array."""
    values = np.empty((len(rows), len(rows)))
    for at, row in enumerate(rows):  # one at a time, so that long rows fit in memory
        pairs = Pairs.of_row(r, side, row, np.array(rows[at:]))
        found = Comparison(pairs, conventions).measure.value
        values[at, at:] = values[at:, at] = found[pairs.of_request]
    return values
