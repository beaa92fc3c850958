"""Judging methods on ratings that they have not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from . import long_tail
from .factorization import factorize
from .ratings import Ratings, Rows, Side
from .recommendation import Scores, list_model, score_items, top_items
from .similarities import Conventions, check_choice, own_mean
from .sparse.arrays import Floats, Ints, Mask, best_first
from .sparse.batches import predict_for_each_k
from .working.expression import Cell, Expr, Given, Quantity, Sum, sqrt
from .working.refusal import RefusalError, refuses_unknown_options
from .working.steps import Step, Worked
from .working.sums import Everything, Groups


def _cells(rows: Ints | None, column: int) -> Callable[[int], list[Cell]] | None:
    """`rows` is where each term stands in a table on screen, if there is one."""
    return None if rows is None else lambda t: [Cell("test", int(rows[t]), column)]


def _errors(predicted: Floats, true: Floats, rows: Ints | None) -> Expr:
    return Given(r"\hat{r}", predicted, _cells(rows, 0)) - Given("r", true, _cells(rows, 1))


def _mean(terms: Expr, count: int, groups: Groups | None) -> Expr:
    if groups is None:
        return Sum(terms, Everything((count,), r"\mathrm{test}")) / Given("n", count)
    return Sum(terms, groups) / Given("n", groups.sizes)


def rmse(
    predicted: Floats, true: Floats, groups: Groups | None = None, rows: Ints | None = None
) -> Quantity:
    mean_square = _mean(_errors(predicted, true, rows) ** 2, len(true), groups).named(
        r"\mathrm{MSE}", "Mean squared error", "Squaring makes large misses count most."
    )
    meaning = "The typical miss, in stars. Lower is better."
    return sqrt(mean_square).named(r"\mathrm{RMSE}", "Root mean squared error (RMSE)", meaning)


def mae(predicted: Floats, true: Floats, rows: Ints | None = None) -> Quantity:
    return _mean(abs(_errors(predicted, true, rows)), len(true), None).named(
        r"\mathrm{MAE}", "Mean absolute error (MAE)", "The average miss, in stars. Lower is better."
    )


class ListScores:
    """Precision and recall at n. `hits[u]` says which places of user u's list were relevant.

    A user with nothing relevant has no recall to speak of, and is skipped by both means.
    """

    def __init__(
        self, hits: Sequence[Mask], relevant: Sequence[int], n: int, rows: Ints | None = None
    ) -> None:
        marks = np.concatenate([np.zeros(0), *(marks[:n] for marks in hits)])
        lengths = [len(marks[:n]) for marks in hits]
        lists = Groups(np.repeat(np.arange(len(hits)), lengths), len(hits), r"\mathrm{list}")
        found = Sum(Given(r"\mathrm{hit}", marks, _cells(rows, 1)), lists).named(
            "h", "Hits", "Count 1 for each suggestion that the user turned out to like."
        )
        self.precision = (found / Given("n", n)).named(
            r"\mathrm{precision}",
            f"Precision at {n}",
            "The share of the list that was worth showing.",
        )
        self.recall = (found / Given("L", np.array(relevant, float))).named(
            r"\mathrm{recall}",
            f"Recall at {n}",
            "The share of the L liked items that the list found.",
        )
        self.counted = np.array(relevant) > 0
        self.skipped = int((~self.counted).sum())

    @property
    def means(self) -> tuple[float, float]:
        if not self.counted.any():
            return np.nan, np.nan
        precision, recall = (q.value[self.counted].mean() for q in (self.precision, self.recall))
        return float(precision), float(recall)


class SmallTest:
    """All four measures for one user, whose list is the n items predicted highest."""

    def __init__(self, predicted: Floats, true: Floats, n: int, liked_from: float) -> None:
        rows = np.flatnonzero(~np.isnan(predicted + true))
        predicted, true = predicted[rows], true[rows]
        top, liked = best_first(predicted, n), true >= liked_from
        lists = ListScores([liked[top]], [int(liked.sum())], n, rows[top])
        self.results = [
            Worked(rmse(predicted, true, rows=rows)),
            Worked(mae(predicted, true, rows)),
            Worked(lists.precision, (0,)),
            Worked(lists.recall, (0,), "The user liked nothing, so there was nothing to find."),
        ]
        by_name = {step.name: step for result in self.results for step in result.steps}
        self.steps: list[Step] = list(by_name.values()) if len(rows) else []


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
