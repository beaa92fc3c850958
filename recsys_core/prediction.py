"""One predicted rating, with its neighbours and its working."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from math import isnan
from typing import NamedTuple

import numpy as np

from .ratings import Ratings, Scale, Side
from .similarities import Comparison, Conventions, Similarity, denoised, own_mean
from .sparse.arrays import TIE_DECIMALS, Floats, Ints, Mask, best_first, ranges
from .sparse.pairs import Pairs
from .working.expression import LONGEST_SUM, Cell, Expr, Given, Quantity, Renamed, Sum, Wording
from .working.numbers import counted
from .working.refusal import RefusalError, refuses_unknown_options
from .working.steps import Worked
from .working.sums import Groups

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


class Pull(NamedTuple):
    """One neighbour's part in a prediction: the prediction is the sum of share × vote."""

    name: str
    weight: float
    rating: float
    vote: float
    share: float


class Average(Worked):
    """A weighted average of ratings. `raw` is its value before clipping to the scale."""

    folded = ("similarity", "distance")

    def __init__(self, average: Quantity, scale: Scale, reason: str) -> None:
        super().__init__(within_scale(average, (0,), scale), (0,), reason)
        self.average, self.scale, self.raw = average, scale, float(average.value[0])


class Candidate(NamedTuple):
    """A row that has the needed rating, and what became of it."""

    row: int
    rating: float
    similarity: Similarity
    weight: float
    verdict: Verdict
    why: str


class Prediction(Average):
    def __init__(self, r: Ratings, user: int, item: int, side: Side, conventions: Conventions):
        self.ratings, self.user, self.item, self.side = r, user, item, side
        self.conventions = conventions
        position = r.by_user.find(user, item)
        self.known = np.nan if position is None else float(r.by_user.values[position])
        self.seen = r.without(user, item) if conventions.hide_known else r
        self.row, self.column = (user, item) if side == "users" else (item, user)
        cell = np.array([self.row]), np.array([self.column])
        self.around = around = Neighbourhoods(self.seen, side, *cell, conventions)
        self.weights = around.comparison.weight.value[around.pairs.of_request]
        chosen = around.chosen(conventions.k)
        self.strongest = chosen[best_first(self.weights[chosen])]
        # A short sum keeps the table's order. A long one leads with the terms that matter most.
        self.chosen = chosen if len(chosen) <= LONGEST_SUM else self.strongest
        average = around.average(self.chosen, np.zeros_like(chosen), np.array([0]))
        super().__init__(average, self.seen.scale, "")
        if isnan(self.value):
            self.reason = self._why_undefined()

    @cached_property
    def verdicts(self) -> Ints:
        return self.around.verdicts()

    def candidate(self, place: int) -> Candidate:
        around, verdict = self.around, Verdict(self.verdicts[place])
        similarity = Similarity(around.comparison, int(around.pairs.of_request[place]))
        why = {
            Verdict.NEIGHBOUR: "Neighbour",
            Verdict.TOO_FEW_SHARED: f"Shares {counted(similarity.shared, 'rating')}; "
            f"needs {self.conventions.min_shared}",
            Verdict.UNDEFINED: similarity.reason,
            Verdict.ZERO: "Similarity is 0",
            Verdict.NEGATIVE: "Similarity is negative",
            Verdict.BEYOND_K: f"Not in the top {self.conventions.k}",
        }[verdict]
        rating = float(around.columns.values[around.positions[place]])
        weight = float(self.weights[place])
        return Candidate(int(around.others[place]), rating, similarity, weight, verdict, why)

    @property
    def neighbours(self) -> list[str]:
        """The labels of the neighbours, the most similar first."""
        return [self.around.rows.labels[row] for row in self.around.others[self.strongest]]

    def pulls(self, most: int | None = None) -> list[Pull]:
        """The pulls of all the neighbours, or of the `most` that are most similar."""
        around = self.around
        shown = self.chosen if len(self.chosen) <= (most or np.inf) else self.strongest[:most]
        # A neighbour's vote is the prediction that it would give alone.
        votes = around.average(shown, np.arange(len(shown)), np.zeros_like(shown)).value
        names = [around.rows.name(row) for row in around.others[shown]]
        ratings = around.columns.values[around.positions[shown]]
        return _pulls(names, self.weights[shown], ratings, votes, self.weights[self.chosen])

    def against_k(self, most: int = 60) -> tuple[Ints, Floats]:
        """The raw prediction for each number of neighbours, at up to `most` values of k."""
        eligible = self.around.eligible
        ranked = eligible[best_first(self.weights[eligible])]
        ks = np.arange(1, len(ranked) + 1)
        if len(ks) > most:
            spread = np.geomspace(1, len(ks), most).round().astype(np.intp)
            ks = np.unique(np.append(spread, len(self.chosen)))
        neighbours = ranked[ranges(np.zeros_like(ks), ks)]
        total_of = np.repeat(np.arange(len(ks)), ks)
        return ks, self.around.average(neighbours, total_of, np.zeros_like(ks)).value

    def _why_undefined(self) -> str:
        rows, columns = self.around.rows, self.around.columns
        user, item = self.seen.by_user.name(self.user), self.seen.by_item.name(self.item)
        other = "other " if not isnan(self.known) else ""
        if not self.seen.by_user.counts[self.user]:
            return f"{user} has no {other}ratings, so there is nothing to go on."
        if not self.seen.by_item.counts[self.item]:
            return f"Nobody {'else ' if other else ''}has rated {item}."
        if not len(self.verdicts):
            return f"{columns.name(self.column)} has no other ratings."
        causes = {
            Verdict.TOO_FEW_SHARED: f"fewer than {self.conventions.min_shared} shared ratings",
            Verdict.UNDEFINED: "an undefined similarity",
            Verdict.ZERO: "a similarity of 0",
            Verdict.NEGATIVE: "a negative similarity",
        }
        tally = np.bincount(self.verdicts, minlength=len(Verdict))
        found = [
            f"{counted(int(tally[v]), rows.noun)} with {why}"
            for v, why in causes.items()
            if tally[v]
        ]
        return f"{rows.name(self.row)} has no neighbours. Left out: {'; '.join(found)}."


class TypedAverage(Average):
    """The lecture's second calculator: the similarities and the ratings are given."""

    def __init__(
        self,
        similarities: Sequence[float],
        ratings: Sequence[float],
        keep_negative: bool = False,
        scale: Scale = (1, 5),
        side: Side = "users",
        names: Sequence[str] = (),
    ) -> None:
        if len(similarities) != len(ratings):
            raise RefusalError("Give one rating for each similarity.")
        self.weights, self.votes = np.array(similarities, float), np.array(ratings, float)
        self.keep_negative = keep_negative
        self.names = names or [f"Neighbour {place + 1}" for place in range(len(ratings))]
        usable = is_usable(whole_units(self.weights), keep_negative) & ~np.isnan(self.votes)
        self.chosen = chosen = np.flatnonzero(usable)
        over, weight, rating, _, _ = SYMBOLS[side]
        self._operands = (
            Given(weight, self.weights[chosen], lambda t: [Cell("typed", int(chosen[t]), 0)]),
            Given(rating, self.votes[chosen], lambda t: [Cell("typed", int(chosen[t]), 1)]),
        )
        together = Groups(np.zeros_like(chosen), 1, over)
        sign = "non-zero" if keep_negative else "positive"
        reason = f"No neighbour has both a rating and a {sign} similarity."
        super().__init__(weighted_average(*self._operands, together, "Prediction"), scale, reason)

    def pulls(self) -> list[Pull]:
        alone = Groups(np.arange(len(self.chosen)), len(self.chosen))
        votes = weighted_average(*self._operands, alone, "").value
        names = [self.names[place] for place in self.chosen.tolist()]
        weights = self.weights[self.chosen]
        return _pulls(names, weights, self.votes[self.chosen], votes, weights)


def _pulls(
    names: list[str], weights: Floats, ratings: Floats, votes: Floats, all_weights: Floats
) -> list[Pull]:
    shares = np.abs(weights) / np.abs(all_weights).sum()
    columns = (array.tolist() for array in (weights, ratings, votes, shares))
    return [Pull(*fields) for fields in zip(names, *columns, strict=True)]


@refuses_unknown_options
def predict(
    r: Ratings,
    user: object,
    item: object,
    by: Side = "users",
    measure: str = "cosine",
    missing: str = "skip",
    mean: str = "shared",
    p: float = 3,
    k: int | None = None,
    centred: bool = False,
    keep_negative: bool = False,
    min_shared: int = 2,
    hide_known: bool = True,
) -> Prediction:
    """Predict a rating from similar users, or from similar items.

        r̂ = Σ sim · r / Σ |sim|, over the neighbours

    `docs/conventions.md` explains each option.
    """
    conventions = Conventions(
        measure, missing, mean, p, k, centred, keep_negative, min_shared, hide_known
    )
    return Prediction(r, r.by_user.number(user), r.by_item.number(item), by, conventions)
