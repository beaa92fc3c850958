"""Array types, and the index tricks that sparse ratings need: ranges, blocks, the best few."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

TIE_DECIMALS = 10
BLOCK_TERMS = 8_000  # with their factors, they fit the processor's cache
PADDING = 1.25  # the longest range of a block over its shortest


@cache
def reuse_freed_memory() -> None:
    """Halve the time of loops over large arrays on Linux.

    glibc hands freed memory back to the system, and faults it in again for the next array, until
    it has once seen a large block freed. This block is never touched, so it takes no memory.
    """
    np.empty(30_000_000, np.uint8)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Several ranges end to end: starts [7, 2] and lengths [2, 3] give [7, 8, 2, 3, 4]."""
    positions = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    positions += np.arange(len(positions))
    return positions


def rectangles(lengths: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Ranges that lie end to end, in blocks of like length, so that one matmul serves a block.

    A block is which ranges it has, and a row of positions for each, padded with −1.
    """
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    starts, falling, done = np.cumsum(lengths) - lengths, lengths[order], 0
    while done < len(order):
        longest = falling[done]
        alike = np.count_nonzero(falling[done:] * PADDING >= longest)
        chosen = order[done : done + min(alike, BLOCK_TERMS // longest + 1)]
        along = np.arange(longest)
        yield chosen, np.where(along < lengths[chosen, None], starts[chosen, None] + along, -1)
        done += len(chosen)


def best_first(scores: Floats, n: int | None = None, tie_break: Floats | None = None) -> Ints:
    """Positions of the n highest scores, without NaN. A tie goes by `tie_break`, then position."""
    losses = -np.round(scores, TIE_DECIMALS)
    cut = np.partition(losses, n - 1)[n - 1] if n and n < len(losses) else np.nan  # NaN sorts last
    positions = np.flatnonzero(losses <= (np.inf if np.isnan(cut) else cut))
    keys = (losses[positions],) if tie_break is None else (-tie_break[positions], losses[positions])
    return positions[np.lexsort(keys)[:n]]


def whole_units(weights: Floats) -> Floats:
    """Weights counted in the smallest difference that matters, so that near-equals tie."""
    units: Floats = np.rint(weights * 10.0**TIE_DECIMALS)
    return units


def top_k(cell_of: Ints, units: Floats, k: int, cells: int) -> Ints:
    """Each cell's k candidates of highest weight. Candidates come sorted by cell, then by row."""
    # One integer holds the cell and the weight, so a single fast sort ranks within every cell.
    fits = np.abs(units).max() < 2**35
    keys = (cell_of << 36) - (units.astype(np.intp) if fits else np.unique_inverse(units)[1])
    bounds = np.searchsorted(cell_of, np.arange(cells + 1))
    starts, sizes = bounds[:-1], np.diff(bounds)
    ranked = np.sort(keys)
    cut = ranked[np.maximum(starts + np.minimum(sizes, k) - 1, 0)]
    close = np.flatnonzero(keys <= np.repeat(cut, sizes))
    # Several may tie at the cut. The earlier rows take the places that are left.
    close_cells = cell_of.take(close)
    tied = keys.take(close) == cut.take(close_cells)
    ties = np.bincount(close_cells[tied], minlength=cells)
    places_left = k - (np.searchsorted(ranked, cut) - starts)
    last_tie = np.cumsum(ties) - ties + places_left
    chosen: Ints = close[~tied | (np.cumsum(tied) <= last_tie.take(close_cells))]
    return chosen
