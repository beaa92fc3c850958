"""One predicted rating, with its neighbours and its working."""

from collections.abc import Sequence
from functools import cached_property
from math import isnan
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, best_first, ranges
from .conventions import Conventions
from .expression import LONGEST_SUM, Cell, Given, Quantity
from .likeness import Similarity
from .neighbours import (
    SYMBOLS,
    Neighbourhoods,
    Verdict,
    is_usable,
    weighted_average,
    whole_units,
    within_scale,
)
from .numbers import counted
from .ratings import Ratings, Scale, Side
from .refusal import RefusalError, refuses_unknown_options
from .steps import Worked
from .sums import Groups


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
