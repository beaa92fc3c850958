"""Array types, and the index tricks that sparse ratings need."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

TIE_DECIMALS = 10

# glibc hands freed memory back to the system, and faults it in again for the next array, until
# it has once seen a large block freed. Showing it one halves the time of the bulk loops.
np.empty(30_000_000, np.uint8)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Several ranges end to end: starts [7, 2] and lengths [2, 3] give [7, 8, 2, 3, 4]."""
    positions = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    positions += np.arange(len(positions))
    return positions


def best_first(scores: Floats, n: int | None = None) -> Ints:
    """Positions of the n highest scores. NaN is left out, and the earlier position wins a tie."""
    losses = -np.round(scores, TIE_DECIMALS)
    positions = np.flatnonzero(~np.isnan(losses))
    if n is not None and 0 < n < len(positions):
        cut = np.partition(losses[positions], n - 1)[n - 1]
        positions = positions[losses[positions] <= cut]
    return positions[np.argsort(losses[positions], kind="stable")][:n]
