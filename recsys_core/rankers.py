"""Ways to score every item for one user. Each can say why, and show its working."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, best_first
from .bulk import predict_cells
from .content import Profile, genre_weights
from .conventions import Conventions
from .descent import predicted
from .expression import Expr, Given, Quantity, Renamed, Sum
from .factorization import Factorization
from .measures import LikingComparison, liking
from .neighbours import SYMBOLS
from .numbers import counted, shown
from .pairs import Entries, Pairs
from .prediction import Prediction
from .ratings import Ratings, Side
from .steps import Worked
from .sums import Groups


@dataclass
class Scores:
    """A score for each item, NaN where there is none. `reason` is for when all are NaN."""

    values: Floats
    why: Callable[[int], str]
    explain: Callable[[int], Worked]
    reason: str = ""
    tie_break: Floats | None = None


class Score(Worked):
    folded = ("similarity",)


def by_popularity(r: Ratings, user: int) -> Scores:
    count = _rating_counts(r)
    return Scores(
        count.value,
        lambda item: f"Rated by {counted(int(count.value[item]), 'user')}.",
        lambda item: Worked(count, (item,)),
    )


def by_similar_users(r: Ratings, user: int, k: int = 30) -> Scores:
    """Σ sim × liking over the k most similar users. There is no dividing: more votes count more."""
    rows = r.by_user
    others = np.delete(np.arange(len(rows)), user)
    sim = LikingComparison(Pairs.of_row(r, "users", user, others)).measure
    near = best_first(np.where(sim.value > 0, sim.value, np.nan), k)
    positions = rows.positions(others[near])
    votes = Entries.all_of(rows).given("r_{vi}")[positions]
    by_item = Groups(rows.column_of[positions], len(r.items), SYMBOLS["users"][0])
    score = _vote(r, "users", sim[np.repeat(near, rows.counts[others[near]])], votes, by_item)

    def why(item: int) -> str:
        given = votes.value[by_item.of == item]
        return f"{counted(len(given), 'similar user')} gave it {shown(given.mean(), 1)} on average."

    values = np.where(by_item.sizes > 0, score.value, np.nan)
    return Scores(values, why, lambda item: Score(score, (item,)), "No user has a like taste yet.")


def by_similar_items(r: Ratings, user: int) -> Scores:
    """Σ sim × liking over the items that the user has rated."""
    rows = r.by_user
    rated = rows.column_of[rows.span(user)]

    def working(item: int) -> tuple[Quantity, Ints]:
        sim = LikingComparison(Pairs.of_row(r, "items", item, rated)).measure
        votes = Entries.all_of(rows).given("r_{uj}")[rows.positions(np.array([user]))]
        order = best_first(sim.value * liking(votes, r.scale).value)
        together = Groups(np.zeros_like(order), 1, SYMBOLS["items"][0])
        return _vote(r, "items", sim[order], votes[order], together), rated[order]

    def why(item: int) -> str:
        source = int(working(item)[1][0])
        rating = shown(r.get(rows.labels[user], r.items[source]))
        return f"Because you gave {r.by_item.name(source)} a {rating}."

    values = _all_item_votes(r, user)
    if not np.any(liking(Given("r", rows.values[rows.span(user)]), r.scale).value > 0):
        values[:] = np.nan  # dislikes say what to avoid, but not what to suggest
    reason = "This needs at least one item that you liked."
    return Scores(values, why, lambda item: Score(working(item)[0], (0,)), reason)


def _all_item_votes(r: Ratings, user: int) -> Floats:
    """The item-based score of every item, without forming any item × item similarity.

    A cosine is a dot product of unit vectors, so Σ_j cos(i, j) × liking_j is the dot product of
    item i's unit vector with Σ_j liking_j × (item j's unit vector): two passes over the ratings.
    """
    rows, items = r.by_user, r.by_item

    def unit_vectors() -> tuple[Floats, Floats]:
        lengths = LikingComparison.row_lengths(r, "items")
        lengths = np.where(lengths > 0, lengths, np.nan)
        return liking(Given("r", items.values), r.scale).value / lengths[items.row_of], lengths

    units, lengths = r.remember("unit item vectors", unit_vectors)
    own = liking(Given("r", rows.values[rows.span(user)]), r.scale).value
    rated, own = rows.column_of[rows.span(user)][own != 0], own[own != 0]
    positions = items.positions(rated)
    terms = units[positions] * np.repeat(own, items.counts[rated])
    taste = np.bincount(items.column_of[positions], terms, len(rows))
    scores = np.bincount(items.row_of, units * taste.take(items.column_of), len(items))
    return np.where(np.isnan(lengths) | (not len(rated)), np.nan, scores)


def _vote(r: Ratings, side: Side, sims: Expr, ratings: Expr, over: Groups) -> Quantity:
    meaning = "m is the middle of the scale. Likes add to the score, and dislikes take from it."
    weights = Renamed(sims, SYMBOLS[side][1])
    return Sum(weights * liking(ratings, r.scale), over).named(
        r"\mathrm{score}", "Score", meaning, "score"
    )


def by_content(r: Ratings, user: int) -> Scores:
    profile = genre_profile(r, user)

    def why(item: int) -> str:
        earners = profile.earners(item)
        return f"You like {', '.join(earners)}." if earners else "It clashes least with your taste."

    # Many films have just the same genres. Among those, the better known comes first.
    return Scores(
        profile.match.value, why, profile.explain, profile.reason, _rating_counts(r).value
    )


def by_hybrid(r: Ratings, user: int) -> Scores:
    """Popularity, tilted by content. With nothing liked it is popularity alone."""
    profile, popular = genre_profile(r, user), by_popularity(r, user)
    if not np.any(profile.weights.value > 0):
        return popular
    score = (profile.match * _rating_counts(r)).named(
        r"\mathrm{score}",
        "Score",
        "A film must both match your genres and be widely seen.",
        "score",
    )

    def why(item: int) -> str:
        earners = profile.earners(item, 2)
        return f"You like {', '.join(earners)}. " * bool(earners) + popular.why(item)

    return Scores(score.value, why, lambda item: Worked(score, (item,)))


def by_factors(r: Ratings, user: int, model: Factorization) -> Scores:
    items = np.arange(len(r.items))
    problem, parameters = model.including(r, user)
    score = predicted(problem, parameters, np.full_like(items, user), items)
    return Scores(
        np.where((r.by_item.counts > 0) & (r.by_user.counts[user] > 0), score.value, np.nan),
        lambda item: f"The factors predict {shown(score.value[item], 2)}.",
        lambda item: Worked(score, (item,)),
        "With no ratings there is nothing to fit your factors to.",
    )


def by_predicted_rating(r: Ratings, user: int) -> Scores:
    """The lecture's user-based prediction as a score. It is here to show why that fails."""
    conventions, rows = Conventions(), r.by_user
    unrated = np.delete(np.arange(len(r.items)), rows.column_of[rows.span(user)])
    values = np.full(len(r.items), np.nan)
    values[unrated] = predict_cells(r, np.full_like(unrated, user), unrated, "users", conventions)

    def explain(item: int) -> Prediction:
        return Prediction(r, user, item, "users", conventions)

    def why(item: int) -> str:
        neighbours = counted(len(explain(item).chosen), "neighbour")
        return f"Predicted {shown(values[item], 2)}, from {neighbours}."

    return Scores(values, why, explain, "No user shares two ratings yet.")


def _rating_counts(r: Ratings) -> Quantity:
    entries = Entries.all_of(r.by_item)
    by_item = Groups(entries.groups.of, len(r.items), r"u \in \mathrm{raters}")
    return r.remember(
        "rating counts",
        lambda: Sum(entries.given("1", np.ones(len(r))), by_item).named(
            "n_i", "Number of ratings", "Count 1 for each user who rated it, whatever they gave."
        ),
    )


def genre_profile(r: Ratings, user: int) -> Profile:
    rows, span = r.by_user, r.by_user.span(user)
    rated = dict(zip(rows.column_of[span].tolist(), rows.values[span].tolist(), strict=True))
    return Profile(genre_weights(r)[1], rated, r.scale)
