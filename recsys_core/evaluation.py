"""Judging methods on ratings that they have not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .long_tail import in_tail
from .ratings import Ratings
from .recommendation import top_or_popular
from .sparse.arrays import Floats, Ints, Mask
from .sparse.contestants import METHODS, MOST_TERMS, Fit, K, affordable, fitted
from .sparse.rows import Rows
from .working.expression import Cell, Expr, Given, Quantity, Sum, sqrt
from .working.refusal import RefusalError, check_choice, check_count, refuses_unknown_options
from .working.sums import Groups

LONGEST_LIST = 10
ACTIVITY_EDGES = (0, 1, 5, 10, 20, 40, 80, 160, 320)
MOST_LISTS = 1_000


def _tested(symbol: str, numbers: Floats, rows: Ints | None, column: int) -> Given:
    """`rows` is where each number stands in a table on screen, if there is one."""
    if rows is None:
        return Given(symbol, numbers)
    return Given(symbol, numbers, lambda t: [Cell("test", int(rows[t]), column)])


def _misses(predicted: Floats, true: Floats, rows: Ints | None) -> Expr:
    return _tested(r"\hat{r}", predicted, rows, 0) - _tested("r", true, rows, 1)


def rmse(
    predicted: Floats, true: Floats, groups: Groups | None = None, rows: Ints | None = None
) -> Quantity:
    squares = Sum(_misses(predicted, true, rows) ** 2, groups or r"\mathrm{test}")
    mean_square = (squares / Given("n", groups.sizes if groups else len(true))).named(
        r"\mathrm{MSE}", "Mean squared error", "Squaring makes large misses count most.", "mse"
    )
    meaning = "The typical miss, in stars. Lower is better."
    return sqrt(mean_square).named(r"\mathrm{RMSE}", "Root mean squared error (RMSE)", meaning)


def mae(predicted: Floats, true: Floats, rows: Ints | None = None) -> Quantity:
    mean = Sum(abs(_misses(predicted, true, rows)), r"\mathrm{test}") / Given("n", len(true))
    meaning = "The average miss, in stars. Lower is better."
    return mean.named(r"\mathrm{MAE}", "Mean absolute error (MAE)", meaning)


class ListScores:
    """Precision, recall and NDCG at n. `hits[u]` says which places of user u's list were relevant.

    A user with nothing relevant has no recall to speak of, and is skipped by all the `means`.
    """

    def __init__(
        self, hits: Sequence[Mask], relevant: Sequence[int], n: int, rows: Ints | None = None
    ) -> None:
        flat, by_list = _end_to_end(hits, r"\mathrm{list}")
        marks = _tested(r"\mathrm{hit}", flat, rows, 1)
        meaning = "Count 1 for each suggestion that the user turned out to like."
        h = Sum(marks, by_list).named("h", "Hits", meaning)
        meaning = "The share of the list that was worth showing."
        self.precision = (h / Given("n", n)).named(
            r"\mathrm{precision}", f"Precision at {n}", meaning
        )
        meaning, liked = "The share of the L liked items that the list found.", Given("L", relevant)
        self.recall = (h / liked).named(r"\mathrm{recall}", f"Recall at {n}", meaning)
        places = [np.arange(1, len(own) + 1) for own in hits]
        meaning = "A hit earns 1 in first place, and less the further down it is."
        gain = _discounted(marks, places).named(r"\mathrm{DCG}", "Discounted gain (DCG)", meaning)
        places = [np.arange(1, min(count, n) + 1) for count in relevant]
        meaning = "What a perfect list would earn, with the liked items at the top."
        best = _discounted(1, places).named(r"\mathrm{IDCG}", "Ideal gain (IDCG)", meaning)
        meaning = "1 is the best possible order, and 0 a list with no hits."
        self.ndcg = (gain / best).named(r"\mathrm{NDCG}", f"NDCG at {n}", meaning)
        counted = liked.value > 0
        self.skipped = int((~counted).sum())
        self.means = tuple(
            _mean(m.value[counted]) for m in (self.precision, self.recall, self.ndcg)
        )


def _end_to_end(lists: Sequence[Any], subscript: str) -> tuple[Floats, Groups]:
    list_of = np.repeat(np.arange(len(lists)), [len(own) for own in lists])
    return np.concatenate([np.zeros(0), *lists]), Groups(list_of, len(lists), subscript)


def _discounted(gains: Expr | float, places: Sequence[Ints]) -> Expr:
    p, by_list = _end_to_end(places, r"\mathrm{list}")
    return Sum(gains / Expr("log2", Given(r"\mathrm{place}", p) + 1), by_list)


def _mean(values: Floats | Mask) -> float:
    return float(values.mean()) if len(values) else np.nan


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


def list_length(r: Ratings) -> int:
    """Ten, or a quarter of what a user has left to rate. Listing nearly all would test nothing."""
    unrated = len(r.items) - len(r) / len(r.users)
    return min(max(round(unrated / 4), 1), LONGEST_LIST)


@dataclass(frozen=True)
class Report:
    rmse: float
    mae: float
    answered: float  # the share of tested ratings that did not fall back on the global mean
    tested: int
    precision: float
    recall: float
    ndcg: float
    length: int  # of each list
    listed: int
    skipped: int
    distinct: int
    from_tail: float
    by_k: dict[int, float]
    by_activity: dict[int, float]  # RMSE for users with at least this many training ratings


@refuses_unknown_options
def evaluate(
    r: Ratings,
    method: str | Fit,
    share: float = 0.2,
    seed: int = 0,
    centre_and_biases: bool = True,
    lists: int = MOST_LISTS,
) -> Report:
    """Train on the rest and score on the held-out share.

    `method` is a name, or your own `fit(train)` that returns a `predict(user, item)`. A list asks
    it about every item, so lower `lists`, the most users to make one for, if it is slow.
    """
    if not callable(method):
        check_choice("method", method, METHODS)
    check_count("lists", lists, 0)
    train, test = hold_out(r, share, seed)
    model, sample = fitted(train, method, centre_and_biases), affordable(train, test, seed)
    users, items, true = sample.row_of, sample.column_of, sample.values
    raw = model.predict(users, items) if model.predict else {K: true * np.nan}
    fallback = train.mean if model.predict else np.nan
    guesses = {k: np.nan_to_num(raw[k], nan=fallback) for k in raw}
    level = np.searchsorted(ACTIVITY_EDGES, train.by_user.counts[users], side="right") - 1
    by_level = rmse(guesses[K], true, Groups(level, len(ACTIVITY_EDGES))).value.tolist()

    liked, n = test.keeping(r.likes(test.values)), list_length(train)
    size = len(train) + 10 * len(train.items) + len(liked)
    most = min(lists, max(2 * MOST_TERMS // size, 1))
    listed = np.random.RandomState(seed).permutation(np.flatnonzero(liked.counts))[:most].tolist()
    tops = {user: top_or_popular(train, user, model.score(user), n)[0] for user in listed}
    hits = [(top[:, None] == liked.rated(user)[0]).any(axis=1) for user, top in tops.items()]
    precision, recall, ndcg = ListScores(hits, liked.counts[listed].tolist(), n).means
    suggested = np.concatenate([np.zeros(0, np.intp), *tops.values()])
    return Report(
        rmse=float(rmse(guesses[K], true).value),
        mae=float(mae(guesses[K], true).value),
        answered=_mean(~np.isnan(raw[K]) & model.knows(users, items)),
        tested=len(true),
        precision=precision,
        recall=recall,
        ndcg=ndcg,
        length=n,
        listed=len(tops),
        skipped=int(np.sum(liked.counts == 0)),
        distinct=len(np.unique(suggested)),
        from_tail=_mean(in_tail(train)[suggested]),
        by_k={k: float(rmse(guess, true).value) for k, guess in guesses.items()},
        by_activity={
            n: e for n, e in zip(ACTIVITY_EDGES, by_level, strict=True) if not np.isnan(e)
        },
    )


def leaders(splits: Mapping[str, Sequence[Report]], measure: str) -> list[str]:
    """The best method on average, then all that it did not beat on every split."""
    sign = -1 if measure in ("rmse", "mae") else 1
    scores = {
        m: sign * np.array([getattr(one, measure) for one in own]) for m, own in splits.items()
    }
    scored = [method for method, own in scores.items() if not np.isnan(own).any()]
    ranked = sorted(scored, key=lambda method: -scores[method].mean())
    return [m for m in ranked if not np.all(scores[ranked[0]] > scores[m] + 1e-9 * abs(scores[m]))]
