"""Cutting many predictions into batches that each fit the processor's cache."""

import numpy as np

from .arrays import Ints, Mask
from .rows import Rows

BATCH_TERMS = 150_000  # large enough to hide Python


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
