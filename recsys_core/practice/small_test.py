"""The measures on a few ratings of one user, small enough to work by hand."""

import numpy as np

from ..evaluation import ListScores, mae, rmse
from ..sparse.arrays import Floats, best_first
from ..working.steps import Worked


class Measured(Worked):
    """A measure that is easily mistaken for another."""

    twin: Worked


class SmallTest:
    """All five measures for one user, whose list is the n items predicted highest."""

    def __init__(self, predicted: Floats, true: Floats, n: int, liked_from: float) -> None:
        rows = np.flatnonzero(~np.isnan(predicted + true))
        predicted, true = predicted[rows], true[rows]
        top, liked = best_first(predicted, n), true >= liked_from
        lists = ListScores([liked[top]], [int(liked.sum())], n, rows[top])
        nothing = "The user liked nothing, so there was nothing to find."
        self.results = [
            Measured(rmse(predicted, true, rows=rows)),
            Measured(mae(predicted, true, rows)),
            Measured(lists.precision, (0,)),
            Measured(lists.recall, (0,), nothing),
            Measured(lists.ndcg, (0,), nothing),
        ]
        for one, other in ((0, 1), (2, 3), (3, 2)):
            self.results[one].twin = self.results[other]
        distinct = {step.quantity: step for result in self.results for step in result.steps}
        self.steps = list(distinct.values()) if len(rows) else []
