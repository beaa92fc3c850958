"""Each list method's order, scores and reasons, against dense arithmetic."""

from functools import cache

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import cosine_similarity

from recsys_core import Ratings, factorize, recommend
from recsys_core.recommendation import list_model, varied_items
from tests import reference

TABLE = reference.survey()
COUNTS = (~np.isnan(TABLE)).sum(axis=0)
NAMES = np.array(["Action", "Comedy", "Drama", "Noir"])
HAS = np.random.RandomState(1).random((len(COUNTS), 4)) < [0.6, 0.5, 0.3, 0.2]
VECTORS = HAS * np.log(len(HAS) / HAS.sum(axis=0))
USERS = np.flatnonzero((TABLE >= 4).sum(axis=1) > 1)[:4].tolist()


def with_genres(table, genres):
    plain, cells = Ratings.from_matrix(table), np.nonzero(~np.isnan(table))
    return Ratings.from_indices(plain.users, plain.items, *cells, table[cells], (1, 5), genres)


R = with_genres(TABLE, [NAMES[row].tolist() for row in HAS])


def profile(user):
    rated = ~np.isnan(TABLE[user])
    return ((TABLE[user, rated] - 3)[:, None] * VECTORS[rated]).mean(axis=0)


def match(user):
    return np.where(HAS.any(axis=1), cosine_similarity([profile(user)], VECTORS)[0], np.nan)


@cache
def factors():
    return reference.alternate(TABLE, 8)


def predictions(user):
    rows, options = reference.lines(TABLE), (reference.COSINE, None, False, False, 2, True)
    return [reference.predict(rows, user, item, *options) for item in range(len(COUNTS))]


SCORES = {
    "popular": lambda user: COUNTS,
    "content": match,
    "hybrid": lambda user: match(user) * COUNTS if profile(user).max() > 0 else COUNTS,
    "users": lambda user: reference.user_votes(TABLE, user),
    "items": lambda user: reference.item_votes(TABLE, user),
    "factorization": lambda user: np.where(COUNTS, factors().guess[user], np.nan),
    "predicted": predictions,
}


@pytest.mark.parametrize("user", USERS)
@pytest.mark.parametrize("method", SCORES)
def test_the_list_its_scores_and_their_working(method, user):
    scores = reference.unrated(TABLE, user, SCORES[method](user))
    order = reference.top(scores, None)
    if method == "content":
        order.sort(key=lambda item: (-round(scores[item], 10), -COUNTS[item], item))
    found = recommend(R, f"U{user + 1}", method=method, fallback=False)
    assert [one.item for one in found] == [f"M{item + 1}" for item in order[:10]]
    assert [one.score for one in found] == pytest.approx(scores[order[:10]])
    assert [one.steps[-1].value for one in found] == pytest.approx(scores[order[:10]])


def test_k_and_the_fewest_ratings():
    user = USERS[0]
    scores = reference.unrated(TABLE, user, reference.user_votes(TABLE, user, k=3))
    least = int(COUNTS[reference.top(scores, 1)[0]])
    for min_ratings in (least, least + 1):
        best = reference.top(np.where(min_ratings <= COUNTS, scores, np.nan), 4)
        found = recommend(R, f"U{user + 1}", 4, k=3, min_ratings=min_ratings)
        assert [one.score for one in found] == pytest.approx(scores[best])


def test_a_newcomers_factors_and_bias_are_a_ridge_regression():
    end, rated, stars = factors(), [0, 4, 7], [5, 1, 4]
    x, base = np.column_stack([end.x, np.ones(len(end.x))]), np.nanmean(TABLE) + end.b
    x[:, :-1] /= np.nanstd(TABLE) ** 0.5  # the factors' λ is σ, and the bias's 1
    scores = base + Ridge(1, fit_intercept=False).fit(x[rated], stars - base[rated]).predict(x)
    joined = R.with_user("New", {"M1": 5, "M5": 1, "M8": 4})
    found = recommend(joined, "New", method="factorization", model=list_model(R))
    scores[rated] = scores[COUNTS == 0] = np.nan
    assert [one.score for one in found] == pytest.approx(scores[reference.top(scores, 10)])


SMALL = with_genres(
    np.array([[5, 2, np.nan], [5, 1, 4], [4, np.nan, 5], [5, 2, 5], [1, 5, 1]]),
    [["Noir", "War"], ["Comedy"], ["Noir"]],
)


@pytest.mark.parametrize(
    ("method", "why"),
    [
        ("popular", "Rated by 4 users."),
        ("content", "You like Noir."),
        ("hybrid", "You like Noir. Rated by 4 users."),
        ("users", "3 similar users gave it 4.7 on average."),  # 4, 5 and 5
        ("items", "Because you gave M1 a 5."),
        # The cosines are 0.9833, 1 and 0.5463: (3.9331 + 5 + 0.5463) / 2.5296.
        ("predicted", "Predicted 3.75, from 3 neighbours."),
    ],
)
def test_the_numbers_in_a_reason(method, why):
    assert [one.why for one in recommend(SMALL, "U1", method=method)] == [why]


def test_the_factors_reason():
    model = factorize(SMALL, 1, steps=0, start=([[1], [1], [1.111]], [[3]] * 5))
    (one,) = recommend(SMALL, "U1", method="factorization", model=model)
    assert one.why == "The factors predict 3.33."


def test_each_pick_for_a_newcomer_halves_the_appeal_of_its_genre():
    table = np.where(np.arange(9)[:, None] < [9, 7, 4, 3], 5.0, np.nan)
    assert varied_items(with_genres(table, ["a", "a", "b", "c"]), 3) == [0, 2, 1]  # 4 > 7/2 > 3
