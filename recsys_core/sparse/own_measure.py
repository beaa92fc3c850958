"""Running a student's own f(x, y), which takes plain arrays, on one pair after another."""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from ..working.expression import LONGEST_SUM, Cell, Expr, Given
from ..working.refusal import RefusalError
from .arrays import Floats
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


def _number(f: Callable[[Floats, Floats], Any], x: Floats, y: Floats) -> float:
    try:
        value = f(x, y)
    except ZeroDivisionError:
        return np.nan
    if not isinstance(plain := value.tolist() if hasattr(value, "tolist") else value, Real):
        raise RefusalError(f"Your measure must return one number, not {value!r:.60}.")
    return float(plain)
