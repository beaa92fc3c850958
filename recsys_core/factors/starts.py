"""Where a run begins: at random, at given factors, or from a sketch of the answer."""

from typing import Any

import numpy as np

from ..least_squares import best_biases
from ..ratings import REAL_DATA, Ratings
from ..sparse.arrays import Floats
from ..working.refusal import RefusalError
from .defaults import unit_of
from .setup import Setup

MOST_ITEMS, MOST_CELLS = 600, 4_000_000
ROUNDS = 4


def random_start(setup: Setup, factors: int, seed: int) -> list[Floats]:
    """Small random values. With one α they have two decimals, to check the first step by hand."""
    r, random = setup.ratings, np.random.RandomState(seed)  # frozen, so a link keeps its run
    size = 0.1 if len(r) >= REAL_DATA else 0.3
    unit = 1 if setup.rate else unit_of(r, setup.biases) ** 0.5
    sides = r.sides("items")
    return [
        random.normal(0, size, (factors, len(s))).round(2) * unit * (s.counts > 0) for s in sides
    ]


def given_start(r: Ratings, start: tuple[Any, Any]) -> list[Floats]:
    x, theta = (np.array(part, float) for part in start)
    shapes = [(len(side), *x.shape[-1:]) for side in r.sides("items")]
    if [x.shape, theta.shape] != shapes or not np.all(np.abs(np.vstack([x, theta])) < 1e50):
        raise RefusalError(
            f"start must be (X, Theta): {len(r.items)} and {len(r.users)} rows of finite "
            "numbers, with one column for each factor."
        )
    return [x.T.copy(), theta.T.copy()]


def sketch(setup: Setup, factors: int, seed: int) -> dict[str, Floats]:
    """Damped mean offsets as biases, and a rough SVD of what they leave as item factors."""
    (users, items), mean = setup.ratings.sides("users"), setup.mean
    b = best_biases(setup, items, None)
    c = best_biases(setup, users, b)
    x, theta = np.zeros((factors, len(items))), np.zeros((factors, len(users)))
    start = {"x": x, "theta": theta, "b": b, "c": c}
    if not factors:
        return start

    gaps = items.values - mean - b.take(items.row_of)
    head = items.most_rated_first[: max(min(MOST_ITEMS, MOST_CELLS // len(users)), factors)]
    at, unit = items.positions(head), float(gaps.std()) or 1.0
    raters, left_over = items.column_of[at], np.zeros((len(head), len(users)), np.float32)
    left_over[np.repeat(np.arange(len(head)), items.counts[head]), raters] = (
        gaps[at] - c[raters]
    ) / unit
    directions = np.random.RandomState(seed).normal(size=(len(head), factors)).astype(np.float32)
    for _ in range(ROUNDS):  # each round turns them towards the strongest ones
        strengths = directions.T @ left_over
        directions = np.linalg.qr(left_over @ strengths.T)[0]
    sizes = np.sqrt(unit * np.linalg.norm(directions.T @ left_over, axis=1).astype(float))
    x[: len(sizes), head] = (directions * sizes).T
    return start
