"""Predicting a rating from neighbours: r̂ = Σ sim · r / Σ |sim|.

Everything here speaks of rows and columns. User-based has users as rows; item-based has items.
"""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property
from math import isnan
from typing import NamedTuple

import numpy as np

from .baselines import baselines
from .ratings import Ratings, Scale, Side
from .similarities import (
    Centring,
    Comparison,
    Conventions,
    Means,
    MeasureChoice,
    Missing,
    Similarity,
)
from .sparse.arrays import Floats, Ints, Mask, best_first, ranges, top_k, whole_units
from .sparse.pairs import Pairs
from .sparse.vectors import own_mean
from .working.estimate import Estimate
from .working.expression import LONGEST_SUM, Cell, Expr, Given, Quantity, Sum, Wording, denoised
from .working.numbers import counted
from .working.refusal import RefusalError, refuses_unknown_options
from .working.steps import Worked
from .working.sums import Groups


class Symbols(NamedTuple):
    over: str
    weight: str
    rating: str
    own_mean: str
    their_mean: str
    their_cell: str


SYMBOLS = {
    "users": Symbols(
        r"v \in N_u", r"\mathrm{sim}(u,v)", "r_{vi}", r"\bar{r}_u", r"\bar{r}_v", "vi"
    ),
    "items": Symbols(
        r"j \in N_i", r"\mathrm{sim}(i,j)", "r_{uj}", r"\bar{r}_i", r"\bar{r}_j", "uj"
    ),
}


def weighted_average(
    weights: Expr, ratings: Expr, over: Groups, name: Wording, centres: Sequence[Expr] = ()
) -> Quantity:
    """Σ sim·r / Σ |sim|. Given (own centre, neighbours' centres), the centred form."""
    votes, about_top = ratings, "Each rating counts as much as its neighbour is similar."
    meaning = "Dividing by the total weight turns the sum back into a rating."
    if centres:
        votes = ratings - centres[1]
        centre = "baseline" if centres[0].role == "baseline" else "mean"
        about_top = f"Each neighbour's gap from its own {centre}, times its similarity."
        meaning = f"Start from the {centre}, then move by the neighbours' average gap."
    top = Sum(weights * votes, over).named("S", "Weighted sum", about_top, "top")
    about_bottom = "Add up the similarities, ignoring any minus signs."
    bottom = Sum(abs(weights), over).named("W", "Total weight", about_bottom, "bottom")
    average = centres[0] + top / bottom if centres else top / bottom
    size = float(np.abs(ratings.value).max(initial=0))
    return denoised(average, size).named(r"\hat{r}_{ui}", name, meaning, "prediction")


def is_usable(units: Floats, keep_negative: bool) -> Mask:
    return (np.abs(units) if keep_negative else units) > 0


class Verdict(IntEnum):
    """Why a row that has the needed rating is a neighbour, or is not."""

    NEIGHBOUR = 0
    TOO_FEW_SHARED = 1
    UNDEFINED = 2
    ZERO = 3
    NEGATIVE = 4
    BEYOND_K = 5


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
        self.positions = self.columns.positions(column_of)
        self.cell_of = np.repeat(np.arange(len(row_of)), self.columns.counts[column_of])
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
        usable = self._enough & is_usable(self._units, conventions.keep_negative)
        self.eligible = np.flatnonzero(usable.take(self.pairs.of_request))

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

    def average(self, neighbours: Ints, total_of: Ints, cells: Ints, name: str = "") -> Quantity:
        """One average for each of `cells`. `total_of` says which one each neighbour adds to."""
        rows, columns, symbols = self.rows, self.columns, SYMBOLS[self.side]
        positions, others = self.positions.take(neighbours), self.others.take(neighbours)
        weights = self.comparison.weight[self.pairs.of_request.take(neighbours)]
        ratings = Given(
            symbols.rating,
            columns.values.take(positions),
            lambda t: [rows.cell(others[t], columns.row_of[positions[t]])],
        )
        centres = self.centres(cells, neighbours) if self.conventions.centred else []
        over = Groups(total_of, len(cells), symbols.over)
        return weighted_average(weights.called(symbols.weight), ratings, over, name, centres)

    def centres(self, cells: Ints, neighbours: Ints) -> list[Expr]:
        """What the gaps are measured from: for the cells, and for their neighbours."""
        r, symbols, damping = self.ratings, SYMBOLS[self.side], self.conventions.damping
        own, others = self.row_of[cells], self.others.take(neighbours)
        if self.conventions.centred != "baseline":
            mine = own_mean(r, self.rows, symbols.own_mean)[own]
            return [mine, own_mean(r, self.rows, symbols.their_mean)[others]]
        turn = 1 if self.side == "users" else -1  # from (row, column) to (user, item)
        mine = baselines(r, (own, self.column_of[cells])[::turn], damping)
        theirs = others, self.column_of.take(self.cell_of.take(neighbours))
        return [mine, baselines(r, theirs[::turn], damping, symbols.their_cell)]


class Pull(NamedTuple):
    """One neighbour's part in a prediction: the prediction is the sum of share × vote."""

    name: str
    weight: float
    rating: float
    vote: float
    share: float


class Average(Estimate):
    """One weighted average of some candidates' ratings."""

    weights: Floats  # of each candidate
    given: Floats  # the rating that each gave
    name_of: Callable[[int], str]
    chosen: Ints  # the candidates that are neighbours

    def __init__(self, scale: Scale, reason: str = "") -> None:
        average = self.averaged(self.chosen, np.zeros_like(self.chosen), 1)
        super().__init__(average, scale, reason, ("similarity", "distance"))

    def averaged(self, neighbours: Ints, total_of: Ints, totals: int) -> Quantity:
        """Several averages at once. `total_of` says which one each neighbour adds to."""
        raise NotImplementedError

    def unweighted(self) -> Worked:
        total = Sum(Given("r", self.given[self.chosen]), r"\mathrm{neighbours}")
        meaning = "Add up their ratings, and divide by how many there are."
        mean = total / Given("n", len(self.chosen))
        return Worked(mean.named(r"\bar{r}", "Plain average", meaning))

    def by_weight(self, candidates: Ints) -> Ints:
        return candidates[best_first(self.weights[candidates])]

    def pulls(self, most: int | None = None) -> list[Pull]:
        """The pulls of all the neighbours, or of the `most` that are most similar."""
        weights, chosen = self.weights, self.chosen
        shown = chosen if len(chosen) <= (most or np.inf) else self.by_weight(chosen)[:most]
        votes = self.averaged(shown, np.arange(len(shown)), len(shown)).value  # each one alone
        shares = np.abs(weights[shown]) / np.abs(weights[chosen]).sum()
        numbers = np.column_stack([weights[shown], self.given[shown], votes, shares]).tolist()
        return [Pull(self.name_of(t), *row) for t, row in zip(shown.tolist(), numbers, strict=True)]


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
        self.conventions, self.known = conventions, r.by_user.get(user, item)
        self.seen = r.without(user, item) if conventions.hide_known else r
        self.row, self.column = (user, item) if side == "users" else (item, user)
        cell = np.array([self.row]), np.array([self.column])
        self.around = around = Neighbourhoods(self.seen, side, *cell, conventions)
        self.weights = around.comparison.weight.value[around.pairs.of_request]
        self.given = around.columns.values[around.positions]
        self.name_of = lambda place: around.rows.name(around.others[place])
        chosen = around.chosen(conventions.k)
        self.strongest = self.by_weight(chosen)
        # A short sum keeps the table's order. A long one leads with the terms that matter most.
        self.chosen = chosen if len(chosen) <= LONGEST_SUM else self.strongest
        super().__init__(self.seen.scale)
        self.reason = self._why_undefined() if isnan(self.value) else ""

    def again(self, side: Side, conventions: Conventions) -> "Prediction":
        return Prediction(self.ratings, self.user, self.item, side, conventions)

    def averaged(self, neighbours: Ints, total_of: Ints, totals: int) -> Quantity:
        name = f"Prediction for {self.seen.cell_name(self.user, self.item)}"
        return self.around.average(neighbours, total_of, np.zeros(totals, np.intp), name)

    @property
    def neighbours(self) -> list[str]:
        """The labels of the neighbours, the most similar first."""
        return [self.around.rows.labels[row] for row in self.around.others[self.strongest]]

    def centres(self, most: int) -> dict[str, float]:
        """By name: the mean, or the baseline, of the row itself and of its `most` similar."""
        own, theirs = self.around.centres(np.zeros(1, np.intp), self.strongest[:most])
        names = self.around.rows.name(self.row), *map(self.name_of, self.strongest[:most])
        return dict(zip(names, [*own.value, *theirs.value], strict=True))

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
        rating, weight = float(self.given[place]), float(self.weights[place])
        return Candidate(similarity.b, rating, similarity, weight, verdict, why)

    def against_k(self, most: int = 60) -> tuple[Ints, Floats]:
        """The raw prediction for each number of neighbours, at up to `most` values of k."""
        ranked = self.by_weight(self.around.eligible)
        ks = np.arange(1, len(ranked) + 1)
        if len(ks) > most:
            spread = np.geomspace(1, len(ks), most).round().astype(np.intp)
            ks = np.unique(np.append(spread, len(self.chosen)))
        neighbours = ranked[ranges(np.zeros_like(ks), ks)]
        return ks, self.averaged(neighbours, np.repeat(np.arange(len(ks)), ks), len(ks)).value

    def _why_undefined(self) -> str:
        users, items, rows = self.seen.by_user, self.seen.by_item, self.around.rows
        other = "" if isnan(self.known) else "other "
        if not users.counts[self.user]:
            return f"{users.name(self.user)} has no {other}ratings, so there is nothing to go on."
        if not items.counts[self.item]:
            return f"Nobody {other and 'else '}has rated {items.name(self.item)}."
        if not len(self.verdicts):
            return f"{self.around.columns.name(self.column)} has no other ratings."
        causes = {
            Verdict.TOO_FEW_SHARED: f"fewer than {self.conventions.min_shared} shared ratings",
            Verdict.UNDEFINED: "an undefined similarity",
            Verdict.ZERO: "a similarity of 0",
            Verdict.NEGATIVE: "a negative similarity",
        }
        tally = np.bincount(self.verdicts, minlength=len(Verdict)).tolist()
        found = [f"{counted(tally[v], rows.noun)} with {causes[v]}" for v in causes if tally[v]]
        return f"{rows.name(self.row)} has no neighbours. Left out: {'; '.join(found)}."


class TypedAverage(Average):
    """The lecture's second calculator: the similarities and the ratings are given."""

    def __init__(
        self,
        similarities: Sequence[float] | Floats,
        ratings: Sequence[float] | Floats,
        keep_negative: bool = Conventions.keep_negative,
        scale: Scale = (1, 5),
        side: Side = "users",
        names: Sequence[str] = (),
    ) -> None:
        if len(similarities) != len(ratings):
            raise RefusalError("Give one rating for each similarity.")
        self.weights, self.given = np.array(similarities, float), np.array(ratings, float)
        self.keep_negative, self.side = keep_negative, side
        self.name_of = lambda place: names[place] if names else f"Neighbour {place + 1}"
        usable = is_usable(whole_units(self.weights), keep_negative)
        self.chosen = np.flatnonzero(usable & ~np.isnan(self.given))
        sign = "non-zero" if keep_negative else "positive"
        super().__init__(scale, f"No neighbour has both a rating and a {sign} similarity.")

    def averaged(self, neighbours: Ints, total_of: Ints, totals: int) -> Quantity:
        symbols = SYMBOLS[self.side]
        weights = Given(symbols.weight, self.weights, lambda t: [Cell("typed", t, 0)])
        ratings = Given(symbols.rating, self.given, lambda t: [Cell("typed", t, 1)])
        over = Groups(total_of, totals, symbols.over)
        return weighted_average(weights[neighbours], ratings[neighbours], over, "Prediction")


@refuses_unknown_options
def predict(
    r: Ratings,
    user: object,
    item: object,
    by: Side = "users",
    measure: MeasureChoice = Conventions.measure,
    missing: Missing = Conventions.missing,
    mean: Means = Conventions.mean,
    p: float = Conventions.p,
    k: int | None = Conventions.k,
    centred: Centring = Conventions.centred,
    keep_negative: bool = Conventions.keep_negative,
    min_shared: int = Conventions.min_shared,
    hide_known: bool = Conventions.hide_known,
    damping: float = Conventions.damping,
) -> Prediction:
    """Predict a rating from similar users, or from similar items. See `docs/conventions.md`."""
    rules = Conventions(
        measure, missing, mean, p, k, centred, keep_negative, min_shared, hide_known, damping
    )
    return Prediction(r, r.by_user.number(user), r.by_item.number(item), by, rules)
