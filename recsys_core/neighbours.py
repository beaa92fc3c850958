"""Choosing neighbours and averaging their ratings, for any number of cells at once."""

from enum import IntEnum
from functools import cached_property

import numpy as np

from .arrays import TIE_DECIMALS, Floats, Ints, Mask
from .conventions import Conventions
from .expression import Expr, Given, Quantity, Renamed, Sum, Wording
from .measures import Comparison, denoised, own_mean
from .pairs import Pairs
from .ratings import Ratings, Scale, Side
from .sums import Groups

# The lecture's symbols: the sum's range, the weight, the neighbour's rating, and the two means.
SYMBOLS = {
    "users": (r"v \in N_u", r"\mathrm{sim}(u,v)", "r_{vi}", r"\bar{r}_u", r"\bar{r}_v"),
    "items": (r"j \in N_i", r"\mathrm{sim}(i,j)", "r_{uj}", r"\bar{r}_i", r"\bar{r}_j"),
}


class Verdict(IntEnum):
    """Why a row that has the needed rating is a neighbour, or is not."""

    NEIGHBOUR = 0
    TOO_FEW_SHARED = 1
    UNDEFINED = 2
    ZERO = 3
    NEGATIVE = 4
    BEYOND_K = 5


def whole_units(weights: Floats) -> Floats:
    """Weights counted in the smallest difference that matters, so that near-equals tie."""
    units: Floats = np.rint(weights * 10.0**TIE_DECIMALS)
    return units


def is_usable(units: Floats, keep_negative: bool) -> Mask:
    return (np.abs(units) if keep_negative else units) > 0


def top_k(cell_of: Ints, units: Floats, k: int, cells: int) -> Ints:
    """Each cell's k candidates of highest weight. Candidates come sorted by cell, then by row."""
    # One integer holds the cell and the weight, so a single fast sort ranks within every cell.
    keys = (cell_of << 36) - units.astype(np.intp)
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


def weighted_average(
    weights: Expr,
    ratings: Expr,
    over: Groups,
    name: Wording,
    means: tuple[Expr, Expr] | None = None,
) -> Quantity:
    """Σ sim·r / Σ |sim|. Given (own mean, neighbours' means), the mean-centred form."""
    top = Sum(weights * (ratings - means[1] if means else ratings), over).named(
        "S",
        "Weighted sum",
        "Each neighbour's gap from its own mean, times its similarity."
        if means
        else "Each rating counts as much as its neighbour is similar.",
        "top",
    )
    bottom = Sum(abs(weights), over).named(
        "W", "Total weight", "Add up the similarities, ignoring any minus signs.", "bottom"
    )
    meaning = (
        "Start from the mean, then move by the neighbours' average gap."
        if means
        else "Dividing by the total weight turns the sum back into a rating."
    )
    average = means[0] + top / bottom if means else top / bottom
    size = float(np.abs(ratings.value).max(initial=0))
    return denoised(average, size).named(r"\hat{r}_{ui}", name, meaning, "prediction")


def clipped(raw: Expr, scale: Scale) -> Quantity:
    low, high = Given(r"r_{\min}", scale[0]), Given(r"r_{\max}", scale[1])
    meaning = "The formula left the rating scale, so the nearest end of the scale is used."
    return Expr("clip", raw, low, high).named(r"\tilde{r}", "Keep it on the scale", meaning, "clip")


def within_scale(raw: Quantity, index: tuple[int, ...], scale: Scale) -> Quantity:
    """The last step to show: clipping is a step only where it changes something."""
    return (
        clipped(raw, scale) if raw.value[index] < scale[0] or raw.value[index] > scale[1] else raw
    )


class Neighbourhoods:
    """The candidates for some cells: all other rows with a rating in the cell's column.

    Cell c is in row `row_of[c]` and column `column_of[c]`. Candidate t is for cell `cell_of[t]`.
    """

    def __init__(
        self, r: Ratings, side: Side, row_of: Ints, column_of: Ints, conventions: Conventions
    ) -> None:
        self.ratings, self.side, self.conventions = r, side, conventions
        self.row_of, self.column_of = row_of, column_of
        self.rows, self.columns = r.sides(side)
        sizes = self.columns.counts[column_of]
        self.positions = self.columns.positions(column_of)
        self.cell_of = np.repeat(np.arange(len(row_of)), sizes)
        self.others = self.columns.column_of.take(self.positions)
        if not conventions.hide_known:  # a row is never its own neighbour
            keep = self.others != row_of[self.cell_of]
            self.positions, self.cell_of = self.positions[keep], self.cell_of[keep]
            self.others = self.others[keep]
        targets, place = np.unique(row_of, return_inverse=True)
        self.pairs = Pairs(r, side, targets, place.take(self.cell_of), self.others)
        self.comparison = Comparison(self.pairs, conventions)
        self._units = whole_units(self.comparison.weight.value)
        self._enough = self.pairs.shared_counts >= conventions.min_shared

    @cached_property
    def eligible(self) -> Ints:
        usable = self._enough & is_usable(self._units, self.conventions.keep_negative)
        return np.flatnonzero(usable.take(self.pairs.of_request))

    def chosen(self, k: int | None) -> Ints:
        eligible = self.eligible
        if k is None or k >= len(eligible):
            return eligible
        units = self._units.take(self.pairs.of_request.take(eligible))
        return eligible[top_k(self.cell_of.take(eligible), units, k, len(self.row_of))]

    def verdicts(self) -> Ints:
        units = self._units[self.pairs.of_request]
        verdicts = np.select(
            [~self._enough[self.pairs.of_request], np.isnan(units), units == 0],
            [Verdict.TOO_FEW_SHARED, Verdict.UNDEFINED, Verdict.ZERO],
            Verdict.NEGATIVE,
        )
        verdicts[self.eligible] = Verdict.BEYOND_K
        verdicts[self.chosen(self.conventions.k)] = Verdict.NEIGHBOUR
        return verdicts

    def average(self, neighbours: Ints, total_of: Ints, cells: Ints) -> Quantity:
        """One average for each of `cells`. `total_of` says which one each neighbour adds to."""
        over, weight, rating, own_bar, their_bar = SYMBOLS[self.side]
        rows, columns = self.rows, self.columns
        positions, others = self.positions.take(neighbours), self.others.take(neighbours)
        row_of, column_of = self.row_of[cells], self.column_of[cells]
        weights = Renamed(self.comparison.weight[self.pairs.of_request.take(neighbours)], weight)
        ratings = Given(
            rating,
            columns.values.take(positions),
            lambda t: [rows.cell(others[t], columns.row_of[positions[t]])],
        )
        means = None
        if self.conventions.centred:
            means = (
                own_mean(self.ratings, rows, own_bar)[row_of],
                own_mean(self.ratings, rows, their_bar)[others],
            )

        def name(total: int) -> str:
            names = [rows.name(row_of[total]), columns.name(column_of[total])]
            return "Prediction for " + " on ".join(names if rows.noun == "user" else names[::-1])

        return weighted_average(weights, ratings, Groups(total_of, len(cells), over), name, means)
