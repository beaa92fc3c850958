"""How alike two users, or two items, are."""

from collections.abc import Sequence
from math import acos, degrees, isnan

import numpy as np

from .arrays import Floats, Ints
from .conventions import ANGLES, Conventions
from .measures import Comparison
from .pairs import Pairs
from .ratings import Ratings, Side
from .refusal import refuses_unknown_options
from .steps import Worked


class Similarity(Worked):
    """One pair of a comparison. A distance is kept as a distance."""

    def __init__(self, comparison: Comparison, pair: int) -> None:
        super().__init__(comparison.measure, (pair,))
        pairs = comparison.pairs
        self.comparison, self.pair, self.conventions = comparison, pair, comparison.conventions
        self.a, self.b = int(pairs.a[pair]), int(pairs.b[pair])
        self.names = pairs.rows.name(self.a), pairs.rows.name(self.b)
        self.shared = int(pairs.shared_counts[pair])
        if isnan(self.value):
            self.reason = self._why_undefined()

    @property
    def weight(self) -> Worked:
        return Weight(self)

    @property
    def warning(self) -> str:
        if self.shared != 1 or self.reason or self.conventions.measure == "jaccard":
            return ""
        noun = self.comparison.pairs.columns.noun
        return f"This rests on one shared {noun}, which is too little to trust."

    @property
    def angle(self) -> float:
        """The angle between the two lists in degrees, for the measures that are cosines."""
        if self.conventions.measure not in ANGLES or self.reason:
            return np.nan
        return degrees(acos(max(-1, min(1, self.value))))

    def points(self) -> tuple[Ints, Floats, Floats]:
        """The positions compared, and both lists of numbers there as the measure sees them."""
        pairs = self.comparison.pairs
        # A blank becomes 0 after any centring, so centred lists have points only where shared.
        centred = self.conventions.measure in ("pearson", "adjusted_cosine")
        entries = pairs.shared if centred or self.conventions.missing == "skip" else pairs.either
        mine = entries[0].groups.of == self.pair
        x, y = self.comparison.vectors(entries)
        return entries[0].columns[mine], x.value[mine], y.value[mine]

    def _why_undefined(self) -> str:
        pairs, measure = self.comparison.pairs, self.conventions.measure
        for row, name in zip((self.a, self.b), self.names, strict=True):
            if not pairs.rows.counts[row]:
                return f"{name} has no ratings."
        skipping = self.conventions.missing == "skip"
        if skipping and not self.shared:
            return f"{self.names[0]} and {self.names[1]} share no rated {pairs.columns.noun}."
        if measure not in ANGLES:
            return "The distance is too large to work out. Use another p."
        if self.conventions.shared_means and self.shared == 1:
            return "They share only one rating, and one rating cannot vary."
        flat = " and ".join(
            dict.fromkeys(
                name
                for name, length in zip(self.names, self.comparison.lengths, strict=True)
                if length.value[self.pair] == 0
            )
        )
        ratings = f"The {'shared ' if skipping else ''}ratings of {flat}"
        if measure == "cosine":
            return f"{ratings} are all 0. A list of zero length has no direction."
        if measure == "adjusted_cosine":
            return f"{ratings} equal each {pairs.columns.noun}'s mean, so nothing is left."
        return f"{ratings} don't vary from their mean, so Pearson would divide by 0."


class Weight(Worked):
    """A similarity as a prediction uses it: a distance d becomes 1/(1 + d)."""

    def __init__(self, of: Similarity) -> None:
        super().__init__(of.comparison.weight, of.index, of.reason)
        self.of = of


@refuses_unknown_options
def similarity(
    r: Ratings,
    a: object,
    b: object,
    between: Side = "users",
    measure: str = "cosine",
    missing: str = "skip",
    mean: str = "shared",
    p: float = 3,
) -> Similarity:
    """Compare two users, or two items. `docs/conventions.md` explains each option."""
    rows = r.sides(between)[0]
    conventions = Conventions(measure, missing, mean, p)
    return compare(r, between, rows.number(a), rows.number(b), conventions)


def compare(r: Ratings, side: Side, a: int, b: int, conventions: Conventions) -> Similarity:
    return Similarity(Comparison(Pairs.of_row(r, side, a, np.array([b])), conventions), 0)


def all_pairs(r: Ratings, side: Side, rows: Sequence[int], conventions: Conventions) -> Floats:
    """The measure for every pair of a few distinct rows, as a square array."""
    values = np.empty((len(rows), len(rows)))
    for at, row in enumerate(rows):  # one at a time, so that long rows fit in memory
        pairs = Pairs.of_row(r, side, row, np.array(rows[at:]))
        measure = Comparison(pairs, conventions).measure
        values[at, at:] = values[at:, at] = measure.value[pairs.of_request]
    return values
