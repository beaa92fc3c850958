"""How good predictions and lists are."""

from collections.abc import Callable, Sequence

import numpy as np

from .arrays import Floats, Ints, Mask, best_first
from .expression import Cell, Expr, Given, Quantity, Sum, sqrt
from .steps import Step, Worked
from .sums import Everything, Groups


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
