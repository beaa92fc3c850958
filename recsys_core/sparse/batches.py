"""Many predictions at once, by the same formulas as one."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..prediction import Neighbourhoods, clipped
from ..ratings import Ratings, Rows, Side
from ..similarities import Conventions
from ..working.refusal import RefusalError, refuses_unknown_options
from .arrays import Floats, Ints

BATCH_TERMS = 150_000  # small enough for the processor's cache, large enough to hide Python


def predict_many(
    r: Ratings, users: Iterable[object], items: Iterable[object], by: Side = "users", **options: Any
) -> Floats:
    """`predict(r, user, item, ...).value` for each user and item in turn, as an array."""
    user_of, item_of = row_numbers(r.by_user, users), row_numbers(r.by_item, items)
    if len(user_of) != len(item_of):
        raise RefusalError(f"There are {len(user_of)} users but {len(item_of)} items.")
    return predict_cells(r, user_of, item_of, by, refuses_unknown_options(Conventions)(**options))


def row_numbers(rows: Rows, labels: Any) -> Ints:
    listed = labels.tolist() if hasattr(labels, "tolist") else list(labels)
    number_of = {label: rows.number(label) for label in dict.fromkeys(listed)}
    return np.fromiter(map(number_of.__getitem__, listed), np.intp, len(listed))


def predict_cells(
    r: Ratings, user_of: Ints, item_of: Ints, side: Side, conventions: Conventions
) -> Floats:
    values: Floats = predict_for_each_k(r, user_of, item_of, side, conventions, [conventions.k])[0]
    return values


def predict_for_each_k(
    r: Ratings,
    user_of: Ints,
    item_of: Ints,
    side: Side,
    conventions: Conventions,
    ks: Sequence[int | None],
) -> Floats:
    """One row of predictions for each k. The similarities are worked out only once."""
    width = max(len(r.items), 1)
    distinct, place_of = np.unique(user_of * width + item_of, return_inverse=True)
    user_of, item_of = np.divmod(distinct, width)
    row_of, column_of = (user_of, item_of) if side == "users" else (item_of, user_of)
    values = np.full((len(ks), len(row_of)), np.nan)

    def fill(seen: Ratings, cells: Ints) -> None:
        around = Neighbourhoods(seen, side, row_of[cells], column_of[cells], conventions)
        for line, k in zip(values, ks, strict=True):
            chosen = around.chosen(k)
            raw = around.average(chosen, around.cell_of.take(chosen), np.arange(len(cells)))
            line[cells] = clipped(raw, seen.scale).value

    hidden = _is_rated(r, user_of, item_of) & conventions.hide_known
    # Each hidden rating makes a different table, so these cells cannot share any work.
    for cell in np.flatnonzero(hidden):
        fill(r.without(user_of[cell], item_of[cell]), np.array([cell]))
    for cells in _batches(r, side, row_of, column_of, np.flatnonzero(~hidden), conventions):
        fill(r, cells)
    return values[:, place_of]


def _is_rated(r: Ratings, user_of: Ints, item_of: Ints) -> Any:
    width = len(r.items)
    rated = np.append(r.by_user.row_of * width + r.by_user.column_of, len(r.users) * width)
    asked = user_of * width + item_of
    return rated[np.searchsorted(rated, asked)] == asked


def _batches(
    r: Ratings, side: Side, row_of: Ints, column_of: Ints, cells: Ints, conventions: Conventions
) -> list[Ints]:
    """The cells in batches of like cost. Cells of one row stay together and share its pairs."""
    rows, columns = r.sides(side)
    cells = cells[np.argsort(row_of[cells], kind="stable")]
    row_of, column_of = row_of[cells], column_of[cells]
    first = np.diff(row_of, prepend=-1) != 0
    reach = np.bincount(rows.row_of, columns.counts[rows.column_of], len(rows))
    candidates = columns.counts[column_of]
    cost = candidates + first * (reach[row_of] + len(rows) / 8)
    if conventions.is_distance and conventions.missing == "zero":  # whole rows are lined up
        theirs = np.bincount(rows.column_of, rows.counts[rows.row_of], len(columns))
        cost += candidates * rows.counts[row_of] + theirs[column_of]
    spent = np.cumsum(cost) - cost
    row_start = np.maximum.accumulate(np.where(first, spent, 0))
    within_row = spent - row_start - ~first * reach[row_of]
    # A row is cut only when its candidates alone would fill several batches.
    cuts = np.diff(row_start // BATCH_TERMS) + np.abs(np.diff(within_row // (8 * BATCH_TERMS)))
    return [batch for batch in np.split(cells, np.flatnonzero(cuts) + 1) if len(batch)]
