"""Judging methods on ratings that they have not seen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from . import long_tail
from .arrays import Floats, Ints
from .bulk import predict_for_each_k
from .conventions import Conventions, check_choice
from .factorization import factorize
from .measures import own_mean
from .metrics import ListScores, mae, rmse
from .rankers import Scores
from .ratings import Ratings, Rows, Side
from .recommendation import list_model, score_items, top_items
from .refusal import RefusalError, refuses_unknown_options
from .sums import Groups

METHODS = {
    "mean": "Global mean",
    "biases": "Biases",
    "popular": "Popularity",
    "users": "User-based",
    "items": "Item-based",
    "factorization": "Factorization",
}
K, KS = 40, (1, 2, 5, 10, 20, 40, 80)
LIST_LENGTH = 10
ACTIVITY_EDGES = (1, 5, 10, 20, 40, 80, 160, 320)

# On large data a seeded sample is scored, so that one method takes seconds and not minutes.
MOST_TERMS = 100_000_000
MOST_TESTED, MOST_LISTS = 25_000, 1_000


class Split(NamedTuple):
    train: Ratings
    test: Rows


def hold_out(r: Ratings, share: float = 0.2, seed: int = 0) -> Split:
    """Set a random share of the ratings aside. Which ones never depends on their values."""
    if len(r) < 2 or not 0 < share < 1:
        raise RefusalError("A hold-out needs two or more ratings, and a share between 0 and 1.")
    count = min(max(round(share * len(r)), 1), len(r) - 1)
    held = np.zeros(len(r), bool)
    held[np.random.RandomState(seed).permutation(len(r))[:count]] = True
    return Split(r.keeping(~held), r.by_user.keeping(held))


def relevant_from(r: Ratings) -> float:
    """The lowest rating that counts as liked: three quarters up the scale, to the next half."""
    low, high = r.scale
    mark = low + 0.75 * (high - low)
    return float(np.ceil(2 * mark) / 2) if high - low >= 2 else mark


@dataclass(frozen=True)
class Report:
    rmse: float
    mae: float
    answered: float  # the share of tested ratings that did not fall back on the global mean
    tested: int
    precision: float
    recall: float
    listed: int
    skipped: int
    distinct: int
    from_tail: float
    by_k: dict[int, float]
    by_activity: dict[int, float]  # RMSE for users with at least this many training ratings


@refuses_unknown_options
def evaluate(
    r: Ratings, method: str, share: float = 0.2, seed: int = 0, helped: bool = True
) -> Report:
    """Train on the rest and score on the held-out share. `helped` adds centring and biases."""
    check_choice("method", method, tuple(METHODS))
    train, test = hold_out(r, share, seed)
    sample = _affordable(train, test, seed)
    trained = Trained(train, method, helped)
    guesses, answered = trained.predictions(sample.row_of, sample.column_of)
    main = guesses[K]

    level = np.searchsorted(ACTIVITY_EDGES, train.by_user.counts[sample.row_of], side="right")
    levels = Groups(level, len(ACTIVITY_EDGES) + 1)
    by_level = zip((0, *ACTIVITY_EDGES), rmse(main, sample.values, levels).value, strict=True)

    lists, scores, skipped = _lists(trained, test.keeping(test.values >= relevant_from(r)), seed)
    suggested = np.concatenate([np.zeros(0, np.intp), *lists])
    return Report(
        float(rmse(main, sample.values).value),
        float(mae(main, sample.values).value),
        float(answered.mean()),
        len(main),
        *scores.means,
        len(lists),
        skipped,
        len(np.unique(suggested)),
        float(_is_tail(train)[suggested].mean()) if len(suggested) else np.nan,
        {k: float(rmse(guess, sample.values).value) for k, guess in guesses.items()},
        {edge: float(error) for edge, error in by_level if not np.isnan(error)},
    )


class Trained:
    """One method, which has seen the training ratings and nothing else."""

    def __init__(self, train: Ratings, method: str, helped: bool) -> None:
        self.train, self.method, self.helped = train, method, helped
        self.model = None
        if method == "biases":
            self.model = factorize(train, factors=0, biases=True)
        elif method == "factorization":
            self.model = list_model(train) if helped else factorize(train, steps=60)

    def predictions(self, users: Ints, items: Ints) -> tuple[dict[int, Floats], Floats]:
        """The predictions for each k, and which of them the method could make by itself."""
        train, mean = self.train, self.train.by_user.values.mean()
        side: Side = "users" if self.method == "users" else "items"
        if self.method in ("users", "items"):
            conventions = Conventions(centred=self.helped)
            rows = predict_for_each_k(train, users, items, side, conventions, KS)
            raw = dict(zip(KS, rows, strict=True))
        elif self.model:
            raw = {K: self.model.predict_cells(users, items)}
        elif self.method == "popular":
            raw = {K: own_mean(train, train.by_item, r"\bar{r}_i").value[items]}
        else:
            raw = {K: np.full(len(users), mean)}
        answered = ~np.isnan(raw[K]) & (self.model.knows(users, items) if self.model else True)
        return {k: np.nan_to_num(guess, nan=mean) for k, guess in raw.items()}, answered

    def top(self, user: int) -> Ints:
        method = {"biases": "factorization", "mean": "popular"}.get(self.method, self.method)
        scores: Scores = score_items(self.train, user, method, model=self.model)
        if self.method == "mean":  # everything ties, which leaves the catalogue's order
            scores.values = np.zeros_like(scores.values)
        return top_items(self.train, user, scores, LIST_LENGTH)


def _lists(trained: Trained, liked: Rows, seed: int) -> tuple[list[Ints], ListScores, int]:
    users = np.flatnonzero(liked.counts)
    skipped = len(liked) - len(users)
    size = len(trained.train) + 10 * len(trained.train.items) + len(liked)
    most = min(MOST_LISTS, max(2 * MOST_TERMS // size, 1))
    users = np.random.RandomState(seed).permutation(users)[:most]
    lists = [trained.top(int(user)) for user in users]
    hits = [
        np.isin(top, liked.column_of[liked.span(u)]) for u, top in zip(users, lists, strict=True)
    ]
    return lists, ListScores(hits, liked.counts[users].tolist(), LIST_LENGTH), skipped


def _affordable(train: Ratings, test: Rows, seed: int) -> Rows:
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


def _is_tail(r: Ratings) -> Floats:
    """1 for items outside the head, which is the fewest items that hold half of all ratings."""
    order, counts = long_tail.by_popularity(r)
    tail = np.ones(len(order))
    tail[order[: np.searchsorted(np.cumsum(counts), counts.sum() / 2) + 1]] = 0
    return tail
