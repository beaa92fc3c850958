"""Running a student's own function on one pair after another: a measure, or a prediction."""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from ..ratings import Ratings
from ..working.expression import LONGEST_SUM, Cell, Expr, Given
from ..working.refusal import RefusalError
from .arrays import Floats, Ints
from .inputs import as_numbers
from .vectors import Vector


def applied(f: Callable[[Floats, Floats], Any], min_shared: int) -> Callable[..., Expr]:
    """f as a measure's formula. It is not called for a pair that could not be used."""

    def formula(first: Vector, second: Vector) -> Expr:
        """What your function returned. In a prediction, larger must mean more alike."""
        (x, y), pairs = first.lists.entries, second.lists.pairs
        terms = np.split(np.argsort(x.groups.of, kind="stable"), np.cumsum(x.groups.sizes))
        values = np.full(pairs.count, np.nan)
        with np.errstate(all="ignore"):
            for pair in np.flatnonzero((x.groups.sizes > 0) & (pairs.shared_counts >= min_shared)):
                values[pair] = _number(f, x.values[terms[pair]], y.values[terms[pair]])

        def cells(pair: int) -> list[Cell]:
            return [side.cell(t) for t in terms[pair][:LONGEST_SUM] for side in (x, y)]

        return Given("f(x, y)", values, cells)

    return formula


def own_predictions(fit: Callable[[Ratings], Any], r: Ratings) -> Callable[[Ints, Ints], Floats]:
    """The predict(user, item) that `fit` returns, for many cells. None means no prediction."""
    if not callable(predict := fit(r)):
        raise RefusalError(f"fit(train) must return predict(user, item), not {predict!r:.60}.")
    user_labels, item_labels = np.array(r.users, object), np.array(r.items, object)

    def guesses(users: Ints, items: Ints) -> Floats:
        given = list(map(predict, user_labels[users], item_labels[items]))
        if (numbers := as_numbers(given)).shape != users.shape:
            raise RefusalError(f"Your predict must return one number, not {given[0]!r:.60}.")
        return np.where(np.isfinite(numbers), numbers, np.nan)

    return guesses


def _number(f: Callable[[Floats, Floats], Any], x: Floats, y: Floats) -> float:
    try:
        value = f(x, y)
    except ZeroDivisionError:
        return np.nan
    if not isinstance(plain := value.tolist() if hasattr(value, "tolist") else value, Real):
        raise RefusalError(f"Your measure must return one number, not {value!r:.60}.")
    return float(plain)
