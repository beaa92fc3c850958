"""Each method behind one interface, and a sample of the test that all can afford."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..factorization import factorize
from ..ratings import Ratings, Side
from ..recommendation import SCORERS, by_factors, by_popularity, list_model
from ..similarities import Conventions
from ..working.refusal import RefusalError
from ..working.suggestions import Scores
from .arrays import Floats, Ints, Mask
from .batches import predict_for_each_k
from .own_measure import own_predictions
from .rows import Rows
from .vectors import own_mean

METHODS = {
    "mean": "Global mean",
    "biases": "Biases",
    "popular": "Popularity",
    "users": "User-based",
    "items": "Item-based",
    "content": "Content-based",
    "hybrid": "Hybrid",
    "factorization": "Factorization",
    "likes": "Factors of likes",
}
ONLY_LISTS = ("content", "hybrid", "likes")  # they put items in order, and predict no rating
K, KS = 40, (1, 2, 5, 10, 20, 40, 80)
MOST_TERMS, MOST_TESTED = 100_000_000, 25_000  # so that one method takes seconds, not minutes


class Fitted(NamedTuple):
    """All that `evaluate` asks of a method, once it has seen the training ratings."""

    predict: Callable[[Ints, Ints], dict[int, Floats]] | None  # for each k, or for K alone
    score: Callable[[int], Scores]  # every item, for one user
    knows: Callable[[Ints, Ints], Mask | bool] = lambda users, items: True  # or else it guesses


Fit = Callable[[Ratings], Callable[[str, str], Any]]  # fit(train) gives predict(user, item)


def methods_for(r: Ratings) -> list[str]:
    """The methods that suit these ratings. Counts are not ratings to be predicted."""
    unfit = ("mean", "biases", "factorization") * r.implicit + ("content", "hybrid") * (
        not r.genres
    )
    return [method for method in METHODS if method not in unfit]


def fitted(train: Ratings, method: str | Fit, centre_and_biases: bool) -> Fitted:
    if callable(method):
        guess, every = own_predictions(method, train), np.arange(len(train.items))
        popular = by_popularity(train, 0)
        return Fitted(
            lambda users, items: {K: guess(users, items)},
            lambda user: replace(popular, values=guess(np.full_like(every, user), every)),
        )
    if method in ONLY_LISTS or (train.implicit and method in SCORERS):
        return Fitted(None, partial(SCORERS[method], train))
    if method in ("users", "items"):
        side: Side = "users" if method == "users" else "items"
        rules = Conventions(centred=centre_and_biases)

        def by_k(users: Ints, items: Ints) -> dict[int, Floats]:
            guesses = predict_for_each_k(train, users, items, side, rules, KS)
            return dict(zip(KS, guesses, strict=True))

        return Fitted(by_k, partial(SCORERS[method], train))
    if method == "popular":
        means = own_mean(train, train.by_item, r"\bar{r}_i").value
        return Fitted(lambda _, items: {K: means[items]}, partial(by_popularity, train))
    if method == "mean":  # every item ties, which leaves the catalogue's order
        same = np.full(len(train.items), train.mean)
        tied = replace(by_popularity(train, 0), values=np.zeros_like(same))
        return Fitted(lambda _, items: {K: same[items]}, lambda _: tied)
    if method == "biases":
        model = factorize(train, factors=0, biases=True, method="als")
    else:
        model = list_model(train) if centre_and_biases else factorize(train, steps=60, biases=False)
    if model.failed:
        raise RefusalError(model.advice)
    score = partial(by_factors, train, model=model)
    return Fitted(lambda users, items: {K: model.predict_cells(users, items)}, score, model.knows)


def affordable(train: Ratings, test: Rows, seed: int) -> Rows:
    """The held-out ratings, or as large a sample as both neighbour methods can afford."""
    order = np.random.RandomState(seed).permutation(len(test.values))[:MOST_TESTED]

    def terms(side: Side, row_of: Ints) -> float:
        rows, columns = train.sides(side)
        targets = np.unique(row_of[order])
        reach = columns.counts[rows.column_of[rows.positions(targets)]].sum()
        return float(reach + len(targets) * len(rows) / 8)

    while len(order) > 1 and (
        max(terms("users", test.row_of), terms("items", test.column_of)) > MOST_TERMS
    ):
        order = order[: len(order) * 2 // 3]
    return test.keeping(np.sort(order))
