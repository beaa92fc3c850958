"""A top-n list for one user."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from . import long_tail, rankers
from .arrays import Ints, best_first
from .conventions import check_choice, check_count
from .factorization import REAL_DATA, Factorization, factorize
from .notation import escape_markdown
from .numbers import shown
from .rankers import Scores
from .ratings import Ratings
from .refusal import refuses_unknown_options
from .steps import Step, Worked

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
        scores, note = rankers.by_popularity(r, row), "Fallback to popular items. "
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
        return rankers.by_similar_users(r, user, k)
    if method == "factorization":
        return rankers.by_factors(r, user, model or r.remember("model", lambda: list_model(r)))
    return {
        "popular": rankers.by_popularity,
        "content": rankers.by_content,
        "hybrid": rankers.by_hybrid,
        "items": rankers.by_similar_items,
        "predicted": rankers.by_predicted_rating,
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
