"""A top-n list for one user: score every item, drop the rated ones, and keep the best."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from .content import genre_profile, liking, liking_scale, of_liking
from .factorization import Factorization, factorize
from .factors.newcomer import for_user
from .likes import LikeFactors
from .prediction import SYMBOLS, Prediction
from .ratings import HAND_SIZED, REAL_DATA, Ratings, Side
from .similarities import Comparison, Conventions, cosine
from .sparse.arrays import Ints, best_first
from .sparse.batches import predict_for_each_k
from .sparse.pairs import Entries, Pairs
from .sparse.votes import all_item_votes
from .working.expression import Expr, Given, Quantity, Sum
from .working.numbers import counted, shown
from .working.refusal import check_choice, check_count, refuses_unknown_options
from .working.steps import Worked
from .working.suggestions import Scores, Suggestion, Suggestions
from .working.sums import FirstAxis, Groups

LIST_METHODS = {
    "popular": "Popular",
    "content": "Content-based",
    "hybrid": "Hybrid",
    "users": "User-based",
    "items": "Item-based",
    "factorization": "Factorization",
    "likes": "Factors of likes",
    "predicted": "By predicted rating",
}
SIMILAR_USERS = 30
ENOUGH_OVERLAP = 5  # ratings that two users share on average
NEEDS_A_LIKE = "This needs at least one item that you liked."


def _explaining(score: Quantity) -> Callable[[int], Worked]:
    return lambda item: Worked(score, (item,), folded=("similarity",))


def by_popularity(r: Ratings, user: int) -> Scores:
    count = _rating_counts(r)

    def why(item: int) -> str:
        return f"{'Used' if r.implicit else 'Rated'} by {counted(int(count.value[item]), 'user')}."

    return Scores(count.value, why, _explaining(count))


def _rating_counts(r: Ratings) -> Quantity:
    def count() -> Quantity:
        ones = Entries.all_of(r.by_item).given("1", np.ones(len(r)))
        raters = Groups(r.by_item.row_of, len(r.items), r"u \in \mathrm{raters}")
        meaning = "Count 1 for each user who rated it, whatever they gave."
        return Sum(ones, raters).named("n_i", "Number of ratings", meaning)

    return r.remember("rating counts", count)


def steadied(r: Ratings, user: int, own: Scores) -> Scores:
    """Add popularity where users overlap so little that a neighbour is mostly chance."""
    raters, pairs = r.by_item.counts, max(len(r.users) * (len(r.users) - 1), 1)
    overlap = float(raters @ (raters - 1)) / pairs
    if len(r) < HAND_SIZED or not 0 < overlap < ENOUGH_OVERLAP:
        return own
    votes, popular = np.nan_to_num(own.values), by_popularity(r, user)
    best = np.delete(votes, r.by_user.rated(user)[0]).max(initial=0)
    if best <= 0:
        return own
    weight = (1 / overlap - 1 / ENOUGH_OVERLAP) * best / raters.max()

    def explain(item: int) -> Worked:
        first, count = own.explain(item), Given("n_i", raters[item])
        total = first.quantity[np.array(first.index)] + Given("w", weight) * count
        meaning = "Users here share few ratings, so the number of ratings n counts too."
        return _explaining(total.named("s", "Score with popularity", meaning))(0)

    def why(item: int) -> str:
        if votes[item] >= weight * raters[item]:
            return own.why(item)
        return f"{popular.why(item)} Users here share too few ratings to go by taste alone."

    return Scores(np.where(raters > 0, votes + weight * raters, np.nan), why, explain, own.reason)


def by_similar_users(r: Ratings, user: int, k: int = SIMILAR_USERS) -> Scores:
    """Σ sim × liking over the k most similar users. There is no dividing: more votes count more."""
    rows = r.by_user
    others = np.delete(np.arange(len(rows)), user)
    sim = _alike_in_liking(r, "users", user, others)
    near = best_first(np.where(sim.value > 0, sim.value, np.nan), k)
    positions = rows.positions(others[near])
    by_item = Groups(rows.column_of[positions], len(r.items), SYMBOLS["users"].over)
    score = _vote(r, "users", sim[np.repeat(near, rows.counts[others[near]])], positions, by_item)

    def why(item: int) -> str:
        given = rows.values[positions[by_item.of == item]]
        did = "used it" if r.implicit else f"gave it {shown(given.mean(), 1)} on average"
        return f"{counted(len(given), 'similar user')} {did}."

    values = np.where(by_item.sizes > 0, score.value, np.nan)
    own = Scores(values, why, _explaining(score), "No user has a like taste yet.")
    return steadied(r, user, own)


def by_similar_items(r: Ratings, user: int) -> Scores:
    """Σ sim × liking over the items that the user has rated."""
    (rated, ratings), first = r.by_user.rated(user), r.by_user.starts[user]
    likes = liking(Given("r", ratings), liking_scale(r)).value

    scores, votes_for = all_item_votes(r, rated, likes)

    def explain(item: int) -> Worked:
        sim = _alike_in_liking(r, "items", item, rated)
        order = best_first(sim.value * likes)
        together = Groups(np.zeros_like(order), 1, SYMBOLS["items"].over)
        return _explaining(_vote(r, "items", sim[order], first + order, together))(0)

    def why(item: int) -> str:
        best = best_first(votes_for(item), 1)[0]
        return _because(r, rated[best], ratings[best])

    # Dislikes say what to avoid, but not what to suggest.
    values = np.where(np.any(likes > 0), scores, np.nan)
    return steadied(r, user, Scores(values, why, explain, NEEDS_A_LIKE))


def _because(r: Ratings, item: int, rating: float) -> str:
    name = r.by_item.name(item)
    return (
        f"Because you used {name}." if r.implicit else f"Because you gave {name} a {shown(rating)}."
    )


def _alike_in_liking(r: Ratings, side: Side, row: int, others: Ints) -> Quantity:
    """Cosine of likes and dislikes, with blanks as 0. Sharing little then means being unalike."""

    def formula(x: Expr, y: Expr) -> Expr:
        """The cosine of the angle between the two lists. 1 means the same direction."""
        return cosine(liking(x, liking_scale(r)), liking(y, liking_scale(r)))

    conventions = Conventions(replace(cosine, formula=formula), missing="zero")
    return Comparison(Pairs.of_row(r, side, row, others), conventions).measure


def _vote(r: Ratings, side: Side, sims: Expr, positions: Ints, over: Groups) -> Quantity:
    ratings = Entries.all_of(r.by_user).given(SYMBOLS[side].rating)[positions]
    meaning = of_liking(liking_scale(r))
    votes = sims.called(SYMBOLS[side].weight) * liking(ratings, liking_scale(r))
    return Sum(votes, over).named(r"\mathrm{score}", "Score", meaning, "score")


def by_content(r: Ratings, user: int) -> Scores:
    profile = genre_profile(r, user)

    def why(item: int) -> str:
        earners = profile.earners(item)
        return f"You like {', '.join(earners)}." if earners else "It clashes least with your taste."

    known = _rating_counts(r).value  # many films have just the same genres, and so tie
    return Scores(profile.match.value, why, profile.explain, profile.reason, tie_break=known)


def by_hybrid(r: Ratings, user: int) -> Scores:
    """Popularity, tilted by content. With nothing liked it is popularity alone."""
    profile, popular = genre_profile(r, user), by_popularity(r, user)
    if not np.any(profile.weights.value > 0):
        return popular
    meaning = "A film must both match your genres and be widely seen."
    score = (profile.match * _rating_counts(r)).named(r"\mathrm{score}", "Score", meaning, "score")

    def why(item: int) -> str:
        earners = profile.earners(item, 2)
        return f"You like {', '.join(earners)}. " * bool(earners) + popular.why(item)

    return Scores(score.value, why, _explaining(score))


def by_factors(r: Ratings, user: int, model: Factorization | LikeFactors | None = None) -> Scores:
    """The predicted rating. How often something is played is no rating, so counts use likes."""
    if isinstance(model, LikeFactors) or (r.implicit and model is None):
        return by_likes(r, user, model)
    model = model or r.remember("model", partial(list_model, r))
    score, has_rated = for_user(model, r, user).prediction, r.by_user.counts[user] > 0
    reason = "The model knows none of these items."
    if model.failed or not has_rated:
        reason = (
            model.advice
            if has_rated
            else "With no ratings there is nothing to fit your factors to."
        )
    return Scores(
        np.where((r.by_item.counts > 0) & (has_rated and not model.failed), score.value, np.nan),
        lambda item: f"The factors predict {shown(score.value[item], 2)}.",
        _explaining(score),
        reason,
    )


def list_model(r: Ratings) -> Factorization:
    """A factorization with enough factors to tell tastes apart."""
    return factorize(r, 8 if len(r) < REAL_DATA else None, biases=True, method="als")


def by_likes(r: Ratings, user: int, model: LikeFactors | None = None) -> Scores:
    """θᵀx, where θ is fitted to 1 for each item that the user likes and 0 for all the others."""
    model = model or r.remember("like factors", partial(LikeFactors, r))
    x, (rated, ratings) = model.of_items(r), r.by_user.rated(user)
    liked = np.flatnonzero(r.likes(ratings))
    pulls = x[rated[liked]] @ model.inverse  # what each like adds to θ
    theta = Given(r"\theta_k", np.broadcast_to(pulls.sum(axis=0)[:, None], x.T.shape))
    meaning = "Near 1, people who like what you like chose it. Near 0, they did not."
    score = Sum(theta * Given("x_k", x.T), FirstAxis(x.shape[1]))
    named = score.named(r"\mathrm{score}", "Score", meaning, "score")

    def why(item: int) -> str:
        best = liked[np.argmax(pulls @ x[item])]
        return _because(r, rated[best], ratings[best])

    values = np.where(named.value != 0, named.value, np.nan)
    return steadied(r, user, Scores(values, why, _explaining(named), NEEDS_A_LIKE))


def by_predicted_rating(r: Ratings, user: int) -> Scores:
    """The lecture's user-based prediction as a score. It is here to show why that fails."""
    rules, values = Conventions(), np.full(len(r.items), np.nan)
    items = np.delete(np.arange(len(r.items)), r.by_user.rated(user)[0])
    [values[items]] = predict_for_each_k(
        r, np.full_like(items, user), items, "users", rules, [None]
    )
    explain = partial(Prediction, r, user, side="users", conventions=rules)

    def why(item: int) -> str:
        neighbours = counted(len(explain(item).chosen), "neighbour")
        return f"Predicted {shown(values[item], 2)}, from {neighbours}."

    return Scores(values, why, explain, "No user shares two ratings yet.")


SCORERS: dict[str, Callable[..., Scores]] = {
    "popular": by_popularity,
    "content": by_content,
    "hybrid": by_hybrid,
    "users": by_similar_users,
    "items": by_similar_items,
    "factorization": by_factors,
    "likes": by_likes,
    "predicted": by_predicted_rating,
}


def top_items(r: Ratings, user: int, scores: Scores, n: int, min_ratings: int = 0) -> Ints:
    """Filter first and cut last, or a user's own favourites would use up the list."""
    values = np.where(r.by_item.counts >= min_ratings, scores.values, np.nan)
    values[r.by_user.rated(user)[0]] = np.nan
    # So that ties are the same in any unit.
    values /= np.fmax.reduce(np.abs(values), initial=0) or 1
    return best_first(values, n, scores.tie_break)


def top_or_popular(
    r: Ratings, user: int, scores: Scores, n: int, min_ratings: int = 0, fallback: bool = True
) -> tuple[Ints, Scores]:
    """The list and the scores behind it, which are popularity's if these give no list."""
    best = top_items(r, user, scores, n, min_ratings)
    if len(best) or not fallback:
        return best, scores
    return top_or_popular(r, user, by_popularity(r, user), n, min_ratings, fallback=False)


@refuses_unknown_options
def recommend(
    r: Ratings,
    user: object,
    n: int = 10,
    method: str = "users",
    k: int = SIMILAR_USERS,
    min_ratings: int = 0,
    model: Factorization | LikeFactors | None = None,
    fallback: bool = True,
) -> Suggestions:
    """The n best items that the user has not rated. A tie goes to the earlier item.

    `k` is the number of similar users, and `model` a factorization to use in place of the default.
    Items with fewer than `min_ratings` ratings are left out. If the method has nothing to offer,
    `fallback` gives the popular list, and each suggestion says so.
    """
    check_choice("method", method, LIST_METHODS)
    check_count("n", n, 0)
    check_count("k", k, 1)
    row = r.by_user.number(user)
    options: dict[str, dict[str, object]] = {"users": {"k": k}, "factorization": {"model": model}}
    own = SCORERS[method](r, row, **options.get(method, {}))
    best, scores = top_or_popular(r, row, own, n, min_ratings, fallback)
    note = "" if scores is own else "Fallback to popular items. "
    nothing_left = r.by_user.counts[row] == len(r.items) or not np.isnan(scores.values).all()
    return Suggestions(
        (Suggestion(r.items[i], float(scores.values[i]), i, scores, note) for i in best.tolist()),
        "There is nothing unrated left to suggest." if nothing_left else scores.reason,
    )


def varied_items(r: Ratings, n: int = 12) -> list[int]:
    """Well-known items to ask a newcomer about. Each pick makes its genres less wanted."""
    known = r.by_item.most_rated_first[: 10 * n].tolist()
    appeal = {item: float(r.by_item.counts[item]) for item in known}
    genres = {item: set(r.genres[item] if r.genres else ()) for item in known}
    picked: list[int] = []
    while appeal and len(picked) < n:
        picked.append(best := max(appeal, key=appeal.__getitem__))
        del appeal[best]
        for item in appeal:
            appeal[item] *= 1 - len(genres[item] & genres[best]) / max(2 * len(genres[item]), 1)
    return picked
