"""A top-n list for one user."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from . import long_tail
from .content import Profile, genre_weights
from .factorization import REAL_DATA, Factorization, factorize, predicted
from .prediction import SYMBOLS, Prediction
from .ratings import Ratings, Side
from .similarities import Conventions, LikingComparison, check_choice, check_count, liking
from .sparse.arrays import Floats, Ints, best_first
from .sparse.batches import predict_cells
from .sparse.pairs import Entries, Pairs
from .working.expression import Expr, Given, Quantity, Renamed, Sum
from .working.notation import escape_markdown
from .working.numbers import counted, shown
from .working.refusal import refuses_unknown_options
from .working.steps import Step, Worked
from .working.sums import Groups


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


METHODS = {
    "popular": "Popular",
    "content": "Content-based",
    "hybrid": "Hybrid",
    "users": "User-based",
    "items": "Item-based",
    "factorization": "Factorization",
    "predicted": "By predicted rating",
}


@dataclass
class Suggestion:
    item: str
    score: float
    column: int = field(repr=False)
    scores: Scores = field(repr=False, compare=False)
    note: str = ""

    @property
    def why(self) -> str:
        return self.note + self.scores.why(self.column)

    @property
    def working(self) -> Worked:
        return self.scores.explain(self.column)

    @property
    def steps(self) -> list[Step]:
        return self.working.steps

    def _repr_markdown_(self) -> str:
        return self.working._repr_markdown_()


class Suggestions(list[Suggestion]):
    """The best first. If there are none, `reason` says why."""

    def __init__(self, suggestions: Iterable[Suggestion], reason: str) -> None:
        super().__init__(suggestions)
        self.reason = "" if self else reason

    def _repr_markdown_(self) -> str:
        lines = [
            f"1. **{escape_markdown(one.item)}** ({shown(one.score, 2)}). "
            f"{escape_markdown(one.why)}"
            for one in self
        ]
        return "\n".join(lines) or escape_markdown(self.reason)


@refuses_unknown_options
def recommend(
    r: Ratings,
    user: object,
    n: int = 10,
    method: str = "users",
    k: int = 30,
    min_ratings: int = 0,
    model: Factorization | None = None,
    fallback: bool = True,
) -> Suggestions:
    """The n best items that the user has not rated. A tie goes to the earlier item.

    `k` is the number of similar users, and `model` a factorization to use in place of the default.
    Items with fewer than `min_ratings` ratings are left out. If the method has nothing to offer,
    `fallback` gives the popular list, and each suggestion says so.
    """
    check_choice("method", method, tuple(METHODS))
    check_count("n", n, 0)
    check_count("k", k, 1)
    row = r.by_user.number(user)
    scores, note = score_items(r, row, method, k, model), ""
    best = top_items(r, row, scores, n, min_ratings)
    if fallback and not len(best):
        scores, note = by_popularity(r, row), "Fallback to popular items. "
        best = top_items(r, row, scores, n, min_ratings)
    nothing_left = r.by_user.counts[row] == len(r.items) or not np.isnan(scores.values).all()
    return Suggestions(
        (Suggestion(r.items[i], float(scores.values[i]), i, scores, note) for i in best.tolist()),
        "There is nothing unrated left to suggest." if nothing_left else scores.reason,
    )


def score_items(
    r: Ratings, user: int, method: str, k: int = 30, model: Factorization | None = None
) -> Scores:
    if method == "users":
        return by_similar_users(r, user, k)
    if method == "factorization":
        return by_factors(r, user, model or r.remember("model", lambda: list_model(r)))
    return {
        "popular": by_popularity,
        "content": by_content,
        "hybrid": by_hybrid,
        "items": by_similar_items,
        "predicted": by_predicted_rating,
    }[method](r, user)


def top_items(r: Ratings, user: int, scores: Scores, n: int, min_ratings: int = 0) -> Ints:
    """Filter first and cut last, or a user's own favourites would use up the list."""
    values = np.where(r.by_item.counts >= min_ratings, scores.values, np.nan)
    values[r.by_user.column_of[r.by_user.span(user)]] = np.nan
    values /= min(max(map(abs, r.scale)), 1) or 1  # or on a tiny scale every score would tie
    if scores.tie_break is None:
        return best_first(values, n)
    order = best_first(scores.tie_break)
    return order[best_first(values[order], n)]


def list_model(r: Ratings) -> Factorization:
    """A factorization with enough factors to tell tastes apart."""
    reg = 10 if len(r) >= REAL_DATA else None  # more factors and more steps need a firmer hand
    return factorize(r, factors=8, reg=reg, steps=40, biases=True)


def varied_items(r: Ratings, n: int = 12) -> list[int]:
    """Well-known items to ask a newcomer about. Each pick makes its genres less wanted."""

    def pick() -> list[int]:
        order, counts = long_tail.by_popularity(r)
        appeal = dict(zip(order[: 10 * n].tolist(), counts.tolist(), strict=False))
        genres = {item: set(r.genres[item] if r.genres else ()) for item in appeal}
        picked: list[int] = []
        while appeal and len(picked) < n:
            best = max(appeal, key=appeal.__getitem__)
            picked.append(best)
            del appeal[best]
            for item in appeal:
                appeal[item] *= 1 - len(genres[item] & genres[best]) / max(2 * len(genres[item]), 1)
        return picked

    return r.remember(("varied", n), pick)
